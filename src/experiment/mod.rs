//! The paper's experiment: run each algorithm on labelled cases and compare the clusters with the
//! labels. Everything happens in memory.

mod cases;

use std::ops::ControlFlow;

pub use cases::{LabelledCase, count_labels, read_cases};
use chrono::{DateTime, TimeDelta};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    case::CaseNumber,
    cluster::{Algorithm, Arrival, Index, Settings},
    evaluation::Agreement,
    import::{self, Place},
};

const MAX_THRESHOLDS: usize = 50;

/// What to compare, and how the cases arrive.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Plan {
    pub algorithms: Vec<Algorithm>,
    /// The share of the cases, oldest first, that comes in one upload. The paper's is 800 of 1080.
    pub first_share: f64,
    /// How many uploads the rest is split into. The paper has 7.
    pub later_uploads: u32,
    /// Each is tried with each algorithm that has a threshold.
    pub thresholds: Vec<f64>,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            algorithms: Algorithm::ALL.into(),
            first_share: 800.0 / 1080.0,
            later_uploads: 7,
            thresholds: (1..10).map(|tenths| f64::from(tenths) / 10.0).collect(),
        }
    }
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = ExperimentReport)]
pub struct Report {
    pub cases: usize,
    pub labels: usize,
    /// Each algorithm with its defaults, except that `k-means` is told the number of labels.
    pub algorithms: Vec<Outcome>,
    pub sweep: Vec<Outcome>,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = ExperimentOutcome)]
pub struct Outcome {
    pub algorithm: Algorithm,
    /// Given in the sweep only.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub threshold: Option<f64>,
    #[serde(flatten)]
    pub agreement: Agreement,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("`algorithms` must name from one to four algorithms")]
    Algorithms,
    #[error("`first_share` must be between 0 and 1, and `later_uploads` at least 1")]
    Schedule,
    #[error("`thresholds` takes at most {MAX_THRESHOLDS} numbers between 0 and 1")]
    Thresholds,
    #[error("an experiment needs cases under at least two labels or modules, and there are {0}")]
    TooFewLabels(usize),
    #[error(transparent)]
    Import(#[from] import::Error),
    #[error("{0}: {1}")]
    Case(Place, crate::case::Error),
    #[error("the experiment was stopped")]
    Stopped,
}

impl Error {
    pub fn code(&self) -> &'static str {
        match self {
            Self::Algorithms | Self::Schedule | Self::Thresholds => "invalid_option",
            Self::TooFewLabels(_) => "too_few_labels",
            Self::Import(error) => error.code(),
            Self::Case(_, error) => error.code(),
            Self::Stopped => "cancelled",
        }
    }
}

impl Plan {
    pub fn validate(&self) -> Result<(), Error> {
        let is_share = |share: &f64| (0.0..=1.0).contains(share);
        if !(1..=Algorithm::ALL.len()).contains(&self.algorithms.len()) {
            Err(Error::Algorithms)
        } else if !is_share(&self.first_share) || self.later_uploads == 0 {
            Err(Error::Schedule)
        } else if self.thresholds.len() > MAX_THRESHOLDS || !self.thresholds.iter().all(is_share) {
            Err(Error::Thresholds)
        } else {
            Ok(())
        }
    }

    /// Runs the experiment with the terms and stop words of `vocabulary`. `progress` hears the share
    /// done after each upload, and may stop it.
    pub fn run(
        &self,
        mut cases: Vec<LabelledCase>,
        vocabulary: &Settings,
        progress: impl Fn(f32) -> ControlFlow<()>,
    ) -> Result<Report, Error> {
        let label_count = count_labels(&cases)?;
        cases.sort_by_key(|case| case.created_at);
        let labels: Vec<_> = cases.iter().map(|case| &case.label).collect();
        let uploads = self.uploads(&cases);

        let swept = self.algorithms.iter().filter(|algorithm| algorithm.has_threshold());
        let sweep = swept.flat_map(|&algorithm| {
            self.thresholds.iter().map(move |&value| (algorithm, Some(value)))
        });
        let trials: Vec<_> =
            self.algorithms.iter().map(|&algorithm| (algorithm, None)).chain(sweep).collect();
        let mut outcomes = Vec::new();
        for &(algorithm, threshold) in &trials {
            let mut index = Index::new(Settings {
                algorithm,
                threshold,
                k: Some(label_count as u32),
                terms: vocabulary.terms.clone(),
                stop_words: vocabulary.stop_words.clone(),
                ..Settings::default()
            });
            let mut clusters = Vec::with_capacity(cases.len());
            for upload in &uploads {
                clusters.extend(index.place(upload).iter().map(|placement| placement.cluster));
                let done = outcomes.len() as f32 + clusters.len() as f32 / cases.len() as f32;
                progress(done / trials.len() as f32).continue_value().ok_or(Error::Stopped)?;
            }
            outcomes.push(Outcome {
                algorithm,
                threshold,
                agreement: Agreement::between(&labels, &clusters),
            });
        }
        let sweep = outcomes.split_off(self.algorithms.len());
        Ok(Report { cases: cases.len(), labels: label_count, algorithms: outcomes, sweep })
    }

    /// Uploads are a day apart, so that each is a time window of its own.
    fn uploads<'a>(&self, cases: &'a [LabelledCase]) -> Vec<Vec<Arrival<'a>>> {
        let first = (cases.len() as f64 * self.first_share).round() as usize;
        let later_size = (cases.len() - first).div_ceil(self.later_uploads as usize).max(1);
        let arrivals = cases.iter().enumerate().map(|(number, case)| {
            let day = number.checked_sub(first).map_or(0, |later| 1 + later / later_size);
            Arrival {
                number: CaseNumber(number as u32),
                text: &case.text,
                created_at: case.created_at,
                uploaded_at: DateTime::UNIX_EPOCH + TimeDelta::days(i64::from(day as u32)),
            }
        });
        let arrivals: Vec<_> = arrivals.collect();
        arrivals.chunk_by(|a, b| a.uploaded_at == b.uploaded_at).map(<[_]>::to_vec).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cluster::tests::{library, titled};

    fn cases(topics: usize, each: usize) -> Vec<LabelledCase> {
        let label = |(topic, title): (usize, String)| LabelledCase {
            text: titled(&title),
            created_at: DateTime::UNIX_EPOCH,
            label: topic.to_string(),
        };
        library(0..topics, each, 8).into_iter().map(label).collect()
    }

    #[test]
    fn the_default_schedule_is_the_papers() {
        let cases = cases(9, 120);
        let sizes: Vec<_> = Plan::default().uploads(&cases).iter().map(Vec::len).collect();
        assert_eq!(sizes, [800, 40, 40, 40, 40, 40, 40, 40]);
    }

    #[test]
    fn a_higher_threshold_makes_more_clusters() {
        let plan = Plan { thresholds: vec![0.2, 0.9], ..Plan::default() };
        let report =
            plan.run(cases(3, 20), &Settings::default(), |_| ControlFlow::Continue(())).unwrap();
        assert_eq!((report.labels, report.algorithms.len(), report.sweep.len()), (3, 4, 4));
        for pair in report.sweep.chunks(2) {
            assert!(pair[0].agreement.clusters < pair[1].agreement.clusters, "{pair:?}");
        }
    }

    #[test]
    fn it_stops_when_asked() {
        let stopped =
            Plan::default().run(cases(2, 5), &Settings::default(), |_| ControlFlow::Break(()));
        assert!(matches!(stopped, Err(Error::Stopped)));
    }
}
