//! Writes records to a file, one at a time. Text stays text, and nothing is cut off silently.

mod cases;
pub mod standings;
mod xlsx;

use std::{
    fs::File,
    io::{self, BufWriter, Write},
};

use chrono::Offset;
use chrono_tz::Tz;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use self::cases::case_cells;
use self::xlsx::Xlsx;
pub use crate::import::exported::CASE_COLUMNS;
use crate::{case::Time, import::exported::guarded};

/// Without it Excel reads a CSV in the system's code page.
const BYTE_ORDER_MARK: &str = "\u{FEFF}";

#[derive(Clone, Copy, Debug, Default, Deserialize, ToSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = ExportFormat)]
pub enum Format {
    #[default]
    Xlsx,
    Csv,
    /// The lossless one.
    Ndjson,
}

impl Format {
    pub fn media_type(self) -> &'static str {
        match self {
            Self::Xlsx => "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
            Self::Csv => "text/csv; charset=utf-8",
            Self::Ndjson => "application/x-ndjson",
        }
    }
}

#[derive(Debug)]
pub enum Cell {
    Text(String),
    Number(u32),
    /// A number that is already written out, or nothing.
    Figure(String),
}

impl Cell {
    /// In `zone`, unless its offset then had seconds, which RFC 3339 cannot write.
    pub fn time(time: Option<Time>, zone: Tz) -> Self {
        let written = time.map(|time| match time.with_timezone(&zone) {
            local if local.offset().fix().local_minus_utc() % 60 == 0 => local.to_rfc3339(),
            _ => time.to_rfc3339(),
        });
        Self::Text(written.unwrap_or_default())
    }
}

/// A column's heading, and its width in characters.
pub type Column = (&'static str, u8);

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("Excel holds at most {} rows: export as csv or ndjson", xlsx::MAX_ROWS)]
    TooManyRows,
    #[error("cannot write the export: {0}")]
    Io(#[from] io::Error),
}

pub struct Writer(Output);

enum Output {
    Xlsx(Box<Xlsx>),
    Csv(Box<csv::Writer<File>>),
    Ndjson(BufWriter<File>),
}

impl Writer {
    pub fn new(format: Format, columns: &[Column], file: File) -> Result<Self, Error> {
        Ok(Self(match format {
            Format::Xlsx => Output::Xlsx(Box::new(Xlsx::new(columns, file)?)),
            Format::Ndjson => Output::Ndjson(BufWriter::new(file)),
            Format::Csv => {
                Output::Csv(Box::new(csv_writer(file, columns.iter().map(|column| column.0))?))
            }
        }))
    }

    /// Writes the record whole, or as the `cells` that it has in a table.
    pub fn write<R: Serialize>(
        &mut self,
        record: R,
        cells: impl FnOnce(R) -> Vec<Cell>,
    ) -> Result<(), Error> {
        match &mut self.0 {
            Output::Xlsx(xlsx) => xlsx.write(cells(record))?,
            Output::Csv(csv) => csv
                .write_record(cells(record).into_iter().map(csv_field))
                .map_err(io::Error::from)?,
            Output::Ndjson(lines) => {
                serde_json::to_writer(&mut *lines, &record).map_err(io::Error::from)?;
                lines.write_all(b"\n")?;
            }
        }
        Ok(())
    }

    /// Returns how many cells were too long for the format.
    pub fn finish(self) -> Result<usize, Error> {
        match self.0 {
            Output::Xlsx(xlsx) => return xlsx.finish(),
            Output::Csv(mut csv) => csv.flush()?,
            Output::Ndjson(mut lines) => lines.flush()?,
        }
        Ok(0)
    }
}

/// A small table as CSV.
///
/// # Panics
/// If a row has not one cell for each heading.
pub fn csv(headings: &[&str], mut rows: impl Iterator<Item = Vec<Cell>>) -> Vec<u8> {
    let mut bytes = Vec::new();
    let written = csv_writer(&mut bytes, headings.iter().copied()).and_then(|mut csv| {
        Ok(rows.try_for_each(|row| csv.write_record(row.into_iter().map(csv_field)))?)
    });
    written.expect("the rows fit the headings");
    bytes
}

fn csv_writer<'a, W: Write>(
    mut output: W,
    headings: impl Iterator<Item = &'a str>,
) -> io::Result<csv::Writer<W>> {
    output.write_all(BYTE_ORDER_MARK.as_bytes())?;
    let mut csv = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(output);
    csv.write_record(headings)?;
    Ok(csv)
}

fn csv_field(cell: Cell) -> String {
    match cell {
        Cell::Text(text) => guarded(text),
        Cell::Number(number) => number.to_string(),
        Cell::Figure(figure) => figure,
    }
}
