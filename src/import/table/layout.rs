//! Decides what each column is taken for, from its header, its cells and the caller's hints.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::LazyLock,
};

use foldhash::{HashMap, HashSet};

use super::{
    grid::{column_of, letter},
    sections::Section,
    spelling::{Meaning, Role, key},
};
use crate::{
    import::{Field, Hints},
    text::entries,
};

/// What a column holds is judged by its first so many cells.
const SAMPLE: usize = 20;

static VERDICTS: LazyLock<HashSet<&str>> =
    LazyLock::new(|| entries(include_str!("data/verdicts.txt")).collect());

#[derive(Debug)]
pub(super) struct Slot {
    pub field: Field,
    pub header: String,
    /// Its name in `extra`, which no other column has.
    pub name: String,
    /// Of the step columns that a row fills, those of the lowest rank count.
    pub rank: usize,
    /// Which step it holds, where there is a column for each.
    pub turn: usize,
}

#[derive(Debug, Default)]
pub(super) struct Layout {
    /// Every column that has a header or a cell.
    pub slots: BTreeMap<u32, Slot>,
    fields: BTreeSet<Field>,
    pub step_number: Option<u32>,
    /// The ids only count rows.
    pub has_serial_ids: bool,
}

#[derive(Clone, Copy)]
struct Candidate {
    column: u32,
    meaning: Meaning,
    is_empty: bool,
}

impl Layout {
    pub fn new(section: &Section, hints: &Hints) -> Self {
        let samples = samples(section);
        let mut layout = Self::all_extra(section, &samples);
        let hinted = layout.follow(hints, section);
        let candidates = section.header.0.iter().filter_map(|(&column, heading)| {
            let sample = samples.get(&column).map_or(&[][..], Vec::as_slice);
            let meaning = in_view_of(heading.meaning?, sample);
            let is_free = !hinted.contains(&column);
            is_free.then_some(Candidate { column, meaning, is_empty: sample.is_empty() })
        });
        layout.choose(candidates.collect());
        layout.number_turns();
        layout
    }

    pub fn has(&self, field: Field) -> bool {
        self.fields.contains(&field)
    }

    pub fn field(&self, column: u32) -> Field {
        self.slots.get(&column).map_or(Field::Ignored, |slot| slot.field)
    }

    pub fn columns(&self, field: Field) -> impl Iterator<Item = u32> {
        self.slots.iter().filter(move |(_, slot)| slot.field == field).map(|(&column, _)| column)
    }

    fn all_extra(section: &Section, samples: &HashMap<u32, Vec<&str>>) -> Self {
        let columns: BTreeSet<_> = section.header.0.keys().chain(samples.keys()).collect();
        let mut taken = HashSet::default();
        let slots = columns.into_iter().map(|&column| {
            let header = section.header.0.get(&column).map_or("", |heading| &heading.text);
            let name = match header {
                "" => format!("column {}", letter(column)),
                _ if taken.insert(header) => header.to_owned(),
                _ => format!("{header} ({})", letter(column)),
            };
            (column, Slot { field: Field::Extra, header: header.into(), name, rank: 0, turn: 0 })
        });
        Self { slots: slots.collect(), ..Self::default() }
    }

    /// Returns the columns that the hints name. A header comes before a letter, as `ID` is both.
    fn follow(&mut self, hints: &Hints, section: &Section) -> HashSet<u32> {
        let mut hinted = HashSet::default();
        for (field, name) in &hints.columns {
            let headings = || section.header.0.iter();
            let called = (headings().find(|(_, heading)| heading.text == *name))
                .or_else(|| headings().find(|(_, heading)| heading.is_called(name)));
            let column = called.map(|(&column, _)| column).or_else(|| column_of(name));
            if let Some(slot) = column.and_then(|column| self.slots.get_mut(&column)) {
                slot.field = *field;
                self.fields.insert(*field);
                hinted.extend(column);
            }
        }
        hinted
    }

    fn choose(&mut self, mut candidates: Vec<Candidate>) {
        candidates.sort_by_key(|it| (it.is_empty, it.meaning.is_doubtful, it.meaning.rank));
        let with = |role| candidates.iter().filter(move |it| it.meaning.role == role).copied();
        // The best of a role, and those that are as good.
        let peers = |role| {
            let best = with(role).next().map(|best| best.meaning.is_doubtful);
            with(role).filter(move |it| Some(it.meaning.is_doubtful) == best)
        };

        let id = with(Role::Id).next();
        self.has_serial_ids = !self.has(Field::Id) && id.is_some_and(|it| it.meaning.is_doubtful);
        self.take(Field::Id, id);
        let narrowest_topic =
            with(Role::Topic).filter(|it| !it.is_empty).max_by_key(|it| it.column);
        let title = with(Role::Title).find(|it| !it.is_empty).or(narrowest_topic);
        self.take(Field::Title, title.or_else(|| with(Role::Title).next()));
        self.take(Field::Precondition, peers(Role::Precondition));
        self.take(Field::Steps, peers(Role::Steps));
        self.take(Field::Data, peers(Role::Data));
        self.take(Field::Expected, peers(Role::Expected));
        self.take(Field::CreatedAt, with(Role::CreatedAt).next());
        if self.has(Field::Expected) {
            // What stands between a title and its results says what to do, whatever it is called.
            let description = with(Role::Title).filter(|it| !it.is_empty).nth(1);
            self.take(Field::Steps, description);
        }

        let is_unused = |it: &Candidate| self.field(it.column) == Field::Extra;
        let modules: [Vec<_>; 4] = [
            with(Role::Path).take(1).collect(),
            with(Role::Level).filter(|it| !it.meaning.is_doubtful).collect(),
            with(Role::Topic).filter(is_unused).collect(),
            with(Role::Level).take(1).collect(),
        ];
        let filled = modules.iter().find(|columns| columns.iter().any(|it| !it.is_empty));
        let module = filled.or_else(|| modules.iter().find(|columns| !columns.is_empty()));
        self.take(Field::Module, module.into_iter().flatten().copied());

        let step_number = with(Role::StepNumber).next();
        self.step_number = step_number.map(|it| it.column);
        if let Some(slot) = self.step_number.and_then(|column| self.slots.get_mut(&column)) {
            slot.field = Field::Ignored;
        }
    }

    /// Gives the columns to a field that has none yet.
    fn take(&mut self, field: Field, candidates: impl IntoIterator<Item = Candidate>) {
        if self.has(field) {
            return;
        }
        for Candidate { column, meaning, .. } in candidates {
            if let Some(slot) = self.slots.get_mut(&column) {
                // The columns of a numbered series are never rivals.
                let rank = if meaning.number.is_some() { 0 } else { meaning.rank };
                (slot.field, slot.rank, slot.turn) = (field, rank, meaning.number.unwrap_or(0));
                self.fields.insert(field);
            }
        }
    }

    /// Columns of one name without numbers take their turns from left to right.
    fn number_turns(&mut self) {
        let mut turns = HashMap::default();
        for slot in self.slots.values_mut().filter(|slot| slot.turn == 0) {
            let turn = turns.entry((slot.field, slot.rank)).and_modify(|turn| *turn += 1);
            slot.turn = *turn.or_insert(1);
        }
    }
}

fn samples<'a>(section: &Section<'a>) -> HashMap<u32, Vec<&'a str>> {
    let mut samples = HashMap::<_, Vec<_>>::default();
    for cell in section.rows.iter().flat_map(|row| row.own_cells()) {
        let sample = samples.entry(cell.column).or_default();
        if sample.len() < SAMPLE {
            sample.push(cell.text);
        }
    }
    samples
}

/// Some headers are used for two things, which their cells tell apart.
fn in_view_of(meaning: Meaning, sample: &[&str]) -> Meaning {
    let mostly = |test: fn(&str) -> bool| {
        5 * sample.iter().filter(|text| test(text)).count() > 4 * sample.len()
    };
    let is_count = |text: &str| text.trim_end_matches('.').parse::<u8>().is_ok();
    let is_code = |text: &str| {
        text.bytes().all(|byte| byte.is_ascii_graphic())
            && text.ends_with(|last: char| last.is_ascii_digit())
    };
    let is_verdict = |text: &str| VERDICTS.contains(key(text).as_str());
    let role = match meaning.role {
        Role::Steps if meaning.number.is_none() && mostly(is_count) => Role::StepNumber,
        Role::Title if meaning.is_doubtful && mostly(is_code) => Role::Id,
        Role::Expected if meaning.is_doubtful && (sample.is_empty() || mostly(is_verdict)) => {
            Role::Other
        }
        role => role,
    };
    Meaning { role, ..meaning }
}
