//! The XML of an xlsx file, unpacked once and within the budget.
//!
//! calamine takes only a whole ZIP, unpacks without limit, and reads a sheet again for its merged
//! cells. So it gets a ZIP whose members are already unpacked.

use std::{
    io::{self, Cursor, Read, Seek, SeekFrom, Write},
    sync::LazyLock,
};

use regex::bytes::Regex;
use zip::{CompressionMethod, ZipWriter, result::ZipError, write::SimpleFileOptions};

use crate::import::{
    Error,
    archive::{Archive, Budget},
};

/// About what calamine keeps for each tag of a member that it holds in memory.
const BYTES_PER_TAG: [(&str, usize); 2] = [("sharedstrings.xml", 12), ("styles.xml", 128)];
/// A sheet is read twice. More means that many sheets name one member.
const MAX_READINGS: usize = 4;
/// What looking for the ZIP's directory may read besides.
const SPARE_BYTES: usize = 1 << 20;

static MERGE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("mergeCell ").expect("the pattern is valid"));

pub(super) struct Package {
    zip: Cursor<Vec<u8>>,
    readable_bytes: usize,
    pub has_merges: bool,
}

impl Package {
    pub fn unpack(archive: &mut Archive, budget: &mut Budget) -> Result<Self, Error> {
        let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        let mut has_merges = false;
        for member in 0..archive.members() {
            let name = String::from_utf8_lossy(&archive.name(member)?).into_owned();
            let lower = name.to_ascii_lowercase();
            if !matches!(lower.rsplit('.').next(), Some("xml" | "rels")) {
                continue;
            }
            let xml = archive.read(member, budget)?;
            if let Some((_, bytes)) = BYTES_PER_TAG.iter().find(|(end, _)| lower.ends_with(end)) {
                budget.spend(xml.iter().map(|&byte| usize::from(byte == b'<') * bytes).sum())?;
            }
            has_merges = has_merges || MERGE.is_match(&xml);
            zip.start_file(name, stored)?;
            zip.write_all(&xml).map_err(ZipError::from)?;
        }
        let mut zip = zip.finish()?;
        zip.set_position(0);
        let readable_bytes = MAX_READINGS * zip.get_ref().len() + SPARE_BYTES;
        Ok(Self { zip, readable_bytes, has_merges })
    }
}

impl Read for Package {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let bytes = self.zip.read(buffer)?;
        let left = self.readable_bytes.checked_sub(bytes);
        self.readable_bytes =
            left.ok_or_else(|| io::Error::other("its sheets repeat each other"))?;
        Ok(bytes)
    }
}

impl Seek for Package {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.zip.seek(position)
    }
}
