//! Gives each request an id, a line in the log and a place in the metrics.

use std::time::Instant;

use axum::{
    extract::{Request, State},
    http::{HeaderName, HeaderValue},
    middleware::Next,
    response::Response,
};
use tracing::Instrument;

use super::{App, scope};

const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");
const MAX_ID_BYTES: usize = 128;

pub(super) async fn watch(State(app): State<App>, request: Request, next: Next) -> Response {
    let sent = request.headers().get(REQUEST_ID).and_then(|id| id.to_str().ok());
    let id = sent.filter(|id| (1..=MAX_ID_BYTES).contains(&id.len())).map_or_else(
        || format!("{:016x}{:016x}", fastrand::u64(..), fastrand::u64(..)),
        String::from,
    );
    let (started, method) = (Instant::now(), request.method().clone());
    let route = scope::route(&request).to_owned();
    // Not the query, which may quote a case. At this level the span shows under any filter.
    let span = tracing::error_span!("request", id, %method, path = request.uri().path());

    let mut response = next.run(request).instrument(span.clone()).await;
    let (status, time) = (response.status(), started.elapsed());
    span.in_scope(|| {
        tracing::debug!(status = status.as_u16(), ms = time.as_secs_f64() * 1e3, "answered");
    });
    app.metrics.record(&method, route, status, time);
    response.headers_mut().extend(HeaderValue::try_from(id).ok().map(|id| (REQUEST_ID, id)));
    response
}
