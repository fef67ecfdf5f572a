//! Grading review comments.

use axum::{
    Json,
    extract::State,
    http::{StatusCode, header::CONTENT_TYPE},
    response::IntoResponse,
};

use super::{
    App, Problem,
    body::{Body, Upload},
    extract::NoOptions,
};
use crate::{
    models,
    review::{GradeTable, Grades, Grading},
    store,
};

/// Label and grade code review comments
#[utoipa::path(post, path = "/v1/reviews/grades", operation_id = "grade_comments", tag = "reviews", request_body = Grading,
    responses((status = OK, description = "The grades", body = Grades)))]
pub(super) async fn grade(
    State(app): State<App>,
    _: NoOptions,
    Upload(body): Upload,
) -> Result<impl IntoResponse, Problem> {
    Ok(([(CONTENT_TYPE, "application/json")], app.models.grade(body).await?))
}

/// Get the table that turns labels into grades
#[utoipa::path(get, path = "/v1/reviews/grade-table", operation_id = "get_grade_table", tag = "reviews",
    responses((status = OK, description = "The table", body = GradeTable)))]
pub(super) async fn table(
    State(app): State<App>,
    _: NoOptions,
) -> Result<Json<GradeTable>, Problem> {
    Ok(Json(store::models::grade_table(app.projects.db()).await?))
}

/// Replace the table of grades
#[utoipa::path(put, path = "/v1/reviews/grade-table", operation_id = "put_grade_table", tag = "reviews", request_body = GradeTable,
    responses((status = OK, description = "The table", body = GradeTable)))]
pub(super) async fn put_table(
    State(app): State<App>,
    _: NoOptions,
    Body(table): Body<GradeTable>,
) -> Result<Json<GradeTable>, Problem> {
    table.check().map_err(models::Error::from)?;
    store::models::set_grade_table(app.projects.db(), Some(&table)).await?;
    Ok(Json(table))
}

/// Go back to the default table of grades
#[utoipa::path(delete, path = "/v1/reviews/grade-table", operation_id = "reset_grade_table", tag = "reviews",
    responses((status = NO_CONTENT, description = "Done")))]
pub(super) async fn reset_table(
    State(app): State<App>,
    _: NoOptions,
) -> Result<StatusCode, Problem> {
    store::models::set_grade_table(app.projects.db(), None).await?;
    Ok(StatusCode::NO_CONTENT)
}
