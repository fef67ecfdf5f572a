//! The HTTP API. A handler decodes, calls one thing and encodes.

mod admission;
mod backups;
mod body;
mod cases;
mod changes;
mod clusters;
mod curation;
mod decisions;
mod duplicates;
mod evaluations;
mod experiments;
mod exports;
mod extract;
mod guard;
mod health;
mod imports;
mod jobs;
mod keys;
mod linger;
mod matches;
mod metrics;
mod models;
mod observe;
mod openapi;
mod orders;
mod page;
mod problem;
mod projects;
mod reviews;
mod scope;
mod tokens;
mod upload_schema;
mod uploads;

use std::{sync::Arc, time::Duration};

pub use admission::Admission;
use axum::{
    Router,
    http::{HeaderValue, Uri},
    middleware,
    response::IntoResponse,
};
pub use guard::AdminKey;
pub use metrics::Metrics;
pub use openapi::openapi_yaml;
use tower_http::{
    catch_panic::CatchPanicLayer,
    cors::{AllowHeaders, AllowOrigin, Any, CorsLayer},
    timeout::RequestBodyTimeoutLayer,
};
use utoipa_axum::{router::OpenApiRouter, routes};

use self::problem::Problem;
use crate::{jobs::Jobs, models::Models, projects::Projects};

/// A body may take any time to arrive, as long as it keeps arriving.
const BODY_SILENCE: Duration = Duration::from_secs(30);

/// Handlers and each layer get a copy, so it is one pointer.
pub type App = Arc<Parts>;

#[derive(Debug)]
pub struct Parts {
    pub projects: Projects,
    pub models: Models,
    pub jobs: Jobs,
    pub admin_key: Option<AdminKey>,
    pub admission: Admission,
    pub metrics: Metrics,
}

pub fn router(app: App, cors_origins: Vec<HeaderValue>) -> Router {
    let router = Router::from(api())
        .merge(openapi::pages())
        .merge(crate::dashboard::pages())
        .fallback(async |uri: Uri| Problem::no_such_route(&uri))
        .method_not_allowed_fallback(async || Problem::method_not_allowed())
        .layer(CatchPanicLayer::custom(|_| Problem::internal().into_response()))
        .layer(middleware::from_fn_with_state(app.clone(), admission::admit))
        .layer(middleware::from_fn_with_state(app.clone(), guard::check))
        .layer(middleware::from_fn_with_state(app.clone(), observe::watch))
        .layer(middleware::map_request(linger::wrap))
        .layer(RequestBodyTimeoutLayer::new(BODY_SILENCE))
        .with_state(app);
    if cors_origins.is_empty() {
        return router;
    }
    let is_listed = AllowOrigin::predicate(move |origin, _| cors_origins.contains(origin));
    let cors = CorsLayer::new().allow_origin(is_listed).allow_methods(Any).expose_headers(Any);
    router.layer(cors.allow_headers(AllowHeaders::mirror_request()))
}

fn api() -> OpenApiRouter<App> {
    OpenApiRouter::default()
        .routes(routes!(health::alive))
        .routes(routes!(health::ready))
        .routes(routes!(metrics::get))
        .routes(routes!(projects::list))
        .routes(routes!(projects::get, projects::put, projects::patch, projects::delete))
        .routes(routes!(projects::summary))
        .routes(routes!(uploads::post, cases::list))
        .routes(routes!(cases::get, cases::delete))
        .routes(routes!(cases::restore))
        .routes(routes!(imports::post))
        .routes(routes!(cases::history))
        .routes(routes!(cases::why))
        .routes(routes!(matches::compare))
        .routes(routes!(matches::of_draft))
        .routes(routes!(duplicates::list))
        .routes(routes!(duplicates::members))
        .routes(routes!(duplicates::variants))
        .routes(routes!(decisions::list, decisions::post))
        .routes(routes!(decisions::undo))
        .routes(routes!(clusters::list))
        .routes(routes!(clusters::get, curation::rename))
        .routes(routes!(curation::merge))
        .routes(routes!(curation::split))
        .routes(routes!(curation::move_cases))
        .routes(routes!(curation::regroup))
        .routes(routes!(changes::list))
        .routes(routes!(exports::get))
        .routes(routes!(backups::get, backups::put))
        .routes(routes!(tokens::post))
        .routes(routes!(experiments::on_cases))
        .routes(routes!(experiments::on_project))
        .routes(routes!(orders::score))
        .routes(routes!(orders::solve))
        .routes(routes!(orders::graph))
        .routes(routes!(evaluations::classification))
        .routes(routes!(evaluations::comparison))
        .routes(routes!(evaluations::wilcoxon))
        .routes(routes!(evaluations::splits))
        .routes(routes!(reviews::grade))
        .routes(routes!(reviews::table, reviews::put_table, reviews::reset_table))
        .routes(routes!(models::list))
        .routes(routes!(models::train, models::delete))
        .routes(routes!(models::cross_validate))
        .routes(routes!(keys::list, keys::make))
        .routes(routes!(keys::revoke))
        .routes(routes!(jobs::get, jobs::cancel))
}
