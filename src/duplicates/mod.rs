//! Tells duplicates from variants, and says where two cases differ.
//!
//! A verdict depends on the two cases alone, so it can be stored. `docs/duplicates.md` describes the
//! method and how well it does.

mod alignment;
mod caution;
mod difference;
mod evidence;
mod families;
mod lexicon;
mod outline;
mod profile;
mod register;
mod signature;
#[cfg(test)]
mod tests;
mod verdict;
mod words;

pub use caution::{Caution, Filing, caution};
pub use difference::{Difference, DifferenceKind, MAX_DIFFERENCES, Span};
pub use families::{Family, families};
pub use profile::Profile;
pub use register::{
    Action, Changes, Decision, DecisionId, Entrant, Link, List, Partner, Register, Row, Suspects,
    Tally,
};
use serde::Serialize;
pub use signature::{Signature, TextHash};
use utoipa::ToSchema;
pub use verdict::{Judgement, Verdict, judge};
pub use words::Field;

/// What two cases are to each other, and why.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Comparison {
    pub verdict: Verdict,
    /// From 0 to 1. It rises with the chance of a duplicate, not with likeness.
    pub score: f32,
    /// The first 50, in reading order.
    pub differences: Vec<Difference>,
    /// How many differences there are in all.
    pub difference_count: usize,
}

/// Compares two cases. Swapping them only swaps the sides of each difference.
pub fn compare(a: &Profile, b: &Profile) -> Comparison {
    let Judgement { verdict, score } = judge(a, b);
    let (differences, difference_count) = difference::list(a, b, verdict);
    Comparison { verdict, score, differences, difference_count }
}
