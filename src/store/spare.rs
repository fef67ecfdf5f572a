//! A connection kept out of the pool between posts.
//!
//! The pool pings each connection that it gets back and hands out the one that has rested longest.
//! For a caller that posts case after case, that is a second round trip and a cold backend.

use std::{
    sync::{Mutex, MutexGuard, PoisonError},
    time::Instant,
};

use sqlx::{PgPool, Postgres, pool::PoolConnection};

use super::{Error, TRUSTED_REST};

#[derive(Debug, Default)]
pub struct Spare(Mutex<Option<(PoolConnection<Postgres>, Instant)>>);

impl Spare {
    pub async fn take_or_acquire(&self, db: &PgPool) -> Result<PoolConnection<Postgres>, Error> {
        let kept = self.slot().take().filter(|(_, since)| since.elapsed() < TRUSTED_REST);
        match kept {
            Some((connection, _)) => Ok(connection),
            None => Ok(db.acquire().await?),
        }
    }

    /// The connection's last statement must have succeeded.
    pub fn keep(&self, connection: PoolConnection<Postgres>) {
        *self.slot() = Some((connection, Instant::now()));
    }

    fn slot(&self) -> MutexGuard<'_, Option<(PoolConnection<Postgres>, Instant)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
