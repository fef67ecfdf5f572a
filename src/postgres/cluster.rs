//! PostgreSQL's own files within the data folder: what its manual calls a database cluster.
//!
//! The cluster is either complete or absent, because it is built under another name and renamed.

use std::path::{Path, PathBuf};

use super::account::Account;
use super::binaries::{self, Binaries};
use super::data_dir::DataDir;
use super::{Error, folders};

pub const SUPERUSER: &str = "postgres";

/// The zero-based line of `postmaster.pid` that `pg_ctl` also reads the server's status from.
const STATUS_LINE: usize = 7;

#[derive(Debug)]
pub struct Cluster<'a> {
    data_dir: &'a DataDir,
    path: PathBuf,
}

impl<'a> Cluster<'a> {
    pub fn within(data_dir: &'a DataDir) -> Self {
        let path = data_dir.path().join("postgres");
        Self { data_dir, path }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The major version that made the cluster, or `None` if there is no cluster yet.
    pub fn major_version(&self) -> Result<Option<u32>, Error> {
        if !self.path.exists() {
            return Ok(None);
        }
        let file = self.path.join("PG_VERSION");
        let major = binaries::parse_major_version(&fs_err::read_to_string(&file)?);
        major.map(Some).ok_or(Error::Damaged { file })
    }

    pub fn create(&self, binaries: &Binaries, account: &Account) -> Result<(), Error> {
        let partial = self.path.with_added_extension("partial");
        folders::recreate(&partial)?;
        account.adopt(&partial)?;

        let program = binaries.initdb();
        let log = self.data_dir.log();
        let status = account
            .command(&program)
            .arg("--pgdata")
            .arg(&partial)
            .args(["--username", SUPERUSER])
            .args(["--encoding=UTF8", "--locale=C", "--no-instructions"])
            // No password is needed where only the owner can reach the socket.
            .args(["--auth-local=trust", "--auth-host=reject"])
            // initdb never reads its input, which leaves that descriptor free to carry the lock.
            .stdin(self.data_dir.share_lock()?)
            .stdout(log.writer()?)
            .stderr(log.writer()?)
            .status()
            .map_err(|source| Error::Spawn { program, source })?;
        if !status.success() {
            return Err(Error::Initdb { log: log.quote() });
        }

        fs_err::rename(&partial, &self.path)?;
        Ok(self.data_dir.sync()?)
    }

    /// Whether the last server to start said that it was ready. It may have crashed since.
    pub fn is_marked_ready(&self) -> bool {
        fs_err::read_to_string(self.path.join("postmaster.pid"))
            .is_ok_and(|text| text.lines().nth(STATUS_LINE).map(str::trim) == Some("ready"))
    }
}
