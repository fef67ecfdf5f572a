//! Deep Q-learning: ε-greedy choice, and updates towards a target network.

use candle_core::{Device, Result, Tensor};
use candle_nn::{AdamW, Optimizer, loss::mse};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::IteratorRandom};

use super::{
    environment::{Environment, State},
    model::{Model, first_rows},
    replay::Memory,
};

const DISCOUNT: f32 = 0.95;
const LEARNING_RATE: f64 = 0.003;
const UPDATES_PER_TARGET: usize = 25;

pub struct Agent {
    online: Model,
    target: Model,
    optimizer: AdamW,
    updates: usize,
    random: Xoshiro256PlusPlus,
}

impl Agent {
    pub fn new(seed: u64) -> Result<Self> {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let (online, variables) = Model::random(&mut random)?;
        let optimizer = AdamW::new_lr(variables, LEARNING_RATE)?;
        Ok(Self { target: online.snapshot()?, online, optimizer, updates: 0, random })
    }

    /// A random action with chance `epsilon`, else the best; `None` in the final state.
    pub fn choose(&mut self, state: State, epsilon: f64) -> Result<Option<usize>> {
        if self.random.random_bool(epsilon) {
            return Ok(state.actions().choose(&mut self.random));
        }
        Ok(self.online.best_actions(&[state])?[0].map(|(action, _)| action))
    }

    /// Takes one gradient step on replayed transitions, of which there must be some. Returns the loss.
    pub fn learn(&mut self, environment: &Environment, memory: &Memory) -> Result<f32> {
        let batch = memory.sample(&mut self.random);
        let (before, after): (Vec<_>, Vec<_>) = batch
            .iter()
            .map(|step| (environment.observe(step.before()), environment.observe(step.after())))
            .unzip();

        let targets = (batch.iter().zip(self.target.best_actions(&after)?))
            .map(|(step, next)| step.reward + next.map_or(0.0, |(_, value)| DISCOUNT * value));
        let targets = Tensor::from_iter(targets, &Device::Cpu)?;
        let chosen = Tensor::from_iter(first_rows(&before).map(|row| row as u32), &Device::Cpu)?;
        let loss = mse(&self.online.values(&before)?.index_select(&chosen, 0)?, &targets)?;
        self.optimizer.backward_step(&loss)?;

        self.updates += 1;
        if self.updates.is_multiple_of(UPDATES_PER_TARGET) {
            self.target = self.online.snapshot()?;
        }
        loss.to_scalar()
    }
}
