//! The real binary as a child process.

use std::{
    io::{BufRead, BufReader},
    net::SocketAddr,
    process::{Child, Command, Stdio},
};

pub struct Process {
    pub child: Child,
    pub address: SocketAddr,
}

impl Process {
    /// The binary, with none of the caller's own settings.
    pub fn command() -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_testsift"));
        for (name, _) in std::env::vars_os() {
            if name.to_string_lossy().starts_with("TESTSIFT_")
                || name == "DATABASE_URL"
                || name == "RUST_LOG"
            {
                command.env_remove(name);
            }
        }
        command
    }

    /// Returns once it serves, on a free port.
    pub fn start(database_url: &str) -> Self {
        let mut command = Self::command();
        command.args(["--listen", "127.0.0.1:0", "--database-url", database_url]);
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        let mut log = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
        let address = log.find_map(|line| line.split_once("serving on http://")?.1.parse().ok());
        std::thread::spawn(move || log.for_each(|line| eprintln!("{line}")));
        Self { child, address: address.expect("the service starts") }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

/// A URL for one database of a private server.
pub fn database_url(server: &testsift::postgres::PrivatePostgres, database: &str) -> String {
    let socket = server.connect_options().get_socket().unwrap().display().to_string();
    format!("postgres://postgres@localhost:5432/{database}?host={socket}&sslmode=disable")
}
