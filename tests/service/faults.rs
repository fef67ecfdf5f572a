//! Whatever fails, what was acknowledged stays, nothing is half stored, and the service comes back.

use std::{
    fs,
    net::SocketAddr,
    path::Path,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use futures_util::future::join_all;
use serde_json::{Value, json};
use testsift::postgres::PrivatePostgres;

use crate::support::{
    Client, Process, Roadblock, SAMPLE, TestApp, database_url, each, eventually, sample_cases,
    signal,
};

const WRITERS: usize = 32;
const CASES_PER_WRITER: usize = 20;

fn postmaster(data_dir: &Path) -> u32 {
    let lines = fs::read_to_string(data_dir.join("postgres/postmaster.pid")).unwrap();
    lines.lines().next().unwrap().parse().unwrap()
}

/// Tries the instances in turn until one acknowledges the case.
async fn post_anywhere(instances: impl Iterator<Item = &SocketAddr>, case: &Value) -> Value {
    for &address in instances {
        let Ok(mut client) = Client::try_connect(address).await else { continue };
        match client.try_send("POST /v1/projects/p/cases", &[], case.to_string()).await {
            Ok(answer) if answer.status == 200 => return answer.json()["results"][0].take(),
            Ok(answer) => drop(answer.problem(503, "database_unavailable")),
            Err(_) => {}
        }
    }
    unreachable!("the instances go round")
}

#[tokio::test(flavor = "multi_thread")]
async fn writers_lose_nothing_when_an_instance_is_killed_and_postgresql_is_stopped_and_killed() {
    let folder = tempfile::tempdir().unwrap();
    let server = PrivatePostgres::start(folder.path()).unwrap();
    let url = database_url(&server, "postgres");
    let (survivor, victim) = (TestApp::on(url.clone(), |_| ()).await, Process::start(&url));
    let (instances, cases) = ([survivor.address, victim.address], sample_cases());

    let acknowledged = AtomicUsize::new(0);
    let writers = (0..WRITERS).map(async |writer| {
        let mut told = Vec::new();
        for id in writer * CASES_PER_WRITER..(writer + 1) * CASES_PER_WRITER {
            let mut case = cases[id % cases.len()].clone();
            case["id"] = json!(id);
            case["precondition"] = json!(format!("版本 {}", id / 100));
            told.push(post_anywhere(instances.iter().cycle().skip(writer), &case).await);
            match acknowledged.fetch_add(1, Relaxed) {
                100 => signal("INT", postmaster(folder.path())),
                250 => signal("KILL", victim.child.id()),
                400 => signal("KILL", postmaster(folder.path())),
                _ => {}
            }
        }
        told
    });
    let told = join_all(writers).await.concat();

    eventually("it is ready", async || survivor.send("GET /readyz", &[], "").await.status == 200)
        .await;
    let stored = survivor.items("cases").await;
    let places = |cases: &[Value]| {
        let mut places: Vec<_> =
            cases.iter().map(|case| json!([case["id"], case["cluster"]]).to_string()).collect();
        places.sort();
        places
    };
    assert_eq!(places(&stored), places(&told));
    assert!(stored.iter().all(|case| case["revision"] == 1));
    for cluster in survivor.items("clusters").await {
        let members = stored.iter().filter(|case| case["cluster"] == cluster["id"]);
        assert_eq!(cluster["size"], members.count());
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_full_disk_fails_the_commit_and_leaves_no_trace() {
    let app = TestApp::start().await;
    app.post(json!({"id": 1, "title": "登录"})).await;
    app.execute(
        "CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$;
         CREATE CONSTRAINT TRIGGER fail AFTER INSERT ON changes INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION fail()",
    )
    .await;
    for id in [2, 1] {
        let answer = app.call("POST cases", json!({"id": id, "title": "蓝牙"})).await;
        assert!(answer.problem(503, "database_unavailable").contains("disk is full"));
        assert!(answer.headers.contains_key("retry-after"));
    }

    app.execute("DROP TRIGGER fail ON changes").await;
    let result = app.post(json!({"id": 2, "title": "蓝牙"})).await["results"][0].take();
    assert_eq!(json!([result["status"], result["cluster"]]), json!(["created", 2]));
    assert_eq!(each(&app.items("cases").await, "title"), json!(["登录", "蓝牙"]));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_panic_fails_its_own_write_and_no_later_one() {
    let app = TestApp::start().await;
    app.post(json!({"id": 1, "title": "登录"})).await;
    // A writer that holds the lock asserts that its change was logged.
    app.execute(
        "CREATE FUNCTION skip() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RETURN NULL; END $$;
         CREATE TRIGGER skip BEFORE INSERT ON changes FOR EACH ROW EXECUTE FUNCTION skip()",
    )
    .await;
    let edit = json!({"id": 1, "title": "蓝牙"});
    app.call("POST cases", edit.clone()).await.problem(500, "internal");
    app.send("POST cases", &[], SAMPLE).await.problem(500, "internal");
    app.call("DELETE cases/1", Value::Null).await.problem(500, "internal");
    let job = app.send("POST cases", &[("prefer", "respond-async")], SAMPLE).await.json();
    assert_eq!(app.finished(&job).await["error"]["code"], "internal");
    assert_eq!(each(&app.items("cases").await, "title"), json!(["登录"]));

    app.execute("DROP TRIGGER skip ON changes").await;
    assert_eq!(app.post(edit).await["updated"], 1);
    assert_eq!(app.post_sample().await["created"], 62);
}

#[tokio::test(flavor = "multi_thread")]
async fn when_its_client_leaves_a_write_that_has_begun_is_finished_and_one_that_waits_is_dropped() {
    let app = TestApp::start().await;
    app.post(json!({"id": 1, "title": "登录"})).await;
    let mut roadblock = Roadblock::on_projects(app.database().await).await;
    let leave_when_two_are_in = async {
        roadblock.is_reached().await;
        tokio::select! {
            _ = app.send("POST cases?source=late", &[], SAMPLE) => unreachable!(),
            () = app.metric_reaches("requests_in_progress", 2) => {}
        }
    };
    tokio::select! {
        _ = app.send("POST cases", &[], SAMPLE) => unreachable!(),
        () = leave_when_two_are_in => {}
    }
    app.metric_reaches("requests_in_progress", 0).await;
    drop(roadblock);

    assert_eq!(app.post_sample().await["unchanged"], 62);
    assert_eq!(app.items("cases").await.len(), 63);
}
