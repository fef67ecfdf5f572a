//! A graph as the solvers see it.

use petgraph::{algo::kosaraju_scc, graph::DiGraph};

/// The weight of an arc that may not be broken.
pub const UNBREAKABLE: f64 = f64::INFINITY;

/// It costs `weight` to put `from` before `to`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arc {
    pub from: usize,
    pub to: usize,
    pub weight: f64,
}

impl Arc {
    pub fn is_unbreakable(&self) -> bool {
        self.weight.is_infinite()
    }
}

/// It has no loops, and its unbreakable arcs have no cycle. Two nodes may have several arcs.
#[derive(Clone, Debug, Default)]
pub struct Network {
    pub nodes: usize,
    pub arcs: Vec<Arc>,
}

impl Network {
    /// The same nodes with some of the arcs.
    #[must_use]
    pub fn filtered(&self, keep: impl Fn(&Arc) -> bool) -> Self {
        Self { nodes: self.nodes, arcs: self.arcs.iter().copied().filter(keep).collect() }
    }

    /// The strongly connected components, each after those that it depends on.
    pub fn components(&self) -> Components {
        let mut graph = DiGraph::<(), ()>::with_capacity(self.nodes, self.arcs.len());
        let nodes: Vec<_> = (0..self.nodes).map(|_| graph.add_node(())).collect();
        for arc in &self.arcs {
            graph.add_edge(nodes[arc.from], nodes[arc.to], ());
        }
        let mut components =
            Components { order: Vec::with_capacity(self.nodes), start_of: vec![0; self.nodes] };
        for members in kosaraju_scc(&graph) {
            let start = components.order.len();
            for node in members {
                components.order.push(node.index());
                components.start_of[node.index()] = start;
            }
        }
        components
    }

    /// The arcs of each node, by their index. `end` says which node an arc belongs to.
    pub fn arcs_by(&self, end: impl Fn(&Arc) -> usize) -> Lists {
        let mut starts = vec![0; self.nodes + 1];
        for arc in &self.arcs {
            starts[end(arc)] += 1;
        }
        for node in 1..starts.len() {
            starts[node] += starts[node - 1];
        }
        let mut items = vec![0; self.arcs.len()];
        for (index, arc) in self.arcs.iter().enumerate().rev() {
            starts[end(arc)] -= 1;
            items[starts[end(arc)]] = index;
        }
        Lists { starts, items }
    }

    pub fn cost(&self, order: &[usize]) -> f64 {
        let places = places(order);
        self.arcs
            .iter()
            .filter(|arc| places[arc.from] < places[arc.to])
            .fold(0.0, |sum, arc| sum + arc.weight)
    }
}

#[derive(Debug)]
pub struct Components {
    /// It breaks no arc between two components.
    pub order: Vec<usize>,
    /// For each node, where in `order` its component starts.
    start_of: Vec<usize>,
}

impl Components {
    pub fn start_of(&self, node: usize) -> usize {
        self.start_of[node]
    }

    pub fn is_on_a_cycle(&self, arc: &Arc) -> bool {
        self.start_of[arc.from] == self.start_of[arc.to]
    }

    /// Each component that has a cycle as a network of its own, after where it starts in `order`.
    pub fn split(&self, network: &Network) -> Vec<(usize, Network)> {
        let (places, mut parts) = (places(&self.order), vec![Network::default(); network.nodes]);
        for &start in &self.start_of {
            parts[start].nodes += 1;
        }
        for arc in network.arcs.iter().filter(|arc| self.is_on_a_cycle(arc)) {
            let start = self.start_of[arc.from];
            parts[start].arcs.push(Arc {
                from: places[arc.from] - start,
                to: places[arc.to] - start,
                ..*arc
            });
        }
        parts.into_iter().enumerate().filter(|(_, part)| part.nodes > 1).collect()
    }
}

/// A list for each node, in two allocations.
#[derive(Debug)]
pub struct Lists {
    starts: Vec<usize>,
    items: Vec<usize>,
}

impl Lists {
    pub fn of(&self, node: usize) -> &[usize] {
        &self.items[self.starts[node]..self.starts[node + 1]]
    }
}

/// Where each node stands in `order`.
pub fn places(order: &[usize]) -> Vec<usize> {
    let mut places = vec![0; order.len()];
    for (place, &node) in order.iter().enumerate() {
        places[node] = place;
    }
    places
}
