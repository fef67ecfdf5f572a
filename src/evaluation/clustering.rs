//! How well clusters agree with known labels.

use std::collections::BTreeMap;

use serde::Serialize;
use utoipa::ToSchema;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, ToSchema)]
pub struct Scores {
    pub precision: f64,
    pub recall: f64,
    pub f1: f64,
}

impl Scores {
    fn new(precision: f64, recall: f64) -> Self {
        Self { precision, recall, f1: 2.0 * precision * recall / (precision + recall) }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Agreement {
    pub clusters: usize,
    /// Each label against the cluster that matches it best, averaged by the labels' sizes.
    #[serde(flatten)]
    pub matched: Scores,
    /// For each case, how much of its cluster has its label and how much of its label is in its
    /// cluster, averaged over cases.
    pub b_cubed: Scores,
    /// The adjusted Rand index: 0 by chance, 1 at best.
    pub ari: f64,
    /// Mutual information over the mean of the two entropies.
    pub nmi: f64,
}

impl Agreement {
    /// Compares two groupings of the same cases, of which there must be at least one.
    pub fn between<L: Ord, C: Ord>(labels: &[L], clusters: &[C]) -> Self {
        let total = labels.len() as f64;
        let (label_sizes, cluster_sizes) = (sizes(labels), sizes(clusters));
        let overlaps = sizes(labels.iter().zip(clusters));

        let mut best_matches: BTreeMap<&L, Scores> = BTreeMap::new();
        let (mut precision, mut recall) = (0.0, 0.0);
        for (&(label, cluster), &both) in &overlaps {
            let scores = Scores::new(both / cluster_sizes[cluster], both / label_sizes[label]);
            precision += both * scores.precision;
            recall += both * scores.recall;
            let best = best_matches.entry(label).or_default();
            if scores.f1 > best.f1 {
                *best = scores;
            }
        }
        let mean = |part: fn(&Scores) -> f64| {
            let weighted = best_matches.iter().map(|(label, best)| part(best) * label_sizes[label]);
            weighted.sum::<f64>() / total
        };

        let (label_pairs, cluster_pairs) =
            (pairs(label_sizes.values()), pairs(cluster_sizes.values()));
        let chance = label_pairs * cluster_pairs / pairs([&total]).max(1.0);
        let entropies =
            entropy(label_sizes.values(), total) + entropy(cluster_sizes.values(), total);
        Self {
            clusters: cluster_sizes.len(),
            matched: Scores {
                precision: mean(|best| best.precision),
                recall: mean(|best| best.recall),
                f1: mean(|best| best.f1),
            },
            b_cubed: Scores::new(precision / total, recall / total),
            ari: share_of_best(
                pairs(overlaps.values()) - chance,
                f64::midpoint(label_pairs, cluster_pairs) - chance,
            ),
            nmi: share_of_best(entropies - entropy(overlaps.values(), total), entropies / 2.0),
        }
    }
}

fn sizes<T: Ord>(groups: impl IntoIterator<Item = T>) -> BTreeMap<T, f64> {
    let mut sizes = BTreeMap::new();
    for group in groups {
        *sizes.entry(group).or_default() += 1.0;
    }
    sizes
}

fn pairs<'a>(sizes: impl IntoIterator<Item = &'a f64>) -> f64 {
    sizes.into_iter().map(|size| size * (size - 1.0) / 2.0).sum()
}

fn entropy<'a>(sizes: impl Iterator<Item = &'a f64>, total: f64) -> f64 {
    sizes.map(|size| size / total * (total / size).ln()).sum()
}

/// The best possible is 0 only when both groupings are the same trivial one, which is agreement.
fn share_of_best(value: f64, best: f64) -> f64 {
    if best > 0.0 { value / best } else { 1.0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn figures(agreement: &Agreement) -> [f64; 7] {
        let Agreement { matched, b_cubed, ari, nmi, .. } = *agreement;
        [matched.precision, matched.recall, matched.f1, b_cubed.precision, b_cubed.recall, ari, nmi]
    }

    #[test]
    fn agrees_with_worked_figures() {
        let agreement = Agreement::between(&["a", "a", "a", "b", "b", "b"], &[1, 1, 2, 2, 3, 3]);
        // The last two are scikit-learn's.
        let expected =
            [1.0, 2.0 / 3.0, 0.8, 5.0 / 6.0, 5.0 / 9.0, 0.242_424_242_4, 0.515_803_743_0];
        for (found, expected) in figures(&agreement).into_iter().zip(expected) {
            assert!((found - expected).abs() < 1e-9, "{agreement:?}");
        }
    }

    #[test]
    fn equal_groupings_score_one_even_when_trivial() {
        for labels in [&[1][..], &[1, 1], &[1, 2], &[1, 2, 2]] {
            let figures = figures(&Agreement::between(labels, labels));
            assert!(figures.iter().all(|figure| (figure - 1.0).abs() < 1e-9), "{labels:?}");
        }
    }
}
