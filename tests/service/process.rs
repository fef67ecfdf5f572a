//! The binary as an operator meets it.

use std::process::Command;

use sqlx::{Connection, PgConnection};

use crate::support::{Client, Process, SAMPLE, new_database};

#[test]
fn it_refuses_to_start_unsafely_and_says_why() {
    for (arguments, cause) in [
        (&["--listen", "0.0.0.0:0"][..], "TESTSIFT_ADMIN_KEY"),
        (&["--listen", "0.0.0.0:0", "--admin-key", ""], "a key is"),
        (
            &[
                "--listen",
                "127.0.0.1:0",
                "--database-url",
                "postgres://u:hunter2@localhost/d?host=/nowhere",
            ],
            "cannot connect",
        ),
    ] {
        let output = Process::command().args(arguments).output().unwrap();
        let log = String::from_utf8_lossy(&output.stderr);
        assert!(
            !output.status.success() && log.contains(cause) && !log.contains("hunter2"),
            "{log}"
        );
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn sigterm_lets_a_write_finish_and_a_restart_finds_it() {
    let url = new_database().await;
    let mut service = Process::start(&url);
    let mut client = Client::connect(service.address).await;
    client.send("PUT /v1/projects/p", &[], "{}").await.json();

    // Holding the project's lock keeps the upload under way until the signal has been taken.
    let mut holder = PgConnection::connect(&url).await.unwrap();
    sqlx::raw_sql("BEGIN; SELECT FROM projects FOR UPDATE").execute(&mut holder).await.unwrap();
    let upload =
        tokio::spawn(async move { client.send("POST /v1/projects/p/cases", &[], SAMPLE).await });
    let is_awaited =
        "SELECT FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY(pg_blocking_pids(pid))";
    while sqlx::query(is_awaited).fetch_optional(&mut holder).await.unwrap().is_none() {}
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -TERM {}", service.child.id())])
            .status()
            .unwrap()
            .success()
    );
    while tokio::net::TcpStream::connect(service.address).await.is_ok() {}
    holder.close().await.unwrap();

    assert_eq!(upload.await.unwrap().json()["created"], 62);
    assert!(service.child.wait().unwrap().success());
    let restarted = Process::start(&url);
    let again = Client::connect(restarted.address)
        .await
        .send("POST /v1/projects/p/cases", &[], SAMPLE)
        .await;
    assert_eq!(again.json()["unchanged"], 62);
}
