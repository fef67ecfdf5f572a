use serde_json::{Value, json};

use crate::support::{Answer, TestApp, each};

const ADMIN: &str = "s3cret";
const CASE: &str = r#"{"id": "1", "title": "登录"}"#;

async fn call(app: &TestApp, key: &str, call: &str, body: &str) -> Answer {
    app.send(call, &[("authorization", &format!("Bearer {key}"))], body.to_owned()).await
}

/// A service with a case in each of the projects `p` and `other`.
async fn start() -> TestApp {
    let app = TestApp::with(|config| config.admin_key = ADMIN.parse().ok()).await;
    for post in ["POST cases", "POST /v1/projects/other/cases"] {
        call(&app, ADMIN, post, CASE).await.json();
    }
    app
}

async fn key(app: &TestApp, access: &str) -> String {
    let made =
        call(app, ADMIN, "POST /v1/keys", &json!({"project": "p", "access": access}).to_string())
            .await
            .json();
    made["key"].as_str().unwrap().to_owned()
}

/// Each method and path under `/v1` in the API's description.
fn operations() -> Vec<(String, String)> {
    let (mut operations, mut path) = (Vec::new(), "");
    let spec = testsift::openapi_yaml();
    for line in spec
        .lines()
        .take_while(|&line| line != "components:")
        .filter_map(|line| line.strip_suffix(':'))
    {
        if line.starts_with("  /") {
            path = line.trim();
        } else if let Some(method @ ("get" | "put" | "post" | "patch" | "delete")) =
            line.strip_prefix("    ")
        {
            operations
                .extend(path.starts_with("/v1").then(|| (method.to_uppercase(), path.to_owned())));
        }
    }
    operations
}

#[tokio::test(flavor = "multi_thread")]
async fn on_no_route_does_a_key_reach_another_project_or_job_or_change_what_is_shared() {
    let app = start().await;
    let (writer, reader) = (key(&app, "write").await, key(&app, "read").await);
    let job =
        call(&app, &key(&app, "write").await, "POST regroup?dry_run=true", "").await.json()["id"]
            .take();
    let mut allowed = Vec::new();
    assert!(operations().len() > 50);
    for (method, route) in operations() {
        let at = |project| {
            let path = route.replace("{project}", project).replace("{job}", job.as_str().unwrap());
            let parts: Vec<_> = path
                .split('/')
                .map(|part| if part.starts_with('{') { "1" } else { part })
                .collect();
            format!("{method} {}", parts.join("/"))
        };
        let answer = call(&app, &writer, &at("other"), CASE).await;
        if route.contains("{project}") {
            answer.problem(403, "forbidden");
            let is_refused = call(&app, &reader, &at("p"), CASE).await.status == 403;
            let only_reads = method == "GET"
                || ["matches", "tokens", "experiments"].iter().any(|end| route.ends_with(end));
            assert_eq!(is_refused, !only_reads, "{method} {route}");
        } else if route.contains("{job}") {
            answer.problem(404, "no_such_job");
        } else if answer.status != 403
            && !route.starts_with("/v1/orders")
            && !route.starts_with("/v1/evaluations")
        {
            allowed.push(format!("{method} {route}"));
        }
    }
    allowed.sort();
    let harmless = [
        "GET /v1/projects",
        "GET /v1/reviews/grade-table",
        "GET /v1/reviews/models",
        "POST /v1/experiments",
        "POST /v1/reviews/grades",
    ];
    assert_eq!(allowed, harmless);
    assert_eq!(
        each(
            call(&app, &reader, "GET /v1/projects", "").await.json()["items"].as_array().unwrap(),
            "name"
        ),
        json!(["p"])
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_key_works_until_it_is_revoked_or_its_project_deleted() {
    let app = start().await;
    let (first, second, replica) =
        (key(&app, "write").await, key(&app, "read").await, app.replica().await);
    call(&replica, &first, "POST cases", r#"{"title": "注册"}"#).await.json();
    let job = call(&app, &first, "POST regroup", "").await.json();
    for key in [&first, ADMIN] {
        call(&replica, key, &format!("GET /v1/jobs/{}", job["id"].as_str().unwrap()), "")
            .await
            .json();
    }
    call(&app, &first, "DELETE", "").await.problem(403, "forbidden");
    let stored: Vec<String> =
        sqlx::query_scalar("SELECT keys::text || encode(hash, 'escape') FROM keys")
            .fetch_all(&mut app.database().await)
            .await
            .unwrap();
    assert!(stored.len() == 2 && !stored.concat().contains(&first));

    call(&app, ADMIN, "DELETE /v1/keys/1", "").await.json();
    call(&replica, &first, "GET cases", "").await.problem(401, "unauthorized");
    call(&replica, &second, "GET cases", "").await.json();
    call(&app, ADMIN, "DELETE", "").await.json();
    call(&replica, &second, "GET cases", "").await.problem(401, "unauthorized");
    assert_eq!(call(&app, ADMIN, "GET /v1/keys", "").await.json()["items"], Value::Array(vec![]));
}

#[tokio::test(flavor = "multi_thread")]
async fn keys_need_an_admin_key() {
    let app = TestApp::start().await;
    app.call("POST /v1/keys", json!({"project": "p", "access": "read"}))
        .await
        .problem(422, "no_admin_key");
}
