//! Takes jobs from the queue and sees each through.

use std::{
    ops::ControlFlow,
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
    time::Duration,
};

use serde_json::json;
use tokio::time::{sleep, timeout};
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use tracing::Instrument;

use super::{Failure, Jobs, Task, task};
use crate::store::{
    self,
    jobs::{Claimed, Status},
};

/// One lane has one at most, so long work in a few leaves runners for the others.
const RUNNERS: usize = 4;
/// How often an idle runner looks for jobs from other instances.
const POLL: Duration = Duration::from_secs(1);
const HEARTBEAT: Duration = Duration::from_millis(500);
/// How long after its last heartbeat a job passes to another runner.
const LEASE: Duration = Duration::from_secs(15);
/// A job that keeps taking its instance down must not do so for ever.
const MAX_ATTEMPTS: i32 = 3;
const KEPT_FOR: Duration = Duration::from_hours(7 * 24);

/// A running job's line to its runner.
#[derive(Debug)]
pub(super) struct Progress {
    /// The bits of a share from 0 to 1.
    done: AtomicU32,
    stop: CancellationToken,
}

impl Progress {
    /// Records the share done, and says whether to go on.
    pub fn report(&self, done: f32) -> ControlFlow<()> {
        self.done.store(done.to_bits(), Relaxed);
        if self.stop.is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

impl Jobs {
    /// Starts the runners. At `shutdown` each finishes its job or puts it back in the queue.
    pub fn start(&self, tasks: &TaskTracker, shutdown: &CancellationToken) {
        for _ in 0..RUNNERS {
            tasks.spawn(self.clone().run(shutdown.clone()));
        }
    }

    async fn run(self, shutdown: CancellationToken) {
        while !shutdown.is_cancelled() {
            match self.run_next(&shutdown).await {
                Ok(true) => continue,
                Ok(false) => {}
                Err(error) => tracing::warn!(%error, "cannot reach the job queue"),
            }
            shutdown.run_until_cancelled(timeout(POLL, self.enqueued.notified())).await;
        }
    }

    /// Returns whether a job was finished.
    async fn run_next(&self, shutdown: &CancellationToken) -> Result<bool, store::Error> {
        let db = self.projects.db();
        let Some(job) = store::jobs::claim(db, LEASE).await? else {
            return Ok(false);
        };
        let lease = job.lease.clone();
        let span = tracing::error_span!("job", id = lease.id, attempt = lease.attempt);
        let outcome = if job.cancelled {
            Err(Failure::cancelled())
        } else if lease.attempt > MAX_ATTEMPTS {
            let detail =
                format!("the service stopped during each of {MAX_ATTEMPTS} attempts at the job");
            Err(Failure { code: "abandoned", detail })
        } else {
            match self.attend(job, shutdown).instrument(span.clone()).await {
                // A cancelled job fails when it is next claimed.
                Err(error) if error.is_temporary() => {
                    tracing::warn!(parent: &span, %error, "interrupted");
                    return store::jobs::release(db, &lease).await.map(|()| false);
                }
                outcome => outcome.map_err(Failure::from),
            }
        };
        match outcome {
            Ok(result) => store::jobs::finish(db, &lease, Status::Done, &result).await?,
            Err(failure) => {
                tracing::info!(parent: &span, code = failure.code, "failed");
                store::jobs::finish(db, &lease, Status::Failed, &json!(failure).to_string())
                    .await?;
            }
        }
        store::jobs::forget_finished(db, KEPT_FOR).await?;
        Ok(true)
    }

    /// Runs the job while keeping its lease and its progress current.
    async fn attend(
        &self,
        job: Claimed,
        shutdown: &CancellationToken,
    ) -> Result<String, task::Error> {
        let progress = Arc::new(Progress { done: AtomicU32::new(0), stop: shutdown.child_token() });
        let task: Task = serde_json::from_str(&job.task)?;
        let mut running =
            tokio::spawn(task.run(self.clone(), job.body, progress.clone()).in_current_span());
        loop {
            tokio::select! {
                outcome = &mut running => return outcome?,
                () = sleep(HEARTBEAT) => {}
            }
            let done = f32::from_bits(progress.done.load(Relaxed));
            if let Ok(false) = store::jobs::renew(self.projects.db(), &job.lease, LEASE, done).await
            {
                progress.stop.cancel();
            }
        }
    }
}
