//! Filters and the summary in projects that are large enough to have digests of their blocks.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::support::{TestApp, each};

fn case(n: usize, word: &str) -> Value {
    let day = format!("2024-01-{:02}", 1 + n % 700 / 25);
    json!({"id": n, "title": format!("{word} no{n}x"), "module": format!("m{}/{word}", n / 100), "created_at": day})
}

/// Each search and the summary must agree with the plain list.
async fn check(app: &TestApp) {
    let all = app.items("cases").await;
    let text = |case: &Value, field| case[field].as_str().unwrap().to_owned();
    for (filter, field, part) in [
        ("q=Alpha", "title", "alpha"),
        ("q=beta", "title", "beta"),
        ("q=o127x", "title", "o127x"),
        ("q=o300x", "title", "o300x"),
        ("module=m1", "module", "m1/"),
        ("module=m0/beta", "module", "m0/beta"),
        ("created_from=2024-01-03&created_before=2024-01-04", "created_at", "01-03"),
    ] {
        let expected = all.iter().filter(|case| text(case, field).contains(part));
        let found = app.items(&format!("cases?{filter}")).await;
        assert_eq!(each(&found, "id"), each(expected, "id"), "{filter}");
    }
    let mut days = BTreeMap::<_, u32>::new();
    for case in &all {
        *days.entry(text(case, "created_at")[..10].to_owned()).or_default() += 1;
    }
    let growth = app.get("summary?period=day").await["growth"].take();
    let found =
        growth.as_array().unwrap().iter().map(|day| json!([day["start"], day["new_cases"]]));
    assert_eq!(found.collect::<Value>(), json!(Vec::from_iter(days)));
}

#[tokio::test(flavor = "multi_thread")]
async fn digests_follow_every_way_of_writing_on_any_instance() {
    let app = TestApp::start().await;
    let replica = app.replica().await;
    app.post((0..120).map(|n| case(n, "alpha")).collect()).await;
    for n in 120..135 {
        [&app, &app, &replica][n % 3].post(case(n, "gamma")).await;
    }
    check(&app).await;

    let many: Value = (135..400).map(|n| case(n, "gamma")).collect();
    app.call("POST cases?dry_run=true", many.clone()).await.json();
    check(&app).await;
    replica.post(many).await;
    let mut edit = case(5, "beta");
    edit["created_at"] = json!("2024-01-03T23:59:59Z");
    app.post(json!([edit, case(399, "beta")])).await;
    replica.call("DELETE cases/60", Value::Null).await.json();
    check(&app).await;

    // An instance that has never seen the project fills the open block.
    app.replica().await.post((400..520).map(|n| case(n, "delta")).collect()).await;
    app.call("POST cases/60/restore", Value::Null).await.json();
    check(&app).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_search_that_nothing_narrows_goes_on_over_several_pages() {
    let app = TestApp::start().await;
    // Pairs of copies, all of one time. The search's two letters are too few for a digest.
    let case = |n: usize| {
        let (title, module) =
            if n >= 8498 { ("zz".into(), "last") } else { (format!("{}", n / 2), "") };
        json!({"id": n, "title": title, "module": module, "created_at": "2024-01-01"})
    };
    app.call("PUT", json!({"algorithm": "k-means", "k": 1})).await.json();
    app.post((0..8500).map(case).collect()).await;
    for (list, field, expected) in [
        ("cases?q=zz", "id", json!(["8498", "8499"])),
        ("cases?q=zz&cluster=1", "id", json!(["8498", "8499"])),
        ("duplicates?module=last&list=needs_a_look", "keep", json!(["8498"])),
    ] {
        let first = app.get(list).await;
        assert!(first["items"] == json!([]) && first["next"].is_string(), "{list}: {first}");
        assert_eq!(each(&app.items(list).await, field), expected, "{list}");
    }
}
