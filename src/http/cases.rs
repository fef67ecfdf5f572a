//! Reading, deleting and restoring cases.

use axum::{Json, extract::State, http::StatusCode};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{
    App, Problem,
    body::NoBody,
    extract::{NoOptions, Path, Query},
    page::{Cursor, Limit, List},
    projects::{Paging, ProjectPath},
};
use crate::{
    case::Moment,
    cluster::{Basis, ClusterId, SharedWord},
    projects::{CaseView, Name},
    store::{self, search::Filter},
};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub(super) struct CasePath {
    #[param(value_type = String, example = "demo")]
    pub project: Name,
    /// The case's id.
    #[param(example = "PERF-001")]
    pub case: String,
}

#[derive(Default, Deserialize, IntoParams)]
#[serde(default, deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct Search {
    cluster: Option<ClusterId>,
    /// This module, and those below it after a `/`.
    module: Option<String>,
    /// Created at or after this time.
    #[param(value_type = Option<String>)]
    created_from: Option<Moment>,
    #[param(value_type = Option<String>)]
    created_before: Option<Moment>,
    /// Text that the title, precondition, a step or an expected result contains. A to Z match in either case.
    q: Option<String>,
    limit: Limit,
    cursor: Cursor,
}

/// List cases
///
/// Cases come upload by upload, and by `created_at` within an upload.
#[utoipa::path(get, path = "/v1/projects/{project}/cases", operation_id = "list_cases", tag = "cases",
    params(ProjectPath, Search), responses((status = OK, description = "A page", body = List<CaseView>)))]
pub(super) async fn list(
    State(app): State<App>,
    Path(path): Path<ProjectPath>,
    Query(search): Query<Search>,
) -> Result<Json<List<CaseView>>, Problem> {
    let project = app.projects.find(&path.project).await?;
    let in_zone = |moment: Moment| moment.in_zone(project.settings.timezone);
    let filter = Filter {
        cluster: search.cluster,
        module: search.module,
        created_from: search.created_from.map(in_zone),
        created_before: search.created_before.map(in_zone),
        text: search.q,
    };
    let scope = (project.row.id, "cases");
    let after = search.cursor.key(&scope)?;
    let page =
        store::search::cases(app.projects.db(), &project.row, &filter, after, search.limit.0)
            .await?;
    Ok(Json(List::of(page, &scope)))
}

/// Get a case
#[utoipa::path(get, path = "/v1/projects/{project}/cases/{case}", operation_id = "get_case", tag = "cases",
    params(CasePath), responses((status = OK, description = "The case, as it was sent", body = CaseView)))]
pub(super) async fn get(
    State(app): State<App>,
    Path(path): Path<CasePath>,
    _: NoOptions,
) -> Result<Json<CaseView>, Problem> {
    let project = app.projects.find(&path.project).await?;
    Ok(Json(app.projects.case(&project, &path.case).await?.into()))
}

/// Delete a case
///
/// Its history stays, and restoring it or posting it again brings it back.
#[utoipa::path(delete, path = "/v1/projects/{project}/cases/{case}", operation_id = "delete_case", tag = "cases",
    params(CasePath), responses((status = NO_CONTENT, description = "Deleted")))]
pub(super) async fn delete(
    State(app): State<App>,
    Path(path): Path<CasePath>,
    _: NoOptions,
) -> Result<StatusCode, Problem> {
    app.projects.delete_case(&path.project, path.case).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Bring a deleted case back as it last was
#[utoipa::path(post, path = "/v1/projects/{project}/cases/{case}/restore", operation_id = "restore_case", tag = "cases",
    params(CasePath), responses((status = OK, description = "The case", body = CaseView)))]
pub(super) async fn restore(
    State(app): State<App>,
    Path(path): Path<CasePath>,
    _: NoOptions,
    _: NoBody,
) -> Result<Json<CaseView>, Problem> {
    Ok(Json(app.projects.restore(&path.project, &path.case).await?.into()))
}

/// List a case's versions, newest first
#[utoipa::path(get, path = "/v1/projects/{project}/cases/{case}/history", operation_id = "list_versions", tag = "cases",
    params(CasePath, Paging), responses((status = OK, description = "A page", body = List<CaseView>)))]
pub(super) async fn history(
    State(app): State<App>,
    Path(path): Path<CasePath>,
    Query(paging): Query<Paging>,
) -> Result<Json<List<CaseView>>, Problem> {
    let project = app.projects.find(&path.project).await?;
    let number = app.projects.latest_version(&project, &path.case).await?.version.number;
    let scope = (project.row.id, "history", number);
    let before = paging.cursor.key(&scope)?;
    let page =
        store::cases::history(app.projects.db(), project.row.id, number, before, paging.limit.0)
            .await?;
    Ok(Json(List::new(page, &scope, |stored| stored.version.revision)))
}

#[derive(Serialize, ToSchema)]
pub(super) struct Explanation {
    cluster: ClusterId,
    basis: Basis,
    /// How alike the case and the cluster were when it was placed, from 0 to 1.
    score: f32,
    /// What time multiplied the cluster's pull by; 1 where it played no part.
    time_factor: f32,
    /// What it shares with the cluster's other cases now, strongest first.
    shared_words: Vec<SharedWord>,
}

/// Say why a case is in its cluster
#[utoipa::path(get, path = "/v1/projects/{project}/cases/{case}/why", operation_id = "explain_case", tag = "cases",
    params(CasePath), responses((status = OK, description = "The reasons", body = Explanation)))]
pub(super) async fn why(
    State(app): State<App>,
    Path(path): Path<CasePath>,
    _: NoOptions,
) -> Result<Json<Explanation>, Problem> {
    let (placement, shared_words) = app.projects.explain(&path.project, path.case).await?;
    let (cluster, basis, time_factor) = (placement.cluster, placement.basis, placement.time_factor);
    Ok(Json(Explanation {
        cluster,
        basis,
        score: placement.rounded_score(),
        time_factor,
        shared_words,
    }))
}
