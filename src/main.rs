use std::{
    backtrace::Backtrace,
    env,
    io::{IsTerminal, stderr},
    process::ExitCode,
};

use clap::Parser;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use testsift::{Config, LogFormat, Service};
use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;
use tracing_subscriber::EnvFilter;

// An upload makes millions of small allocations on several threads.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Each connection takes one, and many systems start a process with 1024.
const OPEN_FILES: u64 = 65_536;

fn main() -> ExitCode {
    let config = Config::parse();
    start_log(config.log_format);
    let files = getrlimit(Resource::Nofile);
    let allowed = files.maximum.map_or(OPEN_FILES, |maximum| maximum.min(OPEN_FILES));
    if files.current.is_some_and(|current| current < allowed) {
        let _ = setrlimit(Resource::Nofile, Rlimit { current: Some(allowed), ..files });
    }

    if let Err(error) = run(config) {
        tracing::error!("{error:#}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn run(config: Config) -> anyhow::Result<()> {
    let runtime = tokio::runtime::Runtime::new()?;
    let outcome = runtime.block_on(serve(config));
    // Computing that outlasted the drain has nobody left to answer.
    runtime.shutdown_background();
    outcome
}

fn start_log(format: LogFormat) {
    // Why it did not start must show, even under a filter that was meant for another program.
    let wanted = env::var(EnvFilter::DEFAULT_ENV).unwrap_or_else(|_| "testsift=info".into());
    let filter = EnvFilter::new(format!("error,{wanted}"));
    // A log on a full disk must not take the request down with it.
    let log = tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_writer(stderr)
        .log_internal_errors(false);
    match format {
        LogFormat::Text => log.with_ansi(stderr().is_terminal()).init(),
        LogFormat::Json => log.json().flatten_event(true).with_span_list(false).init(),
    }
    std::panic::set_hook(Box::new(|panic| {
        tracing::error!(%panic, backtrace = %Backtrace::capture(), "a task failed");
    }));
}

async fn serve(config: Config) -> anyhow::Result<()> {
    let service = Service::start(config).await?;
    let shutdown = CancellationToken::new();
    for kind in [SignalKind::terminate(), SignalKind::interrupt()] {
        let (mut signal, shutdown) = (signal(kind)?, shutdown.clone());
        tokio::spawn(async move {
            signal.recv().await;
            tracing::info!("finishing the requests under way");
            shutdown.cancel();
        });
    }
    service.serve(shutdown).await;
    Ok(())
}
