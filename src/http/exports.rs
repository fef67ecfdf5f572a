//! Downloading a project's cases, clusters or duplicates.

use axum::{
    body::Body,
    extract::State,
    http::header::{CONTENT_DISPOSITION, CONTENT_LENGTH, CONTENT_TYPE},
    response::IntoResponse,
};
use serde::Deserialize;
use tokio_util::io::ReaderStream;
use utoipa::IntoParams;

use super::{
    App, Problem,
    extract::{Path, Query},
};
use crate::{
    export::Format,
    projects::{ExportContent, Name},
};

const CHUNK_BYTES: usize = 256 * 1024;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub(super) struct ExportPath {
    #[param(value_type = String, example = "demo")]
    project: Name,
    #[param(inline)]
    content: ExportContent,
}

#[derive(Default, Deserialize, IntoParams)]
#[serde(default, deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct ExportOptions {
    #[param(inline)]
    format: Format,
}

/// Download the cases, the clusters or the keep/remove list
#[utoipa::path(get, path = "/v1/projects/{project}/exports/{content}", operation_id = "export", tag = "projects",
    params(ExportPath, ExportOptions),
    responses((status = OK, description = "The file",
        content(("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"), ("text/csv"), ("application/x-ndjson")),
        headers(("Testsift-Cut-Cells" = u32, description = "How many texts were too long for an Excel cell")))))]
pub(super) async fn get(
    State(app): State<App>,
    Path(ExportPath { project, content }): Path<ExportPath>,
    Query(ExportOptions { format }): Query<ExportOptions>,
) -> Result<impl IntoResponse, Problem> {
    let export = app.projects.export(&project, content, format).await?;
    let headers = [
        (CONTENT_TYPE, format.media_type().to_owned()),
        (CONTENT_LENGTH, export.bytes.to_string()),
        (CONTENT_DISPOSITION, format!("attachment; filename=\"{content}.{format}\"")),
    ];
    let file = ReaderStream::with_capacity(tokio::fs::File::from_std(export.file), CHUNK_BYTES);
    Ok((headers, [("testsift-cut-cells", export.cut_cells)], Body::from_stream(file)))
}
