//! A project's terms, and how rare each is.

use std::cmp::Ordering;

use foldhash::HashMap;

use crate::text::{Bag, Bags, Feature, Term, TermKey};

/// Keeps the first few cases of a project from making any term look very rare.
const SMOOTHING: u32 = 4;
/// The rarity of a term that every case has, in levels. It still says a little.
const LEAST_RARITY: u32 = 30;

/// A logarithm in sixteenths of a doubling. It moves only when a count has grown by about 4%, so
/// what is derived from it is seldom updated.
pub(super) type Level = u32;

#[derive(Debug, Default)]
pub(super) struct Vocabulary {
    ids: HashMap<TermKey, u32>,
    terms: Vec<Term>,
    /// By term, the number of cases that have it.
    counts: Vec<u32>,
    /// Ids of terms that no case has any more.
    free: Vec<u32>,
    cases: u32,
}

impl Vocabulary {
    /// Rewrites the bags to use this vocabulary's ids. Each must then be counted.
    pub fn adopt(&mut self, Bags { mut terms, mut bags }: Bags) -> Vec<Bag> {
        let mut ids = vec![None; terms.len()];
        for feature in bags.iter_mut().flatten() {
            let local = feature.term as usize;
            feature.term = *ids[local].get_or_insert_with(|| self.intern(&mut terms[local]));
        }
        bags
    }

    fn intern(&mut self, term: &mut Term) -> u32 {
        let id = *self.ids.entry(term.key).or_insert_with(|| {
            self.free.pop().unwrap_or_else(|| {
                self.terms.push(Term { key: 0, spelling: None });
                self.counts.push(0);
                self.terms.len() as u32 - 1
            })
        });
        let known = &mut self.terms[id as usize];
        known.key = term.key;
        known.spelling = known.spelling.take().or(term.spelling.take());
        id
    }

    /// Counts a case in (`+1`) or out (`-1`), and reports each term whose level moves.
    pub fn count(
        &mut self,
        bag: &[Feature],
        change: i32,
        mut moved: impl FnMut(u32, Level, Level),
    ) {
        self.cases = self.cases.strict_add_signed(change);
        for &Feature { term, .. } in bag {
            let count = &mut self.counts[term as usize];
            let before = level(*count);
            *count = count.strict_add_signed(change);
            if level(*count) != before {
                moved(term, before, level(*count));
            }
            if *count == 0 {
                let unused = &mut self.terms[term as usize];
                unused.spelling = None;
                self.ids.remove(&unused.key);
                self.free.push(term);
            }
        }
    }

    /// One more than the highest id.
    pub fn id_range(&self) -> usize {
        self.terms.len()
    }

    pub fn id_of(&self, key: TermKey) -> Option<u32> {
        self.ids.get(&key).copied()
    }

    pub fn term(&self, term: u32) -> &Term {
        &self.terms[term as usize]
    }

    pub fn cases(&self) -> u32 {
        self.cases
    }

    pub fn cases_with(&self, term: u32) -> u32 {
        self.counts[term as usize]
    }

    pub fn level(&self, term: u32) -> Level {
        level(self.cases_with(term))
    }

    /// A term's rarity is this less its level.
    pub fn top_level(&self) -> Level {
        level(self.cases) + LEAST_RARITY
    }

    /// Inverse document frequency, in levels.
    pub fn rarity(&self, term: u32) -> f32 {
        (self.top_level() - self.level(term)) as f32
    }

    pub fn weight(&self, feature: Feature) -> f32 {
        f32::from(feature.weight) * self.rarity(feature.term)
    }

    /// The length of a bag's TF-IDF vector, never zero.
    pub fn length(&self, bag: &[Feature]) -> f32 {
        let squares = bag.iter().map(|&feature| self.weight(feature).powi(2));
        squares.sum::<f32>().sqrt().max(1.0)
    }

    pub fn cosine(&self, a: &[Feature], b: &[Feature]) -> f32 {
        let (mut in_a, mut in_b, mut product) = (0, 0, 0.0);
        while let (Some(&x), Some(&y)) = (a.get(in_a), b.get(in_b)) {
            let order = self.term(x.term).key.cmp(&self.term(y.term).key);
            if order == Ordering::Equal {
                product += self.weight(x) * self.weight(y);
            }
            in_a += usize::from(order.is_le());
            in_b += usize::from(order.is_ge());
        }
        product / (self.length(a) * self.length(b))
    }
}

/// A float's exponent and leading four bits are a logarithm that every machine agrees on.
fn level(count: u32) -> Level {
    (((count + SMOOTHING) as f32).to_bits() - 1f32.to_bits()) >> 19
}
