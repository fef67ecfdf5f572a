//! The service through HTTP at 100,000 cases, beside what its PostgreSQL does bare.
//!
//!     cargo bench --bench service -- CORPUS.ndjson
//!
//! A corpus has one case a line. It is repeated, with changed titles, until there are enough.

#[path = "../tests/service/support/client.rs"]
#[expect(dead_code, reason = "shared with the tests")]
mod client;
#[path = "../tests/service/support/process.rs"]
mod process;

use std::{
    env, fs,
    process::Command,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use client::Client;
use process::{Process, database_url};
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus, seq::IndexedRandom};
use serde_json::{Value, json};
use sqlx::{Connection, PgConnection};
use testsift::postgres::PrivatePostgres;

const STORED: usize = 100_000;
const CLIENTS: usize = 32;
/// The service and the bare database take turns, so that a slow spell of the machine hits both.
const ROUNDS: usize = 5;
const POSTS_PER_ROUND: usize = 1000;
const POSTS_PER_CLIENT: usize = 400;
const POST: &str = "POST /v1/projects/bench/cases";

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let path = env::args()
        .skip(1)
        .find(|argument| !argument.starts_with("--"))
        .context("name a corpus")?;
    let mut corpus = Corpus::read(&path)?;
    let folder = tempfile::tempdir()?;
    let server = PrivatePostgres::start(folder.path())?;
    let url = database_url(&server, "postgres");
    let mut bare = PgConnection::connect(&url).await?;
    sqlx::raw_sql("CREATE TABLE bare (id bigserial PRIMARY KEY, body text)")
        .execute(&mut bare)
        .await?;

    let service = Process::start(&url);
    let mut client = Client::connect(service.address).await;
    let empty = resident_bytes(&service)?;
    for _ in 0..STORED / 20_000 {
        let upload = corpus.in_order(20_000);
        let time = timed(client.send(POST, &[], upload)).await;
        println!("upload of 20,000: {time:.0?}");
    }
    memory("after the uploads", &service, empty).await?;

    drop(service);
    let service = Process::start(&url);
    let mut client = Client::connect(service.address).await;
    println!(
        "first post after a restart: {:.0?}",
        timed(client.send(POST, &[], corpus.any())).await
    );
    memory("after a restart", &service, empty).await?;

    single_posts(&mut client, &mut bare, &mut corpus).await?;
    let script = folder.path().join("insert.sql");
    fs::write(
        &script,
        format!("INSERT INTO bare (body) VALUES ('{}');", "x".repeat(corpus.any().len())),
    )?;
    let pgbench = |protocol| {
        let mut pgbench = Command::new(server.bin_dir().join("pgbench"));
        pgbench.args(["--no-vacuum", "--time=2", "--jobs=2", "--protocol", protocol]);
        pgbench.arg(format!("--client={CLIENTS}")).arg("--file").arg(&script).arg(&url);
        let output = String::from_utf8(pgbench.output()?.stdout)?;
        let rate = output.split("tps = ").nth(1).and_then(|rest| rest.split('.').next());
        Ok(rate.context("pgbench gave no rate")?.parse()?)
    };
    many_clients(&service, pgbench, &mut corpus).await?;

    let mut times = Vec::new();
    for _ in 0..101 {
        times.push(timed(client.send("POST /v1/projects/bench/matches", &[], corpus.any())).await);
    }
    println!("draft check: {:.1?}", median(times));

    for path in [
        "cases",
        "cases?cluster=2",
        "cases?q=nowhere",
        "cases/7",
        "cases/7/why",
        "cases/7/compare/8",
        "changes",
        "clusters",
        "duplicates",
        "duplicates?module=nowhere",
        "variants",
        "summary",
    ] {
        let mut times = Vec::new();
        for _ in 0..21 {
            times
                .push(timed(client.send(&format!("GET /v1/projects/bench/{path}"), &[], "")).await);
        }
        println!("GET {path}: {:.1?}", median(times));
    }
    Ok(())
}

async fn single_posts(
    client: &mut Client,
    bare: &mut PgConnection,
    corpus: &mut Corpus,
) -> Result<()> {
    let (mut posts, mut commits) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        let cases: Vec<_> = (0..POSTS_PER_ROUND).map(|_| corpus.any()).collect();
        for case in &cases {
            let start = Instant::now();
            sqlx::query("INSERT INTO bare (body) VALUES ($1)")
                .bind(case)
                .execute(&mut *bare)
                .await?;
            commits.push(start.elapsed());
        }
        for case in cases {
            posts.push(timed(client.send(POST, &[], case)).await);
        }
    }
    let (post, commit) = (median(posts), median(commits));
    println!(
        "single post: {post:.0?}; bare one-row commit: {commit:.0?}; ratio {:.2}",
        post.div_duration_f64(commit)
    );
    Ok(())
}

async fn many_clients(
    service: &Process,
    pgbench: impl Fn(&'static str) -> Result<u64>,
    corpus: &mut Corpus,
) -> Result<()> {
    let (mut ours, mut bare) = (Vec::new(), [("simple", Vec::new()), ("prepared", Vec::new())]);
    for _ in 0..ROUNDS {
        for (protocol, rates) in &mut bare {
            rates.push(pgbench(protocol)?);
        }
        let mut clients = Vec::new();
        for _ in 0..CLIENTS {
            let cases: Vec<_> = (0..POSTS_PER_CLIENT).map(|_| corpus.any()).collect();
            let mut client = Client::connect(service.address).await;
            clients.push(async move {
                for case in cases {
                    timed(client.send(POST, &[], case)).await;
                }
            });
        }
        let start = Instant::now();
        clients.into_iter().collect::<tokio::task::JoinSet<_>>().join_all().await;
        ours.push(((CLIENTS * POSTS_PER_CLIENT) as f64 / start.elapsed().as_secs_f64()) as u64);
    }
    let ours = median(ours);
    for (protocol, rates) in bare {
        let bare = median(rates);
        let ratio = ours as f64 / bare as f64;
        println!(
            "{CLIENTS} clients: {ours} posts/s; pgbench, {protocol}: {bare} inserts/s; ratio {ratio:.2}"
        );
    }
    Ok(())
}

async fn memory(when: &str, service: &Process, empty: usize) -> Result<()> {
    // The allocator returns freed memory after a pause.
    tokio::time::sleep(Duration::from_secs(3)).await;
    println!("memory {when}: {} bytes a case", (resident_bytes(service)? - empty) / STORED);
    Ok(())
}

fn resident_bytes(service: &Process) -> Result<usize> {
    let output =
        Command::new("ps").args(["-o", "rss=", "-p", &service.child.id().to_string()]).output()?;
    Ok(String::from_utf8(output.stdout)?.trim().parse::<usize>()? * 1024)
}

async fn timed(call: impl Future<Output = client::Answer>) -> Duration {
    let start = Instant::now();
    let answer = call.await;
    assert!(answer.status.is_success(), "{answer:?}");
    start.elapsed()
}

fn median<T: Ord>(mut values: Vec<T>) -> T {
    values.sort();
    values.swap_remove(values.len() / 2)
}

/// Makes cases that all differ, as JSON.
struct Corpus {
    cases: Vec<Value>,
    made: usize,
    random: Xoshiro256PlusPlus,
}

impl Corpus {
    fn read(path: &str) -> Result<Self> {
        let cases: Vec<_> = fs::read_to_string(path)?
            .lines()
            .map(serde_json::from_str)
            .collect::<Result<_, _>>()?;
        ensure!(!cases.is_empty(), "the corpus is empty");
        Ok(Self { cases, made: 0, random: Xoshiro256PlusPlus::seed_from_u64(1) })
    }

    fn in_order(&mut self, count: usize) -> String {
        (0..count)
            .map(|_| self.vary(&self.cases[self.made % self.cases.len()].clone()) + "\n")
            .collect()
    }

    fn any(&mut self) -> String {
        let case = self.cases.choose(&mut self.random).cloned().unwrap_or_default();
        self.vary(&case)
    }

    /// Exact copies are placed by a shortcut, so each title gets a number.
    fn vary(&mut self, case: &Value) -> String {
        self.made += 1;
        let title = format!("{} {}", case["title"].as_str().unwrap_or_default(), self.made % 997);
        let fields = ["precondition", "steps", "expected"].map(|name| &case[name]);
        json!({"id": self.made, "title": title, "precondition": fields[0], "steps": fields[1], "expected": fields[2], "module": case["label"]})
            .to_string()
    }
}
