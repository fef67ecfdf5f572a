//! One worksheet, written row by row.

use std::{fs::File, io};

use rust_xlsxwriter::{Format, FormatAlign, Workbook, XlsxError};

use super::{Cell, Column, Error};
use crate::import::exported::CUT_NOTE;

pub(super) const MAX_ROWS: u32 = 1_048_576;
/// In UTF-16 units, as Excel counts.
const MAX_CELL: usize = 32_767;
/// Room for the note at the end of a cut cell.
const NOTE: usize = 100;

pub(super) struct Xlsx {
    workbook: Workbook,
    file: File,
    /// Formatted as text, so that a cell stays text even when it is edited.
    text: Format,
    number: Format,
    rows: u32,
    cut_cells: usize,
}

impl From<XlsxError> for Error {
    fn from(error: XlsxError) -> Self {
        io::Error::other(error).into()
    }
}

impl Xlsx {
    pub fn new(columns: &[Column], file: File) -> Result<Self, Error> {
        let mut workbook = Workbook::new();
        let sheet = workbook.add_worksheet_with_constant_memory()?.set_freeze_panes(1, 0)?;
        for (&(heading, width), column) in columns.iter().zip(0..) {
            sheet.set_column_width(column, width)?;
            sheet.write_string_with_format(0, column, heading, &Format::new().set_bold())?;
        }
        let number = Format::new().set_align(FormatAlign::Top);
        let text = number.clone().set_num_format("@").set_text_wrap();
        Ok(Self { workbook, file, text, number, rows: 1, cut_cells: 0 })
    }

    pub fn write(&mut self, cells: Vec<Cell>) -> Result<(), Error> {
        if self.rows == MAX_ROWS {
            return Err(Error::TooManyRows);
        }
        let sheet = self.workbook.worksheet_from_index(0)?;
        for (cell, column) in cells.into_iter().zip(0..) {
            match cell {
                Cell::Number(number) => {
                    sheet.write_number_with_format(self.rows, column, number, &self.number)?
                }
                Cell::Figure(figure) => match figure.parse::<f64>() {
                    Ok(number) => {
                        sheet.write_number_with_format(self.rows, column, number, &self.number)?
                    }
                    Err(_) => continue,
                },
                Cell::Text(mut text) => {
                    self.cut_cells += usize::from(cut_to_fit(&mut text));
                    sheet.write_string_with_format(self.rows, column, text, &self.text)?
                }
            };
        }
        self.rows += 1;
        Ok(())
    }

    pub fn finish(mut self) -> Result<usize, Error> {
        self.workbook.save_to_writer(self.file)?;
        Ok(self.cut_cells)
    }
}

/// Says whether the text had to be cut, which it then says itself too.
fn cut_to_fit(text: &mut String) -> bool {
    if text.len() <= MAX_CELL || text.encode_utf16().count() <= MAX_CELL {
        return false;
    }
    let mut units = 0;
    let end = text.find(|character: char| {
        units += character.len_utf16();
        units > MAX_CELL - NOTE
    });
    let missing = text.split_off(end.unwrap_or(text.len())).chars().count();
    *text = format!("{text}… [{missing} {CUT_NOTE}");
    true
}
