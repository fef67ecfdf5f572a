//! What people have decided. A decision holds for a case while its text is the one that they saw.

use std::collections::BTreeMap;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr};
use utoipa::ToSchema;

use crate::{case::CaseNumber, duplicates::TextHash};

/// Counts from 1 within a project.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema,
)]
pub struct DecisionId(pub u32);

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, EnumString, IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = DecisionAction)]
pub enum Action {
    /// The keeper stays, and the others can go.
    Confirm,
    /// None of these cases duplicates another of them.
    Dismiss,
    /// This case is the keeper of its duplicates.
    Keep,
}

/// A case with one of its texts.
pub(super) type Seen = (CaseNumber, TextHash);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decision {
    pub action: Action,
    pub keeper: Seen,
    pub others: Vec<Seen>,
}

impl Decision {
    /// The keeper first.
    pub fn cases(&self) -> impl Iterator<Item = Seen> {
        std::iter::once(self.keeper).chain(self.others.iter().copied())
    }
}

#[derive(Debug, Default)]
pub(super) struct Decisions {
    all: BTreeMap<DecisionId, Decision>,
    by_case: HashMap<Seen, Vec<DecisionId>>,
}

impl Decisions {
    /// Adds or undoes a decision, and returns the one that it replaces.
    pub fn set(&mut self, id: DecisionId, decision: Option<Decision>) -> Option<Decision> {
        let replaced = self.all.remove(&id);
        for case in replaced.iter().flat_map(Decision::cases) {
            self.by_case.entry(case).or_default().retain(|&other| other != id);
        }
        if let Some(decision) = decision {
            for case in decision.cases() {
                self.by_case.entry(case).or_default().push(id);
            }
            self.all.insert(id, decision);
        }
        replaced
    }

    pub fn get(&self, id: DecisionId) -> &Decision {
        &self.all[&id]
    }

    pub fn about(&self, case: Seen) -> &[DecisionId] {
        self.by_case.get(&case).map_or(&[], Vec::as_slice)
    }

    /// The latest decision that parts the two, unless a later one confirms them.
    pub fn dismissal(&self, a: Seen, b: Seen) -> Option<DecisionId> {
        let on_both = self.about(a).iter().filter(|id| self.about(b).contains(id));
        let on_the_pair = on_both.filter(|&&id| match self.get(id) {
            Decision { action: Action::Dismiss, .. } => true,
            Decision { keeper, .. } => [a, b].contains(keeper),
        });
        on_the_pair.max().copied().filter(|&id| self.get(id).action == Action::Dismiss)
    }
}
