//! Making and revoking keys.

use axum::{Json, extract::State, http::StatusCode};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    App, Problem,
    body::Body,
    extract::{NoOptions, Path, Query},
    page::List,
    projects::Paging,
};
use crate::{
    keys,
    projects::Name,
    store::{
        self,
        keys::{Access, Key},
    },
};

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct KeyRequest {
    /// It need not exist yet.
    #[schema(value_type = String, example = "demo")]
    project: Name,
    access: Access,
}

#[derive(Serialize, ToSchema)]
pub(super) struct NewKey {
    #[serde(flatten)]
    row: Key,
    /// Shown only this once.
    key: String,
}

/// Make a key for one project
#[utoipa::path(post, path = "/v1/keys", operation_id = "make_key", tag = "keys", request_body = KeyRequest,
    responses((status = CREATED, description = "The key", body = NewKey)))]
pub(super) async fn make(
    State(app): State<App>,
    _: NoOptions,
    Body(request): Body<KeyRequest>,
) -> Result<(StatusCode, Json<NewKey>), Problem> {
    if app.admin_key.is_none() {
        return Err(Problem::invalid(
            "no_admin_key",
            "without TESTSIFT_ADMIN_KEY no call needs a key, so one would limit nothing",
        ));
    }
    let (row, key) = keys::make(app.projects.db(), &request.project, request.access).await?;
    Ok((StatusCode::CREATED, Json(NewKey { row, key })))
}

/// List the keys, without their secrets
#[utoipa::path(get, path = "/v1/keys", operation_id = "list_keys", tag = "keys", params(Paging),
    responses((status = OK, description = "A page", body = List<Key>)))]
pub(super) async fn list(
    State(app): State<App>,
    Query(paging): Query<Paging>,
) -> Result<Json<List<Key>>, Problem> {
    let page = store::keys::list(
        app.projects.db(),
        paging.cursor.key(&"keys")?.unwrap_or(0),
        paging.limit.0,
    )
    .await?;
    Ok(Json(List::new(page, &"keys", |key| key.id)))
}

/// Revoke a key
#[utoipa::path(delete, path = "/v1/keys/{id}", operation_id = "revoke_key", tag = "keys", params(("id" = i64, Path)),
    responses((status = NO_CONTENT, description = "Revoked")))]
pub(super) async fn revoke(
    State(app): State<App>,
    Path(id): Path<i64>,
    _: NoOptions,
) -> Result<StatusCode, Problem> {
    store::keys::delete(app.projects.db(), id)
        .await?
        .then_some(StatusCode::NO_CONTENT)
        .ok_or_else(|| Problem::no_such_key(id))
}
