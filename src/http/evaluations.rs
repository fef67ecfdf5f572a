//! Evaluating and comparing classifiers.

use axum::{
    Json,
    http::header::CONTENT_TYPE,
    response::{IntoResponse, Response},
};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{
    Problem,
    body::{Body, File},
    extract::{NoOptions, Query},
};
use crate::{
    cpu,
    evaluation::{
        Classification, Contest, Evaluation, Measure, Splitting, Standings, Threshold,
        ZeroDivision,
        statistics::{SignedRanks, Wilcoxon},
    },
    export::{self, standings::Format},
    import,
};

/// For a CSV, which has no place for them. They replace those of a JSON body.
#[derive(Default, Deserialize, IntoParams)]
#[serde(default, deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct ClassificationOptions {
    threshold: Option<f64>,
    #[param(value_type = Option<String>)]
    zero_division: Option<ZeroDivision>,
}

/// Evaluate one model's predictions
#[utoipa::path(post, path = "/v1/evaluations/classification", operation_id = "evaluate", tag = "evaluations", params(ClassificationOptions),
    request_body(content((Classification = "application/json"), (String = "text/csv"))),
    responses((status = OK, description = "The metrics", body = Evaluation)))]
pub(super) async fn classification(
    Query(options): Query<ClassificationOptions>,
    File { bytes: body, .. }: File,
) -> Result<Response, Problem> {
    let evaluate = move || {
        let mut request =
            json_or_csv(&body, import::parse_classification, import::read_classification)?;
        request.threshold = options.threshold.map(Threshold::All).or(request.threshold);
        request.zero_division = options.zero_division.unwrap_or(request.zero_division);
        Ok(Json(request.evaluate()?).into_response())
    };
    cpu::aside(move |_| evaluate()).await
}

#[derive(Default, Deserialize, IntoParams)]
#[serde(default, deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct ComparisonOptions {
    #[param(inline)]
    format: Format,
    /// For a CSV. It replaces that of a JSON body.
    measure: Option<Measure>,
}

/// Rank several models, and test their differences
#[utoipa::path(post, path = "/v1/evaluations/comparison", operation_id = "compare_models", tag = "evaluations", params(ComparisonOptions),
    request_body(content((Contest = "application/json"), (String = "text/csv"))),
    responses((status = OK, description = "The standings", content((Standings = "application/json"), ("text/markdown"), ("text/csv")))))]
pub(super) async fn comparison(
    Query(options): Query<ComparisonOptions>,
    File { bytes: body, .. }: File,
) -> Result<Response, Problem> {
    let compare = move || {
        let mut contest = json_or_csv(&body, |json| import::parse(json), import::read_contest)?;
        contest.measure = options.measure.unwrap_or(contest.measure);
        let standings = contest.compare()?;
        Ok(match options.format {
            Format::Json => Json(standings).into_response(),
            Format::Markdown => (
                [(CONTENT_TYPE, "text/markdown; charset=utf-8")],
                export::standings::markdown(&standings),
            )
                .into_response(),
            Format::Csv => (
                [(CONTENT_TYPE, export::Format::Csv.media_type())],
                export::standings::csv(&standings),
            )
                .into_response(),
        })
    };
    cpu::aside(move |_| compare()).await
}

/// Test paired values by Wilcoxon's signed ranks
#[utoipa::path(post, path = "/v1/evaluations/wilcoxon", operation_id = "test_signed_ranks", tag = "evaluations", request_body = Wilcoxon,
    responses((status = OK, description = "The test", body = SignedRanks)))]
pub(super) async fn wilcoxon(
    _: NoOptions,
    Body(request): Body<Wilcoxon>,
) -> Result<Json<SignedRanks>, Problem> {
    Ok(Json(cpu::aside(move |_| request.test()).await?))
}

#[derive(Serialize, ToSchema)]
pub(super) struct Folds {
    /// Each sample's fold, from 0.
    folds: Vec<usize>,
}

/// Split samples into folds within each group
#[utoipa::path(post, path = "/v1/evaluations/splits", operation_id = "split_samples", tag = "evaluations", request_body = Splitting,
    responses((status = OK, description = "The folds", body = Folds)))]
pub(super) async fn splits(
    _: NoOptions,
    Body(request): Body<Splitting>,
) -> Result<Json<Folds>, Problem> {
    Ok(Json(Folds { folds: cpu::aside(move |_| request.folds()).await? }))
}

fn json_or_csv<T>(
    body: &[u8],
    read_json: fn(&str) -> Result<T, import::Error>,
    read_csv: fn(&[u8]) -> Result<T, import::Error>,
) -> Result<T, Problem> {
    let read = match import::decode(body) {
        Ok(text) if text.trim_start().starts_with('{') => read_json(&text),
        _ => read_csv(body),
    };
    read.map_err(|error| (&error).into())
}
