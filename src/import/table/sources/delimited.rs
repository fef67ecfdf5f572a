//! CSV, and its kin with other separators.

use std::{borrow::Cow, cmp::Reverse, io::Read};

use crate::import::{
    Error, Hints,
    archive::Budget,
    table::{grid::Grid, header},
};

const SEPARATORS: [u8; 4] = *b",\t;|";
const LINE_BREAKS: [char; 2] = ['\r', '\n'];
/// Put after the text. It comes back as a row of its own unless a quote was left open.
const LAST_ROW: &str = "\n\0";
/// The separator is chosen on this much of the text.
const SAMPLE_BYTES: usize = 32 * 1024;

pub(in crate::import::table) fn read(text: &str, hints: &Hints) -> Result<Grid, Error> {
    let (separator, text) = declared(text).unwrap_or_else(|| (likeliest(text, hints), text));
    match parse(text, separator)? {
        (grid, None) => Ok(grid),
        (_, Some(line)) => Err(Error::unreadable(
            "CSV",
            format!("it is cut short, or a quote in row {line} is never closed"),
        )),
    }
}

/// Excel takes the separator from a first line like `sep=;`, and does not show that line.
fn declared(text: &str) -> Option<(u8, &str)> {
    let (line, rest) = text.split_once(LINE_BREAKS)?;
    match line.trim_matches('"').strip_prefix("sep=")?.as_bytes() {
        &[separator] => Some((separator, rest.strip_prefix('\n').unwrap_or(rest))),
        _ => None,
    }
}

/// The separator that gives the best header, or else the most cells.
fn likeliest(text: &str, hints: &Hints) -> u8 {
    let sample = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
    let merit = |&separator: &u8| {
        let (grid, _) = parse(sample, separator).ok()?;
        let rows = grid.rows();
        let likeness = header::find(&rows, hints).map(|(_, likeness)| likeness);
        let narrowest = rows.iter().take(2).map(|row| row.cells().count()).min();
        Some((likeness, narrowest, rows.iter().map(|row| row.cells().count()).sum::<usize>()))
    };
    SEPARATORS.into_iter().min_by_key(|separator| Reverse(merit(separator))).unwrap_or(b',')
}

/// The grid, and the row in whose quotes the text ends, if it does.
fn parse(text: &str, separator: u8) -> Result<(Grid, Option<usize>), Error> {
    let text = without_space_before_quotes(text, separator.into());
    let mut budget = Budget::for_upload(text.len());
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes().chain(LAST_ROW.as_bytes()));
    let (mut grid, mut record) = (Grid::default(), csv::StringRecord::new());
    let (mut row, mut start) = (0, 0);
    let mut open_quote = None;
    while reader.read_record(&mut record).map_err(|error| Error::unreadable("CSV", error))? {
        row += line_breaks_at(&text, start);
        start = reader.position().byte() as usize;
        if start == text.len() + LAST_ROW.len() {
            open_quote = (record.as_slice() != &LAST_ROW[1..]).then_some(row as usize + 1);
            break;
        }
        for (field, column) in record.iter().zip(0..) {
            grid.push((row, column), field, &mut budget)?;
        }
    }
    Ok((grid.finish(&[], &mut budget)?, open_quote))
}

/// The reader passes over empty lines, which a spreadsheet counts as rows.
fn line_breaks_at(text: &str, offset: usize) -> u32 {
    let Some((before, after)) = text.split_at_checked(offset) else { return 0 };
    let start = before.trim_end_matches(LINE_BREAKS).len();
    let end = text.len() - after.trim_start_matches(LINE_BREAKS).len();
    let count = |line_break| text[start..end].matches(line_break).count() as u32;
    count('\n').max(count('\r'))
}

/// People type `a, "b, c"`, where the reader would take the quotes for text.
fn without_space_before_quotes(text: &str, separator: char) -> Cow<'_, str> {
    if !text.contains(&format!("{separator} \"")) {
        return text.into();
    }
    let pieces = text.split('"').zip([true, false].into_iter().cycle());
    let pieces = pieces.map(|(piece, is_outside)| {
        piece.strip_suffix(' ').filter(|it| is_outside && it.ends_with(separator)).unwrap_or(piece)
    });
    pieces.collect::<Vec<_>>().join("\"").into()
}
