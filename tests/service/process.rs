//! The binary as an operator meets it.

use sqlx::{Connection, PgConnection};

use crate::support::{Client, Process, Roadblock, SAMPLE, new_database, signal};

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
    let mut roadblock = Roadblock::on_projects(PgConnection::connect(&url).await.unwrap()).await;
    let upload =
        tokio::spawn(async move { client.send("POST /v1/projects/p/cases", &[], SAMPLE).await });
    roadblock.is_reached().await;
    signal("TERM", service.child.id());
    while tokio::net::TcpStream::connect(service.address).await.is_ok() {}
    drop(roadblock);

    assert_eq!(upload.await.unwrap().json()["created"], 62);
    assert!(service.child.wait().unwrap().success());
    let restarted = Process::start(&url);
    let again = Client::connect(restarted.address)
        .await
        .send("POST /v1/projects/p/cases", &[], SAMPLE)
        .await;
    assert_eq!(again.json()["unchanged"], 62);
}
