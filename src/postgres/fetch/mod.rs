//! Installs the pinned conda-forge build of PostgreSQL into the cache folder, once.
//!
//! An installation is either complete or absent, because it is built under another name and
//! renamed. Processes that need it at the same time take turns, and the first does the work.
//! No archive is opened before its checksum has matched.

mod build;
mod channel;

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{io, panic, thread};

use rattler::install::{InstallError, InstallOptions, link_package_sync};
use rattler_conda_types::prefix::Prefix;
use rattler_package_streaming::{ExtractError, read::extract_conda_via_buffering};

pub use self::build::Build;
use self::channel::Channel;
use super::folders;

/// A failure to fetch PostgreSQL.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("could not set up an HTTPS client")]
    Client(#[source] reqwest::Error),

    #[error("could not download {package}")]
    Download { package: &'static str, source: reqwest::Error },

    #[error("{package} does not have its pinned checksum")]
    Checksum { package: &'static str },

    #[error("could not unpack a package")]
    Extract(#[source] Box<ExtractError>),

    #[error("could not install a package")]
    Link(#[source] Box<InstallError>),

    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Returns the folder that holds `build`, after fetching it if it is not in the cache.
pub fn install(build: &Build, cache_dir: &Path) -> Result<PathBuf, Error> {
    let destination = cache_dir.join(build.folder_name());
    if destination.exists() {
        return Ok(destination);
    }

    folders::create_reachable(cache_dir)?;
    let turn = fs_err::File::open(cache_dir)?;
    turn.lock()?;
    if !destination.exists() {
        tracing::info!(
            version = build.major_version,
            into = %destination.display(),
            "fetching PostgreSQL from conda-forge"
        );
        // The blocking HTTP client owns a runtime, which must not nest in the caller's.
        thread::scope(|scope| scope.spawn(|| assemble(build, &destination)).join())
            .unwrap_or_else(|payload| panic::resume_unwind(payload))?;
    }
    Ok(destination)
}

fn assemble(build: &Build, destination: &Path) -> Result<(), Error> {
    let workspace = destination.with_added_extension("partial");
    folders::recreate(&workspace)?;
    let prefix = Prefix::create(workspace.join("prefix"))?;

    let channel = Channel::conda_forge()?;
    for package in build.packages() {
        let archive = channel.download(&package)?;
        let unpacked = workspace.join(package.sha256);
        extract_conda_via_buffering(archive.as_slice(), &unpacked)
            .map_err(|error| Error::Extract(error.into()))?;
        let options = InstallOptions {
            // The programs have their own location written into them: it must be the final one.
            target_prefix: Some(destination.to_owned()),
            ..InstallOptions::default()
        };
        link_package_sync(&unpacked, &prefix, Arc::default(), options)
            .map_err(|error| Error::Link(error.into()))?;
    }

    publish(&prefix)?;
    fs_err::rename(prefix.path(), destination)?;
    Ok(fs_err::remove_dir_all(workspace)?)
}

/// Makes a tree durable, and readable by the server's user whatever our umask is.
fn publish(path: &Path) -> io::Result<()> {
    let metadata = fs_err::symlink_metadata(path)?;
    if metadata.is_symlink() {
        return Ok(());
    }
    if metadata.is_dir() {
        fs_err::read_dir(path)?.try_for_each(|entry| publish(&entry?.path()))?;
    }
    let executable = metadata.permissions().mode() & 0o100 != 0;
    let mode = if executable { 0o755 } else { 0o644 };
    fs_err::set_permissions(path, Permissions::from_mode(mode))?;
    fs_err::File::open(path)?.sync_all()
}
