//! The review lists: groups of duplicates, and families of variants.

use axum::{Json, extract::State};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use super::{
    App, Problem,
    cases::CasePath,
    extract::{Path, Query},
    page::{Cursor, Limit, List},
    projects::ProjectPath,
};
use crate::{
    cluster::ClusterId,
    duplicates,
    projects::Family,
    store::{
        self,
        duplicates::{Filter, Group, Member},
        search,
    },
};

#[derive(Clone, Copy, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum GroupVerdict {
    Exact,
    Duplicate,
}

#[derive(Default, Deserialize, IntoParams)]
#[serde(default, deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct GroupSearch {
    list: duplicates::List,
    /// Groups with a case in this cluster.
    cluster: Option<ClusterId>,
    /// Groups with a case in this module, or in one below it.
    module: Option<String>,
    /// `exact` for groups with one text, and `duplicate` for the others.
    #[param(inline)]
    verdict: Option<GroupVerdict>,
    /// False for the groups that still wait for a decision.
    confirmed: Option<bool>,
    limit: Limit,
    cursor: Cursor,
}

/// List groups of duplicates, surest first
///
/// Each case to remove duplicates its group's keeper itself.
#[utoipa::path(get, path = "/v1/projects/{project}/duplicates", operation_id = "list_duplicates", tag = "duplicates",
    params(ProjectPath, GroupSearch), responses((status = OK, description = "A page", body = List<Group>)))]
pub(super) async fn list(
    State(app): State<App>,
    Path(path): Path<ProjectPath>,
    Query(search): Query<GroupSearch>,
) -> Result<Json<List<Group>>, Problem> {
    let project = app.projects.find(&path.project).await?.row.id;
    let GroupSearch { list, cluster, module, verdict, confirmed, limit, cursor } = search;
    let is_exact = verdict.map(|verdict| verdict == GroupVerdict::Exact);
    let filter = Filter { list, cluster, module, is_exact, confirmed };
    let scope = (project, "duplicates", list);
    let page = store::duplicates::groups(
        &mut *store::connection(app.projects.db()).await?,
        project,
        &filter,
        cursor.key(&scope)?,
        limit.0,
    )
    .await?;
    Ok(Json(List::of(page, &scope)))
}

#[derive(Default, Deserialize, IntoParams)]
#[serde(default, deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct MemberPaging {
    list: duplicates::List,
    limit: Limit,
    cursor: Cursor,
}

/// List all the cases to remove from a keeper's group
#[utoipa::path(get, path = "/v1/projects/{project}/duplicates/{case}", operation_id = "list_group_members", tag = "duplicates",
    params(CasePath, MemberPaging), responses((status = OK, description = "A page, which is empty if the case keeps no group", body = List<Member>)))]
pub(super) async fn members(
    State(app): State<App>,
    Path(path): Path<CasePath>,
    Query(MemberPaging { list, limit, cursor }): Query<MemberPaging>,
) -> Result<Json<List<Member>>, Problem> {
    let project = app.projects.find(&path.project).await?;
    let group = (list, app.projects.case(&project, &path.case).await?.version.number);
    let scope = (project.row.id, "members", group);
    let page = store::duplicates::members(
        app.projects.db(),
        project.row.id,
        group,
        cursor.key(&scope)?,
        limit.0,
    )
    .await?;
    Ok(Json(List::new(page, &scope, |member| member.number)))
}

#[derive(Default, Deserialize, IntoParams)]
#[serde(default, deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct VariantSearch {
    cluster: Option<ClusterId>,
    /// This module, and those below it after a `/`.
    module: Option<String>,
    limit: Limit,
    cursor: Cursor,
}

/// List families of variants, each a candidate for one parameterised case
///
/// A page covers up to 500 cases, so it may be empty and still have a `next`.
#[utoipa::path(get, path = "/v1/projects/{project}/variants", operation_id = "list_variants", tag = "duplicates",
    params(ProjectPath, VariantSearch), responses((status = OK, description = "A page", body = List<Family>)))]
pub(super) async fn variants(
    State(app): State<App>,
    Path(path): Path<ProjectPath>,
    Query(search): Query<VariantSearch>,
) -> Result<Json<List<Family>>, Problem> {
    let project = app.projects.find(&path.project).await?;
    let scope = (project.row.id, "variants");
    let filter = search::Filter {
        cluster: search.cluster,
        module: search.module,
        ..search::Filter::default()
    };
    let start = search.cursor.key(&scope)?.unwrap_or_default();
    let page = app.projects.variants(&project, &filter, start, search.limit.0 as usize).await?;
    Ok(Json(List::of(page, &scope)))
}
