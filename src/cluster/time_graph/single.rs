//! Places one case among the stored clusters.
//!
//! A cluster's pull is its cosine, raised if the cases written just before are in it. The case
//! joins the strongest pull that clears a bar.

use std::ops::Bound::{Excluded, Unbounded};

use super::rhythm::{bond, scramble, vote};
use crate::{
    case::CaseNumber,
    cluster::{Basis, ClusterId, Index, Placement, accumulator::Accumulator},
};

/// The bar in a project of 1000 cases. It sinks slowly as a project grows and new topics get rarer.
const BAR: f32 = 0.16;
const BAR_EXPONENT: f32 = -0.075;
/// Added to each cosine, so that a case with few words can still follow its neighbours.
const LEAST_FIT: f32 = 0.016;
/// Natural logarithms of what the nearest cases in time do for their clusters, and for the bar.
const RECENCY: [f32; 6] = [0.84, 0.07, 0.05, 0.04, 0.03, 0.02];
const RECENCY_BAR: f32 = 0.3;
/// A broad centroid fits everything a little, and with recency it would swallow each new topic.
const SIZE_EXPONENT: f32 = -0.17;
const BROADEST: usize = 300;
/// How many cases near in time show whether order means anything.
const WINDOW: usize = 32;

pub(super) fn choose(
    index: &Index,
    number: CaseNumber,
    scratch: &mut Accumulator,
) -> Option<Placement> {
    let entry = index.entry(number);
    if let Some(cluster) = index.twin(number) {
        let cosine = index.centroids.cosine(&entry.bag, cluster, false, &index.words);
        return Some(Placement::by_text(cluster, Basis::Twin, cosine));
    }

    let nearby = nearest_in_time(index, number);
    let order = order_strength(index, &nearby);
    let recency = order * bond(entry, index.entry(*nearby.first()?));
    let recent = nearby.iter().zip(RECENCY);
    let recent = recent.filter_map(|(&case, lift)| Some((index.placement(case)?.cluster, lift)));
    let recent: Vec<(ClusterId, f32)> = recent.collect();

    let project_size = (index.cases() as f32 + 20.0) / 1000.0;
    let bar = BAR * project_size.powf(BAR_EXPONENT) * (RECENCY_BAR * recency).exp();
    let cosines = index.centroids.cosines(&entry.bag, &index.words, scratch);
    let is_recent = |cluster| recent.iter().any(|&(recent, _)| recent == cluster);
    let pulls = cosines
        .filter(|&(cluster, cosine)| cosine + LEAST_FIT > bar || is_recent(cluster))
        .map(|(cluster, cosine)| {
            let lifts = recent.iter().filter(|(recent, _)| *recent == cluster);
            let time_factor = (recency * lifts.map(|(_, lift)| lift).sum::<f32>()).exp();
            let breadth =
                (index.members(cluster).len().min(BROADEST) as f32).powf(SIZE_EXPONENT * order);
            let placement =
                Placement { cluster, basis: Basis::Nearest, score: cosine, time_factor };
            ((cosine + LEAST_FIT) * time_factor * breadth, placement)
        });
    let strongest = pulls.max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cluster.cmp(&a.1.cluster)));
    strongest.filter(|&(pull, _)| pull > bar).map(|(_, placement)| placement)
}

/// The cases just before this one, or just after it where those are closer, as they are when an
/// export runs newest first. The nearest comes first.
fn nearest_in_time(index: &Index, number: CaseNumber) -> Vec<CaseNumber> {
    let stamp = (index.entry(number).created_at, number);
    let mut before = index.timeline.range(..stamp).rev().peekable();
    let mut after = index.timeline.range((Excluded(stamp), Unbounded)).peekable();
    let looks_back = match (before.peek(), after.peek()) {
        (Some(before), Some(after)) => stamp.0 - before.0 <= after.0 - stamp.0,
        (before, _) => before.is_some(),
    };
    let side: &mut dyn Iterator<Item = _> = if looks_back { &mut before } else { &mut after };
    side.take(WINDOW + 1).map(|&(_, case)| case).collect()
}

/// From 0 to 1. With no evidence yet, order is taken to matter somewhat.
fn order_strength(index: &Index, nearby: &[CaseNumber]) -> f32 {
    let votes = nearby.windows(2).filter_map(|pair| {
        let earlier = scramble(pair[0].index(), pair[0].index().max(1));
        let stranger = index.find(CaseNumber(earlier as u32))?;
        Some(vote(index.entry(pair[0]), index.entry(pair[1]), stranger))
    });
    let (sum, count) = votes.fold((3.0, 6.0), |(sum, count), vote| (sum + vote, count + 1.0));
    // Even well-ordered cases win only about three votes in four.
    (sum / count / 0.75).clamp(0.0, 1.0)
}
