//! What people are told about a cluster, and about why a case is in it.

use foldhash::HashMap;
use serde::Serialize;
use utoipa::ToSchema;

use super::{ClusterId, Index};
use crate::{
    case::{CaseNumber, Time},
    text::{Folded, PartOfSpeech, part_of_speech},
};

/// A cluster is described from at most this many members, spread over its lifetime.
const SAMPLE: usize = 32;
const KEYWORDS: usize = 8;
const NAME_WORDS: usize = 3;
const TYPICAL_CASES: usize = 3;
const SHARED_WORDS: usize = 10;
/// A name leaves out words that are less distinctive than this share of its best.
const NAME_CUTOFF: f32 = 0.4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    pub size: usize,
    pub first_at: Time,
    pub last_at: Time,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Description {
    pub name: String,
    /// The most distinctive first.
    pub keywords: Vec<String>,
    /// The members nearest to the centre.
    pub typical: Vec<CaseNumber>,
}

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct SharedWord {
    pub word: String,
    /// How many of the cluster's other cases have it.
    pub cases: u32,
    /// Its share of the likeness between the case and them.
    pub share: f32,
}

struct Keyword<'a> {
    spelling: &'a str,
    score: f32,
    /// Where it usually stands in a case.
    position: f32,
}

impl Index {
    /// Absent for a cluster without members.
    pub fn extent(&self, cluster: ClusterId) -> Option<Extent> {
        let members = self.members(cluster);
        Some(Extent {
            size: members.len(),
            first_at: members.first()?.0,
            last_at: members.last()?.0,
        })
    }

    pub fn describe(&self, cluster: ClusterId) -> Description {
        let members = self.members(cluster);
        let sample = members.iter().step_by(members.len().div_ceil(SAMPLE).max(1));
        let sample: Vec<_> = sample.map(|&(_, number)| number).collect();

        let centrality =
            |number| self.centroids.cosine(&self.entry(number).bag, cluster, true, &self.words);
        let mut typical: Vec<_> =
            sample.iter().map(|&number| (number, centrality(number))).collect();
        typical.sort_by(|a, b| b.1.total_cmp(&a.1));
        let keywords = self.keywords(cluster, &sample);
        Description {
            name: name(&keywords).unwrap_or_else(|| format!("#{}", cluster.0)),
            keywords: keywords.iter().take(KEYWORDS).map(|word| word.spelling.to_owned()).collect(),
            typical: typical.iter().take(TYPICAL_CASES).map(|&(number, _)| number).collect(),
        }
    }

    /// The words that tie a case to the rest of its cluster, strongest first.
    pub fn shared_words(&self, number: CaseNumber) -> Vec<SharedWord> {
        let Some(Some(placement)) = self.find(number).map(|entry| entry.placement) else {
            return Vec::new();
        };
        let shared = self.entry(number).bag.iter().filter_map(|&feature| {
            let posting = self.centroids.posting(feature.term, placement.cluster)?;
            let others = (posting.weight - u64::from(feature.weight)) as f32;
            Some(SharedWord {
                word: self.words.term(feature.term).spelling.as_deref()?.to_owned(),
                cases: posting.cases - 1,
                share: self.words.weight(feature) * others * self.words.rarity(feature.term),
            })
        });
        let mut shared: Vec<_> = shared.filter(|word| word.cases > 0).collect();
        let total: f32 = shared.iter().map(|word| word.share).sum();
        shared.sort_by(|a, b| b.share.total_cmp(&a.share));
        shared.truncate(SHARED_WORDS);
        for word in &mut shared {
            word.share /= total;
        }
        shared
    }

    /// Words score by their weight in the cluster, and by how much of their use is the cluster's.
    fn keywords(&self, cluster: ClusterId, sample: &[CaseNumber]) -> Vec<Keyword<'_>> {
        let mut positions: HashMap<u32, (f32, f32)> = HashMap::default();
        for feature in sample.iter().flat_map(|&number| &self.entry(number).bag) {
            let (sum, count) = positions.entry(feature.term).or_default();
            (*sum, *count) = (*sum + f32::from(feature.position), *count + 1.0);
        }
        let scored = positions.into_iter().filter_map(|(term, (sum, count))| {
            let spelling = self.words.term(term).spelling.as_deref()?;
            let posting = self.centroids.posting(term, cluster)?;
            let exclusive = posting.cases as f32 / self.words.cases_with(term) as f32;
            let score = posting.weight as f32 * exclusive.sqrt();
            Some(Keyword { spelling, score, position: sum / count })
        });
        let mut keywords: Vec<_> = scored.collect();
        // Tagging is the slow part, so only words that could make the list are tagged.
        rank(&mut keywords);
        keywords.truncate(2 * KEYWORDS);
        for keyword in &mut keywords {
            keyword.score *= readability(keyword.spelling);
        }
        rank(&mut keywords);
        keywords
    }
}

fn rank(keywords: &mut [Keyword]) {
    keywords.sort_unstable_by(|a, b| {
        let by_score = b.score.total_cmp(&a.score);
        by_score.then(a.position.total_cmp(&b.position)).then(a.spelling.cmp(b.spelling))
    });
}

/// Things make better names than actions, and a lone character makes none.
fn readability(spelling: &str) -> f32 {
    match part_of_speech(Folded::new(spelling).as_str()) {
        _ if spelling.chars().count() == 1 => 0.2,
        PartOfSpeech::Noun => 1.0,
        PartOfSpeech::Verb => 0.7,
        PartOfSpeech::Other => 0.5,
    }
}

/// The best few words that do not repeat each other, in the order in which cases use them.
fn name(keywords: &[Keyword]) -> Option<String> {
    let cutoff = keywords.first()?.score * NAME_CUTOFF;
    let mut chosen: Vec<&Keyword> = Vec::new();
    for word in keywords.iter().take_while(|word| word.score >= cutoff) {
        let overlaps = |other: &&Keyword| {
            other.spelling.contains(word.spelling) || word.spelling.contains(other.spelling)
        };
        if chosen.len() < NAME_WORDS && !chosen.iter().any(overlaps) {
            chosen.push(word);
        }
    }
    chosen.sort_by(|a, b| a.position.total_cmp(&b.position));
    let words: Vec<_> = chosen.iter().map(|word| word.spelling).collect();
    Some(words.join(" "))
}
