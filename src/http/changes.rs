//! The feed of a project's changes.

use axum::{Json, extract::State};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{
    App, Problem,
    extract::{Path, Query},
    page::{Cursor, Limit},
    projects::ProjectPath,
};
use crate::store::{
    self,
    changes::{Entry, Position},
};

#[derive(Default, Deserialize, IntoParams)]
#[serde(default, deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct Following {
    /// How many cases a page names at most. A change without cases counts as one.
    limit: Limit,
    cursor: Cursor,
    /// Without a cursor, start from the present and not from the project's beginning.
    from_now: bool,
}

#[derive(Serialize, ToSchema)]
pub(super) struct Feed {
    items: Vec<Entry>,
    /// `cursor` again if there is more to read already, and otherwise null.
    #[schema(required)]
    next: Option<String>,
    /// Keep it, and pass it to get what happens after this page.
    cursor: String,
}

/// Follow a project's changes
///
/// They come in the order of their commits, and a cursor neither misses nor repeats one.
#[utoipa::path(get, path = "/v1/projects/{project}/changes", operation_id = "list_changes", tag = "projects",
    params(ProjectPath, Following), responses((status = OK, description = "A page", body = Feed)))]
pub(super) async fn list(
    State(app): State<App>,
    Path(path): Path<ProjectPath>,
    Query(following): Query<Following>,
) -> Result<Json<Feed>, Problem> {
    let project = app.projects.find(&path.project).await?.row;
    let scope = (project.id, "changes");
    let start = Position::after(if following.from_now { project.seq } else { 0 });
    let start = following.cursor.key(&scope)?.unwrap_or(start);
    let (items, end) =
        store::changes::read(app.projects.db(), project.id, start, following.limit.0).await?;
    let cursor = Cursor::encode(&scope, &end);
    Ok(Json(Feed { items, next: (end.seq <= project.seq).then(|| cursor.clone()), cursor }))
}
