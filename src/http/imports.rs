//! Importing files.

use std::{convert::Infallible, future::ready};

use axum::{
    Json,
    extract::State,
    http::{HeaderMap, header::CONTENT_TYPE},
    response::{IntoResponse, Response},
};
use futures_util::stream::once;
use utoipa::ToSchema;

use super::{
    App, Problem,
    extract::{Path, Query, Upload},
    jobs::{Accepted, Job},
    projects::ProjectPath,
    uploads::prefers_async,
};
use crate::{
    jobs::Task,
    projects::{ImportOptions, Report},
};

#[derive(ToSchema)]
#[schema(value_type = String, format = Binary)]
#[expect(dead_code, reason = "only describes the body")]
pub(super) struct File(Vec<u8>);

#[derive(ToSchema)]
#[expect(dead_code, reason = "only describes the body")]
pub(super) struct FileForm {
    file: File,
}

/// Import a spreadsheet, a mind map or a system's export
///
/// The body is the file, or a form with the file as its only field. The report's `parts` say what
/// was read and what was not. Importing a file again changes nothing.
#[utoipa::path(post, path = "/v1/projects/{project}/imports", operation_id = "import_file", tag = "cases",
    params(ProjectPath, ImportOptions, ("Prefer" = Option<String>, Header, nullable = false, description = "`respond-async` turns the import into a job")),
    request_body(content((File = "application/octet-stream"), (FileForm = "multipart/form-data"))),
    responses(
        (status = OK, description = "The cases are committed", body = Report),
        (status = ACCEPTED, description = "A job whose result will be the report", body = Job),
    ))]
pub(super) async fn post(
    State(app): State<App>,
    Path(ProjectPath { project }): Path<ProjectPath>,
    Query(mut options): Query<ImportOptions>,
    headers: HeaderMap,
    Upload(body): Upload,
) -> Result<Response, Problem> {
    let (filename, file) = file_in(&headers, body).await?;
    options.filename = options.filename.or(filename);
    if prefers_async(&headers) {
        let job = app.jobs.enqueue(&Task::Import { project, options }, &file).await?;
        return Ok(Accepted(job).into_response());
    }
    let report = app.projects.import(&project, file, options).await?;
    Ok(Json(Problem::unless_all_rejected(report)?).into_response())
}

/// The body itself, or the one field of a form with its file's name.
pub(super) async fn file_in(
    headers: &HeaderMap,
    body: Vec<u8>,
) -> Result<(Option<String>, Vec<u8>), Problem> {
    let content_type = headers.get(CONTENT_TYPE).and_then(|value| value.to_str().ok());
    let Some(Ok(boundary)) = content_type.map(multer::parse_boundary) else {
        return Ok((None, body));
    };
    let mut form = multer::Multipart::new(once(ready(Ok::<_, Infallible>(body))), boundary);
    let broken =
        |error| Problem::malformed("malformed_form", format!("the form cannot be read: {error}"));
    let not_one = || {
        let detail = "the form must have one field, the file: put options in the query string, and several files in a ZIP";
        Problem::malformed("malformed_form", detail)
    };
    let field = form.next_field().await.map_err(broken)?.ok_or_else(not_one)?;
    let (name, file) = (field.file_name().map(String::from), field.bytes().await.map_err(broken)?);
    match form.next_field().await.map_err(broken)? {
        Some(_) => Err(not_one()),
        None => Ok((name, file.into())),
    }
}
