//! The tables of a Markdown text, each named after the heading above it.

use foldhash::HashMap;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::import::{Error, archive::Budget, table::grid::Grid};

/// A heading is repeated in the name of every table under it.
const NAME_CHARACTERS: usize = 100;

/// Whether it has the rule under a table's header, and not inside the quotes of a CSV.
pub(in crate::import) fn is_markdown(text: &str) -> bool {
    let is_rule = |line: &str| {
        line.bytes().all(|byte| b"|-: \t".contains(&byte))
            && line.contains('|')
            && line.contains('-')
    };
    text.split('"').step_by(2).flat_map(str::lines).any(is_rule)
}

pub(in crate::import::table) fn read(source: &str) -> Result<Vec<Grid>, Error> {
    let mut budget = Budget::for_upload(source.len());
    let (mut grids, mut grid) = (Vec::new(), Grid::default());
    let (mut heading, mut tables_named) = (String::new(), HashMap::default());
    let (mut text, mut row, mut column, mut counted) = (String::new(), 0, 0, 0);
    for (event, range) in Parser::new_ext(source, Options::ENABLE_TABLES).into_offset_iter() {
        match event {
            Event::Start(Tag::Heading { .. } | Tag::TableCell) => text.clear(),
            Event::End(TagEnd::Heading(_)) => heading = format!("{text:.NAME_CHARACTERS$}"),
            Event::Start(Tag::Table(_)) => {
                let count = tables_named.entry(heading.clone()).and_modify(|count| *count += 1);
                grid = Grid::named(match (heading.as_str(), *count.or_insert(1)) {
                    (heading, 1) => heading.to_owned(),
                    ("", count) => format!("table {count}"),
                    (heading, count) => format!("{heading} ({count})"),
                });
            }
            Event::Start(Tag::TableHead | Tag::TableRow) => {
                row += source[counted..range.start].matches('\n').count() as u32;
                (column, counted) = (0, range.start);
            }
            Event::End(TagEnd::TableCell) => {
                grid.push((row, column), &text, &mut budget)?;
                column += 1;
            }
            Event::End(TagEnd::Table) => {
                grids.push(std::mem::take(&mut grid).finish(&[], &mut budget)?);
            }
            Event::InlineHtml(tag) if is_line_break(&tag) => text.push('\n'),
            Event::Text(piece) | Event::Code(piece) | Event::InlineHtml(piece) => {
                text.push_str(&piece);
            }
            _ => {}
        }
    }
    Ok(grids)
}

fn is_line_break(tag: &str) -> bool {
    tag.trim_matches(['<', '>', '/', ' ']).eq_ignore_ascii_case("br")
}
