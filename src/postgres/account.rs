//! The user that PostgreSQL's programs run as: ours, or an unprivileged one if we are root.

use std::env;
use std::ffi::OsStr;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use nix::unistd::{Uid, User};

use super::Error;

pub const SHELL: &str = "/bin/sh";

/// In order of preference: other daemons may share `nobody`.
const UNPRIVILEGED_USERS: [&str; 2] = ["postgres", "nobody"];

/// All else is withheld: `PG*` variables would steer the server, and others hold our secrets.
const INHERITED_VARIABLES: [&str; 2] = ["PATH", "LD_LIBRARY_PATH"];

#[derive(Debug)]
pub enum Account {
    Ours,
    Unprivileged(User),
}

impl Account {
    /// Under root an existing cluster keeps its owner, even if a better user has appeared since.
    pub fn for_cluster(cluster: &Path) -> Result<Self, Error> {
        if !is_root() {
            return Ok(Self::Ours);
        }
        let by_name = |name| User::from_name(name).ok().flatten();
        owner(cluster)
            .filter(|user| !user.uid.is_root())
            .or_else(|| UNPRIVILEGED_USERS.into_iter().find_map(by_name))
            .map(Self::Unprivileged)
            .ok_or(Error::NoUnprivilegedUser)
    }

    /// A command that runs as this user, whatever our environment and working folder are.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let inherited =
            INHERITED_VARIABLES.into_iter().filter_map(|name| Some((name, env::var_os(name)?)));
        let mut command = Command::new(program);
        command.current_dir("/").env_clear().envs(inherited).envs([("LC_ALL", "C"), ("TZ", "UTC")]);
        if let Self::Unprivileged(user) = self {
            command.uid(user.uid.as_raw()).gid(user.gid.as_raw());
        }
        command
    }

    /// Makes this user the owner of a folder that we created.
    pub fn adopt(&self, dir: &Path) -> io::Result<()> {
        let Self::Unprivileged(user) = self else {
            return Ok(());
        };
        fs_err::os::unix::fs::lchown(dir, Some(user.uid.as_raw()), Some(user.gid.as_raw()))
    }

    /// Tries to enter `dir` as this user, since permission bits do not tell the whole story.
    pub fn ensure_reaches(&self, dir: &Path) -> Result<(), Error> {
        let Self::Unprivileged(user) = self else {
            return Ok(());
        };
        let mut enter = self.command(SHELL);
        enter.args(["-c", r#"cd "$0""#]).arg(dir);
        let outcome =
            enter.output().map_err(|source| Error::Spawn { program: SHELL.into(), source })?;
        if outcome.status.success() {
            Ok(())
        } else {
            Err(Error::Unreachable { dir: dir.to_owned(), user: user.name.clone() })
        }
    }
}

pub fn is_root() -> bool {
    Uid::effective().is_root()
}

fn owner(path: &Path) -> Option<User> {
    let uid = path.metadata().ok()?.uid();
    User::from_uid(Uid::from_raw(uid)).ok()?
}
