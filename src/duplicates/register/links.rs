//! The pairs of different texts that were judged duplicates.

use foldhash::HashMap;

use crate::duplicates::TextHash;

/// It is a fact about two texts, so it stays when their cases change or go.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    pub texts: [TextHash; 2],
    pub score: f32,
}

/// Each text's partners, surest first.
#[derive(Debug, Default)]
pub(super) struct Links(HashMap<TextHash, Vec<(TextHash, f32)>>);

impl Links {
    pub fn insert(&mut self, Link { texts: [a, b], score }: Link) {
        for (text, other) in [(a, b), (b, a)] {
            let partners = self.0.entry(text).or_default();
            let at = partners.partition_point(|&(before, surer)| (surer, before) > (score, other));
            partners.insert(at, (other, score));
        }
    }

    pub fn remove(&mut self, Link { texts: [a, b], .. }: Link) {
        for (text, other) in [(a, b), (b, a)] {
            let mut partners = self.0.remove(&text).unwrap_or_default();
            partners.retain(|&(partner, _)| partner != other);
            if !partners.is_empty() {
                self.0.insert(text, partners);
            }
        }
    }

    pub fn of(&self, text: TextHash) -> &[(TextHash, f32)] {
        self.0.get(&text).map_or(&[], Vec::as_slice)
    }

    pub fn texts(&self) -> usize {
        self.0.len()
    }
}
