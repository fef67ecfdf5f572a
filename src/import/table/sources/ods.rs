//! Workbooks in the ods format.
//!
//! They are streamed here, since calamine tells nothing of their merged cells, and expands repeated
//! ones into gigabytes.

use std::fmt::Display;

use calamine::Dimensions;
use foldhash::HashSet;
use quick_xml::{
    Reader, XmlVersion,
    escape::unescape,
    events::{BytesStart, Event},
};

use crate::import::{
    Error,
    archive::{Archive, Budget},
    table::grid::Grid,
};

const MEDIA_TYPE: &[u8] = b"application/vnd.oasis.opendocument.spreadsheet";

pub(in crate::import::table) fn is_ods(archive: &mut Archive) -> bool {
    let media_type = archive.read_named("mimetype", &mut Budget::for_upload(MEDIA_TYPE.len()));
    media_type.is_ok_and(|media_type| media_type.starts_with(MEDIA_TYPE))
}

pub(in crate::import::table) fn read(
    archive: &mut Archive,
    budget: &mut Budget,
) -> Result<Vec<Grid>, Error> {
    let manifest = archive.read_named("META-INF/manifest.xml", budget).unwrap_or_default();
    if String::from_utf8_lossy(&manifest).contains("encryption-data") {
        return Err(Error::Encrypted);
    }
    let content = String::from_utf8(archive.read_named("content.xml", budget)?).map_err(damaged)?;
    let mut xml = Reader::from_str(&content);
    xml.config_mut().expand_empty_elements = true;
    let (mut grids, mut hidden_styles, mut style) = (Vec::new(), HashSet::default(), None);
    loop {
        match xml.read_event().map_err(damaged)? {
            Event::Start(tag) => match tag.name().as_ref() {
                "style:style" => style = attribute(&tag, "style:name"),
                "style:table-properties"
                    if attribute(&tag, "table:display").is_some_and(|it| it == "false") =>
                {
                    hidden_styles.extend(style.take());
                }
                "table:table" => {
                    budget.spend(size_of::<Grid>())?;
                    let mut grid = Grid::named(attribute(&tag, "table:name").unwrap_or_default());
                    let style = attribute(&tag, "table:style-name");
                    grid.is_hidden = style.is_some_and(|style| hidden_styles.contains(&style));
                    grids.push(read_table(&mut xml, grid, budget)?);
                }
                _ => {}
            },
            Event::Eof => return Ok(grids),
            _ => {}
        }
    }
}

fn read_table(xml: &mut Reader<&[u8]>, mut grid: Grid, budget: &mut Budget) -> Result<Grid, Error> {
    let mut merges = Vec::new();
    let (mut rows, mut columns) = (0..0_u32, 0..0_u32);
    loop {
        match next(xml)? {
            Event::Start(tag) if tag.name().as_ref() == "table:table-row" => {
                rows = rows.end..rows.end.saturating_add(count(&tag, "table:number-rows-repeated"));
                columns = 0..0;
            }
            Event::Start(tag) if tag.name().as_ref().ends_with("table-cell") => {
                let repeats = count(&tag, "table:number-columns-repeated");
                columns = columns.end..columns.end.saturating_add(repeats);
                let shown = read_cell(xml, budget)?;
                let text = attribute(&tag, "office:date-value").unwrap_or(shown);
                if text.is_empty() {
                    continue;
                }
                for row in rows.clone() {
                    columns
                        .clone()
                        .try_for_each(|column| grid.push((row, column), &text, budget))?;
                }
                let last = |first: u32, span| first.saturating_add(count(&tag, span) - 1);
                let start = (rows.start, columns.start);
                let end = (
                    last(rows.start, "table:number-rows-spanned"),
                    last(columns.start, "table:number-columns-spanned"),
                );
                merges.extend((start != end).then_some(Dimensions { start, end }));
            }
            Event::End(tag) if tag.name().as_ref() == "table:table" => {
                return grid.finish(&merges, budget);
            }
            _ => {}
        }
    }
}

/// The paragraphs of a cell, without its comments.
fn read_cell(xml: &mut Reader<&[u8]>, budget: &mut Budget) -> Result<String, Error> {
    let (mut text, mut depth) = (String::new(), 0_usize);
    loop {
        match next(xml)? {
            Event::Start(tag) if !tag.name().as_ref().starts_with("text:") => {
                xml.read_to_end(tag.name()).map_err(damaged)?;
            }
            Event::Start(tag) => {
                depth += 1;
                match tag.local_name().as_ref() {
                    "p" | "line-break" if !text.is_empty() => text.push('\n'),
                    "tab" => text.push('\t'),
                    "s" => {
                        let spaces = count(&tag, "text:c") as usize;
                        budget.spend(spaces)?;
                        text.extend(std::iter::repeat_n(' ', spaces));
                    }
                    _ => {}
                }
            }
            Event::End(_) if depth == 0 => return Ok(text),
            Event::End(_) => depth -= 1,
            Event::Text(piece) if depth > 0 => text.push_str(&piece.xml10_content()),
            Event::GeneralRef(name) => {
                text.push_str(&unescape(&format!("&{};", name.xml10_content())).map_err(damaged)?);
            }
            _ => {}
        }
    }
}

/// The next event inside an element.
fn next<'a>(xml: &mut Reader<&'a [u8]>) -> Result<Event<'a>, Error> {
    match xml.read_event().map_err(damaged)? {
        Event::Eof => Err(damaged("it ends inside a table")),
        event => Ok(event),
    }
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let attribute = tag.try_get_attribute(name).ok()??;
    Some(attribute.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
}

/// At least 1.
fn count(tag: &BytesStart, name: &str) -> u32 {
    attribute(tag, name).and_then(|count| count.parse().ok()).unwrap_or(1).max(1)
}

fn damaged(cause: impl Display) -> Error {
    Error::unreadable("an ods workbook", format!("it is cut short or damaged ({cause})"))
}
