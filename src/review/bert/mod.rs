//! The paper's fine-tuned BERT.
//!
//! The lower layers of a [`Pretrained`] model stay frozen, and [`train`] fits copies of the top ones
//! and a linear head, which are all that a [`Tuned`] model holds. The head reads the mean of the
//! tokens, so a logit is a sum over them and each word's share of it is exact.

mod batch;
mod classifier;
mod dropout;
mod frozen;
mod layer;
mod loss;
mod pretrained;
mod settings;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod tiny;
mod tokens;
mod training;
mod tuned;

use std::collections::HashMap;

pub use pretrained::{FILES, Pretrained};
pub use settings::Settings;
#[cfg(test)]
pub(crate) use tiny::write_tiny;
pub use training::train;
pub use tuned::Tuned;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("training was stopped")]
    Stopped,
    #[error("{0}")]
    Setting(String),
    #[error("training needs examples that all have the same number of labels, at least one")]
    Examples,
    #[error("the loss is no longer finite: lower `learning_rate` or check the objective")]
    Diverged,
    #[error("the pretrained model is not the one that this model was trained on")]
    OtherBase,
    #[error("{file} is not that of a supported BERT: {reason}")]
    Unsupported { file: &'static str, reason: String },
    #[error("the stored model is damaged: {0}")]
    Damaged(String),
    #[error("cannot split a text into tokens: {0}")]
    Tokenizer(#[from] tokenizers::Error),
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Tensor(#[from] candle_core::Error),
}

/// Tensors by their names in a checkpoint.
type Weights = HashMap<String, candle_core::Tensor>;
