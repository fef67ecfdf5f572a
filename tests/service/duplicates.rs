use serde_json::{Value, json};

use crate::support::{TestApp, each, sample_cases};

fn refund(id: impl std::fmt::Display, module: &str) -> Value {
    json!({"id": format!("{id}"), "title": "申请退款", "precondition": "订单已付款", "module": module,
           "steps": ["打开订单详情", "点击申请退款"], "expected": ["退款原路退回"]})
}

fn reworded_refund(id: &str) -> Value {
    json!({"id": id, "title": "订单退款功能验证", "precondition": "买家完成付款以后", "module": "订单",
           "steps": ["在订单详情里申请退款"], "expected": ["成功退款，原路退回"]})
}

/// Each group as its keeper followed by the others.
async fn groups(app: &TestApp, query: &str) -> Value {
    let ids = |group: &Value| -> Value {
        let others = group["remove"].as_array().unwrap().iter().map(|case| &case["id"]);
        std::iter::once(&group["keep"]).chain(others).cloned().collect()
    };
    app.items(&format!("duplicates{query}")).await.iter().map(ids).collect()
}

async fn decide(app: &TestApp, decision: Value) -> Value {
    app.call("POST decisions", json!({"decisions": [decision]})).await.json()["decisions"][0].take()
}

#[tokio::test(flavor = "multi_thread")]
async fn each_result_names_five_duplicates_and_counts_the_rest() {
    let app = TestApp::start().await;
    let report = app.post((0..8).map(|id| refund(id, "订单")).collect()).await;
    let first = &report["results"][0];
    assert_eq!(
        each(first["duplicates"].as_array().unwrap(), "id"),
        json!(["1", "2", "3", "4", "5"])
    );
    assert_eq!(first["more_duplicates"], 2);

    // A dry run, a small post and an unchanged case each take a way of their own.
    for call in ["POST cases?dry_run=true", "POST cases", "POST cases"] {
        app.post(json!({"title": call})).await;
        let result = &app.call(call, reworded_refund("new")).await.json()["results"][0];
        let found = &result["duplicates"][0];
        assert_eq!(
            json!([found["id"], found["title"], found["module"]]),
            json!(["0", "申请退款", "订单"])
        );
        assert!((0.8..0.99).contains(&found["score"].as_f64().unwrap()));
        assert_eq!(json!([result["more_duplicates"], found["caution"]]), json!([3, "other_words"]));
    }
    let elsewhere = app.replica().await.post(refund("moved", "售后")).await;
    assert_eq!(elsewhere["results"][0]["duplicates"][0]["caution"], "other_module");
    assert_eq!(elsewhere["results"][0]["more_duplicates"], 4);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_lists_follow_posts_edits_and_deletions() {
    let app = TestApp::start().await;
    let mut branch = refund("branch", "订单");
    branch["branch"] = json!("iOS");
    let login =
        |id| json!({"id": id, "title": "密码登录", "steps": ["输入密码"], "module": "账号/登录"});
    app.post(json!([refund("a", "订单"), refund("b", "订单"), branch, login("x"), login("y")]))
        .await;
    let mut fuller = refund("fuller", "订单");
    fuller["steps"][1] = json!("点击申请退款按钮");
    app.post(fuller).await;
    assert_eq!(groups(&app, "").await, json!([["x", "y"], ["fuller", "a", "b"]]));
    let look = app.items("duplicates?list=needs_a_look").await;
    assert_eq!(
        json!([look[0]["keep"], look[0]["remove"][0]["caution"]]),
        json!(["fuller", "other_product"])
    );
    assert_eq!(
        app.get("summary").await["duplicates"],
        json!({"groups": 2, "removable": 3, "confirmed": 0, "needs_a_look": 1})
    );

    let cluster = app.get("cases/y").await["cluster"].take();
    for query in ["?verdict=exact", "?module=%E8%B4%A6%E5%8F%B7", &format!("?cluster={cluster}")] {
        assert_eq!(groups(&app, query).await, json!([["x", "y"]]), "{query}");
    }
    app.post(json!({"id": "y", "title": "指纹登录"})).await;
    app.call("DELETE cases/fuller", Value::Null).await.json();
    assert_eq!(groups(&app, "").await, json!([["a", "b"]]));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_huge_group_pages_its_members_and_exports_them_all() {
    let app = TestApp::start().await;
    app.post((0..130).map(|id| refund(id, "")).collect()).await;
    let groups = app.items("duplicates").await;
    assert_eq!(
        json!([groups.len(), groups[0]["removals"], groups[0]["remove"].as_array().unwrap().len()]),
        json!([1, 129, 100])
    );
    assert_eq!(
        each(&app.items("duplicates/0").await, "id"),
        (1..130).map(|id| id.to_string()).collect::<Value>()
    );

    let csv = app.call("GET exports/duplicates?format=csv", Value::Null).await.body;
    let lines: Vec<_> = std::str::from_utf8(&csv).unwrap().lines().collect();
    assert_eq!((lines.len(), lines[1]), (131, "1,keep,0,申请退款,,1,0,,,,no"));
    assert_eq!(lines[130], "1,remove,129,申请退款,,1,0,exact,1.000,,no");
}

#[tokio::test(flavor = "multi_thread")]
async fn decisions_are_kept_shared_and_undone() {
    let app = TestApp::start().await;
    let other = app.replica().await;
    let cases = json!([refund("a", ""), refund("b", ""), refund("c", ""), refund("far", "售后")]);
    app.post(cases.clone()).await;

    let dismissal = decide(&other, json!({"action": "dismiss", "keep": "a"})).await;
    assert_eq!(
        each(app.post(cases).await["results"][0]["duplicates"].as_array().unwrap(), "id"),
        json!(["far"])
    );
    assert_eq!(groups(&app, "").await, json!([]));
    app.call(&format!("DELETE decisions/{dismissal}"), Value::Null).await.json();

    decide(&other, json!({"action": "keep", "keep": "c"})).await;
    decide(&app, json!({"action": "confirm", "keep": "c", "list": "needs_a_look"})).await;
    assert_eq!(groups(&app, "?confirmed=false").await, json!([["c", "a", "b", "far"]]));
    decide(&app, json!({"action": "confirm", "keep": "c", "remove": ["a", "b"]})).await;
    assert_eq!(groups(&app, "?confirmed=false").await, json!([]));
    assert_eq!(app.items("cases").await.len(), 4);

    let decisions = app.items("decisions").await;
    assert_eq!(each(&decisions, "remove"), json!([["a", "b"], ["far"], [], ["b", "c"]]));
    assert_eq!(each(&decisions, "undone"), json!([false, false, false, true]));
    other.call("DELETE decisions/2,3,4", Value::Null).await.json();
    assert_eq!(groups(&app, "").await, json!([["a", "b", "c"]]));
    let last = app.items("changes").await.pop().unwrap();
    assert_eq!(json!([last["type"], last["decisions"]]), json!(["undone", [2, 3, 4]]));
}

#[tokio::test(flavor = "multi_thread")]
async fn one_bad_decision_stops_them_all() {
    let app = TestApp::start().await;
    app.post(json!([refund("a", ""), refund("b", "")])).await;
    for (bad, status, code) in [
        (json!({"action": "confirm", "keep": "a", "remove": ["z"]}), 404, "no_such_case"),
        (json!({"action": "confirm", "keep": "a", "remove": ["a"]}), 422, "invalid_body"),
        (json!({"action": "confirm", "keep": "b"}), 422, "invalid_body"),
    ] {
        let decisions = json!({"decisions": [{"action": "dismiss", "keep": "a"}, bad]});
        app.call("POST decisions", decisions).await.problem(status, code);
    }
    app.call("DELETE decisions/1", Value::Null).await.problem(404, "no_such_decision");
    assert_eq!(groups(&app, "").await, json!([["a", "b"]]));
}

#[tokio::test(flavor = "multi_thread")]
async fn variants_are_listed_apart_as_families() {
    let app = TestApp::start().await;
    let sorted = |order| json!({"id": order, "title": format!("订单列表按价格{order}排列"), "steps": ["点击价格表头"]});
    app.post(sample_cases().into_iter().chain([sorted("升序"), sorted("降序")]).collect()).await;
    let families = app.items("variants").await;
    let family = families.iter().find(|family| family["before"] == "订单列表按价格").unwrap();
    assert_eq!(each(family["cases"].as_array().unwrap(), "value"), json!(["升序", "降序"]));
    assert_eq!(json!(families), app.get("variants").await["items"]);
    assert!(!groups(&app, "").await.to_string().contains("降序"));
}
