//! What each release stored still opens whole. `tests/released` has a folder for each.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::{Map, Value, json};
use sqlx::{AssertSqlSafe, Connection, PgConnection};

use crate::{
    backups::fill,
    reviews::examples,
    support::{Roadblock, TestApp, new_database, postgres_program},
};

const ADMIN: &str = "s3cret";

/// Between them they show every table of a project. The searches go through its stored sieves.
const OF_THE_PROJECT: [&str; 13] = [
    "/v1/projects/p",
    "summary",
    "cases?limit=1000",
    "cases?q=%E6%96%AD%E5%BC%80",
    "cases?q=pss",
    "cases?module=%E8%BF%9E%E6%8E%A5&limit=3",
    "cases/1/history",
    "cases/2/history",
    "clusters",
    "clusters/3",
    "duplicates",
    "decisions",
    "changes?limit=1000",
];
const OF_THE_SERVICE: [&str; 2] = ["/v1/reviews/models", "/v1/reviews/grade-table"];

fn released() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released")
}

/// Each release's folder and its record of answers.
fn releases() -> Vec<(PathBuf, Value)> {
    let read = |folder: PathBuf| {
        let record = serde_json::from_slice(&fs::read(folder.join("record.json")).unwrap());
        (folder, record.unwrap())
    };
    let releases: Vec<_> =
        fs::read_dir(released()).unwrap().map(|entry| read(entry.unwrap().path())).collect();
    assert!(!releases.is_empty());
    releases
}

async fn with_admin_key(url: String) -> TestApp {
    TestApp::on(url, |config| config.admin_key = ADMIN.parse().ok()).await
}

/// A later release may add fields, and nothing else.
fn assert_covers(now: &Value, then: &Value, at: &str) {
    match (now, then) {
        (_, Value::Object(fields)) => {
            for (name, then) in fields {
                assert_covers(&now[name], then, &format!("{at}.{name}"));
            }
        }
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            for (n, (now, then)) in now.iter().zip(then).enumerate() {
                assert_covers(now, then, &format!("{at}[{n}]"));
            }
        }
        _ => assert_eq!(now, then, "{at}"),
    }
}

async fn assert_answers(app: &TestApp, answers: &Value) {
    for (path, then) in answers.as_object().unwrap() {
        assert_covers(&app.get(path).await, then, path);
    }
}

/// The stored cases and links are still in use, and not only on show.
async fn assert_goes_on(app: &TestApp) {
    let mut copy = app.get("cases/x").await;
    let unchanged = copy.clone();
    copy["id"] = "another".into();
    let results = app.post(json!([unchanged, copy])).await["results"].take();
    assert_eq!(results[0]["status"], "unchanged");
    assert_eq!(results[1]["cluster"], copy["cluster"]);
    assert!(results[1]["duplicates"].as_array().unwrap().iter().any(|case| case["id"] == "x"));
}

#[tokio::test(flavor = "multi_thread")]
async fn the_database_of_each_release_opens_with_everything_intact() {
    for (folder, record) in releases() {
        let url = new_database().await;
        let dump = fs::read_to_string(folder.join("database.sql")).unwrap();
        let mut database = PgConnection::connect(&url).await.unwrap();
        sqlx::raw_sql(AssertSqlSafe(dump)).execute(&mut database).await.unwrap();

        let app = TestApp::on(url.clone(), |_| ()).await;
        assert_answers(&app, &record["project"]).await;
        assert_answers(&app, &record["service"]).await;
        assert_goes_on(&app).await;
        assert_eq!(app.finished(&record["job"]).await["result"]["created"], 1);
        let comments = json!({"comments": ["查询太慢"], "model": "ours"});
        let graded = app.call("POST /v1/reviews/grades", comments).await.json();
        assert_eq!(graded["results"][0]["labels"], json!({"speed": 1}));

        let bearer = format!("Bearer {}", record["key"].as_str().unwrap());
        with_admin_key(url).await.send("GET", &[("authorization", &bearer)], "").await.json();
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_backup_of_each_release_restores_with_everything_intact() {
    for (folder, record) in releases() {
        let app = TestApp::start().await;
        app.send("PUT backup", &[], fs::read(folder.join("backup.zip")).unwrap()).await.json();
        assert_answers(&app, &record["project"]).await;
        assert_goes_on(&app).await;
    }
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "writes the folder of a new release"]
async fn record_this_release() {
    let folder = released().join(env!("CARGO_PKG_VERSION"));
    fs::create_dir(&folder).expect("a release is recorded only once");
    let url = new_database().await;
    let app = TestApp::on(url.clone(), |_| ()).await;
    fill(&app).await;
    app.finished(&app.call("PUT /v1/reviews/models/ours", examples("speed")).await.json()).await;
    let grades = json!({"rules": [{"when": {"question": 1}, "grade": "好奇"}]});
    app.call("PUT /v1/reviews/grade-table", grades).await.json();
    let (admin, scope) = (format!("Bearer {ADMIN}"), r#"{"project": "p", "access": "read"}"#);
    let keyed = with_admin_key(url.clone()).await;
    let key = keyed.send("POST /v1/keys", &[("authorization", &admin)], scope).await.json();

    // A job that is under way when the dump is made.
    app.call("PUT /v1/projects/later", json!({})).await.json();
    let mut roadblock = Roadblock::on_projects(app.database().await).await;
    let (call, case) = ("POST /v1/projects/later/cases", r#"{"title": "登录"}"#);
    let job = app.send(call, &[("prefer", "respond-async")], case).await.json();
    roadblock.is_reached().await;

    let record = json!({
        "project": answers(&app, &OF_THE_PROJECT).await,
        "service": answers(&app, &OF_THE_SERVICE).await,
        "key": key["key"],
        "job": {"id": job["id"]},
    });
    fs::write(folder.join("record.json"), format!("{record}\n")).unwrap();
    fs::write(folder.join("backup.zip"), app.send("GET backup", &[], "").await.body).unwrap();
    fs::write(folder.join("database.sql"), dump(&url)).unwrap();
}

async fn answers(app: &TestApp, paths: &[&str]) -> Map<String, Value> {
    let mut answers = Map::new();
    for &path in paths {
        let mut answer = app.get(path).await;
        // A cursor does not outlive a restore.
        answer.as_object_mut().unwrap().retain(|name, _| name != "next" && name != "cursor");
        answers.insert(path.into(), answer);
    }
    answers
}

/// As plain SQL, without the commands that only psql knows.
fn dump(url: &str) -> String {
    let mut pg_dump = Command::new(postgres_program("pg_dump"));
    let output = pg_dump.args(["--no-owner", "--rows-per-insert=1000", url]).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let is_sql = |line: &&str| !line.starts_with(r"\restrict") && !line.starts_with(r"\unrestrict");
    String::from_utf8(output.stdout).unwrap().split_inclusive('\n').filter(is_sql).collect()
}
