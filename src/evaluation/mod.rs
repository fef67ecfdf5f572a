//! Measures of how well results agree with known answers.

mod classification;
mod clustering;
mod comparison;
mod splits;
pub mod statistics;
#[cfg(test)]
mod tests;
mod values;

pub use classification::{
    Classification, Evaluation, LabelRanking, Measure, Threshold, ZeroDivision,
};
pub use clustering::{Agreement, Scores};
pub use comparison::{Contest, Contestant, Standings};
pub use splits::Splitting;
pub use values::{Cells, Column, Name, Names};

#[derive(Debug, thiserror::Error)]
#[error("`{field}` {problem}")]
pub struct Error {
    field: String,
    problem: String,
}

impl Error {
    fn invalid(field: &str, problem: impl Into<String>) -> Self {
        Self { field: field.into(), problem: problem.into() }
    }
}
