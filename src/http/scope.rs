//! What a project's key may do. A route that is not named here is the admin's alone.

use axum::{
    RequestExt,
    extract::{MatchedPath, Request},
    middleware::Next,
    response::Response,
};
use serde::Deserialize;
use sqlx::PgPool;

use super::{Problem, extract::Path, jobs::NewJob};
use crate::store::{
    self,
    keys::{Access, Key},
};

const PROJECT: &str = "/v1/projects/{project}";

enum Need {
    AnyKey,
    Project(Access),
    OwnJob,
    Admin,
}

impl Need {
    fn of(method: &str, route: &str) -> Self {
        match (method, route, route.strip_prefix(PROJECT)) {
            ("DELETE", PROJECT, _) => Self::Admin,
            ("GET" | "HEAD", _, Some(_))
            | ("POST", _, Some("/matches" | "/tokens" | "/experiments")) => {
                Self::Project(Access::Read)
            }
            (.., Some(_)) => Self::Project(Access::Write),
            (_, "/v1/jobs/{job}", _) => Self::OwnJob,
            (
                "GET" | "HEAD",
                "/v1/projects" | "/v1/reviews/models" | "/v1/reviews/grade-table",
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

/// Serves the request if `key` may make it. A job that it starts is its own.
pub(super) async fn serve(
    db: &PgPool,
    key: Key,
    mut request: Request,
    next: Next,
) -> Result<Response, Problem> {
    let route = request.extensions().get::<MatchedPath>().map_or("", MatchedPath::as_str);
    match Need::of(request.method().as_str(), route) {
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
    let id = key.id;
    request.extensions_mut().insert(key);
    let response = next.run(request).await;
    if let Some(NewJob(job)) = response.extensions().get().cloned() {
        store::keys::give_job(db, id, &job).await?;
    }
    Ok(response)
}
