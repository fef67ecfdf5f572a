//! Rough counterparts of what a verdict weighs, to rule out pairs in a few instructions.

use super::{verdict::Measures, words::Field};

/// The estimates are noisy, so a pair is judged even at log-odds far below a duplicate's.
const LEAST_LOG_ODDS: f32 = 0.0;
/// Without preconditions only nearly equal terms make a duplicate, and those estimate well.
const LEAST_LOG_ODDS_UNCONDITIONED: f32 = 1.5;
/// Two people leave some field with hardly a phrase in common.
const COPIED_LEAST_WORDING: f32 = 0.25;
const TEMPLATE_TITLE_WORDING: f32 = 0.6;

/// Sets of hashes, as bits.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Outline {
    /// Numbers and names.
    values: u64,
    title_values: u64,
    /// Telling words and characters.
    title_terms: u64,
    /// The same anywhere but in the precondition.
    terms: [u64; 4],
    /// For each field, a one-permutation `MinHash` of its phrases. Zero is an empty bin.
    phrases: [[u8; 16]; 4],
}

impl Outline {
    pub fn add_value(&mut self, field: Field, key: u64) {
        // Titles of one template differ in one value, so a chance match must be rare.
        let bits = 1 << (key >> 8 & 63) | 1 << (key >> 16 & 63) | 1 << (key >> 24 & 63);
        self.values |= bits;
        if field == Field::Title {
            self.title_values |= bits;
        }
    }

    /// Adds a line that is not the title.
    pub fn merge(&mut self, line: &Self) {
        self.values |= line.values;
        self.terms = std::array::from_fn(|word| self.terms[word] | line.terms[word]);
        for (bin, &other) in
            self.phrases.as_flattened_mut().iter_mut().zip(line.phrases.as_flattened())
        {
            *bin = other.max(*bin);
        }
    }

    pub fn title_values(&self) -> Option<u64> {
        (self.title_values != 0).then_some(self.title_values)
    }

    pub fn add_term(&mut self, field: Field, key: u64) {
        if field != Field::Precondition {
            self.terms[(key >> 62) as usize] |= 1 << (key % 64);
        }
        if field == Field::Title {
            self.title_terms |= 1 << (key % 64);
        }
    }

    pub fn add_phrase(&mut self, field: Field, key: u64) {
        let bin = &mut self.phrases[field as usize][(key >> 60) as usize];
        *bin = (*bin).max(key as u8 | 1);
    }

    /// The rough log-odds that the two say one thing in other words, unless that is hopeless.
    pub fn promise(&self, other: &Self) -> Option<f32> {
        let both_have_own = |a: u64, b: u64| a & !b != 0 && b & !a != 0;
        if self.title_values & !other.values != 0
            || other.title_values & !self.values != 0
            || both_have_own(self.values, other.values)
        {
            return None;
        }
        let wording =
            std::array::from_fn(|field| shared_wording(self.phrases[field], other.phrases[field]));
        if wording[Field::Title as usize] >= Some(TEMPLATE_TITLE_WORDING)
            && both_have_own(self.title_terms, other.title_terms)
            || wording.into_iter().flatten().all(|share| share >= COPIED_LEAST_WORDING)
        {
            return None;
        }
        let count = |bits: fn(u64, u64) -> u64| -> u32 {
            self.terms.iter().zip(other.terms).map(|(&a, b)| bits(a, b).count_ones()).sum()
        };
        let (shared, own_terms) =
            (count(|a, b| a & b), count(|a, b| a & !b).max(count(|a, b| b & !a)));
        let measures = Measures {
            overlap: shared as f32 / (shared + own_terms).max(1) as f32,
            // A word is about two characters.
            own_terms: own_terms.div_ceil(2),
            own_topics: 0,
            own_values: 0,
            wording,
        };
        let has_precondition = wording[Field::Precondition as usize].is_some();
        let least = if has_precondition { LEAST_LOG_ODDS } else { LEAST_LOG_ODDS_UNCONDITIONED };
        Some(measures.log_odds()).filter(|&log_odds| log_odds >= least)
    }
}

/// About Dice's coefficient of two fields' phrases, unless both are empty.
fn shared_wording(a: [u8; 16], b: [u8; 16]) -> Option<f32> {
    let (mut both, mut either) = (0_u8, 0_u8);
    for (a, b) in a.into_iter().zip(b) {
        both += u8::from(a == b && a != 0);
        either += u8::from(a | b != 0);
    }
    (either > 0).then(|| f32::from(2 * both) / f32::from(both + either))
}
