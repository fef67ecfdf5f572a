//! Comparing the clustering algorithms.

use axum::{extract::State, response::Response};
use serde::{
    Deserialize, Deserializer,
    de::{DeserializeOwned, Error as _},
};
use serde_json::Value;
use utoipa::IntoParams;

use super::{
    App, Problem,
    body::{NoBody, Upload},
    extract::{Path, Query},
    jobs::{Job, Queue},
    projects::ProjectPath,
    upload_schema::Cases,
};
use crate::{
    cluster::Algorithm,
    cpu,
    experiment::{self, Plan},
    jobs::Task,
};

#[derive(Default, Deserialize, IntoParams)]
#[serde(default, deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct PlanOptions {
    /// Separated by commas. By default all four.
    #[serde(deserialize_with = "comma_separated")]
    #[param(style = Form, explode = false)]
    algorithms: Option<Vec<Algorithm>>,
    /// The share of the cases, oldest first, that comes in one upload. By default the paper's 800 of 1080.
    #[param(minimum = 0, maximum = 1)]
    first_share: Option<f64>,
    /// How many uploads the rest is split into. By default the paper's 7.
    #[param(minimum = 1)]
    later_uploads: Option<u32>,
    /// Separated by commas, and tried with each algorithm that has a threshold. By default 0.1 to 0.9.
    #[serde(deserialize_with = "comma_separated")]
    #[param(style = Form, explode = false)]
    thresholds: Option<Vec<f64>>,
}

impl PlanOptions {
    fn into_plan(self) -> Result<Plan, experiment::Error> {
        let paper = Plan::default();
        let plan = Plan {
            algorithms: self.algorithms.unwrap_or(paper.algorithms),
            first_share: self.first_share.unwrap_or(paper.first_share),
            later_uploads: self.later_uploads.unwrap_or(paper.later_uploads),
            thresholds: self.thresholds.unwrap_or(paper.thresholds),
        };
        plan.validate().map(|()| plan)
    }
}

fn comma_separated<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    deserializer: D,
) -> Result<Option<Vec<T>>, D::Error> {
    let list = String::deserialize(deserializer)?;
    let items = list.split(',').map(str::trim).filter(|item| !item.is_empty());
    let values = items.map(|item| item.parse::<f64>().map_or_else(|_| item.into(), Value::from));
    serde_json::from_value(values.collect()).map_err(D::Error::custom)
}

/// Compare the algorithms on labelled cases
///
/// The body is cases as in an upload, each with a `label` or a `module`. Nothing is stored in any
/// project. The job's result is an `ExperimentReport`.
#[utoipa::path(post, path = "/v1/experiments", operation_id = "experiment_on_cases", tag = "experiments", params(PlanOptions),
    request_body(content((Cases = "application/json"), (String = "application/x-ndjson"))),
    responses((status = ACCEPTED, description = "The job", body = Job)))]
pub(super) async fn on_cases(
    Query(options): Query<PlanOptions>,
    queue: Queue,
    Upload(body): Upload,
) -> Result<Response, Problem> {
    let plan = options.into_plan()?;
    cpu::run(body.len(), || experiment::count_labels(&experiment::read_cases(&body)?)).await?;
    queue.push(&Task::Experiment { project: None, plan }, &body).await
}

/// Compare the algorithms on a project's cases, with their modules as labels
///
/// Cases without a module are left out, and the project does not change. The job's result is an
/// `ExperimentReport`.
#[utoipa::path(post, path = "/v1/projects/{project}/experiments", operation_id = "experiment_on_project", tag = "experiments",
    params(ProjectPath, PlanOptions), responses((status = ACCEPTED, description = "The job", body = Job)))]
pub(super) async fn on_project(
    State(app): State<App>,
    Path(ProjectPath { project }): Path<ProjectPath>,
    Query(options): Query<PlanOptions>,
    queue: Queue,
    _: NoBody,
) -> Result<Response, Problem> {
    let plan = options.into_plan()?;
    app.projects.find(&project).await?;
    queue.push(&Task::Experiment { project: Some(project), plan }, &[]).await
}
