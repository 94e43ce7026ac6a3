//! How many requests an endpoint may have in flight, learned from its replies.
//!
//! Halving at each 429, as TCP would, collapses when a server refuses requests at random. So each
//! refusal takes away one place, and an answer gives one back if it shows that the refusal was not
//! about load: it came at a load at which another request was refused. Other answers only probe.

/// Below the load that was refused, one more place is tried after this many rounds of answers.
const ROUNDS_BETWEEN_PROBES: f64 = 4.0;

/// A load is the number of requests in flight, counting the one in question.
pub(super) struct Width {
    places: f64,
    /// The most requests that were ever in flight or in line at once.
    most_wanted: usize,
    lowest_refused: usize,
}

impl Default for Width {
    fn default() -> Self {
        Self {
            places: 0.0,
            most_wanted: 0,
            lowest_refused: usize::MAX,
        }
    }
}

impl Width {
    /// New demand brings its own places, so only refusals hold a request back.
    pub fn wanted(&mut self, requests: usize) {
        let more = requests.saturating_sub(self.most_wanted);
        self.most_wanted += more;
        self.grow(more as f64);
    }

    pub fn allows(&self, load: usize) -> bool {
        load as f64 <= self.places
    }

    pub fn refused(&mut self, load: usize) {
        self.places = (self.places.floor() - 1.0).max(1.0);
        self.lowest_refused = self.lowest_refused.min(load);
    }

    pub fn answered(&mut self, load: usize) {
        match load >= self.lowest_refused {
            true => self.grow(1.0),
            false => self.probe(),
        }
    }

    pub fn probe(&mut self) {
        self.grow(1.0 / (ROUNDS_BETWEEN_PROBES * self.places.floor()));
    }

    fn grow(&mut self, places: f64) {
        self.places = (self.places + places).min(self.most_wanted as f64);
    }
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;

    use super::*;

    const WANTED: usize = 64;

    /// Plays a server that refuses at once and answers in order. Returns the mean load, and the
    /// refusals for each answer.
    fn play(width: &mut Width, mut refuses: impl FnMut(usize) -> bool) -> (f64, f64) {
        let answers = 4000;
        width.wanted(WANTED);
        let (mut in_flight, mut loads, mut refusals) = (VecDeque::new(), 0, 0);
        for _ in 0..answers {
            while in_flight.len() < WANTED && width.allows(in_flight.len() + 1) {
                let load = in_flight.len() + 1;
                if refuses(load) {
                    width.refused(load);
                    refusals += 1;
                } else {
                    in_flight.push_back(load);
                }
            }
            loads += in_flight.len();
            width.answered(in_flight.pop_front().unwrap());
        }
        let each = |count: usize| count as f64 / f64::from(answers);
        (each(loads), each(refusals))
    }

    #[test]
    fn without_refusals_nothing_is_held_back() {
        assert_eq!(play(&mut Width::default(), |_| false), (WANTED as f64, 0.0));
    }

    #[test]
    fn it_falls_to_what_the_server_takes_and_recovers_when_the_server_does() {
        for capacity in [1, 4, 20] {
            let mut width = Width::default();
            let (load, refusals) = play(&mut width, |load| load > capacity);
            assert_eq!(load, capacity as f64);
            assert!(
                refusals <= 0.25 / capacity as f64 + 0.02,
                "{capacity}: {refusals}"
            );
            assert!(play(&mut width, |_| false).0 > 0.9 * WANTED as f64);
        }
    }

    #[test]
    fn a_refusal_in_a_lull_costs_one_place_and_no_more() {
        let mut width = Width::default();
        width.wanted(2);
        width.refused(2);
        width.wanted(WANTED);
        width.refused(3);
        assert!(width.allows(WANTED - 2) && !width.allows(WANTED - 1));
    }

    #[test]
    fn refusals_at_random_do_not_make_it_collapse() {
        for mut state in 1..=20_u64 {
            let one_in_five = |_| {
                state = state
                    .wrapping_mul(6_364_136_223_846_793_005)
                    .wrapping_add(1);
                (state >> 33) % 5 == 0
            };
            let (load, _) = play(&mut Width::default(), one_in_five);
            assert!(load > 0.9 * WANTED as f64, "{load}");
        }
    }
}
