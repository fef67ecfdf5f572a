//! Single posts at 100,000 cases, beside what the same PostgreSQL does bare.

use std::{fs, process::Command, time::Instant};

use anyhow::{Context, Result};
use sqlx::{Connection, PgConnection};
use tokio::task::JoinSet;

use crate::{
    client::Client,
    corpus::Corpus,
    project,
    rig::{Rig, median},
};

const STORED: usize = 100_000;
const CLIENTS: usize = 32;
/// The service and the bare database take turns, so that a slow spell of the machine hits both.
const ROUNDS: usize = 5;
const POSTS_PER_ROUND: usize = 1000;
const POSTS_PER_CLIENT: usize = 400;

pub async fn measure(rig: &mut Rig, mut corpus: Corpus) -> Result<()> {
    project::fill(rig, &mut corpus, STORED).await?;
    let mut bare = PgConnection::connect(&rig.url).await?;
    sqlx::raw_sql("CREATE TABLE bare (id bigserial PRIMARY KEY, body text)")
        .execute(&mut bare)
        .await?;
    one_client(rig, &mut bare, &mut corpus).await?;
    many_clients(rig, &mut corpus).await
}

async fn one_client(rig: &mut Rig, bare: &mut PgConnection, corpus: &mut Corpus) -> Result<()> {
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
            posts.push(rig.call("POST cases", case).await.1);
        }
    }
    println!("one post: {:.0?}; a bare one-row commit: {:.0?}", median(posts), median(commits));
    Ok(())
}

async fn many_clients(rig: &Rig, corpus: &mut Corpus) -> Result<()> {
    let script = rig.folder.path().join("insert.sql");
    let body = "x".repeat(corpus.any().len());
    fs::write(&script, format!("INSERT INTO bare (body) VALUES ('{body}');"))?;
    let pgbench = |protocol| -> Result<u64> {
        let mut pgbench = Command::new(rig.server.bin_dir().join("pgbench"));
        pgbench.args(["--no-vacuum", "--time=2", "--jobs=2", "--protocol", protocol]);
        pgbench.arg(format!("--client={CLIENTS}")).arg("--file").arg(&script).arg(&rig.url);
        let output = String::from_utf8(pgbench.output()?.stdout)?;
        let rate = output.split("tps = ").nth(1).and_then(|rest| rest.split('.').next());
        Ok(rate.context("pgbench gave no rate")?.parse()?)
    };

    let (mut ours, mut bare) = (Vec::new(), [("simple", Vec::new()), ("prepared", Vec::new())]);
    for _ in 0..ROUNDS {
        for (protocol, rates) in &mut bare {
            rates.push(pgbench(protocol)?);
        }
        let mut clients = Vec::new();
        for _ in 0..CLIENTS {
            let cases: Vec<_> = (0..POSTS_PER_CLIENT).map(|_| corpus.any()).collect();
            let mut client = Client::connect(rig.service.address).await;
            clients.push(async move {
                for case in cases {
                    let answer = client.send("POST /v1/projects/bench/cases", &[], case).await;
                    assert!(answer.status.is_success(), "{answer:?}");
                }
            });
        }
        let start = Instant::now();
        clients.into_iter().collect::<JoinSet<_>>().join_all().await;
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
