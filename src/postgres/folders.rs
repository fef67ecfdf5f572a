//! Where testsift keeps its files, so that the server's user can reach them.
//!
//! Root's home is closed to other users, so under root these are the system's folders.

use std::fs::Permissions;
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::Error;
use super::account::is_root;

/// The data folder to use when the user names none.
pub fn default_data_dir() -> Result<PathBuf, Error> {
    ours_within("/var/lib", dirs::data_dir())
}

/// Shared by all data folders, and safe to delete while no server runs.
pub fn cache_dir() -> Result<PathBuf, Error> {
    ours_within("/var/cache", dirs::cache_dir())
}

fn ours_within(system: &str, personal: Option<PathBuf>) -> Result<PathBuf, Error> {
    let parent = if is_root() { PathBuf::from(system) } else { personal.ok_or(Error::NoHome)? };
    Ok(parent.join("testsift"))
}

/// Like `create_dir_all`, but root's umask does not shut the server's user out.
pub fn create_reachable(dir: &Path) -> io::Result<()> {
    let dir = std::path::absolute(dir)?;
    let missing: Vec<_> = dir.ancestors().take_while(|dir| !dir.exists()).collect();
    fs_err::create_dir_all(&dir)?;
    missing.into_iter().try_for_each(allow_entry)
}

/// Under root, lets other users pass through `dir` without listing it.
pub fn allow_entry(dir: &Path) -> io::Result<()> {
    if !is_root() {
        return Ok(());
    }
    let mode = fs_err::metadata(dir)?.permissions().mode();
    fs_err::set_permissions(dir, Permissions::from_mode(mode | 0o011))
}

/// Makes `dir` a new, empty folder, whatever an interrupted run left there.
pub fn recreate(dir: &Path) -> io::Result<()> {
    if dir.exists() {
        fs_err::remove_dir_all(dir)?;
    }
    fs_err::create_dir(dir)
}
