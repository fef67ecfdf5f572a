//! Lets single cases leave the community of their run for one that fits them much better.
//!
//! The best path through the timeline is found as in a hidden Markov model: each case earns its fit
//! with a community, and changing community between neighbours costs what the order is worth.

use rayon::prelude::*;

use super::{groups::Groups, neighbours::Neighbours, rhythm::Rhythm};
use crate::cluster::{ClusterId, accumulator::Accumulator, index::Entry, vocabulary::Vocabulary};

/// What a change of community costs where order is perfect, in natural logarithms of fit.
const CHANGE_COST: f32 = 1.5;
/// Added to each cosine, so that sharing no word is unlikely but not impossible.
const LEAST_FIT: f32 = 0.05;
/// Of two communities that fit alike, the larger is likelier.
const SIZE_EXPONENT: f32 = 0.1;
/// A case considers its own community and this many others: those of its links, and of the cases
/// this far before and after it.
const OTHER_OPTIONS: usize = 4;
const REACH: usize = 3;
/// A community with a smaller share of the case's links is not worth weighing.
const LEAST_LINKS: f32 = 0.1;
const CASES_PER_TASK: usize = 512;

#[derive(Clone, Copy)]
pub(super) struct Member {
    pub community: u32,
    /// The cosine with the community's other members.
    pub score: f32,
    pub time_factor: f32,
}

/// A community that a case might be in.
struct Candidate {
    community: u32,
    cosine: f32,
    /// The value of the best path that ends here, and its option for the case before.
    value: f32,
    previous: usize,
}

pub(super) fn refine(
    cases: &[&Entry],
    words: &Vocabulary,
    neighbours: &Neighbours,
    rhythm: &Rhythm,
    groups: &Groups,
) -> Vec<Member> {
    let Groups { of_case: communities, members, centroids } = groups;
    let options_of = |scratch: &mut Accumulator, case: usize| {
        let option = |community| {
            let is_member = community == communities[case];
            let cosine = centroids.cosine(&cases[case].bag, ClusterId(community), is_member, words);
            let value = (cosine + LEAST_FIT).ln()
                + SIZE_EXPONENT * (members[community as usize].len() as f32).ln();
            Candidate { community, cosine, value, previous: 0 }
        };
        nearby_communities(case, neighbours, communities, scratch).map(option).collect::<Vec<_>>()
    };
    let all = (0..cases.len()).into_par_iter().with_min_len(CASES_PER_TASK);
    let mut options: Vec<_> =
        all.map_init(|| Accumulator::new(members.len()), options_of).collect();

    let change_cost = |case: usize| CHANGE_COST * rhythm.short_range() * rhythm.bonds[case];
    let path = best_path(&mut options, change_cost);
    let saved = |case: usize| match (case.checked_sub(1), path.get(case)) {
        (Some(before), Some(here)) if path[before].community == here.community => change_cost(case),
        _ => 0.0,
    };
    let members = path.iter().enumerate().map(|(case, chosen)| Member {
        community: chosen.community,
        score: chosen.cosine,
        time_factor: (saved(case) + saved(case + 1)).exp(),
    });
    members.collect()
}

/// The case's own community first.
fn nearby_communities(
    case: usize,
    neighbours: &Neighbours,
    communities: &[u32],
    scratch: &mut Accumulator,
) -> impl Iterator<Item = u32> + use<> {
    let own = communities[case];
    let in_time = &communities[case.saturating_sub(REACH)..communities.len().min(case + REACH + 1)];
    scratch.extend(in_time.iter().map(|&community| (community, 1.0)));
    scratch.extend(
        neighbours.of(case).iter().map(|&(other, weight)| (communities[other as usize], weight)),
    );
    let mut others: Vec<_> = scratch
        .drain()
        .filter(|&(community, weight)| community != own && weight >= LEAST_LINKS)
        .collect();
    others.sort_by(|a, b| b.1.total_cmp(&a.1));
    std::iter::once(own)
        .chain(others.into_iter().take(OTHER_OPTIONS).map(|(community, _)| community))
}

/// Viterbi's algorithm.
fn best_path(
    options: &mut [Vec<Candidate>],
    change_cost: impl Fn(usize) -> f32,
) -> Vec<&Candidate> {
    let best_of = |options: &[Candidate]| {
        let ranked = options.iter().enumerate().rev();
        ranked.max_by(|a, b| a.1.value.total_cmp(&b.1.value)).map_or(0, |(at, _)| at)
    };
    for case in 1..options.len() {
        let (before, after) = options.split_at_mut(case);
        let before = &before[case - 1];
        let best = best_of(before);
        for option in &mut after[0] {
            // Values are kept relative to the best so far, so that they stay small and precise.
            let stay = before.iter().position(|earlier| earlier.community == option.community);
            let stay = stay.map(|at| (at, before[best].value - before[at].value));
            let (previous, loss) = stay
                .filter(|&(_, loss)| loss <= change_cost(case))
                .unwrap_or((best, change_cost(case)));
            (option.previous, option.value) = (previous, option.value - loss);
        }
    }
    let mut at = options.last().map_or(0, |last| best_of(last));
    let mut path = Vec::with_capacity(options.len());
    for options in options.iter().rev() {
        path.push(&options[at]);
        at = options[at].previous;
    }
    path.reverse();
    path
}
