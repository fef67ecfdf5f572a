//! Runs the server under a small shell parent that ties its life to ours.
//!
//! The parent reads a pipe whose other end only we hold. The kernel closes that end however we
//! die, and the parent then stops the server. An orderly stop takes the same path.

use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use super::Error;
use super::account::{Account, SHELL};
use super::binaries::Binaries;
use super::cluster::Cluster;
use super::data_dir::DataDir;
use super::log::Log;
use super::socket::Socket;

/// Takes our pipe as input, the data folder's lock as output, and the server's command line.
///
/// 1. Move the pipe to descriptor 3 and the lock to 4, where every server process inherits it.
/// 2. Start the server.
/// 3. When the pipe closes, send SIGINT for a fast shutdown. Repeat it, because a server that
///    has only just started ignores it.
/// 4. Once the server has exited, for whatever reason, end the rest of the process group.
const SCRIPT: &str = r#"
exec 3<&0 4>&1 1>&2
"$@" 3<&- & server=$!
{ read -r _ <&3; while kill -INT "$server"; do sleep 1; done; } &
wait "$server"
kill -TERM -$$
"#;

const SETTINGS: [&str; 7] = [
    "listen_addresses=",
    "fsync=on",
    "shared_buffers=256MB",
    // Small, so that an upload's log is written while it is still computing, not at its commit.
    "wal_buffers=4MB",
    "max_wal_size=2GB",
    "max_connections=200",
    // Our queries are too short to repay compiling them.
    "jit=off",
];

/// Long enough to replay a full write-ahead log on a slow disk after a power cut.
const START_TIMEOUT: Duration = Duration::from_mins(10);
const START_POLL_INTERVAL: Duration = Duration::from_millis(10);

#[derive(Debug)]
pub struct Supervisor {
    shell: Child,
}

impl Supervisor {
    pub fn spawn(
        data_dir: &DataDir,
        cluster: &Cluster,
        socket: &Socket,
        binaries: &Binaries,
        account: &Account,
    ) -> Result<Self, Error> {
        let shell = account
            .command(SHELL)
            .args(["-c", SCRIPT, "testsift-supervisor"])
            .arg(binaries.postgres())
            .arg("-D")
            .arg(cluster.path())
            .arg("-k")
            .arg(socket.dir())
            .args(["-p", &Socket::NUMBER.to_string()])
            .args(SETTINGS.into_iter().flat_map(|setting| ["-c", setting]))
            .stdin(Stdio::piped())
            .stdout(data_dir.share_lock()?)
            .stderr(data_dir.log().writer()?)
            // Ctrl-C must not reach the server while we still drain requests.
            .process_group(0)
            .spawn()
            .map_err(|source| Error::Spawn { program: SHELL.into(), source })?;
        Ok(Self { shell })
    }

    pub fn has_exited(&mut self) -> bool {
        matches!(self.shell.try_wait(), Ok(Some(_)))
    }

    pub fn wait_until_ready(
        &mut self,
        cluster: &Cluster,
        socket: &Socket,
        log: &Log,
    ) -> Result<(), Error> {
        let deadline = Instant::now() + START_TIMEOUT;
        // In this order: a server clears a crashed predecessor's mark before it listens.
        while !(socket.is_listening() && cluster.is_marked_ready()) {
            if self.has_exited() {
                return Err(Error::Exited { log: log.quote() });
            }
            if Instant::now() >= deadline {
                return Err(Error::NotReady { waited: START_TIMEOUT, log: log.quote() });
            }
            thread::sleep(START_POLL_INTERVAL);
        }
        Ok(())
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        drop(self.shell.stdin.take());
        if let Err(error) = self.shell.wait() {
            tracing::warn!(%error, "could not wait for the private PostgreSQL to exit");
        }
    }
}
