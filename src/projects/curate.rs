//! What people decide about clusters. It outranks the algorithm, and outlives edits and regrouping.
//!
//! Each decision returns the cluster to show as its result.

use super::{
    Error, Name, Projects,
    decisions::{MAX_DECIDED_CASES, MAX_DECISIONS},
    session::Session,
};
use crate::{
    case::CaseNumber,
    cluster::{Basis, ClusterId, Move},
    cpu,
    store::{self, changes::Event},
};

const MAX_NAME_BYTES: usize = 200;

#[derive(Clone, Debug, thiserror::Error)]
pub enum InvalidDecision {
    #[error(
        "`name` has 1 to {MAX_NAME_BYTES} bytes and no control character, or is null for the automatic one"
    )]
    Name,
    #[error("`{0}` is empty")]
    Nothing(&'static str),
    #[error("the case `{0}` is not in this cluster")]
    NotAMember(String),
    #[error("those are all the cluster's cases: leave at least one in it")]
    NothingLeft,
    #[error(
        "one call takes at most {MAX_DECISIONS} decisions, on {MAX_DECIDED_CASES} cases in all"
    )]
    TooMany,
    #[error("the case `{0}` keeps no group in the list `{1}`: name the others under `remove`")]
    NoGroup(String, &'static str),
    #[error("the case `{0}` is both `keep` and in `remove`")]
    KeptAndRemoved(String),
    #[error("the action `keep` takes no `remove`: `confirm` does")]
    KeepWithOthers,
}

impl Projects {
    pub async fn rename(
        &self,
        project: &Name,
        cluster: ClusterId,
        name: Option<String>,
    ) -> Result<ClusterId, Error> {
        let is_bad = |name: &String| {
            name.trim().is_empty() || name.len() > MAX_NAME_BYTES || name.contains(char::is_control)
        };
        if name.as_ref().is_some_and(is_bad) {
            return Err(InvalidDecision::Name.into());
        }
        self.in_session(project, async move |mut session| {
            let cluster = session.resolve(cluster).await?;
            store::clusters::rename(
                &mut session.tx,
                session.library.project,
                cluster,
                name.as_deref(),
            )
            .await?;
            session.commit_moves(&[], Event::Renamed { cluster, name }).await?;
            Ok(cluster)
        })
        .await
    }

    /// Moves every case of `others` into `into`, to which their ids lead from then on.
    pub async fn merge(
        &self,
        project: &Name,
        into: ClusterId,
        others: Vec<ClusterId>,
    ) -> Result<ClusterId, Error> {
        if others.is_empty() {
            return Err(InvalidDecision::Nothing("clusters").into());
        }
        self.in_session(project, async move |mut session| {
            let into = session.resolve(into).await?;
            let mut merged =
                store::clusters::resolve(&mut *session.tx, session.library.project, &others)
                    .await?
                    .map_err(Error::NoSuchCluster)?;
            merged.retain(|&other| other != into);
            if merged.is_empty() {
                return Ok(into);
            }
            let index = session.library.index();
            let cases: Vec<_> =
                [into].iter().chain(&merged).flat_map(|&cluster| index.cases_in(cluster)).collect();
            let moves = session.decide(&cases, into, Basis::Curated).await;
            let redirects: Vec<_> = merged.iter().map(|&other| (other, into)).collect();
            store::clusters::redirect(&mut session.tx, session.library.project, &redirects).await?;
            session.commit_moves(&moves, Event::Merged { clusters: merged, into }).await?;
            Ok(into)
        })
        .await
    }

    /// Makes a new cluster of some of a cluster's cases.
    pub async fn split(
        &self,
        project: &Name,
        from: ClusterId,
        ids: Vec<String>,
    ) -> Result<ClusterId, Error> {
        self.in_session(project, async move |mut session| {
            let from = session.resolve(from).await?;
            let leaving = session.cases(ids, Some(from))?;
            let mut staying = session.library.index().cases_in(from);
            staying.retain(|number| leaving.binary_search(number).is_err());
            if staying.is_empty() {
                return Err(InvalidDecision::NothingLeft.into());
            }
            let into = session.library.index().next_cluster();
            let mut moves = session.decide(&leaving, into, Basis::Moved).await;
            // Otherwise a regrouping could send the rest after them.
            moves.extend(session.decide(&staying, from, Basis::Curated).await);
            session.commit_moves(&moves, Event::Split { cluster: from, into }).await?;
            Ok(into)
        })
        .await
    }

    pub async fn move_cases(
        &self,
        project: &Name,
        into: ClusterId,
        ids: Vec<String>,
    ) -> Result<ClusterId, Error> {
        self.in_session(project, async move |mut session| {
            let into = session.resolve(into).await?;
            let cases = session.cases(ids, None)?;
            let moves = session.decide(&cases, into, Basis::Moved).await;
            session.commit_moves(&moves, Event::Moved { into }).await?;
            Ok(into)
        })
        .await
    }
}

impl Session {
    /// The cluster itself, or the one that it was merged into.
    async fn resolve(&mut self, cluster: ClusterId) -> Result<ClusterId, Error> {
        let found =
            store::clusters::resolve(&mut *self.tx, self.library.project, &[cluster]).await?;
        Ok(found.map_err(Error::NoSuchCluster)?[0])
    }

    /// The numbers of `ids`, in order and without repeats.
    fn cases(&self, ids: Vec<String>, within: Option<ClusterId>) -> Result<Vec<CaseNumber>, Error> {
        let number = |id: String| match self.library.find(&id) {
            None => Err(Error::NoSuchCase(id)),
            Some((_, placement)) if within.is_some_and(|cluster| cluster != placement.cluster) => {
                Err(InvalidDecision::NotAMember(id).into())
            }
            Some((number, _)) => Ok(number),
        };
        let mut numbers = ids.into_iter().map(number).collect::<Result<Vec<_>, _>>()?;
        numbers.sort_unstable();
        numbers.dedup();
        if numbers.is_empty() { Err(InvalidDecision::Nothing("cases").into()) } else { Ok(numbers) }
    }

    async fn decide(
        &mut self,
        cases: &[CaseNumber],
        cluster: ClusterId,
        basis: Basis,
    ) -> Vec<Move> {
        cpu::run(cases.len() * cpu::BYTES_PER_MOVE, || {
            self.library.rearrange(|index| index.decide(cases, cluster, basis))
        })
        .await
    }

    pub(super) async fn commit_moves(mut self, moves: &[Move], event: Event) -> Result<(), Error> {
        let index = self.library.index();
        let placements: Vec<_> = moves
            .iter()
            .filter_map(|&(number, _)| Some((number, index.placement(number)?)))
            .collect();
        store::commit::replace_placements(&mut self.tx, self.library.project, &placements).await?;
        self.commit(event).await
    }
}
