//! Divides a table's rows among its headers, and passes over those that only explain them.

use super::{
    grid::{Cell, Row},
    header::{self, Header},
};
use crate::import::Harvest;

/// A header, and the rows under it.
pub(super) struct Section<'a> {
    pub header: Header,
    pub rows: Vec<Row<'a>>,
}

/// The first header starts at `rows[first]`.
pub(super) fn divide<'a>(
    rows: &[Row<'a>],
    first: usize,
    harvest: &mut Harvest,
) -> Vec<Section<'a>> {
    for row in &rows[..first] {
        harvest.skip(row.line(), "it is above the header");
    }
    let mut sections: Vec<Section> = Vec::new();
    let mut index = first;
    while index < rows.len() {
        let (header, height) = Header::read(rows, index);
        let (names, start) = (rows[index], index + height);
        let next = (start..rows.len()).find(|&next| is_header(rows[next], rows[next - 1], names));
        index = next.unwrap_or(rows.len());
        let mut body = &rows[start..index];
        if let Some(help) = body.first().filter(|&&row| is_help(row, &header)) {
            harvest.skip(help.line(), "it says how to fill in the columns");
            body = &body[1..];
        }
        match sections.last_mut() {
            Some(last) if last.header == header => {
                harvest.skip(names.line(), "it repeats the header");
                last.rows.extend(body);
            }
            last => {
                if last.is_some() {
                    harvest.skip(names.line(), "it is a new header, for the rows below it");
                }
                sections.push(Section { header, rows: body.to_vec() });
            }
        }
    }
    sections
}

/// Looking up every cell of every row would be slow, so a row needs a reason to be suspected.
fn is_header(row: Row, above: Row, names: Row) -> bool {
    let repeats_name =
        |cell: &Cell| names.cell(cell.column).is_some_and(|name| name.text == cell.text);
    let repeats = row.own_cells().filter(repeats_name).count();
    let is_set_off = !row.is_right_under(above) || above.own_cells().nth(1).is_none();
    repeats > 1 && repeats == row.own_cells().count()
        || (repeats > 0 || is_set_off) && header::starts_table(row)
}

/// Import templates have a row of cells like `“用例名称”为必填项`.
fn is_help(row: Row, header: &Header) -> bool {
    let explanations = row.cells().filter(|cell| {
        let name = header.0.get(&cell.column).map(|heading| heading.text.trim_matches('*'));
        cell.text.contains('填') && name.is_some_and(|name| cell.text.contains(name))
    });
    explanations.count() >= 2
}
