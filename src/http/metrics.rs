//! Figures for Prometheus. No label names a project.

use std::time::Duration;

use axum::{
    extract::State,
    http::{Method, StatusCode, header::CONTENT_TYPE},
    response::IntoResponse,
};
use prometheus_client::{
    encoding::{EncodeLabelSet, text},
    metrics::{family::Family, gauge::ConstGauge, histogram::Histogram},
    registry::Registry,
};

use super::App;
use crate::store;

const MEDIA_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";
const SECONDS: [f64; 12] =
    [0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.2, 1.0, 5.0, 20.0, 60.0];

#[derive(Clone, Debug, PartialEq, Eq, Hash, EncodeLabelSet)]
struct Call {
    method: &'static str,
    route: String,
    status: u16,
}

#[derive(Debug)]
pub struct Metrics(Family<Call, Histogram>);

impl Default for Metrics {
    fn default() -> Self {
        Self(Family::new_with_constructor(|| Histogram::new(SECONDS)))
    }
}

impl Metrics {
    pub(super) fn record(
        &self,
        method: &Method,
        route: String,
        status: StatusCode,
        time: Duration,
    ) {
        // A caller may invent methods, and each label value is kept for good.
        let known =
            ["GET", "POST", "PUT", "PATCH", "DELETE"].into_iter().find(|&known| method == known);
        let call = Call { method: known.unwrap_or("other"), route, status: status.as_u16() };
        self.0.get_or_create(&call).observe(time.as_secs_f64());
    }
}

/// Get this instance's metrics
#[utoipa::path(get, path = "/metrics", operation_id = "get_metrics", tag = "service",
    responses((status = OK, description = "In the text format of OpenMetrics", content(("application/openmetrics-text")))))]
pub(super) async fn get(State(app): State<App>) -> impl IntoResponse {
    let db = app.projects.db();
    let connections = (db.size() as usize).saturating_sub(db.num_idle());
    let (projects, bytes) = app.projects.in_memory();
    let jobs = store::promptly(store::jobs::count_unfinished(db)).await.ok();
    let gauges = [
        ("requests_in_progress", "Calls under way or waiting", Some(app.admission.requests())),
        ("cached_projects", "Projects in memory", Some(projects)),
        ("cache_bytes", "About how much memory they take", Some(bytes)),
        ("database_up", "Whether the database answers", Some(jobs.is_some().into())),
        ("database_connections", "Connections in use", Some(connections)),
        ("jobs_queued", "Jobs that wait, on all instances", jobs.map(|jobs| jobs.queued)),
        ("jobs_running", "Jobs that run, on all instances", jobs.map(|jobs| jobs.running)),
    ];

    let mut registry = Registry::with_prefix("testsift");
    registry.register("request_seconds", "Time until the answer", app.metrics.0.clone());
    for (name, help, value) in gauges {
        if let Some(value) = value {
            registry.register(name, help, ConstGauge::new(value as u64));
        }
    }
    let mut page = String::new();
    text::encode(&mut page, &registry).expect("a string takes any text");
    ([(CONTENT_TYPE, MEDIA_TYPE)], page)
}
