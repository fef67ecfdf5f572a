//! Wilcoxon's signed ranks, in `SciPy`'s words, but exact with ties and zeros too.

use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, Normal};
use utoipa::ToSchema;

use super::{noise, ranks};
use crate::evaluation::Error;

/// Counting takes the cube of this.
const MAX_EXACT_PAIRS: usize = 500;
const USUAL_ALPHA: f64 = 0.05;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Alternative {
    #[default]
    #[serde(alias = "two_sided")]
    TwoSided,
    /// `a` tends to be greater than `b`.
    Greater,
    Less,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ZeroMethod {
    /// Equal pairs are dropped.
    #[default]
    Wilcox,
    /// They are ranked, and then dropped.
    Pratt,
    /// Their ranks are split between the two sides.
    Zsplit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = WilcoxonMethod)]
pub enum Method {
    Exact,
    Asymptotic,
}

#[derive(Debug, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = WilcoxonRequest)]
pub struct Wilcoxon {
    pub a: Vec<f64>,
    pub b: Vec<f64>,
    #[serde(default)]
    pub alternative: Alternative,
    #[serde(default)]
    pub zero_method: ZeroMethod,
    /// By default `exact` up to 500 pairs.
    pub method: Option<Method>,
    /// The continuity correction, for `asymptotic`.
    #[serde(default)]
    pub correction: bool,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct SignedRanks {
    pub p_value: f64,
    /// The sum of the positive ranks, or if two-sided the smaller of the two sums.
    pub statistic: f64,
    pub method: Method,
    /// The rank-biserial correlation, from -1 to 1. It is positive where `a` is greater.
    pub effect_size: f64,
    /// The pairs that differ.
    pub pairs: usize,
    pub notes: Vec<String>,
}

impl Wilcoxon {
    pub fn test(&self) -> Result<SignedRanks, Error> {
        let Self { a, b, alternative, zero_method, .. } = self;
        if a.is_empty() || a.len() != b.len() {
            return Err(Error::invalid(
                "b",
                format!("has {} values and `a` has {}: send pairs, at least one", b.len(), a.len()),
            ));
        }
        let noise = noise(a).max(noise(b));
        let mut differences: Vec<_> =
            a.iter().zip(b).map(|(a, b)| if (a - b).abs() > noise { a - b } else { 0.0 }).collect();
        differences.retain(|&difference| difference != 0.0 || *zero_method != ZeroMethod::Wilcox);
        let ranks = ranks(
            &differences.iter().map(|difference| difference.abs()).collect::<Vec<_>>(),
            noise,
        );
        let ranks_where = |side: fn(f64) -> bool| {
            ranks.iter().zip(&differences).filter(move |pair| side(*pair.1)).map(|pair| *pair.0)
        };
        let sum = |side| ranks_where(side).fold(0.0, |sum, rank| sum + rank);
        let (positive, negative) =
            (sum(|difference| difference > 0.0), sum(|difference| difference < 0.0));
        let signed: Vec<_> = ranks_where(|difference| difference != 0.0).collect();
        let is_split = *zero_method == ZeroMethod::Zsplit;
        let split = if is_split { sum(|difference| difference == 0.0) / 2.0 } else { 0.0 };

        let (method, [greater, less]) = match (self.method, ranks.len() <= MAX_EXACT_PAIRS) {
            (Some(Method::Exact), false) => {
                return Err(Error::invalid(
                    "method",
                    format!("can be `exact` for up to {MAX_EXACT_PAIRS} pairs"),
                ));
            }
            (Some(Method::Exact) | None, true) => (Method::Exact, exact_tails(&signed, positive)),
            _ => (
                Method::Asymptotic,
                self.normal_tails(
                    if is_split { &ranks } else { &signed },
                    (positive - negative) / 2.0,
                ),
            ),
        };
        let (p_value, statistic, sides) = match alternative {
            Alternative::TwoSided => (2.0 * greater.min(less), positive.min(negative), 2.0),
            Alternative::Greater => (greater, positive, 1.0),
            Alternative::Less => (less, positive, 1.0),
        };
        let least = (sides * 0.5_f64.powf(signed.len() as f64)).min(1.0);
        let too_few =
            format!("only {} pairs differ, so no exact p-value can be under {least}", signed.len());
        Ok(SignedRanks {
            p_value: p_value.min(1.0),
            statistic: statistic + split,
            method,
            effect_size: (positive - negative) / (positive + negative).max(1.0),
            pairs: signed.len(),
            notes: Vec::from_iter((least > USUAL_ALPHA).then_some(too_few)),
        })
    }

    fn normal_tails(&self, ranks: &[f64], excess: f64) -> [f64; 2] {
        let deviation = ranks.iter().map(|rank| rank * rank).sum::<f64>().sqrt() / 2.0;
        let half = if self.correction { 0.5 } else { 0.0 };
        let tail = |excess: f64| {
            if ranks.is_empty() { 1.0 } else { Normal::standard().sf((excess - half) / deviation) }
        };
        [tail(excess), tail(-excess)]
    }
}

/// The chances that the positive ranks sum to at least and to at most `observed`, if each sign is a coin's.
fn exact_tails(ranks: &[f64], observed: f64) -> [f64; 2] {
    // Twice a mean rank is whole.
    let doubled = |rank: f64| (2.0 * rank).round() as usize;
    let mut chances = vec![1.0];
    for rank in ranks.iter().map(|&rank| doubled(rank)) {
        let without = std::mem::take(&mut chances);
        chances.extend(without.iter().map(|chance| chance / 2.0));
        chances.resize(without.len() + rank, 0.0);
        for (with, chance) in chances[rank..].iter_mut().zip(without) {
            *with += chance / 2.0;
        }
    }
    [chances[doubled(observed)..].iter().sum(), chances[..=doubled(observed)].iter().sum()]
}
