//! Backing a project up, and restoring it.

use axum::{Json, extract::State, http::StatusCode, response::Response};

use super::{
    App, Problem,
    body::{FileBytes, Spooled},
    exports::download,
    extract::{NoOptions, Path},
    projects::{Project, ProjectPath},
};

/// Download a backup of the whole project
///
/// It has the cases, their history, the clusters, decisions, settings and feed, all as of one moment.
#[utoipa::path(get, path = "/v1/projects/{project}/backup", operation_id = "back_up", tag = "projects",
    params(ProjectPath), responses((status = OK, description = "The backup", content(("application/zip")))))]
pub(super) async fn get(
    State(app): State<App>,
    Path(path): Path<ProjectPath>,
    _: NoOptions,
) -> Result<Response, Problem> {
    download(app.projects.back_up(&path.project).await?, "application/zip", "backup.zip")
}

/// Restore a backup as a new project
///
/// Cases, clusters and decisions have the ids that they had. Only the admin key may do it.
#[utoipa::path(put, path = "/v1/projects/{project}/backup", operation_id = "restore_backup", tag = "projects",
    params(ProjectPath), request_body(content((FileBytes = "application/octet-stream"))),
    responses((status = CREATED, description = "The project", body = Project)))]
pub(super) async fn put(
    State(app): State<App>,
    Path(path): Path<ProjectPath>,
    _: NoOptions,
    Spooled(file): Spooled,
) -> Result<(StatusCode, Json<Project>), Problem> {
    let project = app.projects.restore_backup(&path.project, file).await?;
    Ok((StatusCode::CREATED, Json(project.into())))
}
