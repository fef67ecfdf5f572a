//! Reading clusters, and recording what people decide about them.

use std::collections::BTreeSet;

use chrono::Datelike;
use serde::{Deserialize, Serialize};
use sqlx::{FromRow, PgConnection, PgExecutor, PgPool, Row, postgres::PgRow, types::Json};
use utoipa::ToSchema;

use super::{Error, Page, from_json, projects::ProjectId, unsigned};
use crate::{case::Time, cluster::ClusterId};

#[derive(Debug, Serialize, ToSchema)]
pub struct Cluster {
    pub id: ClusterId,
    /// The one that it was given, or else its most distinctive words, which change as it does.
    pub name: String,
    /// Whether a person gave the name.
    pub named: bool,
    pub size: u32,
    pub keywords: Vec<String>,
    /// The cases nearest to its centre.
    pub typical_cases: Vec<TypicalCase>,
    /// The ten modules that most of its cases are filed under.
    pub modules: Vec<ModuleCount>,
    /// The earliest `created_at` of its cases.
    #[schema(value_type = Option<String>, format = DateTime, required)]
    pub first_at: Option<Time>,
    #[schema(value_type = Option<String>, format = DateTime, required)]
    pub last_at: Option<Time>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct TypicalCase {
    pub id: String,
    pub title: String,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct ModuleCount {
    pub name: String,
    pub cases: u32,
}

impl FromRow<'_, PgRow> for Cluster {
    fn from_row(row: &PgRow) -> sqlx::Result<Self> {
        let given_name: Option<String> = row.try_get("given_name")?;
        Ok(Self {
            id: ClusterId(unsigned(row, "id")?),
            name: given_name.clone().map_or_else(|| row.try_get("name"), Ok)?,
            named: given_name.is_some(),
            size: unsigned(row, "size")?,
            keywords: row.try_get("keywords")?,
            typical_cases: row.try_get::<Json<_>, _>("typical_cases")?.0,
            modules: from_json(row, "modules")?,
            first_at: row.try_get("first_at")?,
            last_at: row.try_get("last_at")?,
        })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = ClusterOrder)]
pub enum Order {
    /// Largest first.
    #[default]
    Size,
    /// The one with the newest case first.
    Recent,
}

impl Order {
    /// What the order sorts by. Ids break ties.
    pub fn rank(self, cluster: &Cluster) -> i64 {
        match self {
            Self::Size => cluster.size.into(),
            Self::Recent => cluster.last_at.unwrap_or_default().timestamp_micros(),
        }
    }
}

macro_rules! select_clusters {
    ($source:literal) => {
        concat!(
            "SELECT k.*, to_json(ARRAY(
                 SELECT (SELECT json_build_object('id', id, 'title', title) FROM cases
                         WHERE project = k.project AND number = typical.number)
                 FROM unnest(k.typical) AS typical (number)
             )) AS typical_cases FROM ",
            $source
        )
    };
}

/// The cluster, or the one that it was merged into.
pub async fn find(
    db: &PgPool,
    project: ProjectId,
    id: ClusterId,
) -> Result<Option<Cluster>, Error> {
    let query = sqlx::query_as(select_clusters!(
        "clusters k WHERE project = $1
         AND id = (SELECT coalesce(merged_into, id) FROM clusters WHERE project = $1 AND id = $2)"
    ));
    Ok(query.bind(project).bind(i64::from(id.0)).fetch_optional(db).await?)
}

/// Clusters that have cases, from the one after `after`'s rank and id.
pub async fn list(
    db: impl PgExecutor<'_>,
    project: ProjectId,
    order: Order,
    after: Option<(i64, ClusterId)>,
    limit: u32,
) -> Result<Page<Cluster>, Error> {
    // No index has these orders, since it would have to follow every post. Only keys are sorted.
    macro_rules! ranked_by {
        ($rank:literal) => {
            concat!(
                select_clusters!(""),
                "(SELECT id, ", $rank, " AS rank FROM clusters
                  WHERE project = $1 AND size > 0 AND ($2::bigint IS NULL OR (", $rank, ", $2) < ($3, id))
                  ORDER BY rank DESC, id LIMIT $4 + 1
                 ) top, LATERAL (SELECT * FROM clusters WHERE project = $1 AND id = top.id OFFSET 0) k
                 ORDER BY top.rank DESC, top.id"
            )
        };
    }
    let (rank, id) = after.map_or((0, None), |(rank, id)| (rank, Some(i64::from(id.0))));
    let query = match order {
        Order::Size => sqlx::query_as(ranked_by!("size")).bind(project).bind(id).bind(rank),
        Order::Recent => sqlx::query_as(ranked_by!("last_at"))
            .bind(project)
            .bind(id)
            .bind(Time::from_timestamp_micros(rank).filter(|time| time.year() > 0)),
    };
    let rows = query.bind(i64::from(limit)).fetch(db);
    let bytes = |cluster: &Cluster| {
        let titles = cluster.typical_cases.iter().map(|case| case.title.len());
        titles.chain(cluster.modules.iter().map(|module| module.name.len())).sum()
    };
    Page::read(rows, limit, bytes).await
}

/// The clusters that `ids` lead to, in order and without repeats, or else an id that leads nowhere.
pub async fn resolve(
    db: impl PgExecutor<'_>,
    project: ProjectId,
    ids: &[ClusterId],
) -> Result<Result<Vec<ClusterId>, ClusterId>, Error> {
    let query = sqlx::query_scalar(
        "SELECT (SELECT coalesce(merged_into, id) FROM clusters WHERE project = $1 AND id = wanted.id) FROM unnest($2) AS wanted (id)",
    );
    let wanted: Vec<_> = ids.iter().map(|id| i64::from(id.0)).collect();
    let found: Vec<Option<i32>> = query.bind(project).bind(wanted).fetch_all(db).await?;
    let resolved = found
        .into_iter()
        .zip(ids)
        .map(|(found, &id)| found.map(|found| ClusterId(found.cast_unsigned())).ok_or(id));
    Ok(resolved.collect::<Result<BTreeSet<_>, _>>().map(Vec::from_iter))
}

/// When the first case of each cluster was created, in no order.
pub async fn beginnings(db: &PgPool, project: ProjectId) -> Result<Vec<Time>, Error> {
    let query = sqlx::query_scalar(
        "SELECT ARRAY(SELECT first_at FROM clusters WHERE project = $1 AND size > 0)",
    );
    Ok(query.bind(project).fetch_one(db).await?)
}

/// The clusters that have a given name.
pub async fn named(tx: &mut PgConnection, project: ProjectId) -> Result<Vec<ClusterId>, Error> {
    let query = sqlx::query_scalar(
        "SELECT id FROM clusters WHERE project = $1 AND given_name IS NOT NULL AND size > 0",
    );
    let ids: Vec<i32> = query.bind(project).fetch_all(tx).await?;
    Ok(ids.into_iter().map(|id| ClusterId(id.cast_unsigned())).collect())
}

pub async fn rename(
    tx: &mut PgConnection,
    project: ProjectId,
    id: ClusterId,
    name: Option<&str>,
) -> Result<(), Error> {
    let query = sqlx::query("UPDATE clusters SET given_name = $3 WHERE project = $1 AND id = $2");
    query.bind(project).bind(id.0.cast_signed()).bind(name).execute(tx).await?;
    Ok(())
}

/// Makes the first of each pair, and all that led to it, lead to the second. A cluster without a
/// given name inherits one.
pub async fn redirect(
    tx: &mut PgConnection,
    project: ProjectId,
    pairs: &[(ClusterId, ClusterId)],
) -> Result<(), Error> {
    let (from, to): (Vec<_>, Vec<_>) =
        pairs.iter().map(|(from, to)| (from.0.cast_signed(), to.0.cast_signed())).unzip();
    let query = sqlx::query(
        "WITH redirected AS (
             UPDATE clusters SET merged_into = pair.target FROM unnest($2, $3) AS pair (source, target)
             WHERE project = $1 AND coalesce(merged_into, id) = pair.source
             RETURNING pair.target, CASE id WHEN pair.source THEN given_name END AS given_name
         )
         UPDATE clusters SET given_name = inherited.name
         FROM (SELECT target, min(given_name) AS name FROM redirected GROUP BY target) inherited
         WHERE project = $1 AND id = inherited.target AND given_name IS NULL",
    );
    query.persistent(false).bind(project).bind(from).bind(to).execute(tx).await?;
    Ok(())
}
