//! The sum of each cluster's bags, inverted by term, for exact TF-IDF cosines as rarities change.

use super::{
    ClusterId,
    accumulator::Accumulator,
    vocabulary::{Level, Vocabulary},
};
use crate::text::Feature;

/// Bounds the work for a case. A term that more clusters have is matched with the newest of them.
const CLUSTERS_PER_TERM: usize = 1024;

#[derive(Debug, Default)]
pub(super) struct Centroids {
    /// By term, ordered by cluster.
    postings: Vec<Vec<Posting>>,
    /// By cluster.
    lengths: Vec<Length>,
}

/// A term's part in a cluster.
#[derive(Clone, Copy, Debug)]
pub(super) struct Posting {
    pub cluster: ClusterId,
    pub cases: u32,
    pub weight: u64,
}

/// A centroid's squared length is `Σ w²(top − level)²`. Multiplied out, it needs only these sums of
/// `w²`, `w²·level` and `w²·level²`, which stay valid when the project's top level moves.
#[derive(Clone, Copy, Debug, Default)]
struct Length([i128; 3]);

impl Length {
    fn add(&mut self, square: i128, level: Level) {
        let level = i128::from(level);
        self.0[0] += square;
        self.0[1] += square * level;
        self.0[2] += square * level * level;
    }

    fn squared(&self, top: Level) -> f32 {
        let top = i128::from(top);
        let exact = (self.0[0] * top - 2 * self.0[1]) * top + self.0[2];
        // In two halves, since converting 128 bits at once is a slow library call.
        let (high, low) = ((exact >> 62) as i64, exact as i64 & ((1 << 62) - 1));
        high as f32 * 2_f32.powi(62) + low as f32
    }
}

impl Centroids {
    /// Adds (`+1`) or takes away (`-1`) a member's bag.
    pub fn count(&mut self, cluster: ClusterId, bag: &[Feature], change: i32, words: &Vocabulary) {
        if self.postings.len() < words.id_range() {
            self.postings.resize_with(words.id_range(), Vec::new);
        }
        if self.lengths.len() <= cluster.index() {
            self.lengths.resize(cluster.index() + 1, Length::default());
        }
        let length = &mut self.lengths[cluster.index()];
        for feature in bag {
            let postings = &mut self.postings[feature.term as usize];
            let at = find(postings, cluster).unwrap_or_else(|at| {
                // Most terms only ever belong to one cluster.
                postings.reserve_exact(usize::from(postings.capacity() == 0));
                postings.insert(at, Posting { cluster, cases: 0, weight: 0 });
                at
            });
            let posting = &mut postings[at];
            let step = i64::from(change) * i64::from(feature.weight);
            let growth = step * (2 * posting.weight.cast_signed() + step);
            length.add(growth.into(), words.level(feature.term));
            posting.weight = posting.weight.strict_add_signed(step);
            posting.cases = posting.cases.strict_add_signed(change);
            if posting.cases == 0 {
                postings.remove(at);
            }
        }
    }

    /// Follows a change in a term's level.
    pub fn relevel(&mut self, term: u32, before: Level, after: Level) {
        for posting in self.postings.get(term as usize).into_iter().flatten() {
            let square = i128::from(posting.weight).pow(2);
            let length = &mut self.lengths[posting.cluster.index()];
            length.add(-square, before);
            length.add(square, after);
        }
    }

    /// The clusters that have `term`, up to the bound on work.
    pub fn with_term(&self, term: u32) -> &[Posting] {
        let postings = self.postings.get(term as usize).map_or(&[][..], Vec::as_slice);
        &postings[postings.len().saturating_sub(CLUSTERS_PER_TERM)..]
    }

    pub fn posting(&self, term: u32, cluster: ClusterId) -> Option<Posting> {
        let postings = self.postings.get(term as usize)?;
        find(postings, cluster).ok().map(|at| postings[at])
    }

    /// The cosine of `bag` with every cluster that shares a term with it.
    pub fn cosines(
        &self,
        bag: &[Feature],
        words: &Vocabulary,
        scratch: &mut Accumulator,
    ) -> impl Iterator<Item = (ClusterId, f32)> {
        scratch.allow(self.lengths.len());
        let (length, top) = (words.length(bag), words.top_level());
        for &feature in bag {
            let scale = words.weight(feature) * words.rarity(feature.term) / length;
            let postings = self.with_term(feature.term).iter();
            scratch.extend(
                postings.map(|part| (part.cluster.0, scale * part.weight.cast_signed() as f32)),
            );
        }
        scratch.drain().map(move |(cluster, product)| {
            let length = self.lengths[cluster as usize].squared(top).sqrt();
            (ClusterId(cluster), (product / length).min(1.0))
        })
    }

    /// The cluster with the highest cosine; the oldest among equals.
    pub fn nearest(
        &self,
        bag: &[Feature],
        words: &Vocabulary,
        scratch: &mut Accumulator,
    ) -> Option<(ClusterId, f32)> {
        let cosines = self.cosines(bag, words, scratch);
        cosines.max_by(|a, b| a.1.total_cmp(&b.1).then(b.0.cmp(&a.0)))
    }

    /// The cosine of `bag` with one cluster; if it `is_member`, with the cluster's other members.
    pub fn cosine(
        &self,
        bag: &[Feature],
        cluster: ClusterId,
        is_member: bool,
        words: &Vocabulary,
    ) -> f32 {
        let (mut product, mut own_part) = (0.0, 0.0);
        for &feature in bag {
            let Some(posting) = self.posting(feature.term, cluster) else {
                continue;
            };
            let own = if is_member { words.weight(feature) } else { 0.0 };
            let whole = posting.weight.cast_signed() as f32 * words.rarity(feature.term);
            product += words.weight(feature) * (whole - own);
            own_part += own * (2.0 * whole - own);
        }
        let squared = self.lengths[cluster.index()].squared(words.top_level()) - own_part;
        (product / (words.length(bag) * squared.max(1.0).sqrt())).clamp(0.0, 1.0)
    }
}

fn find(postings: &[Posting], cluster: ClusterId) -> Result<usize, usize> {
    // Cases come in runs, so the newest cluster is the likeliest.
    match postings.last() {
        Some(last) if last.cluster == cluster => Ok(postings.len() - 1),
        _ => postings.binary_search_by_key(&cluster, |posting| posting.cluster),
    }
}
