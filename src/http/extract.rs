//! Extractors whose rejections are problems that name the cause.

use axum::{
    extract::{FromRequest, FromRequestParts, Request},
    http::{header::CONTENT_LENGTH, request::Parts},
};
use futures_util::TryStreamExt;
use serde::{Deserialize, de::DeserializeOwned};

use super::Problem;
use crate::import::{self, MAX_UPLOAD_BYTES};

/// For bodies that are not uploads.
const MAX_JSON_BYTES: usize = 10_000_000;

pub(super) struct Path<T>(pub T);

impl<T: DeserializeOwned + Send, S: Send + Sync> FromRequestParts<S> for Path<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Problem> {
        refuse_nul(parts.uri.path())?;
        let path = axum::extract::Path::from_request_parts(parts, state).await;
        path.map(|path| Self(path.0))
            .map_err(|error| Problem::malformed("invalid_path", error.body_text()))
    }
}

pub(super) struct Query<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequestParts<S> for Query<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Problem> {
        refuse_nul(parts.uri.query().unwrap_or_default())?;
        let query = axum::extract::Query::try_from_uri(&parts.uri);
        query
            .map(|query| Self(query.0))
            .map_err(|error| Problem::malformed("invalid_option", error.body_text()))
    }
}

/// Refuses every option, so that `DELETE …?dry_run=true` does not delete.
pub(super) type NoOptions = Query<Nothing>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Nothing {}

/// PostgreSQL cannot hold a NUL in text.
fn refuse_nul(encoded: &str) -> Result<(), Problem> {
    if encoded.contains("%00") {
        return Err(Problem::malformed(
            "invalid_url",
            "the URL holds a NUL character: remove the %00",
        ));
    }
    Ok(())
}

/// The bytes of an upload.
pub(super) struct Upload(pub Vec<u8>);

impl<S: Send + Sync> FromRequest<S> for Upload {
    type Rejection = Problem;

    async fn from_request(request: Request, _: &S) -> Result<Self, Problem> {
        read(request, MAX_UPLOAD_BYTES).await.map(Self)
    }
}

/// JSON under any content type, since curl's default is a form.
pub(super) struct Body<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for Body<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, _: &S) -> Result<Self, Problem> {
        let bytes = read(request, MAX_JSON_BYTES).await?;
        import::decode(&bytes)
            .and_then(|text| import::parse(&text))
            .map(Self)
            .map_err(|error| (&error).into())
    }
}

/// Refuses a body other than `{}`, so that options sent there are not silently ignored.
pub(super) struct NoBody;

impl<S: Send + Sync> FromRequest<S> for NoBody {
    type Rejection = Problem;

    async fn from_request(request: Request, _: &S) -> Result<Self, Problem> {
        match read(request, MAX_JSON_BYTES).await?.trim_ascii() {
            b"" | b"{}" => Ok(Self),
            _ => Err(Problem::invalid(
                "invalid_body",
                "this call takes no body: put its options in the query string",
            )),
        }
    }
}

async fn read(request: Request, limit: usize) -> Result<Vec<u8>, Problem> {
    let declared =
        request.headers().get(CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse().ok());
    let declared = declared.unwrap_or(0);
    if declared > limit {
        return Err(Problem::too_large(limit));
    }
    let (mut bytes, mut chunks) =
        (Vec::with_capacity(declared), request.into_body().into_data_stream());
    let broken = |error| {
        Problem::malformed("incomplete_body", format!("the body did not arrive whole: {error}"))
    };
    while let Some(chunk) = chunks.try_next().await.map_err(broken)? {
        if bytes.len() + chunk.len() > limit {
            return Err(Problem::too_large(limit));
        }
        bytes.extend_from_slice(&chunk);
    }
    Ok(bytes)
}
