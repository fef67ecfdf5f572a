//! A request's graph, checked and with the cost of each stub.

use foldhash::{HashMap, HashSet};
use serde::Serialize;
use utoipa::ToSchema;

use super::{
    Error, Kind, MAX_CLASSES, MAX_DEPENDENCIES, Request,
    network::{Arc, Network, UNBREAKABLE},
    request::Weights,
};

const DEFAULT_UNBREAKABLE: [Kind; 3] = [Kind::Inheritance, Kind::Composition, Kind::Aggregation];
/// A longer cycle is cut short in an error.
const CYCLE_SHOWN: usize = 30;

/// The rules under which an answer holds.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = OrderConstraints)]
pub struct Constraints {
    pub unbreakable: Vec<Kind>,
    pub weights: Weights,
    pub dynamic: bool,
    pub integrated: Vec<String>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub from: usize,
    pub to: usize,
    pub kind: Kind,
    pub attributes: u32,
    pub methods: u32,
    pub is_dynamic: bool,
    pub cost: f64,
}

#[derive(Debug)]
pub(super) struct System<'a> {
    pub classes: &'a [String],
    numbers: HashMap<&'a str, usize>,
    /// A class's dependency on itself needs no stub, and is not here.
    pub links: Vec<Link>,
    pub constraints: Constraints,
}

impl<'a> System<'a> {
    pub fn new(request: &'a Request) -> Result<Self, Error> {
        let Weights { attributes, methods } = request.weights;
        let total = attributes + methods;
        if !(attributes >= 0.0 && methods >= 0.0 && total.is_normal()) {
            return Err(Error::invalid("weights", "must not be negative, nor both 0"));
        } else if request.classes.len() > MAX_CLASSES
            || request.dependencies.len() > MAX_DEPENDENCIES
        {
            return Err(Error::TooLarge);
        }
        let constraints = Constraints {
            unbreakable: request.unbreakable.clone().unwrap_or(DEFAULT_UNBREAKABLE.into()),
            weights: Weights { attributes: attributes / total, methods: methods / total },
            dynamic: request.dynamic,
            integrated: request.integrated.clone(),
        };
        let mut system = Self {
            classes: &request.classes,
            numbers: HashMap::default(),
            links: Vec::new(),
            constraints,
        };
        system.numbers.reserve(request.classes.len());
        for (number, class) in request.classes.iter().enumerate() {
            if system.numbers.insert(class, number).is_some() {
                return Err(Error::Repeated { field: "classes".into(), class: class.clone() });
            }
        }
        system.add_listed(request)?;
        system.add_matrices(request)?;
        system.set_costs();
        system.refuse_cycles(&[Kind::Inheritance])?;
        if let Some(kinds) = &request.unbreakable {
            system.refuse_cycles(kinds)?;
        }
        if request.dynamic {
            system.add_dynamic()?;
        }
        Ok(system)
    }

    pub fn is_unbreakable(&self, link: &Link) -> bool {
        !link.is_dynamic && self.constraints.unbreakable.contains(&link.kind)
    }

    /// The classes' numbers, if each is known and none comes twice.
    pub fn numbers(&self, field: &str, classes: &[String]) -> Result<Vec<usize>, Error> {
        let mut is_seen = vec![false; self.classes.len()];
        let number = |(at, class): (usize, &String)| {
            let number = self.number(class, || format!("{field}[{at}]"))?;
            if std::mem::replace(&mut is_seen[number], true) {
                return Err(Error::Repeated { field: field.into(), class: class.clone() });
            }
            Ok(number)
        };
        classes.iter().enumerate().map(number).collect()
    }

    /// The links that `keep` accepts, as unbreakable arcs.
    pub fn network(&self, keep: impl Fn(&Link) -> bool) -> Network {
        let arcs = self.links.iter().filter(|link| keep(link));
        let arcs = arcs.map(|link| Arc { from: link.from, to: link.to, weight: UNBREAKABLE });
        Network { nodes: self.classes.len(), arcs: arcs.collect() }
    }

    fn number(&self, class: &str, field: impl FnOnce() -> String) -> Result<usize, Error> {
        self.numbers
            .get(class)
            .copied()
            .ok_or_else(|| Error::Unknown { field: field(), class: class.into() })
    }

    fn add(&mut self, from: usize, to: usize, kind: Kind, [attributes, methods]: [u32; 2]) {
        self.links.push(Link { from, to, kind, attributes, methods, is_dynamic: false, cost: 0.0 });
    }

    fn add_listed(&mut self, request: &Request) -> Result<(), Error> {
        self.links.reserve(request.dependencies.len());
        for (at, dependency) in request.dependencies.iter().enumerate() {
            let from = self.number(&dependency.from, || format!("dependencies[{at}].from"))?;
            let to = self.number(&dependency.to, || format!("dependencies[{at}].to"))?;
            self.add(from, to, dependency.kind, [dependency.attributes, dependency.methods]);
        }
        Ok(())
    }

    fn add_matrices(&mut self, request: &Request) -> Result<(), Error> {
        let size = self.classes.len();
        let matrices = [
            ("attribute_coupling", &request.attribute_coupling),
            ("method_coupling", &request.method_coupling),
        ];
        for (field, rows) in
            matrices.iter().filter_map(|(field, rows)| Some((field, rows.as_ref()?)))
        {
            let wrong = |count| format!("has {count} entries, and there are {size} classes");
            if rows.len() != size {
                return Err(Error::invalid(field, wrong(rows.len())));
            } else if let Some(at) = rows.iter().position(|row| row.len() != size) {
                return Err(Error::invalid(&format!("{field}[{at}]"), wrong(rows[at].len())));
            }
        }
        let size = if matrices.iter().any(|(_, rows)| rows.is_some()) { size } else { 0 };
        for (from, to) in (0..size).flat_map(|from| (0..size).map(move |to| (from, to))) {
            let counts = matrices.map(|(_, rows)| rows.as_ref().map_or(0, |rows| rows[from][to]));
            if self.links.len() > MAX_DEPENDENCIES {
                return Err(Error::TooLarge);
            } else if counts != [0, 0] {
                self.add(from, to, Kind::Dependency, counts);
            }
        }
        Ok(())
    }

    /// Briand's measure: each count is taken as a share of the largest.
    fn set_costs(&mut self) {
        let largest =
            |count: fn(&Link) -> u32| f64::from(self.links.iter().map(count).fold(1, u32::max));
        let (attributes, methods) = (largest(|link| link.attributes), largest(|link| link.methods));
        let weights = self.constraints.weights;
        self.links.retain(|link| link.from != link.to);
        for link in &mut self.links {
            let squares = weights.attributes * (f64::from(link.attributes) / attributes).powi(2)
                + weights.methods * (f64::from(link.methods) / methods).powi(2);
            link.cost = squares.sqrt();
        }
    }

    fn refuse_cycles(&self, kinds: &[Kind]) -> Result<(), Error> {
        let network = self.network(|link| kinds.contains(&link.kind));
        let components = network.components();
        let on_cycles = network.arcs.iter().filter(|arc| components.is_on_a_cycle(arc));
        let next: HashMap<_, _> = on_cycles.map(|arc| (arc.from, arc.to)).collect();
        // Any walk has reached its cycle after as many steps as there are nodes.
        let walk = |from| std::iter::successors(from, |node| next.get(node).copied());
        let Some(start) = walk(next.keys().min().copied()).nth(next.len()) else { return Ok(()) };
        let others = walk(Some(start)).skip(1).take_while(|&node| node != start);
        let mut cycle: Vec<_> =
            std::iter::once(start).chain(others).map(|node| self.classes[node].as_str()).collect();
        if cycle.len() > CYCLE_SHOWN {
            cycle.splice(CYCLE_SHOWN.., ["…"]);
        }
        cycle.push(cycle[0]);
        let kinds: Vec<&str> = kinds.iter().map(Into::into).collect();
        Err(Error::Cycle { kinds: kinds.join(" or "), cycle: cycle.join(" → ") })
    }

    /// Each costs what the static dependency costs. A pair that has a dependency gets no other.
    fn add_dynamic(&mut self) -> Result<(), Error> {
        let inheritance = self.network(|link| link.kind == Kind::Inheritance);
        let children = inheritance.arcs_by(|arc| arc.to);
        let mut pairs: HashSet<_> = self.links.iter().map(|link| (link.from, link.to)).collect();
        let mut walked = HashSet::default();
        for at in 0..self.links.len() {
            let link = self.links[at];
            let mut waiting = Vec::from_iter(
                matches!(link.kind, Kind::Association | Kind::Aggregation).then_some(link.to),
            );
            while let Some(parent) = waiting.pop() {
                for to in children.of(parent).iter().map(|&arc| inheritance.arcs[arc].from) {
                    waiting.extend(walked.insert((link.from, to)).then_some(to));
                    if to != link.from && pairs.insert((link.from, to)) {
                        self.links.push(Link { to, is_dynamic: true, ..link });
                    }
                }
                if self.links.len() > MAX_DEPENDENCIES {
                    return Err(Error::TooLarge);
                }
            }
        }
        Ok(())
    }
}
