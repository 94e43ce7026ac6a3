//! Tells a model that fails every request from requests that fail for their own content.

/// So many like rejections from a model that has never answered are not about their inputs.
const LIKE_REJECTIONS_TO_STOP: u32 = 3;
/// So many requests given up in a row, for any cause, are an outage.
const FAILURES_TO_STOP: u32 = 50;

#[derive(Default)]
pub(super) struct Health {
    answered_earlier: bool,
    answered_now: bool,
    failures: u32,
    latest_rejection: String,
    like_rejections: u32,
}

impl Health {
    /// `answered_earlier` tells whether the model did so in an earlier invocation.
    pub fn new(answered_earlier: bool) -> Self {
        Self {
            answered_earlier,
            ..Self::default()
        }
    }

    pub fn answered(&mut self) {
        (self.answered_now, self.failures) = (true, 0);
    }

    pub fn failed(&mut self) {
        self.failures += 1;
    }

    pub fn rejected(&mut self, cause: &str) {
        // Words with digits are request ids and times, which differ within one error.
        let words = cause.split_whitespace();
        let gist: String = words.filter(|w| !w.contains(char::is_numeric)).collect();
        if gist != self.latest_rejection {
            (self.latest_rejection, self.like_rejections) = (gist, 0);
        }
        self.like_rejections += 1;
        self.failed();
    }

    pub fn is_hopeless(&self) -> bool {
        match (self.answered_now, self.answered_earlier) {
            (true, _) => self.failures >= FAILURES_TO_STOP,
            // Running again sends only what failed before, which may well fail again.
            (false, true) => false,
            (false, false) => {
                self.failures >= FAILURES_TO_STOP || self.like_rejections >= LIKE_REJECTIONS_TO_STOP
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_error_with_changing_request_ids_is_one_error() {
        let mut health = Health::new(false);
        for id in ["a1f", "77c", "9e0"] {
            assert!(!health.is_hopeless());
            health.rejected(&format!("account closed (request {id})"));
        }
        assert!(health.is_hopeless());
        health.answered();
        assert!(!health.is_hopeless());
    }

    #[test]
    fn an_outage_stops_the_run_but_old_failures_that_recur_do_not() {
        let mut health = Health::new(true);
        (0..100).for_each(|_| health.failed());
        assert!(!health.is_hopeless());
        health.answered();
        (0..50).for_each(|_| health.failed());
        assert!(health.is_hopeless());
    }
}
