//! The training loop: play an episode, remember it, learn, and now and then test the policy.

use std::ops::ControlFlow;

use candle_core::Result;

use super::{Point, Settings, Training, agent::Agent, environment::Environment, replay::Memory};
use crate::order::network::Network;

const CURVE_POINTS: u32 = 100;
const STEPS_PER_UPDATE: usize = 16;
/// The share of the episodes over which ε falls from 1 to its floor.
const EXPLORING_SHARE: f64 = 0.5;
/// Sets ε's floor by the episode, as a fixed chance per step would spoil every long order.
const FINAL_RANDOM_STEPS: f64 = 1.0;

pub struct Trainer<'a, P> {
    network: &'a Network,
    environment: Environment,
    agent: Agent,
    memory: Memory,
    planned: u32,
    played: u32,
    progress: P,
    stopped: bool,
    best_order: Vec<usize>,
    best_cost: f64,
    /// Of the episodes since the curve's last point.
    costs: Vec<f64>,
    /// Of the updates since the curve's last point.
    losses: Vec<f64>,
    curve: Vec<Point>,
}

impl<'a, P: FnMut(f32) -> ControlFlow<()>> Trainer<'a, P> {
    pub fn new(network: &'a Network, settings: Settings, progress: P) -> Result<Self> {
        Ok(Self {
            network,
            environment: Environment::new(network),
            agent: Agent::new(settings.seed)?,
            memory: Memory::default(),
            planned: settings.episodes,
            played: 0,
            progress,
            stopped: false,
            best_order: Vec::new(),
            best_cost: f64::INFINITY,
            costs: Vec::new(),
            losses: Vec::new(),
            curve: Vec::new(),
        })
    }

    pub fn run(mut self) -> Result<Training> {
        loop {
            for _ in 0..self.planned.div_ceil(CURVE_POINTS) {
                if self.finished() {
                    break;
                }
                self.train_episode()?;
            }
            let policy_order = self.test_policy()?;
            if self.finished() {
                return Ok(Training {
                    order: self.best_order,
                    policy_order,
                    episodes: self.played,
                    curve: self.curve,
                });
            }
        }
    }

    fn train_episode(&mut self) -> Result<()> {
        let order = self.play(self.epsilon())?;
        let cost = self.network.cost(&order);
        let best_yet = self.keep_if_best(&order, cost);
        self.memory.remember(&order, self.environment.rewards(&order, best_yet));
        self.costs.push(cost);
        self.played += 1;
        for _ in 0..order.len().div_ceil(STEPS_PER_UPDATE) {
            if self.stopped {
                break;
            }
            self.losses.push(self.agent.learn(&self.environment, &self.memory)?.into());
            self.report();
        }
        Ok(())
    }

    /// Plays without exploring, and adds a point to the curve if there was training to report.
    fn test_policy(&mut self) -> Result<Vec<usize>> {
        let order = self.play(0.0)?;
        let policy = self.network.cost(&order);
        self.keep_if_best(&order, policy);
        if !self.costs.is_empty() {
            let (cost, loss) = (take_mean(&mut self.costs), take_mean(&mut self.losses));
            let (episode, best, epsilon) = (self.played, self.best_cost, self.epsilon());
            self.curve.push(Point { episode, cost, best, policy, epsilon, loss });
        }
        Ok(order)
    }

    /// Chosen classes move to the front, out of the state, so none can be chosen twice.
    fn play(&mut self, epsilon: f64) -> Result<Vec<usize>> {
        let mut order: Vec<_> = (0..self.network.nodes).collect();
        let mut step = 0;
        while let Some(action) =
            self.agent.choose(self.environment.observe(&order[step..]), epsilon)?
        {
            order.swap(step, step + action);
            step += 1;
            self.report();
        }
        Ok(order)
    }

    fn keep_if_best(&mut self, order: &[usize], cost: f64) -> bool {
        let best_yet = self.best_order.is_empty() || cost < self.best_cost;
        if best_yet {
            (self.best_order, self.best_cost) = (order.to_vec(), cost);
        }
        best_yet
    }

    fn epsilon(&self) -> f64 {
        let floor = (FINAL_RANDOM_STEPS / self.network.nodes as f64).min(1.0);
        floor.powf((self.share_done() / EXPLORING_SHARE).min(1.0))
    }

    fn share_done(&self) -> f64 {
        f64::from(self.played) / f64::from(self.planned.max(1))
    }

    fn report(&mut self) {
        let share = self.share_done() as f32;
        self.stopped = self.stopped || (self.progress)(share).is_break();
    }

    fn finished(&self) -> bool {
        self.stopped || self.played == self.planned
    }
}

fn take_mean(values: &mut Vec<f64>) -> f64 {
    let count = values.len().max(1) as f64;
    values.drain(..).fold(0.0, |sum, value| sum + value) / count
}
