//! The private PostgreSQL, each test with a server and a data folder of its own.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use sqlx::{ConnectOptions, PgConnection};
use tempfile::tempdir;
use testsift::postgres::{Error, PrivatePostgres};

async fn connect(server: &PrivatePostgres) -> PgConnection {
    server.connect_options().connect().await.unwrap()
}

async fn text(server: &PrivatePostgres, query: &'static str) -> String {
    let mut connection = connect(server).await;
    let query = sqlx::query_scalar(query);
    query.fetch_one(&mut connection).await.unwrap()
}

#[tokio::test]
async fn data_survives_a_stop_and_start() {
    let dir = tempdir().unwrap();
    let server = PrivatePostgres::start(dir.path()).unwrap();
    let mut connection = connect(&server).await;
    sqlx::query("CREATE TABLE cases AS SELECT '冷启动时间' AS title")
        .execute(&mut connection)
        .await
        .unwrap();

    // The connection is still open, and must not hold up the shutdown.
    drop(server);

    let server = PrivatePostgres::start(dir.path()).unwrap();
    assert_eq!(text(&server, "SELECT title FROM cases").await, "冷启动时间");
}

#[tokio::test]
async fn a_long_path_still_gets_a_private_socket() {
    let dir = tempdir().unwrap();
    let server = PrivatePostgres::start(&dir.path().join("long name ".repeat(15))).unwrap();
    assert_eq!(text(&server, "SHOW listen_addresses").await, "");

    let socket_dir = server.connect_options().get_socket().unwrap().clone();
    let mode = socket_dir.metadata().unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o700);

    drop(server);
    assert!(!socket_dir.exists());
}

#[tokio::test]
async fn an_interrupted_first_start_is_redone() {
    let dir = tempdir().unwrap();
    let data_dir = dir.path().join("data");
    let partial = data_dir.join("postgres.partial");
    fs::create_dir_all(&partial).unwrap();
    fs::write(partial.join("PG_VERSION"), "15\n").unwrap();

    let server = PrivatePostgres::start(&data_dir).unwrap();
    assert_eq!(text(&server, "SHOW server_encoding").await, "UTF8");
}

#[test]
fn the_major_version_that_made_the_folder_is_named() {
    let dir = tempdir().unwrap();
    let cluster = dir.path().join("postgres");
    fs::create_dir(&cluster).unwrap();
    fs::write(cluster.join("PG_VERSION"), "99\n").unwrap();

    let error = PrivatePostgres::start(dir.path()).unwrap_err();
    assert!(error.to_string().contains("PostgreSQL 99"), "{error}");
}

#[test]
fn a_failed_start_quotes_the_log() {
    let dir = tempdir().unwrap();
    drop(PrivatePostgres::start(dir.path()).unwrap());
    let settings = dir.path().join("postgres/postgresql.auto.conf");
    fs::write(settings, "no_such_setting = 1\n").unwrap();

    let error = PrivatePostgres::start(dir.path()).unwrap_err();
    assert!(matches!(error, Error::Exited { .. }), "{error}");
    assert!(error.to_string().contains("no_such_setting"), "{error}");
}
