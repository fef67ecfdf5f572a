//! The one client for downloads. The system's root certificates apply, as do `SSL_CERT_FILE` and `HTTPS_PROXY`.

use std::time::Duration;

use reqwest::blocking::Client;

/// Applies to each read, so a slow connection is fine and only a stalled one fails.
const STALL_TIMEOUT: Duration = Duration::from_secs(30);

pub fn client() -> reqwest::Result<Client> {
    // This fails only if the process already has a provider, which serves as well.
    #[expect(deprecated, reason = "sqlx uses ring too, and aws-lc is slow to build")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    Client::builder()
        .user_agent(concat!("testsift/", env!("CARGO_PKG_VERSION")))
        .timeout(STALL_TIMEOUT)
        .build()
}
