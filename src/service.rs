//! Wires the parts together and serves until told to stop.

use std::{io, net::SocketAddr, time::Duration};

use axum::serve::ListenerExt;
use rustix::net::sockopt;
use sqlx::{PgPool, postgres::PgConnectOptions};
use tokio::{
    net::{TcpListener, TcpStream},
    task::spawn_blocking,
};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::{
    Config,
    http::{self, Admission, Metrics, Parts},
    jobs::Jobs,
    models::{Encoders, Models},
    postgres::{self, PrivatePostgres},
    projects::Projects,
    store, text,
};

/// How long requests and writes may go on after the signal to stop.
const DRAIN: Duration = Duration::from_secs(25);
const CLIENT_SILENCE: Duration = Duration::from_mins(1);

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "{0} can be reached from other machines: set TESTSIFT_ADMIN_KEY, or listen on 127.0.0.1"
    )]
    KeyNeeded(SocketAddr),
    #[error("cannot listen on {0}")]
    Listen(SocketAddr, #[source] io::Error),
    #[error("DATABASE_URL is not a PostgreSQL URL like postgres://user:password@host/database")]
    DatabaseUrl(#[source] sqlx::Error),
    #[error(transparent)]
    PrivatePostgres(#[from] postgres::Error),
    #[error(transparent)]
    Database(#[from] store::ConnectError),
    #[error("starting failed unexpectedly")]
    Panicked(#[from] tokio::task::JoinError),
}

/// A service that is ready to serve. It needs tokio's multi-threaded runtime.
pub struct Service {
    config: Config,
    listener: TcpListener,
    db: PgPool,
    private_postgres: Option<PrivatePostgres>,
}

impl Service {
    /// Binds the address, starts or reaches the database, and migrates it.
    pub async fn start(mut config: Config) -> Result<Self, Error> {
        let listen = config.listen;
        if config.admin_key.is_none() && !listen.ip().is_loopback() {
            return Err(Error::KeyNeeded(listen));
        }
        let listener =
            TcpListener::bind(listen).await.map_err(|error| Error::Listen(listen, error))?;
        config.listen = listener.local_addr().map_err(|error| Error::Listen(listen, error))?;

        let dictionaries = spawn_blocking(text::warm_up);
        let (options, private_postgres) = database(&config).await?;
        let db = store::connect(options).await?;
        dictionaries.await?;
        Ok(Self { config, listener, db, private_postgres })
    }

    pub fn address(&self) -> SocketAddr {
        self.config.listen
    }

    /// Serves until `shutdown`, and then finishes the requests and writes that are under way.
    pub async fn serve(self, shutdown: CancellationToken) {
        let tasks = TaskTracker::new();
        let projects = Projects::new(
            self.db.clone(),
            self.config.cache_mb as usize * 1_000_000,
            tasks.clone(),
        );
        let models =
            Models::new(self.db.clone(), Encoders::new(&self.config.encoders, self.config.hub));
        let jobs = Jobs::new(projects.clone(), models.clone());
        jobs.start(&tasks, &shutdown);
        let (warming, stop) = (projects.clone(), shutdown.clone());
        tokio::spawn(stop.run_until_cancelled_owned(async move {
            warming.warm_up().await.inspect_err(|error| tracing::warn!(%error, "cannot read ahead"))
        }));
        let parts = Parts {
            projects,
            models,
            jobs,
            admin_key: self.config.admin_key,
            admission: Admission::new(self.config.bodies_mb as usize * 1_000_000),
            metrics: Metrics::default(),
        };
        let router = http::router(parts.into(), self.config.cors_origins);
        let listener = self.listener.tap_io(|connection| drop(tune(connection)));
        let server = axum::serve(listener, router)
            .with_graceful_shutdown(shutdown.clone().cancelled_owned());
        tasks.spawn(server.into_future());
        tracing::info!("serving on http://{}", self.config.listen);

        shutdown.cancelled().await;
        tasks.close();
        let drained = async {
            tasks.wait().await;
            self.db.close().await;
        };
        if tokio::time::timeout(DRAIN, drained).await.is_err() {
            tracing::warn!("stopping with requests still under way; none of them was acknowledged");
        }
        tokio::task::block_in_place(|| drop(self.private_postgres));
    }
}

fn tune(connection: &TcpStream) -> io::Result<()> {
    // Without it, a small answer can wait 40 ms for an acknowledgement.
    connection.set_nodelay(true)?;
    // A client that has vanished, or that stops reading its answer, must not hold memory for good.
    sockopt::set_socket_keepalive(connection, true)?;
    sockopt::set_tcp_keepidle(connection, CLIENT_SILENCE)?;
    #[cfg(target_os = "linux")]
    sockopt::set_tcp_user_timeout(connection, 2 * CLIENT_SILENCE.as_millis() as u32)?;
    Ok(())
}

async fn database(config: &Config) -> Result<(PgConnectOptions, Option<PrivatePostgres>), Error> {
    if let Some(url) = &config.database_url {
        return Ok((url.parse().map_err(Error::DatabaseUrl)?, None));
    }
    let data_dir = config.data_dir.clone().map_or_else(postgres::default_data_dir, Ok)?;
    let server = spawn_blocking(move || PrivatePostgres::start(&data_dir)).await??;
    Ok((server.connect_options(), Some(server)))
}
