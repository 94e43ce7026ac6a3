//! The settings that every HTTP client shares.

use std::sync::Once;
use std::time::Duration;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// Must come before any use of TLS.
pub fn choose_cryptography() {
    static CRYPTOGRAPHY: Once = Once::new();
    CRYPTOGRAPHY.call_once(|| {
        // This fails only when the program that embeds us chose a provider, which serves as well.
        #[allow(
            deprecated,
            reason = "ring has no post-quantum key exchange, but builds fast"
        )]
        let _ = rustls::crypto::ring::default_provider().install_default();
    });
}

/// A client that trusts the system's certificates and honours the proxy variables.
pub fn client_builder() -> reqwest::ClientBuilder {
    choose_cryptography();
    reqwest::Client::builder()
        .user_agent(concat!("ragtrial/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(CONNECT_TIMEOUT)
}
