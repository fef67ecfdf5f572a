use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::support::{Client, TestApp};

#[tokio::test(flavor = "multi_thread")]
async fn every_refusal_is_a_problem_that_names_its_cause() {
    let app = TestApp::start().await;
    app.post(json!({"id": 1, "title": "登录"})).await;
    let refusals: [(&str, &[u8], u16, &str, &str); _] = [
        ("POST cases", b"[{\"title\": \"a\"},\n{title}]", 400, "malformed_json", "line 2"),
        ("POST cases", b"{\"title\": \"a\0\"}", 400, "malformed_json", "control character"),
        ("POST cases", b"", 400, "malformed_json", "empty"),
        ("POST cases", b"{\"title\": \"\xb5\xc7\xc2\xbc\"}", 400, "not_utf8", "line 1"),
        ("POST cases?dryrun=true", b"{}", 400, "invalid_option", "dryrun"),
        ("DELETE cases/1?dry_run=true", b"", 400, "invalid_option", "dry_run"),
        ("GET cases?limit=1001", b"", 400, "invalid_option", "limit"),
        ("GET cases?created_from=2023-02-29", b"", 400, "invalid_option", "created_from"),
        ("GET cases?q=%00", b"", 400, "invalid_url", "NUL"),
        ("GET cases/%00", b"", 400, "invalid_url", "NUL"),
        ("GET cases/%FF", b"", 400, "invalid_path", "UTF-8"),
        ("GET cases?cursor=abc", b"", 400, "invalid_cursor", "cursor"),
        ("GET clusters?sort=name", b"", 400, "invalid_option", "sort"),
        ("GET clusters/x", b"", 400, "invalid_path", "cluster"),
        ("GET clusters/4294967295", b"", 404, "no_such_cluster", "4294967295"),
        ("PUT", b"{", 400, "malformed_json", "line 1"),
        ("PUT", b"[]", 422, "invalid_body", "map"),
        ("PUT /v1/projects/a%2Fb", b"{}", 400, "invalid_path", "slash"),
        ("GET /v1/projects/nobody/cases", b"", 404, "no_such_project", "nobody"),
        ("GET /v1/jobs/1", b"", 404, "no_such_job", "`1`"),
        ("GET /v2", b"", 404, "no_such_route", "/v2"),
        ("PUT clusters", b"", 405, "method_not_allowed", "Allow"),
    ];
    for (call, body, status, code, cause) in refusals {
        let detail = app.send(call, &[], body).await.problem(status, code);
        assert!(detail.contains(cause), "{call}: {detail}");
    }
    app.send("POST cases", &[], "{}".repeat(250_001)).await.problem(413, "too_many_cases");
    assert_eq!(app.items("cases").await.len(), 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_body_that_is_declared_too_large_is_refused_before_it_is_sent() {
    let app = TestApp::start().await;
    let mut stream = tokio::net::TcpStream::connect(app.address).await.unwrap();
    let head = "POST /v1/projects/p/cases HTTP/1.1\r\nhost: localhost\r\ncontent-length: 300000001\r\nexpect: 100-continue\r\n\r\n";
    stream.write_all(head.as_bytes()).await.unwrap();
    let mut status = [0; 12];
    stream.read_exact(&mut status).await.unwrap();
    assert_eq!(&status, b"HTTP/1.1 413");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_refused_body_does_not_cost_the_client_its_answer_or_connection() {
    let app = TestApp::start().await;
    let mut client = Client::connect(app.address).await;
    client
        .send("PUT /v1/projects/p", &[], vec![b' '; 20_000_000])
        .await
        .problem(413, "body_too_large");
    assert_eq!(client.send("GET /healthz", &[], "").await.status, 200);
}
