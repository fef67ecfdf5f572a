//! How much text the cells of an xls share. calamine copies a shared text into each cell while it
//! opens the file, so a small file could otherwise fill the memory.

use std::io::{Cursor, Read};

const SHARED_STRINGS: u16 = 0x00FC;
const CONTINUE: u16 = 0x003C;
const SHARED_STRING_CELL: u16 = 0x00FD;
const SHEET: u16 = 0x0085;
const END: u16 = 0x000A;

const IS_WIDE: u8 = 1;
const HAS_PHONETICS: u8 = 4;
const HAS_FORMATS: u8 = 8;

/// The characters in all cells that refer to a shared text, as far as the file can be followed.
pub(super) fn characters(file: &[u8]) -> usize {
    let stream = workbook(file).unwrap_or_default();
    let (mut lengths, mut sheets) = (Vec::new(), Vec::new());
    let mut globals = records(&stream).peekable();
    while let Some((kind, data)) = globals.next() {
        if kind == SHARED_STRINGS {
            let more =
                std::iter::from_fn(|| Some(globals.next_if(|record| record.0 == CONTINUE)?.1));
            let mut table = Table { data: data.get(8..).unwrap_or_default(), more };
            lengths = std::iter::from_fn(|| table.next_length()).collect();
        } else if kind == SHEET {
            sheets.extend(number_at(data, 0).and_then(|start| stream.get(start..)));
        }
    }
    // Sheets that overlap would each be read in full.
    let mut unread = stream.len();
    let mut total = 0;
    for (kind, data) in sheets.into_iter().flat_map(records) {
        let Some(left) = unread.checked_sub(4 + data.len()) else { return usize::MAX };
        unread = left;
        if kind == SHARED_STRING_CELL {
            total += number_at(data, 6).and_then(|text| lengths.get(text)).unwrap_or(&0);
        }
    }
    total
}

fn workbook(file: &[u8]) -> Option<Vec<u8>> {
    let mut container = cfb::CompoundFile::open(Cursor::new(file)).ok()?;
    let stream =
        container.open_stream("Workbook").or_else(|_| container.open_stream("Book")).ok()?;
    let mut bytes = Vec::new();
    stream.take(file.len() as u64).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

/// The kind and data of each record, up to the end of a sheet or of the globals.
fn records(mut stream: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    std::iter::from_fn(move || {
        let &[kind_low, kind_high, low, high] = stream.split_off(..4)? else { return None };
        let data = stream.split_off(..u16::from_le_bytes([low, high]).into())?;
        Some((u16::from_le_bytes([kind_low, kind_high]), data)).filter(|record| record.0 != END)
    })
}

fn number_at(data: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*data.get(at..)?.first_chunk()?) as usize)
}

/// The shared texts, which run on from one record into the next.
struct Table<'a, I> {
    data: &'a [u8],
    more: I,
}

impl<'a, I: Iterator<Item = &'a [u8]>> Table<'a, I> {
    fn next_length(&mut self) -> Option<usize> {
        let (length, mut flags) = (self.number(2)?, self.byte()?);
        let formats = if flags & HAS_FORMATS == 0 { 0 } else { self.number(2)? };
        let phonetics = if flags & HAS_PHONETICS == 0 { 0 } else { self.number(4)? };
        for _ in 0..length {
            // Each record says anew how wide the characters are.
            if self.data.is_empty() {
                flags = self.byte()?;
            }
            self.number(1 + usize::from(flags & IS_WIDE))?;
        }
        (0..4 * formats + phonetics).try_for_each(|_| self.byte().map(drop))?;
        Some(length)
    }

    fn number(&mut self, bytes: usize) -> Option<usize> {
        (0..bytes).map(|place| Some(usize::from(self.byte()?) << (8 * place))).sum()
    }

    fn byte(&mut self) -> Option<u8> {
        while self.data.is_empty() {
            self.data = self.more.next()?;
        }
        self.data.split_off_first().copied()
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    fn record(kind: u16, data: &[u8]) -> Vec<u8> {
        [&kind.to_le_bytes(), &(data.len() as u16).to_le_bytes(), data].concat()
    }

    #[test]
    fn a_text_counts_once_for_each_cell_even_across_records() {
        let cell =
            |text: u32| record(SHARED_STRING_CELL, &[&[0; 6][..], &text.to_le_bytes()].concat());
        let texts = [
            record(SHARED_STRINGS, b"\0\0\0\0\0\0\0\0\x03\0\0a"),
            record(CONTINUE, b"\x01b\0c\0\x01\0\0d"),
        ]
        .concat();
        let start = (8 + texts.len() + 4) as u32;
        let stream = [
            record(SHEET, &start.to_le_bytes()),
            texts,
            record(END, b""),
            cell(0),
            cell(0),
            cell(1),
        ]
        .concat();

        let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
        file.create_stream("Workbook").unwrap().write_all(&stream).unwrap();
        assert_eq!(characters(file.into_inner().get_ref()), 7);
    }
}
