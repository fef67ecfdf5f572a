//! An upload's communities with their centroids.

use crate::{
    cluster::{
        ClusterId, accumulator::Accumulator, centroids::Centroids, index::Entry,
        vocabulary::Vocabulary,
    },
    text::Feature,
};

/// Communities whose centroids are this alike are one topic. Links are only to a few nearest cases,
/// so thousands of cases from one template form many such communities.
const SAME_TOPIC: f32 = 0.75;
/// A centroid is compared by this many of its heaviest terms.
const HEAVIEST_TERMS: usize = 96;

pub(super) struct Groups {
    /// Each case's community.
    pub of_case: Vec<u32>,
    /// Each community's cases.
    pub members: Vec<Vec<usize>>,
    pub centroids: Centroids,
}

impl Groups {
    pub fn new(cases: &[&Entry], words: &Vocabulary, of_case: Vec<u32>) -> Self {
        let mut centroids = Centroids::default();
        for (case, &community) in cases.iter().zip(&of_case) {
            centroids.count(ClusterId(community), &case.bag, 1, words);
        }
        Self { members: members(of_case.iter().copied()), of_case, centroids }
    }

    /// For each community, the first one on the same topic, which may be itself.
    pub fn topics(&self, cases: &[&Entry], words: &Vocabulary) -> Vec<u32> {
        let (mut sums, mut scratch) = (Accumulator::new(words.id_range()), Accumulator::default());
        let mut topics: Vec<u32> = Vec::new();
        for (members, community) in self.members.iter().zip(0..) {
            let features = members.iter().flat_map(|&case| &cases[case].bag);
            sums.extend(features.map(|feature| (feature.term, f32::from(feature.weight))));
            let mean = |(term, sum): (u32, f32)| Feature {
                term,
                weight: (sum / members.len() as f32).ceil() as u16,
                position: 0,
            };
            let mut centre: Vec<_> = sums.drain().map(mean).collect();
            centre.sort_by(|a, b| words.weight(*b).total_cmp(&words.weight(*a)));
            centre.truncate(HEAVIEST_TERMS);

            let cosines = self.centroids.cosines(&centre, words, &mut scratch);
            let earlier =
                cosines.filter(|&(other, cosine)| other.0 < community && cosine >= SAME_TOPIC);
            let nearest = earlier.max_by(|a, b| a.1.total_cmp(&b.1));
            topics.push(nearest.map_or(community, |(other, _)| topics[other.index()]));
        }
        topics
    }
}

/// The cases of each community, given each case's.
pub(super) fn members(communities: impl Iterator<Item = u32>) -> Vec<Vec<usize>> {
    let mut members = Vec::new();
    for (case, community) in communities.enumerate() {
        if members.len() <= community as usize {
            members.resize_with(community as usize + 1, Vec::new);
        }
        members[community as usize].push(case);
    }
    members
}
