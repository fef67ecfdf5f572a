//! Following and cancelling jobs.

use std::convert::Infallible;

use axum::{
    Json,
    extract::{FromRequestParts, State},
    http::{StatusCode, header::LOCATION, request::Parts},
    response::{IntoResponse, Response},
};
use serde::Serialize;
use serde_json::value::RawValue;
use utoipa::ToSchema;

use super::{
    App, Problem,
    extract::{NoOptions, Path},
};
use crate::{
    case::Time,
    jobs::{Failure, Task},
    store::{
        self,
        jobs::{JobRow, Status},
        keys::Key,
    },
};

#[derive(Serialize, ToSchema)]
pub(super) struct Job {
    id: String,
    status: Status,
    /// From 0 to 1.
    progress: f32,
    /// Once it is done.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Object>)]
    result: Option<Box<RawValue>>,
    /// Once it has failed. A cancelled job fails with the code `cancelled`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Failure>)]
    error: Option<Box<RawValue>>,
    #[schema(value_type = String, format = DateTime)]
    created_at: Time,
    #[schema(value_type = Option<String>, format = DateTime, required)]
    finished_at: Option<Time>,
}

impl From<JobRow> for Job {
    fn from(JobRow { id, status, progress, outcome, created_at, finished_at }: JobRow) -> Self {
        let outcome = outcome.and_then(|json| RawValue::from_string(json).ok());
        let (result, error) =
            if status == Status::Done { (outcome, None) } else { (None, outcome) };
        Self { id, status, progress, result, error, created_at, finished_at }
    }
}

/// The caller's way to start a job, which is then its own.
pub(super) struct Queue {
    app: App,
    key: Option<i64>,
    /// Whether the caller sent `Prefer: respond-async`.
    pub is_preferred: bool,
}

impl FromRequestParts<App> for Queue {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Infallible> {
        let values = parts.headers.get_all("prefer").iter().filter_map(|value| value.to_str().ok());
        let is_preferred = values
            .flat_map(|value| value.split([',', ';']))
            .any(|wish| wish.trim().eq_ignore_ascii_case("respond-async"));
        let key = parts.extensions.get::<Key>().map(|key| key.id);
        Ok(Self { app: app.clone(), key, is_preferred })
    }
}

impl Queue {
    /// Answers 202 with the job.
    pub async fn push(self, task: &Task, body: &[u8]) -> Result<Response, Problem> {
        let job =
            self.app.jobs.enqueue(task, body, self.key).await?.ok_or_else(Problem::queue_full)?;
        let location = [(LOCATION, format!("/v1/jobs/{}", job.id))];
        Ok((StatusCode::ACCEPTED, location, Json(Job::from(job))).into_response())
    }
}

/// Get a job
#[utoipa::path(get, path = "/v1/jobs/{job}", operation_id = "get_job", tag = "jobs", params(("job" = String, Path)),
    responses((status = OK, description = "The job", body = Job)))]
pub(super) async fn get(
    State(app): State<App>,
    Path(id): Path<String>,
    _: NoOptions,
) -> Result<Json<Job>, Problem> {
    let job = store::jobs::find(app.projects.db(), &id).await?;
    Ok(Json(job.ok_or_else(|| Problem::no_such_job(&id))?.into()))
}

/// Cancel a job
///
/// A queued job fails at once and a running one soon after, except that an upload is never cut short.
#[utoipa::path(delete, path = "/v1/jobs/{job}", operation_id = "cancel_job", tag = "jobs", params(("job" = String, Path)),
    responses((status = OK, description = "The job", body = Job)))]
pub(super) async fn cancel(
    State(app): State<App>,
    Path(id): Path<String>,
    _: NoOptions,
) -> Result<Json<Job>, Problem> {
    let job = app.jobs.cancel(&id).await?;
    Ok(Json(job.ok_or_else(|| Problem::no_such_job(&id))?.into()))
}
