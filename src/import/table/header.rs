//! Finds the rows that name a table's columns.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    grid::{Row, column_of},
    spelling::{Meaning, Role, key, meaning},
};
use crate::import::Hints;

/// The header is among the first so many rows that hold something.
pub(super) const ROWS_SEARCHED: usize = 100;

/// How much a row looks like the header of a table of cases.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likeness {
    /// It only has cells in the columns whose letters the caller gave.
    Lettered,
    /// The first row names a title and nothing else that we know, as a cover sheet's may.
    Faint,
    /// It names a title and another field.
    Titled,
    /// It names steps or expected results, and another field.
    Full,
    /// It has a header that the caller named.
    Named,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Heading {
    pub text: String,
    pub meaning: Option<Meaning>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Header(pub BTreeMap<u32, Heading>);

impl Heading {
    fn new(text: &str) -> Self {
        Self { text: text.split_whitespace().collect::<Vec<_>>().join(" "), meaning: meaning(text) }
    }

    pub fn is_called(&self, name: &str) -> bool {
        is_called(&self.text, name)
    }
}

/// Whether a caller who writes `name` means this header.
pub(super) fn is_called(header: &str, name: &str) -> bool {
    let short = header.split(['(', '（']).next().unwrap_or_default();
    let wanted = key(name);
    header == name || !wanted.is_empty() && (key(header) == wanted || key(short) == wanted)
}

/// The index of the first row that is most like a header.
pub(super) fn find(rows: &[Row], hints: &Hints) -> Option<(usize, Likeness)> {
    let rows = &rows[..rows.len().min(ROWS_SEARCHED)];
    let mut best: Option<(usize, Likeness)> = None;
    for (index, &row) in rows.iter().enumerate() {
        let header = Header::of(row);
        let likeness = match header.likeness() {
            _ if header.is_named_in(hints) => Some(Likeness::Named),
            Some(Likeness::Full) => Some(Likeness::Full),
            Some(Likeness::Titled) if !is_form(rows) => Some(Likeness::Titled),
            Some(Likeness::Faint) if index == 0 && !is_form(rows) => Some(Likeness::Faint),
            _ => is_lettered(row, hints).then_some(Likeness::Lettered),
        };
        if likeness > best.map(|(_, likeness)| likeness) {
            best = likeness.map(|likeness| (index, likeness));
        }
        if likeness == Some(Likeness::Named)
            || likeness == Some(Likeness::Full) && hints.columns.is_empty()
        {
            break;
        }
    }
    best
}

/// Whether the names of the fields run down the side, each beside its value.
pub(super) fn is_form(rows: &[Row]) -> bool {
    let labels = rows.iter().take(ROWS_SEARCHED).filter_map(|row| row.own_cells().next());
    let roles: BTreeSet<_> = labels.filter_map(|cell| field_role(meaning(cell.text))).collect();
    roles.len() >= 3 && (roles.contains(&Role::Steps) || roles.contains(&Role::Expected))
}

fn is_lettered(row: Row, hints: &Hints) -> bool {
    let has = |name| column_of(name).and_then(|column| row.cell(column)).is_some();
    !hints.columns.is_empty() && hints.columns.iter().all(|(_, name)| has(name))
}

fn field_role(meaning: Option<Meaning>) -> Option<Role> {
    Some(meaning?.role).filter(|role| !matches!(role, Role::Other | Role::Defect))
}

/// Whether a row under the header is made of names, and so is not a case that mentions one.
pub(super) fn is_names(row: Row) -> bool {
    let meanings: Vec<_> = row.own_cells().map(|cell| meaning(cell.text)).collect();
    let names = meanings.iter().flatten().filter(|meaning| meaning.number.is_none()).count();
    names >= 4 || names >= 2 && 2 * names > meanings.len()
}

impl Header {
    fn of(row: Row) -> Self {
        Self(row.cells().map(|cell| (cell.column, Heading::new(cell.text))).collect())
    }

    /// The header that starts at `rows[index]`, and how many rows it takes.
    pub fn read(rows: &[Row], index: usize) -> (Self, usize) {
        let row = rows[index];
        let mut header = Self::of(row);
        // A CSV has lost the merges that joined these cells to the header's row.
        if let Some(above) = rows[..index].last().filter(|&&above| row.is_right_under(above)) {
            for (column, heading) in Self::of(*above).0 {
                if heading.meaning.is_some() {
                    header.0.entry(column).or_insert(heading);
                }
            }
        }
        let below = rows.get(index + 1).filter(|below| below.is_right_under(row));
        match below {
            Some(&below) if below.cells().any(|cell| cell.is_inherited) || is_names(below) => {
                header.add_second_row(row, below);
                (header, 2)
            }
            _ => (header, 1),
        }
    }

    /// The second row translates the first, or names the parts of its merged cells.
    fn add_second_row(&mut self, first: Row, second: Row) {
        let groups: BTreeMap<_, _> = first.cells().map(|cell| (cell.column, cell)).collect();
        for cell in second.own_cells() {
            let group = groups.range(..=cell.column).next_back().map(|(_, group)| group);
            let group = group.filter(|group| cell.column - group.column < group.width);
            let part = Heading::new(cell.text);
            let heading = match group {
                Some(group) if group.width > 1 => {
                    let whole = Heading::new(&format!("{} {}", group.text, cell.text));
                    let meaning = whole.meaning.or(part.meaning).or_else(|| meaning(group.text));
                    Heading { meaning, ..whole }
                }
                Some(above) if part.meaning.is_none() || meaning(above.text).is_some() => continue,
                _ => part,
            };
            self.0.insert(cell.column, heading);
        }
    }

    pub fn likeness(&self) -> Option<Likeness> {
        let meanings = || self.0.values().filter_map(|heading| heading.meaning);
        let has = |role, is_doubtful| {
            meanings().any(|meaning| (meaning.role, meaning.is_doubtful) == (role, is_doubtful))
        };
        let has_script = |doubtful| has(Role::Steps, doubtful) || has(Role::Expected, doubtful);
        let roles: BTreeSet<_> = meanings().filter_map(|it| field_role(Some(it))).collect();
        match roles.len() {
            _ if self.lists_defects() => None,
            2.. if has_script(false) => Some(Likeness::Full),
            3.. if has_script(true) => Some(Likeness::Full),
            2.. if has(Role::Title, false) => Some(Likeness::Titled),
            _ => (has(Role::Title, false) || has(Role::Steps, false)).then_some(Likeness::Faint),
        }
    }

    /// Bug reports have steps and expected results too, but lead with a bug's id or title.
    pub fn lists_defects(&self) -> bool {
        let meanings = || self.0.values().filter_map(|heading| heading.meaning);
        let is_name = |it: &Meaning| matches!(it.role, Role::Id | Role::Title) && !it.is_doubtful;
        let mut leading = meanings().take_while(|meaning| meaning.role != Role::Expected);
        let first = leading.find(|meaning| is_name(meaning) || meaning.role == Role::Defect);
        first.is_some_and(|first| first.role == Role::Defect)
    }

    /// A name such as `C` is more likely a column's letter than a cell to look for.
    fn is_named_in(&self, hints: &Hints) -> bool {
        let names = hints.columns.iter().map(|(_, name)| name);
        let mut names = names.filter(|name| column_of(name).is_none());
        names.any(|name| self.0.values().any(|heading| heading.is_called(name)))
    }
}

/// The texts of the row that is most likely meant as a header, for a message.
pub(super) fn seen(rows: &[Row]) -> String {
    let widest = rows.iter().take(10).rev().max_by_key(|row| row.own_cells().count());
    let cells = widest.into_iter().flat_map(|row| row.own_cells());
    super::quoted(cells.map(|cell| cell.text))
}

/// Whether a row among the cases is the header of another table.
pub(super) fn starts_table(row: Row) -> bool {
    is_names(row) && Header::of(row).likeness() >= Some(Likeness::Full)
}

/// Whether the row would head a list of bugs.
pub(super) fn heads_defects(row: Row) -> bool {
    is_names(row) && Header::of(row).lists_defects()
}
