//! All that follows from counting right and wrong labels. The definitions are scikit-learn's.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::labelled::{Kind, Labelled, Sets};
use crate::evaluation::Name;

/// What a ratio of 0 to 0 counts as. `nan` makes it null, and leaves it out of the means.
#[derive(Clone, Copy, Debug, Default, Deserialize, ToSchema)]
#[serde(try_from = "Name")]
#[schema(value_type = Name)]
pub struct ZeroDivision(f64);

impl TryFrom<Name> for ZeroDivision {
    type Error = &'static str;

    fn try_from(name: Name) -> Result<Self, Self::Error> {
        match name.to_string().as_str() {
            "0" => Ok(Self(0.0)),
            "1" => Ok(Self(1.0)),
            "nan" => Ok(Self(f64::NAN)),
            _ => Err("must be 0, 1 or \"nan\""),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, ToSchema)]
#[schema(as = ConfusionCounts)]
pub struct Counts {
    pub tp: u64,
    pub fp: u64,
    pub r#fn: u64,
    pub tn: u64,
}

/// NaN is written as null.
#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
pub struct Rates {
    #[schema(value_type = Option<f64>, required)]
    pub precision: f64,
    #[schema(value_type = Option<f64>, required)]
    pub recall: f64,
    #[schema(value_type = Option<f64>, required)]
    pub f1: f64,
    #[schema(value_type = Option<f64>, required)]
    pub jaccard: f64,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct LabelMetrics {
    pub label: Name,
    #[serde(flatten)]
    pub rates: Rates,
    /// How many samples truly have it.
    pub support: u64,
    #[serde(flatten)]
    pub counts: Counts,
    #[serde(flatten)]
    pub agreement: Agreement,
    #[serde(flatten)]
    pub ranking: super::ranking::LabelRanking,
}

#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
#[schema(as = ChanceAgreement)]
pub struct Agreement {
    /// Matthews' correlation. It is 0 where the truth or the prediction never varies.
    pub mcc: f64,
    /// Cohen's.
    #[schema(required)]
    pub kappa: Option<f64>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Metrics {
    pub samples: usize,
    pub hamming_loss: f64,
    /// The share of samples with any label wrong.
    pub zero_one_loss: f64,
    pub accuracy: f64,
    pub micro: Rates,
    pub r#macro: Rates,
    pub weighted: Rates,
    /// For multi-label: the mean over samples.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sample_mean: Option<Rates>,
    /// For classes: the mean recall of those that occur.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub balanced_accuracy: Option<f64>,
    /// For classes.
    #[serde(flatten)]
    pub agreement: Option<Agreement>,
    pub labels: Vec<LabelMetrics>,
}

impl Metrics {
    /// `samples` may repeat, and must not be empty.
    pub fn of(
        data: &Labelled,
        predicted: &Sets,
        samples: impl Iterator<Item = usize>,
        zero: ZeroDivision,
    ) -> Self {
        let mut by_label = vec![[0_u64; 3]; data.labels.len()];
        let (mut count, mut wrong, mut by_sample) = (0, 0, Mean::default());
        for sample in samples {
            let mut own = [0; 3];
            for (word, (&truth, &said)) in
                data.truth.of(sample).iter().zip(predicted.of(sample)).enumerate()
            {
                for (cell, mut bits) in
                    [truth & said, said & !truth, truth & !said].into_iter().enumerate()
                {
                    while bits != 0 {
                        by_label[64 * word + bits.trailing_zeros() as usize][cell] += 1;
                        (own[cell], bits) = (own[cell] + 1, bits & (bits - 1));
                    }
                }
            }
            (count, wrong) = (count + 1, wrong + u64::from(own[1] + own[2] > 0));
            by_sample.add(Rates::of(own, zero), 1.0);
        }

        let (mut total, mut plain, mut weighted) = ([0; 3], Mean::default(), Mean::default());
        let label = |(label, &[tp, fp, r#fn]): (&Name, &[u64; 3])| {
            let (rates, tn) = (Rates::of([tp, fp, r#fn], zero), count - tp - fp - r#fn);
            total = [total[0] + tp, total[1] + fp, total[2] + r#fn];
            plain.add(rates, 1.0);
            weighted.add(rates, (tp + r#fn) as f64);
            let (counts, agreement) =
                (Counts { tp, fp, r#fn, tn }, Agreement::of(&[[tp, fp, r#fn], [tn, r#fn, fp]]));
            LabelMetrics {
                label: label.clone(),
                rates,
                support: tp + r#fn,
                counts,
                agreement,
                ranking: super::ranking::LabelRanking::default(),
            }
        };
        let labels: Vec<_> = data.labels.iter().zip(&by_label).map(label).collect();
        let recalls: Vec<_> = labels
            .iter()
            .filter(|label| label.support > 0)
            .map(|label| label.rates.recall)
            .collect();
        let (zero_one_loss, has_classes) =
            (wrong as f64 / count as f64, data.kind != Kind::MultiLabel);
        Self {
            samples: count as usize,
            hamming_loss: if has_classes {
                zero_one_loss
            } else {
                (total[1] + total[2]) as f64 / (count * labels.len() as u64) as f64
            },
            zero_one_loss,
            accuracy: (count - wrong) as f64 / count as f64,
            micro: Rates::of(total, zero),
            r#macro: plain.or(plain),
            weighted: weighted.or(plain),
            sample_mean: (!has_classes).then(|| by_sample.or(by_sample)),
            balanced_accuracy: has_classes
                .then(|| recalls.iter().sum::<f64>() / recalls.len() as f64),
            agreement: has_classes.then(|| Agreement::of(&by_label)),
            labels,
        }
    }
}

impl Rates {
    fn of([tp, fp, r#fn]: [u64; 3], zero: ZeroDivision) -> Self {
        let ratio = |part: u64, rest: u64| {
            if part + rest == 0 { zero.0 } else { part as f64 / (part + rest) as f64 }
        };
        Self {
            precision: ratio(tp, fp),
            recall: ratio(tp, r#fn),
            f1: ratio(2 * tp, fp + r#fn),
            jaccard: ratio(tp, fp + r#fn),
        }
    }
}

impl Agreement {
    /// From each class's true positives, false positives and false negatives.
    fn of(classes: &[[u64; 3]]) -> Self {
        let sum = |term: fn(f64, f64, f64) -> f64| -> f64 {
            classes
                .iter()
                .map(|&[tp, fp, r#fn]| term(tp as f64, (tp + fp) as f64, (tp + r#fn) as f64))
                .sum()
        };
        let (count, chance) = (sum(|_, _, truly| truly), sum(|_, said, truly| said * truly));
        let (excess, all) = (count * sum(|right, _, _| right) - chance, count * count);
        let spread = ((all - sum(|_, said, _| said * said))
            * (all - sum(|_, _, truly| truly * truly)))
        .sqrt();
        Self {
            mcc: if spread > 0.0 { excess / spread } else { 0.0 },
            kappa: (all > chance).then(|| excess / (all - chance)),
        }
    }
}

/// The sum and the weight of each rate, without the undefined ones.
#[derive(Clone, Copy, Default)]
struct Mean([(f64, f64); 4]);

impl Mean {
    fn add(&mut self, Rates { precision, recall, f1, jaccard }: Rates, weight: f64) {
        for (sums, rate) in
            self.0.iter_mut().zip([precision, recall, f1, jaccard]).filter(|pair| !pair.1.is_nan())
        {
            *sums = (sums.0 + weight * rate, sums.1 + weight);
        }
    }

    /// A rate without any weight is taken from `fallback`.
    fn or(self, fallback: Self) -> Rates {
        let [precision, recall, f1, jaccard] = std::array::from_fn(|rate| {
            let (sum, weight) = if self.0[rate].1 > 0.0 { self.0[rate] } else { fallback.0[rate] };
            sum / weight
        });
        Rates { precision, recall, f1, jaccard }
    }
}

/// One figure to compare by.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    ToSchema,
    strum::VariantArray,
    strum::Display,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Measure {
    HammingLoss,
    ZeroOneLoss,
    MicroF1,
    MacroPrecision,
    MacroRecall,
    #[default]
    MacroF1,
    WeightedF1,
}

impl Measure {
    pub fn of(self, metrics: &Metrics) -> f64 {
        match self {
            Self::HammingLoss => metrics.hamming_loss,
            Self::ZeroOneLoss => metrics.zero_one_loss,
            Self::MicroF1 => metrics.micro.f1,
            Self::MacroPrecision => metrics.r#macro.precision,
            Self::MacroRecall => metrics.r#macro.recall,
            Self::MacroF1 => metrics.r#macro.f1,
            Self::WeightedF1 => metrics.weighted.f1,
        }
    }

    pub fn is_loss(self) -> bool {
        matches!(self, Self::HammingLoss | Self::ZeroOneLoss)
    }
}
