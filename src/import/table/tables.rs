//! Chooses the tables of a file that hold cases, and says why the others do not.

use foldhash::HashSet;

use super::{
    cases, exported,
    grid::{Grid, Row, letter},
    header::{self, Likeness},
    layout::Layout,
    note, quoted, sections,
};
use crate::import::{Column, Error, Format, Harvest, Hints, Part};

struct Table<'a> {
    grid: &'a Grid,
    rows: Vec<Row<'a>>,
    header: Option<(usize, Likeness)>,
}

pub(super) fn read(
    grids: &[Grid],
    format: Format,
    hints: &Hints,
    harvest: &mut Harvest,
) -> Result<(), Error> {
    let tables: Vec<_> = grids.iter().map(|grid| Table::new(grid, hints)).collect();
    let likeness = |table: &Table| table.header.map(|(_, likeness)| likeness);
    // A weak header will do only if no other table has a better one.
    let best =
        tables.iter().filter(|table| table.why_unwanted(hints).is_none()).map(likeness).max();
    let needed = best.flatten().min(Some(Likeness::Titled));
    let has_several =
        tables.iter().filter(|table| likeness(table) >= Some(Likeness::Titled)).count() > 1;

    if tables.is_empty() {
        harvest.begin("", Some(format))?.skipped = Some("it has no table".into());
    }
    for table in &tables {
        let part = harvest.begin(&table.grid.name, Some(format))?;
        match (table.why_unwanted(hints), table.header.filter(|_| likeness(table) >= needed)) {
            (Some(reason), _) => part.skipped = Some(reason.into()),
            (None, None) => part.skipped = Some(why_no_header(&table.rows)),
            (None, Some(_)) if hints.columns.is_empty() && exported::is_header(table.rows[0]) => {
                exported::read(&table.rows[1..], format == Format::Csv, harvest)?;
            }
            (None, Some((first, likeness))) => {
                if likeness == Likeness::Lettered {
                    note(
                        harvest,
                        format!("row {} is taken as the header", table.rows[first].line()),
                    );
                }
                let module = Some(&*table.grid.name).filter(|name| has_several && is_chosen(name));
                table.read(first, module, hints, harvest)?;
            }
        }
    }
    Ok(())
}

impl<'a> Table<'a> {
    fn new(grid: &'a Grid, hints: &Hints) -> Self {
        let rows = grid.rows();
        Self { grid, header: header::find(&rows, hints), rows }
    }

    fn why_unwanted(&self, hints: &Hints) -> Option<&'static str> {
        let Grid { name, is_hidden, .. } = self.grid;
        if hints.sheets.iter().any(|sheet| sheet.trim() == name.trim()) {
            None
        } else if !hints.sheets.is_empty() {
            Some("`sheets=` does not name it")
        } else {
            is_hidden.then_some("it is hidden: name it in `sheets=` to read it")
        }
    }

    fn read(
        &self,
        first: usize,
        module: Option<&str>,
        hints: &Hints,
        harvest: &mut Harvest,
    ) -> Result<(), Error> {
        let mut reported = HashSet::default();
        for section in sections::divide(&self.rows, first, harvest) {
            let layout = Layout::new(&section, hints);
            for (&column, slot) in &layout.slots {
                let (header, field) = (slot.header.clone(), slot.field);
                if reported.insert((column, header.clone(), field)) {
                    harvest.part().columns.push(Column { letter: letter(column), header, field });
                }
            }
            cases::read(&section.rows, &layout, module, hints, harvest)?;
        }
        let part = harvest.part();
        part.skipped_rows.sort_by_key(|skip| skip.line);
        if part.cases == 0 {
            part.skipped = Some("it has a header, and no case under it".into());
        }
        Ok(())
    }
}

/// Whether somebody gave the sheet this name.
fn is_chosen(name: &str) -> bool {
    let stem = name.trim_end_matches(|it: char| it.is_ascii_digit() || " ()".contains(it));
    !["", "sheet", "table", "工作表"].contains(&stem.to_lowercase().as_str())
}

fn why_no_header(rows: &[Row]) -> String {
    let seen = header::seen(rows);
    if rows.is_empty() {
        "it is empty".into()
    } else if header::is_form(rows) {
        "the names of its fields run down the side: give each case a row, under one header".into()
    } else if rows.iter().take(header::ROWS_SEARCHED).any(|&row| header::heads_defects(row)) {
        format!("it lists bugs ({seen}): to read them as cases, name the title with `columns=`")
    } else {
        format!(
            "no header of test cases was recognised among {seen}: name the columns with \
             `columns=`, like `columns=title:测试点,steps:C`"
        )
    }
}

/// Refuses a hint that fitted no table of the whole upload.
pub(in crate::import) fn check_hints(parts: &[Part], hints: &Hints) -> Result<(), Error> {
    let is_sheet = |name: &str| {
        let mut before = parts.iter().filter_map(|part| part.name.trim().strip_suffix(name.trim()));
        before.any(|before| before.is_empty() || before.trim_end().ends_with('/'))
    };
    if let Some(name) = hints.sheets.iter().find(|name| !is_sheet(name)) {
        let sheets = quoted(parts.iter().map(|part| &*part.name).filter(|name| !name.is_empty()));
        let sheets = if sheets.is_empty() { "none" } else { &sheets };
        return Err(Error::Hint(format!("`sheets` names `{name}`, and the file has {sheets}")));
    }
    let columns = || parts.iter().flat_map(|part| &part.columns);
    let is_column = |name: &str| {
        columns().any(|column| column.letter == name || header::is_called(&column.header, name))
    };
    let Some((_, name)) = hints.columns.iter().find(|(_, name)| !is_column(name)) else {
        return Ok(());
    };
    let found = match quoted(columns().map(|column| column.header.as_str())) {
        headers if !headers.is_empty() => format!("the headers are {headers}"),
        _ => parts.iter().find_map(|part| part.skipped.clone()).unwrap_or("it has no table".into()),
    };
    Err(Error::Hint(format!("`columns` names `{name}`, which the file does not have; {found}")))
}
