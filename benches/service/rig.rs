//! A service on a PostgreSQL of its own, and the figures taken from it.

use std::{
    fmt, mem,
    process::Command,
    time::{Duration, Instant},
};

use anyhow::Result;
use axum::body::Bytes;
use serde_json::Value;
use tempfile::TempDir;
use testsift::postgres::PrivatePostgres;

use crate::{
    client::{Answer, Client},
    process::{Process, database_url},
};

/// A call is repeated this often, or until that has taken this long.
const REPEATS: usize = 21;
const ENOUGH: Duration = Duration::from_secs(1);

type Figures = Vec<(String, String)>;

pub struct Rig {
    pub service: Process,
    client: Client,
    pub url: String,
    pub server: PrivatePostgres,
    pub folder: TempDir,
    figures: Figures,
}

impl Rig {
    pub async fn start() -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let server = PrivatePostgres::start(folder.path())?;
        let url = database_url(&server, "postgres");
        let service = Process::start(&url);
        let client = Client::connect(service.address).await;
        Ok(Self { service, client, url, server, folder, figures: Vec::new() })
    }

    /// PostgreSQL goes on running.
    pub async fn restart(&mut self) {
        self.service = Process::start(&self.url);
        self.client = Client::connect(self.service.address).await;
    }

    /// A path without a leading slash is under the project `bench`. A job is followed to its end.
    pub async fn call(&mut self, call: &str, body: impl Into<Bytes>) -> (Answer, Duration) {
        let call = match call.split_once(' ') {
            Some((_, path)) if path.starts_with('/') => call.to_owned(),
            Some((method, path)) => format!("{method} /v1/projects/bench/{path}"),
            None => format!("{call} /v1/projects/bench"),
        };
        let start = Instant::now();
        let mut answer = self.client.send(&call, &[], body).await;
        assert!(answer.status.is_success(), "{call}: {answer:?}");
        if let Some(job) = answer.headers.get("location") {
            let poll = format!("GET {}", job.to_str().unwrap_or_default());
            while answer.json()["finished_at"].is_null() {
                tokio::time::sleep(start.elapsed() / 50).await;
                answer = self.client.send(&poll, &[], "").await;
            }
            assert_eq!(answer.json()["status"], "done", "{call}: {answer:?}");
        }
        (answer, start.elapsed())
    }

    pub async fn get(&mut self, path: &str) -> Value {
        self.call(&format!("GET {path}"), "").await.0.json()
    }

    pub async fn once(&mut self, name: &str, call: &str, body: impl Into<Bytes>) -> Answer {
        let (answer, time) = self.call(call, body).await;
        self.note_time(name, time);
        answer
    }

    /// Notes the median. `next` is given the number of the repeat.
    pub async fn repeat<B: Into<Bytes>>(
        &mut self,
        name: &str,
        mut next: impl FnMut(usize) -> (String, B),
    ) {
        let mut times = Vec::new();
        while times.len() < REPEATS && times.iter().sum::<Duration>() < ENOUGH {
            let (call, body) = next(times.len());
            times.push(self.call(&call, body).await.1);
        }
        self.note_time(name, median(times));
    }

    pub async fn again(&mut self, name: &str, call: &str, body: impl Into<Bytes>) {
        let body = body.into();
        self.repeat(name, |_| (call.to_owned(), body.clone())).await;
    }

    pub fn note_time(&mut self, name: &str, time: Duration) {
        let figure = match time.as_secs_f64() * 1e3 {
            ms @ ..10.0 => format!("{ms:.1} ms"),
            ms @ ..1000.0 => format!("{ms:.0} ms"),
            ms => format!("{:.1} s", ms / 1e3),
        };
        self.note(name, figure);
    }

    pub fn note(&mut self, name: &str, figure: String) {
        eprintln!("{name}: {figure}");
        self.figures.push((name.into(), figure));
    }

    pub fn take_figures(&mut self) -> Figures {
        mem::take(&mut self.figures)
    }

    pub async fn note_memory(&mut self, name: &str) -> Result<()> {
        // The allocator returns freed memory after a pause.
        tokio::time::sleep(Duration::from_secs(3)).await;
        let process = self.service.child.id().to_string();
        let output = Command::new("ps").args(["-o", "rss=", "-p", &process]).output()?;
        let kilobytes: usize = String::from_utf8(output.stdout)?.trim().parse()?;
        self.note(name, format!("{} MB", kilobytes * 1024 / 1_000_000));
        Ok(())
    }
}

pub fn median<T: Ord>(mut values: Vec<T>) -> T {
    values.sort();
    values.swap_remove(values.len() / 2)
}

/// Columns that have the same rows. It prints as Markdown.
#[derive(Default)]
pub struct Table(Vec<(String, Figures)>);

impl Table {
    pub fn add_column(&mut self, heading: String, figures: Figures) {
        self.0.push((heading, figures));
    }
}

impl fmt::Display for Table {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Some((_, first)) = self.0.first() else { return Ok(()) };
        let headings: Vec<_> = self.0.iter().map(|(heading, _)| heading.as_str()).collect();
        writeln!(out, "\n| | {} |\n|---|{}", headings.join(" | "), "---|".repeat(headings.len()))?;
        for (row, (name, _)) in first.iter().enumerate() {
            let cells: Vec<_> = self.0.iter().map(|(_, figures)| figures[row].1.as_str()).collect();
            writeln!(out, "| {name} | {} |", cells.join(" | "))?;
        }
        Ok(())
    }
}
