//! All the SQL. PostgreSQL is the only truth, lock and queue.

pub mod cases;
pub mod changes;
pub mod clusters;
pub mod commit;
mod copy;
pub mod decisions;
pub mod duplicates;
pub mod jobs;
pub mod keys;
pub mod models;
pub mod projects;
mod spare;

use std::{sync::Arc, time::Duration};

use futures_util::{Stream, TryStreamExt};
use sqlx::{
    Connection, PgPool, Postgres, Row,
    migrate::MigrateError,
    postgres::{PgConnectOptions, PgPoolOptions, PgRow},
};

pub use self::spare::Spare;
use crate::case::CaseNumber;

const MAX_CONNECTIONS: u32 = 16;
/// A connection that has rested longer than this is pinged before it is used.
const TRUSTED_REST: Duration = Duration::from_millis(100);
const OLDEST_SERVER: u32 = 15_00_00;
/// A page ends once its items have this many bytes.
pub const PAGE_BYTES: usize = 16_000_000;

pub type Transaction = sqlx::Transaction<'static, Postgres>;

/// A failure of the database. It is shared, because several requests may share a commit.
#[derive(Clone, Debug, thiserror::Error)]
#[error(transparent)]
pub struct Error(Arc<sqlx::Error>);

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        Self(Arc::new(error))
    }
}

impl Error {
    /// Whether the same request may succeed later.
    pub fn is_temporary(&self) -> bool {
        match &*self.0 {
            sqlx::Error::Io(_)
            | sqlx::Error::Tls(_)
            | sqlx::Error::PoolTimedOut
            | sqlx::Error::PoolClosed => true,
            // Lost connection, rollback, lack of resources, operator's action, system error.
            sqlx::Error::Database(error) => {
                let code = error.code().unwrap_or_default();
                ["08", "40", "53", "57", "58"].iter().any(|class| code.starts_with(class))
            }
            _ => false,
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum ConnectError {
    #[error("cannot connect to PostgreSQL")]
    Connect(#[from] sqlx::Error),
    #[error("PostgreSQL 15 or later is needed, and the server is older")]
    TooOld,
    #[error("the database's encoding is {0}: create it with ENCODING 'UTF8'")]
    Encoding(String),
    #[error("cannot migrate the database")]
    Migrate(#[from] MigrateError),
}

/// Connects, and brings the schema up to date.
pub async fn connect(options: PgConnectOptions) -> Result<PgPool, ConnectError> {
    // A pool would retry until its timeout, and then hide the cause.
    let mut first = sqlx::PgConnection::connect_with(&options).await?;
    if first.server_version_num().is_some_and(|version| version < OLDEST_SERVER) {
        return Err(ConnectError::TooOld);
    }
    let encoding: String = sqlx::query_scalar("SHOW server_encoding").fetch_one(&mut first).await?;
    if encoding != "UTF8" {
        return Err(ConnectError::Encoding(encoding));
    }
    sqlx::migrate!().run(&mut first).await?;
    first.close().await?;

    let pool = PgPoolOptions::new()
        .max_connections(MAX_CONNECTIONS)
        .acquire_timeout(Duration::from_secs(10))
        // A ping would double the round trips of a post, so only resting connections get one.
        .test_before_acquire(false)
        .before_acquire(|connection, history| {
            Box::pin(async move {
                if history.idle_for > TRUSTED_REST {
                    connection.ping().await?;
                }
                Ok(true)
            })
        })
        // Every query has an index to use. Plans are cached, and one made while a table was small
        // would go on scanning it after an upload has made it large.
        .after_connect(|connection, _| {
            Box::pin(async move {
                sqlx::raw_sql(
                    "SET enable_seqscan = off; SET enable_bitmapscan = off; SET jit = off",
                )
                .execute(connection)
                .await?;
                Ok(())
            })
        });
    Ok(pool.connect_lazy_with(options))
}

/// A transaction whose reads all see the database as of its first.
pub async fn snapshot(db: &PgPool) -> Result<Transaction, Error> {
    Ok(db.begin_with("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY").await?)
}

#[derive(Debug)]
pub struct Page<T> {
    pub items: Vec<T>,
    pub has_more: bool,
}

impl<T> Page<T> {
    /// Reads from a query that was asked for one row more than `limit`.
    async fn read(
        mut rows: impl Stream<Item = sqlx::Result<T>> + Unpin,
        limit: u32,
        bytes: impl Fn(&T) -> usize,
    ) -> Result<Self, Error> {
        let (mut items, mut total) = (Vec::new(), 0);
        while let Some(item) = rows.try_next().await? {
            total += bytes(&item);
            if items.len() == limit as usize || total > PAGE_BYTES && !items.is_empty() {
                return Ok(Self { items, has_more: true });
            }
            items.push(item);
        }
        Ok(Self { items, has_more: false })
    }
}

/// For a column that holds JSON as text.
pub fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("stored values have text keys")
}

fn from_json<T: serde::de::DeserializeOwned>(row: &PgRow, column: &str) -> sqlx::Result<T> {
    serde_json::from_str(row.try_get(column)?).map_err(sqlx::Error::decode)
}

/// PostgreSQL has no unsigned integers.
fn signed(numbers: &[CaseNumber]) -> Vec<i32> {
    numbers.iter().map(|number| number.0.cast_signed()).collect()
}

fn unsigned(row: &PgRow, column: &str) -> sqlx::Result<u32> {
    row.try_get::<i32, _>(column).map(i32::cast_unsigned)
}
