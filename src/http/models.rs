//! Training, listing and deleting review models.

use axum::{Json, extract::State, http::StatusCode, response::Response};
use serde::Deserialize;
use utoipa::IntoParams;

use super::{
    App, Problem,
    body::Upload,
    extract::{NoOptions, Path, Query},
    jobs::{Job, Queue},
    page::List,
    projects::Paging,
};
use crate::{
    jobs::Task,
    review::Training,
    store::{self, models::ModelRow},
};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub(super) struct ModelPath {
    #[param(example = "ours")]
    model: String,
}

/// Train a model on your own labels
///
/// A model of the same name serves until the job is done.
#[utoipa::path(put, path = "/v1/reviews/models/{model}", operation_id = "train_model", tag = "reviews", params(ModelPath), request_body = Training,
    responses((status = ACCEPTED, description = "A job whose result will be a `ReviewModel`", body = Job)))]
pub(super) async fn train(
    State(app): State<App>,
    Path(ModelPath { model }): Path<ModelPath>,
    _: NoOptions,
    queue: Queue,
    Upload(body): Upload,
) -> Result<Response, Problem> {
    let body = app.models.check(Some(&model), body).await?;
    queue.push(&Task::Train { model }, &body).await
}

/// Cross-validate a training, and keep no model
#[utoipa::path(post, path = "/v1/reviews/cross-validations", operation_id = "cross_validate", tag = "reviews", request_body = Training,
    responses((status = ACCEPTED, description = "A job whose result will be an `Evaluation`", body = Job)))]
pub(super) async fn cross_validate(
    State(app): State<App>,
    _: NoOptions,
    queue: Queue,
    Upload(body): Upload,
) -> Result<Response, Problem> {
    let body = app.models.check(None, body).await?;
    queue.push(&Task::CrossValidate, &body).await
}

/// List the trained models
#[utoipa::path(get, path = "/v1/reviews/models", operation_id = "list_models", tag = "reviews", params(Paging),
    responses((status = OK, description = "A page", body = List<ModelRow>)))]
pub(super) async fn list(
    State(app): State<App>,
    Query(paging): Query<Paging>,
) -> Result<Json<List<ModelRow>>, Problem> {
    let after: String = paging
        .cursor
        .key(&"models")?
        .filter(|name: &String| !name.contains('\0'))
        .unwrap_or_default();
    let page = store::models::list(app.projects.db(), &after, paging.limit.0).await?;
    Ok(Json(List::new(page, &"models", |model| model.name.clone())))
}

/// Delete a model
#[utoipa::path(delete, path = "/v1/reviews/models/{model}", operation_id = "delete_model", tag = "reviews", params(ModelPath),
    responses((status = NO_CONTENT, description = "Deleted")))]
pub(super) async fn delete(
    State(app): State<App>,
    Path(path): Path<ModelPath>,
    _: NoOptions,
) -> Result<StatusCode, Problem> {
    app.models.delete(&path.model).await?;
    Ok(StatusCode::NO_CONTENT)
}
