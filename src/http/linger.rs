//! Lets a client finish sending a body that was refused unread.
//!
//! Most clients read the answer only after they have sent everything. Closing the connection on
//! them would show a broken pipe instead of the problem.

use std::{
    pin::Pin,
    task::{Context, Poll},
    time::Duration,
};

use axum::{
    body::{Body, BodyDataStream, HttpBody},
    extract::Request,
    http::header::EXPECT,
};
use futures_util::{Stream, StreamExt};

const PATIENCE: Duration = Duration::from_secs(10);

pub(super) async fn wrap(request: Request) -> Request {
    // Such a client sends nothing until it is asked to.
    if request.body().is_end_stream() || request.headers().contains_key(EXPECT) {
        return request;
    }
    request.map(|body| Body::from_stream(Lingering(Some(body.into_data_stream()))))
}

/// The body, until it has ended.
struct Lingering(Option<BodyDataStream>);

impl Stream for Lingering {
    type Item = <BodyDataStream as Stream>::Item;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<Option<Self::Item>> {
        let next = self.0.as_mut().map_or(Poll::Ready(None), |body| body.poll_next_unpin(context));
        if let Poll::Ready(None | Some(Err(_))) = next {
            self.0 = None;
        }
        next
    }
}

impl Drop for Lingering {
    fn drop(&mut self) {
        if let (Some(mut body), Ok(runtime)) =
            (self.0.take(), tokio::runtime::Handle::try_current())
        {
            let discard = async move { while let Some(Ok(_)) = body.next().await {} };
            runtime.spawn(async { tokio::time::timeout(PATIENCE, discard).await });
        }
    }
}
