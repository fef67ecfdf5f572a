//! The default algorithm. It uses time as far as the project's own text shows that time matters.
//!
//! A large upload is first grouped as a whole: link each case to its nearest (`neighbours`), cut
//! the timeline where those links thin out (`runs`), merge runs into communities (`communities`)
//! and tidy their edges (`refine`), and join those on one topic (`groups`).
//! A community that no stored cluster fits becomes a cluster.
//! Every other case is placed on its own (`single`).

mod communities;
mod groups;
mod neighbours;
mod refine;
mod rhythm;
mod runs;
mod single;

use foldhash::HashMap;

use self::{groups::Groups, neighbours::Neighbours, refine::Member, rhythm::Rhythm};
use super::{Basis, Index, Placement, accumulator::Accumulator, index::Entry};
use crate::case::CaseNumber;

/// Fewer cases than this show too little structure, and do better one by one.
const MIN_UPLOAD: usize = 40;
/// Cases with the same words show how large a topic is, but more than this would only link to each
/// other. All follow the first of them, whatever their community.
const COPIES_COUNTED: usize = 16;
const MIN_COMMUNITY: usize = 5;
/// A community is new if stored clusters fit its members at most this share as well as it does.
const NOVELTY: f32 = 0.7;
/// How many members of a community are asked.
const NOVELTY_SAMPLE: usize = 32;

pub(super) fn place(index: &mut Index, waiting: &[CaseNumber], scratch: &mut Accumulator) {
    let mut copies: HashMap<u64, usize> = HashMap::default();
    let counts = |&number: &CaseNumber| {
        let copy = copies.entry(index.entry(number).fingerprint).or_default();
        *copy += 1;
        *copy <= COPIES_COUNTED && index.twin(number).is_none()
    };
    let counted: Vec<_> = waiting.iter().copied().filter(counts).collect();
    let mut grouped = new_communities(index, &counted, scratch).into_iter().peekable();

    let mut clusters = vec![None; counted.len()];
    for &number in waiting {
        if let Some((_, member)) = grouped.next_if(|&(next, _)| next == number)
            && index.twin(number).is_none()
        {
            let placement = Placement {
                cluster: *clusters[member.community as usize].get_or_insert(index.next_cluster()),
                basis: Basis::Grouped,
                score: member.score,
                time_factor: member.time_factor,
            };
            index.settle(number, placement);
        } else {
            let choice = single::choose(index, number, scratch);
            index.join_or_found(number, choice);
        }
    }
}

/// The cases that belong to a new community, in the order given.
fn new_communities(
    index: &Index,
    cases: &[CaseNumber],
    scratch: &mut Accumulator,
) -> Vec<(CaseNumber, Member)> {
    if cases.len() < MIN_UPLOAD {
        return Vec::new();
    }
    let entries: Vec<&Entry> = cases.iter().map(|&number| index.entry(number)).collect();
    let rhythm = Rhythm::measure(&entries);
    let neighbours = Neighbours::find(&entries, &index.words);
    let runs = runs::cut(&neighbours, &rhythm);
    let communities = communities::find(&neighbours, &rhythm, &runs, index.cases() + cases.len());
    let groups = Groups::new(&entries, &index.words, communities);
    let (topics, mut members) = rayon::join(
        || groups.topics(&entries, &index.words),
        || refine::refine(&entries, &index.words, &neighbours, &rhythm, &groups),
    );
    for member in &mut members {
        member.community = topics[member.community as usize];
    }

    let groups = groups::members(members.iter().map(|member| member.community));
    let mut is_new = |group: &Vec<usize>| {
        let (mut own, mut stored) = (0.0, 0.0);
        for &at in group.iter().step_by(group.len().div_ceil(NOVELTY_SAMPLE)) {
            let nearest = index.centroids.nearest(&entries[at].bag, &index.words, scratch);
            stored += nearest.map_or(0.0, |(_, cosine)| cosine);
            own += members[at].score;
        }
        stored <= NOVELTY * own
    };
    let are_new: Vec<bool> =
        groups.iter().map(|group| group.len() >= MIN_COMMUNITY && is_new(group)).collect();
    let members = cases.iter().copied().zip(members);
    members.filter(|(_, member)| are_new[member.community as usize]).collect()
}
