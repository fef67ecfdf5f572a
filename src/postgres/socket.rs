//! The server's Unix socket. Its folder has mode 0700, which is all the authentication there is.

use std::fs::Permissions;
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::account::Account;

/// The longest socket path on macOS, in bytes. Linux allows four more.
const MAX_PATH_LENGTH: usize = 103;

#[derive(Debug)]
pub enum Socket {
    InCluster(PathBuf),
    /// For a cluster whose path is not fit for a socket.
    Temporary(TempDir),
}

impl Socket {
    /// PostgreSQL calls this the port, but without TCP it is only part of the socket's name.
    pub const NUMBER: u16 = 5432;

    pub fn for_cluster(cluster: &Path, account: &Account) -> io::Result<Self> {
        if can_hold_socket(cluster) {
            return Ok(Self::InCluster(cluster.to_owned()));
        }
        // Not `TMPDIR`, which may itself be long, or closed to the server's user.
        let dir = tempfile::Builder::new()
            .prefix("testsift-")
            .permissions(Permissions::from_mode(0o700))
            .tempdir_in("/tmp")?;
        account.adopt(dir.path())?;
        Ok(Self::Temporary(dir))
    }

    pub fn dir(&self) -> &Path {
        match self {
            Self::InCluster(dir) => dir,
            Self::Temporary(dir) => dir.path(),
        }
    }

    pub fn is_listening(&self) -> bool {
        UnixStream::connect(socket_path(self.dir())).is_ok()
    }
}

fn socket_path(dir: &Path) -> PathBuf {
    dir.join(format!(".s.PGSQL.{}", Socket::NUMBER))
}

/// sqlx needs the path in UTF-8, and PostgreSQL reads a comma as the start of another folder.
fn can_hold_socket(dir: &Path) -> bool {
    socket_path(dir)
        .to_str()
        .is_some_and(|path| path.len() <= MAX_PATH_LENGTH && !path.contains(','))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_short_plain_path_holds_the_socket() {
        assert!(can_hold_socket(Path::new("/srv/测试 用例/postgres")));
        assert!(!can_hold_socket(Path::new("/srv/a,b/postgres")));
        assert!(!can_hold_socket(&Path::new("/srv").join("测".repeat(30))));
    }
}
