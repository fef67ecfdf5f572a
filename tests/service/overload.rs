//! A project whose writes are stuck stands in for one with heavy work.

use futures_util::{StreamExt, future::join_all, stream::FuturesUnordered};
use serde_json::json;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};

use crate::support::{Roadblock, SAMPLE, TestApp};

const IN_LANE: usize = 256;

#[tokio::test(flavor = "multi_thread")]
async fn a_project_with_too_many_writes_refuses_more_and_holds_up_nothing_else() {
    let app = TestApp::start().await;
    app.post(json!({"id": "first", "title": "登录"})).await;
    let roadblock = Roadblock::on_projects(app.database().await).await;
    // Of each kind, more than there are connections to the database.
    let write = async |n: usize| match n % 3 {
        0 => app.call("POST cases", json!({"id": n, "title": "蓝牙"})).await,
        1 => app.call("PATCH", json!({})).await,
        _ => app.call("POST cases?dry_run=true", json!({"title": "上传"})).await,
    };
    let mut writes: FuturesUnordered<_> = (0..=IN_LANE).map(write).collect();

    let refused = writes.next().await.unwrap();
    refused.problem(429, "too_busy");
    assert!(refused.headers.contains_key("retry-after"));
    assert_eq!(app.items("cases").await.len(), 1);
    assert_eq!(app.send("POST /v1/projects/other/cases", &[], SAMPLE).await.json()["created"], 62);
    app.get("/readyz").await;

    drop(roadblock);
    assert!(writes.all(async |answer| answer.status == 200).await);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_body_is_not_read_before_there_is_room_for_it() {
    let app = TestApp::with(|config| config.bodies_mb = 1).await;
    app.post(json!({"title": "登录"})).await;
    let mut roadblock = Roadblock::on_projects(app.database().await).await;
    let large = format!("{SAMPLE}{}", "\n".repeat(400_000));
    let meanwhile = async {
        roadblock.is_reached().await;
        let mut second = TcpStream::connect(app.address).await.unwrap();
        let head = "POST /v1/projects/p/cases HTTP/1.1\r\nhost: localhost\r\nexpect: 100-continue\r\ncontent-length: 400000\r\n\r\n";
        second.write_all(head.as_bytes()).await.unwrap();
        app.metric_reaches("requests_in_progress", 2).await;
        app.send("POST /v1/projects/other/cases", &[], large.clone()).await.json();
        let mut status = [0; 12];
        assert!(second.try_read(&mut status).is_err());

        drop(roadblock);
        second.read_exact(&mut status).await.unwrap();
        assert_eq!(&status, b"HTTP/1.1 100");
    };
    let (first, ()) = tokio::join!(app.send("POST cases", &[], large.clone()), meanwhile);
    assert_eq!(first.json()["created"], 62);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_full_queue_refuses_its_own_jobs_only() {
    let app = TestApp::start().await;
    app.execute(
        "INSERT INTO jobs (lane, task, leased_until) SELECT 'project/p', '', 'infinity' FROM generate_series(1, 1000)",
    )
    .await;
    let post = |call| app.send(call, &[("prefer", "respond-async")], SAMPLE);
    let answers = join_all(["POST cases", "POST /v1/projects/other/cases"].map(post)).await;
    answers[0].problem(429, "queue_full");
    assert_eq!(app.finished(&answers[1].json()).await["result"]["created"], 62);
    app.metric_reaches("jobs_queued", 1000).await;
}
