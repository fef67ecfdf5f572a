//! Breaks an arc of every cycle at least cost, as a linear programme that gets its cycles in rounds.

use std::time::Duration;

use microlp::{ComparisonOp, OptimizationDirection, Problem};
use petgraph::unionfind::UnionFind;

use super::cycles::{Cycle, Search, TOLERANCE};
use crate::order::{clock::Clock, network::Network};

/// Lifts the smallest differences of weight above the solver's tolerances.
const SCALE: f64 = 1e3;
/// The solver pauses this often, so that it can be stopped.
const SLICE: Duration = Duration::from_millis(20);

pub(super) struct Cover<'a> {
    network: &'a Network,
    search: Search<'a>,
    cycles: Vec<Cycle>,
    /// Cycles that share no arc are separate programmes.
    blocks: UnionFind<usize>,
    /// An arc of each block that has to be solved again.
    unsolved: Vec<usize>,
    /// For each arc, from 0 to 1.
    broken: Vec<f64>,
    /// Whether fractions have been ruled out, which the solver does by branching.
    is_integral: bool,
}

impl<'a> Cover<'a> {
    pub fn new(network: &'a Network) -> Self {
        Self {
            network,
            search: Search::new(network),
            cycles: Vec::new(),
            blocks: UnionFind::new(network.arcs.len()),
            unsolved: Vec::new(),
            broken: vec![0.0; network.arcs.len()],
            is_integral: false,
        }
    }

    fn cost(&self) -> f64 {
        let broken =
            self.network.arcs.iter().zip(&self.broken).filter(|&(_, &broken)| broken > 0.0);
        broken.fold(0.0, |sum, (arc, broken)| sum + arc.weight * broken)
    }

    /// The best order, unless the time is up first. `on_bound` hears costs that no order is under.
    pub fn solve(mut self, clock: Clock, on_bound: impl Fn(f64)) -> Option<Vec<usize>> {
        loop {
            self.solve_blocks(clock)?;
            let arcs = self.network.arcs.iter().zip(&self.broken);
            let slack = arcs
                .clone()
                .map(|(arc, &broken)| if broken < TOLERANCE { arc.weight } else { 0.0 });
            let (mut cycles, packed) = self.search.pack(slack.collect(), clock);
            on_bound(packed.max(self.cost()));
            let is_fraction =
                |arc: &usize| (TOLERANCE..1.0 - TOLERANCE).contains(&self.broken[*arc]);
            let fractions: Vec<_> = (0..self.broken.len()).filter(is_fraction).collect();
            if cycles.is_empty() && !fractions.is_empty() {
                cycles = self.search.lightest(&self.broken, clock);
            }
            if clock.is_up() {
                return None;
            } else if cycles.is_empty() && fractions.is_empty() {
                let kept = arcs.filter(|&(_, &broken)| broken < TOLERANCE).map(|(&arc, _)| arc);
                return Some(
                    Network { nodes: self.network.nodes, arcs: kept.collect() }.components().order,
                );
            } else if cycles.is_empty() {
                (self.is_integral, self.unsolved) = (true, fractions);
            }
            for cycle in cycles {
                for &arc in &cycle {
                    self.blocks.union(cycle[0], arc);
                }
                self.unsolved.push(cycle[0]);
                self.cycles.push(cycle);
            }
        }
    }

    fn solve_blocks(&mut self, clock: Clock) -> Option<()> {
        let mut unsolved: Vec<_> =
            self.unsolved.iter().map(|&arc| self.blocks.find_mut(arc)).collect();
        unsolved.sort_unstable();
        let mut rows: Vec<_> =
            self.cycles.iter().map(|cycle| (self.blocks.find_mut(cycle[0]), cycle)).collect();
        rows.retain(|(block, _)| unsolved.binary_search(block).is_ok());
        rows.sort_by_key(|&(block, _)| block);
        for block in rows.chunk_by(|a, b| a.0 == b.0) {
            let cycles: Vec<_> = block.iter().map(|&(_, cycle)| cycle).collect();
            for (arc, broken) in cheapest(self.network, &cycles, self.is_integral, clock)? {
                self.broken[arc] = broken;
            }
        }
        self.unsolved.clear();
        Some(())
    }
}

/// How much to break each arc of `cycles`. A failure of the solver counts as running out of time.
fn cheapest(
    network: &Network,
    cycles: &[&Cycle],
    is_integral: bool,
    clock: Clock,
) -> Option<Vec<(usize, f64)>> {
    let mut arcs: Vec<_> = cycles.iter().copied().flatten().copied().collect();
    arcs.sort_unstable();
    arcs.dedup();
    let mut problem = Problem::new(OptimizationDirection::Minimize);
    let variables: Vec<_> = arcs
        .iter()
        .map(|&arc| match SCALE * network.arcs[arc].weight {
            cost if is_integral => problem.add_binary_var(cost),
            cost => problem.add_var(cost, (0.0, f64::INFINITY)),
        })
        .collect();
    for cycle in cycles {
        let terms =
            cycle.iter().map(|arc| (variables[arcs.partition_point(|other| other < arc)], 1.0));
        problem.add_constraint(terms, ComparisonOp::Ge, 1.0);
    }
    problem.set_time_limit(SLICE);
    let mut outcome = problem.solve().ok()?;
    while !outcome.is_optimal() {
        outcome = (!clock.is_up()).then(|| outcome.resume().ok())??;
    }
    let solution = outcome.into_solution().ok()?;
    Some(
        arcs.into_iter()
            .zip(variables)
            .map(|(arc, variable)| (arc, solution.var_value(variable)))
            .collect(),
    )
}
