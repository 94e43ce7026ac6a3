//! What the command's flags decide.

use std::net::SocketAddr;
use std::num::NonZeroU32;
use std::time::Duration;

use ragtrial_core::{Error, Result};

use crate::Keys;

/// Has no `Debug`, since its addresses may hold passwords.
pub struct Options {
    pub listen: SocketAddr,
    /// Without any, all requests are of one tenant.
    pub keys: Option<Keys>,
    pub acceptable_below: f64,
    /// A SQLite file, or the URL of a PostgreSQL database.
    pub database: String,
    pub retention: Option<Duration>,
    pub redis: Option<String>,
    /// Zero turns the cache off.
    pub cache_ttl: Duration,
    /// In bytes.
    pub max_body: usize,
    /// Requests a second, for each tenant.
    pub rate: Option<NonZeroU32>,
    /// How many answers may wait for the detector.
    pub queue: usize,
    pub max_wait: Duration,
    /// For the detector on one answer, and for a client to send a body or a stream's next message.
    pub timeout: Duration,
    /// The share of the answers that the detector is sure of which is reviewed all the same.
    pub spot_check: f64,
}

impl Options {
    pub(crate) fn check(&self) -> Result<()> {
        if self.keys.is_none() && !self.listen.ip().is_loopback() {
            let cause = format!(
                "other machines can reach {}, so it needs API keys",
                self.listen
            );
            return Err(Error::input(cause)
                .with_help("pass --keys FILE or set RAGTRIAL_KEYS, with TENANT=KEY for each key"));
        }
        Ok(())
    }
}
