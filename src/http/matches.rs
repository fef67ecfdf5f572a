//! Comparing cases, and checking a draft.

use axum::{Json, extract::State};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{
    App, Problem,
    body::Upload,
    extract::{NoOptions, Path},
    projects::ProjectPath,
    upload_schema::NewCase,
};
use crate::projects::{Finding, Match, Name};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub(super) struct PairPath {
    #[param(value_type = String, example = "demo")]
    project: Name,
    /// The id of case `a`.
    #[param(example = "PERF-001")]
    case: String,
    /// The id of case `b`.
    #[param(example = "PERF-002")]
    other: String,
}

/// Say whether two cases are duplicates, and how they differ
#[utoipa::path(get, path = "/v1/projects/{project}/cases/{case}/compare/{other}", operation_id = "compare_cases", tag = "duplicates",
    params(PairPath), responses((status = OK, description = "The verdict", body = Finding)))]
pub(super) async fn compare(
    State(app): State<App>,
    Path(path): Path<PairPath>,
    _: NoOptions,
) -> Result<Json<Finding>, Problem> {
    Ok(Json(app.projects.compare(&path.project, &path.case, &path.other).await?))
}

#[derive(Serialize, ToSchema)]
pub(super) struct Matches {
    /// At most ten: duplicates first, surest first, and then the nearest others.
    matches: Vec<Match>,
}

/// Find the stored cases that a draft repeats or resembles
///
/// A bare title will do. Nothing is stored.
#[utoipa::path(post, path = "/v1/projects/{project}/matches", operation_id = "match_draft", tag = "duplicates",
    params(ProjectPath), request_body = NewCase, responses((status = OK, description = "The matches", body = Matches)))]
pub(super) async fn of_draft(
    State(app): State<App>,
    Path(path): Path<ProjectPath>,
    _: NoOptions,
    Upload(body): Upload,
) -> Result<Json<Matches>, Problem> {
    Ok(Json(Matches { matches: app.projects.matches(&path.project, &body).await? }))
}
