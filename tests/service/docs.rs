use std::{env, fs};

use crate::support::TestApp;

#[test]
fn openapi_yaml_matches_the_handlers() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/openapi.yaml");
    if env::var_os("UPDATE_OPENAPI").is_some() {
        fs::write(path, testsift::openapi_yaml()).unwrap();
    }
    let is_current = fs::read_to_string(path).unwrap() == testsift::openapi_yaml();
    assert!(is_current, "openapi.yaml is out of date: run UPDATE_OPENAPI=1 cargo test");
}

#[test]
fn every_schema_that_is_referred_to_is_defined() {
    let spec = testsift::openapi_yaml();
    for reference in spec.split("'#/components/schemas/").skip(1) {
        let name = reference.split('\'').next().unwrap();
        assert!(spec.contains(&format!("\n    {name}:\n")), "{name}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_docs_page_needs_no_other_host() {
    let app = TestApp::start().await;
    let text = async |path: &str| {
        let answer = app.send(&format!("GET {path}"), &[], "").await;
        assert_eq!(answer.status, 200, "{path}");
        String::from_utf8_lossy(&answer.body).into_owned()
    };
    assert_eq!(text("/openapi.yaml").await, testsift::openapi_yaml());
    assert!(!text("/docs/").await.contains("//"));
    assert!(text("/docs/swagger-initializer.js").await.contains(r#""validatorUrl": "none""#));
    assert!(!text("/docs/swagger-ui-bundle.js").await.is_empty());
}
