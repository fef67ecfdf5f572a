//! testsift: an HTTP service that clusters software test cases as they are written.
//!
//! The product is the binary and its HTTP API. This library exists for its tests and benchmarks, and
//! promises no stable interface. `docs/architecture.md` describes the layers; imports only point down.

// The algorithms: synchronous and seeded.
pub mod case;
pub mod cluster;
pub mod duplicates;
pub mod evaluation;
pub mod experiment;
pub mod export;
pub mod import;
pub mod order;
pub mod review;
pub mod text;
pub mod watcher;

// The service around them.
mod config;
mod cpu;
mod dashboard;
mod http;
mod https;
mod jobs;
mod keys;
mod models;
pub mod postgres;
mod projects;
mod service;
mod store;

pub use config::{Config, LogFormat};
pub use http::openapi_yaml;
pub use service::{Error, Service};

/// Property tests draw the same inputs on every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..proptest::test_runner::Config::default()
    }
}
