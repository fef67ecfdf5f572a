use serde_json::{Value, json};

use crate::support::{TestApp, each, results};

#[tokio::test(flavor = "multi_thread")]
async fn put_replaces_and_patch_merges() {
    let app = TestApp::start().await;
    app.call("PATCH", json!({})).await.problem(404, "no_such_project");
    assert_eq!(app.call("PUT", json!({"algorithm": "k-means", "k": 3})).await.status, 201);
    let shown = |project: Value| json!([project["algorithm"], project["k"], project["timezone"]]);
    let patched = app.call("PATCH", json!({"timezone": "Asia/Shanghai", "k": null})).await.json();
    assert_eq!(shown(patched), json!(["k-means", null, "Asia/Shanghai"]));
    assert_eq!(shown(app.call("PUT", json!({})).await.json()), json!(["time-graph", null, "UTC"]));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_bad_setting_is_refused_by_name() {
    let app = TestApp::start().await;
    for (name, value) in [
        ("algoritm", json!("k-means")),
        ("algorithm", json!("kmeans")),
        ("timezone", json!("Mars/Olympus")),
        ("threshold", json!(1.5)),
        ("k", json!(0)),
        ("terms", json!([""])),
    ] {
        let detail = app.call("PUT", json!({name: value})).await.problem(422, "invalid_settings");
        assert!(detail.contains(&format!("`{name}`")), "{detail}");
    }
    assert!(app.items("/v1/projects").await.is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn terms_and_stop_words_apply_to_later_cases_and_move_none() {
    let app = TestApp::start().await;
    let before = app.post(json!([{"title": "冒烟 回归 相机"}, {"title": "冒烟 回归 蓝牙"}])).await;
    app.call("PATCH", json!({"terms": ["碰一碰传图"], "stop_words": ["冒烟", "回归"]}))
        .await
        .json();
    assert_eq!(results(&app.post(json!({"title": "冒烟 回归 壁纸"})).await, "cluster"), json!([2]));
    assert_eq!(each(&app.items("cases").await[..2], "cluster"), results(&before, "cluster"));

    let tokens = app.call("POST tokens", json!({"text": "1.冒煙：碰一碰傳圖"})).await.json();
    let tokens = tokens["tokens"].as_array().unwrap();
    assert_eq!(each(tokens, "text"), json!(["冒煙", "：", "碰一碰傳圖"]));
    assert_eq!(each(tokens, "kind"), json!(["stop_word", "symbol", "term"]));
}

#[tokio::test(flavor = "multi_thread")]
async fn growth_is_counted_in_the_projects_own_days() {
    let app = TestApp::start().await;
    app.call("PUT", json!({"timezone": "Asia/Kathmandu"})).await.json();
    app.post(json!([
        {"id": 1, "title": "相机", "created_at": "2024-01-31 23:59"},
        {"id": 2, "title": "相机", "created_at": "2024-02-01 00:00"},
        {"id": 3, "title": "蓝牙", "created_at": "2024-02-20"},
    ]))
    .await;
    let expected = json!({"cases": 3, "clusters": 2, "duplicates": {"groups": 0, "removable": 0, "confirmed": 0, "needs_a_look": 1}, "growth": [
        {"start": "2024-01-01", "new_cases": 1, "new_clusters": 1, "cases": 1, "clusters": 1},
        {"start": "2024-02-01", "new_cases": 2, "new_clusters": 1, "cases": 3, "clusters": 2},
    ]});
    assert_eq!(app.get("summary").await, expected);
    let weeks = app.get("summary?period=week").await;
    assert_eq!(
        each(weeks["growth"].as_array().unwrap(), "start"),
        json!(["2024-01-29", "2024-02-19"])
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_deleted_project_leaves_nothing_to_its_namesake() {
    let app = TestApp::start().await;
    let replica = app.replica().await;
    app.post_sample().await;
    app.post(json!({"id": "PERF-001", "title": "改"})).await;
    let cursor = app.get("cases?limit=1").await["next"].take();
    replica.call("DELETE", Value::Null).await.json();

    let left: i64 = sqlx::query_scalar(
        "SELECT count(*) FROM pg_tables, query_to_xml('SELECT FROM ' || tablename, true, false, '') AS rows
         WHERE schemaname = 'public' AND tablename <> '_sqlx_migrations' AND rows::text LIKE '%<row%'",
    )
    .fetch_one(&mut app.database().await)
    .await
    .unwrap();
    assert_eq!(left, 0);

    let report = app.post(json!({"id": "new", "title": "登录"})).await;
    assert_eq!((&report["new_project"], results(&report, "cluster")), (&json!(true), json!([1])));
    app.call(&format!("GET cases?cursor={}", cursor.as_str().unwrap()), Value::Null)
        .await
        .problem(400, "invalid_cursor");
}

#[tokio::test(flavor = "multi_thread")]
async fn projects_list_by_name() {
    let app = TestApp::start().await;
    for name in (0..9).rev() {
        app.call(&format!("PUT /v1/projects/%E7%BB%84{name}"), json!({})).await.json();
    }
    let names: Value = (0..9).map(|name| format!("组{name}")).collect();
    assert_eq!(each(&app.items("/v1/projects").await, "name"), names);
}
