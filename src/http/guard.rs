//! Who may call. With an admin key, whoever has it or a project's key.
//! Without one, programs on this machine, but not the web pages that its browser shows, nor anyone
//! behind a proxy.

use std::{fmt, net::IpAddr, str::FromStr, sync::Arc};

use axum::{
    extract::{Request, State},
    http::{HeaderMap, header, uri::Authority},
    middleware::Next,
    response::Response,
};
use subtle::ConstantTimeEq;

use super::{App, Problem, scope};
use crate::keys;

#[derive(Clone)]
pub struct AdminKey(Arc<str>);

impl FromStr for AdminKey {
    type Err = &'static str;

    fn from_str(key: &str) -> Result<Self, Self::Err> {
        let is_valid = !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_graphic());
        is_valid
            .then(|| Self(key.into()))
            .ok_or("a key is one or more ASCII characters, with no spaces")
    }
}

impl fmt::Debug for AdminKey {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("AdminKey(..)")
    }
}

pub(super) async fn check(
    State(app): State<App>,
    request: Request,
    next: Next,
) -> Result<Response, Problem> {
    match &app.admin_key {
        None => ensure_local(request.headers())?,
        Some(AdminKey(admin)) if needs_key(request.uri().path()) => {
            let sent = bearer(request.headers()).ok_or_else(Problem::unauthorized)?;
            if !bool::from(sent.as_bytes().ct_eq(admin.as_bytes())) {
                let key =
                    keys::find(app.projects.db(), sent).await?.ok_or_else(Problem::unauthorized)?;
                return scope::serve(app.projects.db(), key, request, next).await;
            }
        }
        Some(_) => {}
    }
    Ok(next.run(request).await)
}

fn needs_key(path: &str) -> bool {
    path.starts_with("/v1") || path == "/metrics"
}

fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, key) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| key.trim())
}

fn ensure_local(headers: &HeaderMap) -> Result<(), Problem> {
    // A foreign name that resolves to this machine is how a web page gets around the same-origin rule.
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok());
    let Some(host) = host.filter(|host| is_loopback(host)) else {
        return Err(Problem::not_local("foreign_host", "names another host"));
    };
    let is_own = |origin: &[u8]| {
        origin
            .strip_prefix(b"http://")
            .is_some_and(|rest| rest.eq_ignore_ascii_case(host.as_bytes()))
    };
    if !headers.get_all(header::ORIGIN).iter().all(|origin| is_own(origin.as_bytes())) {
        return Err(Problem::not_local("foreign_origin", "comes from another site's page"));
    }
    let names_a_proxy = |name: &str| {
        matches!(name, "forwarded" | "via" | "x-real-ip") || name.starts_with("x-forwarded-")
    };
    if headers.keys().any(|name| names_a_proxy(name.as_str())) {
        return Err(Problem::not_local("proxied", "came through a proxy"));
    }
    Ok(())
}

fn is_loopback(host: &str) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| {
        let name = authority.host().trim_matches(['[', ']']);
        name.eq_ignore_ascii_case("localhost")
            || name.parse::<IpAddr>().is_ok_and(|ip| ip.is_loopback())
    })
}
