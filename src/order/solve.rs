//! From a system to a network for the solvers, and from their order to an answer.

use std::{
    ops::ControlFlow,
    time::{Duration, Instant},
};

use serde::Serialize;
use utoipa::ToSchema;

use super::{
    Error, Kind, Method, Request, Score,
    clock::Clock,
    dqn, exact, free_arcs,
    network::{Arc, Network, UNBREAKABLE},
    system::{Constraints, System},
};
use crate::watcher::Watcher;

const DEFAULT_LIMIT_MS: u32 = 10_000;
const DEFAULT_DQN_LIMIT_MS: u32 = 600_000;
const MAX_LIMIT_MS: u32 = 3_600_000;
const DEFAULT_EPISODES: u32 = 3000;
/// The solver leaves the rest of the limit for putting the answer together.
const SOLVING_SHARE: f64 = 0.95;
/// Added to each weight, so that among equal costs fewer stubs win.
const PER_STUB: f64 = 1e-8;
/// With more classes, stubs that cost nothing are spared afterwards, one by one.
const MAX_CLASSES_WITH_FREE_ARCS: usize = 20;

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = OrderPlan)]
pub struct Plan<'a> {
    /// Whether it is proven that no order is cheaper.
    pub optimal: bool,
    /// No order costs less.
    pub lower_bound: f64,
    pub method: Method,
    #[serde(flatten)]
    pub score: Score<'a>,
    pub constraints: Constraints,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub learning: Option<Learning>,
}

/// How the DQN did. The plan's order is the best of any episode.
#[derive(Debug, Serialize, ToSchema)]
pub struct Learning {
    /// Fewer than were asked for if the time ran out.
    pub episodes: u32,
    /// The complexity less the lower bound, which is from the exact solver.
    pub gap: f64,
    /// Of the order that the trained network picks by itself.
    pub policy_complexity: f64,
    /// Its costs leave out the integrated classes.
    pub curve: Vec<dqn::Point>,
}

/// The classes that are not integrated yet.
struct Task {
    front: Vec<usize>,
    /// By node.
    classes: Vec<usize>,
    network: Network,
}

impl<'a> System<'a> {
    pub fn solve(
        &self,
        request: &Request,
        started: Instant,
        watcher: Watcher,
    ) -> Result<Plan<'a>, Error> {
        let (limit, episodes) = limits(request)?;
        let clock = Clock::new(started, limit.mul_f64(SOLVING_SHARE), watcher);
        let task = self.task(&request.integrated)?;
        if request.method == Method::Exact {
            return Ok(self.solve_exactly(&task, clock, request.seed));
        } else if task.network.nodes > dqn::MAX_CLASSES {
            return Err(Error::invalid(
                "method",
                format!("`dqn` takes at most {} classes: use `exact`", dqn::MAX_CLASSES),
            ));
        }
        let best = self.solve_exactly(
            &task,
            clock.at_most((limit / 10).min(Duration::from_secs(1))),
            request.seed,
        );
        let progress = |done| {
            if clock.left_at(done).is_zero() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let training =
            dqn::train(&task.network, dqn::Settings { episodes, seed: request.seed }, progress)?;
        let score = self.score(&task.whole(&training.order));
        let gap = (score.complexity - best.lower_bound).max(0.0);
        let policy_complexity = self.score(&task.whole(&training.policy_order)).complexity;
        Ok(Plan {
            optimal: gap < PER_STUB && score.violations.len() == best.score.violations.len(),
            lower_bound: best.lower_bound.min(score.complexity),
            method: Method::Dqn,
            score,
            learning: Some(Learning {
                episodes: training.episodes,
                gap,
                policy_complexity,
                curve: training.curve,
            }),
            ..best
        })
    }

    fn solve_exactly(&self, task: &Task, clock: Clock, seed: u64) -> Plan<'a> {
        let is_free =
            |arc: &Arc| arc.weight <= PER_STUB && task.network.nodes > MAX_CLASSES_WITH_FREE_ARCS;
        let (costly, free) =
            (task.network.filtered(|arc| !is_free(arc)), task.network.filtered(is_free).arcs);
        let solving = if free.is_empty() {
            clock
        } else {
            clock.at_most(clock.left().mul_f64(SOLVING_SHARE))
        };
        let exact::Solution { mut order, gap } = exact::solve(&costly, solving, seed);
        if !free.is_empty() {
            free_arcs::spare(&costly, &free, &mut order, clock);
        }
        let (score, optimal) = (self.score(&task.whole(&order)), gap <= 0.0);
        let doubt = if optimal { 0.0 } else { gap + PER_STUB * costly.arcs.len() as f64 };
        let lower_bound = (score.complexity - doubt).max(0.0);
        Plan {
            optimal,
            lower_bound,
            method: Method::Exact,
            score,
            constraints: self.constraints.clone(),
            learning: None,
        }
    }

    fn task(&self, integrated: &[String]) -> Result<Task, Error> {
        let front = self.numbers("integrated", integrated)?;
        let mut nodes = vec![Some(0); self.classes.len()];
        for &class in &front {
            nodes[class] = None;
        }
        let classes: Vec<_> = (0..nodes.len()).filter(|&class| nodes[class].is_some()).collect();
        for (node, &class) in classes.iter().enumerate() {
            nodes[class] = Some(node);
        }
        // Real code has cycles of compositions. One of those is broken only where no number of
        // other stubs would do.
        let unbreakable = self.network(|link| self.is_unbreakable(link)).components();
        let penalty = 1.0 + self.links.iter().map(|link| link.cost).sum::<f64>();
        let arcs = self.links.iter().filter_map(|link| {
            let arc = Arc { from: link.from, to: link.to, weight: link.cost + PER_STUB };
            let weight = match link.kind {
                _ if !self.is_unbreakable(link) => arc.weight,
                Kind::Composition | Kind::Aggregation if unbreakable.is_on_a_cycle(&arc) => {
                    arc.weight + penalty
                }
                _ => UNBREAKABLE,
            };
            Some(Arc { from: nodes[link.from]?, to: nodes[link.to]?, weight })
        });
        Ok(Task { network: Network { nodes: classes.len(), arcs: arcs.collect() }, front, classes })
    }
}

impl Task {
    fn whole(&self, order: &[usize]) -> Vec<usize> {
        self.front.iter().copied().chain(order.iter().map(|&node| self.classes[node])).collect()
    }
}

fn limits(request: &Request) -> Result<(Duration, u32), Error> {
    let is_dqn = request.method == Method::Dqn;
    let limit = request.time_limit_ms.unwrap_or(if is_dqn {
        DEFAULT_DQN_LIMIT_MS
    } else {
        DEFAULT_LIMIT_MS
    });
    let episodes = request.episodes.unwrap_or(DEFAULT_EPISODES);
    if request.order.is_some() || request.orders.is_some() {
        Err(Error::invalid(
            "order",
            "is for scoring: to fix the first classes, name them under `integrated`",
        ))
    } else if !(1..=MAX_LIMIT_MS).contains(&limit) {
        Err(Error::invalid("time_limit_ms", format!("must be between 1 and {MAX_LIMIT_MS}")))
    } else if request.episodes.is_some() && !is_dqn {
        Err(Error::invalid("episodes", "needs `\"method\": \"dqn\"`"))
    } else if !(1..=dqn::MAX_EPISODES).contains(&episodes) {
        Err(Error::invalid("episodes", format!("must be between 1 and {}", dqn::MAX_EPISODES)))
    } else {
        Ok((Duration::from_millis(limit.into()), episodes))
    }
}
