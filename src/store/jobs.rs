//! The queue of jobs. A runner holds a lease on its job; when that lapses, another takes over.

use std::time::Duration;

use serde::Serialize;
use sqlx::{FromRow, PgPool};
use utoipa::ToSchema;

use super::Error;
use crate::case::Time;

const MAX_JOBS_IN_LANE: i64 = 1000;
const MAX_BYTES_IN_LANE: i64 = 3_000_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
#[schema(as = JobStatus)]
pub enum Status {
    Queued,
    Running,
    Done,
    Failed,
}

#[derive(Debug, FromRow)]
pub struct JobRow {
    pub id: String,
    pub status: Status,
    pub progress: f32,
    /// JSON: the result or the error.
    pub outcome: Option<String>,
    pub created_at: Time,
    pub finished_at: Option<Time>,
}

/// The right to run a job.
#[derive(Clone, Debug, FromRow)]
pub struct Lease {
    pub id: String,
    pub attempt: i32,
}

#[derive(Debug, FromRow)]
pub struct Claimed {
    #[sqlx(flatten)]
    pub lease: Lease,
    /// JSON.
    pub task: String,
    pub body: Vec<u8>,
    pub cancelled: bool,
}

macro_rules! returning_job {
    ($statement:literal) => {
        concat!($statement, " RETURNING id, status, progress, outcome, created_at, finished_at")
    };
}

/// Stores nothing if the lane is full.
pub async fn enqueue(
    db: &PgPool,
    lane: &str,
    owner: Option<i64>,
    task: &str,
    body: &[u8],
) -> Result<Option<JobRow>, Error> {
    let query = sqlx::query_as(returning_job!(
        "INSERT INTO jobs (lane, owner, task, body) SELECT $1, $2, $3, $4
         FROM jobs WHERE lane = $1 AND finished_at IS NULL
         HAVING count(*) < $5 AND coalesce(sum(length(body)), 0) < $6"
    ));
    let query = query.bind(lane).bind(owner).bind(task).bind(body);
    Ok(query.bind(MAX_JOBS_IN_LANE).bind(MAX_BYTES_IN_LANE).fetch_optional(db).await?)
}

#[derive(Clone, Copy, Debug, FromRow)]
pub struct Unfinished {
    #[sqlx(try_from = "i64")]
    pub queued: usize,
    #[sqlx(try_from = "i64")]
    pub running: usize,
}

pub async fn count_unfinished(db: &PgPool) -> Result<Unfinished, Error> {
    let query = sqlx::query_as(
        "SELECT count(*) FILTER (WHERE status = 'queued') AS queued,
                count(*) FILTER (WHERE status = 'running') AS running
         FROM jobs WHERE finished_at IS NULL",
    );
    Ok(query.fetch_one(db).await?)
}

pub async fn find(db: &PgPool, id: &str) -> Result<Option<JobRow>, Error> {
    let query = sqlx::query_as(
        "SELECT id, status, progress, outcome, created_at, finished_at FROM jobs WHERE id = $1",
    );
    Ok(query.bind(id).fetch_optional(db).await?)
}

/// Fails a queued job with `error` at once, and asks a running one to stop.
pub async fn cancel(db: &PgPool, id: &str, error: &str) -> Result<Option<JobRow>, Error> {
    let query = sqlx::query_as(returning_job!(
        "UPDATE jobs SET
             cancelled = true,
             status = CASE status WHEN 'queued' THEN 'failed' ELSE status END,
             outcome = CASE status WHEN 'queued' THEN $2 ELSE outcome END,
             body = CASE status WHEN 'queued' THEN NULL ELSE body END,
             finished_at = CASE status WHEN 'queued' THEN now() ELSE finished_at END
         WHERE id = $1"
    ));
    Ok(query.bind(id).bind(error).fetch_optional(db).await?)
}

/// The oldest job that is first in its lane and that nobody holds.
pub async fn claim(db: &PgPool, term: Duration) -> Result<Option<Claimed>, Error> {
    let query = sqlx::query_as(
        "UPDATE jobs SET status = 'running', attempt = attempt + 1, leased_until = now() + $1
         WHERE id = (
             SELECT id FROM jobs job
             WHERE finished_at IS NULL AND coalesce(leased_until <= now(), true) AND NOT EXISTS (
                 SELECT FROM jobs WHERE finished_at IS NULL AND lane = job.lane AND position < job.position)
             ORDER BY position LIMIT 1 FOR UPDATE SKIP LOCKED
         )
         RETURNING id, attempt, task, body, cancelled",
    );
    Ok(query.bind(term).fetch_optional(db).await?)
}

/// Extends the lease, and says whether the job is still wanted from this runner.
pub async fn renew(
    db: &PgPool,
    lease: &Lease,
    term: Duration,
    progress: f32,
) -> Result<bool, Error> {
    let query = sqlx::query_scalar(
        "UPDATE jobs SET leased_until = now() + $3, progress = $4 WHERE id = $1 AND attempt = $2 RETURNING NOT cancelled",
    );
    let query = query.bind(&lease.id).bind(lease.attempt).bind(term).bind(progress);
    Ok(query.fetch_optional(db).await?.unwrap_or(false))
}

/// Puts the job back in the queue, without counting the attempt.
pub async fn release(db: &PgPool, lease: &Lease) -> Result<(), Error> {
    let query = sqlx::query(
        "UPDATE jobs SET status = 'queued', progress = 0, attempt = attempt - 1, leased_until = NULL
         WHERE id = $1 AND attempt = $2",
    );
    query.bind(&lease.id).bind(lease.attempt).execute(db).await?;
    Ok(())
}

pub async fn finish(
    db: &PgPool,
    lease: &Lease,
    status: Status,
    outcome: &str,
) -> Result<(), Error> {
    let query = sqlx::query(
        "UPDATE jobs SET status = $3, outcome = $4, body = NULL, finished_at = now(),
                         progress = CASE $3 WHEN 'done' THEN 1 ELSE progress END
         WHERE id = $1 AND attempt = $2",
    );
    query.bind(&lease.id).bind(lease.attempt).bind(status).bind(outcome).execute(db).await?;
    Ok(())
}

pub async fn forget_finished(db: &PgPool, age: Duration) -> Result<(), Error> {
    sqlx::query("DELETE FROM jobs WHERE finished_at < now() - $1").bind(age).execute(db).await?;
    Ok(())
}
