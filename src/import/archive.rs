//! ZIP files, unpacked within a budget whatever sizes they claim.

use std::io::{Cursor, Read};

use zip::{ZipArchive, result::ZipError};

use super::Error;

/// For all the archives of one upload, nested ones included.
pub const MAX_UNPACKED_BYTES: usize = 1_000_000_000;
/// Sheets of repeated text pack about 50 to 1, and a bomb 1000 to 1.
const MAX_RATIO: usize = 200;
/// Any file may unpack to this much.
const FREE_BYTES: usize = 20_000_000;

/// How many more bytes may be unpacked.
#[derive(Debug)]
pub(crate) struct Budget(usize);

impl Budget {
    pub fn for_upload(bytes: usize) -> Self {
        Self((FREE_BYTES + MAX_RATIO * bytes).min(MAX_UNPACKED_BYTES))
    }

    pub fn spend(&mut self, bytes: usize) -> Result<(), Error> {
        self.0 = self.0.checked_sub(bytes).ok_or_else(|| {
            Error::TooLarge(format!(
                "more than {MAX_RATIO} times its size, or {MAX_UNPACKED_BYTES} bytes, once unpacked"
            ))
        })?;
        Ok(())
    }
}

pub(crate) struct Archive<'a>(ZipArchive<Cursor<&'a [u8]>>);

impl<'a> Archive<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, Error> {
        Ok(Self(ZipArchive::new(Cursor::new(bytes))?))
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.index_for_name(name).is_some()
    }

    pub fn members(&self) -> usize {
        self.0.len()
    }

    /// As stored, since Chinese Windows writes names in its code page.
    pub fn name(&mut self, member: usize) -> Result<Vec<u8>, Error> {
        Ok(self.0.by_index_raw(member)?.name_raw().to_vec())
    }

    pub fn read_named(&mut self, name: &str, budget: &mut Budget) -> Result<Vec<u8>, Error> {
        self.read(self.0.index_for_name(name).ok_or(ZipError::FileNotFound)?, budget)
    }

    pub fn read(&mut self, member: usize, budget: &mut Budget) -> Result<Vec<u8>, Error> {
        let file = self.0.by_index(member)?;
        let claimed = usize::try_from(file.size()).unwrap_or(usize::MAX);
        budget.spend(claimed)?;
        let mut bytes = Vec::with_capacity(claimed);
        // A member that is longer than it claims then fails its checksum, or has the spare byte.
        file.take(claimed as u64 + 1).read_to_end(&mut bytes).map_err(ZipError::from)?;
        if bytes.len() > claimed {
            return Err(Error::unreadable("ZIP", "a member is larger than it claims"));
        }
        Ok(bytes)
    }
}

impl From<ZipError> for Error {
    fn from(error: ZipError) -> Self {
        match error {
            ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => Self::Encrypted,
            ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
                Self::unreadable("ZIP", error)
            }
            _ => Self::unreadable("ZIP", format!("it is cut short or damaged ({error})")),
        }
    }
}
