//! Reading clusters.

use axum::{Json, extract::State};
use serde::Deserialize;
use utoipa::IntoParams;

use super::{
    App, Problem,
    extract::{NoOptions, Path, Query},
    page::{Cursor, Limit, List},
    projects::ProjectPath,
};
use crate::{
    cluster::ClusterId,
    projects::{self, Name},
    store::{
        self,
        clusters::{Cluster, Order},
    },
};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub(super) struct ClusterPath {
    #[param(value_type = String, example = "demo")]
    pub project: Name,
    #[param(example = 1)]
    pub cluster: ClusterId,
}

#[derive(Default, Deserialize, IntoParams)]
#[serde(default, deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct Listing {
    sort: Order,
    limit: Limit,
    cursor: Cursor,
}

/// List the clusters that have cases
#[utoipa::path(get, path = "/v1/projects/{project}/clusters", operation_id = "list_clusters", tag = "clusters",
    params(ProjectPath, Listing), responses((status = OK, description = "A page", body = List<Cluster>)))]
pub(super) async fn list(
    State(app): State<App>,
    Path(path): Path<ProjectPath>,
    Query(Listing { sort, limit, cursor }): Query<Listing>,
) -> Result<Json<List<Cluster>>, Problem> {
    let project = app.projects.find(&path.project).await?.row.id;
    let scope = (project, "clusters", sort);
    let page =
        store::clusters::list(app.projects.db(), project, sort, cursor.key(&scope)?, limit.0)
            .await?;
    Ok(Json(List::new(page, &scope, |cluster| (sort.rank(cluster), cluster.id))))
}

/// Get a cluster
///
/// A merged cluster's id gives the cluster that it was merged into. One that has lost all its cases
/// still answers, with a size of 0.
#[utoipa::path(get, path = "/v1/projects/{project}/clusters/{cluster}", operation_id = "get_cluster", tag = "clusters",
    params(ClusterPath), responses((status = OK, description = "The cluster", body = Cluster)))]
pub(super) async fn get(
    State(app): State<App>,
    Path(path): Path<ClusterPath>,
    _: NoOptions,
) -> Result<Json<Cluster>, Problem> {
    show(&app, &path.project, path.cluster).await
}

pub(super) async fn show(
    app: &App,
    project: &Name,
    id: ClusterId,
) -> Result<Json<Cluster>, Problem> {
    let project = app.projects.find(project).await?.row.id;
    let cluster = store::clusters::find(app.projects.db(), project, id).await?;
    Ok(Json(cluster.ok_or(projects::Error::NoSuchCluster(id))?))
}
