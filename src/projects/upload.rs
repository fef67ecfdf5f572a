//! The one path of every upload: read, plan, place, store, report.
//!
//! Small uploads of new cases are the common call. They are planned on the cached library, and all
//! that are waiting are stored by one statement that fails if the cache was stale. Everything else,
//! and what that statement refuses, goes through a session that locks the project first.

use std::sync::{Arc, PoisonError};

use serde::{Deserialize, Serialize};
use sqlx::PgPool;
use tokio::sync::oneshot;
use utoipa::IntoParams;

use super::{
    Error, Name, Projects, Report,
    cache::{Slot, Turn},
    library::Library,
    plan::{self, Plan},
    session::Session,
};
use crate::{
    cpu,
    import::{self, Input},
    store::{
        self, Transaction,
        commit::{self, Kind},
    },
};

/// More posts than this in one commit would keep the first waiting too long.
const POSTS_PER_COMMIT: usize = 128;

#[derive(Clone, Debug, Default, Serialize, Deserialize, IntoParams)]
#[serde(default, deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct UploadOptions {
    /// Answer as usual, but store nothing.
    pub dry_run: bool,
    /// Put `source:` before each id, to keep apart systems that count alike.
    pub source: Option<String>,
}

/// A small upload, waiting to share a commit.
#[derive(Debug)]
pub(super) struct Post {
    inputs: Vec<Input>,
    reply: oneshot::Sender<Result<Report, Error>>,
}

impl Projects {
    /// Stores the cases in `body`, creating the project if need be.
    pub async fn upload(
        &self,
        name: &Name,
        body: impl AsRef<[u8]>,
        options: &UploadOptions,
    ) -> Result<Report, Error> {
        let (bytes, dry_run) = (body.as_ref().len(), options.dry_run);
        let source = options.source.as_deref().filter(|source| !source.is_empty());
        let inputs = cpu::run(bytes, move || import::read_json(body.as_ref(), source)).await;
        let inputs = inputs.map_err(|error| Error::Import(Arc::new(error)))?;

        let (db, slot) = (self.db.clone(), self.cache.slot(name));
        if dry_run || !cpu::is_light(bytes) {
            let task = async move {
                store_locked(&db, slot.lock().await, vec![inputs], bytes, dry_run).await
            };
            let mut reports = self.writes.spawn(task).await.map_err(|_| Error::Panicked)??;
            return Ok(reports.remove(0));
        }
        let (reply, report) = oneshot::channel();
        slot.posts.lock().unwrap_or_else(PoisonError::into_inner).push(Post { inputs, reply });
        self.writes.spawn(store_posts(db, slot));
        report.await.map_err(|_| Error::Panicked)?
    }
}

/// Stores the posts that are waiting once it is this task's turn, unless an earlier task has.
async fn store_posts(db: PgPool, slot: Arc<Slot>) {
    let mut turn = slot.lock().await;
    let posts: Vec<Post> = {
        let mut waiting = turn.slot.posts.lock().unwrap_or_else(PoisonError::into_inner);
        let count = waiting.len().min(POSTS_PER_COMMIT);
        waiting.drain(..count).collect()
    };
    if posts.is_empty() {
        return;
    }
    let (uploads, replies): (Vec<_>, Vec<_>) =
        posts.into_iter().map(|post| (post.inputs, post.reply)).unzip();
    let reports = match append(&db, &mut turn, &uploads).await.transpose() {
        Some(reports) => reports,
        None => store_locked(&db, turn, uploads, 0, false).await,
    };
    // A client that has left needs no answer.
    match reports {
        Ok(reports) => replies
            .into_iter()
            .zip(reports)
            .for_each(|(reply, report)| drop(reply.send(Ok(report)))),
        Err(error) => replies.into_iter().for_each(|reply| drop(reply.send(Err(error.clone())))),
    }
}

/// Stores uploads of new cases without a lock. `None` means that they need one.
async fn append(
    db: &PgPool,
    turn: &mut Turn,
    uploads: &[Vec<Input>],
) -> Result<Option<Vec<Report>>, Error> {
    let Some(library) = turn.as_mut().filter(|library| library.uncommitted().is_empty()) else {
        return Ok(None);
    };
    let (mut new_cases, mut reports) = (Vec::new(), Vec::new());
    for inputs in uploads {
        if !plan::known_cases(library, inputs).is_empty() {
            return Ok(None);
        }
        let (Plan { versions, .. }, draft) = plan::plan(library, inputs.clone(), &[]);
        let placements = library.apply(&versions);
        new_cases.extend(versions.into_iter().zip(placements));
        reports.push(draft.finish(library));
    }
    if new_cases.is_empty() {
        return Ok(None);
    }
    let change = library.change(Kind::Upload);
    match commit::write(db, &change, &new_cases).await {
        Ok(true) => library.mark_committed(change.after_seq + 1),
        Ok(false) => return Ok(None),
        Err(error) => {
            // The commit may have happened or not.
            **turn = None;
            return Err(error.into());
        }
    }
    Ok(Some(reports))
}

/// Stores uploads of about `bytes` each, one after another, in one transaction.
async fn store_locked(
    db: &PgPool,
    turn: Turn,
    uploads: Vec<Vec<Input>>,
    bytes: usize,
    dry_run: bool,
) -> Result<Vec<Report>, Error> {
    let Session { mut tx, mut library, mut is_new } = Session::open_or_create(db, turn).await?;
    let (project, mut reports, mut has_written) = (library.project, Vec::new(), false);
    for inputs in uploads {
        let stored =
            store::cases::load(&mut *tx, project, &plan::known_cases(&library, &inputs)).await?;
        let bytes = bytes + stored.iter().map(|stored| stored.version.case.bytes()).sum::<usize>();
        let (plan, draft) = cpu::run(bytes, || plan::plan(&library, inputs, &{ stored })).await;
        let is_empty = plan.versions.is_empty() && plan.touched.is_empty();
        if dry_run {
            cpu::run(bytes, || library.apply(&plan.versions)).await;
        } else {
            tx = place_and_store(tx, &mut library, plan, bytes).await?;
            has_written |= !is_empty;
        }
        let new_project = !is_empty && std::mem::take(&mut is_new);
        reports.push(Report { new_project, dry_run, ..draft.finish(&library) });
    }
    if has_written {
        let change = cpu::run(bytes, || library.change(Kind::Upload)).await;
        library.commit(tx, &change).await?;
    }
    Ok(reports)
}

/// PostgreSQL stores the text while the clusters are computed.
async fn place_and_store(
    mut tx: Transaction,
    library: &mut Library,
    plan: Plan,
    bytes: usize,
) -> Result<Transaction, Error> {
    let (project, plan) = (library.project, Arc::new(plan));
    let to_store = plan.clone();
    let storing = tokio::spawn(async move {
        store::cases::touch(&mut tx, project, &to_store.touched).await?;
        store::cases::retire(&mut tx, project, &to_store.replaced).await?;
        commit::copy_versions(&mut tx, project, &to_store.versions).await?;
        Ok::<_, store::Error>(tx)
    });
    let placements = cpu::run(bytes, || library.apply(&plan.versions)).await;
    let mut tx = storing.await.map_err(|_| Error::Panicked)??;
    commit::copy_placements(&mut tx, project, &plan.versions, &placements).await?;
    Ok(tx)
}
