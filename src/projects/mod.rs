//! What happens to projects and their cases.
//!
//! Each project has one writer at a time in this process, and one at a time across processes. A
//! write is answered only after its commit, and once begun runs in a task of its own, so a client
//! that hangs up cannot stop it half-way. Lists are read from SQL and never wait for a writer.

mod backup;
mod blocks;
mod cache;
mod curate;
mod decisions;
mod export;
mod imports;
mod library;
mod matches;
mod modules;
mod name;
mod plan;
mod posts;
mod regroup;
mod report;
mod session;
mod settings;
mod summary;
mod upload;
mod variants;
mod view;

use std::{io, sync::Arc};

pub use decisions::Choice;
pub use export::Content as ExportContent;
pub use imports::ImportOptions;
pub use matches::{Finding, Match};
pub use name::Name;
pub use regroup::{Advice, Regrouping};
pub use report::{Outcome, Report, Status};
use serde_json::{Map, Value};
pub use settings::{InvalidSettings, Settings};
use sqlx::PgPool;
pub use summary::{Growth, Period};
use tokio_util::task::TaskTracker;
use tracing::Instrument;
pub use upload::UploadOptions;
pub use variants::Family;
pub use view::CaseView;

use self::{
    backup::InvalidBackup,
    cache::{Cache, Turn, discard},
    curate::InvalidDecision,
    imports::Conflict,
    session::{Current, Session},
};
use crate::{
    case,
    cluster::{ClusterId, Placement, SharedWord},
    duplicates::DecisionId,
    import,
    store::{self, cases::StoredCase, changes::Event, projects::ProjectRow},
};

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no project named `{0}`: post a case to it, or list the projects")]
    NoSuchProject(Name),
    #[error(
        "there is already a project named `{0}`: restore under another name, or delete it first"
    )]
    Exists(Name),
    #[error("the project has no case with the id `{0}`")]
    NoSuchCase(String),
    #[error("the project has no cluster {}", .0.0)]
    NoSuchCluster(ClusterId),
    #[error("the project has no decision {}", .0.0)]
    NoSuchDecision(DecisionId),
    #[error(transparent)]
    Settings(#[from] InvalidSettings),
    #[error(transparent)]
    Decision(#[from] InvalidDecision),
    #[error(transparent)]
    Conflict(#[from] Conflict),
    #[error("the work was stopped, or the project's settings changed meanwhile")]
    Interrupted,
    #[error(transparent)]
    Import(Arc<import::Error>),
    #[error(transparent)]
    Draft(case::Error),
    #[error(transparent)]
    Backup(#[from] InvalidBackup),
    #[error("{}", crate::export::Error::TooManyRows)]
    TooManyRows,
    #[error("the service cannot write a temporary file, and its disk may be full: try again later")]
    Disk(Arc<io::Error>),
    #[error(transparent)]
    Store(#[from] store::Error),
    #[error("the write failed unexpectedly")]
    Panicked,
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        Self::Store(error.into())
    }
}

impl From<import::Error> for Error {
    fn from(error: import::Error) -> Self {
        Self::Import(Arc::new(error))
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Disk(Arc::new(error))
    }
}

impl Error {
    pub fn code(&self) -> &'static str {
        match self {
            Self::NoSuchProject(_) => "no_such_project",
            Self::NoSuchCase(_) => "no_such_case",
            Self::NoSuchCluster(_) => "no_such_cluster",
            Self::NoSuchDecision(_) => "no_such_decision",
            Self::Settings(_) => "invalid_settings",
            Self::Decision(_) => "invalid_body",
            Self::Conflict(conflict) => conflict.code(),
            Self::Draft(error) => error.code(),
            Self::Interrupted => "interrupted",
            Self::Import(error) => error.code(),
            Self::Store(error) if error.is_temporary() => "database_unavailable",
            Self::TooManyRows => "too_many_rows",
            Self::Exists(_) => "project_exists",
            Self::Backup(_) => "invalid_backup",
            Self::Disk(_) => "disk_unavailable",
            Self::Store(_) | Self::Panicked => "internal",
        }
    }
}

#[derive(Debug)]
pub struct Project {
    pub row: ProjectRow,
    pub settings: Settings,
}

impl Project {
    fn named(name: &Name, found: Option<ProjectRow>) -> Result<Self, Error> {
        found.ok_or_else(|| Error::NoSuchProject(name.clone()))?.try_into()
    }
}

impl TryFrom<ProjectRow> for Project {
    type Error = Error;

    fn try_from(row: ProjectRow) -> Result<Self, Error> {
        let settings = serde_json::from_str(&row.settings).map_err(sqlx::Error::decode)?;
        Ok(Self { row, settings })
    }
}

#[derive(Clone, Debug)]
pub struct Projects {
    db: PgPool,
    spare: Arc<store::Spare>,
    cache: Arc<Cache>,
    writes: TaskTracker,
}

impl Projects {
    /// Projects stay in memory up to about `cache_bytes`. Writes run as tasks of `writes`.
    pub fn new(db: PgPool, cache_bytes: usize, writes: TaskTracker) -> Self {
        Self { db, spare: Arc::default(), cache: Arc::new(Cache::new(cache_bytes)), writes }
    }

    pub fn db(&self) -> &PgPool {
        &self.db
    }

    /// How many projects are in memory, and about how many bytes they take.
    pub fn in_memory(&self) -> (usize, usize) {
        self.cache.size()
    }

    pub async fn find(&self, name: &Name) -> Result<Project, Error> {
        Project::named(name, store::projects::find(&self.db, name).await?)
    }

    /// Replaces the settings, creating the project if need be, and says whether it did.
    pub async fn put(
        &self,
        name: &Name,
        settings: Map<String, Value>,
    ) -> Result<(Project, bool), Error> {
        let settings = Settings::default().with(settings)?;
        let _turn = self.turn(name).await;
        let mut tx = self.db.begin().await?;
        let (row, is_new) = store::projects::lock_or_create(&mut tx, name).await?;
        Ok((configure(tx, row.try_into()?, settings).await?, is_new))
    }

    pub async fn patch(&self, name: &Name, changes: Map<String, Value>) -> Result<Project, Error> {
        let _turn = self.turn(name).await;
        let mut tx = self.db.begin().await?;
        let project = lock(&mut tx, name).await?;
        let settings = project.settings.with(changes)?;
        configure(tx, project, settings).await
    }

    pub async fn delete(&self, name: &Name) -> Result<(), Error> {
        let mut turn = self.turn(name).await;
        let mut tx = self.db.begin().await?;
        let project = lock(&mut tx, name).await?;
        store::projects::delete(&mut tx, project.row.id).await?;
        tx.commit().await?;
        discard(turn.take());
        Ok(())
    }

    pub async fn case(&self, project: &Project, id: &str) -> Result<StoredCase, Error> {
        let live = Some(self.latest_version(project, id).await?)
            .filter(|stored| stored.deleted_at.is_none());
        live.ok_or_else(|| Error::NoSuchCase(id.to_owned()))
    }

    /// The latest version of a case, even a deleted one.
    pub async fn latest_version(&self, project: &Project, id: &str) -> Result<StoredCase, Error> {
        let stored = store::cases::find(&self.db, project.row.id, id).await?;
        stored.ok_or_else(|| Error::NoSuchCase(id.to_owned()))
    }

    pub async fn delete_case(&self, name: &Name, id: String) -> Result<(), Error> {
        self.in_session(name, async move |mut session| {
            let (number, _) = session.library.find(&id).ok_or(Error::NoSuchCase(id))?;
            store::cases::delete(&mut session.tx, session.library.project, &[number]).await?;
            session.library.delete(&[number]);
            session.commit(Event::Deleted).await
        })
        .await
    }

    /// Why a case is in its cluster.
    pub async fn explain(
        &self,
        name: &Name,
        id: String,
    ) -> Result<(Placement, Vec<SharedWord>), Error> {
        let library = self.library(name).await?;
        let (number, placement) = library.find(&id).ok_or(Error::NoSuchCase(id))?;
        Ok((placement, library.index().shared_words(number)))
    }

    /// Reads the large projects that are in use, so that their next posts need not wait for that.
    pub async fn warm_up(&self) -> Result<(), Error> {
        for name in store::projects::busy(&self.db).await? {
            if self.cache.is_half_full() {
                break;
            }
            if let Ok(name) = name.try_into() {
                self.library(&name).await?;
            }
        }
        Ok(())
    }

    /// The project in memory, which this instance's writers wait for. A long reading is not wasted
    /// on a client that leaves.
    async fn library(&self, name: &Name) -> Result<Current, Error> {
        let (db, turn) = (self.db.clone(), self.turn(name).await);
        let reading = tokio::spawn(async move { Current::read(&db, turn).await }.in_current_span());
        reading.await.map_err(|_| Error::Panicked)?
    }

    /// Runs `work` as the only writer of an existing project.
    async fn in_session<T, F>(
        &self,
        name: &Name,
        work: impl FnOnce(Session) -> F + Send + 'static,
    ) -> Result<T, Error>
    where
        T: Send + 'static,
        F: Future<Output = Result<T, Error>> + Send,
    {
        let (db, turn) = (self.db.clone(), self.turn(name).await);
        self.see_through(async move { work(Session::open(&db, turn).await?).await }).await
    }

    /// Writers wait here, where they hold no connection and leave with their clients.
    async fn turn(&self, name: &Name) -> Turn {
        self.cache.slot(name).lock().await
    }

    /// Finishes `write` even if its client leaves.
    async fn see_through<T: Send + 'static>(
        &self,
        write: impl Future<Output = Result<T, Error>> + Send + 'static,
    ) -> Result<T, Error> {
        self.writes.spawn(write.in_current_span()).await.map_err(|_| Error::Panicked)?
    }
}

/// A transaction that sees the project as it is now, for as long as it lasts.
async fn snapshot(db: &PgPool, name: &Name) -> Result<(store::Transaction, Project), Error> {
    let mut tx = store::snapshot(db).await?;
    let row = store::projects::find(&mut *tx, name).await?;
    Ok((tx, Project::named(name, row)?))
}

async fn lock(tx: &mut store::Transaction, name: &Name) -> Result<Project, Error> {
    Project::named(name, store::projects::lock(tx, name).await?)
}

/// Stored cases keep their clusters. Writers notice the new settings and rebuild their caches.
async fn configure(
    mut tx: store::Transaction,
    mut project: Project,
    settings: Settings,
) -> Result<Project, Error> {
    let json = serde_json::to_string(&settings).map_err(sqlx::Error::decode)?;
    if json != project.row.settings {
        let affects_clusters = settings.clustering != project.settings.clustering;
        project = store::projects::set_settings(&mut tx, project.row.id, &json, affects_clusters)
            .await?
            .try_into()?;
    }
    tx.commit().await?;
    Ok(project)
}
