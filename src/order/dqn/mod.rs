//! Wang Chenyuan's deep Q-network: an agent integrates one class at a time, and a graph
//! convolution network learns from replayed steps what each choice is worth.
//!
//! Every order comes from the agent's own play. All randomness comes from the seed, and all work
//! is done on the calling thread.

mod agent;
mod dense;
mod environment;
mod model;
mod replay;
mod sparse;
#[cfg(test)]
mod tests;
mod trainer;

use std::ops::ControlFlow;

use serde::Serialize;
use utoipa::ToSchema;

use super::network::Network;
use trainer::Trainer;

/// An episode looks at the whole graph once per class, so time grows at least with the square.
pub const MAX_CLASSES: usize = 200;
/// Bounds time only: the replay memory and the curve have fixed sizes.
pub const MAX_EPISODES: u32 = 20_000;

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub episodes: u32,
    pub seed: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Training {
    /// The cheapest order of any episode, greedy ones included.
    pub order: Vec<usize>,
    /// The order that the final network chooses when it does not explore.
    pub policy_order: Vec<usize>,
    /// Fewer than were asked for if training was stopped.
    pub episodes: u32,
    pub curve: Vec<Point>,
}

/// A point on the learning curve.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, ToSchema)]
#[schema(as = LearningPoint)]
pub struct Point {
    /// How many episodes have been played.
    pub episode: u32,
    /// The mean cost of the episodes since the last point.
    pub cost: f64,
    /// The lowest cost so far.
    pub best: f64,
    /// The cost of the order that the network chooses when it does not explore.
    pub policy: f64,
    /// The chance that a class is chosen at random.
    pub epsilon: f64,
    /// The mean squared error of the network's values since the last point.
    pub loss: f64,
}

#[derive(Debug, thiserror::Error)]
#[error("the Q-network failed: {0}")]
pub struct Error(#[from] candle_core::Error);

/// Trains an agent on `network`, which must have at most [`MAX_CLASSES`] nodes.
///
/// `progress` hears the share done at every step. Once it breaks, the agent ends its episode and
/// plays a last greedy one, so both orders are always whole and break no unbreakable arc.
pub fn train(
    network: &Network,
    settings: Settings,
    progress: impl FnMut(f32) -> ControlFlow<()>,
) -> Result<Training, Error> {
    Ok(Trainer::new(network, settings, progress)?.run()?)
}
