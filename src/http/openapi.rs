//! The API's description, generated from the handlers, and a page that shows it.

use axum::{Router, http::header::CONTENT_TYPE, routing::get};
use utoipa::{
    OpenApi,
    openapi::{
        Content, Ref, ResponseBuilder,
        security::{Http, HttpAuthScheme, SecurityScheme},
    },
};
use utoipa_swagger_ui::{Config, SwaggerUi};

use super::{App, Problem, page, problem};
use crate::{projects::Period, store::clusters::Order};

#[derive(OpenApi)]
#[openapi(
    info(
        title = "testsift",
        description = "Clusters software test cases as they are written. Bodies are JSON under any content type. \
                       Times are RFC 3339 in UTC. Every error is an RFC 9457 problem with a stable `code`.",
    ),
    security((), ("key" = [])),
    components(schemas(Problem, Period, crate::evaluation::Measure, crate::import::DateOrder, crate::duplicates::List, Order, page::Limit, page::Cursor, crate::experiment::Report, crate::projects::Regrouping)),
)]
struct Description;

/// The text of `openapi.yaml`.
///
/// # Panics
/// Never: the description holds nothing that YAML cannot.
pub fn openapi_yaml() -> String {
    let mut api = Description::openapi().merge_from(super::api().into_openapi());
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    api.components.get_or_insert_default().add_security_scheme("key", bearer);
    let problem = Content::new(Some(Ref::from_schema_name("Problem")));
    let problem = ResponseBuilder::new()
        .description("An error")
        .content(problem::MEDIA_TYPE, problem)
        .build();
    for path in api.paths.paths.values_mut() {
        let operations =
            [&mut path.get, &mut path.put, &mut path.post, &mut path.patch, &mut path.delete];
        for operation in operations.into_iter().flatten() {
            operation.responses.responses.insert("default".into(), problem.clone().into());
        }
    }
    api.to_yaml().expect("the description is plain data")
}

pub(super) fn pages() -> Router<App> {
    // The page's files are in the binary, and its online validator is off.
    let docs = SwaggerUi::new("/docs")
        .config(Config::from("/openapi.yaml").use_base_layout().validator_url("none"));
    Router::from(docs).route(
        "/openapi.yaml",
        get(async || ([(CONTENT_TYPE, "application/yaml")], openapi_yaml())),
    )
}
