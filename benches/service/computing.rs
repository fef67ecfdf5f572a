//! The endpoints that need no project, on generated inputs of two sizes.

use rand::{RngExt, rngs::Xoshiro256PlusPlus as Random};
use serde_json::{Value, json};

use crate::{
    corpus::Corpus,
    rig::{Rig, Table},
};

const LABELS: usize = 10;

pub async fn measure(rig: &mut Rig, mut corpus: Corpus) {
    let mut table = Table::default();
    for size in [100, 10_000, 100_000] {
        rig.restart().await;
        orders(rig, &mut corpus.random, size / 10).await;
        evaluations(rig, &mut corpus.random, size).await;
        reviews(rig, &mut corpus, size).await;
        table.add_column(format!("n = {size}"), rig.take_figures());
    }
    print!("{table}");
}

/// Layered, as real code is: a few dependencies point up, and not far.
async fn orders(rig: &mut Rig, random: &mut Random, size: usize) {
    let classes: Vec<_> = (0..size).map(|class| format!("C{class}")).collect();
    let dependency = |at: usize| {
        let from = 1 + at % (size - 1);
        let to = if random.random_bool(0.05) {
            (from + random.random_range(1..20)).min(size - 1)
        } else {
            from - random.random_range(1..=from.min(50))
        };
        let [attributes, methods] = [5, 10].map(|most| random.random_range(0..most));
        json!({"from": classes[from], "to": classes[to], "kind": "association", "attributes": attributes, "methods": methods})
    };
    let dependencies: Value = (0..5 * size).map(dependency).collect();
    let mut graph = json!({"classes": classes, "dependencies": dependencies});
    rig.again("solve the order of n/10 classes", "POST /v1/orders/solve", graph.to_string()).await;
    graph["order"] = json!(classes);
    rig.again("score an order of them", "POST /v1/orders/score", graph.to_string()).await;
}

async fn evaluations(rig: &mut Rig, random: &mut Random, size: usize) {
    let mut rows = |cell: fn(f64) -> Value| -> Value {
        let mut row = || (0..LABELS).map(|_| cell(random.random())).collect::<Value>();
        (0..size).map(|_| row()).collect()
    };
    let (flag, score) = (|draw| json!(u8::from(draw < 0.3)), |draw| json!(draw));
    let (truth, groups) = (rows(flag), (0..size).map(|n| n % 10).collect::<Value>());
    let scored = json!({"truth": truth, "scores": rows(score)});
    let models: Value =
        (0..3).map(|n| json!({"name": n.to_string(), "predicted": rows(flag)})).collect();
    let [a, b] = [(); 2].map(|()| (0..size).map(|_| random.random::<f64>()).collect::<Value>());
    for (name, path, body) in [
        ("evaluate n samples of 10 scores", "classification", scored),
        (
            "compare three models on them",
            "comparison",
            json!({"truth": truth, "groups": groups, "models": models}),
        ),
        ("Wilcoxon on n pairs", "wilcoxon", json!({"a": a, "b": b})),
        ("split n samples", "splits", json!({"groups": groups})),
    ] {
        rig.again(name, &format!("POST /v1/evaluations/{path}"), body.to_string()).await;
    }
}

/// The cases' titles stand in for comments.
async fn reviews(rig: &mut Rig, corpus: &mut Corpus, size: usize) {
    let titles: Vec<_> = (0..size).map(|_| corpus.next()["title"].take()).collect();
    let grading = |model| json!({"comments": titles, "model": model}).to_string();
    let first = r#"{"comments": ["Why is this needed?"]}"#;
    rig.once("first grade after a restart", "POST /v1/reviews/grades", first).await;
    rig.again("grade n comments", "POST /v1/reviews/grades", grading("built-in")).await;

    let example = |title: &Value| {
        let length = title.to_string().len();
        json!({"text": title, "labels": {"long": u8::from(length > 50), "even": length % 2}})
    };
    let training = json!({"examples": titles.iter().map(example).collect::<Value>()}).to_string();
    rig.once("train on n comments", "PUT /v1/reviews/models/bench", training.clone()).await;
    rig.once("cross-validate that", "POST /v1/reviews/cross-validations", training).await;
    rig.again("grade with that model", "POST /v1/reviews/grades", grading("bench")).await;
    let cases = corpus.lines(size);
    rig.once("the paper's experiment on n cases", "POST /v1/experiments", cases).await;
}
