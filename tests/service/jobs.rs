use serde_json::{Value, json};

use crate::support::{SAMPLE, TestApp, each};

const ASYNC: &[(&str, &str)] = &[("prefer", "wait=1, respond-async")];

#[tokio::test(flavor = "multi_thread")]
async fn the_experiment_compares_the_algorithms_and_changes_no_project() {
    let app = TestApp::start().await;
    app.post_sample().await;
    let before = (app.call("GET", Value::Null).await.json(), app.items("cases").await);
    let on_project = app.call("POST experiments?thresholds=0.3,0.6", Value::Null).await;
    let on_cases = app.send("POST /v1/experiments?thresholds=0.3,0.6", &[], SAMPLE).await.json();
    assert_eq!(on_project.status, 202);
    assert_eq!(
        on_project.headers["location"],
        format!("/v1/jobs/{}", on_project.json()["id"].as_str().unwrap())
    );

    let job = app.finished(&on_project.json()).await;
    assert_eq!(
        json!([job["status"], job["progress"], job["result"]["labels"]]),
        json!(["done", 1.0, 7])
    );
    assert_eq!(job["result"], app.finished(&on_cases).await["result"]);
    assert_eq!(
        each(job["result"]["sweep"].as_array().unwrap(), "threshold"),
        json!([0.3, 0.6, 0.3, 0.6])
    );
    let [ours, rivals @ ..] = &job["result"]["algorithms"].as_array().unwrap()[..] else {
        panic!("{job}")
    };
    assert_eq!(each(rivals, "algorithm"), json!(["t-single-pass", "single-pass", "k-means"]));
    for measure in ["/f1", "/b_cubed/f1", "/ari"] {
        let of = |outcome: &Value| outcome.pointer(measure).unwrap().as_f64().unwrap();
        assert!(rivals.iter().all(|rival| of(ours) >= of(rival)), "{measure}: {job}");
    }
    assert_eq!((app.call("GET", Value::Null).await.json(), app.items("cases").await), before);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_experiment_without_labels_is_refused_or_fails() {
    let app = TestApp::start().await;
    let unlabelled = json!([{"title": "登录", "label": "账号"}, {"title": "退出"}]);
    assert!(
        app.call("POST /v1/experiments", unlabelled.clone())
            .await
            .problem(422, "invalid_field")
            .starts_with("input 2")
    );
    app.post(unlabelled).await;
    app.call("POST experiments?first_share=2", Value::Null).await.problem(422, "invalid_option");
    app.call("POST experiments", json!({"first_share": 1})).await.problem(422, "invalid_body");
    let job = app.finished(&app.call("POST experiments", Value::Null).await.json()).await;
    assert_eq!(json!([job["status"], job["error"]["code"]]), json!(["failed", "too_few_labels"]));
}

#[tokio::test(flavor = "multi_thread")]
async fn jobs_can_be_cancelled_while_queued_or_running() {
    let app = TestApp::start().await;
    let thresholds = ["0.5"; 50].join(",");
    let endless: Value =
        (0..5000).map(|n| json!({"title": format!("相机 对焦 {n}"), "label": n % 2})).collect();
    let call = format!("POST /v1/experiments?later_uploads=5000&thresholds={thresholds}");
    let (running, queued) =
        (app.call(&call, endless.clone()).await.json(), app.call(&call, endless).await.json());
    assert_eq!(app.job_after(&running, &["queued"]).await["status"], "running");

    let cancel = async |job: &Value| {
        app.call(&format!("DELETE /v1/jobs/{}", job["id"].as_str().unwrap()), Value::Null)
            .await
            .json()
    };
    assert_eq!(cancel(&queued).await["error"]["code"], "cancelled");
    cancel(&running).await;
    assert_eq!(app.finished(&running).await["error"]["code"], "cancelled");
}

#[tokio::test(flavor = "multi_thread")]
async fn uploads_as_jobs_keep_their_order() {
    let app = TestApp::start().await;
    let mut last = Value::Null;
    for title in 0..6 {
        last = app
            .send("POST cases", ASYNC, json!({"id": 1, "title": title}).to_string())
            .await
            .json();
    }
    assert_eq!(app.finished(&last).await["result"]["updated"], 1);
    assert_eq!(
        each(&app.items("cases/1/history").await, "title"),
        json!(["5", "4", "3", "2", "1", "0"])
    );
    let broken = app.send("POST cases", ASYNC, "[{").await.json();
    assert_eq!(app.finished(&broken).await["error"]["code"], "malformed_json");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_job_whose_runner_died_is_taken_up_but_not_for_ever() {
    let app = TestApp::start().await;
    let orphans = r#"INSERT INTO jobs (id, lane, task, body, status, attempt, leased_until)
        SELECT n, n, '{"upload": {"project": "p", "options": {}}}', '{"title": "a"}', 'running', n, now() FROM unnest('{1, 3}'::int[]) n"#;
    sqlx::raw_sql(orphans).execute(&mut app.database().await).await.unwrap();
    assert_eq!(app.finished(&json!({"id": "1"})).await["result"]["created"], 1);
    assert_eq!(app.finished(&json!({"id": "3"})).await["error"]["code"], "abandoned");
}
