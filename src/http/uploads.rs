//! Posting cases.

use axum::{
    Json,
    extract::State,
    http::HeaderMap,
    response::{IntoResponse, Response},
};

use super::{
    App, Problem,
    extract::{Path, Query, Upload},
    jobs::{Accepted, Job},
    projects::ProjectPath,
    upload_schema::Cases,
};
use crate::{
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
    headers: HeaderMap,
    Upload(body): Upload,
) -> Result<Response, Problem> {
    if prefers_async(&headers) {
        let job = app.jobs.enqueue(&Task::Upload { project, options }, &body).await?;
        return Ok(Accepted(job).into_response());
    }
    let report = app.projects.upload(&project, body, &options).await?;
    Ok(Json(Problem::unless_all_rejected(report)?).into_response())
}

pub(super) fn prefers_async(headers: &HeaderMap) -> bool {
    let values = headers.get_all("prefer").iter().filter_map(|value| value.to_str().ok());
    values
        .flat_map(|value| value.split([',', ';']))
        .any(|wish| wish.trim().eq_ignore_ascii_case("respond-async"))
}
