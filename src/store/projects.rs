//! The row of each project, which is also its lock.

use serde::{Deserialize, Serialize};
use sqlx::{FromRow, PgConnection, PgExecutor, PgPool, Row, postgres::PgRow};

use super::{Error, Page, changes::Event, to_json, unsigned};
use crate::{
    case::{CaseNumber, Time},
    cluster::ClusterId,
    duplicates::Tally,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, sqlx::Type)]
#[sqlx(transparent)]
pub struct ProjectId(pub i64);

#[derive(Clone, Debug)]
pub struct ProjectRow {
    pub id: ProjectId,
    pub name: String,
    /// JSON.
    pub settings: String,
    /// The number of the latest change.
    pub seq: i64,
    pub counts: Counts,
    pub created_at: Time,
    pub updated_at: Time,
}

#[derive(Clone, Copy, Debug)]
pub struct Counts {
    pub next_case: CaseNumber,
    pub next_cluster: ClusterId,
    pub cases: u32,
    pub clusters: u32,
    pub duplicates: Tally,
    pub drift: Drift,
}

/// What has happened since the last regrouping that another would put right.
#[derive(Clone, Copy, Debug, Default)]
pub struct Drift {
    pub placed_alone: u32,
    pub settings_changed: bool,
}

impl FromRow<'_, PgRow> for ProjectRow {
    fn from_row(row: &PgRow) -> sqlx::Result<Self> {
        Ok(Self {
            id: row.try_get("id")?,
            name: row.try_get("name")?,
            settings: row.try_get("settings")?,
            seq: row.try_get("seq")?,
            counts: Counts {
                next_case: CaseNumber(unsigned(row, "next_case")?),
                next_cluster: ClusterId(unsigned(row, "next_cluster")?),
                cases: unsigned(row, "cases")?,
                clusters: unsigned(row, "clusters")?,
                duplicates: Tally {
                    groups: unsigned(row, "groups")?,
                    removable: unsigned(row, "removable")?,
                    confirmed: unsigned(row, "confirmed")?,
                    needs_a_look: unsigned(row, "needs_a_look")?,
                },
                drift: Drift {
                    placed_alone: unsigned(row, "placed_alone")?,
                    settings_changed: row.try_get("settings_changed")?,
                },
            },
            created_at: row.try_get("created_at")?,
            updated_at: row.try_get("updated_at")?,
        })
    }
}

pub async fn find(db: impl PgExecutor<'_>, name: &str) -> Result<Option<ProjectRow>, Error> {
    let query = sqlx::query_as("SELECT * FROM projects WHERE name = $1");
    Ok(query.bind(name).fetch_optional(db).await?)
}

/// All the projects, or `only` one.
pub async fn list(
    db: &PgPool,
    only: Option<&str>,
    after: &str,
    limit: u32,
) -> Result<Page<ProjectRow>, Error> {
    let query = sqlx::query_as(
        "SELECT * FROM projects WHERE name > $1 AND name = coalesce($3, name) ORDER BY name LIMIT $2 + 1",
    );
    let rows = query.bind(after).bind(i64::from(limit)).bind(only).fetch(db);
    Page::read(rows, limit, |project: &ProjectRow| project.settings.len()).await
}

/// The names of the projects that take long to read and were written to in the last week, latest first.
pub async fn busy(db: &PgPool) -> Result<Vec<String>, Error> {
    let query = sqlx::query_scalar(
        "SELECT name FROM projects WHERE cases >= 5000 AND updated_at > now() - interval '7 days' ORDER BY updated_at DESC",
    );
    Ok(query.fetch_all(db).await?)
}

/// Keeps every other writer out of the project until the transaction ends.
pub async fn lock(tx: &mut PgConnection, name: &str) -> Result<Option<ProjectRow>, Error> {
    let query = sqlx::query_as("SELECT * FROM projects WHERE name = $1 FOR UPDATE");
    Ok(query.bind(name).fetch_optional(tx).await?)
}

/// Locks the project, and says whether it had to be created.
pub async fn lock_or_create(
    tx: &mut PgConnection,
    name: &str,
) -> Result<(ProjectRow, bool), Error> {
    loop {
        if let Some(project) = lock(tx, name).await? {
            return Ok((project, false));
        }
        let insert = "INSERT INTO projects (name, settings) VALUES ($1, '{}') ON CONFLICT DO NOTHING RETURNING *";
        if let Some(project) = sqlx::query_as(insert).bind(name).fetch_optional(&mut *tx).await? {
            return Ok((project, true));
        }
    }
}

/// `affects_clusters` says whether stored cases would now be placed differently.
pub async fn set_settings(
    tx: &mut PgConnection,
    id: ProjectId,
    settings: &str,
    affects_clusters: bool,
) -> Result<ProjectRow, Error> {
    let query = sqlx::query_as(
        "WITH project AS (
             UPDATE projects SET settings = $2, seq = seq + 1, updated_at = now(),
                                 settings_changed = settings_changed OR $3 AND cases > 0
             WHERE id = $1 RETURNING *
         ), logged AS (
             INSERT INTO changes (project, seq, event, cases, clusters) SELECT id, seq, $4, '{}', '{}' FROM project
         )
         SELECT * FROM project",
    );
    let query = query.bind(id).bind(settings).bind(affects_clusters);
    Ok(query.bind(to_json(&Event::SettingsChanged)).fetch_one(tx).await?)
}

/// The project must be locked.
pub async fn delete(tx: &mut PgConnection, id: ProjectId) -> Result<(), Error> {
    let query = sqlx::query(
        "WITH cases AS (DELETE FROM cases WHERE project = $1),
              placements AS (DELETE FROM placements WHERE project = $1),
              old_versions AS (DELETE FROM old_versions WHERE project = $1),
              clusters AS (DELETE FROM clusters WHERE project = $1),
              blocks AS (DELETE FROM blocks WHERE project = $1),
              links AS (DELETE FROM links WHERE project = $1),
              decisions AS (DELETE FROM decisions WHERE project = $1),
              duplicates AS (DELETE FROM duplicates WHERE project = $1),
              keys AS (DELETE FROM keys WHERE project = (SELECT name FROM projects WHERE id = $1)),
              changes AS (DELETE FROM changes WHERE project = $1)
         DELETE FROM projects WHERE id = $1",
    );
    query.bind(id).execute(tx).await?;
    Ok(())
}
