//! Ids and times.

use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use uuid::{Builder, Uuid};

/// When something arrived, and the id that it was given.
#[derive(Clone)]
pub struct Stamp {
    /// A UUID of version 7: it rises with time, so the log's index grows at one end.
    pub id: String,
    /// Microseconds since 1970.
    pub at: i64,
    /// Uniform from 0 to 1.
    pub lot: f64,
    pub began: Instant,
}

impl Stamp {
    pub fn new() -> Self {
        let (at, random) = (now(), Uuid::new_v4().into_bytes());
        let bits = std::array::from_fn(|place| random[place + 6]);
        let id = Builder::from_unix_timestamp_millis(at.unsigned_abs() / 1000, &bits);
        let lot = u32::from_le_bytes(std::array::from_fn(|place| random[place]));
        Self {
            id: id.into_uuid().to_string(),
            at,
            lot: f64::from(lot) / 2f64.powi(32),
            began: Instant::now(),
        }
    }
}

pub fn now() -> i64 {
    micros(
        SystemTime::now()
            .duration_since(UNIX_EPOCH)
            .unwrap_or_default(),
    )
}

pub fn micros(duration: Duration) -> i64 {
    duration.as_micros().try_into().unwrap_or(i64::MAX)
}

/// As RFC 3339, in UTC.
pub fn written(at: i64) -> String {
    let time = UNIX_EPOCH + Duration::from_micros(at.unsigned_abs());
    humantime::format_rfc3339_millis(time).to_string()
}

/// A day, or a time as RFC 3339 in UTC.
pub fn read(text: &str) -> Option<i64> {
    let time = humantime::parse_rfc3339_weak(text);
    let time = time.or_else(|_| humantime::parse_rfc3339_weak(&format!("{text}T00:00:00Z")));
    time.ok()?.duration_since(UNIX_EPOCH).ok().map(micros)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_written_and_read_in_utc() {
        assert_eq!(written(86_400_250_000), "1970-01-02T00:00:00.250Z");
        assert_eq!(read("1970-01-02T00:00:00.250Z"), Some(86_400_250_000));
        assert_eq!(read("1970-01-02"), Some(86_400_000_000));
        assert_eq!(read("1970-01-02T08:00:00+08:00"), None);
    }
}
