//! Against what scikit-learn, `SciPy` and statsmodels give for seeded inputs.

use std::sync::LazyLock;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{statistics::*, *};

static ORACLE: LazyLock<Value> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../tests/metrics/oracle.json")).unwrap()
});

fn cases(section: &str) -> &'static [Value] {
    ORACLE[section].as_array().unwrap()
}

fn read<T: DeserializeOwned>(value: &Value) -> T {
    serde_json::from_value(value.clone()).unwrap()
}

fn evaluate(request: &Value) -> Value {
    json!(read::<Classification>(request).evaluate().unwrap())
}

fn of_labels(answer: &Value, field: &str) -> Value {
    answer["labels"].as_array().unwrap().iter().map(|label| label[field].clone()).collect()
}

/// `got` has all that `want` has.
#[track_caller]
fn agree(got: &Value, want: &Value, name: &Value) {
    match (got, want) {
        (Value::Array(got), Value::Array(want)) if got.len() == want.len() => {
            got.iter().zip(want).for_each(|(got, want)| agree(got, want, name));
        }
        (_, Value::Object(want)) => {
            want.iter().for_each(|(key, want)| agree(&got[key], want, &json!([name, key])));
        }
        (Value::Number(got), Value::Number(want)) => {
            let [got, want] = [got, want].map(|number| number.as_f64().unwrap());
            assert!((got - want).abs() <= 1e-8 * want.abs() + 1e-15, "{name}: {got} for {want}");
        }
        _ => assert_eq!(got, want, "{name}"),
    }
}

fn agree_on_counts(mut request: Value, want: &Value, name: &Value) {
    for (zero, table) in want["by_zero_division"].as_object().unwrap() {
        request["zero_division"] = json!(zero);
        let mut got = evaluate(&request);
        got["per_label"] = ["precision", "recall", "f1", "support"]
            .map(|field| (field, of_labels(&got, field)))
            .into_iter()
            .collect();
        got["samples"] = got["sample_mean"].take();
        agree(&got, table, &json!([name, zero]));
        if zero == "0" {
            got["cohen_kappa"] = got["kappa"].take();
            got["jaccard_zero_division_0"] = ["micro", "macro", "samples"]
                .map(|mean| (mean, got[mean]["jaccard"].clone()))
                .into_iter()
                .collect();
            for count in ["tp", "fp", "fn", "tn"] {
                got[count] = of_labels(&got, count);
            }
            got["by_zero_division"] = want["by_zero_division"].clone();
            agree(&got, want, name);
        }
    }
}

#[test]
fn counts_and_rates_are_scikit_learns() {
    for case in cases("classification") {
        let (want, name) = (&case["expected"], &case["name"]);
        let request = json!({"truth": case["y_true"], "predicted": case["y_pred"], "scores": case["y_score"], "labels": case["labels"]});
        match case["kind"].as_str().unwrap() {
            "multilabel_scores" => agree_on_counts(request, &want["ge"], name),
            "multiclass_scores" => agree_on_counts(request, &want["argmax_first"], name),
            "binary_scores" => agree(&evaluate(&request)["labels"][1]["f1"], &want["f1_ge"], name),
            _ => agree_on_counts(request, want, name),
        }
    }
}

#[test]
fn rankings_are_scikit_learns_where_they_are_defined() {
    for case in cases("classification").iter().filter(|case| case["y_score"].is_array()) {
        let got = evaluate(&json!({"truth": case["y_true"], "scores": case["y_score"]}));
        let (mut want, name, ranking) = (case["expected"].clone(), &case["name"], &got["ranking"]);
        let is_true_somewhere = |label: &Value| label["support"] != 0;
        if case["kind"] == "binary_scores" {
            let label = &got["labels"][1];
            agree(&label["roc_auc"], &want["roc_auc"], name);
            agree(
                &label["average_precision"],
                if is_true_somewhere(label) { &want["average_precision"] } else { &Value::Null },
                name,
            );
        } else if case["kind"] == "multiclass_scores" {
            let [rest, pairs] = [&ranking["roc_auc"], &ranking["roc_auc_by_pairs"]];
            let areas = json!({"ovr_macro": rest["macro"], "ovr_weighted": rest["weighted"], "ovo_macro": pairs["macro"], "ovo_weighted": pairs["weighted"]});
            agree(&areas, &want["roc_auc"], name);
            agree(
                &of_labels(&got, "average_precision"),
                &want["average_precision"]["per_label"],
                name,
            );
        } else {
            agree(&of_labels(&got, "roc_auc"), &want["roc_auc"]["per_label"], name);
            // We leave undefined labels out of a mean, where scikit-learn gives NaN or counts 0.
            let means: &[_] = if want["roc_auc"]["macro"].is_null() {
                &["micro"]
            } else {
                &["micro", "macro", "weighted"]
            };
            for (figure, mean) in
                means.iter().flat_map(|mean| [("roc_auc", mean), ("average_precision", mean)])
            {
                agree(&ranking[figure][mean], &want[figure][mean], name);
            }
            want = json!({"average_precision": want["label_ranking_average_precision"], "ranking_loss": want["label_ranking_loss"], "coverage_error": want["coverage_error"]});
            agree(&ranking["within_samples"], &want, name);
        }
    }
}

#[test]
fn signed_ranks_are_exact_with_ties_and_see_through_rounding() {
    for case in cases("wilcoxon") {
        let rounded = case["expected"].get("differences_rounded_to_12_places");
        let want = rounded.unwrap_or(&case["expected"]);
        for (side, exact) in want["exact_conditional_p"].as_object().unwrap() {
            let test = |method, correction| {
                let request = json!({"a": case["x"], "b": case["y"], "zero_method": case["zero_method"], "alternative": side, "method": method, "correction": correction});
                json!(read::<Wilcoxon>(&request).test().unwrap())
            };
            let got = test("exact", false);
            agree(&got["p_value"], exact, &case["name"]);
            if let Some(statistic) = want["auto"][side].get("statistic") {
                agree(&got["statistic"], statistic, &case["name"]);
            }
            for (method, correction) in [("asymptotic", false), ("asymptotic_corrected", true)] {
                if want[method][side]["p"].is_number() {
                    agree(
                        &test("asymptotic", correction)["p_value"],
                        &want[method][side]["p"],
                        &case["name"],
                    );
                }
            }
        }
    }
}

#[test]
fn mcnemar_friedman_and_corrections_are_those_of_statsmodels_and_scipy() {
    let test = |want: &Value| {
        if want["statistic"].is_number() {
            json!({"statistic": want["statistic"], "p_value": want["p"]})
        } else {
            Value::Null
        }
    };
    for case in cases("mcnemar") {
        let (want, table) = (&case["expected"], &case["table"]);
        let want = json!({"p_value": want["exact"]["p"], "chi_squared": test(&want["chi2"]), "corrected": test(&want["chi2_corrected"])});
        agree(&json!(McNemar::new(read(&table[0][1]), read(&table[1][0]))), &want, table);
    }
    for case in cases("friedman") {
        let (ranks, got) = friedman(&read::<Vec<_>>(&case["blocks_by_models"]));
        agree(&json!(got), &test(&case["expected"]), &case["name"]);
        if let Some(want) = case["expected"].get("mean_ranks_ascending") {
            agree(&json!(ranks), want, &case["name"]);
        }
    }
    for case in cases("holm") {
        for (method, want) in case["expected"].as_object().unwrap() {
            agree(
                &json!(read::<Correction>(&json!(method)).adjust(&read::<Vec<_>>(&case["p"]))),
                &want["adjusted"],
                &case["p"],
            );
        }
    }
}

#[test]
fn label_lists_equal_rows_and_one_column_is_one_label() {
    let rows = evaluate(
        &json!({"truth": [[1, 0], [1, 1], [0, 0]], "predicted": [[1, 0], [0, 1], [0, 1]], "labels": ["a", "b"]}),
    );
    assert_eq!(
        evaluate(&json!({"truth": [["a"], ["b", "a"], []], "predicted": [["a"], ["b"], ["b"]]})),
        rows
    );
    let lone = evaluate(&json!({"truth": [[1], [0], [0]], "scores": [[0.3], [0.2], [0.1]]}));
    assert_eq!(
        json!([lone["kind"], lone["macro"]["f1"], of_labels(&lone, "best_threshold")]),
        json!(["multi_label", 0.0, [0.3]])
    );
    assert!(lone["notes"][0].as_str().unwrap().starts_with("`0`: never predicted"));
}

#[test]
fn groups_and_resamples_give_the_spread() {
    let truth: Vec<_> = (0..400).map(|sample| sample % 2).collect();
    let predicted: Vec<_> =
        (0..400).map(|sample| if sample < 80 { 1 - sample % 2 } else { sample % 2 }).collect();
    let groups: Vec<_> = (0..400).map(|sample| sample / 200).collect();
    let request =
        json!({"truth": truth, "predicted": predicted, "groups": groups, "bootstrap": {"seed": 3}});
    let got = evaluate(&request);
    agree(
        &got["over_groups"]["zero_one_loss"],
        &json!({"mean": 0.2, "deviation": 0.08_f64.sqrt(), "max": 0.4}),
        &json!("groups"),
    );
    // Two standard errors of a share of 0.2 in 400 are 0.04.
    let [low, high]: [f64; 2] = read(&got["intervals"]["zero_one_loss"]);
    assert!((low - 0.16).abs() < 0.01 && (high - 0.24).abs() < 0.01, "{low} {high}");
    assert_eq!(evaluate(&request), got);
}

#[test]
fn folds_are_even_within_each_group() {
    let groups: Vec<_> = (0..23).map(|sample| if sample < 8 { "a" } else { "b" }).collect();
    let folds = |seed| {
        read::<Splitting>(&json!({"groups": groups, "folds": 4, "seed": seed})).folds().unwrap()
    };
    let sizes = |folds: &[usize]| {
        [0, 1, 2, 3].map(|fold| folds.iter().filter(|&&other| other == fold).count())
    };
    assert_eq!([sizes(&folds(1)[..8]), sizes(&folds(1)[8..])], [[2; 4], [4, 4, 4, 3]]);
    assert!(folds(1) == folds(1) && folds(1) != folds(2));
}
