use serde_json::{Value, json};

use crate::support::{TestApp, each};

#[tokio::test(flavor = "multi_thread")]
async fn lists_filter_by_cluster_module_time_and_text() {
    let app = TestApp::start().await;
    app.call("PUT", json!({"timezone": "Asia/Shanghai"})).await.json();
    app.post(json!([
        {"id": "a", "title": "连接WiFi", "module": "网络", "created_at": "2024-01-01"},
        {"id": "b", "title": "连接wifi", "module": "网络/无线", "created_at": "2024-01-02"},
        {"id": "c", "title": "拍照", "expected": ["电量100%"], "module": "网络相机", "created_at": "2024-01-03"},
        {"id": "d", "title": "录像", "created_at": "2024-01-04"},
    ]))
    .await;
    let network = "%E7%BD%91%E7%BB%9C";
    for (filter, ids) in [
        ("cluster=1", json!(["a", "b"])),
        ("cluster=99", json!([])),
        (&format!("module={network}"), json!(["a", "b"])),
        ("module=", json!(["d"])),
        ("created_from=2024-01-02&created_before=2024-01-04T00:00:00+08:00", json!(["b", "c"])),
        ("q=WIFI", json!(["a", "b"])),
        ("q=%25", json!(["c"])),
        ("q=wifi&cluster=1&created_from=2024-01-01T16:00:00Z", json!(["b"])),
    ] {
        assert_eq!(each(&app.items(&format!("cases?{filter}")).await, "id"), ids, "{filter}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_deleted_case_leaves_its_cluster_but_keeps_its_history() {
    let app = TestApp::start().await;
    app.post(json!({"id": 1, "title": "登录", "steps": ["输入密码"]})).await;
    assert_eq!(app.call("DELETE cases/1", Value::Null).await.status, 204);
    for call in ["GET cases/1", "DELETE cases/1", "GET cases/1/why", "GET cases/2/history"] {
        app.call(call, Value::Null).await.problem(404, "no_such_case");
    }
    assert_eq!((app.items("cases").await.len(), app.items("clusters").await.len()), (0, 0));
    assert_eq!(app.get("clusters/1").await["size"], 0);

    // The emptied cluster's id is not given out again.
    assert_eq!(app.post(json!({"id": 1, "title": "登录"})).await["results"][0]["cluster"], 2);
    let history = app.items("cases/1/history").await;
    assert_eq!(each(&history, "steps"), json!([[], ["输入密码"]]));
    assert!(history[1]["deleted_at"].is_string());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_page_ends_at_sixteen_megabytes() {
    let app = TestApp::start().await;
    app.post(
        (0..10).map(|id| json!({"id": id, "title": "大", "log": "x".repeat(1_900_000)})).collect(),
    )
    .await;
    let first = app.get("cases").await;
    assert_eq!(first["items"].as_array().unwrap().len(), 8);
    let rest = app.get(&format!("cases?cursor={}", first["next"].as_str().unwrap())).await;
    assert_eq!(
        (each(rest["items"].as_array().unwrap(), "id"), &rest["next"]),
        (json!(["8", "9"]), &Value::Null)
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_case_says_why_it_is_in_its_cluster() {
    let app = TestApp::start().await;
    app.post_sample().await;
    let why = app.get("cases/PERF-002/why").await;
    assert_eq!(
        (&why["cluster"], &why["basis"]),
        (&app.get("cases/PERF-001").await["cluster"], &json!("grouped"))
    );
    assert!(why["time_factor"].as_f64().unwrap() > 1.0, "{why}");
    let words = each(why["shared_words"].as_array().unwrap(), "word");
    assert!(words.as_array().unwrap().contains(&json!("启动")), "{why}");
}
