//! A good order for a kernel that is too dense to prove.
//!
//! Each node in turn is put back into one of the gaps between its neighbours, the cheaper gaps being
//! likelier as the temperature falls. A node's place is a real number, so moving one shifts no other.

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use crate::order::{
    clock::Clock,
    network::{Arc, Network},
};

/// As shares of the median weight.
const HOT: f64 = 0.6;
const COLD: f64 = 0.03;
/// Sweeps of one cooling for each node. Beyond this, starting again finds more.
const SWEEPS_PER_NODE: f64 = 50.0;
/// A gap that costs this many temperatures more than the best is never chosen.
const HOPELESS: f64 = 12.0;

/// Works until the time is up or `is_needless`, and makes one sweep in any case.
pub(super) fn best_order(
    network: &Network,
    clock: Clock,
    seed: u64,
    is_needless: impl Fn() -> bool,
) -> Vec<usize> {
    let mut weights: Vec<_> =
        network.filtered(|arc| !arc.is_unbreakable()).arcs.iter().map(|arc| arc.weight).collect();
    weights.sort_unstable_by(f64::total_cmp);
    let unit = weights[weights.len() / 2];
    let mut state = State::new(network, seed);
    state.sweep(f64::MIN_POSITIVE);
    let mut best = (network.cost(&state.order), state.order.clone());
    while !clock.is_up() && !is_needless() {
        let time = clock.left();
        for sweep in 0.. {
            let by_time = 1.0 - clock.left().div_duration_f64(time);
            let done = by_time.max(f64::from(sweep) / (SWEEPS_PER_NODE * network.nodes as f64));
            let is_last = done >= 1.0 || is_needless();
            state.sweep(if is_last {
                f64::MIN_POSITIVE
            } else {
                unit * HOT * (COLD / HOT).powf(done)
            });
            let cost = network.cost(&state.order);
            if cost < best.0 {
                best = (cost, state.order.clone());
            }
            if is_last {
                break;
            }
        }
    }
    best.1
}

struct State {
    /// For each node, its neighbours and what it costs to go from before each to after it.
    neighbours: Vec<Vec<(usize, f64)>>,
    order: Vec<usize>,
    places: Vec<f64>,
    random: Xoshiro256PlusPlus,
    /// Where each gap starts, and its cost or its odds.
    gaps: Vec<(f64, f64)>,
}

impl State {
    fn new(network: &Network, seed: u64) -> Self {
        let mut neighbours = vec![Vec::new(); network.nodes];
        for arc in &network.arcs {
            neighbours[arc.from].push((arc.to, -arc.weight));
            neighbours[arc.to].push((arc.from, arc.weight));
        }
        let order = network.filtered(Arc::is_unbreakable).components().order;
        let random = Xoshiro256PlusPlus::seed_from_u64(seed);
        Self { neighbours, order, places: vec![0.0; network.nodes], random, gaps: Vec::new() }
    }

    fn sweep(&mut self, temperature: f64) {
        for (&node, place) in self.order.iter().zip(1..) {
            self.places[node] = f64::from(place);
        }
        for node in 0..self.order.len() {
            self.replace(node, temperature);
        }
        self.order.sort_by(|&a, &b| self.places[a].total_cmp(&self.places[b]));
    }

    fn replace(&mut self, node: usize, temperature: f64) {
        let Self { neighbours, places, gaps, random, order } = self;
        // They are nearly in order from the last sweep.
        neighbours[node].sort_by(|a, b| places[a.0].total_cmp(&places[b.0]));
        let (mut cost, mut end) = (0.0, (order.len() + 1) as f64);
        gaps.clear();
        gaps.push((0.0, cost));
        for &(neighbour, change) in &neighbours[node] {
            if change == f64::INFINITY {
                end = places[neighbour];
                break;
            } else if change == f64::NEG_INFINITY {
                gaps.clear();
            } else {
                cost += change;
            }
            // Two arcs to one neighbour have no gap between them.
            gaps.pop_if(|gap| gap.0 >= places[neighbour]);
            gaps.push((places[neighbour], cost));
        }
        gaps.pop_if(|gap| gap.0 >= end);

        let (least, mut total) =
            (gaps.iter().fold(f64::INFINITY, |least, gap| least.min(gap.1)), 0.0);
        for (_, odds) in gaps.iter_mut() {
            let excess = (*odds - least) / temperature;
            total += if excess < HOPELESS { f64::from((-excess as f32).exp()) } else { 0.0 };
            *odds = total;
        }
        let drawn = total * random.random::<f64>();
        let chosen = gaps.partition_point(|gap| gap.1 <= drawn).min(gaps.len() - 1);
        let (start, end) = (gaps[chosen].0, gaps.get(chosen + 1).map_or(end, |next| next.0));
        let place = start + (end - start) * random.random::<f64>();
        if start < place && place < end {
            places[node] = place;
        }
    }
}
