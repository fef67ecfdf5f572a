//! The data folder, which one process uses at a time.
//!
//! The lock is an `flock` on the folder itself. Such a lock lasts until the last copy of its
//! descriptor closes, so every child gets a copy: after `kill -9`, the next start waits for the
//! old server to exit instead of racing its shutdown.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use super::log::Log;
use super::{Error, folders};

/// Long enough for the checkpoint of a server that is shutting down.
const LOCK_TIMEOUT: Duration = Duration::from_secs(30);
const LOCK_POLL_INTERVAL: Duration = Duration::from_millis(20);

#[derive(Debug)]
pub struct DataDir {
    path: PathBuf,
    lock: File,
    log: Log,
}

impl DataDir {
    /// Creates the folder if need be, and waits until no other process uses it.
    pub fn lock(path: &Path) -> Result<Self, Error> {
        folders::create_reachable(path)?;
        let path = fs_err::canonicalize(path)?;
        // `mktemp -d` makes a closed folder. Opening it is harmless only while it is empty.
        if fs_err::read_dir(&path)?.next().is_none() {
            folders::allow_entry(&path)?;
        }
        let lock = wait_for_lock(&path, LOCK_TIMEOUT)?;
        let log = Log::rotate(path.join("postgres.log"))?;
        Ok(Self { path, lock, log })
    }

    /// The folder's absolute path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn log(&self) -> &Log {
        &self.log
    }

    /// A descriptor that keeps the folder locked for as long as a child holds it.
    pub fn share_lock(&self) -> io::Result<File> {
        self.lock.try_clone()
    }

    /// Makes the folder's list of entries durable.
    pub fn sync(&self) -> io::Result<()> {
        self.lock.sync_all()
    }
}

fn wait_for_lock(dir: &Path, timeout: Duration) -> Result<File, Error> {
    let lock = File::from(fs_err::File::open(dir)?);
    if try_lock(&lock)? {
        return Ok(lock);
    }
    tracing::info!(dir = %dir.display(), "waiting for another process to leave the data folder");
    let deadline = Instant::now() + timeout;
    while Instant::now() < deadline {
        thread::sleep(LOCK_POLL_INTERVAL);
        if try_lock(&lock)? {
            return Ok(lock);
        }
    }
    Err(Error::InUse { dir: dir.to_owned(), waited: timeout })
}

fn try_lock(file: &File) -> io::Result<bool> {
    match file.try_lock() {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => Ok(false),
        Err(TryLockError::Error(error)) => Err(error),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lock_lasts_until_its_last_copy_closes() {
        let dir = tempfile::tempdir().unwrap();
        let copy = DataDir::lock(dir.path()).unwrap().share_lock().unwrap();

        let refused = wait_for_lock(dir.path(), Duration::from_millis(50));
        assert!(matches!(refused, Err(Error::InUse { .. })), "{refused:?}");

        drop(copy);
        wait_for_lock(dir.path(), LOCK_TIMEOUT).unwrap();
    }
}
