use std::{ops::ControlFlow, sync::Arc};

use serde_json::{Value, json};

use super::*;
use crate::watcher::Watcher;

const GO_ON: Watcher = &|_| ControlFlow::Continue(());

fn graded(model: &Model, request: Value) -> Value {
    json!(
        serde_json::from_value::<Grading>(request)
            .unwrap()
            .grade(model, &GradeTable::default(), GO_ON)
            .unwrap()
    )
}

fn training(more: &Value) -> Training {
    let example = |number: usize| {
        let (topic, is_slow) = (
            ["the cache", "this query", "登录接口", "startup"][number % 4],
            number.is_multiple_of(3),
        );
        let text = format!("{topic} {} {number}", if is_slow { "is slow" } else { "has a typo" });
        json!({"text": text, "labels": {"speed": u8::from(is_slow), "never": 0}, "group": number % 2})
    };
    let mut request = more.clone();
    request["examples"] = (0..60).map(example).collect();
    serde_json::from_value(request).unwrap()
}

#[test]
fn the_built_in_model_reads_both_languages_and_only_the_reviewers_words() {
    for (comment, labels, grade) in [
        ("Could you move this helper into the utils module?", vec!["suggestion"], "good"),
        ("Why is the timeout needed here?", vec!["question"], "acceptable"),
        (
            "This leaks the handle on error. Please close it first.",
            vec!["evaluation", "suggestion"],
            "excellent",
        ),
        ("这里没有判空，会抛异常，建议先校验参数", vec!["evaluation", "suggestion"], "excellent"),
        ("> what a stupid fucking mess\nDone, thanks", vec![], "acceptable"),
        ("```\ndamn();\n```", vec![], "acceptable"),
    ] {
        let result = graded(&BUILT_IN, json!({"comments": [comment]}))["results"][0].take();
        let found: Vec<_> = result["words"].as_object().unwrap().keys().collect();
        assert_eq!(json!([found, result["grade"]]), json!([labels, grade]), "{comment}");
    }
    let rude = graded(&BUILT_IN, json!({"comments": ["this parser is Crap", "写的什么垃圾玩意"]}));
    assert_eq!(
        json!([rude["results"][0]["words"]["negative"][0], rude["summary"]["grades"]]),
        json!(["Crap", {"poor": 2}])
    );
}

#[test]
fn a_trained_model_survives_its_bytes_and_takes_a_table_of_its_own() {
    let training = training(&json!({}));
    let plan = training.plan().unwrap();
    let bytes = training.train(&plan, None, GO_ON).unwrap().to_bytes().unwrap();
    assert_eq!(training.train(&plan, None, GO_ON).unwrap().to_bytes().unwrap(), bytes);
    let model = Model::from_bytes(&bytes, plan.labels, None).unwrap();

    let mut request = json!({"comments": [{"text": "rendering is slow", "reviewer": "a"}, "rendering has a typo"]});
    let answer = graded(&model, request.clone());
    assert_eq!(
        json!([answer["summary"]["labels"], answer["results"][0]["grade"]]),
        json!([{"never": 0, "speed": 1}, Value::Null])
    );
    request["table"] =
        json!({"rules": [{"when": {"speed": 1}, "grade": "urgent"}, {"grade": "later"}]});
    assert_eq!(graded(&model, request)["by_reviewer"]["a"]["grades"], json!({"urgent": 1}));
}

#[test]
fn both_encoders_are_cross_validated_by_group() {
    let folder = tempfile::tempdir().unwrap();
    bert::write_tiny(folder.path());
    let base = Arc::new(bert::Pretrained::load(folder.path()).unwrap());
    let report = |more, base| {
        let training = training(&more);
        json!(training.cross_validate(&training.plan().unwrap(), base, GO_ON).unwrap())
    };
    let fast = report(json!({"folds": 3}), None);
    assert_eq!(json!([fast["labels"][1]["f1"], fast["groups"][1]["samples"]]), json!([1.0, 30]));
    let tuned = report(
        json!({"folds": 2, "encoder": "tiny", "bert": {"epochs": 1, "layers": 1}}),
        Some(&base),
    );
    assert_eq!(json!([tuned["samples"], tuned["labels"][1]["support"]]), json!([60, 20]));
}
