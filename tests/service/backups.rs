use std::io::{Cursor, Read, Write};

use serde_json::{Value, json};
use sqlx::AssertSqlSafe;
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

use crate::support::{TestApp, sample_cases};

/// Gives the project `p` rows in every table, with text that is hard to quote.
pub async fn fill(app: &TestApp) {
    let settings = json!({"timezone": "Asia/Shanghai", "terms": ["冷启动"]});
    app.call("PUT", settings).await.json();
    app.post(sample_cases().into()).await;
    let short =
        (0..70).map(|n| json!({"id": n, "title": format!("蓝牙配对 {n}"), "module": "连接/蓝牙"}));
    app.post(short.collect()).await;
    let awkward = json!({"id": "a/b", "title": "\\.\n\\N\t'\"", "steps": ["{a,b}", "", "NULL"], "nul": "\0", "big": 1e300});
    let copy = |id| json!({"id": id, "title": "扫码登录网页版", "steps": ["扫描二维码"], "expected": ["登录成功"]});
    let decide =
        |action, other| json!({"decisions": [{"action": action, "keep": "x", "remove": [other]}]});
    for (call, body) in [
        ("POST cases", json!([awkward, copy("x"), copy("y"), copy("z")])),
        ("POST cases", json!({"id": 1, "title": "蓝牙断开"})),
        ("DELETE cases/2", Value::Null),
        ("PATCH clusters/1", json!({"name": "启动时间"})),
        ("POST clusters/2/merge", json!({"clusters": [3]})),
        ("POST clusters/1/cases", json!({"cases": ["3"]})),
        ("POST decisions", decide("confirm", "y")),
        ("POST decisions", decide("dismiss", "z")),
        ("DELETE decisions/2", Value::Null),
    ] {
        app.call(call, body).await.json();
    }
}

/// Each table that has rows of a project, with the rows of the named one.
async fn rows(app: &TestApp, project: &str) -> Vec<(String, Vec<String>)> {
    let mut database = app.database().await;
    let tables = "SELECT table_name::text FROM information_schema.columns WHERE column_name = 'project' AND data_type = 'bigint' ORDER BY 1";
    let tables: Vec<String> = sqlx::query_scalar(tables).fetch_all(&mut database).await.unwrap();
    let mut all = Vec::new();
    let own =
        "SELECT (to_jsonb(p) - 'id' - 'name')::text FROM projects p WHERE name = $1".to_owned();
    let of_table = |table| {
        format!(
            "SELECT (to_jsonb(t) - 'project')::text FROM {table} t JOIN projects p ON p.id = project WHERE p.name = $1 ORDER BY 1"
        )
    };
    for query in tables.iter().map(of_table).chain([own]) {
        let rows = sqlx::query_scalar(AssertSqlSafe(query.clone())).bind(project);
        all.push((query, rows.fetch_all(&mut database).await.unwrap()));
    }
    all
}

#[tokio::test(flavor = "multi_thread")]
async fn a_restored_project_has_every_row_and_goes_on_as_the_original_does() {
    let (app, elsewhere) = (TestApp::start().await, TestApp::start().await);
    fill(&app).await;
    let backup = app.send("GET backup", &[], "").await.body;
    elsewhere.post(json!({"title": "已有的用例"})).await;
    elsewhere.send("PUT backup", &[], backup.clone()).await.problem(409, "project_exists");
    let restored = elsewhere.send("PUT /v1/projects/copy/backup", &[], backup).await;
    assert_eq!((restored.status.as_u16(), &restored.json()["cases"]), (201, &json!(135)));

    let original = rows(&app, "p").await;
    assert!(original.iter().all(|(_, rows)| !rows.is_empty()), "a table is not exercised");
    assert_eq!(rows(&elsewhere, "copy").await, original);
    let next = json!([{"title": "抖音冷启动耗时"}, {"id": 3, "title": "相机对焦"}]);
    assert_eq!(
        elsewhere.call("POST /v1/projects/copy/cases", next.clone()).await.json(),
        app.post(next).await
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_file_that_is_not_a_backup_as_it_was_made_restores_nothing() {
    let app = TestApp::start().await;
    app.post(json!({"title": "login"})).await;
    let backup = app.send("GET backup", &[], "").await.body;
    let edited = |from: &str, to: &str| {
        let mut source = ZipArchive::new(Cursor::new(&backup)).unwrap();
        let mut copy = ZipWriter::new(Cursor::new(Vec::new()));
        for at in 0..source.len() {
            let (mut member, mut text) = (source.by_index(at).unwrap(), String::new());
            member.read_to_string(&mut text).unwrap();
            copy.start_file(member.name().unwrap(), SimpleFileOptions::default()).unwrap();
            copy.write_all(text.replace(from, to).as_bytes()).unwrap();
        }
        copy.finish().unwrap().into_inner()
    };
    for (file, cause) in [
        (backup[..backup.len() / 2].to_vec(), "not a whole backup"),
        (app.send("GET exports/cases", &[], "").await.body.to_vec(), "not a whole backup"),
        (edited("login", "logon"), "changed"),
        (edited(r#""format":1"#, r#""format":2"#), "later testsift"),
    ] {
        let answer = app.send("PUT /v1/projects/copy/backup", &[], file).await;
        assert!(answer.problem(422, "invalid_backup").contains(cause), "{answer:?}");
    }
    app.call("GET /v1/projects/copy", Value::Null).await.problem(404, "no_such_project");
    app.send("PUT /v1/projects/copy/backup", &[], edited("", "")).await.json();
}
