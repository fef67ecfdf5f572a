//! Reading cases as a project's algorithm needs them. It depends on no other case, so it can be done
//! on any thread, before the index is free.

use rayon::prelude::*;

use super::{Algorithm, Settings};
use crate::{
    case::Text,
    text::{Analyzer, Bags},
};

/// Enough cases for their repeated lines to be segmented once, and few enough to share out.
const CASES_PER_TASK: usize = 2048;

#[derive(Debug)]
pub struct Reader {
    analyzer: Analyzer,
    algorithm: Algorithm,
}

/// Some cases' bags, in order.
#[derive(Debug)]
pub struct Reading(pub(super) Vec<Bags>);

impl Reader {
    pub(super) fn new(settings: &Settings) -> Self {
        Self { analyzer: settings.analyzer(), algorithm: settings.algorithm }
    }

    pub fn read<T: Sync>(&self, cases: &[T], text: impl Fn(&T) -> &Text + Sync) -> Reading {
        let read = |cases: &[T]| match self.algorithm {
            Algorithm::TSinglePass => Bags::of_nouns(&self.analyzer, cases.iter().map(&text)),
            _ => Bags::of_words(&self.analyzer, cases.iter().map(&text)),
        };
        Reading(cases.par_chunks(CASES_PER_TASK).map(read).collect())
    }
}
