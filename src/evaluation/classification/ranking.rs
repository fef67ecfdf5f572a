//! How well scores put the true labels first, whatever the threshold.

use serde::Serialize;
use utoipa::ToSchema;

use super::labelled::{Kind, Labelled};
use crate::evaluation::Column;

/// Pairs of classes are many, and each is sorted.
const MAX_PAIRED_CLASSES: usize = 100;

/// Each is null without scores, or where the truth never varies.
#[derive(Clone, Copy, Debug, Default, Serialize, ToSchema)]
pub struct LabelRanking {
    #[schema(required)]
    pub roc_auc: Option<f64>,
    #[schema(required)]
    pub average_precision: Option<f64>,
    /// The threshold with the highest F1 on these samples, which flatters it.
    #[schema(required)]
    pub best_threshold: Option<f64>,
    #[schema(required)]
    pub best_f1: Option<f64>,
}

impl LabelRanking {
    /// From scores, each with whether it is a positive's.
    pub fn of(mut scored: Vec<(f64, bool)>) -> Self {
        scored.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        let positives = scored.iter().filter(|sample| sample.1).count() as f64;
        let negatives = scored.len() as f64 - positives;
        let (mut tp, mut fp, mut area, mut precision, mut best) = (0.0, 0.0, 0.0, 0.0, (0.0, 0.0));
        for tied in scored.chunk_by(|a, b| a.0.total_cmp(&b.0).is_eq()) {
            let hits = tied.iter().filter(|sample| sample.1).count() as f64;
            let misses = tied.len() as f64 - hits;
            area += misses * (tp + hits / 2.0);
            (tp, fp) = (tp + hits, fp + misses);
            precision += hits * tp / (tp + fp);
            let f1 = 2.0 * tp / (tp + fp + positives);
            best = if f1 > best.0 { (f1, tied[0].0) } else { best };
        }
        let if_positives = |value| (positives > 0.0).then_some(value);
        Self {
            roc_auc: if_positives(area / (positives * negatives)).filter(|_| negatives > 0.0),
            average_precision: if_positives(precision / positives),
            best_threshold: if_positives(best.1),
            best_f1: if_positives(best.0),
        }
    }
}

/// Over the labels for which it is defined.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = RankingMeans)]
pub struct Means {
    #[schema(required)]
    micro: Option<f64>,
    #[schema(required)]
    r#macro: Option<f64>,
    #[schema(required)]
    weighted: Option<f64>,
}

impl Means {
    /// From values with their weights.
    fn of(micro: Option<f64>, values: impl Iterator<Item = Option<(f64, f64)>>) -> Self {
        let values: Vec<_> = values.flatten().collect();
        let mean = |weight: fn(f64) -> f64| {
            let (sum, total) = values
                .iter()
                .fold((0.0, 0.0), |sums, it| (sums.0 + it.0 * weight(it.1), sums.1 + weight(it.1)));
            (total > 0.0).then(|| sum / total)
        };
        Self { micro, r#macro: mean(|_| 1.0), weighted: mean(|weight| weight) }
    }
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Ranking {
    /// Each label against the rest.
    roc_auc: Means,
    average_precision: Means,
    /// Each class against each other, for 3 to 100 classes.
    #[serde(skip_serializing_if = "Option::is_none")]
    roc_auc_by_pairs: Option<Means>,
    /// For multi-label: how each sample ranks its own labels.
    #[serde(skip_serializing_if = "Option::is_none")]
    within_samples: Option<WithinSamples>,
}

#[derive(Debug, Default, Serialize, ToSchema)]
pub struct WithinSamples {
    average_precision: f64,
    ranking_loss: f64,
    coverage_error: f64,
}

impl Ranking {
    pub fn of(data: &Labelled, scores: &Column<Vec<f64>>) -> (Self, Vec<LabelRanking>) {
        let labels = data.labels.len();
        // A lone score is the second class's, and ranks the first in reverse.
        let is_lone = data.kind == Kind::Binary && !scores.has_rows();
        let judged = |sample: usize, label: usize| {
            let score = if is_lone {
                [-1.0, 1.0][label] * scores.cells[sample] + 0.0
            } else {
                scores.cells[sample * labels + label]
            };
            (score, data.truth.has(sample, label))
        };
        let of_label = |label| (0..data.samples).map(move |sample| judged(sample, label));
        let mut by_label: Vec<_> =
            (0..labels).map(|label| LabelRanking::of(of_label(label).collect())).collect();
        let members: Vec<Vec<_>> = (0..labels)
            .map(|label| {
                (0..data.samples).filter(|&sample| data.truth.has(sample, label)).collect()
            })
            .collect();
        let micro = if is_lone {
            by_label[0].best_threshold = None;
            by_label[1]
        } else {
            LabelRanking::of((0..labels).flat_map(of_label).collect())
        };
        let means = |figure: fn(&LabelRanking) -> Option<f64>| {
            let values = by_label.iter().zip(&members).skip(is_lone.into());
            Means::of(
                figure(&micro),
                values.map(|(label, members)| Some((figure(label)?, members.len() as f64))),
            )
        };
        let of_pair = |(a, b): (usize, usize)| {
            let both = || members[a].iter().chain(&members[b]);
            let area = |label| {
                LabelRanking::of(both().map(|&sample| judged(sample, label)).collect()).roc_auc
            };
            Some((f64::midpoint(area(a)?, area(b)?), both().count() as f64))
        };
        let ranking = Self {
            roc_auc: means(|label| label.roc_auc),
            average_precision: means(|label| label.average_precision),
            roc_auc_by_pairs: (data.kind == Kind::MultiClass && labels <= MAX_PAIRED_CLASSES).then(
                || {
                    Means::of(
                        None,
                        (0..labels).flat_map(|a| (0..a).map(move |b| (a, b))).map(of_pair),
                    )
                },
            ),
            within_samples: (data.kind == Kind::MultiLabel)
                .then(|| WithinSamples::of(data, judged)),
        };
        (ranking, by_label)
    }
}

impl WithinSamples {
    fn of(data: &Labelled, judged: impl Fn(usize, usize) -> (f64, bool)) -> Self {
        let (mut means, mut row, share) = (Self::default(), Vec::new(), 1.0 / data.samples as f64);
        for sample in 0..data.samples {
            row.clear();
            row.extend((0..data.labels.len()).map(|label| judged(sample, label)));
            row.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
            let (mut seen, mut positives, mut precision, mut inversions, mut depth) =
                (0.0, 0.0, 0.0, 0.0, 0.0);
            for tied in row.chunk_by(|a, b| a.0.total_cmp(&b.0).is_eq()) {
                let hits = tied.iter().filter(|label| label.1).count() as f64;
                (seen, positives) = (seen + tied.len() as f64, positives + hits);
                precision += hits * positives / seen;
                inversions += hits * (seen - positives);
                depth = if hits > 0.0 { seen } else { depth };
            }
            means.average_precision +=
                share * if positives > 0.0 { precision / positives } else { 1.0 };
            means.ranking_loss += share * inversions / (positives * (seen - positives)).max(1.0);
            means.coverage_error += share * depth;
        }
        means
    }
}
