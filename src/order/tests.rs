use std::{ops::ControlFlow, time::Instant};

use proptest::prelude::*;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use serde_json::{Value, json};

use super::*;
use crate::seeded;

/// From, to, kind and methods.
type Arc = (usize, usize, &'static str, u32);

fn graph(classes: usize, arcs: &[Arc]) -> Value {
    let dependency = |&(from, to, kind, methods): &Arc| json!({"from": from.to_string(), "to": to.to_string(), "kind": kind, "methods": methods});
    json!({"classes": (0..classes).map(|class| class.to_string()).collect::<Vec<_>>(),
           "dependencies": arcs.iter().map(dependency).collect::<Vec<_>>(), "weights": {"attributes": 0, "methods": 1}})
}

fn with(mut request: Value, field: &str, value: Value) -> Value {
    request[field] = value;
    request
}

fn try_solving(request: &Value, watcher: Watcher) -> Result<Value, Error> {
    let answer =
        solve(request.to_string().as_bytes(), &SolveOptions::default(), Instant::now(), watcher)?;
    Ok(serde_json::from_slice(&answer).unwrap())
}

fn solved(request: &Value) -> Value {
    try_solving(request, &|_| ControlFlow::Continue(())).unwrap()
}

fn scored(request: &Value, format: Format) -> Result<String, Error> {
    Ok(String::from_utf8(score(request.to_string().as_bytes(), format)?).unwrap())
}

/// Violations, methods and stubs.
fn rank(plan: &Value) -> [u64; 3] {
    let count = |list: &str| plan[list].as_array().unwrap().len() as u64;
    [count("violations"), plan["methods"].as_u64().unwrap(), count("stubs")]
}

/// The best `rank` of any order, by trying each set of classes as the start of one.
fn best_rank(classes: usize, arcs: &[Arc]) -> [u64; 3] {
    let mut best = vec![[u64::MAX; 3]; 1 << classes];
    best[0] = [0; 3];
    for done in 0..best.len() {
        for next in (0..classes).filter(|next| done >> next & 1 == 0) {
            let stubs =
                arcs.iter().filter(|arc| arc.0 == next && arc.1 != next && done >> arc.1 & 1 == 0);
            let rank =
                stubs.fold(best[done], |[violations, total, stubs], &(.., kind, methods)| {
                    let violated = [("composition", 1), ("inheritance", 1000)]
                        .iter()
                        .find(|it| it.0 == kind)
                        .map_or(0, |it| it.1);
                    [violations + violated, total + u64::from(methods), stubs + 1]
                });
            best[done | 1 << next] = best[done | 1 << next].min(rank);
        }
    }
    best[best.len() - 1]
}

fn tournament(classes: usize, seed: u64) -> Vec<Arc> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let pairs = (0..classes).flat_map(|a| (0..a).map(move |b| (a, b)));
    pairs
        .map(
            |(a, b)| {
                if random.random() { (a, b, "association", 1) } else { (b, a, "association", 1) }
            },
        )
        .collect()
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_solver_agrees_with_brute_force(
        arcs in prop::collection::vec((0..9_usize, 0..9_usize, 0..12, 0..5_u32), 0..45)
    ) {
        let arcs: Vec<Arc> = arcs.into_iter().map(|(from, to, kind, methods)| match kind {
            0 => (from.max(to), from.min(to), "inheritance", methods),
            1 | 2 => (from, to, "composition", methods),
            _ => (from, to, "association", methods),
        }).collect();
        let plan = solved(&graph(9, &arcs));
        prop_assert_eq!(rank(&plan), best_rank(9, &arcs));
        prop_assert!(plan["optimal"] == true && plan["lower_bound"] == plan["complexity"]);
    }
}

#[test]
fn a_fractional_programme_is_settled_by_branching() {
    // A Möbius ladder: half of each of its five rungs covers all cycles, but three arcs must go.
    let rungs = (0..5).map(|rung| (2 * rung, 2 * rung + 1, "association", 1));
    let rails = (0..5).flat_map(|rung| {
        [1, 4].map(|step| (2 * rung + 1, 2 * ((rung + step) % 5), "inheritance", 1))
    });
    let ladder: Vec<Arc> = rungs.chain(rails).collect();
    assert_eq!(rank(&solved(&graph(10, &ladder))), [0, 3, 3]);
    for seed in 0..12 {
        let arcs = tournament(12, seed);
        assert_eq!(rank(&solved(&graph(12, &arcs))), best_rank(12, &arcs));
    }
}

#[test]
fn a_stub_that_costs_nothing_is_written_only_to_break_a_cycle() {
    let rings = (0..60).map(|class| {
        (class, class / 6 * 6 + (class + 1) % 6, "dependency", u32::from(class % 2 == 0))
    });
    let chain = (6..60).map(|class| (class - 6, class, "dependency", 0));
    assert_eq!(rank(&solved(&graph(60, &rings.chain(chain).collect::<Vec<_>>()))), [0, 0, 10]);
}

#[test]
fn a_stopped_solver_gives_a_valid_order_and_bound() {
    let mut arcs = tournament(12, 1);
    arcs.extend((1..6).map(|class| (class, class - 1, "inheritance", 1)));
    let plan = try_solving(&graph(12, &arcs), &|_| ControlFlow::Break(())).unwrap();
    assert_eq!(json!([plan["optimal"], plan["violations"]]), json!([false, []]));
    assert!(plan["lower_bound"].as_f64().unwrap() <= best_rank(12, &arcs)[1] as f64);
}

#[test]
fn a_very_long_cycle_needs_one_stub() {
    let arcs: Vec<_> = (0..100_000)
        .map(|class| (class, (class + 1) % 100_000, "association", 1 + u32::from(class != 7)))
        .collect();
    let plan = solved(&with(graph(100_000, &arcs), "time_limit_ms", json!(600_000)));
    assert_eq!(
        json!([plan["optimal"], plan["stubs"][0]["from"], plan["specific_stubs"]]),
        json!([true, "7", 1])
    );
}

#[test]
fn integrated_classes_stay_at_the_front() {
    let request = graph(3, &[(0, 1, "association", 1), (1, 2, "inheritance", 2)]);
    assert_eq!(solved(&request)["order"], json!(["2", "1", "0"]));
    let plan = solved(&with(request, "integrated", json!(["1"])));
    assert_eq!(
        json!([plan["order"][0], plan["violations"][0]["to"], plan["complexity"]]),
        json!(["1", "2", 1.0])
    );
    assert_eq!(solved(&json!({}))["order"], json!([]));
}

#[test]
fn an_order_is_scored_from_lists_or_matrices() {
    let matrices = json!({"attribute_coupling": [[0, 3, 0], [4, 0, 0], [0, 0, 0]], "method_coupling": [[0, 1, 2], [0, 0, 0], [0, 0, 0]],
                          "orders": [["0", "1", "2"], ["2", "1", "0"]]});
    let answer: Value = serde_json::from_str(&scored(&matrices, Format::Json).unwrap()).unwrap();
    let [first, second] = [0, 1].map(|order| &answer["results"][order]);
    let expected = f64::midpoint(0.75 * 0.75, 0.5 * 0.5).sqrt() + 0.5_f64.sqrt();
    assert!((first["complexity"].as_f64().unwrap() - expected).abs() < 1e-12);
    assert_eq!(
        json!([first["attributes"], first["methods"], first["generic_stubs"]]),
        json!([3, 3, 2])
    );
    assert_eq!(
        json!([second["stubs"][0]["needed_at"], second["stubs"][0]["retired_at"]]),
        json!([2, 3])
    );
}

#[test]
fn dynamic_dependencies_reach_all_descendants_and_can_be_stubbed() {
    let request = graph(
        4,
        &[
            (0, 1, "aggregation", 1),
            (2, 1, "inheritance", 1),
            (3, 2, "inheritance", 1),
            (3, 0, "composition", 1),
        ],
    );
    assert_eq!(rank(&solved(&request)), [0; 3]);
    let plan = solved(&with(request, "dynamic", json!(true)));
    assert_eq!(
        json!([plan["order"], plan["stubs"][0]["dynamic"], plan["violations"]]),
        json!([["1", "2", "0", "3"], true, []])
    );
}

#[test]
fn bad_input_is_named() {
    let ring = |kind| {
        with(
            graph(3, &[(0, 1, kind, 1), (1, 0, kind, 1), (1, 2, kind, 1)]),
            "order",
            json!(["0", "1", "2"]),
        )
    };
    let fine = || ring("composition");
    assert!(scored(&fine(), Format::Json).is_ok());
    for (request, expected) in [
        (ring("inheritance"), "a cycle of inheritance: 0 → 1 → 0"),
        (with(fine(), "unbreakable", json!(["composition"])), "a cycle of composition: 0 → 1 → 0"),
        (with(fine(), "order", json!(["0", "1"])), "`order` lacks 1 of the classes, such as `2`"),
        (with(fine(), "order", json!(["0", "0"])), "`order` has `0` twice"),
        (with(fine(), "classes", json!(["0", "1"])), "`dependencies[2].to` is `2`"),
        (
            with(fine(), "dependencies", json!([{"from": "0", "to": "1", "methods": -1}])),
            "dependencies[0].methods",
        ),
        (
            with(fine(), "method_coupling", json!([[0, 0, 0], [0], []])),
            "`method_coupling[1]` has 1",
        ),
        (with(fine(), "unbrakeable", json!([])), "unbrakeable"),
    ] {
        let error = scored(&request, Format::Json).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn names_stay_text_in_tables_and_pictures() {
    let (a, b) = ("=cmd()", "B\"]\\N<x>");
    let request = json!({"classes": [a, b], "order": [a, b], "dependencies": [{"from": a, "to": b, "methods": 2}]});
    let shown = |format| scored(&request, format).unwrap();
    assert!(shown(Format::Csv).contains("\r\n1,'=cmd(),"));
    assert!(
        shown(Format::Dot)
            .contains("n2 [label=\"2. B&#34;&#93;\\\\N&#60;x&#62;\"]\n  n1 -> n2 [style=dashed")
    );
    assert!(
        shown(Format::Mermaid)
            .ends_with("n2[\"2: B#34;#93;#92;N#60;x#62;\"]\n  n1 -. stub .-> n2\n")
    );
}
