//! The cache must never show: not when it is dropped, stale or contended.

use futures_util::future::join_all;
use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed, TestRunner},
};
use serde_json::{Value, json};

use crate::support::{TestApp, each, sample_cases};

/// A call on the project `p`. Cases are the sample's texts under 25 ids, so many posts are edits.
fn call() -> impl Strategy<Value = (String, Value)> {
    let case = (0..25, prop::sample::select(sample_cases()), any::<bool>()).prop_map(
        |(id, mut case, is_partial)| {
            case["id"] = json!(id);
            case["steps"] = if is_partial { Value::Null } else { case["steps"].take() };
            case
        },
    );
    let cases = prop::collection::vec(case, 1..4).prop_map(Value::from);
    prop_oneof![
        12 => cases.clone().prop_map(|cases| ("POST cases".to_owned(), cases)),
        2 => cases.prop_map(|cases| ("POST cases?dry_run=true".to_owned(), cases)),
        4 => (0..25).prop_map(|id| (format!("DELETE cases/{id}"), Value::Null)),
        2 => (1..6_u32, 0..25_u32).prop_map(|(into, id)| (format!("POST clusters/{into}/cases"), json!({"cases": [id.to_string()]}))),
        2 => (prop::sample::select(&["confirm", "dismiss"]), 0..25_u32, 0..25_u32).prop_map(|(action, keep, other)| {
            let decision = json!({"action": action, "keep": keep.to_string(), "remove": [other.to_string()]});
            ("POST decisions".to_owned(), json!({"decisions": [decision]}))
        }),
        1 => Just(("POST cases".to_owned(), json!(sample_cases()))),
    ]
}

#[test]
fn dropping_the_cache_between_any_two_calls_changes_no_answer() {
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let (steady, forgetful) = runtime.block_on(async {
        (TestApp::start().await, TestApp::with(|config| config.cache_mb = 0).await)
    });
    let replica = runtime.block_on(forgetful.replica());

    let algorithm = prop::sample::select(&[
        "time-graph",
        "time-graph",
        "t-single-pass",
        "single-pass",
        "k-means",
    ]);
    let calls = prop::collection::vec((call(), any::<bool>(), any::<bool>()), 20..40);
    let config = Config {
        cases: 10,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 50,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&(algorithm, calls), |(algorithm, calls)| {
        runtime.block_on(async {
            for app in [&steady, &forgetful] {
                app.call("DELETE", Value::Null).await;
                app.call("PUT", json!({"algorithm": algorithm})).await.json();
            }
            for ((call, body), drops_cache, uses_replica) in calls {
                let other = if uses_replica { &replica } else { &forgetful };
                if drops_cache {
                    // With no budget, a call on any other project evicts this one.
                    other.call("GET /v1/projects/other/cases/1/why", Value::Null).await;
                }
                prop_assert_eq!(
                    steady.call(&call, body.clone()).await.body,
                    other.call(&call, body).await.body
                );
            }
            let (expected, found) =
                (steady.items("clusters").await, forgetful.items("clusters").await);
            for field in ["id", "size", "modules", "first_at", "last_at"] {
                prop_assert_eq!(each(&expected, field), each(&found, field));
            }
            for list in ["duplicates", "duplicates?list=needs_a_look"] {
                prop_assert_eq!(steady.items(list).await, forgetful.items(list).await);
            }
            let (safe, counts) = (
                steady.items("duplicates").await,
                forgetful.get("summary").await["duplicates"].take(),
            );
            let members: Vec<_> =
                safe.iter().flat_map(|group| group["remove"].as_array().unwrap()).collect();
            let expected = json!({
                "groups": safe.len(),
                "removable": members.len(),
                "confirmed": members.iter().filter(|member| member["confirmed"] == true).count(),
                "needs_a_look": steady.items("duplicates?list=needs_a_look").await.len(),
            });
            prop_assert_eq!(counts, expected);
            Ok(())
        })
    });
    outcome.unwrap();
}

#[tokio::test(flavor = "multi_thread")]
async fn racing_writers_on_two_instances_are_each_told_the_truth() {
    let app = TestApp::start().await;
    let instances = [&app, &app.replica().await];
    let cases = sample_cases();
    // Each case is posted by two writers, among bad posts.
    let writers = (0..8).map(async |writer| {
        let mut told = Vec::new();
        for (turn, case) in cases.iter().skip(writer / 2).step_by(4).enumerate() {
            let instance = instances[usize::from(writer % 3 == 0)];
            told.push(instance.post(case.clone()).await["results"][0].take());
            if turn % 4 == 0 {
                instance
                    .call("POST cases", json!({"id": "bad"}))
                    .await
                    .problem(422, "all_rejected");
            }
        }
        told
    });
    let told = join_all(writers).await.concat();

    let stored = app.items("cases").await;
    assert_eq!(stored.len(), cases.len());
    assert_eq!(told.iter().filter(|result| result["status"] == "created").count(), cases.len());
    for result in told {
        assert!(
            stored
                .iter()
                .any(|case| case["id"] == result["id"] && case["cluster"] == result["cluster"]),
            "{result}"
        );
    }
    for cluster in app.items("clusters").await {
        assert_eq!(
            cluster["size"],
            stored.iter().filter(|case| case["cluster"] == cluster["id"]).count()
        );
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_new_instance_reads_a_large_project_before_it_is_asked_to() {
    let app = TestApp::start().await;
    app.post(json!({"title": "登录"})).await;
    app.execute("UPDATE projects SET cases = 5000").await;
    app.replica().await.metric_reaches("cached_projects", 1).await;
}
