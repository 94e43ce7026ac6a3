//! Why a request got no answer, and how long to wait before sending it again.

use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, SystemTime};

use reqwest::header::HeaderMap;

/// A server that asks for a longer pause stops the run.
pub(crate) const LONGEST_WAIT: Duration = Duration::from_secs(120);

pub(crate) struct Fault {
    pub kind: FaultKind,
    /// The server's own words: neither scrubbed nor shortened yet.
    pub cause: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FaultKind {
    /// The same request may succeed later.
    Passing,
    /// No connection could be made.
    Unreachable,
    /// The protocol has learned to word the request differently.
    Reworded,
    /// The provider's filter refused this one input.
    Filtered,
    /// The request is refused, perhaps for its content and perhaps like every other.
    Rejected,
    BadKey,
    NoQuota,
    /// The model or the address does not exist.
    NotFound,
    /// The model does not take one of the request's settings.
    Unsupported,
}

impl FaultKind {
    /// What a status means when the body says nothing more exact.
    pub fn of_status(status: u16) -> Self {
        match status {
            401 | 403 | 407 => Self::BadKey,
            402 => Self::NoQuota,
            300..=399 | 404 | 405 | 410 | 501 => Self::NotFound,
            200..=299 | 408 | 409 | 429 | 500.. => Self::Passing,
            _ => Self::Rejected,
        }
    }

    pub fn because(self, cause: impl Into<String>) -> Fault {
        Fault {
            kind: self,
            cause: cause.into(),
        }
    }
}

/// The wait that the server asks for.
pub(super) fn retry_after(headers: &HeaderMap, now: SystemTime) -> Option<Duration> {
    let header = |name: &str| headers.get(name)?.to_str().ok();
    let number = |name: &str, unit: f64| {
        Duration::try_from_secs_f64(header(name)?.parse::<f64>().ok()? * unit).ok()
    };
    let date = || {
        let read = |name| httpdate::parse_http_date(header(name)?).ok();
        // By the server's own clock where it tells it, since ours may differ.
        let wait = read("retry-after")?.duration_since(read("date").unwrap_or(now));
        Some(wait.unwrap_or_default())
    };
    number("retry-after-ms", 1e-3)
        .or_else(|| number("retry-after", 1.0))
        .or_else(date)
}

/// The server's wait, or else half a second doubling up to 8 s. Up to a quarter is added at random,
/// so that calls that failed together do not return together.
pub(crate) fn back_off(retries_so_far: u32, asked: Option<Duration>) -> Duration {
    let random = RandomState::new().hash_one(()) as f64 / u64::MAX as f64;
    let wait = asked.unwrap_or(Duration::from_millis(500 << retries_so_far.min(4)));
    wait.mul_f64(1.0 + random / 4.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_is_read_as_seconds_milliseconds_or_a_date() {
        for (name, value, milliseconds) in [
            ("retry-after", "1.5", Some(1500)),
            ("retry-after-ms", "250", Some(250)),
            ("retry-after", "Thu, 01 Jan 1970 00:00:07 GMT", Some(7000)),
            ("retry-after", "-1", None),
            ("retry-after", "NaN", None),
        ] {
            let mut headers = HeaderMap::new();
            headers.insert(name, value.parse().unwrap());
            assert_eq!(
                retry_after(&headers, SystemTime::UNIX_EPOCH),
                milliseconds.map(Duration::from_millis)
            );
        }
    }

    #[test]
    fn a_date_is_read_by_the_servers_clock() {
        for (second, seconds) in [("04", 3), ("09", 0)] {
            let date = |second| {
                format!("Thu, 01 Jan 1970 00:00:{second} GMT")
                    .parse()
                    .unwrap()
            };
            let mut headers = HeaderMap::new();
            headers.insert("retry-after", date("07"));
            headers.insert("date", date(second));
            let wait = retry_after(&headers, SystemTime::now());
            assert_eq!(wait, Some(Duration::from_secs(seconds)));
        }
    }

    #[test]
    fn the_wait_doubles_to_a_ceiling_and_is_never_less_than_asked() {
        for (retries, asked, least) in [
            (0, None, 0.5),
            (2, None, 2.0),
            (99, None, 8.0),
            (0, Some(30), 30.0),
        ] {
            let wait = back_off(retries, asked.map(Duration::from_secs)).as_secs_f64();
            assert!((least..=least * 1.25).contains(&wait), "{wait}");
        }
    }
}
