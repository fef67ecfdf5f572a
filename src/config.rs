//! The service's settings. Each is a flag and an environment variable.

use std::{
    io,
    net::{SocketAddr, ToSocketAddrs},
    path::PathBuf,
};

use axum::http::HeaderValue;

use crate::http::AdminKey;

/// An HTTP service that clusters software test cases as they are written.
#[derive(Clone, clap::Parser)]
#[command(version)]
pub struct Config {
    /// The address to serve on. Any but a loopback address needs an admin key
    #[arg(long, env = "TESTSIFT_LISTEN", default_value = "127.0.0.1:8080", value_parser = address)]
    pub listen: SocketAddr,

    /// The PostgreSQL to use, 15 or later. Without it, a private one is run
    #[arg(long, env = "DATABASE_URL", hide_env_values = true)]
    pub database_url: Option<String>,

    /// The folder of the private PostgreSQL [default: the platform's data folder]
    #[arg(long, env = "TESTSIFT_DATA_DIR")]
    pub data_dir: Option<PathBuf>,

    /// The bearer key that every /v1 call must carry. Without it, only this machine is served
    #[arg(long, env = "TESTSIFT_ADMIN_KEY", hide_env_values = true)]
    pub admin_key: Option<AdminKey>,

    /// The sites whose pages may call, like `https://qa.example.com`. They still need a key
    #[arg(long, env = "TESTSIFT_CORS_ORIGINS", value_delimiter = ',', requires = "admin_key")]
    pub cors_origins: Vec<HeaderValue>,

    /// About how much memory to keep projects in. The least recently used are reread when needed
    #[arg(long, env = "TESTSIFT_CACHE_MB", default_value_t = 2048)]
    pub cache_mb: u32,

    /// How much memory the bodies of requests may take at once. Working on one takes several times its size
    #[arg(long, env = "TESTSIFT_BODIES_MB", default_value_t = 600)]
    pub bodies_mb: u32,

    /// How to write the log, which goes to standard error
    #[arg(long, env = "TESTSIFT_LOG_FORMAT", default_value = "text")]
    pub log_format: LogFormat,

    /// The BERTs that review models may be trained on: names on the hub, or folders that start with / or .
    #[arg(long, env = "TESTSIFT_ENCODERS", value_delimiter = ',', default_values = [
        "google-bert/bert-base-chinese",
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    ])]
    pub encoders: Vec<String>,

    /// A mirror of the Hugging Face hub
    #[arg(long, env = "HF_ENDPOINT")]
    pub hub: Option<String>,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum LogFormat {
    Text,
    /// One object a line
    Json,
}

fn address(text: &str) -> io::Result<SocketAddr> {
    let first = text.to_socket_addrs()?.next();
    first.ok_or_else(|| io::Error::other("the name has no address"))
}
