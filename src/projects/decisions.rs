//! Confirming and dismissing duplicates, choosing keepers, and undoing that. No case is ever deleted.

use std::sync::OnceLock;

use serde::Deserialize;
use utoipa::ToSchema;

use super::{Error, Name, Projects, curate::InvalidDecision, library::Library};
use crate::{
    case::CaseNumber,
    duplicates::{Action, Decision, DecisionId, List},
    store::{self, changes::Event},
};

pub(super) const MAX_DECISIONS: usize = 1000;
pub(super) const MAX_DECIDED_CASES: usize = 1_000_000;

/// A decision about a pair or a group.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = NewDecision)]
pub struct Choice {
    action: Action,
    /// A case's id.
    keep: String,
    /// The other cases' ids. Without them, all that are in the group of `keep` now.
    remove: Option<Vec<String>>,
    /// The list that has that group.
    #[serde(default)]
    list: List,
}

impl Projects {
    /// Takes all the decisions or none. Each is read against the groups as they were before the call.
    pub async fn decide(
        &self,
        name: &Name,
        choices: Vec<Choice>,
    ) -> Result<Vec<DecisionId>, Error> {
        check_count(choices.len())?;
        self.in_session(name, async move |mut session| {
            let decisions = resolve(&session.library, choices)?;
            let (project, seq) = (session.library.project, session.library.seq + 1);
            let mut ids = Vec::new();
            for decision in &decisions {
                ids.push(store::decisions::insert(&mut session.tx, project, seq, decision).await?);
            }
            for (&id, decision) in ids.iter().zip(decisions) {
                session.library.duplicates.decide(id, Some(decision));
            }
            session.commit(Event::Decided { decisions: ids.clone() }).await?;
            Ok(ids)
        })
        .await
    }

    pub async fn undo(&self, name: &Name, ids: Vec<DecisionId>) -> Result<(), Error> {
        check_count(ids.len())?;
        self.in_session(name, async move |mut session| {
            let (project, seq) = (session.library.project, session.library.seq + 1);
            for &id in &ids {
                if !store::decisions::undo(&mut session.tx, project, seq, id).await? {
                    return Err(Error::NoSuchDecision(id));
                }
            }
            for &id in &ids {
                session.library.duplicates.decide(id, None);
            }
            session.commit(Event::Undone { decisions: ids }).await
        })
        .await
    }
}

fn check_count(decisions: usize) -> Result<(), InvalidDecision> {
    match decisions {
        0 => Err(InvalidDecision::Nothing("decisions")),
        1..=MAX_DECISIONS => Ok(()),
        _ => Err(InvalidDecision::TooMany),
    }
}

fn resolve(library: &Library, choices: Vec<Choice>) -> Result<Vec<Decision>, Error> {
    let register = &library.duplicates;
    let number =
        |id: String| library.find(&id).map(|(number, _)| number).ok_or(Error::NoSuchCase(id));
    let seen = |case: CaseNumber| (case, register.text_of(case).expect("the case is not deleted"));
    let groups = List::ALL.map(|_| OnceLock::new());
    let (mut decisions, mut cases) = (Vec::new(), 0);
    for Choice { action, keep, remove, list } in choices {
        let keeper = number(keep.clone())?;
        let mut others = match (action, remove) {
            (Action::Keep, None) => Vec::new(),
            (Action::Keep, Some(_)) => return Err(InvalidDecision::KeepWithOthers.into()),
            (_, Some(ids)) if ids.is_empty() => {
                return Err(InvalidDecision::Nothing("remove").into());
            }
            (_, Some(ids)) => ids.into_iter().map(number).collect::<Result<_, _>>()?,
            (_, None) => {
                let group =
                    groups[list as usize].get_or_init(|| register.groups(list)).get(&keeper);
                group.cloned().ok_or_else(|| InvalidDecision::NoGroup(keep.clone(), list.into()))?
            }
        };
        others.sort_unstable();
        others.dedup();
        cases += others.len();
        if others.contains(&keeper) {
            return Err(InvalidDecision::KeptAndRemoved(keep).into());
        } else if cases > MAX_DECIDED_CASES {
            return Err(InvalidDecision::TooMany.into());
        }
        decisions.push(Decision {
            action,
            keeper: seen(keeper),
            others: others.into_iter().map(seen).collect(),
        });
    }
    Ok(decisions)
}
