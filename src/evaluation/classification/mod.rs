//! Judges one model's predictions: multi-label, multi-class or binary.

mod labelled;
mod metrics;
mod ranking;

use std::collections::BTreeMap;

pub use labelled::{Kind, Threshold};
pub(super) use labelled::{Labelled, Output, Sets};
pub use metrics::{Measure, Metrics, ZeroDivision};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
pub use ranking::LabelRanking;
use ranking::Ranking;
use serde::{Deserialize, Serialize};
use strum::VariantArray;
use utoipa::ToSchema;

use super::{Column, Error, Name, Names, statistics::Spread};

/// A matrix of more classes is too large to read.
const MAX_CONFUSION_CLASSES: usize = 200;
/// Groups times labels, each of which is a row of the answer.
const MAX_SLICE_ROWS: usize = 200_000;
/// Resamples times samples.
const MAX_DRAWS: usize = 200_000_000;
const LABELS_NAMED: usize = 10;

#[derive(Debug, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = ClassificationRequest)]
pub struct Classification {
    /// For each sample a class, a row of 0 and 1, or a list of label names.
    #[schema(value_type = Vec<serde_json::Value>)]
    pub truth: Column<Names>,
    #[schema(value_type = Option<Vec<serde_json::Value>>)]
    pub predicted: Option<Column<Names>>,
    /// For each sample a row with a score for each label, or for two classes the second's score.
    #[schema(value_type = Option<Vec<serde_json::Value>>)]
    pub scores: Option<Column<Vec<f64>>>,
    /// 0.5 by default.
    pub threshold: Option<Threshold>,
    /// The classes, or the names of the rows' columns.
    pub labels: Option<Vec<Name>>,
    #[serde(default)]
    pub zero_division: ZeroDivision,
    /// For each sample its project, its fold or whatever else to slice by.
    #[schema(value_type = Option<Vec<Name>>)]
    pub groups: Option<Column<Names>>,
    pub bootstrap: Option<Bootstrap>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Bootstrap {
    resamples: usize,
    confidence: f64,
    seed: u64,
}

impl Default for Bootstrap {
    fn default() -> Self {
        Self { resamples: 1000, confidence: 0.95, seed: 0 }
    }
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Evaluation {
    pub kind: Kind,
    #[serde(flatten)]
    pub metrics: Metrics,
    /// For up to 200 classes: a row for each true class, and a column for each predicted one.
    #[serde(skip_serializing_if = "Option::is_none")]
    confusion_matrix: Option<Vec<Vec<u64>>>,
    /// With `scores`.
    #[serde(skip_serializing_if = "Option::is_none")]
    ranking: Option<Ranking>,
    /// With `bootstrap`: the ends of each measure's percentile interval.
    #[serde(skip_serializing_if = "Option::is_none")]
    intervals: Option<BTreeMap<Measure, [f64; 2]>>,
    /// With `groups`.
    #[serde(skip_serializing_if = "Option::is_none")]
    over_groups: Option<BTreeMap<Measure, Spread>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    groups: Option<Vec<Slice>>,
    /// Which figures are undefined.
    notes: Vec<String>,
}

#[derive(Debug, Serialize, ToSchema)]
pub(super) struct Slice {
    pub group: Name,
    #[serde(flatten)]
    pub metrics: Metrics,
}

impl Classification {
    pub fn evaluate(&self) -> Result<Evaluation, Error> {
        let (scores, zero) = (self.scores.as_ref(), self.zero_division);
        let output = Output {
            prefix: "",
            predicted: self.predicted.as_ref(),
            scores,
            threshold: self.threshold.as_ref(),
        };
        let data = Labelled::new(&self.truth, self.labels.as_deref(), &[output])?;
        let predicted = data.predictions(output)?;
        let mut metrics = Metrics::of(&data, &predicted, 0..data.samples, zero);
        let ranking = scores.map(|scores| {
            let (ranking, by_label) = Ranking::of(&data, scores);
            metrics
                .labels
                .iter_mut()
                .zip(by_label)
                .for_each(|(label, ranking)| label.ranking = ranking);
            ranking
        });
        let groups = self
            .groups
            .as_ref()
            .map(|groups| slices(&data, &predicted, groups, zero))
            .transpose()?;
        let spreads = |groups: &Vec<Slice>| {
            by_measure(|measure| {
                Spread::of(&defined(groups.iter().map(|slice| measure.of(&slice.metrics))))
            })
        };
        Ok(Evaluation {
            kind: data.kind,
            confusion_matrix: confusion_matrix(&data, &predicted),
            intervals: self
                .bootstrap
                .map(|bootstrap| bootstrap.intervals(&data, &predicted, zero))
                .transpose()?,
            over_groups: groups.as_ref().map(spreads),
            notes: notes(&metrics, ranking.is_some(), groups.as_deref().unwrap_or_default()),
            metrics,
            ranking,
            groups,
        })
    }
}

impl Bootstrap {
    fn intervals(
        self,
        data: &Labelled,
        predicted: &Sets,
        zero: ZeroDivision,
    ) -> Result<BTreeMap<Measure, [f64; 2]>, Error> {
        let most = MAX_DRAWS / data.samples.max(100 * data.labels.len()).max(2000);
        if !(2..=most).contains(&self.resamples) {
            return Err(Error::invalid(
                "bootstrap.resamples",
                format!("must be between 2 and {most} for this many samples"),
            ));
        } else if !(0.0..1.0).contains(&self.confidence) {
            return Err(Error::invalid(
                "bootstrap.confidence",
                "must be between 0 and 1, like 0.95",
            ));
        }
        let mut random = Xoshiro256PlusPlus::seed_from_u64(self.seed);
        let resample = |_| {
            let metrics = Metrics::of(
                data,
                predicted,
                (0..data.samples).map(|_| random.random_range(0..data.samples)),
                zero,
            );
            by_measure(|measure| Some(measure.of(&metrics)))
        };
        let draws: Vec<_> = (0..self.resamples).map(resample).collect();
        Ok(by_measure(|measure| {
            let mut values = defined(draws.iter().map(|draw| draw[&measure]));
            values.sort_unstable_by(f64::total_cmp);
            let last = values.len().checked_sub(1)?;
            let outside = ((1.0 - self.confidence) / 2.0 * last as f64).round() as usize;
            Some([values[outside.min(last - outside)], values[outside.max(last - outside)]])
        }))
    }
}

pub(super) fn slices(
    data: &Labelled,
    predicted: &Sets,
    groups: &Column<Names>,
    zero: ZeroDivision,
) -> Result<Vec<Slice>, Error> {
    data.check_length("groups", groups.samples())?;
    if groups.has_rows() || groups.cells.names.len() * data.labels.len() > MAX_SLICE_ROWS {
        return Err(Error::invalid(
            "groups",
            format!(
                "needs one name for each sample, and at most {MAX_SLICE_ROWS} groups times labels"
            ),
        ));
    }
    let slice = |(group, samples): (_, Vec<_>)| Slice {
        group,
        metrics: Metrics::of(data, predicted, samples.into_iter(), zero),
    };
    Ok(groups.groups().into_iter().map(slice).collect())
}

pub(super) fn by_measure<T>(value: impl Fn(Measure) -> Option<T>) -> BTreeMap<Measure, T> {
    Measure::VARIANTS.iter().filter_map(|&measure| Some((measure, value(measure)?))).collect()
}

fn defined(values: impl Iterator<Item = f64>) -> Vec<f64> {
    values.filter(|value| !value.is_nan()).collect()
}

fn confusion_matrix(data: &Labelled, predicted: &Sets) -> Option<Vec<Vec<u64>>> {
    let classes = data.labels.len();
    (data.kind != Kind::MultiLabel && classes <= MAX_CONFUSION_CLASSES).then(|| {
        let mut matrix = vec![vec![0; classes]; classes];
        for sample in 0..data.samples {
            let class = |sets: &Sets| {
                (0..classes).position(|class| sets.has(sample, class)).unwrap_or_default()
            };
            matrix[class(&data.truth)][class(predicted)] += 1;
        }
        matrix
    })
}

fn notes(metrics: &Metrics, has_scores: bool, slices: &[Slice]) -> Vec<String> {
    let note = |applies: &dyn Fn(&metrics::LabelMetrics) -> bool, consequence: &str| {
        let labels: Vec<_> = metrics
            .labels
            .iter()
            .filter(|label| applies(label))
            .map(|label| format!("`{}`", label.label))
            .collect();
        let more = if labels.len() > LABELS_NAMED { " and others" } else { "" };
        (!labels.is_empty()).then(|| {
            format!("{}{more}: {consequence}", labels[..labels.len().min(LABELS_NAMED)].join(", "))
        })
    };
    let lacking = slices
        .iter()
        .filter(|slice| slice.metrics.labels.iter().any(|label| label.support == 0))
        .count();
    let notes = [
        note(&|label| label.support == 0, "never true, so recall is undefined, and the macro means take `zero_division` for it"),
        note(&|label| label.counts.tp + label.counts.fp == 0, "never predicted, so precision is undefined and counts as `zero_division`"),
        note(&|label| has_scores && label.ranking.roc_auc.is_none(), "the truth never varies, so ROC-AUC is undefined and left out of its means"),
        (lacking > 0).then(|| format!("{lacking} of the groups lack a label, whose undefined rates count as `zero_division` in their macro means")),
    ];
    notes.into_iter().flatten().collect()
}
