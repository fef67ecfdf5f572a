//! Everything that is done to a project of one size.

use std::{
    net::SocketAddr,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use serde_json::{Value, json};
use sqlx::{Connection, PgConnection};
use tokio::sync::oneshot;

use crate::{
    client::Client,
    corpus::{Corpus, FIRST_SECOND, SECONDS_APART},
    rig::Rig,
};

const CASES_PER_UPLOAD: usize = 50_000;

pub async fn measure(rig: &mut Rig, mut corpus: Corpus, size: usize) -> Result<()> {
    fill(rig, &mut corpus, size).await?;
    rig.restart().await;
    rig.once("first page after a restart", "GET cases", "").await;
    rig.once("first post after a restart", "POST cases", corpus.any()).await;
    rig.note_memory("memory after that").await?;

    lists(rig, size).await?;
    rig.repeat("check a draft", |_| ("POST matches".into(), corpus.any())).await;
    rig.again("split a text", "POST tokens", r#"{"text": "长按WiFi图标1.5秒"}"#).await;
    writes(rig, &mut corpus).await?;
    curation(rig).await;
    whole_project(rig).await;
    Ok(())
}

pub async fn fill(rig: &mut Rig, corpus: &mut Corpus, size: usize) -> Result<()> {
    let mut total = Duration::ZERO;
    while corpus.made < size {
        let upload = corpus.lines(CASES_PER_UPLOAD.min(size - corpus.made));
        total += rig.call("POST cases", upload).await.1;
    }
    rig.note_time("upload them all, 50,000 at a time", total);
    rig.note_memory("memory").await?;
    let mut database = PgConnection::connect(&rig.url).await?;
    let query = sqlx::query_scalar("SELECT pg_database_size(current_database()) / 1000000");
    let megabytes: i64 = query.fetch_one(&mut database).await?;
    rig.note("database", format!("{megabytes} MB"));
    let clusters = rig.get("summary").await["clusters"].to_string();
    rig.note("clusters", clusters);
    Ok(())
}

async fn lists(rig: &mut Rig, size: usize) -> Result<()> {
    let largest = rig.get("clusters").await["items"][0]["id"].take();
    let keeper = rig.get("duplicates").await["items"][0]["keep"].take();
    let keeper = keeper.as_str().context("there are no duplicates")?;
    let last = rig.get(&format!("cases/{}", size - 1)).await;
    let module = last["module"].as_str().unwrap_or_default().split('/').next().unwrap_or_default();
    let late = FIRST_SECOND + (size - 200) * SECONDS_APART;
    for (name, path) in [
        ("the projects", "/v1/projects"),
        ("the summary", "summary"),
        ("a case", "cases/7"),
        ("its history", "cases/7/history"),
        ("why it is in its cluster", "cases/7/why"),
        ("compare two", "cases/7/compare/8"),
        ("100 cases", "cases"),
        ("1000 cases", "cases?limit=1000"),
        ("cases of the largest cluster", &format!("cases?cluster={largest}")),
        ("cases of the newest module", &format!("cases?module={module}")),
        ("the newest cases", &format!("cases?created_from={late}")),
        ("search for a common word", "cases?q=%E6%88%90%E5%8A%9F"),
        ("search for a word that none has", "cases?q=%E9%95%BF%E9%A2%88%E9%B9%BF"),
        ("search for two letters that none has", "cases?q=%7Eq"),
        ("the same in the largest cluster", &format!("cases?q=%7Eq&cluster={largest}")),
        ("a cluster", &format!("clusters/{largest}")),
        ("100 clusters", "clusters"),
        ("1000 clusters, by time", "clusters?sort=recent&limit=1000"),
        ("100 groups of duplicates", "duplicates"),
        ("1000 groups", "duplicates?limit=1000"),
        ("groups of a module that has none", "duplicates?module=nowhere"),
        ("confirmed groups, when none is", "duplicates?confirmed=true"),
        ("a group's cases", &format!("duplicates/{keeper}")),
        ("variants", "variants"),
        ("variants of the newest module", &format!("variants?module={module}")),
        ("the feed", "changes"),
    ] {
        rig.again(name, &format!("GET {path}"), "").await;
    }
    Ok(())
}

async fn writes(rig: &mut Rig, corpus: &mut Corpus) -> Result<()> {
    rig.repeat("post a case", |_| ("POST cases".into(), corpus.any())).await;
    rig.repeat("a dry run of it", |_| ("POST cases?dry_run=true".into(), corpus.any())).await;
    let edit = |n| json!({"id": 100 + n, "title": "修改后的标题"}).to_string();
    rig.repeat("edit a case", |n| ("POST cases".into(), edit(n))).await;
    rig.repeat("delete a case", |n| (format!("DELETE cases/{}", 200 + n), "")).await;
    rig.repeat("restore it", |n| (format!("POST cases/{}/restore", 200 + n), "")).await;
    rig.once("post 1000 more", "POST cases", corpus.lines(1000)).await;

    let mut csv = csv::Writer::from_writer(Vec::new());
    csv.write_record(["id", "title", "module", "steps"])?;
    for case in (0..1000).map(|_| corpus.next()) {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let steps: Vec<_> = case["steps"].as_array().into_iter().flatten().map(text).collect();
        csv.write_record([
            case["id"].to_string(),
            text(&case["title"]),
            text(&case["module"]),
            steps.join("\n"),
        ])?;
    }
    rig.once("import 1000 more as CSV", "POST imports?filename=cases.csv", csv.into_inner()?).await;
    Ok(())
}

async fn curation(rig: &mut Rig) {
    let groups = rig.get("duplicates").await["items"].take();
    let confirm =
        |n: usize| json!({"decisions": [{"action": "confirm", "keep": groups[n]["keep"]}]});
    rig.repeat("confirm a group", |n| ("POST decisions".into(), confirm(n).to_string())).await;
    rig.again("the decisions", "GET decisions", "").await;
    rig.once("undo one", "DELETE decisions/1", "").await;

    let largest = rig.get("clusters").await["items"][0]["id"].take();
    let cluster = format!("clusters/{largest}");
    let member = rig.get(&format!("cases?cluster={largest}")).await["items"][0]["id"].take();
    rig.again("rename a cluster", &format!("PATCH {cluster}"), r#"{"name": "最大"}"#).await;
    let one = |id: Value| json!({"cases": [id]}).to_string();
    let moving = |n: usize| one(json!((300 + n).to_string()));
    rig.repeat("move a case", |n| (format!("POST {cluster}/cases"), moving(n))).await;
    let split =
        rig.once("split the largest cluster", &format!("POST {cluster}/split"), one(member)).await;
    let parts = json!({"clusters": [split.json()["id"]]}).to_string();
    rig.once("merge it again", &format!("POST {cluster}/merge"), parts).await;
}

async fn whole_project(rig: &mut Rig) {
    let (stop, stopped) = oneshot::channel();
    let address = rig.service.address;
    let neighbour = tokio::task::spawn_blocking(move || slowest_calls(address, stopped));
    rig.once("regroup", "POST regroup", "").await;
    for (name, export) in [
        ("export the cases as NDJSON", "cases?format=ndjson"),
        ("as CSV", "cases?format=csv"),
        ("as xlsx", "cases"),
        ("export the clusters", "clusters"),
        ("export the duplicates", "duplicates"),
    ] {
        rig.once(name, &format!("GET exports/{export}"), "").await;
    }
    let backup = rig.once("back up", "GET backup", "").await.body;
    rig.note("the backup's size", format!("{:.1} MB", backup.len() as f64 / 1e6));
    rig.once("restore", "PUT /v1/projects/copy/backup", backup).await;
    rig.once("an experiment with one algorithm", "POST experiments?algorithms=time-graph", "")
        .await;
    rig.once("change a setting", "PATCH", r#"{"timezone": "Asia/Shanghai"}"#).await;
    rig.once("delete the project", "DELETE", "").await;
    drop(stop);
    let [health, edit] = neighbour.await.expect("the neighbour is served");
    rig.note_time("slowest `/healthz` since the regrouping", health);
    rig.note_time("slowest edit in another project meanwhile", edit);
}

/// On a runtime of its own, so that the main client's work does not count.
#[tokio::main(flavor = "current_thread")]
async fn slowest_calls(address: SocketAddr, mut stopped: oneshot::Receiver<()>) -> [Duration; 2] {
    let (mut client, mut slowest) = (Client::connect(address).await, [Duration::ZERO; 2]);
    for n in 0.. {
        let edit = json!({"id": 1, "title": format!("登录 {n}")}).to_string();
        let calls = [("GET /healthz", String::new()), ("POST /v1/projects/other/cases", edit)];
        for ((call, body), slowest) in calls.into_iter().zip(&mut slowest) {
            let start = Instant::now();
            client.send(call, &[], body).await.json();
            *slowest = start.elapsed().max(*slowest);
        }
        if tokio::time::timeout(Duration::from_millis(20), &mut stopped).await.is_ok() {
            break;
        }
    }
    slowest
}
