//! Dropout from a seeded generator, which candle's lacks on the CPU.

use candle_core::{Result, Tensor};
use rand::{RngExt, rngs::Xoshiro256PlusPlus};

/// The rate that BERT was pretrained with.
const RATE: f32 = 0.1;

/// A clone drops the same units as its original.
#[derive(Clone)]
pub enum Dropout {
    Off,
    On(Xoshiro256PlusPlus),
}

impl Dropout {
    pub fn apply(&mut self, units: Tensor) -> Result<Tensor> {
        let Self::On(random) = self else { return Ok(units) };
        let factors = (0..units.elem_count())
            .map(|_| if random.random::<f32>() < RATE { 0.0 } else { 1.0 / (1.0 - RATE) })
            .collect::<Vec<f32>>();
        &units * Tensor::from_vec(factors, units.shape(), units.device())?
    }
}
