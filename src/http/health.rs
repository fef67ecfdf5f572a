//! What a supervisor and a load balancer ask.

use axum::{Json, extract::State};
use serde_json::{Value, json};

use super::{App, Problem};
use crate::store;

/// Check that the service is up
///
/// It stays up while the database is away, since a restart would not help.
#[utoipa::path(get, path = "/healthz", operation_id = "health", tag = "service", security(()),
    responses((status = OK, description = "The process serves", body = Object)))]
pub(super) async fn alive() -> Json<Value> {
    Json(json!({"status": "ok"}))
}

/// Check that the database is there and open for writing
#[utoipa::path(get, path = "/readyz", operation_id = "readiness", tag = "service", security(()),
    responses((status = OK, description = "Requests can be sent here", body = Object)))]
pub(super) async fn ready(State(app): State<App>) -> Result<Json<Value>, Problem> {
    store::promptly(store::check_writable(app.projects.db())).await?;
    Ok(alive().await)
}
