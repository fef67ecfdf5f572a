//! The private PostgreSQL that testsift runs when it is given no `DATABASE_URL`.
//!
//! - The server is an installed one if there is one, or else a pinned build that is fetched once.
//! - It listens only on a Unix socket in a folder that no other user can enter.
//! - It never outlives this process, even after `kill -9`, and a restart waits for its exit.
//! - If it dies, it is started again.
//! - Under root it runs as an unprivileged user, because PostgreSQL refuses to run as root.
//!
//! Everything here blocks, so call it outside the async executor.

mod account;
mod binaries;
mod cluster;
mod data_dir;
mod error;
#[cfg(feature = "fetch-postgres")]
mod fetch;
mod folders;
mod keeper;
mod log;
mod socket;
mod supervisor;

use std::env;
use std::path::{Path, PathBuf};

use sqlx::postgres::{PgConnectOptions, PgSslMode};

use self::account::Account;
use self::binaries::Binaries;
use self::cluster::{Cluster, SUPERUSER};
use self::data_dir::DataDir;
pub use self::error::Error;
#[cfg(feature = "fetch-postgres")]
pub use self::fetch::Error as FetchError;
pub use self::folders::{cache_dir, create_reachable, default_data_dir};
use self::keeper::Keeper;
use self::socket::Socket;
use self::supervisor::Supervisor;

/// A running server. Dropping it shuts the server down and waits for the exit.
#[derive(Debug)]
pub struct PrivatePostgres {
    _keeper: Keeper,
    socket_dir: PathBuf,
    bin_dir: PathBuf,
}

impl PrivatePostgres {
    /// Starts a server on `data_dir`, which is created if need be, and returns once it accepts
    /// connections.
    pub fn start(data_dir: &Path) -> Result<Self, Error> {
        if env::var_os("PGOPTIONS").is_some() {
            tracing::warn!("PGOPTIONS is set, and applies to the private PostgreSQL too");
        }

        let data_dir = DataDir::lock(data_dir)?;
        let cluster = Cluster::within(&data_dir);
        let account = Account::for_cluster(cluster.path())?;
        account.ensure_reaches(data_dir.path())?;

        let major = cluster.major_version()?;
        let binaries = Binaries::obtain(major, &account)?;
        if major.is_none() {
            cluster.create(&binaries, &account)?;
        }

        let socket = Socket::for_cluster(cluster.path(), &account)?;
        let (socket_dir, bin_dir) = (socket.dir().to_owned(), binaries.dir().to_owned());
        let (version, folder) = (binaries.major_version(), data_dir.path().display().to_string());
        // The folder's lock and the socket's folder last as long as this does.
        let keeper = Keeper::new(move || {
            let cluster = Cluster::within(&data_dir);
            let mut server = Supervisor::spawn(&data_dir, &cluster, &socket, &binaries, &account)?;
            server.wait_until_ready(&cluster, &socket, data_dir.log())?;
            Ok(server)
        })?;
        tracing::info!(version, data_dir = folder, "started a private PostgreSQL");

        Ok(Self { _keeper: keeper, socket_dir, bin_dir })
    }

    /// Connects the superuser to the database `postgres`.
    ///
    /// The `PG*` variables cannot redirect the connection. Only the session settings in
    /// `PGOPTIONS` still apply, because sqlx has no way to clear them.
    #[must_use]
    pub fn connect_options(&self) -> PgConnectOptions {
        PgConnectOptions::new_without_pgpass()
            .socket(&self.socket_dir)
            .port(Socket::NUMBER)
            .ssl_mode(PgSslMode::Disable)
            .username(SUPERUSER)
            .database("postgres")
            .application_name("testsift")
    }

    /// The folder of the server's programs, such as `pgbench` and `pg_dump`.
    #[must_use]
    pub fn bin_dir(&self) -> &Path {
        &self.bin_dir
    }
}
