//! Clusters a whole project afresh. The long part runs without the lock, so posts go on meanwhile.

use std::{cmp::Reverse, collections::BTreeMap, ops::ControlFlow};

use serde::Serialize;
use utoipa::ToSchema;

use super::{Error, Name, Project, Projects, session::Session};
use crate::{
    case::CaseNumber,
    cluster::{ClusterId, Index, Move, Placement},
    cpu,
    store::{self, cases::Version, changes::Event, projects::Drift},
    watcher::Watcher,
};

const CASES_PER_READ: u32 = 10_000;
const FLOWS_SHOWN: usize = 1000;
/// Fewer cases than this would be placed one by one again.
const LEAST_WORTH_REGROUPING: u32 = 40;

/// Why regrouping would help.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = RegroupAdvice)]
pub enum Advice {
    /// The stored cases were placed under other settings.
    SettingsChanged,
    /// A third or more of the cases were placed one by one, which finds clusters less well.
    PlacedOneByOne,
}

impl Advice {
    pub fn of(drift: Drift, cases: u32) -> Option<Self> {
        let placed_alone = drift.placed_alone.min(cases);
        if drift.settings_changed && cases > 0 {
            Some(Self::SettingsChanged)
        } else {
            (placed_alone >= LEAST_WORTH_REGROUPING.max(cases / 3)).then_some(Self::PlacedOneByOne)
        }
    }
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = RegroupReport)]
pub struct Regrouping {
    pub dry_run: bool,
    /// How many cases changed cluster.
    pub moved: usize,
    pub clusters_before: usize,
    pub clusters: usize,
    /// How many cases went from which cluster to which: the 1000 largest.
    pub flows: Vec<Flow>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Flow {
    pub from: ClusterId,
    pub to: ClusterId,
    pub cases: usize,
    /// Whether `from` is left without cases. Its id then leads to where most of them went.
    pub dissolves: bool,
    /// The name of `to`, if it is a new cluster.
    #[schema(required)]
    pub new_cluster: Option<String>,
}

impl Projects {
    /// `progress` hears the share done, and may stop the work before anything has changed.
    pub async fn regroup(
        &self,
        name: &Name,
        dry_run: bool,
        progress: impl Fn(f32) -> ControlFlow<()>,
    ) -> Result<Regrouping, Error> {
        let go_on = |done| progress(done).continue_value().ok_or(Error::Interrupted);
        let project = self.find(name).await?;
        let versions = self.live_versions(&project).await?;
        go_on(0.3)?;
        let settings = project.settings.clustering.clone();
        let cluster = move |_: Watcher| {
            let arrivals: Vec<_> = versions.iter().map(Version::arrival).collect();
            let placements = Index::new(settings).place(&arrivals);
            versions.iter().map(|version| version.number).zip(placements).collect::<Vec<_>>()
        };
        let fresh = cpu::aside(cluster).await;
        go_on(0.8)?;
        self.in_session(name, async move |session| adopt(session, &project, &fresh, dry_run).await)
            .await
    }

    /// Read page by page, so they may include writes from after `project` was read.
    pub async fn live_versions(&self, project: &Project) -> Result<Vec<Version>, Error> {
        let mut versions: Vec<Version> = Vec::new();
        loop {
            let after = versions.last().map(|last| last.number);
            let page = store::cases::list(&self.db, project.row.id, after, CASES_PER_READ).await?;
            versions.extend(page.items.into_iter().map(|stored| stored.version));
            if !page.has_more {
                return Ok(versions);
            }
        }
    }
}

async fn adopt(
    mut session: Session,
    read: &Project,
    fresh: &[(CaseNumber, Placement)],
    dry_run: bool,
) -> Result<Regrouping, Error> {
    let Session { tx, library, .. } = &mut session;
    if library.project != read.row.id || library.settings != read.settings {
        return Err(Error::Interrupted);
    }
    let late = store::changes::cases_since(tx, library.project, read.row.seq).await?;
    let named = store::clusters::named(tx, library.project).await?;
    let (clusters_before, first_new) = (library.index().clusters(), library.index().next_cluster());
    let (moves, mut flows) = cpu::run(fresh.len() * cpu::BYTES_PER_MOVE, || {
        let moves = library.rearrange(|index| index.regroup(fresh, &late, &named));
        let flows = flows(library.index(), &moves, first_new);
        (moves, flows)
    })
    .await;
    let (changed, clusters) =
        (flows.iter().map(|flow| flow.cases).sum(), library.index().clusters());

    if !dry_run {
        // Smallest first, so that each dissolved cluster ends up with its largest flow.
        let dissolved = flows.iter().rev().filter(|flow| flow.dissolves);
        let redirects: BTreeMap<_, _> = dissolved.map(|flow| (flow.from, flow.to)).collect();
        store::clusters::redirect(tx, library.project, &Vec::from_iter(redirects)).await?;
        library.drift = Drift::default();
        session.commit_moves(&moves, Event::Regrouped { moved: changed }).await?;
    }
    flows.truncate(FLOWS_SHOWN);
    Ok(Regrouping { dry_run, moved: changed, clusters_before, clusters, flows })
}

/// Largest first.
fn flows(index: &Index, moves: &[Move], first_new: ClusterId) -> Vec<Flow> {
    let mut counts = BTreeMap::new();
    for &(number, from) in moves {
        if let Some(Placement { cluster: to, .. }) =
            index.placement(number).filter(|now| now.cluster != from)
        {
            *counts.entry((from, to)).or_default() += 1;
        }
    }
    let mut names = BTreeMap::new();
    let flows = counts.into_iter().map(|((from, to), cases)| Flow {
        from,
        to,
        cases,
        dissolves: index.extent(from).is_none(),
        new_cluster: (to >= first_new)
            .then(|| names.entry(to).or_insert_with(|| index.describe(to).name).clone()),
    });
    let mut flows: Vec<_> = flows.collect();
    flows.sort_by_key(|flow| Reverse(flow.cases));
    flows
}
