use serde_json::{Value, json};

use crate::support::{TestApp, each};

const EVALUATE: &str = "POST /v1/evaluations/classification";

#[tokio::test(flavor = "multi_thread")]
async fn a_csv_in_each_layout_gives_what_its_json_gives() {
    let app = TestApp::start().await;
    let labels = json!({"truth": [[1, 0], [1, 1], [0, 0]], "predicted": [[1, 0], [0, 1], [0, 1]], "labels": ["a", "b"]});
    for (csv, request) in [
        (
            "truth:a,truth:b,predicted:b,predicted:a\n1,0,0,1.0\n1,1,TRUE,0\n0,0,1,0\n",
            labels.clone(),
        ),
        ("id;truth;predicted\r\n1;a;a\r\n2;a|b;b\r\n3;;b\r\n", labels),
        (
            "y_true,y_score,group\n好,0.2,甲\n差,0.9,乙\n",
            json!({"truth": ["好", "差"], "scores": [0.2, 0.9], "groups": ["甲", "乙"]}),
        ),
    ] {
        assert_eq!(
            app.send(EVALUATE, &[], csv).await.json(),
            app.call(EVALUATE, request).await.json()
        );
    }
    let strict = app
        .send(
            &format!("{EVALUATE}?threshold=0.95&zero_division=1"),
            &[],
            "truth,score\n0,0.2\n1,0.9\n",
        )
        .await
        .json();
    assert_eq!(json!([strict["accuracy"], strict["labels"][1]["precision"]]), json!([0.5, 1.0]));
}

#[tokio::test(flavor = "multi_thread")]
async fn bad_predictions_are_refused_with_their_position() {
    let app = TestApp::start().await;
    for (body, expected) in [
        (r#"{"truth": [[1, 0], [1]], "predicted": [[1, 0], [1, 0]]}"#, "`truth[1]` has 1 values"),
        (r#"{"truth": [[1, 0], [1, 10]], "predicted": [[1, 0], [1, 0]]}"#, "`truth[1][1]` is `10`"),
        (r#"{"truth": [1, 0], "predicted": [1]}"#, "`predicted` has 1 samples"),
        (r#"{"truth": [1, 0], "predicted": [1, 0.4]}"#, "predicted[1]: 0.4 is no class"),
        (r#"{"truth": [1, 0], "scores": [1, null]}"#, "scores[1]"),
        (
            r#"{"truth": ["a", "b"], "predicted": ["a", "c"], "labels": ["a", "b"]}"#,
            "`predicted[1]` has `c`",
        ),
        (r#"{"truth": ["a", "a"], "scores": [0.9, 0.1]}"#, "needs two `labels`"),
        ("truth,score\n1,0.5\n0,NaN\n", "row 3 of `score`"),
    ] {
        let detail = app.send(EVALUATE, &[], body).await.problem(422, "invalid_body");
        assert!(detail.contains(expected), "{detail}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn models_are_ranked_and_too_few_groups_are_pointed_out() {
    let app = TestApp::start().await;
    let row = |sample: usize| {
        format!("{},{},1,{},{}\n", sample / 4, sample % 2, sample % 2, usize::from(sample % 4 == 1))
    };
    let csv =
        "group,truth,=ones,exact,half|right\n".to_owned() + &(0..20).map(row).collect::<String>();
    let compare = async |format| {
        app.send(&format!("POST /v1/evaluations/comparison?format={format}"), &[], csv.clone())
            .await
    };

    let standings = compare("json").await.json();
    assert_eq!(
        each(standings["models"].as_array().unwrap(), "name"),
        json!(["exact", "half|right", "=ones"])
    );
    let pair = &standings["pairs"][0];
    assert_eq!(
        json!([pair["wilcoxon"]["p_value"], pair["wilcoxon_adjusted"], pair["mcnemar"]["only_a"]]),
        json!([0.0625, 0.1875, 5])
    );
    assert!(
        standings["friedman"]["statistic"] == 10.0
            && standings["notes"][0].as_str().unwrap().contains("0.1875")
    );
    for (format, expected) in
        [("markdown", "\n| half\\|right | 2.00 | 0.7333 |"), ("csv", "\r\n'=ones,3.00,0.3333,")]
    {
        assert!(
            String::from_utf8_lossy(&compare(format).await.body).contains(expected),
            "{format}"
        );
    }

    let losses = json!({"measure": "hamming_loss", "models": [{"name": "a", "values": [0.3, 0.2]}, {"name": "b", "values": [0.1, 0.1]}]});
    let standings = app.call("POST /v1/evaluations/comparison", losses).await.json();
    assert_eq!(
        json!([standings["models"][0]["name"], standings["pairs"][0]["mcnemar"]]),
        json!(["b", Value::Null])
    );
}
