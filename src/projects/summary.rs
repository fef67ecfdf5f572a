//! A project's growth over time.

use chrono::{Datelike, NaiveDate, Weekday};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Error, Project, Projects};
use crate::store;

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
    pub new_cases: i64,
    /// Clusters whose first case is from this period.
    pub new_clusters: i64,
    /// Up to the end of the period.
    pub cases: i64,
    pub clusters: i64,
}

impl Projects {
    pub async fn growth(&self, project: &Project, period: Period) -> Result<Vec<Growth>, Error> {
        let mut growth: Vec<Growth> = Vec::new();
        for begun in store::projects::beginnings(&self.db, project.row.id).await? {
            let start =
                period.start(begun.at.with_timezone(&project.settings.timezone).date_naive());
            let mut current = growth.pop_if(|last| last.start >= start).unwrap_or_else(|| {
                let last = growth.last().copied().unwrap_or_default();
                Growth { start, new_cases: 0, new_clusters: 0, ..last }
            });
            current.new_cases += begun.cases;
            current.cases += begun.cases;
            current.new_clusters += begun.clusters;
            current.clusters += begun.clusters;
            growth.push(current);
        }
        Ok(growth)
    }
}
