//! Chooses the server's programs: installed ones if they fit, or else the fetched build.
//!
//! A new cluster gets the newest version. An existing one gets the major version that made it,
//! since no other can read its files.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::env;
use std::path::{Path, PathBuf};

use super::Error;
use super::account::Account;
#[cfg(feature = "fetch-postgres")]
use super::{fetch, folders};

pub const OLDEST_MAJOR_VERSION: u32 = 15;

/// Where packages put the server when they keep it off the `PATH`.
const USUAL_PLACES: [&str; 6] = [
    "/usr/lib/postgresql/*/bin",                          // Debian
    "/usr/pgsql-*/bin",                                   // Red Hat
    "/usr/local/pgsql/bin",                               // built from source
    "/opt/homebrew/opt/postgresql*/bin",                  // Homebrew on Apple silicon
    "/usr/local/opt/postgresql*/bin",                     // Homebrew on Intel
    "/Applications/Postgres.app/Contents/Versions/*/bin", // Postgres.app
];

#[derive(Debug)]
pub struct Binaries {
    dir: PathBuf,
    major_version: u32,
}

impl Binaries {
    /// Finds or fetches programs of the `needed` major version, or of any if none is needed.
    pub fn obtain(needed: Option<u32>, account: &Account) -> Result<Self, Error> {
        let installed = candidate_dirs().filter_map(|dir| Self::probe(dir, account));
        match choose(installed, needed) {
            Some(binaries) => Ok(binaries),
            None => Self::fetch(needed),
        }
    }

    pub fn dir(&self) -> &Path {
        &self.dir
    }

    pub fn major_version(&self) -> u32 {
        self.major_version
    }

    pub fn initdb(&self) -> PathBuf {
        self.dir.join("initdb")
    }

    pub fn postgres(&self) -> PathBuf {
        self.dir.join("postgres")
    }

    /// Asks as the server's user, so that a copy which only root can run is passed over.
    fn probe(dir: PathBuf, account: &Account) -> Option<Self> {
        let mut command = account.command(dir.join("postgres"));
        let output = command.arg("--version").output().ok()?;
        let major_version = parse_major_version(str::from_utf8(&output.stdout).ok()?)?;
        Some(Self { dir, major_version }).filter(|binaries| binaries.initdb().is_file())
    }

    #[cfg(feature = "fetch-postgres")]
    fn fetch(needed: Option<u32>) -> Result<Self, Error> {
        let build = fetch::Build::for_this_platform()
            .filter(|build| needed.is_none_or(|needed| needed == build.major_version))
            .ok_or_else(|| not_installed(needed, "testsift can fetch none for this platform"))?;
        Ok(Self {
            dir: fetch::install(&build, &folders::cache_dir()?)?.join("bin"),
            major_version: build.major_version,
        })
    }

    #[cfg(not(feature = "fetch-postgres"))]
    fn fetch(needed: Option<u32>) -> Result<Self, Error> {
        let reason = "testsift was built without the feature `fetch-postgres`";
        Err(not_installed(needed, reason))
    }
}

/// The first number in `PG_VERSION` or in the output of `postgres --version`.
pub fn parse_major_version(text: &str) -> Option<u32> {
    text.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty())?.parse().ok()
}

/// The folders that hold a `postgres`. Links are followed, to find the programs beside it.
fn candidate_dirs() -> impl Iterator<Item = PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let on_path: Vec<_> = env::split_paths(&path).collect();
    let off_path = USUAL_PLACES.into_iter().flat_map(glob::glob).flat_map(Iterator::flatten);
    let mut seen = HashSet::new();
    on_path
        .into_iter()
        .chain(off_path)
        .filter_map(|dir| dir.join("postgres").canonicalize().ok())
        .filter_map(|program| program.parent().map(Path::to_owned))
        .filter(move |dir| seen.insert(dir.clone()))
}

/// The newest that fits; among equals the first, so that the `PATH` decides.
fn choose(installed: impl Iterator<Item = Binaries>, needed: Option<u32>) -> Option<Binaries> {
    installed
        .filter(|binaries| match needed {
            Some(needed) => binaries.major_version == needed,
            None => binaries.major_version >= OLDEST_MAJOR_VERSION,
        })
        .min_by_key(|binaries| Reverse(binaries.major_version))
}

fn not_installed(needed: Option<u32>, reason: &'static str) -> Error {
    match needed {
        Some(needed) => Error::VersionNotInstalled { needed },
        None => Error::NotInstalled { reason },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(installed: &[(&str, u32)], needed: Option<u32>) -> Option<PathBuf> {
        let installed = installed
            .iter()
            .map(|&(dir, major_version)| Binaries { dir: dir.into(), major_version });
        choose(installed, needed).map(|binaries| binaries.dir)
    }

    #[test]
    fn reads_the_major_version() {
        let debian = "postgres (PostgreSQL) 15.18 (Debian 15.18-0+deb12u1)\n";
        assert_eq!(parse_major_version(debian), Some(15));
        assert_eq!(parse_major_version("postgres (PostgreSQL) 19rc1"), Some(19));
        assert_eq!(parse_major_version("18\n"), Some(18));
        assert_eq!(parse_major_version(""), None);
    }

    #[test]
    fn a_new_cluster_gets_the_first_of_the_newest() {
        let installed = [("a", 15), ("b", 17), ("c", 17)];
        assert_eq!(chosen(&installed, None), Some("b".into()));
    }

    #[test]
    fn a_new_cluster_gets_no_unsupported_version() {
        assert_eq!(chosen(&[("a", 14)], None), None);
    }

    #[test]
    fn an_existing_cluster_gets_its_own_version_or_none() {
        let installed = [("a", 17), ("b", 15)];
        assert_eq!(chosen(&installed, Some(15)), Some("b".into()));
        assert_eq!(chosen(&installed, Some(16)), None);
    }
}
