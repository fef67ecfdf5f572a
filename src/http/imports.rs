//! Importing files.

use axum::{extract::State, response::Response};

use super::{
    App, Problem,
    body::{File, FileBytes, FileForm},
    extract::{Path, Query},
    jobs::{Job, Queue},
    projects::ProjectPath,
    uploads,
};
use crate::{
    jobs::Task,
    projects::{ImportOptions, Report},
};

/// Import a spreadsheet, a mind map or a system's export
///
/// The body is the file, or a form with the file as its only field. The report's `parts` say what
/// was read and what was not. Importing a file again changes nothing.
#[utoipa::path(post, path = "/v1/projects/{project}/imports", operation_id = "import_file", tag = "cases",
    params(ProjectPath, ImportOptions, ("Prefer" = Option<String>, Header, nullable = false, description = "`respond-async` turns the import into a job")),
    request_body(content((FileBytes = "application/octet-stream"), (FileForm = "multipart/form-data"))),
    responses(
        (status = OK, description = "The cases are committed", body = Report),
        (status = ACCEPTED, description = "A job whose result will be the report", body = Job),
    ))]
pub(super) async fn post(
    State(app): State<App>,
    Path(ProjectPath { project }): Path<ProjectPath>,
    Query(mut options): Query<ImportOptions>,
    queue: Queue,
    file: File,
) -> Result<Response, Problem> {
    options.filename = options.filename.or(file.name);
    if queue.is_preferred {
        return queue.push(&Task::Import { project, options }, &file.bytes).await;
    }
    uploads::answer(app.projects.import(&project, file.bytes, options).await?).await
}
