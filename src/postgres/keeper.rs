//! Starts the server again whenever it has died.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::Error;
use super::supervisor::Supervisor;

const CHECK_INTERVAL: Duration = Duration::from_millis(250);
/// A start may fail for long, as on a full disk.
const RETRY_PAUSE: Duration = Duration::from_secs(1);

/// Dropping it stops the server, and waits for the exit.
#[derive(Debug)]
pub struct Keeper {
    stop: mpsc::Sender<()>,
    thread: Option<JoinHandle<()>>,
}

impl Keeper {
    /// Fails if the first `start` does.
    pub fn new(
        start: impl Fn() -> Result<Supervisor, Error> + Send + 'static,
    ) -> Result<Self, Error> {
        let (mut server, (stop, stopped)) = (start()?, mpsc::channel());
        let keep = move || {
            let mut pause = CHECK_INTERVAL;
            while stopped.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                if !server.has_exited() {
                    continue;
                }
                match start() {
                    Ok(started) => {
                        tracing::warn!("the private PostgreSQL had died, and runs again");
                        (server, pause) = (started, CHECK_INTERVAL);
                    }
                    Err(error) => {
                        tracing::error!(%error, "the private PostgreSQL has died, and does not start");
                        pause = RETRY_PAUSE;
                    }
                }
            }
            // Before `start`, which holds what the server needs.
            drop(server);
        };
        Ok(Self { stop, thread: Some(thread::spawn(keep)) })
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        let _ = self.stop.send(());
        drop(self.thread.take().map(JoinHandle::join));
    }
}
