//! All the SQL. PostgreSQL is the only truth, lock and queue.

pub mod backup;
pub mod blocks;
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
mod page;
pub mod projects;
pub mod search;
mod spare;

use std::{sync::Arc, time::Duration};

use sqlx::{
    Connection, PgPool, Postgres, Row,
    error::DatabaseError,
    migrate::MigrateError,
    pool::PoolConnection,
    postgres::{PgConnectOptions, PgPoolOptions, PgRow},
};

pub use self::{
    page::{Page, Stretch},
    spare::Spare,
};
use crate::case::CaseNumber;

const MAX_CONNECTIONS: u32 = 16;
/// A connection that has rested longer than this is pinged before it is used.
const TRUSTED_REST: Duration = Duration::from_millis(100);
/// How long a request waits for a connection, which covers a quick restart of the server.
const CONNECTION_PATIENCE: Duration = Duration::from_secs(5);
/// A probe must hear of trouble before its own timeout.
const PROBE_PATIENCE: Duration = Duration::from_secs(2);
const SESSION_SETTINGS: &str = "
    -- Every query has an index to use. Plans are cached, and one made while a table was small would
    -- go on scanning it after an upload has made it large.
    SET enable_seqscan = off; SET enable_bitmapscan = off; SET jit = off;
    -- An instance whose machine has vanished loses its locks within half a minute.
    SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3;
    SET tcp_user_timeout = '25s';
    -- One that has only stalled makes the others' writes fail, and not hang.
    SET lock_timeout = '60s'";
const OLDEST_SERVER: u32 = 15_00_00;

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
            // Lost connection, read-only server, rollback, lack of resources, lock not had in time,
            // operator's action, system error.
            _ => self.is_among(&["08", "25006", "40", "53", "55P03", "57", "58"]),
        }
    }

    pub fn is_disk_full(&self) -> bool {
        self.is_among(&["53100"])
    }

    /// Each of `codes` is a SQLSTATE or a class of them.
    fn is_among(&self, codes: &[&str]) -> bool {
        let code = self.0.as_database_error().and_then(DatabaseError::code);
        code.is_some_and(|code| codes.iter().any(|start| code.starts_with(start)))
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
        .acquire_timeout(CONNECTION_PATIENCE)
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
        .after_connect(|connection, _| {
            Box::pin(
                async move { sqlx::raw_sql(SESSION_SETTINGS).execute(connection).await.map(drop) },
            )
        });
    Ok(pool.connect_lazy_with(options))
}

/// Fails on a standby too.
pub async fn check_writable(db: &PgPool) -> Result<(), Error> {
    sqlx::query("DELETE FROM grade_table WHERE false").execute(db).await?;
    Ok(())
}

/// Gives up on `query` soon, for a caller that only wants to know how things are.
pub async fn promptly<T>(query: impl Future<Output = Result<T, Error>>) -> Result<T, Error> {
    let outcome = tokio::time::timeout(PROBE_PATIENCE, query).await;
    outcome.map_err(|_| sqlx::Error::PoolTimedOut)?
}

/// For several reads in a row.
pub async fn connection(db: &PgPool) -> Result<PoolConnection<Postgres>, Error> {
    Ok(db.acquire().await?)
}

/// A transaction whose reads all see the database as of its first.
pub async fn snapshot(db: &PgPool) -> Result<Transaction, Error> {
    Ok(db.begin_with("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY").await?)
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
