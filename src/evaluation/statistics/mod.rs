//! Tests of whether one model is better than another.

mod wilcoxon;

use serde::{Deserialize, Serialize};
use statrs::distribution::{Binomial, ChiSquared, ContinuousCDF, DiscreteCDF};
use utoipa::ToSchema;
pub use wilcoxon::{Alternative, SignedRanks, Wilcoxon};

/// Values this close, for their size, differ only by rounding.
const NOISE: f64 = 1e-13;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, ToSchema)]
pub struct ChiSquaredTest {
    pub statistic: f64,
    pub p_value: f64,
}

impl ChiSquaredTest {
    fn new(statistic: f64, freedom: usize) -> Option<Self> {
        let distribution =
            ChiSquared::new(freedom as f64).ok().filter(|_| statistic.is_finite())?;
        Some(Self { statistic, p_value: distribution.sf(statistic) })
    }
}

/// On the samples that just one of two models gets wholly right.
#[derive(Debug, Serialize, ToSchema)]
pub struct McNemar {
    pub only_a: u64,
    pub only_b: u64,
    /// Exact and two-sided.
    pub p_value: f64,
    /// The approximation, which needs a disagreement.
    #[schema(required)]
    pub chi_squared: Option<ChiSquaredTest>,
    /// With the continuity correction.
    #[schema(required)]
    pub corrected: Option<ChiSquaredTest>,
}

impl McNemar {
    pub fn new(only_a: u64, only_b: u64) -> Self {
        let all = only_a + only_b;
        let tail = Binomial::new(0.5, all).map_or(1.0, |chance| chance.cdf(only_a.min(only_b)));
        let [chi_squared, corrected] = [0.0, 1.0].map(|less| {
            ChiSquaredTest::new((only_a.abs_diff(only_b) as f64 - less).powi(2) / all as f64, 1)
        });
        Self { only_a, only_b, p_value: (2.0 * tail).min(1.0), chi_squared, corrected }
    }
}

/// Each model's mean rank over the blocks, lowest value first, and Friedman's test. That needs three
/// models, and a block in which they differ.
pub fn friedman(blocks: &[Vec<f64>]) -> (Vec<f64>, Option<ChiSquaredTest>) {
    let (count, models) = (blocks.len() as f64, blocks.first().map_or(0, Vec::len));
    let (middle, mut sums, mut spread) =
        (f64::midpoint(1.0, models as f64), vec![0.0; models], 0.0);
    for block in blocks {
        for (sum, rank) in sums.iter_mut().zip(ranks(block, noise(block))) {
            *sum += rank;
            spread += (rank - middle).powi(2);
        }
    }
    let between: f64 = sums.iter().map(|sum| (sum - count * middle).powi(2)).sum();
    let test = (models > 2)
        .then(|| ChiSquaredTest::new((models - 1) as f64 * between / spread, models - 1));
    (sums.iter().map(|sum| sum / count).collect(), test.flatten())
}

/// How p-values are raised for there being several.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Correction {
    #[default]
    Holm,
    Bonferroni,
    /// Benjamini and Hochberg's false discovery rate.
    FdrBh,
}

impl Correction {
    pub fn adjust(self, p_values: &[f64]) -> Vec<f64> {
        let (count, mut adjusted) = (p_values.len(), p_values.to_vec());
        let ascending = ascending(p_values).into_iter().enumerate();
        let mut limit = if matches!(self, Self::FdrBh) { 1.0 } else { 0.0_f64 };
        match self {
            Self::Bonferroni => {
                adjusted = p_values.iter().map(|p_value| p_value * count as f64).collect();
            }
            Self::Holm => ascending.for_each(|(rank, at)| {
                limit = limit.max(p_values[at] * (count - rank) as f64);
                adjusted[at] = limit;
            }),
            Self::FdrBh => ascending.rev().for_each(|(rank, at)| {
                limit = limit.min(p_values[at] * count as f64 / (rank + 1) as f64);
                adjusted[at] = limit;
            }),
        }
        adjusted.into_iter().map(|p_value| p_value.min(1.0)).collect()
    }
}

/// Of some values, such as one measure in each group.
#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
pub struct Spread {
    pub mean: f64,
    /// The sample's standard deviation, which needs two values.
    #[schema(required)]
    pub deviation: Option<f64>,
    pub min: f64,
    pub max: f64,
}

impl Spread {
    pub fn of(values: &[f64]) -> Option<Self> {
        let (count, all) = (values.len() as f64, || values.iter().copied());
        let mean = all().sum::<f64>() / count;
        let deviation =
            (all().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0)).sqrt();
        let deviation = Some(deviation).filter(|_| values.len() > 1);
        Some(Self { mean, deviation, min: all().reduce(f64::min)?, max: all().reduce(f64::max)? })
    }
}

/// From 1, lowest first. Values within `noise` of each other share the mean of their ranks.
pub(super) fn ranks(values: &[f64], noise: f64) -> Vec<f64> {
    let (mut ranks, mut before) = (vec![0.0; values.len()], 0);
    for tied in ascending(values).chunk_by(|&a, &b| values[b] - values[a] <= noise) {
        for &at in tied {
            ranks[at] = before as f64 + f64::midpoint(1.0, tied.len() as f64);
        }
        before += tied.len();
    }
    ranks
}

pub(super) fn noise(values: &[f64]) -> f64 {
    NOISE * values.iter().fold(0.0, |largest, value| value.abs().max(largest))
}

fn ascending(values: &[f64]) -> Vec<usize> {
    let mut order: Vec<_> = (0..values.len()).collect();
    order.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
    order
}
