//! Our own tables of cases. Each rule for writing a cell stands beside its exact inverse.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::{
    grid::{Row, letter},
    note,
};
use crate::{
    case::{self, Extra, Moment, Submission},
    import::{Column, Error, Field, Harvest},
};

/// Each column's heading, and its width in characters.
pub const CASE_COLUMNS: [(&str, u8); 11] = [
    ("id", 16),
    ("title", 40),
    ("precondition", 30),
    ("steps", 50),
    ("expected", 50),
    ("module", 20),
    ("created_at", 26),
    ("updated_at", 26),
    ("cluster", 8),
    ("cluster_name", 24),
    ("extra", 30),
];

/// How a cell ends that was too long for Excel.
pub const CUT_NOTE: &str = "more characters do not fit in Excel; the ndjson export has them]";

/// Before the later lines of an item, so that none of them can pass for the next item.
const INDENT: &str = "   ";

/// Steps or expected results as one text. A lone item needs no number, unless it looks numbered.
pub fn numbered(items: &[String]) -> String {
    match items {
        [lone] if !lone.is_empty() && after_number(lone).is_none() => lone.clone(),
        _ => {
            let line_break = format!("\n{INDENT}");
            let items = items.iter().map(|item| item.replace('\n', &line_break));
            let items = items.zip(1..).map(|(item, number)| format!("{number}. {item}"));
            items.collect::<Vec<_>>().join("\n")
        }
    }
}

fn unnumbered(text: &str) -> Vec<String> {
    if after_number(text).is_none() {
        return (!text.is_empty()).then(|| text.to_owned()).into_iter().collect();
    }
    let mut items: Vec<String> = Vec::new();
    for line in text.split('\n') {
        if let Some(item) = after_number(line) {
            items.push(item.to_owned());
        } else if let Some(item) = items.last_mut() {
            item.extend(["\n", line.strip_prefix(INDENT).unwrap_or(line)]);
        }
    }
    items
}

fn after_number(line: &str) -> Option<&str> {
    let rest = line.trim_start_matches(|character: char| character.is_ascii_digit());
    rest.strip_prefix(". ").filter(|_| rest.len() < line.len())
}

/// A CSV cannot say that a field is text, so one that a spreadsheet would run is marked as people do.
pub fn guarded(text: String) -> String {
    if needs_guard(&text) { format!("'{text}") } else { text }
}

fn unguarded(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(text)
}

/// A text that looks guarded already needs a guard too, or it would lose its own mark.
fn needs_guard(text: &str) -> bool {
    let start = text.trim_start_matches('\'').trim_start();
    start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}

pub(super) fn is_header(row: Row) -> bool {
    let headings = CASE_COLUMNS.iter().zip(0..).map(|(&(heading, _), column)| (heading, column));
    row.cells().map(|cell| (cell.text, cell.column)).eq(headings)
}

/// Reads the rows under the header.
pub(super) fn read(rows: &[Row], is_guarded: bool, harvest: &mut Harvest) -> Result<(), Error> {
    let columns = CASE_COLUMNS.iter().zip(0..).map(|(&(heading, _), column)| Column {
        letter: letter(column),
        header: heading.to_owned(),
        field: heading.parse().unwrap_or(Field::Ignored),
    });
    harvest.part().columns = columns.collect();
    note(harvest, "this is an export of ours, so it is read exactly, `updated_at` included");
    for row in rows {
        let cells = std::array::from_fn(|column| {
            let text = row.exact_text(column as u32);
            let text = if is_guarded { unguarded(text) } else { text };
            Some(text).filter(|text| !text.ends_with(CUT_NOTE))
        });
        if cells.contains(&None) {
            note(harvest, "cells that were cut to fit Excel are not read: stored texts stay");
        }
        harvest.add(row.line(), cells[0].map(str::to_owned), submission(cells))?;
    }
    Ok(())
}

fn submission(cells: [Option<&str>; CASE_COLUMNS.len()]) -> Result<Submission, case::Error> {
    let [_, title, precondition, steps, expected, module, created_at, updated_at, _, _, extra] =
        cells;
    let is_filled = |text: &&str| !text.trim().is_empty();
    let moment = |field, text: Option<&str>| {
        let moment = text.filter(is_filled).map(str::parse::<Moment>).transpose();
        moment.map_err(|error| case::Error::field(field, error.to_string()))
    };
    let extra = extra.filter(is_filled).map(extra_fields).transpose();
    Ok(Submission {
        title: title.map(str::to_owned),
        precondition: precondition.map(str::to_owned),
        steps: steps.map(unnumbered),
        expected: expected.map(unnumbered),
        module: module.map(str::to_owned),
        created_at: moment("created_at", created_at)?,
        updated_at: moment("updated_at", updated_at)?,
        extra: extra
            .map_err(|error| case::Error::field("extra", format!("is no JSON object: {error}")))?
            .unwrap_or_default(),
    })
}

fn extra_fields(json: &str) -> serde_json::Result<Extra> {
    let mut extra = Extra::default();
    for (name, value) in serde_json::from_str::<BTreeMap<String, &RawValue>>(json)? {
        extra.insert(&name, value)?;
    }
    Ok(extra)
}
