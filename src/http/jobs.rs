//! Following and cancelling jobs.

use axum::{
    Extension, Json,
    extract::State,
    http::{StatusCode, header::LOCATION},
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
    jobs::Failure,
    store::{
        self,
        jobs::{JobRow, Status},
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

/// The answer to a request that became a job.
pub(super) struct Accepted(pub JobRow);

/// Marks such an answer with the job's id.
#[derive(Clone)]
pub(super) struct NewJob(pub String);

impl IntoResponse for Accepted {
    fn into_response(self) -> Response {
        let location = [(LOCATION, format!("/v1/jobs/{}", self.0.id))];
        let mark = Extension(NewJob(self.0.id.clone()));
        (StatusCode::ACCEPTED, location, mark, Json(Job::from(self.0))).into_response()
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
