//! Why the private PostgreSQL did not start. Each message says what the user can do about it.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use super::binaries::OLDEST_MAJOR_VERSION;

/// A failure to start the private PostgreSQL.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "no PostgreSQL server is installed, and {reason}: install PostgreSQL \
         {OLDEST_MAJOR_VERSION} or later, or set DATABASE_URL"
    )]
    NotInstalled { reason: &'static str },

    #[error(
        "the data folder was made by PostgreSQL {needed}, which is not installed: install \
         PostgreSQL {needed}, choose another data folder, or set DATABASE_URL"
    )]
    VersionNotInstalled { needed: u32 },

    #[cfg(feature = "fetch-postgres")]
    #[error(
        "could not fetch PostgreSQL from conda-forge: try again, install PostgreSQL \
         {OLDEST_MAJOR_VERSION} or later, or set DATABASE_URL"
    )]
    Fetch(#[from] super::fetch::Error),

    #[error("this user has no home folder: set HOME, or set DATABASE_URL")]
    NoHome,

    #[error(
        "PostgreSQL cannot run as root, and there is no user `postgres` or `nobody`: run \
         testsift as another user, or set DATABASE_URL"
    )]
    NoUnprivilegedUser,

    #[error(
        "PostgreSQL cannot run as root, and the user `{user}` cannot enter {dir}: choose a data \
         folder that it can reach, or run testsift as another user"
    )]
    Unreachable { dir: PathBuf, user: String },

    #[error(
        "the data folder {dir} is still in use after {waited:?}: stop the other testsift, or \
         choose another data folder"
    )]
    InUse { dir: PathBuf, waited: Duration },

    #[error("{file} holds no PostgreSQL version: restore the data folder, or choose another")]
    Damaged { file: PathBuf },

    #[error("could not run {program}")]
    Spawn { program: PathBuf, source: io::Error },

    #[error("initdb failed; {log}")]
    Initdb { log: String },

    #[error("PostgreSQL exited while starting; {log}")]
    Exited { log: String },

    #[error("PostgreSQL was not ready after {waited:?}; {log}")]
    NotReady { waited: Duration, log: String },

    /// Comes through `fs_err`, so it names the operation and the path.
    #[error(transparent)]
    Io(#[from] io::Error),
}
