use serde_json::{Value, json};

use crate::support::{TestApp, each, sample_cases};

#[tokio::test(flavor = "multi_thread")]
async fn two_cases_get_a_verdict_with_their_differences() {
    let app = TestApp::start().await;
    let case = |id, order, module| json!({"id": id, "title": format!("订单列表按价格{order}排列"), "steps": ["点击价格表头"], "module": module});
    app.post(json!([
        case("a", "升序", "订单"),
        case("b", "降序", "订单"),
        case("c", "升序", "后台")
    ]))
    .await;

    let variant = app.get("cases/a/compare/b").await;
    let difference = &variant["differences"][0];
    let found = json!([
        variant["verdict"],
        difference["kind"],
        difference["a"]["text"],
        difference["b"]["start"]
    ]);
    assert_eq!(found, json!(["variant", "opposite", "升序", 7]));
    let copy = app.get("cases/a/compare/c").await;
    assert_eq!(json!([copy["verdict"], copy["caution"]]), json!(["exact", "other_module"]));

    app.call("DELETE cases/b", Value::Null).await.json();
    app.call("GET cases/a/compare/b", Value::Null).await.problem(404, "no_such_case");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_draft_finds_its_matches_and_is_not_stored() {
    let app = TestApp::start().await;
    app.post_sample().await;
    let matches = async |draft: &Value| {
        app.call("POST matches", draft.clone()).await.json()["matches"].as_array().unwrap().clone()
    };
    let mut draft = sample_cases().swap_remove(20);
    let id = draft["id"].clone();
    assert!(!each(&matches(&draft).await, "id").as_array().unwrap().contains(&id));

    draft["id"] = Value::Null;
    let first = matches(&draft).await.remove(0);
    assert_eq!([&first["id"], &first["verdict"]], [&id, &json!("exact")]);
    assert_eq!(matches(&json!({"title": draft["title"]})).await[0]["id"], id);
    assert!(matches(&json!({"title": "zebra"})).await.is_empty());

    app.call("POST matches", json!({"module": "a"})).await.problem(422, "no_text");
    app.call("POST matches", json!([draft, draft])).await.problem(422, "malformed_case");
    assert_eq!(app.get("summary").await["cases"], 62);
}
