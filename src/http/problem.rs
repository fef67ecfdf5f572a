//! Errors as RFC 9457 problems. This is the only place that chooses an error's status.

use std::{fmt::Display, io};

use axum::{
    Json,
    http::{HeaderValue, StatusCode, Uri, header},
    response::{IntoResponse, Response},
};
use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    evaluation, experiment, import, models, order,
    projects::{self, Report},
    review, store,
};

pub(super) const MEDIA_TYPE: &str = "application/problem+json";

#[derive(Debug, Serialize, ToSchema)]
pub(super) struct Problem {
    /// Always `about:blank`.
    r#type: &'static str,
    title: &'static str,
    status: u16,
    /// Stable, for programs.
    code: &'static str,
    /// What is wrong and what to do, for people.
    detail: String,
    /// With `all_rejected`, the members of the upload's report are here too.
    #[serde(flatten)]
    #[schema(ignore)]
    report: Option<Box<Report>>,
}

impl Problem {
    fn new(status: StatusCode, code: &'static str, detail: impl Display) -> Self {
        let title = status.canonical_reason().unwrap_or_default();
        Self {
            r#type: "about:blank",
            title,
            status: status.as_u16(),
            code,
            detail: detail.to_string(),
            report: None,
        }
    }

    /// A request that cannot be understood.
    pub fn malformed(code: &'static str, detail: impl Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, code, detail)
    }

    /// A request that is understood, but asks for something impossible.
    pub fn invalid(code: &'static str, detail: impl Display) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, code, detail)
    }

    pub fn unauthorized() -> Self {
        Self::new(
            StatusCode::UNAUTHORIZED,
            "unauthorized",
            "send the admin key or a project's key as `Authorization: Bearer KEY`",
        )
    }

    pub fn forbidden(detail: impl Display) -> Self {
        Self::new(StatusCode::FORBIDDEN, "forbidden", detail)
    }

    pub fn no_such_key(id: i64) -> Self {
        Self::new(
            StatusCode::NOT_FOUND,
            "no_such_key",
            format!("there is no key {id}: list the keys"),
        )
    }

    pub fn not_local(code: &'static str, what: &str) -> Self {
        let detail = format!(
            "without a key the service answers only direct calls from its own machine, and this one {what}: set TESTSIFT_ADMIN_KEY"
        );
        Self::new(StatusCode::FORBIDDEN, code, detail)
    }

    pub fn no_such_route(uri: &Uri) -> Self {
        Self::new(
            StatusCode::NOT_FOUND,
            "no_such_route",
            format!("there is nothing at {}: see /docs", uri.path()),
        )
    }

    pub fn no_such_job(id: &str) -> Self {
        Self::new(
            StatusCode::NOT_FOUND,
            "no_such_job",
            format!("there is no job `{id}`; finished jobs are kept for a week"),
        )
    }

    pub fn method_not_allowed() -> Self {
        Self::new(
            StatusCode::METHOD_NOT_ALLOWED,
            "method_not_allowed",
            "the `Allow` header lists this path's methods",
        )
    }

    pub fn too_large(limit: usize) -> Self {
        Self::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            "body_too_large",
            format!("the body has more than {limit} bytes: send it in parts"),
        )
    }

    pub fn too_busy() -> Self {
        let detail = "too many requests of this kind are under way here: send fewer at a time, and this one again";
        Self::new(StatusCode::TOO_MANY_REQUESTS, "too_busy", detail)
    }

    pub fn queue_full() -> Self {
        let detail =
            "too many jobs are waiting in this one's queue: send it again when some have finished";
        Self::new(StatusCode::TOO_MANY_REQUESTS, "queue_full", detail)
    }

    pub fn overloaded() -> Self {
        let detail = "the service has as much work as it can hold: send the request again";
        Self::new(StatusCode::SERVICE_UNAVAILABLE, "overloaded", detail)
    }

    pub fn internal() -> Self {
        Self::new(
            StatusCode::INTERNAL_SERVER_ERROR,
            "internal",
            "the service failed; its log has the cause",
        )
    }

    /// Passes on a report, unless every input was rejected.
    pub fn unless_all_rejected(report: Report) -> Result<Report, Self> {
        let Some(first) = report.failure() else {
            return Ok(report);
        };
        let problem =
            Self::invalid("all_rejected", format!("nothing was stored; {}", first.detail));
        Err(Self { report: Some(Box::new(report)), ..problem })
    }
}

impl From<projects::Error> for Problem {
    fn from(error: projects::Error) -> Self {
        use projects::Error::{
            Backup, Conflict, Decision, Disk, Draft, Exists, Import, Interrupted, NoSuchCase,
            NoSuchCluster, NoSuchDecision, NoSuchProject, Panicked, Settings, Store, TooManyRows,
        };
        match &error {
            NoSuchProject(_) | NoSuchCase(_) | NoSuchCluster(_) | NoSuchDecision(_) => {
                Self::new(StatusCode::NOT_FOUND, error.code(), error)
            }
            Conflict(_) | Exists(_) => Self::new(StatusCode::CONFLICT, error.code(), error),
            Settings(_) | Decision(_) | Draft(_) | Backup(_) | TooManyRows => {
                Self::invalid(error.code(), error)
            }
            Disk(cause) => {
                tracing::warn!(%cause, "a temporary file failed");
                Self::new(StatusCode::SERVICE_UNAVAILABLE, error.code(), error)
            }
            Import(error) => (&**error).into(),
            Store(cause) if cause.is_temporary() => {
                tracing::warn!(%cause, "the database is unavailable");
                let detail = if cause.is_disk_full() {
                    "the database's disk is full: send the request again once there is room"
                } else {
                    "the database is unavailable: send the request again"
                };
                Self::new(StatusCode::SERVICE_UNAVAILABLE, error.code(), detail)
            }
            Store(_) | Interrupted | Panicked => {
                tracing::error!(%error, "a request failed");
                Self::internal()
            }
        }
    }
}

impl From<io::Error> for Problem {
    fn from(error: io::Error) -> Self {
        projects::Error::from(error).into()
    }
}

impl From<store::Error> for Problem {
    fn from(error: store::Error) -> Self {
        projects::Error::from(error).into()
    }
}

impl From<&import::Error> for Problem {
    fn from(error: &import::Error) -> Self {
        use import::Error::{
            Ambiguous, Empty, Encoding, Encrypted, Hint, InMember, Json, NoCases, Shape, TooLarge,
            TooManyCases, Undecodable, UnknownFormat, Unreadable,
        };
        let status = match error {
            InMember(_, cause) => return Self { detail: error.to_string(), ..(&**cause).into() },
            TooManyCases | TooLarge(_) => StatusCode::PAYLOAD_TOO_LARGE,
            UnknownFormat(_) => StatusCode::UNSUPPORTED_MEDIA_TYPE,
            Shape(_) | Encrypted | NoCases(_) | Ambiguous(_) => StatusCode::UNPROCESSABLE_ENTITY,
            Empty | Encoding(_) | Json(_) | Undecodable { .. } | Unreadable { .. } | Hint(_) => {
                StatusCode::BAD_REQUEST
            }
        };
        Self::new(status, error.code(), error)
    }
}

impl From<experiment::Error> for Problem {
    fn from(error: experiment::Error) -> Self {
        match &error {
            experiment::Error::Import(error) => error.into(),
            _ => Self::invalid(error.code(), error),
        }
    }
}

impl From<evaluation::Error> for Problem {
    fn from(error: evaluation::Error) -> Self {
        Self::invalid("invalid_body", error)
    }
}

impl From<models::Error> for Problem {
    fn from(error: models::Error) -> Self {
        use models::Error::{Body, Name, NoSuchModel, NotAllowed, Review, Store, Unavailable};
        let status = match &error {
            Body(error) => return error.into(),
            Store(error) => return error.clone().into(),
            NoSuchModel(_) => StatusCode::NOT_FOUND,
            Name => StatusCode::BAD_REQUEST,
            NotAllowed { .. }
            | Review(review::Error::Invalid { .. } | review::Error::Evaluation(_)) => {
                StatusCode::UNPROCESSABLE_ENTITY
            }
            Unavailable { .. } | Review(review::Error::Bert(_)) => StatusCode::SERVICE_UNAVAILABLE,
            Review(review::Error::Damaged | review::Error::Stopped) => {
                StatusCode::INTERNAL_SERVER_ERROR
            }
        };
        Self::new(status, error.code(), error)
    }
}

impl From<order::Error> for Problem {
    fn from(error: order::Error) -> Self {
        match &error {
            order::Error::Body(error)
            | order::Error::Bytecode(order::bytecode::Error::Archive(error)) => error.into(),
            order::Error::TooLarge => Self::new(StatusCode::PAYLOAD_TOO_LARGE, error.code(), error),
            order::Error::Training(_) => {
                tracing::error!(%error, "a request failed");
                Self::internal()
            }
            _ => Self::invalid(error.code(), error),
        }
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let mut response =
            (status, [(header::CONTENT_TYPE, MEDIA_TYPE)], Json(self)).into_response();
        let advice = match status {
            StatusCode::UNAUTHORIZED => Some((header::WWW_AUTHENTICATE, "Bearer")),
            StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE => {
                Some((header::RETRY_AFTER, "1"))
            }
            _ => None,
        };
        response
            .headers_mut()
            .extend(advice.map(|(name, value)| (name, HeaderValue::from_static(value))));
        response
    }
}
