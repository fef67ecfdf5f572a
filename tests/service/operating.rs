//! Probes, metrics, request ids and the log.

use std::{
    io::{BufRead, BufReader},
    process::Stdio,
};

use serde_json::{Value, json};

use crate::support::{Client, Process, TestApp, eventually, new_database};

#[tokio::test(flavor = "multi_thread")]
async fn readiness_follows_the_database_and_health_does_not() {
    let app = TestApp::start().await;
    app.get("/readyz").await;
    let mut database = app.database().await;
    for (is_read_only, status) in [("on", 503), ("off", 200)] {
        let switch = format!(
            "DO $$ BEGIN EXECUTE format('ALTER DATABASE %I SET default_transaction_read_only = {is_read_only}', current_database()); COMMIT; END $$"
        );
        let disconnect = "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()";
        for statement in [switch, disconnect.into()] {
            sqlx::raw_sql(sqlx::AssertSqlSafe(statement)).execute(&mut database).await.unwrap();
        }
        // The first calls may still meet the connections that were ended.
        eventually("reads work", async || {
            app.send("GET /v1/projects", &[], "").await.status == 200
        })
        .await;
        eventually("readiness follows", async || {
            app.send("GET /readyz", &[], "").await.status == status
        })
        .await;
        app.get("/healthz").await;
        assert_eq!(app.call("POST cases", json!({"title": "登录"})).await.status, status);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn metrics_count_by_route_and_name_no_project() {
    let app = TestApp::start().await;
    for call in ["POST /v1/projects/secret/cases", "POST cases", "BREW /secret"] {
        app.call(call, json!({"title": "登录"})).await;
    }
    let answer = app.send("GET /metrics", &[], "").await;
    for line in [
        r#"testsift_request_seconds_count{method="POST",route="/v1/projects/{project}/cases",status="200"} 2"#,
        r#"testsift_request_seconds_count{method="other",route="",status="404"} 1"#,
        "testsift_cached_projects 2",
        "testsift_database_up 1",
    ] {
        assert!(answer.text().lines().any(|found| found == line), "{line}: {}", answer.text());
    }
    assert!(!answer.text().contains("secret"));

    let guarded = TestApp::with(|config| config.admin_key = "key".parse().ok()).await;
    guarded.send("GET /metrics", &[], "").await.problem(401, "unauthorized");
    guarded.get("/readyz").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn the_json_log_has_each_request_under_its_id_and_no_key() {
    let mut command = Process::command();
    command.args(["--listen", "127.0.0.1:0", "--log-format", "json", "--admin-key", "hunter2"]);
    command.env("DATABASE_URL", new_database().await).env("RUST_LOG", "testsift=trace");
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(child.stderr.take().unwrap()).lines();
    let mut log = lines.map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
    let address =
        log.find_map(|line| line["message"].as_str()?.split_once("http://")?.1.parse().ok());
    let service = Process { child, address: address.unwrap() };

    let mut client = Client::connect(service.address).await;
    let headers = [("authorization", "Bearer hunter2"), ("x-request-id", "ours \"1\"")];
    let made =
        client.send("POST /v1/keys", &headers, r#"{"project": "p", "access": "read"}"#).await;
    assert_eq!(made.headers["x-request-id"], headers[1].1);
    let refused = client.send("GET /v1/projects/p/cases?q=hunter2", &[], "").await;
    drop(service);

    let log: Vec<_> = log.collect();
    let seen =
        log.iter().map(|line| json!([line["span"]["id"], line["span"]["path"], line["status"]]));
    let expected = json!([
        [headers[1].1, "/v1/keys", 201],
        [refused.headers["x-request-id"].to_str().unwrap(), "/v1/projects/p/cases", 401]
    ]);
    assert_eq!(seen.collect::<Value>(), expected);
    let text = json!(log).to_string();
    assert!(!text.contains("hunter2") && !text.contains(made.json()["key"].as_str().unwrap()));
}
