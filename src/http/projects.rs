//! Projects and their settings.

use axum::{Json, extract::State, http::StatusCode};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use utoipa::{IntoParams, ToSchema};

use super::{
    App, Problem,
    body::Body,
    extract::{NoOptions, Path, Query},
    page::{Cursor, Limit, List},
};
use crate::{
    case::Time,
    duplicates::Tally,
    projects::{self, Advice, Growth, Name, Period, Settings},
    store::{self, Page, projects::Counts},
};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub(super) struct ProjectPath {
    /// The project's name.
    #[param(value_type = String, example = "demo")]
    pub project: Name,
}

#[derive(Serialize, ToSchema)]
pub(super) struct Project {
    name: String,
    #[serde(flatten)]
    settings: Settings,
    cases: u32,
    clusters: u32,
    #[schema(value_type = String, format = DateTime)]
    created_at: Time,
    /// When it was last written to.
    #[schema(value_type = String, format = DateTime)]
    updated_at: Time,
}

impl From<projects::Project> for Project {
    fn from(projects::Project { row, settings }: projects::Project) -> Self {
        let (cases, clusters) = (row.counts.cases, row.counts.clusters);
        Self {
            name: row.name,
            settings,
            cases,
            clusters,
            created_at: row.created_at,
            updated_at: row.updated_at,
        }
    }
}

#[derive(Default, Deserialize, IntoParams)]
#[serde(default, deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct Paging {
    pub limit: Limit,
    pub cursor: Cursor,
}

/// List the projects, by name
///
/// A project's key sees only its own.
#[utoipa::path(get, path = "/v1/projects", operation_id = "list_projects", tag = "projects", params(Paging),
    responses((status = OK, description = "A page", body = List<Project>)))]
pub(super) async fn list(
    State(app): State<App>,
    key: Option<axum::Extension<store::keys::Key>>,
    Query(paging): Query<Paging>,
) -> Result<Json<List<Project>>, Problem> {
    let only = key.as_ref().map(|key| key.project.as_str());
    let after: Option<Name> = paging.cursor.key(&"projects")?;
    let page = store::projects::list(
        app.projects.db(),
        only,
        after.as_deref().unwrap_or(""),
        paging.limit.0,
    )
    .await?;
    let items =
        page.items.into_iter().map(projects::Project::try_from).collect::<Result<_, _>>()?;
    let page = Page { items, has_more: page.has_more };
    Ok(Json(List::new(page, &"projects", |project| project.row.name.clone())))
}

/// Get a project
#[utoipa::path(get, path = "/v1/projects/{project}", operation_id = "get_project", tag = "projects", params(ProjectPath),
    responses((status = OK, description = "The project", body = Project)))]
pub(super) async fn get(
    State(app): State<App>,
    Path(path): Path<ProjectPath>,
    _: NoOptions,
) -> Result<Json<Project>, Problem> {
    Ok(Json(app.projects.find(&path.project).await?.into()))
}

/// Create a project, or replace its settings
///
/// Stored cases keep their clusters until a regrouping; the new settings place the cases that come later.
#[utoipa::path(put, path = "/v1/projects/{project}", operation_id = "put_project", tag = "projects", params(ProjectPath),
    request_body = Settings,
    responses((status = OK, description = "The project", body = Project), (status = CREATED, description = "The new project", body = Project)))]
pub(super) async fn put(
    State(app): State<App>,
    Path(path): Path<ProjectPath>,
    _: NoOptions,
    Body(settings): Body<Map<String, Value>>,
) -> Result<(StatusCode, Json<Project>), Problem> {
    let (project, is_new) = app.projects.put(&path.project, settings).await?;
    Ok((if is_new { StatusCode::CREATED } else { StatusCode::OK }, Json(project.into())))
}

/// Change some of a project's settings
///
/// `null` restores a setting's default.
#[utoipa::path(patch, path = "/v1/projects/{project}", operation_id = "patch_project", tag = "projects", params(ProjectPath),
    request_body = Settings, responses((status = OK, description = "The project", body = Project)))]
pub(super) async fn patch(
    State(app): State<App>,
    Path(path): Path<ProjectPath>,
    _: NoOptions,
    Body(changes): Body<Map<String, Value>>,
) -> Result<Json<Project>, Problem> {
    Ok(Json(app.projects.patch(&path.project, changes).await?.into()))
}

/// Delete a project, with its cases and their history
#[utoipa::path(delete, path = "/v1/projects/{project}", operation_id = "delete_project", tag = "projects", params(ProjectPath),
    responses((status = NO_CONTENT, description = "Deleted")))]
pub(super) async fn delete(
    State(app): State<App>,
    Path(path): Path<ProjectPath>,
    _: NoOptions,
) -> Result<StatusCode, Problem> {
    app.projects.delete(&path.project).await?;
    Ok(StatusCode::NO_CONTENT)
}

#[derive(Default, Deserialize, IntoParams)]
#[serde(default, deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct SummaryOptions {
    period: Period,
}

#[derive(Serialize, ToSchema)]
pub(super) struct Summary {
    cases: u32,
    clusters: u32,
    duplicates: Tally,
    /// Why `POST …/regroup` would help, if it would.
    #[serde(skip_serializing_if = "Option::is_none")]
    regroup_advice: Option<Advice>,
    /// By the cases' `created_at`, oldest first. Periods without cases are left out.
    growth: Vec<Growth>,
}

/// Get a project's counts and its growth over time
#[utoipa::path(get, path = "/v1/projects/{project}/summary", operation_id = "get_summary", tag = "projects",
    params(ProjectPath, SummaryOptions), responses((status = OK, description = "The summary", body = Summary)))]
pub(super) async fn summary(
    State(app): State<App>,
    Path(path): Path<ProjectPath>,
    Query(options): Query<SummaryOptions>,
) -> Result<Json<Summary>, Problem> {
    let project = app.projects.find(&path.project).await?;
    let growth = app.projects.growth(&project, options.period).await?;
    let Counts { cases, clusters, duplicates, drift, .. } = project.row.counts;
    Ok(Json(Summary {
        cases,
        clusters,
        duplicates,
        regroup_advice: Advice::of(drift, cases),
        growth,
    }))
}
