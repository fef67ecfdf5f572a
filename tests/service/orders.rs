use serde_json::{Value, json};

use crate::support::TestApp;

const SHOP: &[u8] = include_bytes!("../bytecode/shop.jar");

fn pair() -> Value {
    json!({"classes": ["Order", "Cart"], "dependencies": [
        {"from": "Order", "to": "Cart", "kind": "association", "attributes": 1, "methods": 1},
        {"from": "Cart", "to": "Order", "kind": "association", "attributes": 4, "methods": 4}]})
}

#[tokio::test(flavor = "multi_thread")]
async fn a_solved_order_scores_the_same_and_bad_graphs_are_named() {
    let app = TestApp::start().await;
    let plan = app.call("POST /v1/orders/solve", pair()).await.json();
    assert_eq!(
        json!([plan["order"], plan["complexity"], plan["optimal"]]),
        json!([["Order", "Cart"], 0.25, true])
    );
    assert_eq!(
        plan["constraints"]["unbreakable"],
        json!(["inheritance", "composition", "aggregation"])
    );

    let mut request = pair();
    request["order"] = plan["order"].clone();
    assert_eq!(
        app.call("POST /v1/orders/score", request.clone()).await.json()["stubs"],
        plan["stubs"]
    );
    let dot = app.call("POST /v1/orders/score?format=dot", request.clone()).await;
    assert!(
        dot.body.starts_with(b"digraph")
            && dot.headers["content-type"] == "text/vnd.graphviz; charset=utf-8"
    );

    request["unbreakable"] = json!(["association"]);
    let detail = app.call("POST /v1/orders/score", request).await.problem(422, "unbreakable_cycle");
    assert!(detail.ends_with("Order → Cart → Order"), "{detail}");
    app.call("POST /v1/orders/solve?dynamic=true", pair()).await.problem(422, "invalid_body");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_jar_is_solved_as_its_graph_is() {
    let app = TestApp::start().await;
    let graph = app.send("POST /v1/orders/graph", &[], SHOP).await.json();
    let plan = app.send("POST /v1/orders/solve", &[], SHOP).await.json();
    assert!(plan["optimal"] == true && plan["specific_stubs"] != 0, "{plan}");
    assert_eq!(app.call("POST /v1/orders/solve", graph).await.json(), plan);
    let nowhere = app.send("POST /v1/orders/solve?packages=nowhere", &[], SHOP).await;
    assert_eq!(nowhere.status, 422);
}

#[tokio::test(flavor = "multi_thread")]
async fn training_runs_as_a_job_and_can_be_cancelled() {
    let app = TestApp::start().await;
    let train = async |episodes: u32| {
        let mut request = pair();
        (request["method"], request["episodes"]) = (json!("dqn"), json!(episodes));
        app.send("POST /v1/orders/solve", &[("prefer", "respond-async")], request.to_string())
            .await
            .json()
    };
    let endless = train(20_000).await;
    app.job_after(&endless, &["queued"]).await;
    app.call(&format!("DELETE /v1/jobs/{}", endless["id"].as_str().unwrap()), Value::Null)
        .await
        .json();
    assert_eq!(app.finished(&endless).await["error"]["code"], "cancelled");

    let plan = app.finished(&train(20).await).await["result"].take();
    assert_eq!(
        json!([plan["method"], plan["learning"]["episodes"], plan["learning"]["gap"]]),
        json!(["dqn", 20, 0.0])
    );
}
