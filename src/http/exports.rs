//! Downloading a project's cases, clusters or duplicates.

use std::{fs::File, io::Seek};

use axum::{
    body::Body,
    extract::State,
    http::header::{CONTENT_DISPOSITION, CONTENT_LENGTH, CONTENT_TYPE},
    response::{IntoResponse, Response},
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
    let file = download(export.file, format.media_type(), &format!("{content}.{format}"))?;
    Ok(([("testsift-cut-cells", export.cut_cells)], file))
}

pub(super) fn download(mut file: File, media_type: &str, name: &str) -> Result<Response, Problem> {
    file.rewind()?;
    let headers = [
        (CONTENT_TYPE, media_type.to_owned()),
        (CONTENT_LENGTH, file.metadata()?.len().to_string()),
        (CONTENT_DISPOSITION, format!("attachment; filename=\"{name}\"")),
    ];
    let chunks = ReaderStream::with_capacity(tokio::fs::File::from_std(file), CHUNK_BYTES);
    Ok((headers, Body::from_stream(chunks)).into_response())
}
