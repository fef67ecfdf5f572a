//! Scoring and solving class integration orders.

use std::time::Instant;

use axum::{
    Json,
    http::header::CONTENT_TYPE,
    response::{IntoResponse, Response},
};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{
    Problem,
    body::{File, FileBytes, FileForm, Upload},
    extract::Query,
    jobs::{Job, Queue},
};
use crate::{
    cpu,
    jobs::Task,
    order::{self, Format, Graph, Plan, Request, Scores, SolveOptions},
};

#[derive(Default, Deserialize, IntoParams)]
#[serde(default, deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct ScoreOptions {
    #[param(inline)]
    format: Format,
}

/// Score an integration order, or several
#[utoipa::path(post, path = "/v1/orders/score", operation_id = "score_order", tag = "orders", params(ScoreOptions), request_body = Request,
    responses((status = OK, description = "The cost and the stubs",
        content((Scores = "application/json"), ("text/csv"), ("text/vnd.graphviz"), ("text/plain")))))]
pub(super) async fn score(
    Query(ScoreOptions { format }): Query<ScoreOptions>,
    Upload(body): Upload,
) -> Result<Response, Problem> {
    let answer = cpu::aside(move |_| order::score(&body, format)).await?;
    Ok(([(CONTENT_TYPE, format.media_type())], answer).into_response())
}

/// Find the integration order with the cheapest stubs
///
/// The body is a graph, or a jar, a war or a ZIP of class files.
#[utoipa::path(post, path = "/v1/orders/solve", operation_id = "solve_order", tag = "orders",
    params(SolveOptions, ("Prefer" = Option<String>, Header, nullable = false, description = "`respond-async` makes it a job, whose result is JSON")),
    request_body(content((Request = "application/json"), (FileBytes = "application/java-archive"), (FileForm = "multipart/form-data"))),
    responses(
        (status = OK, description = "The best order found within the time limit",
            content((Plan = "application/json"), ("text/csv"), ("text/vnd.graphviz"), ("text/plain"))),
        (status = ACCEPTED, description = "A job whose result will be the plan", body = Job),
    ))]
pub(super) async fn solve(
    Query(options): Query<SolveOptions>,
    queue: Queue,
    File { bytes: body, .. }: File,
) -> Result<Response, Problem> {
    let (started, format) = (Instant::now(), options.format);
    if !queue.is_preferred {
        let answer =
            cpu::aside(move |watcher| order::solve(&body, &options, started, watcher)).await?;
        Ok(([(CONTENT_TYPE, format.media_type())], answer).into_response())
    } else if format == Format::Json {
        queue.push(&Task::Order(options), &body).await
    } else {
        Err(Problem::malformed(
            "invalid_option",
            "a job's result is JSON: score its order to get another `format`",
        ))
    }
}

#[derive(Default, Deserialize, IntoParams)]
#[serde(default, deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct GraphOptions {
    /// Only the classes in these packages or below them, joined by commas.
    packages: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub(super) struct CountedGraph {
    #[serde(flatten)]
    graph: Graph<'static>,
    /// What was left out, and why.
    notes: Vec<String>,
}

/// Count the class graph of a jar, a war or a ZIP of class files
///
/// Nothing in it is run. The answer can be scored and solved as it is.
#[utoipa::path(post, path = "/v1/orders/graph", operation_id = "count_graph", tag = "orders", params(GraphOptions),
    request_body(content((FileBytes = "application/java-archive"), (FileForm = "multipart/form-data"))),
    responses((status = OK, description = "The graph", body = CountedGraph)))]
pub(super) async fn graph(
    Query(options): Query<GraphOptions>,
    File { bytes: body, .. }: File,
) -> Result<Json<CountedGraph>, Problem> {
    let found = cpu::aside(move |_| order::extract(&body, options.packages.as_deref())).await?;
    Ok(Json(CountedGraph { graph: found.graph, notes: found.notes }))
}
