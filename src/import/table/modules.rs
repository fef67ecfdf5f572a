//! The module of each case, from one column or a column for each level.

use std::{collections::BTreeMap, iter::Peekable, vec};

use super::{
    grid::{Cell, Row},
    layout::Layout,
    script::{joined, on_one_line},
};
use crate::import::{Field, module_name};

pub(super) struct Modules<'l, 'a> {
    layout: &'l Layout,
    /// A module is written once, beside the first of its cases or in a row above them.
    pub is_ditto: bool,
    /// The rows still to come that may name a module.
    rows: Peekable<vec::IntoIter<Row<'a>>>,
    levels: BTreeMap<u32, &'a str>,
}

impl<'l, 'a> Modules<'l, 'a> {
    pub fn new(rows: &[Row<'a>], cases: &[&[Row]], layout: &'l Layout) -> Self {
        let later_rows = cases.iter().flat_map(|case| &case[1..]);
        let mut later_lines = later_rows.map(|row| row.line()).peekable();
        let mut rows = rows.to_vec();
        rows.retain(|row| later_lines.next_if_eq(&row.line()).is_none());
        let is_ditto = layout.columns(Field::Module).next().is_some_and(|column| {
            let written: Vec<_> = rows.iter().filter_map(|row| row.cell(column)).collect();
            rows.first().is_some_and(|row| row.cell(column).is_some())
                && 2 * written.len() <= cases.len()
                && written.windows(2).all(|pair| pair[0].text != pair[1].text)
        });
        Self { layout, is_ditto, rows: rows.into_iter().peekable(), levels: BTreeMap::new() }
    }

    /// The module of the case that starts in `first`. Cases are asked for in their order.
    pub fn of(&mut self, first: Row) -> Option<String> {
        let layout = self.layout;
        while let Some(row) = self.rows.next_if(|row| row.line() <= first.line()) {
            let is_level = |cell: &Cell| layout.field(cell.column) == Field::Module;
            let mut cells = row.cells().filter(is_level).peekable();
            let first_written = cells.peek().map_or(u32::MAX, |cell| cell.column);
            self.levels.split_off(&if self.is_ditto { first_written } else { 0 });
            self.levels.extend(cells.map(|cell| (cell.column, module_name(cell.text))));
        }
        self.levels.retain(|_, name| !name.is_empty());
        let path = joined(self.levels.values().copied(), "/");
        layout.has(Field::Module).then(|| on_one_line(path.into_owned()))
    }
}
