//! Extractors for the body. None is read before there is room for it in memory.

use std::{convert::Infallible, fs, future::ready};

use axum::{
    body::Bytes,
    extract::{FromRequest, Request},
    http::header::{CONTENT_LENGTH, CONTENT_TYPE},
};
use futures_util::{Stream, StreamExt, TryStreamExt, stream::once};
use serde::de::DeserializeOwned;
use tokio::io::AsyncWriteExt;
use utoipa::ToSchema;

use super::{Problem, admission::Ticket};
use crate::{
    cpu,
    import::{self, MAX_UPLOAD_BYTES},
};

/// For bodies that are not uploads.
const MAX_JSON_BYTES: usize = 10_000_000;
const MAX_SPOOLED_BYTES: usize = 20_000_000_000;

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

impl<T: DeserializeOwned + Send, S: Send + Sync> FromRequest<S> for Body<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, _: &S) -> Result<Self, Problem> {
        let bytes = read(request, MAX_JSON_BYTES).await?;
        let parse = || import::parse(&import::decode(&bytes)?);
        cpu::run(bytes.len(), parse).await.map(Self).map_err(|error| (&error).into())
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

/// The body itself, or the one field of a form.
pub(super) struct File {
    pub name: Option<String>,
    pub bytes: Vec<u8>,
}

#[derive(ToSchema)]
#[schema(as = File, value_type = String, format = Binary)]
#[expect(dead_code, reason = "only describes the body")]
pub(super) struct FileBytes(Vec<u8>);

#[derive(ToSchema)]
#[expect(dead_code, reason = "only describes the body")]
pub(super) struct FileForm {
    file: FileBytes,
}

impl<S: Send + Sync> FromRequest<S> for File {
    type Rejection = Problem;

    async fn from_request(request: Request, _: &S) -> Result<Self, Problem> {
        let content_type =
            request.headers().get(CONTENT_TYPE).and_then(|value| value.to_str().ok());
        let boundary = content_type.and_then(|value| multer::parse_boundary(value).ok());
        let body = read(request, MAX_UPLOAD_BYTES).await?;
        let Some(boundary) = boundary else {
            return Ok(Self { name: None, bytes: body });
        };
        let mut form = multer::Multipart::new(once(ready(Ok::<_, Infallible>(body))), boundary);
        let broken = |error| {
            Problem::malformed("malformed_form", format!("the form cannot be read: {error}"))
        };
        let not_one = || {
            let detail = "the form must have one field, the file: put options in the query string, and several files in a ZIP";
            Problem::malformed("malformed_form", detail)
        };
        let field = form.next_field().await.map_err(broken)?.ok_or_else(not_one)?;
        let (name, file) =
            (field.file_name().map(String::from), field.bytes().await.map_err(broken)?);
        match form.next_field().await.map_err(broken)? {
            Some(_) => Err(not_one()),
            None => Ok(Self { name, bytes: file.into() }),
        }
    }
}

/// A body that is kept in a temporary file, since it may be too large for memory.
pub(super) struct Spooled(pub fs::File);

impl<S: Send + Sync> FromRequest<S> for Spooled {
    type Rejection = Problem;

    async fn from_request(request: Request, _: &S) -> Result<Self, Problem> {
        let (_, mut chunks) = chunks(request, MAX_SPOOLED_BYTES)?;
        let mut file = tokio::fs::File::from_std(tempfile::tempfile()?);
        while let Some(chunk) = chunks.try_next().await? {
            file.write_all(&chunk).await?;
        }
        file.flush().await?;
        Ok(Self(file.into_std().await))
    }
}

async fn read(request: Request, limit: usize) -> Result<Vec<u8>, Problem> {
    let ticket = request.extensions().get::<Ticket>().cloned().expect("the request was admitted");
    let (mut room, mut chunks) = chunks(request, limit)?;
    ticket.make_room(0, room).await?;
    let mut bytes = Vec::with_capacity(room);
    while let Some(chunk) = chunks.try_next().await? {
        let needed = bytes.len() + chunk.len();
        ticket.make_room(room, needed).await?;
        room = room.max(needed);
        bytes.extend_from_slice(&chunk);
    }
    Ok(bytes)
}

/// The length that the body declares, if any, and its pieces up to `limit` bytes.
fn chunks(
    request: Request,
    limit: usize,
) -> Result<(usize, impl Stream<Item = Result<Bytes, Problem>> + Unpin), Problem> {
    let declared =
        request.headers().get(CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse().ok());
    let (declared, mut total) = (declared.unwrap_or(0), 0);
    if declared > limit {
        return Err(Problem::too_large(limit));
    }
    let chunks = request.into_body().into_data_stream().map(move |chunk| {
        let chunk = chunk.map_err(|error| {
            Problem::malformed("incomplete_body", format!("the body did not arrive whole: {error}"))
        })?;
        total += chunk.len();
        if total > limit { Err(Problem::too_large(limit)) } else { Ok(chunk) }
    });
    Ok((declared, chunks))
}
