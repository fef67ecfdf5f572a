//! Excel workbooks, new and old.

use std::{
    fmt::Display,
    io::Cursor,
    panic::{AssertUnwindSafe, catch_unwind},
};

use calamine::{
    Data, DataRef, ExcelDateTime, Reader, Sheet, SheetType, SheetVisible, Xls, XlsError,
    XlsOptions, Xlsx, XlsxError,
};
use chrono::{NaiveTime, SubsecRound};

use super::{package::Package, shared_text};
use crate::import::{
    Error,
    archive::{Archive, Budget},
    table::grid::Grid,
};

/// calamine holds all of an xls in memory, the empty cells between the others included.
const MAX_XLS_CELLS: usize = 10_000_000;

pub(in crate::import::table) fn is_xlsx(archive: &Archive) -> bool {
    archive.has("xl/workbook.xml") || archive.has("xl\\workbook.xml")
}

pub(in crate::import::table) fn read_xlsx(
    archive: &mut Archive,
    budget: &mut Budget,
) -> Result<Vec<Grid>, Error> {
    let package = Package::unpack(archive, budget)?;
    let has_merges = package.has_merges;
    without_panic(|| {
        let mut workbook = Xlsx::new(package).map_err(damaged)?;
        let sheets = empty_grids(workbook.sheets_metadata());
        let read = |mut grid: Grid| {
            let mut cells = workbook.worksheet_cells_reader(&grid.name).map_err(damaged)?;
            while let Some(cell) = cells.next_cell().map_err(damaged)? {
                let place = cell.get_position();
                match cell.get_value() {
                    DataRef::SharedString(text) => grid.push(place, text, budget)?,
                    DataRef::String(text) => grid.push(place, text, budget)?,
                    other => grid.push(place, &shown(&other.clone().into()), budget)?,
                }
            }
            drop(cells);
            let merges = has_merges.then(|| workbook.merge_cells_by_sheet_name(&grid.name));
            grid.finish(&merges.transpose().map_err(damaged)?.unwrap_or_default(), budget)
        };
        sheets.into_iter().map(read).collect()
    })
}

pub(in crate::import::table) fn read_xls(bytes: &[u8]) -> Result<Vec<Grid>, Error> {
    let budget = &mut Budget::for_upload(bytes.len());
    without_panic(|| {
        Budget::for_upload(bytes.len()).spend(shared_text::characters(bytes))?;
        let mut workbook = open_xls(bytes)?;
        let sheets = empty_grids(workbook.sheets_metadata());
        let read = |mut grid: Grid| {
            let range = workbook.worksheet_range(&grid.name).map_err(damaged)?;
            let (top, left) = range.start().unwrap_or_default();
            for (row, column, value) in range.used_cells() {
                grid.push((top + row as u32, left + column as u32), &shown(value), budget)?;
            }
            let merges = workbook.merge_cells_by_sheet_name(&grid.name).map_err(damaged)?;
            grid.finish(&merges, budget)
        };
        sheets.into_iter().map(read).collect()
    })
}

fn open_xls(bytes: &[u8]) -> Result<Xls<Cursor<&[u8]>>, Error> {
    let mut options = XlsOptions::default();
    options.max_cells = MAX_XLS_CELLS;
    // An xlsx with a password is kept in the container of an xls.
    let is_locked_xlsx = || matches!(Xlsx::new(Cursor::new(bytes)), Err(XlsxError::Password));
    Xls::new_with_options(Cursor::new(bytes), options).map_err(|error| match error {
        XlsError::Password => Error::Encrypted,
        XlsError::CellLimitExceeded { .. } => {
            Error::TooLarge(format!("sheets that span more than {MAX_XLS_CELLS} cells"))
        }
        _ if is_locked_xlsx() => Error::Encrypted,
        _ => damaged(error),
    })
}

/// One for each sheet that has cells, which a chart has not.
fn empty_grids(sheets: &[Sheet]) -> Vec<Grid> {
    let worksheets = sheets.iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let grid = |sheet: &Sheet| {
        let mut grid = Grid::named(sheet.name.clone());
        grid.is_hidden = sheet.visible != SheetVisible::Visible;
        grid
    };
    worksheets.map(grid).collect()
}

/// A value as a person reads it.
fn shown(value: &Data) -> String {
    match value {
        // Excel shows 15 digits, which hides the error in 0.1 + 0.2.
        Data::Float(number) if number.fract() != 0.0 => {
            format!("{number:.14e}").parse().unwrap_or(*number).to_string()
        }
        Data::DateTime(time) => shown_time(time).unwrap_or_else(|| time.as_f64().to_string()),
        other => other.to_string(),
    }
}

fn shown_time(cell: &ExcelDateTime) -> Option<String> {
    let is_date = cell.is_datetime() && (0.0..3e6).contains(&cell.as_f64());
    let time = is_date.then(|| cell.as_datetime())??.round_subsecs(0);
    Some(match time.time() {
        clock if cell.as_f64() < 1.0 => clock.to_string(),
        NaiveTime::MIN => time.date().to_string(),
        _ => time.to_string(),
    })
}

/// calamine indexes by numbers that it finds in the file.
fn without_panic<T>(read: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|_| Err(damaged("its parts do not fit")))
}

fn damaged(cause: impl Display) -> Error {
    Error::unreadable("an Excel workbook", format!("it is cut short or damaged ({cause})"))
}
