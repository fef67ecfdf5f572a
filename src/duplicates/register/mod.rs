//! Which of a project's cases duplicate which, and the groups that follow.
//!
//! Cases with one text count as one, so any number of copies costs time in proportion. A new text
//! is judged once, against the few that the finder suspects, and the verdicts are kept as links.
//! The groups are a function of the cases, the links and the decisions.

mod decisions;
mod finder;
mod groups;
mod links;
mod suspects;
#[cfg(test)]
mod tests;

use std::{
    collections::BTreeSet,
    sync::{Arc, OnceLock},
};

pub use decisions::{Action, Decision, DecisionId};
use foldhash::HashMap;
pub use groups::{List, Row, Tally};
pub use links::Link;
pub use suspects::Suspects;

use self::{
    decisions::Decisions,
    finder::{Finder, Slot},
    groups::Rows,
    links::Links,
};
use super::{
    Caution, Filing, Signature, TextHash,
    signature::{Fullness, KnownLines, Shape},
    verdict::{EXACT_SCORE, SAME_WORDS_SCORE},
};
use crate::{
    case::{Case, CaseNumber, Time},
    text::Analyzer,
};

/// Each partner of a case that people have decided on must be checked, so only this many are.
const PARTNERS_CHECKED: usize = 1000;

/// A case on its way in.
#[derive(Debug)]
pub struct Entrant<'a> {
    number: CaseNumber,
    case: &'a Case,
    signature: Signature,
}

impl<'a> Entrant<'a> {
    pub fn new(number: CaseNumber, case: &'a Case) -> Self {
        Self { number, case, signature: Signature::new(&case.text) }
    }

    /// Quicker than one by one.
    pub fn all(cases: impl Iterator<Item = (CaseNumber, &'a Case)>) -> Vec<Self> {
        let mut known = KnownLines::default();
        cases
            .map(|(number, case)| Self {
                number,
                case,
                signature: Signature::with(&case.text, &mut known),
            })
            .collect()
    }
}

/// A case that another duplicates.
#[derive(Debug)]
pub struct Partner {
    pub number: CaseNumber,
    pub title: Arc<str>,
    pub score: f32,
    pub caution: Option<Caution>,
}

/// What has to be stored.
#[derive(Debug, Default)]
pub struct Changes {
    pub links: Vec<Link>,
    /// Without a row where the case has left that list.
    pub rows: Vec<(List, CaseNumber, Option<Row>)>,
}

#[derive(Debug)]
pub struct Register {
    analyzer: Analyzer,
    /// By number.
    cases: Vec<Option<Member>>,
    texts: HashMap<TextHash, KnownText>,
    copies: BTreeSet<(TextHash, Filing, CaseNumber)>,
    finder: Finder,
    links: Links,
    unsaved_links: Vec<Link>,
    decisions: Decisions,
    rows: Rows,
    tally: Tally,
    /// The texts around which `rows` is out of date.
    stale: Vec<TextHash>,
    changed: BTreeSet<(List, CaseNumber)>,
}

#[derive(Clone, Copy, Debug)]
struct Member {
    text: TextHash,
    filing: Filing,
    created_at: Time,
}

#[derive(Debug)]
struct KnownText {
    slot: Slot,
    copies: u32,
    title: Arc<str>,
    fullness: Fullness,
    shape: Shape,
    /// Needs the segmenter, and few texts are ever asked for it.
    title_caution: OnceLock<Option<Caution>>,
}

impl Register {
    pub fn new(analyzer: Analyzer) -> Self {
        Self {
            analyzer,
            cases: Vec::new(),
            texts: HashMap::default(),
            copies: BTreeSet::new(),
            finder: Finder::default(),
            links: Links::default(),
            unsaved_links: Vec::new(),
            decisions: Decisions::default(),
            rows: Rows::default(),
            tally: Tally::default(),
            stale: Vec::new(),
            changed: BTreeSet::new(),
        }
    }

    /// Adds a case that is not here, without looking for its duplicates.
    pub fn restore(&mut self, Entrant { number, case, signature }: &Entrant) {
        let text = signature.hash;
        let known = self.texts.entry(text).or_insert_with(|| KnownText {
            slot: self.finder.insert(signature),
            copies: 0,
            title: case.text.title.as_str().into(),
            fullness: signature.fullness,
            shape: signature.traits.shape,
            title_caution: OnceLock::new(),
        });
        known.copies += 1;
        let member = Member { text, filing: Filing::of(case), created_at: case.created_at };
        if self.cases.len() <= number.index() {
            self.cases.resize(number.index() + 1, None);
        }
        self.cases[number.index()] = Some(member);
        self.copies.insert((text, member.filing, *number));
        if !self.is_alone(*number, text) && !self.follow_elder_copy(*number, member) {
            self.stale.push(text);
        }
    }

    pub fn remove(&mut self, number: CaseNumber) {
        let Some(Member { text, filing, .. }) =
            self.cases.get_mut(number.index()).and_then(Option::take)
        else {
            return;
        };
        if !self.is_alone(number, text) {
            self.stale.push(text);
            for &id in self.decisions.about((number, text)) {
                // Every case of the decision is reached from one that it still holds for.
                let mut cases = self.decisions.get(id).cases();
                let holding = cases.find(|&(case, text)| self.text_of(case) == Some(text));
                self.stale.extend(holding.map(|(_, text)| text));
            }
        }
        for list in List::ALL {
            self.set_row(list, number, None);
        }
        self.copies.remove(&(text, filing, number));
        if let Some(known) = self.texts.get_mut(&text) {
            known.copies -= 1;
            if known.copies == 0 {
                self.finder.remove(known.slot);
                self.texts.remove(&text);
            }
        }
    }

    pub fn restore_link(&mut self, link: Link) {
        self.links.insert(link);
        self.stale.extend(link.texts);
    }

    /// Takes a decision, or undoes it.
    pub fn decide(&mut self, id: DecisionId, decision: Option<Decision>) {
        self.stale.extend(decision.iter().flat_map(Decision::cases).map(|(_, text)| text));
        let undone = self.decisions.set(id, decision);
        self.stale.extend(undone.iter().flat_map(Decision::cases).map(|(_, text)| text));
    }

    /// About how many cases `take_changes` has to group.
    pub fn backlog(&self) -> usize {
        self.stale
            .iter()
            .map(|text| self.texts.get(text).map_or(1, |known| known.copies as usize))
            .sum()
    }

    /// Brings the groups up to date. The links stay unsaved until `mark_saved`.
    pub fn take_changes(&mut self) -> Changes {
        let stale = std::mem::take(&mut self.stale);
        let (cases, decisions) = self.around(stale);
        let rows = self.group(&cases, &decisions);
        for case in cases {
            for list in List::ALL {
                self.set_row(list, case, rows.get(&(list, case)).copied());
            }
        }
        let changed = std::mem::take(&mut self.changed).into_iter();
        Changes {
            links: self.unsaved_links.clone(),
            rows: changed.map(|key| (key.0, key.1, self.rows.get(&key).copied())).collect(),
        }
    }

    pub fn mark_saved(&mut self, changes: &Changes) {
        self.unsaved_links = self.unsaved_links.split_off(changes.links.len());
    }

    pub fn forget_unsaved_links(&mut self) {
        for link in std::mem::take(&mut self.unsaved_links) {
            self.links.remove(link);
            self.stale.extend(link.texts);
        }
    }

    /// The first `limit` cases that this one duplicates, surest first, and how many there are in all.
    pub fn partners(&self, number: CaseNumber, limit: usize) -> (Vec<Partner>, usize) {
        let Some(own) = self.text_of(number).filter(|&text| !self.is_alone(number, text)) else {
            return (Vec::new(), 0);
        };
        let all = self
            .akin(own)
            .flat_map(|(text, score)| self.copies_of(text).map(move |case| (case, text, score)));
        let open = || {
            all.clone().take(PARTNERS_CHECKED).filter(|&(case, text, _)| {
                case != number && self.decisions.dismissal((number, own), (case, text)).is_none()
            })
        };
        let count = if self.decisions.about((number, own)).is_empty() {
            self.akin(own).map(|(text, _)| self.texts[&text].copies as usize).sum::<usize>() - 1
        } else {
            open().count()
        };
        let partner = |(case, text, score)| Partner {
            number: case,
            title: self.texts[&text].title.clone(),
            score,
            caution: self.caution(number, case),
        };
        (open().take(limit).map(partner).collect(), count)
    }

    /// Each keeper's other cases in `list`, as of the last `take_changes`.
    pub fn groups(&self, list: List) -> HashMap<CaseNumber, Vec<CaseNumber>> {
        let mut groups = HashMap::<_, Vec<_>>::default();
        for (&(_, case), row) in
            self.rows.iter().filter(|(key, row)| key.0 == list && key.1 != row.keeper)
        {
            groups.entry(row.keeper).or_default().push(case);
        }
        groups
    }

    /// As of the last `take_changes`.
    pub fn tally(&self) -> Tally {
        self.tally
    }

    pub fn text_of(&self, number: CaseNumber) -> Option<TextHash> {
        Some(self.cases.get(number.index())?.as_ref()?.text)
    }

    /// A rough figure for the memory in use.
    pub fn bytes(&self) -> usize {
        70 * self.cases.len()
            + 380 * self.texts.len()
            + 200 * self.links.texts()
            + 50 * self.rows.len()
    }

    /// From its third copy on, a text's later cases just go where the one before went. Grouping them
    /// all again for each would be quadratic.
    fn follow_elder_copy(&mut self, number: CaseNumber, member: Member) -> bool {
        let Member { text, filing, .. } = member;
        let copies = self.copies.range((text, filing, CaseNumber(0))..=(text, filing, number));
        let mut last = copies.rev().map(|&(.., case)| case);
        let (Some(new), Some(elder), Some(eldest)) = (last.next(), last.next(), last.next()) else {
            return false;
        };
        let three = [eldest, elder, new];
        let follows = three.is_sorted_by_key(|&case| self.case(case).created_at)
            && three.iter().all(|&case| self.decisions.about((case, text)).is_empty())
            && List::ALL
                .iter()
                .any(|&list| self.rows.get(&(list, elder)).is_some_and(|row| row.keeper != elder));
        for list in List::ALL.into_iter().filter(|_| follows) {
            self.set_row(list, number, self.rows.get(&(list, elder)).copied());
        }
        follows
    }

    fn set_row(&mut self, list: List, case: CaseNumber, row: Option<Row>) {
        let before = match row {
            Some(row) => self.rows.insert((list, case), row),
            None => self.rows.remove(&(list, case)),
        };
        if before != row {
            self.changed.insert((list, case));
            self.tally.count(list, case, before, -1);
            self.tally.count(list, case, row, 1);
        }
    }

    fn is_alone(&self, number: CaseNumber, text: TextHash) -> bool {
        self.texts[&text].copies == 1
            && self.links.of(text).is_empty()
            && self.decisions.about((number, text)).is_empty()
    }

    /// The text itself and those linked to it, surest first, as far as some case has them.
    fn akin(&self, text: TextHash) -> impl Iterator<Item = (TextHash, f32)> + Clone {
        let all = std::iter::once((text, EXACT_SCORE)).chain(self.links.of(text).iter().copied());
        all.filter(|(text, _)| self.texts.contains_key(text))
    }

    fn copies_of(&self, text: TextHash) -> impl Iterator<Item = CaseNumber> + Clone {
        let all = (text, Filing::default(), CaseNumber(0))..=(text, Filing::LAST, CaseNumber::MAX);
        self.copies.range(all).map(|&(.., case)| case)
    }

    fn case(&self, number: CaseNumber) -> Member {
        self.cases[number.index()].expect("the case is in the register")
    }

    fn title_caution(&self, text: TextHash) -> Option<Caution> {
        let known = &self.texts[&text];
        *known
            .title_caution
            .get_or_init(|| Caution::of_title(&known.title, known.shape, &self.analyzer))
    }

    fn caution(&self, a: CaseNumber, b: CaseNumber) -> Option<Caution> {
        let cases = [a, b].map(|number| self.case(number));
        let of_pair =
            Caution::first(cases.map(|case| (case.filing, self.title_caution(case.text))));
        of_pair.or_else(|| {
            self.is_lone_rewording(cases.map(|case| case.text)).then_some(Caution::OtherWords)
        })
    }

    fn is_lone_rewording(&self, [a, b]: [TextHash; 2]) -> bool {
        let leads_only_to = |text, other| {
            let mut linked = self.akin(text).skip(1);
            self.texts[&text].shape == Shape::WithBody
                && linked
                    .next()
                    .is_some_and(|(first, score)| first == other && score < SAME_WORDS_SCORE)
                && linked.next().is_none()
        };
        leads_only_to(a, b) && leads_only_to(b, a)
    }
}
