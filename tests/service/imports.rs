use std::fs;

use serde_json::{Value, json};

use crate::support::{Answer, TestApp, each, results};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/imports");

const LOGIN: &str = "编号,用例标题,步骤\n1,密码正确时登录成功,输入密码\n2,密码错误时登录失败,输入密码\n3,退出登录,点击退出\n";
const CAMERA: &str = "编号,用例标题,步骤\n1,夜间模式拍照,打开相机\n2,录制慢动作视频,打开相机\n";

async fn import(app: &TestApp, query: &str, file: &str) -> Answer {
    app.send(&format!("POST imports?{query}"), &[], file.to_owned()).await
}

/// All the text of a field, without white space.
fn squeezed(field: &Value) -> String {
    match field {
        Value::Array(items) => items.iter().map(squeezed).collect(),
        text => text.as_str().unwrap().split_whitespace().collect(),
    }
}

fn fits(case: &Value, sample: &Value) -> bool {
    sample.as_object().unwrap().iter().all(|(key, want)| match key.as_str() {
        "id" => squeezed(&case["id"]).ends_with(&squeezed(want)),
        "title" => squeezed(&case["title"]) == squeezed(want),
        "module_ends_with" => squeezed(&case["module"]).ends_with(&squeezed(want)),
        "steps" => *want == case["steps"].as_array().unwrap().len(),
        "step_contains" => squeezed(&case["steps"]).contains(&squeezed(want)),
        "expected_contains" => squeezed(&case["expected"]).contains(&squeezed(want)),
        "created_on" => squeezed(&case["created_at"]).starts_with(&squeezed(want)),
        other => panic!("unknown key {other}"),
    })
}

#[tokio::test(flavor = "multi_thread")]
async fn every_sample_file_gives_its_cases_and_a_second_import_changes_nothing() {
    let app = TestApp::start().await;
    let listing: Value =
        serde_json::from_slice(&fs::read(format!("{FOLDER}/expected.json")).unwrap()).unwrap();
    for (name, expected) in listing.as_object().unwrap() {
        let file = fs::read(format!("{FOLDER}/{name}")).unwrap();
        let first = app.send("POST imports", &[], file.clone()).await.json();
        let again = app.send(&format!("POST imports?filename={name}"), &[], file).await.json();
        assert_eq!(first["created"], again["unchanged"], "{name}");

        let cases = app.items("cases").await;
        assert_eq!(expected["cases"].get(0).unwrap_or(&expected["cases"]), cases.len(), "{name}");
        for sample in expected["samples"].as_array().unwrap() {
            assert!(cases.iter().any(|case| fits(case, sample)), "{name}: {sample} in {cases:#?}");
        }
        app.call("DELETE", Value::Null).await.json();
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_form_and_a_job_take_the_file_too() {
    let app = TestApp::start().await;
    let field = format!(
        "--b\r\nContent-Disposition: form-data; name=\"file\"; filename=\"a.csv\"\r\n\r\n{LOGIN}\r\n"
    );
    let headers =
        [("content-type", "multipart/form-data; boundary=b"), ("prefer", "respond-async")];
    app.send("POST imports", &headers, format!("{field}{field}--b--\r\n"))
        .await
        .problem(400, "malformed_form");
    let job = app.send("POST imports", &headers, format!("{field}--b--\r\n")).await.json();
    assert_eq!(app.finished(&job).await["result"]["created"], 3);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_preview_shows_the_columns_and_the_caller_can_name_them() {
    let app = TestApp::start().await;
    let file = "foo,bar,baz\n登录,输入密码,高\n";
    assert!(import(&app, "", file).await.problem(422, "no_cases").contains("foo"));
    assert!(
        import(&app, "columns=tilte:foo", file)
            .await
            .problem(400, "invalid_option")
            .contains("tilte")
    );

    let preview = import(&app, "columns=title:foo,steps:B&dry_run=true", file).await.json();
    assert_eq!(
        each(preview["parts"][0]["columns"].as_array().unwrap(), "field"),
        json!(["title", "steps", "extra"])
    );
    app.call("GET", Value::Null).await.problem(404, "no_such_project");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_later_export_updates_but_an_unrelated_file_overwrites_only_on_purpose() {
    let app = TestApp::start().await;
    import(&app, "", LOGIN).await.json();
    let later =
        LOGIN.replace("时登录", "时手机登录").replace("退出登录,点击退出", "注销账号,确认注销");
    assert_eq!(import(&app, "", &later).await.json()["updated"], 3);

    let detail = import(&app, "", CAMERA).await.problem(409, "would_overwrite");
    assert!(
        detail.starts_with("2 of the 2")
            && detail.contains("source=")
            && detail.contains("overwrite=true")
    );
    assert_eq!(app.get("cases/1").await["revision"], 2);
    assert_eq!(
        results(&import(&app, "source=camera", CAMERA).await.json(), "id"),
        json!(["camera:1", "camera:2"])
    );
    assert_eq!(import(&app, "overwrite=true", CAMERA).await.json()["updated"], 2);
}

#[tokio::test(flavor = "multi_thread")]
async fn ids_that_restart_are_kept_apart() {
    let app = TestApp::start().await;
    let by_module = "模块,编号,标题,步骤\n登录,1,甲,a\n登录,2,乙,b\n相机,1,丙,c\n相机,2,丁,d\n";
    assert_eq!(
        results(&import(&app, "", by_module).await.json(), "id"),
        json!(["登录/1", "登录/2", "相机/1", "相机/2"])
    );
    let slip = import(&app, "", &LOGIN.replace("\n3,", "\n2,")).await.json();
    assert_eq!(results(&slip, "id"), json!(["1", "2", "2#2"]));
    assert!(slip["parts"][0]["notes"].to_string().contains("2#"));
}

#[tokio::test(flavor = "multi_thread")]
async fn pruning_is_previewed_bounded_and_recoverable() {
    let app = TestApp::start().await;
    import(&app, "source=login", LOGIN).await.json();
    import(&app, "", CAMERA).await.json();
    let shorter = LOGIN.split("2,").next().unwrap();

    let preview = import(&app, "source=login&prune=0&dry_run=true", shorter).await.json();
    assert_eq!(preview["pruned"], json!(["login:2", "login:3"]));
    import(&app, "source=login&prune=1", shorter).await.problem(409, "would_prune_more");
    assert_eq!(app.items("cases").await.len(), 5);

    assert_eq!(import(&app, "source=login&prune=2", shorter).await.json()["deleted"], 2);
    assert_eq!(each(&app.items("cases").await, "id"), json!(["login:1", "1", "2"]));
    let restored = app.call("POST cases/login:3/restore", Value::Null).await.json();
    assert_eq!(json!([restored["title"], restored["steps"]]), json!(["退出登录", ["点击退出"]]));
    assert_eq!(app.get("summary").await["cases"], 4);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_delete_event_deletes() {
    let app = TestApp::start().await;
    let event = |name, payload| json!({"event_name": name, "timestamp": 1_717_119_000, "project_code": "DEMO", "payload": payload});
    let created = app
        .call("POST imports", event("case.created", json!({"id": 7, "title": "登录"})))
        .await
        .json();
    for status in ["deleted", "unchanged"] {
        let report = app.call("POST imports", event("case.deleted", json!({"id": 7}))).await.json();
        assert_eq!(
            (results(&report, "id"), results(&report, "status")),
            (results(&created, "id"), json!([status]))
        );
    }
    assert!(app.items("cases").await.is_empty());
}

#[test]
fn an_export_imports_as_the_same_cases() {
    use proptest::{
        prelude::*,
        test_runner::{Config, RngSeed, TestRunner},
    };
    let text = || "(1\\. |\n|\r\n|=|'|\"|,|<b>|&amp;| |登录|[^\\x00]){0,6}";
    let lines = move || prop::collection::vec(text(), 0..3);
    let case = (text(), text(), lines(), lines(), text(), text(), any::<u64>()).prop_map(
        |(title, precondition, steps, expected, module, note, number)| {
            json!({"title": format!("{title}。"), "precondition": precondition, "steps": steps, "expected": expected,
                   "module": module, "note": note, "count": number})
        },
    );
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let app = runtime.block_on(TestApp::start());
    let config = Config {
        cases: 5,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 50,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&prop::collection::vec(case, 30), |cases| {
        runtime.block_on(async {
            app.call("DELETE", Value::Null).await;
            app.post(json!(cases)).await;
            let stored = app.items("cases").await;
            for format in ["ndjson", "csv", "xlsx"] {
                let file =
                    app.call(&format!("GET exports/cases?format={format}"), Value::Null).await.body;
                prop_assert_eq!(
                    &app.send("POST imports", &[], file.clone()).await.json()["unchanged"],
                    30,
                    "{}",
                    format
                );
                app.call("DELETE", Value::Null).await.json();
                app.send("POST imports", &[], file).await.json();
                let imported = app.items("cases").await;
                for field in [
                    "id",
                    "title",
                    "precondition",
                    "steps",
                    "expected",
                    "module",
                    "created_at",
                    "extra",
                ] {
                    prop_assert_eq!(each(&stored, field), each(&imported, field), "{}", format);
                }
            }
            Ok(())
        })
    });
    outcome.unwrap();
}
