//! Tables of cases, whatever file they are in.
//!
//! A source turns a file into grids. In each, `header` finds the names of the columns, `layout`
//! gives the columns to fields, `grouping` gives the rows to cases, and `cases` reads them.

mod cases;
mod dates;
pub mod exported;
mod grid;
mod grouping;
mod header;
mod layout;
mod modules;
pub(super) mod predictions;
mod script;
mod sections;
mod sources;
mod spelling;
mod tables;
#[cfg(test)]
mod tests;

use self::sources::{delimited, excel, markdown, ods};
pub(super) use self::{sources::markdown::is_markdown, tables::check_hints};
use super::{
    Error, Format, Harvest, Hints,
    archive::{Archive, Budget},
};

/// More notes than this about one part would go unread.
const MAX_NOTES: usize = 20;
/// How many names a message lists.
const MAX_QUOTED: usize = 40;

pub(super) fn is_workbook(archive: &mut Archive) -> bool {
    excel::is_xlsx(archive) || ods::is_ods(archive)
}

pub(super) fn read_workbook(
    mut archive: Archive,
    budget: &mut Budget,
    hints: &Hints,
    harvest: &mut Harvest,
) -> Result<(), Error> {
    let read = if excel::is_xlsx(&archive) { excel::read_xlsx } else { ods::read };
    tables::read(&read(&mut archive, budget)?, Format::Workbook, hints, harvest)
}

pub(super) fn read_xls(bytes: &[u8], hints: &Hints, harvest: &mut Harvest) -> Result<(), Error> {
    tables::read(&excel::read_xls(bytes)?, Format::Workbook, hints, harvest)
}

pub(super) fn read_markdown(text: &str, hints: &Hints, harvest: &mut Harvest) -> Result<(), Error> {
    tables::read(&markdown::read(text)?, Format::Markdown, hints, harvest)
}

pub(super) fn read_delimited(
    text: &str,
    hints: &Hints,
    harvest: &mut Harvest,
) -> Result<(), Error> {
    tables::read(&[delimited::read(text, hints)?], Format::Csv, hints, harvest)
}

/// Says what was assumed, once.
fn note(harvest: &mut Harvest, note: impl Into<String>) {
    let (notes, note) = (&mut harvest.part().notes, note.into());
    if notes.len() < MAX_NOTES && !notes.contains(&note) {
        notes.push(note);
    }
}

/// Names for a message, each cut short and on one line.
fn quoted<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let names =
        names.take(MAX_QUOTED).map(|name| format!("`{name:.40}`").replace(['\r', '\n'], " "));
    names.collect::<Vec<_>>().join(", ")
}
