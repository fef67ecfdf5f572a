use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::{TestApp, each, results, sample_cases};

async fn regroup(app: &TestApp, query: &str) -> Value {
    app.finished(&app.call(&format!("POST regroup{query}"), Value::Null).await.json()).await["result"].take()
}

async fn cluster_of(app: &TestApp, id: &str) -> Value {
    app.get(&format!("cases/{id}")).await["cluster"].take()
}

#[tokio::test(flavor = "multi_thread")]
async fn merged_ids_and_given_names_carry_on() {
    let app = TestApp::start().await;
    app.post_sample().await;
    assert_eq!(app.call("PATCH clusters/1", json!({"name": "启动"})).await.json()["named"], true);
    app.call("POST clusters/2/merge", json!({"clusters": [1]})).await.json();
    let merged = app.call("POST clusters/3/merge", json!({"clusters": [1, 2, 3]})).await.json();
    assert_eq!(json!([merged["id"], merged["size"], merged["name"]]), json!([3, 27, "启动"]));
    assert_eq!(app.get("clusters/1").await, merged);
    assert_eq!(app.items("cases?cluster=1").await.len(), 27);
    assert_eq!(app.items("clusters").await.len(), 5);

    assert_eq!(app.post_sample().await["unchanged"], 62);
    assert_eq!(regroup(&app, "").await["moved"], 0);
    assert_eq!(app.call("PATCH clusters/2", json!({"name": null})).await.json()["named"], false);
}

#[tokio::test(flavor = "multi_thread")]
async fn moves_and_splits_outlive_edits_and_regrouping() {
    let app = TestApp::start().await;
    app.post_sample().await;
    assert_eq!(
        app.call("POST clusters/4/cases", json!({"cases": ["PERF-001"]})).await.json()["size"],
        10
    );
    let split = app.call("POST clusters/1/split", json!({"cases": ["PERF-002", "PERF-003"]})).await;
    assert_eq!((split.status.as_u16(), &split.json()["id"]), (201, &json!(8)));

    let edited = app.replica().await.post(json!({"id": "PERF-001", "title": "相机拍照速度"})).await;
    assert_eq!(results(&edited, "cluster"), json!([4]));
    regroup(&app, "").await;
    for (id, cluster) in [("PERF-001", 4), ("PERF-002", 8), ("PERF-003", 8), ("PERF-004", 1)] {
        assert_eq!(cluster_of(&app, id).await, cluster, "{id}");
    }
    assert_eq!(app.get("cases/PERF-001/why").await["basis"], "moved");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_decision_that_cannot_be_carried_out_changes_nothing() {
    let app = TestApp::start().await;
    app.post(json!([{"id": "a", "title": "相机"}, {"id": "b", "title": "蓝牙"}])).await;
    let before = app.items("changes").await;
    for (call, body, status, code) in [
        ("PATCH clusters/1", json!({"name": "a\0"}), 422, "invalid_body"),
        ("PATCH clusters/1", json!({}), 422, "invalid_body"),
        ("PATCH clusters/9", json!({"name": "a"}), 404, "no_such_cluster"),
        ("POST clusters/1/merge", json!({"clusters": [2, 9]}), 404, "no_such_cluster"),
        ("POST clusters/1/cases", json!({"cases": ["b", "c"]}), 404, "no_such_case"),
        ("POST clusters/1/cases", json!({"cases": []}), 422, "invalid_body"),
        ("POST clusters/1/split", json!({"cases": ["a"]}), 422, "invalid_body"),
        ("POST clusters/1/split", json!({"cases": ["b"]}), 422, "invalid_body"),
    ] {
        app.call(call, body).await.problem(status, code);
    }
    assert_eq!(app.items("changes").await, before);
}

#[tokio::test(flavor = "multi_thread")]
async fn regrouping_is_advised_previewed_and_equal_to_one_upload() {
    let app = TestApp::start().await;
    let at_once = results(
        &app.call("POST cases?dry_run=true", json!(sample_cases())).await.json(),
        "cluster",
    );
    let mut report = Value::Null;
    for case in sample_cases().into_iter().rev() {
        report = app.post(case).await;
    }
    assert_eq!(report["regroup_advice"], "placed_one_by_one");
    let before = app.items("cases").await;

    let mut preview = regroup(&app, "?dry_run=true").await;
    assert!(preview["moved"].as_u64() > Some(0), "{preview}");
    assert_eq!(app.items("cases").await, before);
    assert_eq!(app.get("summary").await["regroup_advice"], "placed_one_by_one");
    preview["dry_run"] = json!(false);
    assert_eq!(regroup(&app, "").await, preview);
    assert_eq!(app.get("summary").await.get("regroup_advice"), None);

    let after = app.items("cases").await;
    let pairs = after.iter().rev().zip(at_once.as_array().unwrap());
    let pairs: BTreeSet<_> =
        pairs.map(|(case, at_once)| (case["cluster"].as_u64(), at_once.as_u64())).collect();
    assert_eq!((pairs.len(), app.items("clusters").await.len()), (7, 7));
    let moved =
        before.iter().zip(&after).filter(|(before, after)| before["cluster"] != after["cluster"]);
    assert_eq!(preview["moved"], moved.count());
}

#[tokio::test(flavor = "multi_thread")]
async fn regrouping_applies_new_settings_and_loses_no_post_that_arrives_meanwhile() {
    let app = TestApp::start().await;
    app.call("PUT", json!({"algorithm": "t-single-pass"})).await.json();
    app.post_sample().await;
    let old_clusters = app.items("clusters").await;
    app.call("PUT", json!({})).await.json();
    assert_eq!(app.get("summary").await["regroup_advice"], "settings_changed");

    let posts = async {
        for id in 0..30 {
            app.post(json!({"id": id, "title": format!("相机拍照速度 {id}")})).await;
        }
    };
    let (report, ()) = tokio::join!(regroup(&app, ""), posts);
    assert!(report["clusters"].as_u64() < report["clusters_before"].as_u64(), "{report}");
    let (cases, clusters) = (app.items("cases").await, app.items("clusters").await);
    assert_eq!(cases.len(), 92);
    for cluster in &clusters {
        assert_eq!(
            cluster["size"],
            cases.iter().filter(|case| case["cluster"] == cluster["id"]).count()
        );
    }
    for old in old_clusters {
        let now = app.get(&format!("clusters/{}", old["id"])).await;
        assert!(
            each(&clusters, "id").as_array().unwrap().contains(&now["id"]),
            "{old} leads to {now}"
        );
    }
}
