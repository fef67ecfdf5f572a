//! Gathers a case's steps, test data and expected results from its cells.

use std::{borrow::Cow, sync::LazyLock};

use foldhash::HashSet;

use super::{
    grid::Cell,
    layout::{Layout, Slot},
};
use crate::{
    import::{Field, steps},
    text::{entries, plain},
};

static PLACEHOLDERS: LazyLock<HashSet<&str>> =
    LazyLock::new(|| entries(include_str!("data/placeholders.txt")).collect());

#[derive(Debug, Default)]
pub(super) struct Script {
    pub steps: Vec<String>,
    pub expected: Vec<String>,
}

impl Script {
    /// Adds the cells of one row that are steps, data or expected results, and returns the rest.
    ///
    /// Exports have rival columns for these, one for each kind of case. Where a row fills several,
    /// the preferred one counts.
    pub fn add_row<'a>(
        &mut self,
        cells: impl Iterator<Item = Cell<'a>>,
        layout: &Layout,
    ) -> Vec<Cell<'a>> {
        let mut cells: Vec<(&Slot, Cell)> =
            cells.filter_map(|cell| Some((layout.slots.get(&cell.column)?, cell))).collect();
        let best = |field| {
            cells.iter().filter(|(slot, _)| slot.field == field).map(|(slot, _)| slot.rank).min()
        };
        let (steps_rank, expected_rank) = (best(Field::Steps), best(Field::Expected));
        let counts = |(slot, _): &mut (&Slot, Cell)| match slot.field {
            Field::Steps => Some(slot.rank) == steps_rank,
            Field::Expected => Some(slot.rank) == expected_rank,
            field => field == Field::Data,
        };
        let mut taken: Vec<_> = cells.extract_if(.., counts).collect();
        taken.sort_by_key(|(slot, _)| slot.turn);
        for turn in taken.chunk_by(|(a, _), (b, _)| a.turn == b.turn) {
            let text = |field| {
                let cells = turn.iter().filter(|(slot, _)| slot.field == field);
                joined(cells.map(|(_, cell)| cell.text), "\n")
            };
            self.add(&text(Field::Steps), &text(Field::Data), &text(Field::Expected));
        }
        cells.into_iter().map(|(_, cell)| cell).collect()
    }

    fn add(&mut self, actions: &str, data: &str, results: &str) {
        let data = if PLACEHOLDERS.contains(data) { "" } else { data };
        let is_first = self.steps.is_empty();
        let (actions, data) =
            if is_first && actions.is_empty() { (data, "") } else { (actions, data) };
        let (steps, expected) = steps::split(actions, results);
        if is_first && self.expected.is_empty() {
            (self.steps, self.expected) = (steps, expected);
        } else {
            self.extend(steps, &expected);
        }
        if !data.is_empty() {
            let last = self.steps.len().saturating_sub(1);
            append(&mut self.steps, last, data);
        }
    }

    /// Results without a step, and those beyond the last step, belong to the step before them.
    fn extend(&mut self, steps: Vec<String>, expected: &[String]) {
        let last = self.steps.len().saturating_sub(1);
        for surplus in self.expected.split_off(self.expected.len().min(last + 1)) {
            append(&mut self.expected, last, &surplus);
        }
        let first = if steps.is_empty() { last } else { self.steps.len() };
        self.steps.extend(steps);
        for (text, place) in expected.iter().zip(first..) {
            append(&mut self.expected, place, text);
        }
    }
}

fn append(items: &mut Vec<String>, place: usize, text: &str) {
    items.resize(items.len().max(place + 1), String::new());
    let item = &mut items[place];
    if !item.is_empty() && !text.is_empty() {
        item.push('\n');
    }
    item.push_str(text);
}

/// The texts of cells as one, cleaned.
pub(super) fn joined<'a>(texts: impl Iterator<Item = &'a str>, separator: &str) -> Cow<'a, str> {
    let joined = texts.map(cleaned).reduce(|mut all, next| {
        all.to_mut().extend([separator, &next]);
        all
    });
    joined.unwrap_or_default()
}

/// Markup goes only where an editor wrote it, since a tag may be the very input under test.
fn cleaned(text: &str) -> Cow<'_, str> {
    let is_blocks = text.starts_with('<')
        && ["</p>", "</div>", "</ol>", "</ul>"].iter().any(|end| text.ends_with(end));
    let text =
        if is_blocks || text.contains("<br />") { plain(text).into() } else { Cow::from(text) };
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text }
}

/// People break lines to fit a narrow column.
pub(super) fn on_one_line(text: String) -> String {
    if text.contains('\n') { text.split_whitespace().collect::<Vec<_>>().join(" ") } else { text }
}
