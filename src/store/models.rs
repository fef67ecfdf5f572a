//! Trained review models, and the table of grades.

use serde::Serialize;
use sqlx::{FromRow, PgPool, Row, postgres::PgRow};
use utoipa::ToSchema;

use super::{Error, Page, from_json, to_json};
use crate::{
    case::Time,
    review::{GradeTable, Plan},
};

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = ReviewModel)]
pub struct ModelRow {
    pub name: String,
    /// Changes when the model is trained again.
    pub version: i64,
    #[serde(flatten)]
    pub plan: Plan,
    #[schema(value_type = String, format = DateTime)]
    pub trained_at: Time,
}

impl FromRow<'_, PgRow> for ModelRow {
    fn from_row(row: &PgRow) -> sqlx::Result<Self> {
        let (name, version) = (row.try_get("name")?, row.try_get("version")?);
        Ok(Self {
            name,
            version,
            plan: from_json(row, "plan")?,
            trained_at: row.try_get("trained_at")?,
        })
    }
}

pub async fn put(db: &PgPool, name: &str, plan: &Plan, weights: &[u8]) -> Result<ModelRow, Error> {
    let query = sqlx::query_as(
        "INSERT INTO models (name, plan, weights) VALUES ($1, $2, $3)
         ON CONFLICT (name) DO UPDATE SET version = DEFAULT, trained_at = DEFAULT, plan = $2, weights = excluded.weights
         RETURNING name, version, plan, trained_at",
    );
    Ok(query.bind(name).bind(to_json(plan)).bind(weights).fetch_one(db).await?)
}

/// The weights are left out if the model is at the `known` version.
pub async fn find(
    db: &PgPool,
    name: &str,
    known: Option<i64>,
) -> Result<Option<(ModelRow, Option<Vec<u8>>)>, Error> {
    let query = sqlx::query(
        "SELECT name, version, plan, trained_at, CASE WHEN version IS DISTINCT FROM $2 THEN weights END AS weights
         FROM models WHERE name = $1",
    );
    let read = |row: PgRow| Ok((ModelRow::from_row(&row)?, row.try_get("weights")?));
    Ok(query.bind(name).bind(known).try_map(read).fetch_optional(db).await?)
}

pub async fn list(db: &PgPool, after: &str, limit: u32) -> Result<Page<ModelRow>, Error> {
    let query = sqlx::query_as(
        "SELECT name, version, plan, trained_at FROM models WHERE name > $1 ORDER BY name LIMIT $2 + 1",
    );
    let bytes = |model: &ModelRow| model.plan.labels.iter().map(String::len).sum();
    Page::read(query.bind(after).bind(i64::from(limit)).fetch(db), limit, bytes).await
}

/// Says whether there was such a model.
pub async fn delete(db: &PgPool, name: &str) -> Result<bool, Error> {
    Ok(sqlx::query("DELETE FROM models WHERE name = $1")
        .bind(name)
        .execute(db)
        .await?
        .rows_affected()
        == 1)
}

pub async fn grade_table(db: &PgPool) -> Result<GradeTable, Error> {
    let query = sqlx::query("SELECT rules FROM grade_table WHERE is_only")
        .try_map(|row: PgRow| from_json(&row, "rules"));
    Ok(query.fetch_optional(db).await?.unwrap_or_default())
}

/// Without a table, the default one holds again.
pub async fn set_grade_table(db: &PgPool, table: Option<&GradeTable>) -> Result<(), Error> {
    let query = match table {
        Some(table) => sqlx::query("INSERT INTO grade_table (rules) VALUES ($1) ON CONFLICT (is_only) DO UPDATE SET rules = $1").bind(to_json(table)),
        None => sqlx::query("DELETE FROM grade_table WHERE is_only"),
    };
    query.execute(db).await?;
    Ok(())
}
