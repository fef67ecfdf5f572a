//! Posting cases.

use axum::{
    Json,
    extract::State,
    response::{IntoResponse, Response},
};

use super::{
    App, Problem,
    body::Upload,
    extract::{Path, Query},
    jobs::{Job, Queue},
    projects::ProjectPath,
    upload_schema::Cases,
};
use crate::{
    cpu,
    jobs::Task,
    projects::{Report, UploadOptions},
};

/// Post cases, and learn their clusters
///
/// The body is one case, an array of cases, or one case a line. A bad case is rejected in its result
/// and the others are stored; if all are rejected the answer is a 422 that carries the report.
/// The project is created if need be. Sending the same upload again changes nothing.
#[utoipa::path(post, path = "/v1/projects/{project}/cases", operation_id = "post_cases", tag = "cases",
    params(ProjectPath, UploadOptions, ("Prefer" = Option<String>, Header, nullable = false, description = "`respond-async` turns the upload into a job")),
    request_body(content((Cases = "application/json"), (String = "application/x-ndjson"))),
    responses(
        (status = OK, description = "The cases are committed", body = Report),
        (status = ACCEPTED, description = "A job whose result will be the report", body = Job),
    ))]
pub(super) async fn post(
    State(app): State<App>,
    Path(ProjectPath { project }): Path<ProjectPath>,
    Query(options): Query<UploadOptions>,
    queue: Queue,
    Upload(body): Upload,
) -> Result<Response, Problem> {
    if queue.is_preferred {
        return queue.push(&Task::Upload { project, options }, &body).await;
    }
    answer(app.projects.upload(&project, body, &options).await?).await
}

pub(super) async fn answer(report: Report) -> Result<Response, Problem> {
    let bytes = report.results.len() * cpu::BYTES_PER_MOVE;
    cpu::run(bytes, || Ok(Json(Problem::unless_all_rejected(report)?).into_response())).await
}
