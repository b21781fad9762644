//! What the API's and git's connections share.

use std::time::{Duration, Instant};

use reqwest::Url;
use reqwest::blocking::ClientBuilder;
use second_look_core::Cancel;

use crate::server::is_loopback;
use crate::{Error, Result};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// Readies a client for `url`. It honours the proxy variables and the system's certificates, and
/// gives up when the server is silent for `timeout`.
pub(crate) fn configure(builder: ClientBuilder, url: &Url, timeout: Duration) -> ClientBuilder {
    // This fails only if the program has chosen a provider already, which then serves.
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but builds far quicker than aws-lc")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let builder = builder.connect_timeout(timeout.min(CONNECT_TIMEOUT)).timeout(timeout);
    match (is_loopback(url), url.scheme()) {
        // A proxy's loopback is not this machine's, and the proxy would see a token sent over `http`.
        (true, "http") => builder.no_proxy().tls_certs_only([]),
        (true, _) => builder.no_proxy(),
        (false, _) => builder,
    }
}

/// Sleeps, unless the work is cancelled first.
pub(crate) fn pause(length: Duration, cancel: &Cancel) -> Result<()> {
    let start = Instant::now();
    while !cancel.is_cancelled() {
        match length.checked_sub(start.elapsed()) {
            Some(left) if !left.is_zero() => std::thread::sleep(left.min(Duration::from_millis(50))),
            _ => return Ok(()),
        }
    }
    Err(Error::Cancelled)
}
