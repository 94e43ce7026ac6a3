//! `requests_per_minute` and `tokens_per_minute`. Requests are spaced evenly, because providers
//! enforce a minute's limit over shorter spans too.

use std::time::Duration;

use ragtrial_core::spec::ModelSpec;
use ragtrial_core::text::estimate_tokens;
use serde_json::Value;

/// What the protocols call the limit on a reply, which providers count before they answer.
const REPLY_LIMITS: [&str; 2] = ["max_tokens", "max_completion_tokens"];

#[derive(Clone, Copy, Default)]
pub(super) struct Pace {
    requests: Option<u32>,
    tokens: Option<u32>,
}

impl Pace {
    /// Of the limits that the models at one endpoint state, the lowest hold.
    pub fn tighten(&mut self, spec: &ModelSpec) {
        let lower = |a: Option<u32>, b| a.into_iter().chain(b).min();
        self.requests = lower(self.requests, spec.requests_per_minute);
        self.tokens = lower(self.tokens, spec.tokens_per_minute);
    }

    /// The time that must pass between this request and the next.
    pub fn gap_after(self, body: &Value) -> Duration {
        let share = |used: u64, limit: u32| {
            Duration::from_secs_f64(60.0 * used as f64 / f64::from(limit.max(1)))
        };
        let by_requests = self.requests.map(|limit| share(1, limit));
        let by_tokens = self.tokens.map(|limit| {
            let reply = REPLY_LIMITS.iter().find_map(|name| body[name].as_u64());
            share(tokens_in(body) + reply.unwrap_or(0), limit)
        });
        by_requests.max(by_tokens).unwrap_or_default()
    }
}

fn tokens_in(value: &Value) -> u64 {
    match value {
        Value::String(text) => estimate_tokens(text) as u64,
        Value::Array(items) => items.iter().map(tokens_in).sum(),
        Value::Object(fields) => fields.values().map(tokens_in).sum(),
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_tighter_limit_sets_the_gap_and_the_reply_counts_as_tokens() {
        // 400 small letters are taken for 100 tokens.
        let body = json!({"messages": [{"content": "a".repeat(400)}], "max_tokens": 200});
        let mut pace = Pace::default();
        for (requests_per_minute, tokens_per_minute, seconds) in [
            (None, None, 0.0),
            (Some(120), None, 0.5),
            (Some(600), Some(1_000_000), 0.5),
            (None, Some(6000), 3.0),
        ] {
            pace.tighten(&ModelSpec {
                requests_per_minute,
                tokens_per_minute,
                ..ModelSpec::default()
            });
            assert_eq!(pace.gap_after(&body).as_secs_f64(), seconds);
        }
    }
}
