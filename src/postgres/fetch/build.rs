//! The pinned builds: for each platform, a list of package files and their checksums.
//!
//! Pinning the files spares us a solver, and gives every user the build that we tested.

use sha2::{Digest, Sha256};

const LINUX_64: Build = Build {
    // Data folders made by this version need it for good: keep it when adding a later one.
    major_version: 18,
    list: include_str!("linux-64.txt"),
};

#[derive(Debug)]
pub struct Build {
    pub major_version: u32,
    list: &'static str,
}

#[derive(Debug)]
pub struct Package {
    /// The file's path within the channel.
    pub path: &'static str,
    pub sha256: &'static str,
}

impl Build {
    pub fn for_this_platform() -> Option<Self> {
        let is_linux_64 =
            cfg!(all(target_os = "linux", target_arch = "x86_64", target_env = "gnu"));
        is_linux_64.then_some(LINUX_64)
    }

    pub fn packages(&self) -> impl Iterator<Item = Package> {
        self.list
            .lines()
            .filter(|line| !line.starts_with('#'))
            .filter_map(|line| line.split_once(' '))
            .map(|(sha256, path)| Package { path, sha256 })
    }

    /// Changes with any package, so that a new pin never mixes with a cached one.
    pub fn folder_name(&self) -> String {
        let checksums: String = self.packages().map(|package| package.sha256).collect();
        let fingerprint = hex::encode(&Sha256::digest(checksums)[..6]);
        format!("postgresql-{}-{fingerprint}", self.major_version)
    }
}

impl Package {
    pub fn matches(&self, archive: &[u8]) -> bool {
        hex::encode(Sha256::digest(archive)) == self.sha256
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_pins_a_conda_archive() {
        let lines = LINUX_64.list.lines().filter(|line| !line.starts_with('#'));
        assert_eq!(LINUX_64.packages().count(), lines.count());
        for package in LINUX_64.packages() {
            assert_eq!(hex::decode(package.sha256).unwrap().len(), 32);
            assert_eq!(package.path.rsplit('.').next(), Some("conda"));
        }
    }

    #[test]
    fn the_list_holds_the_stated_major_version() {
        let server = format!("linux-64/postgresql-{}.", LINUX_64.major_version);
        assert!(LINUX_64.packages().any(|it| it.path.starts_with(&server)));
    }

    #[test]
    fn only_the_pinned_bytes_match() {
        let package = Package {
            path: "noarch/abc-1-0.conda",
            sha256: "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
        };
        assert!(package.matches(b"abc"));
        assert!(!package.matches(b"abd"));
    }
}
