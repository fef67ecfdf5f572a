//! What the agent sees and earns. A state is the classes still left, with the arcs among them.

use crate::order::network::Network;

/// How many numbers describe a class.
pub const FEATURES: usize = 8;
/// The paper's MAX, earned by the last step of a best-yet order.
const BEST_ORDER_BONUS: f32 = 0.1;
/// In typical weights. An arc this heavy is plainly worth keeping, and more would only drown the rest.
const MAX_WEIGHT: f64 = 10.0;

/// `from` depends on `to`.
#[derive(Clone, Copy)]
pub struct Link {
    pub from: usize,
    pub to: usize,
    /// Normalised; 0 if unbreakable, since every valid order keeps those alike.
    pub weight: f32,
    pub unbreakable: bool,
}

pub struct Environment {
    /// By the class that they leave.
    links: Vec<Vec<Link>>,
    total_weight: f32,
}

impl Environment {
    pub fn new(network: &Network) -> Self {
        let typical = typical_weight(network);
        let mut links = vec![Vec::new(); network.nodes];
        for arc in network.arcs.iter().filter(|arc| arc.weight > 0.0) {
            let unbreakable = arc.weight.is_infinite();
            let weight =
                if unbreakable { 0.0 } else { (arc.weight / typical).min(MAX_WEIGHT) as f32 };
            links[arc.from].push(Link { from: arc.from, to: arc.to, weight, unbreakable });
        }
        let total_weight = links.iter().flatten().map(|link| link.weight).sum();
        Self { links, total_weight }
    }

    /// The state in which `left` are still to come. It numbers them by their place in `left`.
    pub fn observe(&self, left: &[usize]) -> State {
        let mut places = vec![None; self.links.len()];
        for (place, &class) in left.iter().enumerate() {
            places[class] = Some(place);
        }
        let links: Vec<_> = (left.iter().flat_map(|&class| &self.links[class]))
            .filter_map(|link| {
                Some(Link { from: places[link.from]?, to: places[link.to]?, ..*link })
            })
            .collect();
        let mut classes = vec![Class::default(); left.len()];
        for link in &links {
            classes[link.from].needs += link.weight;
            classes[link.from].blocked |= link.unbreakable;
            classes[link.to].serves += link.weight;
            classes[link.to].blocks |= link.unbreakable;
        }
        let classes_left = left.len() as f32 / self.links.len().max(1) as f32;
        let weight_left =
            links.iter().map(|link| link.weight).sum::<f32>() / self.total_weight.max(1.0);
        State { classes, links, classes_left, weight_left }
    }

    /// The paper's reward for each step of `order`: Σ S(y,x) − S(x,y) over the classes y after x.
    /// An order's rewards add up to a constant less twice its normalised cost, plus any bonus.
    pub fn rewards(&self, order: &[usize], best_yet: bool) -> Vec<f32> {
        let mut rewards = vec![0.0; order.len()];
        for link in self.observe(order).links {
            rewards[link.from.min(link.to)] +=
                if link.to < link.from { link.weight } else { -link.weight };
        }
        if best_yet && let Some(last) = rewards.last_mut() {
            *last += BEST_ORDER_BONUS;
        }
        rewards
    }
}

/// The reciprocal of the paper's c. Unlike a mean, a quantile ignores a few huge weights.
fn typical_weight(network: &Network) -> f64 {
    let weights = network.arcs.iter().map(|arc| arc.weight);
    let mut weights: Vec<_> =
        weights.filter(|&weight| weight > 0.0 && weight.is_finite()).collect();
    weights.sort_unstable_by(f64::total_cmp);
    // Scaling by density keeps a class's reward near 1 however many arcs it has.
    let arcs_per_class = (weights.len() as f64 / network.nodes.max(1) as f64).max(1.0);
    weights.get(weights.len() * 3 / 4).map_or(1.0, |quartile| quartile * arcs_per_class)
}

/// How a class stands towards the others that are left.
#[derive(Clone, Copy, Default)]
struct Class {
    /// The weight of the stubs that choosing it would need.
    needs: f32,
    /// The weight of the stubs that choosing it would spare others.
    serves: f32,
    /// It must wait for another class.
    blocked: bool,
    /// Another class must wait for it.
    blocks: bool,
}

pub struct State {
    classes: Vec<Class>,
    pub links: Vec<Link>,
    /// As a share of the whole graph's.
    classes_left: f32,
    /// As a share of the whole graph's.
    weight_left: f32,
}

impl State {
    pub fn size(&self) -> usize {
        self.classes.len()
    }

    /// The classes that may come next. Unbreakable arcs have no cycle, so only the end has none.
    pub fn actions(&self) -> impl Iterator<Item = usize> {
        (0..self.size()).filter(|&class| !self.classes[class].blocked)
    }

    pub fn features(&self) -> impl Iterator<Item = [f32; FEATURES]> {
        self.classes.iter().map(|&Class { needs, serves, blocked, blocks }| {
            let [free, blocked, blocks] = [needs == 0.0, blocked, blocks].map(f32::from);
            // The constant stands in for biases, whose gradients candle sums slowly.
            [1.0, needs, serves, free, blocked, blocks, self.classes_left, self.weight_left]
        })
    }
}
