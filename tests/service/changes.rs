use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::support::{TestApp, each};

#[tokio::test(flavor = "multi_thread")]
async fn following_the_feed_mirrors_the_project() {
    let app = TestApp::start().await;
    let (mut mirror, mut types, mut seen, mut cursor) =
        (BTreeMap::new(), Vec::new(), 0, String::new());
    for (call, body) in [
        ("POST cases", json!(crate::support::sample_cases())),
        ("POST cases", json!({"id": "PERF-001", "title": "蓝牙配对", "steps": []})),
        ("POST cases?dry_run=true", json!({"id": "never", "title": "蓝牙"})),
        ("DELETE cases/PERF-002", Value::Null),
        ("PATCH clusters/2", json!({"name": "响应"})),
        ("POST clusters/2/merge", json!({"clusters": [3]})),
        ("POST clusters/4/cases", json!({"cases": ["PERF-003"]})),
        ("PATCH", json!({"timezone": "Asia/Shanghai"})),
    ] {
        app.call(call, body).await.json();
        loop {
            let page = app.get(&format!("changes?limit=9&cursor={cursor}")).await;
            for change in page["items"].as_array().unwrap() {
                types.push((change["seq"].clone(), change["type"].clone()));
                for case in change["cases"].as_array().unwrap() {
                    mirror.insert(case["id"].to_string(), case["cluster"].clone());
                    seen += 1;
                }
            }
            page["cursor"].as_str().unwrap().clone_into(&mut cursor);
            if page["next"].is_null() {
                break;
            }
        }
        mirror.retain(|_, cluster| !cluster.is_null());
        let stored = app.items("cases").await.into_iter();
        assert_eq!(
            mirror,
            stored.map(|case| (case["id"].to_string(), case["cluster"].clone())).collect()
        );
    }
    types.dedup();
    let expected =
        ["uploaded", "uploaded", "deleted", "renamed", "merged", "moved", "settings_changed"];
    assert_eq!(json!(types), json!((1..).zip(expected).collect::<Vec<(u32, _)>>()));
    assert_eq!(seen, 62 + 1 + 1 + 18 + 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_follower_can_start_from_the_present() {
    let app = TestApp::start().await;
    app.post(json!({"id": "old", "title": "相机"})).await;
    let start = app.get("changes?from_now=true").await;
    app.post(json!({"id": "new", "title": "相机"})).await;
    let page = app.get(&format!("changes?cursor={}", start["cursor"].as_str().unwrap())).await;
    assert_eq!(start["items"], json!([]));
    assert_eq!(
        each(page["items"].as_array().unwrap(), "cases"),
        json!([[{"id": "new", "cluster": 1}]])
    );
}
