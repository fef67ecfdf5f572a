//! Work that outlasts a request. Jobs live in PostgreSQL, so any instance can run or report on one.

mod runner;
mod task;

use std::sync::Arc;

use serde::Serialize;
use serde_json::json;
pub use task::Task;
use tokio::sync::Notify;
use utoipa::ToSchema;

use crate::{
    models::Models,
    projects::Projects,
    store::{self, jobs::JobRow},
};

/// Why a job failed.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = JobError)]
pub struct Failure {
    pub code: &'static str,
    pub detail: String,
}

impl Failure {
    fn cancelled() -> Self {
        Self { code: "cancelled", detail: "the job was cancelled".into() }
    }
}

#[derive(Clone, Debug)]
pub struct Jobs {
    projects: Projects,
    models: Models,
    /// Wakes a runner of this instance. Other instances find the job when they next look.
    enqueued: Arc<Notify>,
}

impl Jobs {
    pub fn new(projects: Projects, models: Models) -> Self {
        Self { projects, models, enqueued: Arc::default() }
    }

    /// The job belongs to the key `owner`, or else to the admin. There is none if too many are waiting.
    pub async fn enqueue(
        &self,
        task: &Task,
        body: &[u8],
        owner: Option<i64>,
    ) -> Result<Option<JobRow>, store::Error> {
        let (lane, task) = (task.lane(), store::to_json(task));
        let job = store::jobs::enqueue(self.projects.db(), &lane, owner, &task, body).await?;
        self.enqueued.notify_one();
        Ok(job)
    }

    /// A running job stops within a second or so, unless it is an upload, which is never cut short.
    pub async fn cancel(&self, id: &str) -> Result<Option<JobRow>, store::Error> {
        store::jobs::cancel(self.projects.db(), id, &json!(Failure::cancelled()).to_string()).await
    }
}
