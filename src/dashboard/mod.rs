//! The dashboard: static files, built into the binary, that call only the public API.

use axum::{
    Router,
    http::{HeaderName, header},
    routing::{MethodRouter, get},
};
use include_dir::{Dir, include_dir};

static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/dashboard/assets");
const SAMPLE: &[u8] = include_bytes!("../../samples/android-performance.ndjson");

/// With trusted types required and none defined, no text can become markup or script.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
                      base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
                      require-trusted-types-for 'script'; trusted-types 'none'";

pub fn pages<S: Clone + Send + Sync + 'static>() -> Router<S> {
    let mut router = Router::new().route("/assets/sample.ndjson", serve("ndjson", SAMPLE));
    let mut folders = vec![&ASSETS];
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        for file in folder.files() {
            let name = file.path().to_string_lossy();
            let path = if name == "index.html" { "/".into() } else { format!("/assets/{name}") };
            router = router
                .route(&path, serve(name.rsplit('.').next().unwrap_or_default(), file.contents()));
        }
    }
    router
}

fn serve<S: Clone + Send + Sync + 'static>(
    extension: &str,
    content: &'static [u8],
) -> MethodRouter<S> {
    let media_type = match extension {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => "text/plain; charset=utf-8",
    };
    let headers: [(HeaderName, _); _] = [
        (header::CONTENT_TYPE, media_type),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        // The files of two releases must never mix.
        (header::CACHE_CONTROL, "no-cache"),
    ];
    get(async move || (headers, content))
}
