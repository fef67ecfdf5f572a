//! Writes a change: its cases, their placements, the clusters that they touch and its log entry.

use serde::Serialize;
use sqlx::{PgExecutor, types::Json};

pub use super::copy::{copy_placements, copy_versions};
use super::{
    Error,
    cases::Version,
    clusters::ModuleCount,
    projects::{Counts, ProjectId},
    signed,
};
use crate::{
    case::{CaseNumber, Text, Time},
    cluster::{ClusterId, Description, Placement},
};

#[derive(Clone, Copy, Debug, sqlx::Type)]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum Kind {
    Upload,
    Delete,
}

#[derive(Debug)]
pub struct Change {
    pub project: ProjectId,
    /// The change that this one follows.
    pub after_seq: i64,
    pub kind: Kind,
    pub counts: Counts,
    pub cases: Vec<CaseNumber>,
    pub clusters: Vec<ClusterUpdate>,
}

#[derive(Debug, Serialize)]
pub struct ClusterUpdate {
    pub id: ClusterId,
    pub size: usize,
    pub first_at: Option<Time>,
    pub last_at: Option<Time>,
    pub modules: Vec<ModuleCount>,
    /// Absent where the stored one still holds.
    #[serde(flatten)]
    pub description: Option<Description>,
}

/// A row of `cases` and of `placements` at once.
#[derive(Serialize)]
struct NewCase<'a> {
    number: CaseNumber,
    id: &'a str,
    created_at: Time,
    uploaded_at: Time,
    updated_at: Option<Time>,
    #[serde(flatten)]
    text: &'a Text,
    module: &'a str,
    extra: String,
    #[serde(flatten)]
    placement: Placement,
}

/// Writes the change with `new_cases`, in one statement so that a post needs one round trip and no
/// transaction. Returns false, having written nothing, if another change came first.
pub async fn write(
    db: impl PgExecutor<'_>,
    change: &Change,
    new_cases: &[(Version, Placement)],
) -> Result<bool, Error> {
    let new_cases = new_cases.iter().map(|(version, placement)| NewCase {
        number: version.number,
        id: &version.id,
        created_at: version.case.created_at,
        uploaded_at: version.uploaded_at,
        updated_at: version.case.updated_at,
        text: &version.case.text,
        module: &version.case.module,
        extra: version.case.extra.to_json(),
        placement: *placement,
    });
    let query = sqlx::query(
        "WITH guard AS (
             UPDATE projects
             SET seq = seq + 1, next_case = $3, next_cluster = $4, cases = $5, clusters = $6, updated_at = now()
             WHERE id = $1 AND seq = $2
             RETURNING seq
         ), sent AS (
             SELECT sent.* FROM guard, jsonb_to_recordset($9) AS sent (
                 number integer, id text, created_at timestamptz, uploaded_at timestamptz, updated_at timestamptz,
                 title text, precondition text, steps text[], expected text[], module text, extra text,
                 cluster integer, score real, time_factor real, basis text)
         ), new_cases AS (
             INSERT INTO cases (project, number, revision, created_at, uploaded_at, updated_at, id, title,
                                precondition, steps, expected, module, extra)
             SELECT $1, number, 1, created_at, uploaded_at, updated_at, id, title,
                    precondition, steps, expected, module, extra FROM sent
         ), new_placements AS (
             INSERT INTO placements SELECT $1, number, cluster, score, time_factor, basis FROM sent
         ), touched_clusters AS (
             INSERT INTO clusters AS stored (project, id, size, first_at, last_at, modules, name, keywords, typical)
             SELECT $1, touched.* FROM guard, jsonb_to_recordset($10) AS touched (
                 id integer, size integer, first_at timestamptz, last_at timestamptz, modules json,
                 name text, keywords text[], typical integer[])
             ON CONFLICT (project, id) DO UPDATE SET
                 size = excluded.size, first_at = excluded.first_at, last_at = excluded.last_at,
                 modules = excluded.modules, name = coalesce(excluded.name, stored.name),
                 keywords = coalesce(excluded.keywords, stored.keywords),
                 typical = coalesce(excluded.typical, stored.typical)
         )
         INSERT INTO changes (project, seq, kind, cases) SELECT $1, seq, $7, $8 FROM guard",
    );
    let counts = change.counts;
    let mut query = query.bind(change.project).bind(change.after_seq);
    for count in [counts.next_case.0, counts.next_cluster.0, counts.cases, counts.clusters] {
        query = query.bind(count.cast_signed());
    }
    let query = query.bind(change.kind).bind(signed(&change.cases));
    let query = query.bind(Json(new_cases.collect::<Vec<_>>())).bind(Json(&change.clusters));
    Ok(query.execute(db).await?.rows_affected() == 1)
}
