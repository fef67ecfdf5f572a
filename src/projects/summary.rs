//! A project's growth over time.

use chrono::{Datelike, NaiveDate, Weekday};
use chrono_tz::Tz;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Error, Project, Projects};
use crate::{
    case::Time,
    cpu,
    store::{self, blocks::Quarter},
};

#[derive(Clone, Copy, Debug, Default, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Period {
    Day,
    /// From Monday.
    Week,
    #[default]
    Month,
}

impl Period {
    fn start(self, day: NaiveDate) -> NaiveDate {
        match self {
            Self::Day => day,
            Self::Week => day.week(Weekday::Mon).first_day(),
            Self::Month => day.with_day(1).unwrap_or(day),
        }
    }
}

/// A period in which cases were created.
#[derive(Clone, Copy, Debug, Default, Serialize, ToSchema)]
pub struct Growth {
    /// Its first day, in the project's time zone.
    pub start: NaiveDate,
    pub new_cases: u32,
    /// Clusters whose first case is from this period.
    pub new_clusters: u32,
    /// Up to the end of the period.
    pub cases: u32,
    pub clusters: u32,
}

impl Projects {
    pub async fn growth(&self, project: &Project, period: Period) -> Result<Vec<Growth>, Error> {
        let cases = store::blocks::case_times(&self.db, project.row.id).await?;
        let clusters = store::clusters::beginnings(&self.db, project.row.id).await?;
        let zone = project.settings.timezone;
        Ok(cpu::run(cases.len() + clusters.len(), || add_up(cases, clusters, period, zone)).await)
    }
}

fn add_up(
    cases: Vec<(Quarter, u32)>,
    clusters: Vec<Time>,
    period: Period,
    zone: Tz,
) -> Vec<Growth> {
    let cases = cases.into_iter().map(|(quarter, cases)| (quarter, cases, 0));
    let mut begun: Vec<_> =
        cases.chain(clusters.into_iter().map(|at| (Quarter::of(at), 0, 1))).collect();
    begun.sort_by_key(|&(quarter, ..)| quarter);

    let mut growth: Vec<Growth> = Vec::new();
    for together in begun.chunk_by(|a, b| a.0 == b.0) {
        let start = period.start(together[0].0.start().with_timezone(&zone).date_naive());
        let mut current = growth.pop_if(|last| last.start >= start).unwrap_or_else(|| {
            let last = growth.last().copied().unwrap_or_default();
            Growth { start, new_cases: 0, new_clusters: 0, ..last }
        });
        for &(_, cases, clusters) in together {
            current.new_cases += cases;
            current.cases += cases;
            current.new_clusters += clusters;
            current.clusters += clusters;
        }
        growth.push(current);
    }
    growth
}
