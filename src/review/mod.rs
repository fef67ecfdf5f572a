//! Labels and grades code review comments.

pub mod bert;
mod built_in;
mod grades;
mod model;
mod ngram;
mod objective;
mod prose;
#[cfg(test)]
mod tests;
mod training;

use std::ops::Range;

pub use built_in::{BUILT_IN, BUILT_IN_NAME};
pub use grades::{GradeTable, Grades, Grading};
pub use model::Model;
pub use objective::Objective;
pub use training::{Plan, Training};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("`{field}` {problem}")]
    Invalid { field: String, problem: String },
    #[error(transparent)]
    Evaluation(#[from] crate::evaluation::Error),
    #[error(transparent)]
    Bert(bert::Error),
    #[error("the stored model cannot be read")]
    Damaged,
    #[error("the work was stopped")]
    Stopped,
}

impl From<bert::Error> for Error {
    fn from(error: bert::Error) -> Self {
        match error {
            bert::Error::Stopped => Self::Stopped,
            bert::Error::Setting(problem) => {
                Self::invalid("bert", format!("is out of range: {problem}"))
            }
            other => Self::Bert(other),
        }
    }
}

impl Error {
    fn invalid(field: &str, problem: impl Into<String>) -> Self {
        Self::Invalid { field: field.into(), problem: problem.into() }
    }
}

/// A text, and for each label whether it has it.
#[derive(Clone, Debug)]
pub struct Example {
    pub text: String,
    pub targets: Vec<bool>,
}

/// What an encoder makes of one text.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reading {
    /// For each label. The label applies from 0 up.
    pub logits: Vec<f32>,
    /// The bytes of each word, in order.
    pub words: Vec<Range<usize>>,
    /// What each word adds to each logit, word by word.
    pub shares: Vec<f32>,
}
