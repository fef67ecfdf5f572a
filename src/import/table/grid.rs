//! The cells of one table, whatever file they came from. Empty cells take no room.

use std::ops::Range;

use calamine::Dimensions;

use crate::import::{Error, archive::Budget};

/// Enough for the most cases of an upload, with a row for each step or with 48 columns.
const MAX_ROWS: u32 = 2_000_000;
const MAX_CELLS: usize = 12_000_000;

#[derive(Debug, Default)]
pub(super) struct Grid {
    pub name: String,
    pub is_hidden: bool,
    /// The texts of all cells, one after another.
    text: String,
    /// By row and column, once finished.
    entries: Vec<Entry>,
}

#[derive(Clone, Debug)]
struct Entry {
    row: u32,
    column: u32,
    text: Range<u32>,
    width: u32,
    is_inherited: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Row<'a> {
    text: &'a str,
    entries: &'a [Entry],
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Cell<'a> {
    pub column: u32,
    /// Trimmed, and never empty.
    pub text: &'a str,
    /// How many columns it is merged over.
    pub width: u32,
    /// It is merged with the cell above, whose text it shows.
    pub is_inherited: bool,
}

impl Grid {
    pub fn named(name: String) -> Self {
        Self { name, ..Self::default() }
    }

    /// Rows and columns count from 0.
    pub fn push(
        &mut self,
        (row, column): (u32, u32),
        text: &str,
        budget: &mut Budget,
    ) -> Result<(), Error> {
        if !text.is_empty() {
            if row >= MAX_ROWS || self.entries.len() == MAX_CELLS {
                return Err(Error::TooLarge(format!(
                    "a table of more than {MAX_ROWS} rows or {MAX_CELLS} cells"
                )));
            }
            budget.spend(size_of::<Entry>() + text.len())?;
            let start = self.text.len() as u32;
            self.text.push_str(text);
            let text = start..self.text.len() as u32;
            self.entries.push(Entry { row, column, text, width: 1, is_inherited: false });
        }
        Ok(())
    }

    /// Repeats each merged cell in the rows that it covers.
    pub fn finish(mut self, merges: &[Dimensions], budget: &mut Budget) -> Result<Self, Error> {
        self.sort();
        let mut rows: Vec<_> = self.entries.iter().map(|entry| entry.row).collect();
        rows.dedup();
        let mut inherited = Vec::new();
        for &Dimensions { start, end } in merges {
            let found = self.entries.binary_search_by_key(&start, |it| (it.row, it.column));
            let Ok(index) = found else { continue };
            let anchor = &mut self.entries[index];
            anchor.width = end.1.saturating_sub(start.1).saturating_add(1);
            let below = &rows[rows.partition_point(|&row| row <= start.0)..];
            for &row in below.iter().take_while(|&&row| row <= end.0) {
                budget.spend(size_of::<Entry>() + anchor.text.len())?;
                inherited.push(Entry { row, is_inherited: true, ..anchor.clone() });
            }
        }
        if !inherited.is_empty() {
            self.entries.append(&mut inherited);
            self.sort();
        }
        Ok(self)
    }

    /// Some programs keep a value under a merged cell, where nobody sees it.
    fn sort(&mut self) {
        self.entries.sort_by_key(|entry| (entry.row, entry.column, !entry.is_inherited));
        self.entries.dedup_by_key(|entry| (entry.row, entry.column));
    }

    /// The rows that hold something of their own.
    pub fn rows(&self) -> Vec<Row<'_>> {
        let rows = self.entries.chunk_by(|a, b| a.row == b.row);
        let rows = rows.map(|entries| Row { text: &self.text, entries });
        rows.filter(|row| row.own_cells().next().is_some()).collect()
    }
}

impl<'a> Row<'a> {
    /// As a spreadsheet numbers it.
    pub fn line(self) -> usize {
        self.entries[0].row as usize + 1
    }

    pub fn is_right_under(self, above: Self) -> bool {
        self.line() == above.line() + 1
    }

    pub fn cells(self) -> impl Iterator<Item = Cell<'a>> {
        self.entries.iter().filter_map(move |entry| self.cell_of(entry))
    }

    pub fn own_cells(self) -> impl Iterator<Item = Cell<'a>> {
        self.cells().filter(|cell| !cell.is_inherited)
    }

    pub fn cell(self, column: u32) -> Option<Cell<'a>> {
        self.cell_of(self.entry(column)?)
    }

    /// With the white space around it.
    pub fn exact_text(self, column: u32) -> &'a str {
        self.entry(column).map_or("", |entry| self.text_of(entry))
    }

    fn entry(self, column: u32) -> Option<&'a Entry> {
        self.entries.get(self.entries.binary_search_by_key(&column, |entry| entry.column).ok()?)
    }

    fn text_of(self, entry: &Entry) -> &'a str {
        &self.text[entry.text.start as usize..entry.text.end as usize]
    }

    fn cell_of(self, entry: &Entry) -> Option<Cell<'a>> {
        let &Entry { column, width, is_inherited, .. } = entry;
        let text = self.text_of(entry).trim();
        (!text.is_empty()).then_some(Cell { column, text, width, is_inherited })
    }
}

/// `A` for column 0, and `AA` for column 26.
pub(super) fn letter(column: u32) -> String {
    let mut letters = column.checked_sub(26).map(|rest| letter(rest / 26)).unwrap_or_default();
    letters.push(char::from(b'A' + (column % 26) as u8));
    letters
}

/// The inverse of `letter`, for the names that a spreadsheet has.
pub(super) fn column_of(letters: &str) -> Option<u32> {
    let is_name =
        matches!(letters.len(), 1..=3) && letters.bytes().all(|it| it.is_ascii_uppercase());
    is_name.then(|| letters.bytes().fold(0, |sum, it| sum * 26 + u32::from(it - b'A') + 1) - 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_have_the_letters_of_a_spreadsheet() {
        for (column, name) in [(0, "A"), (25, "Z"), (26, "AA"), (701, "ZZ"), (16_383, "XFD")] {
            assert_eq!((letter(column).as_str(), column_of(name)), (name, Some(column)));
        }
    }
}
