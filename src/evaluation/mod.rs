//! Measures of how well results agree with known answers.

mod clustering;

pub use clustering::{Agreement, Scores};
