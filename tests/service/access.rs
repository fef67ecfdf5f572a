use serde_json::Value;

use crate::support::TestApp;

#[tokio::test(flavor = "multi_thread")]
async fn without_a_key_only_direct_local_calls_are_served() {
    let app = TestApp::start().await;
    let (own, other_port) =
        (format!("http://{}", app.address), format!("http://127.0.0.1:{}", app.address.port() - 1));
    for (header, code) in [
        (("host", "evil.example"), "foreign_host"),
        (("host", "localhost.evil.example"), "foreign_host"),
        (("host", "127.0.0.1@evil.example"), "foreign_host"),
        (("origin", "https://evil.example"), "foreign_origin"),
        (("origin", &other_port), "foreign_origin"),
        (("origin", "null"), "foreign_origin"),
        (("x-forwarded-for", "127.0.0.1"), "proxied"),
        (("forwarded", "for=127.0.0.1"), "proxied"),
        (("via", "1.1 proxy"), "proxied"),
    ] {
        app.send("POST cases", &[header], r#"{"title": "a"}"#).await.problem(403, code);
    }
    for header in [("host", "LOCALHOST:1"), ("host", "[::1]"), ("origin", &own)] {
        assert_eq!(
            app.send("GET /v1/projects", &[header], "").await.json()["items"],
            Value::Array(vec![])
        );
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn with_a_key_every_v1_call_needs_it() {
    let app = TestApp::with(|config| config.admin_key = "s3cret".parse().ok()).await;
    let spec = testsift::openapi_yaml();
    let paths: Vec<_> =
        spec.lines().filter_map(|line| line.strip_prefix("  /v1")?.strip_suffix(':')).collect();
    assert!(paths.len() > 10);
    for path in paths {
        for method in ["GET", "PUT", "POST", "PATCH", "DELETE"] {
            app.send(&format!("{method} /v1{}", path.replace(['{', '}'], "")), &[], "")
                .await
                .problem(401, "unauthorized");
        }
    }
    for wrong in ["Bearer s3cre", "Bearer s3crets", "Bearer ", "Basic s3cret", "s3cret"] {
        let answer = app.send("GET /v1/projects", &[("authorization", wrong)], "").await;
        assert_eq!(answer.headers["www-authenticate"], "Bearer", "{wrong}");
    }
    let from_afar =
        [("authorization", "bearer s3cret"), ("host", "testsift.example"), ("via", "1.1 proxy")];
    assert_eq!(app.send("GET /v1/projects", &from_afar, "").await.status, 200);
    assert_eq!(app.send("GET /healthz", &[], "").await.status, 200);
}

#[tokio::test(flavor = "multi_thread")]
async fn only_listed_sites_may_call_from_a_page() {
    let listed = "https://qa.example";
    for (origins, origin, is_allowed) in [
        (vec![], listed, false),
        (vec![listed], listed, true),
        (vec![listed], "https://other.example", false),
    ] {
        let app = TestApp::with(|config| {
            config.admin_key = "s3cret".parse().ok();
            config.cors_origins = origins.iter().map(|origin| origin.parse().unwrap()).collect();
        })
        .await;
        let preflight = app
            .send(
                "OPTIONS cases",
                &[("origin", origin), ("access-control-request-method", "POST")],
                "",
            )
            .await;
        assert_eq!(preflight.headers.contains_key("access-control-allow-origin"), is_allowed);
        app.send("GET cases", &[("origin", origin)], "").await.problem(401, "unauthorized");
    }
}
