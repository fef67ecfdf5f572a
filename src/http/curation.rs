//! Renaming, merging, splitting and regrouping clusters, and moving cases.

use axum::{Json, extract::State, http::StatusCode, response::Response};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use super::{
    App, Problem,
    body::{Body, NoBody},
    clusters::{ClusterPath, show},
    extract::{NoOptions, Path, Query},
    jobs::{Job, Queue},
    projects::ProjectPath,
};
use crate::{cluster::ClusterId, jobs::Task, store::clusters::Cluster};

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Renaming {
    /// Null brings back the automatic name.
    #[serde(deserialize_with = "Option::deserialize")]
    #[schema(required)]
    name: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct SomeClusters {
    clusters: Vec<ClusterId>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct SomeCases {
    /// Their ids.
    cases: Vec<String>,
}

/// Name a cluster
#[utoipa::path(patch, path = "/v1/projects/{project}/clusters/{cluster}", operation_id = "rename_cluster", tag = "clusters",
    params(ClusterPath), request_body = Renaming, responses((status = OK, description = "The cluster", body = Cluster)))]
pub(super) async fn rename(
    State(app): State<App>,
    Path(path): Path<ClusterPath>,
    _: NoOptions,
    Body(body): Body<Renaming>,
) -> Result<Json<Cluster>, Problem> {
    show(&app, &path.project, app.projects.rename(&path.project, path.cluster, body.name).await?)
        .await
}

/// Merge other clusters into this one
///
/// Their ids lead to this one from then on.
#[utoipa::path(post, path = "/v1/projects/{project}/clusters/{cluster}/merge", operation_id = "merge_clusters", tag = "clusters",
    params(ClusterPath), request_body = SomeClusters, responses((status = OK, description = "This cluster", body = Cluster)))]
pub(super) async fn merge(
    State(app): State<App>,
    Path(path): Path<ClusterPath>,
    _: NoOptions,
    Body(body): Body<SomeClusters>,
) -> Result<Json<Cluster>, Problem> {
    show(&app, &path.project, app.projects.merge(&path.project, path.cluster, body.clusters).await?)
        .await
}

/// Make a new cluster of some of this one's cases
#[utoipa::path(post, path = "/v1/projects/{project}/clusters/{cluster}/split", operation_id = "split_cluster", tag = "clusters",
    params(ClusterPath), request_body = SomeCases, responses((status = CREATED, description = "The new cluster", body = Cluster)))]
pub(super) async fn split(
    State(app): State<App>,
    Path(path): Path<ClusterPath>,
    _: NoOptions,
    Body(body): Body<SomeCases>,
) -> Result<(StatusCode, Json<Cluster>), Problem> {
    let new = app.projects.split(&path.project, path.cluster, body.cases).await?;
    Ok((StatusCode::CREATED, show(&app, &path.project, new).await?))
}

/// Move cases into this cluster
///
/// They stay in it through edits and regrouping.
#[utoipa::path(post, path = "/v1/projects/{project}/clusters/{cluster}/cases", operation_id = "move_cases", tag = "clusters",
    params(ClusterPath), request_body = SomeCases, responses((status = OK, description = "This cluster", body = Cluster)))]
pub(super) async fn move_cases(
    State(app): State<App>,
    Path(path): Path<ClusterPath>,
    _: NoOptions,
    Body(body): Body<SomeCases>,
) -> Result<Json<Cluster>, Problem> {
    show(
        &app,
        &path.project,
        app.projects.move_cases(&path.project, path.cluster, body.cases).await?,
    )
    .await
}

#[derive(Default, Deserialize, IntoParams)]
#[serde(default, deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct RegroupOptions {
    /// Report what would move, and change nothing.
    dry_run: bool,
}

/// Cluster the whole project afresh
///
/// Clusters that carry on keep their ids, and what people decided stays. The job's result is a
/// `RegroupReport`.
#[utoipa::path(post, path = "/v1/projects/{project}/regroup", operation_id = "regroup", tag = "clusters",
    params(ProjectPath, RegroupOptions), responses((status = ACCEPTED, description = "The job", body = Job)))]
pub(super) async fn regroup(
    State(app): State<App>,
    Path(ProjectPath { project }): Path<ProjectPath>,
    Query(RegroupOptions { dry_run }): Query<RegroupOptions>,
    queue: Queue,
    _: NoBody,
) -> Result<Response, Problem> {
    app.projects.find(&project).await?;
    queue.push(&Task::Regroup { project, dry_run }, &[]).await
}
