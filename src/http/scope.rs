//! What a project's key may do. A route that is not named here is the admin's alone.

use axum::{
    RequestExt,
    extract::{MatchedPath, Request},
    middleware::Next,
    response::Response,
};
use serde::Deserialize;
use sqlx::PgPool;

use super::{Problem, extract::Path};
use crate::store::{
    self,
    keys::{Access, Key},
};

pub(super) const PROJECT: &str = "/v1/projects/{project}";

enum Need {
    AnyKey,
    Project(Access),
    OwnJob,
    Admin,
}

impl Need {
    fn of(method: &str, route: &str) -> Self {
        match (method, route, route.strip_prefix(PROJECT)) {
            ("DELETE", PROJECT, _) | ("PUT", _, Some("/backup")) => Self::Admin,
            ("GET" | "HEAD", _, Some(_))
            | ("POST", _, Some("/matches" | "/tokens" | "/experiments")) => {
                Self::Project(Access::Read)
            }
            (.., Some(_)) => Self::Project(Access::Write),
            (_, "/v1/jobs/{job}", _) => Self::OwnJob,
            (
                "GET" | "HEAD",
                "/metrics" | "/v1/projects" | "/v1/reviews/models" | "/v1/reviews/grade-table",
                _,
            )
            | ("POST", "/v1/experiments" | "/v1/reviews/grades", _) => Self::AnyKey,
            _ if route.starts_with("/v1/orders/") || route.starts_with("/v1/evaluations/") => {
                Self::AnyKey
            }
            _ => Self::Admin,
        }
    }
}

#[derive(Deserialize)]
struct Names {
    project: Option<String>,
    job: Option<String>,
}

/// The template that the request's path fits, or nothing.
pub(super) fn route(request: &Request) -> &str {
    request.extensions().get::<MatchedPath>().map_or("", MatchedPath::as_str)
}

/// Serves the request if `key` may make it.
pub(super) async fn serve(
    db: &PgPool,
    key: Key,
    mut request: Request,
    next: Next,
) -> Result<Response, Problem> {
    match Need::of(request.method().as_str(), route(&request)) {
        Need::AnyKey => {}
        Need::Admin => return Err(Problem::forbidden("only the admin key may do this")),
        Need::Project(access) => {
            let Path(Names { project, .. }) = request.extract_parts().await?;
            if project.as_ref() != Some(&key.project) {
                return Err(Problem::forbidden(format!(
                    "this key is for the project `{}`",
                    key.project
                )));
            } else if access == Access::Write && key.access == Access::Read {
                return Err(Problem::forbidden("this key may only read"));
            }
        }
        Need::OwnJob => {
            let Path(Names { job, .. }) = request.extract_parts().await?;
            let job = job.unwrap_or_default();
            if !store::keys::owns_job(db, key.id, &job).await? {
                return Err(Problem::no_such_job(&job));
            }
        }
    }
    request.extensions_mut().insert(key);
    Ok(next.run(request).await)
}
