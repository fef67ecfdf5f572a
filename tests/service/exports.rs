use std::io::Cursor;

use calamine::{Data, Reader, Xlsx};
use serde_json::{Value, json};

use crate::support::TestApp;

async fn app_with_awkward_cases() -> TestApp {
    let app = TestApp::start().await;
    app.call("PUT", json!({"timezone": "Asia/Shanghai"})).await.json();
    app.post(json!([
        {"id": "007", "title": "=1+1", "steps": ["点击\"确定\",再返回", "-1"], "created_at": "2024-05-31 09:30", "n": 1},
        {"id": "long", "title": "😀".repeat(20_000), "precondition": " @甲\u{1}<r>&</r>", "module": "<r>&</r>"},
    ]))
    .await;
    app
}

#[tokio::test(flavor = "multi_thread")]
async fn in_xlsx_text_stays_text_and_a_cut_is_said() {
    let app = app_with_awkward_cases().await;
    let answer = app.call("GET exports/cases", Value::Null).await;
    assert_eq!(answer.headers["testsift-cut-cells"], "1");
    let mut workbook = Xlsx::new(Cursor::new(answer.body)).unwrap();
    let sheet = workbook.worksheet_range_at(0).unwrap().unwrap();
    let text = |text: &str| Data::String(text.into());
    assert_eq!(sheet[1][..2], [text("007"), text("=1+1")]);
    assert_eq!(sheet[1][3], text("1. 点击\"确定\",再返回\n2. -1"));
    assert_eq!(
        [&sheet[1][6], &sheet[1][8]],
        [&text("2024-05-31T09:30:00+08:00"), &Data::Float(1.0)]
    );
    assert_eq!([&sheet[2][2], &sheet[2][5]], [&text(" @甲\u{1}<r>&</r>"), &text("<r>&</r>")]);

    let cut = sheet[2][1].to_string();
    assert!(cut.contains(&format!("[{} more characters", 20_000 - cut.matches('😀').count())));
}

#[tokio::test(flavor = "multi_thread")]
async fn in_csv_nothing_runs_as_a_formula() {
    let app = app_with_awkward_cases().await;
    app.call("PATCH clusters/1", json!({"name": "+加"})).await.json();
    let rows = async |content: &str| {
        let body = app.call(&format!("GET exports/{content}?format=csv"), Value::Null).await.body;
        let mut reader =
            csv::Reader::from_reader(body.strip_prefix("\u{FEFF}".as_bytes()).unwrap());
        reader.records().map(Result::unwrap).collect::<Vec<_>>()
    };
    let cases = rows("cases").await;
    assert_eq!([&cases[0][1], &cases[0][9], &cases[0][10]], ["'=1+1", "'+加", r#"{"n":1}"#]);
    assert_eq!((cases[1][1].chars().count(), &cases[1][2][..3]), (20_000, "' @"));
    assert_eq!(rows("clusters").await[0].iter().take(3).collect::<Vec<_>>(), ["1", "'+加", "1"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn ndjson_is_lossless() {
    let app = app_with_awkward_cases().await;
    let export = app.call("GET exports/cases?format=ndjson", Value::Null).await.body;
    let lines: Vec<Value> =
        serde_json::Deserializer::from_slice(&export).into_iter().map(Result::unwrap).collect();
    assert_eq!(lines, app.items("cases").await);
    assert_eq!(app.send("POST cases", &[], export).await.json()["unchanged"], 2);
}
