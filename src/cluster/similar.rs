//! Finds the stored cases that share most with a text, in any cluster.

use foldhash::HashMap;

use super::{Index, index::Entry};
use crate::{
    case::{CaseNumber, Text},
    text::TermKey,
};

/// Every case is asked about this many of the text's heaviest terms, through its sketch.
const SKETCHED_TERMS: usize = 16;
/// This many that answer best are then compared in full.
const SHORTLIST: usize = 400;

impl Index {
    /// Up to `limit` cases with their cosines, nearest first. Words that no case has are ignored.
    pub fn similar(&self, text: &Text, limit: usize) -> Vec<(CaseNumber, f32)> {
        let mut terms: Vec<(TermKey, u32, f32)> = Vec::new();
        for read in self.reader().read(&[text], |text| text).0 {
            terms.extend(read.bags.iter().flatten().filter_map(|feature| {
                let key = read.terms[feature.term as usize].key;
                let term = self.words.id_of(key)?;
                Some((key, term, f32::from(feature.weight) * self.words.rarity(term)))
            }));
        }
        terms.sort_by(|a, b| b.2.total_cmp(&a.2));
        let length = terms.iter().map(|(.., weight)| weight * weight).sum::<f32>().sqrt();

        let heaviest = &terms[..terms.len().min(SKETCHED_TERMS)];
        let rough = |entry: &Entry| {
            let shared = heaviest
                .iter()
                .map(|&(key, _, weight)| f32::from(entry.sketch.may_have(key)) * weight);
            // A long case has many terms by chance, but a bare title must still find the case that it heads.
            shared.sum::<f32>() / (entry.bag.len() as f32 + 20.0).sqrt()
        };
        let shortlist =
            best(self.entries().map(|(number, entry)| (number, rough(entry))), SHORTLIST);

        let weights: HashMap<_, _> =
            terms.iter().map(|&(_, term, weight)| (term, weight / length)).collect();
        let cosine = |(number, _)| {
            let bag = &self.entry(number).bag;
            let products = bag.iter().filter_map(|&feature| {
                Some(weights.get(&feature.term)? * self.words.weight(feature))
            });
            (number, products.sum::<f32>() / self.words.length(bag))
        };
        best(shortlist.into_iter().map(cosine), limit)
    }
}

/// The highest positive scores in order, and the oldest cases among equals.
fn best(scores: impl Iterator<Item = (CaseNumber, f32)>, limit: usize) -> Vec<(CaseNumber, f32)> {
    let order =
        |a: &(CaseNumber, f32), b: &(CaseNumber, f32)| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
    let mut scores: Vec<_> = scores.filter(|&(_, score)| score > 0.0).collect();
    if scores.len() > limit {
        scores.select_nth_unstable_by(limit, order);
        scores.truncate(limit);
    }
    scores.sort_unstable_by(order);
    scores
}
