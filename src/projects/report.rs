//! The answer to an upload.

use std::{collections::BTreeSet, sync::Arc};

use serde::Serialize;
use utoipa::ToSchema;

use super::Advice;
use crate::{
    case,
    cluster::ClusterId,
    duplicates::Caution,
    import::{Part, Place},
};

#[derive(Clone, Debug, Default, Serialize, ToSchema)]
#[schema(as = UploadReport)]
pub struct Report {
    pub created: usize,
    pub updated: usize,
    pub unchanged: usize,
    pub rejected: usize,
    /// By a delete event in an import, or by `prune`.
    pub deleted: usize,
    /// How many of the unchanged were ignored for being older than what is stored.
    pub stale: usize,
    pub new_clusters: usize,
    /// Whether this upload created the project. If that is a surprise, check the project's name.
    pub new_project: bool,
    pub dry_run: bool,
    /// Why `POST …/regroup` would help, if it would.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub regroup_advice: Option<Advice>,
    /// Fields that testsift does not know, and keeps under each case's `extra`.
    pub unknown_fields: BTreeSet<String>,
    /// The ids that `prune` deleted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pruned: Option<Vec<String>>,
    /// An imported file's sheets and tables, read or skipped.
    #[serde(skip_serializing_if = "Vec::is_empty", default)]
    pub parts: Vec<Part>,
    /// One for each input, in order.
    pub results: Vec<Outcome>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = UploadStatus)]
pub enum Status {
    Created,
    Updated,
    Unchanged,
    Rejected,
    Deleted,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = UploadResult)]
pub struct Outcome {
    #[schema(required)]
    pub id: Option<String>,
    pub status: Status,
    /// Null for a rejected input, and for a deleted case.
    #[schema(required)]
    pub cluster: Option<ClusterId>,
    /// How alike the case and its cluster were when it was placed, from 0 to 1.
    #[schema(required)]
    pub score: Option<f32>,
    /// Whether this upload made the cluster.
    pub new_cluster: bool,
    /// Up to five cases that it duplicates, stored or in this upload, surest first.
    pub duplicates: Vec<Duplicate>,
    /// How many more it duplicates.
    pub more_duplicates: usize,
    /// Its `updated_at` is older than the stored version or deletion, so it was ignored.
    #[serde(skip_serializing_if = "std::ops::Not::not", default)]
    pub stale: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Box<Rejection>>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Duplicate {
    pub id: Arc<str>,
    pub title: Arc<str>,
    pub module: Arc<str>,
    pub score: f32,
    /// Why the pair needs a look before either case is removed.
    #[schema(required)]
    pub caution: Option<Caution>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Rejection {
    pub code: &'static str,
    pub detail: String,
    /// Which input it is, from 1.
    pub position: usize,
    /// In a table it is the row.
    pub line: usize,
    /// The sheet or the member of a ZIP.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub part: Option<Arc<str>>,
    #[serde(skip)]
    pub(super) cause: case::Error,
}

impl Outcome {
    pub(super) fn new(id: Option<String>, status: Status) -> Self {
        Self {
            id,
            status,
            cluster: None,
            score: None,
            new_cluster: false,
            duplicates: Vec::new(),
            more_duplicates: 0,
            stale: false,
            error: None,
        }
    }

    pub(super) fn rejected(id: Option<String>, place: &Place, error: &case::Error) -> Self {
        let Place { position, line, part } = place.clone();
        let rejection = Rejection {
            code: error.code(),
            detail: format!("{place}: {error}"),
            position,
            line,
            part,
            cause: error.clone(),
        };
        Self { error: Some(Box::new(rejection)), ..Self::new(id, Status::Rejected) }
    }
}

impl Report {
    pub(super) fn push(&mut self, outcome: Outcome) {
        *match outcome.status {
            Status::Created => &mut self.created,
            Status::Updated => &mut self.updated,
            Status::Unchanged => &mut self.unchanged,
            Status::Rejected => &mut self.rejected,
            Status::Deleted => &mut self.deleted,
        } += 1;
        self.stale += usize::from(outcome.stale);
        self.results.push(outcome);
    }

    /// The first rejection, if every input was rejected.
    pub fn failure(&self) -> Option<&Rejection> {
        self.results.first().filter(|_| self.rejected == self.results.len())?.error.as_deref()
    }
}
