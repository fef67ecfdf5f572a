//! Single-Pass, the paper's first baseline: join the nearest centroid if it is near enough.

use super::{Basis, Index, Placement, accumulator::Accumulator};
use crate::case::CaseNumber;

/// The best of those tried on the public corpora.
const THRESHOLD: f32 = 0.15;

pub(super) fn place(index: &mut Index, waiting: &[CaseNumber], scratch: &mut Accumulator) {
    let threshold = index.settings.threshold_or(THRESHOLD);
    for &number in waiting {
        let choice = nearest(index, number, scratch).filter(|nearest| nearest.score > threshold);
        index.join_or_found(number, choice);
    }
}

pub(super) fn nearest(
    index: &Index,
    number: CaseNumber,
    scratch: &mut Accumulator,
) -> Option<Placement> {
    let (cluster, cosine) =
        index.centroids.nearest(&index.entry(number).bag, &index.words, scratch)?;
    Some(Placement::by_text(cluster, Basis::Nearest, cosine))
}
