//! Sole access to a project across all processes, with its library brought up to date.

use std::{
    future::ready,
    ops::{Deref, DerefMut},
};

use futures_util::{FutureExt, TryFutureExt, future::BoxFuture};
use sqlx::PgPool;

use super::{
    Error, Project,
    cache::{Turn, discard},
    library::Library,
};
use crate::{
    case::CaseNumber,
    cpu,
    store::{self, Transaction, changes::Event, projects::ProjectRow},
};

/// Bounds the text in memory while a library is read.
const CASES_PER_READ: usize = 20_000;

/// A transaction that may still be busy.
pub(super) type Writing = BoxFuture<'static, Result<Transaction, Error>>;

/// Dropping it rolls the transaction back.
pub(super) struct Session {
    pub tx: Transaction,
    pub library: Current,
    pub is_new: bool,
}

impl Session {
    pub async fn open(db: &PgPool, turn: Turn) -> Result<Self, Error> {
        Self::begin(db, turn, false).await
    }

    /// A project created here exists only if the session commits.
    pub async fn open_or_create(db: &PgPool, turn: Turn) -> Result<Self, Error> {
        Self::begin(db, turn, true).await
    }

    async fn begin(db: &PgPool, mut turn: Turn, may_create: bool) -> Result<Self, Error> {
        let mut has_read_ahead = false;
        loop {
            let (mut tx, name) = (db.begin().await?, &turn.slot.name);
            let (project, is_new) = if may_create {
                let (row, is_new) = store::projects::lock_or_create(&mut tx, name).await?;
                (row.try_into()?, is_new)
            } else {
                (super::lock(&mut tx, name).await?, false)
            };
            if is_new || has_read_ahead || turn.as_ref().is_some_and(|cached| cached.fits(&project))
            {
                let library = Current::catch_up(&mut tx, turn, &project).await?;
                return Ok(Self { tx, library, is_new });
            }
            // Other instances must not wait while the whole project is read.
            tx.rollback().await?;
            let mut tx = store::snapshot(db).await?;
            if let Some(row) = store::projects::find(&mut *tx, name).await? {
                turn = Current::catch_up(&mut tx, turn, &row.try_into()?).await?.0;
            }
            has_read_ahead = true;
        }
    }

    /// Stores what has been done to the library, whose cases and placements must be written already.
    pub async fn commit(self, event: Event) -> Result<(), Error> {
        self.library.commit(ready(Ok(self.tx)).boxed(), event).await
    }
}

/// A turn whose library is in memory.
pub(super) struct Current(Turn);

impl Current {
    /// For reading only. It takes no lock, so other instances may go on.
    pub async fn read(db: &PgPool, turn: Turn) -> Result<Self, Error> {
        let (mut tx, project) = super::snapshot(db, &turn.slot.name).await?;
        Self::catch_up(&mut tx, turn, &project).await
    }

    async fn catch_up(
        tx: &mut Transaction,
        mut turn: Turn,
        project: &Project,
    ) -> Result<Self, Error> {
        let row = &project.row;
        // Taken out, so that a failure part-way leaves no cache.
        let cached = turn.take_if(|cached| cached.fits(project));
        discard(turn.take());
        let (mut library, mut stale) = match cached {
            Some(library) if library.seq == row.seq => (library, Vec::new()),
            Some(library) => {
                let changed = store::changes::cases_since(tx, row.id, library.seq).await?;
                (library, changed)
            }
            None => {
                (Library::empty(project), (0..row.counts.next_case.0).map(CaseNumber).collect())
            }
        };
        library.settings.timezone = project.settings.timezone;
        stale.extend(library.uncommitted());
        stale.sort_unstable();
        stale.dedup();

        cpu::run(stale.len() * cpu::BYTES_PER_MOVE, || {
            library.forget(&stale, row.counts.next_cluster);
        })
        .await;
        let mut library = reread(tx, library, &stale, row).await?;
        if library.seq < row.seq {
            for link in store::duplicates::links_since(tx, row.id, library.seq).await? {
                library.duplicates.restore_link(link);
            }
            for (id, decision) in store::decisions::since(tx, row.id, library.seq).await? {
                library.duplicates.decide(id, decision);
            }
        }
        cpu::run(library.backlog(), || library.mark_current(row)).await;
        *turn = Some(library);
        Ok(Self(turn))
    }

    /// Logs what is uncommitted and commits. If that fails it may still have happened, so the cache goes.
    pub async fn commit(mut self, writing: Writing, event: Event) -> Result<(), Error> {
        let change = &cpu::run(self.backlog(), || self.change(event)).await;
        let (library, mut tx) = (self.0.take(), writing.await?);
        let is_next = store::commit::write(&mut *tx, change, &[]).await?;
        assert!(is_next, "the project is locked");
        tx.commit().await?;
        *self.0 = library;
        self.confirm(change);
        Ok(())
    }
}

/// Fetches each part while the one before is being restored.
async fn reread(
    tx: &mut Transaction,
    library: Library,
    numbers: &[CaseNumber],
    row: &ProjectRow,
) -> Result<Library, Error> {
    let (mut restoring, next_case) = (ready(Ok(library)).boxed(), row.counts.next_case);
    for numbers in numbers.chunks(CASES_PER_READ) {
        let cases = store::cases::load(&mut **tx, row.id, numbers).await?;
        let mut library = restoring.await?;
        let restore = tokio::spawn(async move {
            let bytes = cases.iter().map(|case| case.version.case.bytes()).sum();
            cpu::run(bytes, || library.restore(&{ cases }, next_case)).await;
            library
        });
        restoring = restore.map_err(|_| Error::Panicked).boxed();
    }
    restoring.await
}

impl Deref for Current {
    type Target = Library;

    fn deref(&self) -> &Library {
        self.0.as_ref().expect("catching up leaves a library")
    }
}

impl DerefMut for Current {
    fn deref_mut(&mut self) -> &mut Library {
        self.0.as_mut().expect("catching up leaves a library")
    }
}
