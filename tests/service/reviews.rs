use serde_json::{Value, json};

use crate::support::{TestApp, each};

pub fn examples(label: &str) -> Value {
    let example = |number: u8| {
        let text = format!("{} {number}", ["接口太慢", "looks fine"][usize::from(number % 2)]);
        json!({"text": text, "labels": {label: 1 - number % 2}})
    };
    json!({"examples": (0..30).map(example).collect::<Value>()})
}

async fn labels(app: &TestApp) -> Value {
    let request = json!({"comments": ["查询太慢"], "model": "ours"});
    app.call("POST /v1/reviews/grades", request).await.json()["results"][0]["labels"].take()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_model_is_trained_as_a_job_and_every_instance_uses_its_latest_version() {
    let app = TestApp::start().await;
    let other = app.replica().await;
    for label in ["speed", "性能"] {
        let job = app.call("PUT /v1/reviews/models/ours", examples(label)).await.json();
        assert_eq!(app.finished(&job).await["result"]["labels"], json!([label]));
        assert_eq!(labels(&other).await, json!({label: 1}));
    }
    assert_eq!(each(&app.items("/v1/reviews/models").await, "examples"), json!([30]));
    app.call("DELETE /v1/reviews/models/ours", Value::Null).await.json();
    other
        .call("POST /v1/reviews/grades", json!({"comments": [], "model": "ours"}))
        .await
        .problem(404, "no_such_model");

    let job = app.call("POST /v1/reviews/cross-validations", examples("speed")).await.json();
    assert_eq!(app.finished(&job).await["result"]["over_groups"]["zero_one_loss"]["max"], 0.0);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_bad_training_is_refused_before_it_is_queued_and_a_missing_encoder_fails_its_job() {
    let app = TestApp::with(|config| config.encoders = vec!["./no-such-folder".into()]).await;
    let with = |field: &str, value| {
        let mut request = examples("speed");
        request[field] = value;
        app.call("PUT /v1/reviews/models/ours", request)
    };
    with("encoder", json!("../../etc")).await.problem(422, "encoder_not_allowed");
    with("objective", json!({"margin": 2})).await.problem(422, "invalid_body");
    app.call("PUT /v1/reviews/models/built-in", examples("speed"))
        .await
        .problem(400, "invalid_path");
    let job = with("encoder", json!("./no-such-folder")).await.json();
    assert_eq!(app.finished(&job).await["error"]["code"], "encoder_unavailable");
}

#[tokio::test(flavor = "multi_thread")]
async fn the_table_of_grades_can_be_replaced_and_reset() {
    let app = TestApp::start().await;
    let request = json!({"comments": [{"text": "为什么这里要加锁？", "project": "shop"}]});
    let grades = async || {
        app.call("POST /v1/reviews/grades", request.clone()).await.json()["by_project"]["shop"]["grades"].take()
    };
    let table = json!({"rules": [{"when": {"question": 1}, "grade": "好奇"}]});
    app.call("PUT /v1/reviews/grade-table", table.clone()).await.json();
    assert_eq!(
        (grades().await, app.get("/v1/reviews/grade-table").await),
        (json!({"好奇": 1}), table)
    );
    app.call("DELETE /v1/reviews/grade-table", Value::Null).await.json();
    assert_eq!(grades().await, json!({"acceptable": 1}));
}
