//! Deciding on duplicates, and undoing that.

use axum::{Json, extract::State, http::StatusCode};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{
    App, Problem,
    body::Body,
    extract::{NoOptions, Path, Query},
    page::List,
    projects::{Paging, ProjectPath},
};
use crate::{
    duplicates::DecisionId,
    projects::{Choice, Name},
    store::{self, decisions::Record},
};

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct NewDecisions {
    decisions: Vec<Choice>,
}

#[derive(Serialize, ToSchema)]
pub(super) struct Decided {
    /// Their ids, in order.
    decisions: Vec<DecisionId>,
}

/// Confirm or dismiss duplicates, or choose their keeper
///
/// All are taken or none. A decision holds for a case until its text changes, and deletes nothing.
#[utoipa::path(post, path = "/v1/projects/{project}/decisions", operation_id = "decide", tag = "duplicates",
    params(ProjectPath), request_body = NewDecisions, responses((status = CREATED, description = "The decisions are taken", body = Decided)))]
pub(super) async fn post(
    State(app): State<App>,
    Path(path): Path<ProjectPath>,
    _: NoOptions,
    Body(body): Body<NewDecisions>,
) -> Result<(StatusCode, Json<Decided>), Problem> {
    let decisions = app.projects.decide(&path.project, body.decisions).await?;
    Ok((StatusCode::CREATED, Json(Decided { decisions })))
}

/// List decisions, newest first
#[utoipa::path(get, path = "/v1/projects/{project}/decisions", operation_id = "list_decisions", tag = "duplicates",
    params(ProjectPath, Paging), responses((status = OK, description = "A page", body = List<Record>)))]
pub(super) async fn list(
    State(app): State<App>,
    Path(path): Path<ProjectPath>,
    Query(paging): Query<Paging>,
) -> Result<Json<List<Record>>, Problem> {
    let project = app.projects.find(&path.project).await?.row.id;
    let scope = (project, "decisions");
    let page = store::decisions::list(
        app.projects.db(),
        project,
        paging.cursor.key(&scope)?,
        paging.limit.0,
    )
    .await?;
    Ok(Json(List::new(page, &scope, |record| record.id)))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub(super) struct DecisionsPath {
    #[param(value_type = String, example = "demo")]
    project: Name,
    /// An id, or several joined by commas.
    #[param(example = "1,2")]
    decisions: String,
}

/// Undo decisions
#[utoipa::path(delete, path = "/v1/projects/{project}/decisions/{decisions}", operation_id = "undo_decisions", tag = "duplicates",
    params(DecisionsPath), responses((status = NO_CONTENT, description = "Undone")))]
pub(super) async fn undo(
    State(app): State<App>,
    Path(path): Path<DecisionsPath>,
    _: NoOptions,
) -> Result<StatusCode, Problem> {
    let parse = |id: &str| {
        let invalid =
            |_| Problem::malformed("invalid_path", format!("`{id}` is not a decision's id"));
        id.parse().map(DecisionId).map_err(invalid)
    };
    let ids = path.decisions.split(',').map(parse).collect::<Result<_, _>>()?;
    app.projects.undo(&path.project, ids).await?;
    Ok(StatusCode::NO_CONTENT)
}
