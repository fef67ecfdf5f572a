//! The one path of every upload: read, plan, place, store, report.

use std::{future::ready, sync::Arc};

use futures_util::FutureExt;
use serde::{Deserialize, Serialize};
use sqlx::PgPool;
use tokio::sync::oneshot;
use utoipa::IntoParams;

use super::{
    Error, Name, Projects, Report,
    cache::Turn,
    imports::{Conflict, Prune, guard_ids},
    library::Library,
    plan::{self, Draft, Plan},
    posts,
    session::{Session, Writing},
};
use crate::{
    case::Text,
    cluster::Placement,
    cpu,
    duplicates::Suspects,
    import::{self, Content, Input, Place},
    store::{self, Transaction, cases::StoredCase, changes::Event, commit},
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
        body: Vec<u8>,
        options: &UploadOptions,
    ) -> Result<Report, Error> {
        let (bytes, dry_run) = (body.len(), options.dry_run);
        let source = options.source.as_deref().filter(|source| !source.is_empty());
        let inputs = cpu::run(bytes, move || import::read_json(&body, source)).await?;

        if dry_run || !cpu::is_light(bytes) {
            return self
                .store_alone(name, inputs, bytes, Rules { dry_run, ..Rules::default() })
                .await;
        }
        posts::store(self, self.cache.slot(name), inputs).await
    }

    /// Brings a deleted case back as it last was. Any other is left as it is.
    pub async fn restore(&self, name: &Name, id: &str) -> Result<StoredCase, Error> {
        let project = self.find(name).await?;
        let StoredCase { version, deleted_at, .. } = self.latest_version(&project, id).await?;
        if deleted_at.is_some() {
            let (bytes, content) = (version.case.bytes(), Content::Case(version.case.into()));
            let input = Input {
                place: Place { position: 1, line: 1, part: None },
                id: Some(version.id),
                content,
            };
            self.store_alone(name, vec![input], bytes, Rules::default()).await?;
        }
        self.case(&project, id).await
    }

    /// Stores an upload of about `bytes` in a transaction of its own.
    pub(super) async fn store_alone(
        &self,
        name: &Name,
        inputs: Vec<Input>,
        bytes: usize,
        rules: Rules,
    ) -> Result<Report, Error> {
        let (db, turn) = (self.db.clone(), self.turn(name).await);
        let write = async move { store_locked(&db, turn, vec![inputs], bytes, &rules).await };
        Ok(self.see_through(write).await?.remove(0))
    }
}

#[derive(Debug, Default)]
pub(super) struct Rules {
    pub dry_run: bool,
    /// Whether to refuse an upload that seems to reuse stored ids for other cases.
    pub guards_ids: bool,
    pub prune: Option<Prune>,
}

impl Rules {
    fn plan(
        &self,
        library: &Library,
        inputs: Vec<Input>,
        stored: &[StoredCase],
    ) -> Result<(Plan, Draft), Conflict> {
        let missing = self
            .prune
            .as_ref()
            .map(|prune| prune.missing(library, &inputs, self.dry_run))
            .transpose()?;
        let (mut plan, mut draft) = plan::plan(library, inputs, stored);
        if self.guards_ids {
            guard_ids(&plan, stored)?;
        }
        // An upload whose every input is rejected changes nothing.
        if let Some(missing) = missing.filter(|_| draft.report.failure().is_none()) {
            let (numbers, ids): (Vec<_>, Vec<_>) = missing.into_iter().unzip();
            plan.deleted.extend(numbers);
            draft.report.deleted += ids.len();
            draft.report.pruned = Some(ids);
        }
        Ok((plan, draft))
    }
}

/// Stores uploads of about `bytes` each, one after another, in one transaction.
pub(super) async fn store_locked(
    db: &PgPool,
    turn: Turn,
    uploads: Vec<Vec<Input>>,
    bytes: usize,
    rules: &Rules,
) -> Result<Vec<Report>, Error> {
    let Session { tx, mut library, mut is_new } = Session::open_or_create(db, turn).await?;
    let (project, dry_run) = (library.project, rules.dry_run);
    let (mut reports, mut has_written) = (Vec::new(), false);
    let mut writing = ready(Ok(tx)).boxed();
    for inputs in uploads {
        let mut tx = writing.await?;
        let stored =
            store::cases::load(&mut *tx, project, &plan::known_cases(&library, &inputs)).await?;
        let bytes = bytes + stored.iter().map(|stored| stored.version.case.bytes()).sum::<usize>();
        let bytes = if rules.prune.is_some() { cpu::HEAVY } else { bytes };
        let (plan, draft) = cpu::run(bytes, || rules.plan(&library, inputs, &{ stored })).await?;
        let is_empty =
            plan.versions.is_empty() && plan.touched.is_empty() && plan.deleted.is_empty();
        cpu::run(plan.deleted.len() * cpu::BYTES_PER_MOVE, || library.delete(&plan.deleted)).await;
        let plan = Arc::new(plan);
        let rounds;
        (writing, rounds) = if dry_run {
            (ready(Ok(tx)).boxed(), cpu::run(bytes, || library.apply(&plan.versions, |_| ())).await)
        } else {
            has_written |= !is_empty;
            place_and_store(tx, &mut library, &plan, bytes).await
        };
        for suspects in rounds {
            writing = judge(writing, &mut library, &suspects).await?;
        }
        let new_project = !is_empty && std::mem::take(&mut is_new);
        let report = cpu::run(bytes, || draft.finish(&library)).await;
        reports.push(Report { new_project, dry_run, ..report });
    }
    if has_written {
        library.commit(writing, Event::Uploaded).await?;
    } else {
        writing.await?;
    }
    Ok(reports)
}

/// PostgreSQL stores the text while the clusters are computed, and the placements as soon as they are.
async fn place_and_store<'a>(
    mut tx: Transaction,
    library: &mut Library,
    plan: &'a Arc<Plan>,
    bytes: usize,
) -> (Writing, Vec<Suspects<'a>>) {
    let (project, to_store) = (library.project, plan.clone());
    let (placed, placements) = oneshot::channel::<Vec<_>>();
    let storing = tokio::spawn(async move {
        store::cases::delete(&mut tx, project, &to_store.deleted).await?;
        store::cases::touch(&mut tx, project, &to_store.touched).await?;
        store::cases::retire(&mut tx, project, &to_store.replaced).await?;
        commit::copy_versions(&mut tx, project, &{ to_store }.versions).await?;
        let placements = placements.await.map_err(|_| Error::Panicked)?;
        commit::copy_placements(&mut tx, project, &placements).await?;
        Ok::<_, Error>(tx)
    });
    let on_placed = |placements: &[Placement]| {
        let numbers = plan.versions.iter().map(|version| version.number);
        drop(placed.send(numbers.zip(placements.iter().copied()).collect()));
    };
    let rounds = cpu::run(bytes, || library.apply(&plan.versions, on_placed)).await;
    (storing.map(|joined| joined.map_err(|_| Error::Panicked)?).boxed(), rounds)
}

/// Waits for the database only if the upload does not have all the suspected texts.
async fn judge(
    mut writing: Writing,
    library: &mut Library,
    suspects: &Suspects<'_>,
) -> Result<Writing, Error> {
    let (missing, mut fetched) = (library.duplicates.to_fetch(suspects, &[]), Vec::new());
    if !missing.is_empty() {
        let mut tx = writing.await?;
        fetched = store::cases::texts(&mut *tx, library.project, &missing).await?;
        writing = ready(Ok(tx)).boxed();
    }
    let bytes = suspects.bytes() + fetched.iter().map(Text::bytes).sum::<usize>();
    cpu::run(bytes, || library.duplicates.judge(suspects, &{ fetched })).await;
    Ok(writing)
}
