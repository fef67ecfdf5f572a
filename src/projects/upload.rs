//! The one path of every upload: read, plan, place, store, report.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sqlx::PgPool;
use utoipa::IntoParams;

use super::{
    Error, Name, Projects, Report,
    cache::Turn,
    library::Library,
    plan::{self, Plan},
    posts,
    session::Session,
};
use crate::{
    cpu,
    import::{self, Input},
    store::{self, Transaction, changes::Event, commit},
};

#[derive(Clone, Debug, Default, Serialize, Deserialize, IntoParams)]
#[serde(default, deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct UploadOptions {
    /// Answer as usual, but store nothing.
    pub dry_run: bool,
    /// Put `source:` before each id, to keep apart systems that count alike.
    pub source: Option<String>,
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
        let inputs = cpu::run(bytes, move || import::read_json(body.as_ref(), source)).await?;

        let slot = self.cache.slot(name);
        if dry_run || !cpu::is_light(bytes) {
            let db = self.db.clone();
            let task = async move {
                store_locked(&db, slot.lock().await, vec![inputs], bytes, dry_run).await
            };
            let mut reports = self.writes.spawn(task).await.map_err(|_| Error::Panicked)??;
            return Ok(reports.remove(0));
        }
        posts::store(self, slot, inputs).await
    }
}

/// Stores uploads of about `bytes` each, one after another, in one transaction.
pub(super) async fn store_locked(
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
        let change = cpu::run(bytes, || library.change(Event::Uploaded)).await;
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
    let placements: Vec<_> =
        plan.versions.iter().map(|version| version.number).zip(placements).collect();
    commit::copy_placements(&mut tx, project, &placements).await?;
    Ok(tx)
}
