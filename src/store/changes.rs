//! Reading a project's log, which serves both the caches and the feed.

use futures_util::TryStreamExt;
use serde::{Deserialize, Serialize};
use sqlx::{PgConnection, PgPool, Row};
use utoipa::ToSchema;

use super::{Error, from_json, projects::ProjectId, signed};
use crate::{
    case::{CaseNumber, Time},
    cluster::ClusterId,
    duplicates::DecisionId,
};

/// What a commit was.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    /// Cases were created or updated, and by an import maybe deleted.
    Uploaded,
    Deleted,
    SettingsChanged,
    Renamed {
        cluster: ClusterId,
        /// Null for the automatic one.
        #[schema(required)]
        name: Option<String>,
    },
    Merged {
        clusters: Vec<ClusterId>,
        into: ClusterId,
    },
    Split {
        cluster: ClusterId,
        into: ClusterId,
    },
    Moved {
        into: ClusterId,
    },
    Regrouped {
        moved: usize,
    },
    Decided {
        decisions: Vec<DecisionId>,
    },
    Undone {
        decisions: Vec<DecisionId>,
    },
}

/// A commit, or a part of a large one.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Change)]
pub struct Entry {
    /// Counts the project's commits from 1. The parts of one commit share it.
    pub seq: i64,
    #[schema(value_type = String, format = DateTime)]
    pub at: Time,
    #[serde(flatten)]
    pub event: Event,
    /// The cases that it wrote, and where that left them.
    pub cases: Vec<ChangedCase>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct ChangedCase {
    pub id: String,
    /// Null if it was deleted.
    #[schema(required)]
    pub cluster: Option<ClusterId>,
}

/// All that comes before a commit, and the first `cases` of its own.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Position {
    pub seq: i64,
    pub cases: u32,
}

impl Position {
    pub fn after(seq: i64) -> Self {
        Self { seq: seq + 1, cases: 0 }
    }
}

/// The cases that were written after change `seq`.
pub async fn cases_since(
    tx: &mut PgConnection,
    id: ProjectId,
    seq: i64,
) -> Result<Vec<CaseNumber>, Error> {
    let query =
        sqlx::query_scalar("SELECT unnest(cases) FROM changes WHERE project = $1 AND seq > $2");
    let numbers: Vec<i32> = query.bind(id).bind(seq).fetch_all(tx).await?;
    Ok(numbers.into_iter().map(|number| CaseNumber(number.cast_unsigned())).collect())
}

/// Entries from `position` on with at most `limit` cases in all, and the position after them.
pub async fn read(
    db: &PgPool,
    project: ProjectId,
    mut position: Position,
    limit: u32,
) -> Result<(Vec<Entry>, Position), Error> {
    let query = sqlx::query(
        "SELECT seq, at, event, cardinality(cases) AS total,
                cases[skip + 1 : skip + $4] AS cases, clusters[skip + 1 : skip + $4] AS clusters
         FROM changes, LATERAL (SELECT CASE seq WHEN $2 THEN least($3, cardinality(cases))::integer ELSE 0 END AS skip) skipped
         WHERE project = $1 AND seq >= $2 ORDER BY seq LIMIT $4",
    );
    let query = query.bind(project).bind(position.seq).bind(i64::from(position.cases));
    let mut rows = query.bind(limit.cast_signed()).fetch(db);
    let (mut entries, mut numbers, mut room) = (Vec::new(), Vec::new(), limit as usize);
    while room > 0
        && let Some(row) = rows.try_next().await?
    {
        let (seq, cases, clusters): (i64, Vec<i32>, Vec<Option<i32>>) =
            (row.try_get("seq")?, row.try_get("cases")?, row.try_get("clusters")?);
        let taken = cases.len().min(room);
        room -= taken.max(1);
        numbers.extend(cases[..taken].iter().map(|number| CaseNumber(number.cast_unsigned())));
        let changed = |cluster: &Option<i32>| ChangedCase {
            id: String::new(),
            cluster: cluster.map(|id| ClusterId(id.cast_unsigned())),
        };
        let cases = clusters[..taken].iter().map(changed).collect();
        entries.push(Entry {
            seq,
            at: row.try_get("at")?,
            event: from_json(&row, "event")?,
            cases,
        });

        let seen =
            if seq == position.seq { position.cases } else { 0 }.saturating_add(taken as u32);
        let is_whole = seen >= super::unsigned(&row, "total")?;
        position = if is_whole { Position::after(seq) } else { Position { seq, cases: seen } };
    }
    drop(rows);

    // A case's id never changes, so it is safe to look up now. It is missing only if the project has just gone.
    let query = sqlx::query_scalar(
        "SELECT coalesce((SELECT id FROM cases WHERE project = $1 AND number = wanted.number), '') FROM unnest($2) AS wanted (number)",
    );
    let ids: Vec<String> = query.bind(project).bind(signed(&numbers)).fetch_all(db).await?;
    for (case, id) in entries.iter_mut().flat_map(|entry| &mut entry.cases).zip(ids) {
        case.id = id;
    }
    Ok((entries, position))
}
