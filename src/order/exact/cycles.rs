//! Finds cycles that a choice of arcs to break leaves whole.

use std::{cmp::Reverse, collections::BinaryHeap};

use crate::order::{
    clock::Clock,
    network::{Lists, Network},
};

/// How far from 0 or 1 the solver's values may be.
pub(super) const TOLERANCE: f64 = 1e-6;
/// Looking at the clock costs as much as a short search.
const SEARCHES_PER_LOOK: usize = 64;

/// Its breakable arcs, in order of their indexes.
pub(super) type Cycle = Vec<usize>;

pub(super) struct Search<'a> {
    network: &'a Network,
    outgoing: Lists,
    /// For each node, the last search that reached it and the arc by which.
    reached: Vec<(usize, usize)>,
    searches: usize,
    queue: Vec<usize>,
}

impl<'a> Search<'a> {
    pub fn new(network: &'a Network) -> Self {
        let (outgoing, reached) = (network.arcs_by(|arc| arc.from), vec![(0, 0); network.nodes]);
        Self { network, outgoing, reached, searches: 0, queue: Vec::new() }
    }

    /// Short cycles among the arcs with `slack`, until each cycle has an arc whose slack they have
    /// used up. These are far fewer than all the short cycles, and mostly the ones that matter.
    /// Every order costs at least the slack that they took, which comes with them.
    pub fn pack(&mut self, mut slack: Vec<f64>, clock: Clock) -> (Vec<Cycle>, f64) {
        let arcs = self.network.arcs.iter().zip(&slack).filter(|&(_, &slack)| slack > 0.0);
        let components =
            Network { nodes: self.network.nodes, arcs: arcs.map(|(&arc, _)| arc).collect() }
                .components();
        let mut waiting = Vec::new();
        for (index, arc) in self.network.arcs.iter().enumerate() {
            if !components.is_on_a_cycle(arc) {
                slack[index] = 0.0;
            } else if slack[index] > 0.0 {
                waiting.push(arc.from);
            }
        }
        waiting.sort_unstable();
        waiting.dedup();

        let (mut cycles, mut packed) = (Vec::new(), 0.0);
        for longest in [3, 4, 6, usize::MAX] {
            for &node in &waiting {
                while let Some(cycle) = self.shortest_cycle(node, longest, &slack) {
                    let least = cycle.iter().map(|&arc| slack[arc]).fold(f64::INFINITY, f64::min);
                    for &arc in &cycle {
                        slack[arc] -= least;
                    }
                    packed += least;
                    cycles.push(cycle);
                    if self.is_late(clock) {
                        return (cycles, packed);
                    }
                }
                if longest == usize::MAX {
                    // No cycle is left through this node, so no later search need pass it.
                    for &arc in self.outgoing.of(node) {
                        slack[arc] = 0.0;
                    }
                }
                if self.is_late(clock) {
                    return (cycles, packed);
                }
            }
        }
        (cycles, packed)
    }

    /// For each node, the cycle through it on which `broken` sums least, if that is under 1.
    pub fn lightest(&mut self, broken: &[f64], clock: Clock) -> Vec<Cycle> {
        // Whole numbers order without ties to settle, and the 1 prefers fewer arcs.
        const ONE: f64 = 1e12;
        let length = |arc: usize| (broken[arc].max(0.0) * ONE) as u64 + 1;
        let mut cycles = Vec::new();
        for start in 0..self.network.nodes {
            self.searches += 1;
            let mut frontier: BinaryHeap<_> =
                self.outgoing.of(start).iter().map(|&arc| Reverse((length(arc), arc))).collect();
            while let Some(Reverse((distance, arc))) = frontier.pop()
                && (distance as f64) < (1.0 - TOLERANCE) * ONE
            {
                let node = self.network.arcs[arc].to;
                if node == start {
                    cycles.push(self.trace(arc));
                    break;
                } else if self.reached[node].0 != self.searches {
                    self.reached[node] = (self.searches, arc);
                    frontier.extend(
                        self.outgoing
                            .of(node)
                            .iter()
                            .map(|&next| Reverse((distance + length(next), next))),
                    );
                }
            }
            if self.is_late(clock) {
                break;
            }
        }
        cycles.sort_unstable();
        cycles.dedup();
        cycles
    }

    fn shortest_cycle(&mut self, start: usize, longest: usize, slack: &[f64]) -> Option<Cycle> {
        self.searches += 1;
        self.queue.clear();
        self.queue.push(start);
        let mut level = 0..1;
        for _ in (0..longest).take(self.network.nodes) {
            for at in level.clone() {
                for &arc in self.outgoing.of(self.queue[at]).iter().filter(|&&arc| slack[arc] > 0.0)
                {
                    let node = self.network.arcs[arc].to;
                    if node == start {
                        return Some(self.trace(arc));
                    } else if self.reached[node].0 != self.searches {
                        self.reached[node] = (self.searches, arc);
                        self.queue.push(node);
                    }
                }
            }
            level = level.end..self.queue.len();
            if level.is_empty() {
                break;
            }
        }
        None
    }

    /// The cycle that the last search closed with `closing`.
    fn trace(&self, closing: usize) -> Cycle {
        let arcs = &self.network.arcs;
        let before = |&arc: &usize| {
            (arcs[arc].from != arcs[closing].to).then(|| self.reached[arcs[arc].from].1)
        };
        let all = std::iter::successors(Some(closing), before);
        let mut cycle: Cycle = all.filter(|&arc| !arcs[arc].is_unbreakable()).collect();
        cycle.sort_unstable();
        cycle
    }

    fn is_late(&self, clock: Clock) -> bool {
        self.searches.is_multiple_of(SEARCHES_PER_LOOK) && clock.is_up()
    }
}
