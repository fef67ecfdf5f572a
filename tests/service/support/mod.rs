//! A running service with a database of its own.

mod client;
mod process;

use std::{
    net::SocketAddr,
    path::PathBuf,
    process::{Child, Command, Stdio},
    sync::{
        LazyLock,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

pub use client::{Answer, Client};
pub use process::{Process, database_url};
use serde_json::{Value, json};
use sqlx::{AssertSqlSafe, Connection, PgConnection};
use testsift::{Config, LogFormat, Service, postgres::PrivatePostgres};
use tokio_util::sync::{CancellationToken, DropGuard};

pub const SAMPLE: &str = include_str!("../../../samples/android-performance.ndjson");

/// One server for all tests, and a process that removes its folder once this one has exited.
static SERVER: LazyLock<(PrivatePostgres, Child)> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap().keep();
    let server = PrivatePostgres::start(&folder).unwrap();
    let mut sweeper = Command::new("sh");
    sweeper.args(["-c", r#"cat; sleep 3; rm -rf "$0""#]).arg(folder);
    (
        server,
        sweeper.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap(),
    )
});

/// The URL of a new, empty database.
pub async fn new_database() -> String {
    static CREATED: AtomicUsize = AtomicUsize::new(0);
    let name = format!("test_{}", CREATED.fetch_add(1, Relaxed));
    let mut admin = PgConnection::connect_with(&SERVER.0.connect_options()).await.unwrap();
    sqlx::raw_sql(AssertSqlSafe(format!("CREATE DATABASE {name}")))
        .execute(&mut admin)
        .await
        .unwrap();
    database_url(&SERVER.0, &name)
}

pub fn postgres_program(name: &str) -> PathBuf {
    SERVER.0.bin_dir().join(name)
}

pub struct TestApp {
    pub address: SocketAddr,
    config: Config,
    _stop: DropGuard,
}

impl TestApp {
    pub async fn start() -> Self {
        Self::with(|_| ()).await
    }

    pub async fn with(adjust: impl FnOnce(&mut Config)) -> Self {
        Self::on(new_database().await, adjust).await
    }

    pub async fn on(database_url: String, adjust: impl FnOnce(&mut Config)) -> Self {
        let mut config = Config {
            listen: ([127, 0, 0, 1], 0).into(),
            database_url: Some(database_url),
            data_dir: None,
            admin_key: None,
            cors_origins: Vec::new(),
            cache_mb: 100,
            bodies_mb: 600,
            log_format: LogFormat::Text,
            encoders: Vec::new(),
            hub: None,
        };
        adjust(&mut config);
        Self::serve(config).await
    }

    /// Another instance on the same database.
    pub async fn replica(&self) -> Self {
        Self::serve(self.config.clone()).await
    }

    async fn serve(config: Config) -> Self {
        let service = Service::start(config.clone()).await.unwrap();
        let (address, stop) = (service.address(), CancellationToken::new());
        tokio::spawn(service.serve(stop.clone()));
        Self { address, config, _stop: stop.drop_guard() }
    }

    pub async fn database(&self) -> PgConnection {
        PgConnection::connect(self.config.database_url.as_ref().unwrap()).await.unwrap()
    }

    pub async fn execute(&self, statements: &'static str) {
        sqlx::raw_sql(statements).execute(&mut self.database().await).await.unwrap();
    }

    /// Waits until one of the metrics has the value.
    pub async fn metric_reaches(&self, name: &str, value: usize) {
        let line = format!("\ntestsift_{name} {value}\n");
        eventually(&line, async || self.send("GET /metrics", &[], "").await.text().contains(&line))
            .await;
    }

    /// `call` is a method and a path. A path without a leading slash is under the project `p`.
    pub async fn send(
        &self,
        call: &str,
        headers: &[(&str, &str)],
        body: impl Into<axum::body::Bytes>,
    ) -> Answer {
        let call = match call.split_once(' ') {
            Some((_, path)) if path.starts_with('/') => call.to_owned(),
            Some((method, path)) => format!("{method} /v1/projects/p/{path}"),
            None => format!("{call} /v1/projects/p"),
        };
        Client::connect(self.address).await.send(&call, headers, body).await
    }

    pub async fn call(&self, call: &str, body: Value) -> Answer {
        self.send(call, &[], if body.is_null() { String::new() } else { body.to_string() }).await
    }

    pub async fn get(&self, path: &str) -> Value {
        self.call(&format!("GET {path}"), Value::Null).await.json()
    }

    /// Uploads to the project `p`, and returns the report.
    pub async fn post(&self, cases: Value) -> Value {
        self.call("POST cases", cases).await.json()
    }

    pub async fn post_sample(&self) -> Value {
        self.send("POST cases", &[], SAMPLE).await.json()
    }

    /// Every item of a list, read in small pages.
    pub async fn items(&self, path: &str) -> Vec<Value> {
        let path = format!("{path}{}limit=7", if path.contains('?') { '&' } else { '?' });
        let (mut items, mut cursor) = (Vec::new(), json!(""));
        while let Some(next) = cursor.as_str() {
            let mut page = self.get(&format!("{path}&cursor={next}")).await;
            items.append(page["items"].as_array_mut().unwrap());
            cursor = page["next"].take();
        }
        items
    }

    /// Waits until the job has left each of `statuses`.
    pub async fn job_after(&self, job: &Value, statuses: &[&str]) -> Value {
        let (path, mut job) = (format!("/v1/jobs/{}", job["id"].as_str().unwrap()), Value::Null);
        let has_left = async || {
            job = self.get(&path).await;
            !statuses.contains(&job["status"].as_str().unwrap())
        };
        eventually("the job moves on", has_left).await;
        job
    }

    pub async fn finished(&self, job: &Value) -> Value {
        self.job_after(job, &["queued", "running"]).await
    }
}

/// Keeps every project's writers waiting until it is dropped.
pub struct Roadblock(PgConnection);

impl Roadblock {
    pub async fn on_projects(mut connection: PgConnection) -> Self {
        sqlx::raw_sql("BEGIN; SELECT FROM projects FOR UPDATE")
            .execute(&mut connection)
            .await
            .unwrap();
        Self(connection)
    }

    /// Waits until a write has run into it.
    pub async fn is_reached(&mut self) {
        let waiters = "SELECT FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY(pg_blocking_pids(pid))";
        eventually("a write waits", async || {
            sqlx::query(waiters).fetch_optional(&mut self.0).await.unwrap().is_some()
        })
        .await;
    }
}

pub async fn eventually(what: &str, mut holds: impl AsyncFnMut() -> bool) {
    for _ in 0..6000 {
        if holds().await {
            return;
        }
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    panic!("never came true: {what}");
}

pub fn signal(name: &str, process: u32) {
    let kill = format!("kill -{name} {process}");
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

impl Answer {
    pub fn text(&self) -> &str {
        str::from_utf8(&self.body).unwrap()
    }

    /// Asserts that this is the problem `code`, and returns its detail.
    #[track_caller]
    pub fn problem(&self, status: u16, code: &str) -> String {
        let problem: Value = serde_json::from_slice(&self.body).unwrap_or_default();
        assert_eq!((self.status.as_u16(), &problem["code"]), (status, &json!(code)), "{self:?}");
        assert_eq!(self.headers["content-type"], "application/problem+json");
        problem["detail"].as_str().unwrap().to_owned()
    }
}

/// One field of each item, as a JSON array.
pub fn each<'a>(items: impl IntoIterator<Item = &'a Value>, field: &str) -> Value {
    items.into_iter().map(|item| item[field].clone()).collect()
}

/// One field of each result of an upload report.
pub fn results(report: &Value, field: &str) -> Value {
    each(report["results"].as_array().unwrap(), field)
}

pub fn sample_cases() -> Vec<Value> {
    SAMPLE.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}
