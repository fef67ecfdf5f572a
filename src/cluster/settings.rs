//! What a project can choose about its clustering.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::text::Analyzer;

const MAX_CLUSTERS: u32 = 1000;
const MAX_WORDS: usize = 20_000;
const MAX_WORD_BYTES: usize = 200;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Algorithm {
    #[default]
    TimeGraph,
    TSinglePass,
    SinglePass,
    KMeans,
}

impl Algorithm {
    pub const ALL: [Self; 4] = [Self::TimeGraph, Self::TSinglePass, Self::SinglePass, Self::KMeans];

    /// Whether it does better on many cases at once than on one at a time.
    pub fn looks_ahead(self) -> bool {
        matches!(self, Self::TimeGraph | Self::KMeans)
    }

    pub fn has_threshold(self) -> bool {
        matches!(self, Self::TSinglePass | Self::SinglePass)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
#[schema(as = ClusterSettings)]
pub struct Settings {
    pub algorithm: Algorithm,
    /// The score above which a case joins a cluster: by default 0.5 for `t-single-pass` and 0.15
    /// for `single-pass`. The other algorithms have none.
    #[schema(minimum = 0, maximum = 1)]
    pub threshold: Option<f64>,
    /// How many clusters `k-means` makes: by default the square root of half the cases.
    #[schema(minimum = 1, maximum = 1000)]
    pub k: Option<u32>,
    /// For `t-single-pass`: posts this close together count as one upload.
    pub window_seconds: u32,
    /// Words to keep whole, such as product names.
    pub terms: Vec<String>,
    /// Words to ignore.
    pub stop_words: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            algorithm: Algorithm::default(),
            threshold: None,
            k: None,
            window_seconds: 600,
            terms: Vec::new(),
            stop_words: Vec::new(),
        }
    }
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum InvalidSetting {
    #[error("`threshold` must be between 0 and 1")]
    Threshold,
    #[error("`k` must be between 1 and {MAX_CLUSTERS}")]
    K,
    #[error("`{0}` takes at most {MAX_WORDS} words of 1 to {MAX_WORD_BYTES} bytes each")]
    Words(&'static str),
}

impl Settings {
    pub fn analyzer(&self) -> Analyzer {
        Analyzer::new(&self.terms, &self.stop_words)
    }

    pub fn validate(&self) -> Result<(), InvalidSetting> {
        if self.threshold.is_some_and(|threshold| !(0.0..=1.0).contains(&threshold)) {
            return Err(InvalidSetting::Threshold);
        }
        if self.k.is_some_and(|k| !(1..=MAX_CLUSTERS).contains(&k)) {
            return Err(InvalidSetting::K);
        }
        for (name, words) in [("terms", &self.terms), ("stop_words", &self.stop_words)] {
            let fits = |word: &String| (1..=MAX_WORD_BYTES).contains(&word.len());
            if words.len() > MAX_WORDS || !words.iter().all(fits) {
                return Err(InvalidSetting::Words(name));
            }
        }
        Ok(())
    }

    pub(super) fn threshold_or(&self, default: f32) -> f32 {
        self.threshold.map_or(default, |threshold| threshold as f32)
    }
}
