//! Sole access to a project across all processes, with its library brought up to date.

use std::ops::{Deref, DerefMut};

use sqlx::PgPool;

use super::{Error, Project, cache::Turn, library::Library};
use crate::{
    case::CaseNumber,
    cpu,
    store::{self, Transaction, changes::Event, commit::Change},
};

/// Bounds the text in memory while a library is read.
const CASES_PER_READ: usize = 20_000;

/// Dropping it rolls the transaction back.
pub(super) struct Session {
    pub tx: Transaction,
    pub library: Current,
    pub is_new: bool,
}

impl Session {
    pub async fn open(db: &PgPool, turn: Turn) -> Result<Self, Error> {
        let mut tx = db.begin().await?;
        let project = super::lock(&mut tx, &turn.slot.name).await?;
        let library = Current::catch_up(&mut tx, turn, &project).await?;
        Ok(Self { tx, library, is_new: false })
    }

    /// A project created here exists only if the session commits.
    pub async fn open_or_create(db: &PgPool, turn: Turn) -> Result<Self, Error> {
        let mut tx = db.begin().await?;
        let (row, is_new) = store::projects::lock_or_create(&mut tx, &turn.slot.name).await?;
        let library = Current::catch_up(&mut tx, turn, &row.try_into()?).await?;
        Ok(Self { tx, library, is_new })
    }

    /// Stores what has been done to the library, whose cases and placements must be written already.
    pub async fn commit(mut self, event: Event) -> Result<(), Error> {
        let change = cpu::run(self.library.backlog(), || self.library.change(event)).await;
        self.library.commit(self.tx, &change).await
    }
}

/// A turn whose library is in memory.
pub(super) struct Current(Turn);

impl Current {
    async fn catch_up(
        tx: &mut Transaction,
        mut turn: Turn,
        project: &Project,
    ) -> Result<Self, Error> {
        let row = &project.row;
        let fits = |cached: &Library| {
            cached.project == row.id && cached.settings == project.settings && cached.seq <= row.seq
        };
        // Taken out, so that a failure part-way leaves no cache.
        let (mut library, mut stale) = match turn.take().filter(fits) {
            Some(library) if library.seq == row.seq => (library, Vec::new()),
            Some(library) => {
                let changed = store::changes::cases_since(tx, row.id, library.seq).await?;
                (library, changed)
            }
            None => {
                (Library::empty(project), (0..row.counts.next_case.0).map(CaseNumber).collect())
            }
        };
        stale.extend(library.uncommitted());
        stale.sort_unstable();
        stale.dedup();

        cpu::run(stale.len() * cpu::BYTES_PER_MOVE, || {
            library.forget(&stale, row.counts.next_cluster);
        })
        .await;
        for numbers in stale.chunks(CASES_PER_READ) {
            let cases = store::cases::load(&mut **tx, row.id, numbers).await?;
            let bytes = cases.iter().map(|case| case.version.case.bytes()).sum();
            cpu::run(bytes, || library.restore(&cases, row.counts.next_case)).await;
        }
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

    /// Logs `change` and commits. If that fails it may still have happened, so the cache goes.
    async fn commit(mut self, mut tx: Transaction, change: &Change) -> Result<(), Error> {
        let library = self.0.take();
        let is_next = store::commit::write(&mut *tx, change, &[]).await?;
        assert!(is_next, "the project is locked");
        tx.commit().await?;
        *self.0 = library;
        self.confirm(change);
        Ok(())
    }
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
