//! A backup's file: a ZIP whose last member states the format and a checksum of all the others.
//!
//! The rows go into the database unexamined, so a file that anyone has edited must be refused. The
//! ZIP's own checksums would not show that.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, BufWriter, Read, Write},
};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

const MANIFEST: &str = "testsift-backup.json";
const MAX_MANIFEST_BYTES: u64 = 1000;
const FORMAT: u32 = 1;
const BUFFER_BYTES: usize = 256 * 1024;

#[derive(Serialize, Deserialize)]
struct Manifest {
    format: u32,
    checksum: String,
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum Invalid {
    #[error(
        "the body is not a whole backup: send a file from `GET …/backup` as it is, with `curl -T FILE`"
    )]
    NotABackup,
    #[error("the backup has format {0}, which is from a later testsift: upgrade this one")]
    Newer(u32),
    #[error("the backup has been damaged or changed since it was made")]
    Changed,
}

pub(super) struct Writer {
    zip: ZipWriter<BufWriter<File>>,
    checksum: Xxh3,
}

impl Writer {
    pub fn new(file: File) -> Self {
        Self {
            zip: ZipWriter::new(BufWriter::with_capacity(BUFFER_BYTES, file)),
            checksum: Xxh3::new(),
        }
    }

    pub fn begin(&mut self, member: &str) -> io::Result<()> {
        self.checksum.update(member.as_bytes());
        let quickest = SimpleFileOptions::default().compression_level(Some(1));
        Ok(self.zip.start_file(member, quickest.large_file(true))?)
    }

    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.checksum.update(bytes);
        self.zip.write_all(bytes)
    }

    pub fn finish(mut self) -> io::Result<File> {
        let manifest = Manifest { format: FORMAT, checksum: hex(&self.checksum) };
        self.begin(MANIFEST)?;
        self.write(&serde_json::to_vec(&manifest)?)?;
        Ok(self.zip.finish()?.into_inner()?)
    }
}

pub(super) struct Reader(ZipArchive<BufReader<File>>);

impl Reader {
    /// Reads all the `members` once, in the order in which they were written, to check them.
    pub fn open(file: File, members: impl Iterator<Item = String>) -> Result<Self, Invalid> {
        let mut reader =
            Self(ZipArchive::new(BufReader::new(file)).map_err(|_| Invalid::NotABackup)?);
        let manifest = reader.member(MANIFEST).map_err(|_| Invalid::NotABackup)?;
        let manifest: Manifest = serde_json::from_reader(manifest.take(MAX_MANIFEST_BYTES))
            .map_err(|_| Invalid::Changed)?;
        if manifest.format > FORMAT {
            return Err(Invalid::Newer(manifest.format));
        }
        let mut checksum = Xxh3::new();
        for member in members {
            checksum.update(member.as_bytes());
            let read =
                reader.member(&member).and_then(|mut bytes| io::copy(&mut bytes, &mut checksum));
            read.map_err(|_| Invalid::Changed)?;
        }
        if hex(&checksum) == manifest.checksum { Ok(reader) } else { Err(Invalid::Changed) }
    }

    pub fn member<'a>(&'a mut self, name: &str) -> io::Result<impl BufRead + use<'a>> {
        Ok(BufReader::with_capacity(BUFFER_BYTES, self.0.by_name(name)?))
    }
}

fn hex(checksum: &Xxh3) -> String {
    format!("{:032x}", checksum.digest128())
}
