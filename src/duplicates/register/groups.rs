//! Gives each duplicate a keeper that it duplicates itself, so that there are no chains.

use std::{cmp::Reverse, collections::BTreeSet};

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;
use utoipa::ToSchema;

use super::{Action, DecisionId, Register};
use crate::{
    case::CaseNumber,
    duplicates::{Caution, TextHash},
};

/// A text has more keepers only after a large dismissal, and trying all would be quadratic.
const KEEPERS_TRIED: usize = 32;

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    ToSchema,
    IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = ReviewList)]
pub enum List {
    /// Cases that can be removed.
    #[default]
    Safe,
    /// Duplicates with a caution, among the cases that `safe` leaves.
    NeedsALook,
}

impl List {
    pub const ALL: [Self; 2] = [Self::Safe, Self::NeedsALook];
}

/// A case's place in a group. The keeper's own row sums the group up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Row {
    pub keeper: CaseNumber,
    /// Absent where only a person says so. The keeper has the group's lowest.
    pub score: Option<f32>,
    pub caution: Option<Caution>,
    /// The keeper is confirmed if all the others are.
    pub confirmed: bool,
}

pub(super) type Rows = HashMap<(List, CaseNumber), Row>;

#[derive(Clone, Copy, Debug, Default, Serialize, ToSchema)]
#[schema(as = DuplicateCounts)]
pub struct Tally {
    /// In the safe list.
    pub groups: u32,
    /// Their cases without the keepers.
    pub removable: u32,
    /// How many of those a person has confirmed.
    pub confirmed: u32,
    /// Groups in the other list.
    pub needs_a_look: u32,
}

impl Tally {
    /// Counts a case's row in (`+1`) or out (`-1`).
    pub(super) fn count(&mut self, list: List, case: CaseNumber, row: Option<Row>, change: i32) {
        let Some(row) = row else { return };
        let add = |count: &mut u32| *count = count.strict_add_signed(change);
        match (list, case == row.keeper) {
            (List::Safe, true) => add(&mut self.groups),
            (List::Safe, false) => add(&mut self.removable),
            (List::NeedsALook, true) => add(&mut self.needs_a_look),
            (List::NeedsALook, false) => {}
        }
        if row.confirmed && case != row.keeper {
            add(&mut self.confirmed);
        }
    }
}

/// A case after its rank as a keeper: the chosen first, then the fullest, then the oldest.
type Ranked = (usize, CaseNumber);

/// What is left of the decisions once later ones have overruled earlier ones.
#[derive(Default)]
struct Rulings {
    /// Each confirmed duplicate's keeper.
    removed: HashMap<CaseNumber, CaseNumber>,
    /// Keepers, with the decision that chose them.
    chosen: HashMap<CaseNumber, DecisionId>,
}

impl Register {
    /// The cases with these texts and all whose groups could depend on them, with their decisions.
    pub(super) fn around(
        &self,
        mut texts: Vec<TextHash>,
    ) -> (Vec<CaseNumber>, BTreeSet<DecisionId>) {
        let (mut cases, mut decisions, mut seen) =
            (Vec::new(), BTreeSet::new(), HashSet::default());
        while let Some(text) = texts.pop() {
            if !seen.insert(text) {
                continue;
            }
            texts.extend(self.akin(text).map(|(other, _)| other));
            for case in self.copies_of(text) {
                cases.push(case);
                for &id in self.decisions.about((case, text)) {
                    if decisions.insert(id) {
                        texts.extend(self.decisions.get(id).cases().map(|(_, text)| text));
                    }
                }
            }
        }
        (cases, decisions)
    }

    /// Groups what `around` found.
    pub(super) fn group(&self, cases: &[CaseNumber], decisions: &BTreeSet<DecisionId>) -> Rows {
        let Rulings { removed, chosen } = self.rulings(decisions);
        let mut rows = Rows::default();
        for (&case, &keeper) in &removed {
            let score =
                self.akin(self.case(case).text).find(|&(text, _)| text == self.case(keeper).text);
            let row = Row {
                keeper,
                score: score.map(|(_, score)| score),
                caution: None,
                confirmed: true,
            };
            add(&mut rows, List::Safe, case, row);
        }
        let mut left: Vec<_> =
            cases.iter().copied().filter(|case| !removed.contains_key(case)).collect();
        left.sort_by_cached_key(|&number| {
            let case = self.case(number);
            (
                Reverse((chosen.get(&number), self.texts[&case.text].fullness)),
                case.created_at,
                number,
            )
        });
        let mut left: Vec<Ranked> = left.into_iter().enumerate().collect();
        let reach = self.reach(&left);
        left.sort_by_cached_key(|&(_, case)| {
            (!chosen.contains_key(&case), Reverse(reach[&self.case(case).text]))
        });
        for list in List::ALL {
            self.attach(list, &mut left, &mut rows);
        }
        rows
    }

    /// How many other texts each could keep. Letting those with most go first makes the fewest groups.
    fn reach(&self, cases: &[Ranked]) -> HashMap<TextHash, usize> {
        let ranks: HashMap<_, _> =
            cases.iter().rev().map(|&(rank, case)| (self.case(case).text, rank)).collect();
        let reach = |(&text, rank)| {
            (text, self.akin(text).filter(|(other, _)| ranks.get(other) > Some(rank)).count())
        };
        ranks.iter().map(reach).collect()
    }

    fn rulings(&self, decisions: &BTreeSet<DecisionId>) -> Rulings {
        let mut rulings = Rulings::default();
        for &id in decisions.iter().rev() {
            let decision = self.decisions.get(id);
            let keeper = decision.keeper.0;
            let holds = |&(case, text): &_| {
                self.text_of(case) == Some(text) && !rulings.removed.contains_key(&case)
            };
            if decision.action == Action::Dismiss || !holds(&decision.keeper) {
                continue;
            }
            let stands = |&other: &_| {
                holds(&other) && self.decisions.dismissal(decision.keeper, other).is_none()
            };
            let others: Vec<_> = decision.others.iter().copied().filter(stands).collect();
            if !others.iter().any(|(other, _)| rulings.chosen.contains_key(other)) {
                rulings.chosen.entry(keeper).or_insert(id);
                rulings.removed.extend(others.into_iter().map(|(other, _)| (other, keeper)));
            }
        }
        rulings
    }

    /// Each case joins the first keeper that it duplicates and that outranks it, or else stays in
    /// `cases` as a keeper.
    fn attach(&self, list: List, cases: &mut Vec<Ranked>, rows: &mut Rows) {
        let mut keepers = HashMap::<_, Vec<(usize, Ranked)>>::default();
        let mut turn = 0;
        cases.retain(|&(rank, number)| {
            let case = self.case(number);
            let filing = (list == List::Safe).then_some(case.filing);
            let candidates = self.akin(case.text).filter_map(|(text, score)| {
                let mut tried = keepers.get(&(text, filing))?.iter().take(KEEPERS_TRIED);
                tried.find_map(|&(turn, (keeper_rank, keeper))| {
                    let caution = self.caution(number, keeper);
                    let fits = keeper_rank < rank
                        && caution.is_none() == (list == List::Safe)
                        && self.decisions.dismissal((number, case.text), (keeper, text)).is_none();
                    fits.then_some((
                        turn,
                        Row { keeper, score: Some(score), caution, confirmed: false },
                    ))
                })
            });
            match candidates.min_by_key(|&(turn, _)| turn) {
                // A case with a row already is the keeper of confirmed duplicates.
                Some((_, row)) if !rows.contains_key(&(list, number)) => {
                    add(rows, list, number, row);
                    false
                }
                _ => {
                    turn += 1;
                    keepers.entry((case.text, filing)).or_default().push((turn, (rank, number)));
                    true
                }
            }
        });
    }
}

fn add(rows: &mut Rows, list: List, case: CaseNumber, row: Row) {
    rows.insert((list, case), row);
    let group = rows.entry((list, row.keeper)).or_insert(Row { caution: None, ..row });
    group.confirmed &= row.confirmed;
    group.score = [group.score, row.score].into_iter().flatten().reduce(f32::min);
}
