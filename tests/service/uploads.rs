use serde_json::{Value, json};

use crate::support::{SAMPLE, TestApp, each, results};

#[tokio::test(flavor = "multi_thread")]
async fn a_case_comes_back_as_it_was_sent() {
    let app = TestApp::start().await;
    let body = r#"{"id": 12345678901234567890123, "title": " <b>連接ＷｉＦｉ</b> \"a\\b\" 😀", "precondition": "1. 已登录\r\n",
        "steps": [{"action": "输入 金额<100且>0", "expected": "1.5秒"}, "NULL", {"action": "{a,b}"}],
        "module": "网络/WiFi", "created_at": "2024-05-31T09:30:00.123456789+08:00", "level": {"n": 1.10, "s": "\u0000"}}"#;
    // The second goes the way of a post to a cached project.
    for id in ["12345678901234567890123", "2"] {
        let form = [("content-type", "application/x-www-form-urlencoded")];
        let report =
            app.send("POST cases", &form, body.replace("12345678901234567890123", id)).await.json();
        assert_eq!(
            (&report["new_project"], &report["unknown_fields"]),
            (&json!(id != "2"), &json!(["level"]))
        );

        let answer = app.call(&format!("GET cases/{id}"), Value::Null).await;
        assert!(
            String::from_utf8_lossy(&answer.body)
                .contains(r#""extra":{"level":{"n":1.10,"s":"\u0000"}}"#)
        );
        let case = answer.json();
        let fields =
            ["id", "title", "precondition", "steps", "expected", "module", "created_at", "cluster"];
        let expected = json!([
            id,
            " <b>連接ＷｉＦｉ</b> \"a\\b\" 😀",
            "1. 已登录\r\n",
            ["输入 金额<100且>0", "NULL", "{a,b}"],
            ["1.5秒", "", ""],
            "网络/WiFi",
            "2024-05-31T01:30:00.123456Z",
            1,
        ]);
        assert_eq!(json!(fields.map(|field| &case[field])), expected);
        assert_eq!(app.send("POST cases", &[], answer.body).await.json()["unchanged"], 1);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn sending_again_changes_nothing_with_or_without_ids() {
    let app = TestApp::start().await;
    let upload = json!([{"id": "a", "title": "登录"}, {"title": "退出"}, {"title": "退出"}, {"id": "a", "title": "登录"}]);
    let first = app.post(upload.clone()).await;
    assert_eq!(results(&first, "status"), json!(["created", "created", "created", "unchanged"]));
    assert_eq!(results(&first, "new_cluster"), json!([true, true, true, true]));
    let stored = app.items("cases").await;

    let second = app.post(upload).await;
    assert_eq!((&second["unchanged"], &second["new_clusters"]), (&json!(4), &json!(0)));
    assert_eq!(results(&second, "id"), results(&first, "id"));
    assert_eq!(results(&second, "cluster"), results(&first, "cluster"));
    assert_eq!((app.items("cases").await, stored.len()), (stored, 3));
}

#[tokio::test(flavor = "multi_thread")]
async fn absent_fields_stay_and_empty_ones_clear() {
    let app = TestApp::start().await;
    app.post(json!({"id": 1, "title": "登录", "steps": ["输入密码"], "module": "账号", "level": "P0", "owner": "a"})).await;
    assert_eq!(app.post(json!({"id": 1, "title": "登录", "steps": null})).await["unchanged"], 1);
    assert_eq!(app.post(json!({"id": 1, "module": "", "level": "P1"})).await["updated"], 1);

    let case = app.get("cases/1").await;
    let expected = json!([["输入密码"], "", {"level": "P1", "owner": "a"}, 2]);
    assert_eq!(json!([case["steps"], case["module"], case["extra"], case["revision"]]), expected);
    app.call("POST cases", json!({"id": 1, "title": "", "steps": []}))
        .await
        .problem(422, "all_rejected");
}

#[tokio::test(flavor = "multi_thread")]
async fn only_new_words_move_a_case_and_the_old_version_stays() {
    let app = TestApp::start().await;
    app.post_sample().await;
    let (before, other) = (app.items("cases").await, app.get("cases/PERF-030").await);
    let home = &app.get("cases/PERF-001").await["cluster"];
    assert_ne!(home, &other["cluster"]);

    let refiled = app
        .post(json!({"id": "PERF-001", "module": "别处", "created_at": other["created_at"]}))
        .await;
    assert_eq!(&refiled["results"][0]["cluster"], home);
    let rewritten = json!({"id": "PERF-001", "title": "复测", "precondition": "", "steps": other["steps"], "expected": other["expected"]});
    assert_eq!(app.post(rewritten).await["results"][0]["cluster"], other["cluster"]);

    let history = app.items("cases/PERF-001/history").await;
    assert_eq!(each(&history, "cluster"), json!([other["cluster"], home, home]));
    assert_eq!(history[2], before[0]);
    assert_eq!(app.items("cases").await[1..], before[1..]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_late_retry_undoes_nothing() {
    let app = TestApp::start().await;
    let write = async |title: &str, at: &str| {
        app.post(json!({"id": 1, "title": title, "updated_at": at})).await
    };
    write("甲", "2024-01-02").await;
    assert_eq!(write("乙", "2024-01-01").await["stale"], 1);
    // The same text with a later time still shuts out what was written in between.
    assert_eq!(write("甲", "2024-01-04").await["unchanged"], 1);
    assert_eq!(write("丙", "2024-01-03").await["stale"], 1);
    assert_eq!(app.get("cases/1").await["title"], "甲");

    app.call("DELETE cases/1", Value::Null).await.json();
    let late = write("丁", "2024-01-05").await;
    assert_eq!((&late["stale"], results(&late, "cluster")), (&json!(1), json!([null])));
    assert_eq!(app.post(json!({"id": 1, "title": "戊"})).await["created"], 1);
    assert_eq!(write("丁", "2024-01-05").await["stale"], 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_bad_case_is_rejected_with_its_place_and_the_rest_are_stored() {
    let app = TestApp::start().await;
    let cases = [
        json!({"id": "x".repeat(512), "title": "登录"}),
        json!({"id": "x".repeat(513), "title": "登录"}),
        json!({"id": "x".repeat(512), "title": "退出"}),
        json!({"title": "a\0b"}),
        json!({"title": "登录", "created_at": "2023-02-29"}),
        json!({"module": "账号"}),
        json!("登录"),
        json!({"title": "x".repeat(2_000_001)}),
    ];
    let body = cases.map(|case| case.to_string()).join("\n\n");
    let report = app.send("POST cases", &[], body).await.json();
    let errors = results(&report, "error");
    let errors = &errors.as_array().unwrap()[1..];
    let codes = [
        "id_too_long",
        "repeated_id",
        "invalid_field",
        "invalid_field",
        "no_text",
        "malformed_case",
        "case_too_large",
    ];
    assert_eq!(each(errors, "code"), json!(codes));
    let detail = errors[1]["detail"].as_str().unwrap();
    assert!(
        detail.starts_with("input 3 (line 5)") && detail.contains("input 1 (line 1)"),
        "{detail}"
    );
    assert_eq!(each(&app.items("cases").await, "title"), json!(["登录"]));
}

#[tokio::test(flavor = "multi_thread")]
async fn an_upload_that_stores_nothing_creates_no_project() {
    let app = TestApp::start().await;
    let answer = app.call("POST cases", json!([{"id": 1}])).await;
    assert!(answer.problem(422, "all_rejected").contains("no text"));
    assert_eq!(serde_json::from_slice::<Value>(&answer.body).unwrap()["results"][0]["id"], "1");
    assert_eq!(app.post(json!([])).await["new_project"], false);
    app.call("GET", Value::Null).await.problem(404, "no_such_project");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_dry_run_answers_the_same_and_stores_nothing() {
    let app = TestApp::start().await;
    let later = json!([{"id": "PERF-001", "title": "蓝牙配对", "steps": []}, {"id": "new", "title": "相机冷启动时间"}]);
    for body in [SAMPLE.to_owned(), later.to_string()] {
        let stored = async || app.call("GET cases?limit=1000", Value::Null).await.body;
        let before = stored().await;
        let mut dry = app.send("POST cases?dry_run=true", &[], body.clone()).await.json();
        assert_eq!(stored().await, before);
        assert_eq!(dry["dry_run"], true);
        dry["dry_run"] = json!(false);
        assert_eq!(app.send("POST cases", &[], body).await.json(), dry);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn sources_keep_equal_ids_apart() {
    let app = TestApp::start().await;
    for source in ["zentao", "tapd"] {
        app.call(&format!("POST cases?source={source}"), json!({"id": "a/1", "title": source}))
            .await
            .json();
    }
    assert_eq!(app.get("cases/zentao:a%2F1").await["title"], "zentao");
    assert_eq!(app.get("cases/tapd:a%2F1").await["title"], "tapd");
}
