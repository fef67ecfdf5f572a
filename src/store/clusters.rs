//! Reading clusters.

use serde::{Deserialize, Serialize};
use sqlx::{FromRow, PgPool, Row, postgres::PgRow, types::Json};
use utoipa::ToSchema;

use super::{Error, Page, from_json, projects::ProjectId, unsigned};
use crate::{case::Time, cluster::ClusterId};

#[derive(Debug, Serialize, ToSchema)]
pub struct Cluster {
    pub id: ClusterId,
    /// Made of its most distinctive words. It may change as the cluster does.
    pub name: String,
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
        Ok(Self {
            id: ClusterId(unsigned(row, "id")?),
            name: row.try_get("name")?,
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

pub async fn find(
    db: &PgPool,
    project: ProjectId,
    id: ClusterId,
) -> Result<Option<Cluster>, Error> {
    let query = sqlx::query_as(select_clusters!("clusters k WHERE project = $1 AND id = $2"));
    Ok(query.bind(project).bind(i64::from(id.0)).fetch_optional(db).await?)
}

/// Clusters that have cases, from the one after `after`'s rank and id.
pub async fn list(
    db: &PgPool,
    project: ProjectId,
    order: Order,
    after: Option<(i64, ClusterId)>,
    limit: u32,
) -> Result<Page<Cluster>, Error> {
    let (rank, id) = after.unwrap_or((i64::MAX, ClusterId(0)));
    let query = sqlx::query_as(select_clusters!(
        "(
             SELECT * FROM clusters, LATERAL (
                 SELECT CASE WHEN $2 THEN size ELSE (extract(epoch FROM last_at) * 1000000)::bigint END AS rank
             ) ranked
             WHERE project = $1 AND size > 0 AND (rank < $3 OR rank = $3 AND id > $4)
             ORDER BY rank DESC, id LIMIT $5 + 1
         ) k ORDER BY rank DESC, id"
    ));
    let query = query.bind(project).bind(order == Order::Size).bind(rank);
    let rows = query.bind(i64::from(id.0)).bind(i64::from(limit)).fetch(db);
    let bytes = |cluster: &Cluster| {
        let titles = cluster.typical_cases.iter().map(|case| case.title.len());
        titles.chain(cluster.modules.iter().map(|module| module.name.len())).sum()
    };
    Page::read(rows, limit, bytes).await
}
