//! The keys that the admin has made.

use serde::{Deserialize, Serialize};
use sqlx::{FromRow, PgPool};
use utoipa::ToSchema;

use super::{Error, Page};
use crate::case::Time;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum Access {
    Read,
    /// Reading too.
    Write,
}

#[derive(Clone, Debug, FromRow, Serialize, ToSchema)]
pub struct Key {
    pub id: i64,
    pub project: String,
    pub access: Access,
    #[schema(value_type = String, format = DateTime)]
    created_at: Time,
}

pub async fn insert(db: &PgPool, hash: &[u8], project: &str, access: Access) -> Result<Key, Error> {
    let query =
        sqlx::query_as("INSERT INTO keys (hash, project, access) VALUES ($1, $2, $3) RETURNING *");
    Ok(query.bind(hash).bind(project).bind(access).fetch_one(db).await?)
}

pub async fn find(db: &PgPool, hash: &[u8]) -> Result<Option<Key>, Error> {
    Ok(sqlx::query_as("SELECT * FROM keys WHERE hash = $1").bind(hash).fetch_optional(db).await?)
}

pub async fn list(db: &PgPool, after: i64, limit: u32) -> Result<Page<Key>, Error> {
    let query = sqlx::query_as("SELECT * FROM keys WHERE id > $1 ORDER BY id LIMIT $2 + 1");
    Page::read(query.bind(after).bind(i64::from(limit)).fetch(db), limit, |key: &Key| {
        key.project.len()
    })
    .await
}

/// Says whether there was such a key.
pub async fn delete(db: &PgPool, id: i64) -> Result<bool, Error> {
    Ok(sqlx::query("DELETE FROM keys WHERE id = $1").bind(id).execute(db).await?.rows_affected()
        == 1)
}

pub async fn owns_job(db: &PgPool, key: i64, job: &str) -> Result<bool, Error> {
    let query = sqlx::query_scalar("SELECT EXISTS (SELECT FROM jobs WHERE id = $2 AND owner = $1)");
    Ok(query.bind(key).bind(job).fetch_one(db).await?)
}
