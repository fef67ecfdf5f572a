//! Measures how much the order of cases says about their topics.
//!
//! People write the cases of one feature together, but an export may be shuffled and several
//! authors may interleave. So nothing is assumed: neighbours in time are compared with strangers.

use chrono::TimeDelta;

use crate::cluster::index::Entry;

/// The distances in time order at which likeness is measured.
pub(super) const LAGS: [usize; 5] = [1, 2, 4, 8, 16];
const SAMPLE: usize = 2000;
/// After a longer pause an author has more likely turned to something else.
const PAUSE: TimeDelta = TimeDelta::hours(12);
const BOND_ACROSS_PAUSE: f32 = 0.35;

pub(super) struct Rhythm {
    /// For each lag, from 0 (no more alike than strangers) to 1 (always more alike).
    pub strengths: [f32; LAGS.len()],
    /// For each case, how closely it follows the one before.
    pub bonds: Vec<f32>,
}

impl Rhythm {
    /// `cases` are in time order.
    pub fn measure(cases: &[&Entry]) -> Self {
        let strength = |lag: usize| {
            let sample = (lag..cases.len()).step_by(cases.len().div_ceil(SAMPLE));
            let count = sample.len().max(1) as f32;
            let votes = sample.map(|at| {
                let stranger = cases[scramble(at * lag, cases.len())];
                vote(cases[at], cases[at - lag], stranger)
            });
            // Less what chance alone could give so few votes.
            (votes.sum::<f32>() / count - 1.5 / count.sqrt()).max(0.0)
        };
        let bonds = (0..cases.len()).map(|at| bond(cases[at], cases[at.saturating_sub(1)]));
        Self { strengths: LAGS.map(strength), bonds: bonds.collect() }
    }

    /// How surely a case continues the topic of the one before.
    pub fn short_range(&self) -> f32 {
        self.strengths[0]
    }

    /// Whether a topic tends to last for four cases.
    pub fn has_runs(&self) -> bool {
        self.strengths[2] > 0.15
    }

    /// How surely a topic lasts for eight cases.
    pub fn long_range(&self) -> f32 {
        self.strengths[3]
    }
}

/// 1 if a case is more like its neighbour than like a stranger, and -1 if it is less.
pub(super) fn vote(case: &Entry, neighbour: &Entry, stranger: &Entry) -> f32 {
    let order =
        case.sketch.likeness(&neighbour.sketch).total_cmp(&case.sketch.likeness(&stranger.sketch));
    f32::from(order as i8)
}

pub(super) fn bond(a: &Entry, b: &Entry) -> f32 {
    if (a.created_at - b.created_at).abs() > PAUSE { BOND_ACROSS_PAUSE } else { 1.0 }
}

/// A number below `limit` that looks random but depends on `seed` alone.
pub(super) fn scramble(seed: usize, limit: usize) -> usize {
    (xxhash_rust::xxh3::xxh3_64(&(seed as u64).to_le_bytes()) % limit as u64) as usize
}
