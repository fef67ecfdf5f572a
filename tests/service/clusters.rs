use serde_json::{Value, json};

use crate::support::{TestApp, each, results, sample_cases};

#[tokio::test(flavor = "multi_thread")]
async fn the_sample_falls_into_its_topics_and_shows_the_misfiled_cases() {
    let app = TestApp::start().await;
    app.post_sample().await;
    let clusters = app.items("clusters").await;
    let mut modules: Vec<_> =
        clusters.iter().map(|cluster| cluster["modules"][0]["name"].as_str()).collect();
    modules.sort_unstable();
    modules.dedup();
    assert_eq!((clusters.len(), modules.len()), (7, 7));

    let mut misfiled = Vec::new();
    for cluster in &clusters {
        let cases = app.items(&format!("cases?cluster={}", cluster["id"])).await;
        assert_eq!(cluster["size"], cases.len());
        assert_eq!(
            [&cluster["first_at"], &cluster["last_at"]],
            [&cases[0]["created_at"], &cases[cases.len() - 1]["created_at"]]
        );
        assert!(cases.iter().any(|case| case["title"] == cluster["typical_cases"][0]["title"]));
        misfiled.extend(
            cases.into_iter().filter(|case| case["module"] != cluster["modules"][0]["name"]),
        );
    }
    misfiled.sort_by_key(|case| case["id"].to_string());
    assert_eq!(each(&misfiled, "id"), json!(["PERF-023", "PERF-055"]));
    assert!(app.get("clusters/1").await["name"].as_str().unwrap().contains("启动"));
}

#[tokio::test(flavor = "multi_thread")]
async fn clusters_list_by_size_or_recency() {
    let app = TestApp::start().await;
    app.call("PUT", json!({"algorithm": "t-single-pass"})).await.json();
    app.post_sample().await;
    let (by_size, by_recency) =
        (app.items("clusters").await, app.items("clusters?sort=recent").await);
    assert!(by_size.len() > 14 && by_size.len() == by_recency.len());
    assert!(by_size.is_sorted_by(|a, b| a["size"].as_u64() >= b["size"].as_u64()));
    assert!(by_recency.is_sorted_by(|a, b| a["last_at"].as_str() >= b["last_at"].as_str()));
    assert_eq!(by_size.iter().filter_map(|cluster| cluster["size"].as_u64()).sum::<u64>(), 62);
}

#[tokio::test(flavor = "multi_thread")]
async fn only_text_and_stored_times_decide() {
    let app = TestApp::start().await;
    let disguise = |(id, case): (usize, &Value)| {
        let mut case = case.clone();
        (case["id"], case["module"]) = (json!(id), json!(id % 2));
        case
    };
    let cases = sample_cases();
    let disguised: Value = cases.iter().rev().enumerate().map(disguise).collect();
    for algorithm in ["time-graph", "t-single-pass", "single-pass", "k-means"] {
        let mut clusters = Vec::new();
        for upload in [json!(cases), disguised.clone()] {
            app.call("PUT", json!({"algorithm": algorithm})).await.json();
            clusters.push(results(&app.post(upload).await, "cluster"));
            app.call("DELETE", Value::Null).await.json();
        }
        clusters[1].as_array_mut().unwrap().reverse();
        assert_eq!(clusters[0], clusters[1], "{algorithm}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_clusters_description_follows_its_cases() {
    let app = TestApp::start().await;
    app.post(json!([{"id": 1, "title": "相机 对焦 夜景", "module": "a"}, {"id": 2, "title": "相机 对焦 人像", "module": "b"}])).await;
    app.call("DELETE cases/1", Value::Null).await.json();
    let cluster = app.get("clusters/1").await;
    assert_eq!(cluster["name"], "相机 对焦 人像");
    assert_eq!(cluster["modules"], json!([{"name": "b", "cases": 1}]));
    assert_eq!(cluster["typical_cases"], json!([{"id": "2", "title": "相机 对焦 人像"}]));
}
