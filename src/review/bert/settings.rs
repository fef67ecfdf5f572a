//! How long and how deep a BERT is fine-tuned.

use std::{fmt::Display, ops::RangeInclusive};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Error, Pretrained};

/// `batch` and `max_tokens` default to the paper's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(as = BertSettings)]
pub struct Settings {
    /// How many times each example is seen.
    pub epochs: usize,
    /// How many layers are trained, from the top. The rest stay frozen.
    pub layers: usize,
    /// Adam's peak rate. The paper trains every layer at 3e-5; a few layers need more.
    pub learning_rate: f64,
    /// The examples in one step.
    pub batch: usize,
    /// The rest of a longer text is not read.
    pub max_tokens: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self { epochs: 3, layers: 2, learning_rate: 2e-4, batch: 32, max_tokens: 256 }
    }
}

impl Settings {
    /// Names the first setting that is out of range for `base`.
    pub fn check(&self, base: &Pretrained) -> Result<(), Error> {
        within("epochs", &self.epochs, 1..=100)?;
        within("layers", &self.layers, 1..=base.config.num_hidden_layers)?;
        within("learning_rate", &self.learning_rate, 1e-7..=1e-2)?;
        within("batch", &self.batch, 1..=1024)?;
        within("max_tokens", &self.max_tokens, 8..=base.config.max_position_embeddings)
    }
}

fn within<T>(name: &str, value: &T, range: RangeInclusive<T>) -> Result<(), Error>
where
    T: PartialOrd + Display,
{
    if range.contains(value) {
        return Ok(());
    }
    let (least, most) = range.into_inner();
    Err(Error::Setting(format!("`{name}` must be from {least} to {most}, not {value}")))
}
