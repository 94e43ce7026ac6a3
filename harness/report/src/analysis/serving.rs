//! What it takes each arm to answer: retrieval and generation, without the judges.

use ragtrial_data::folder::CallRow;
use serde::Serialize;

/// Sums over an arm's trials, which are `None` when any part is unknown. A call counts for every
/// trial that uses it, or an arm that shares calls with an earlier one would look free.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Serving {
    pub arm: String,
    pub cost_usd: Option<f64>,
    pub latency_ms: Option<f64>,
    pub tokens: Option<f64>,
}

impl Serving {
    fn free(arm: &str) -> Self {
        Self {
            arm: arm.to_owned(),
            cost_usd: Some(0.0),
            latency_ms: Some(0.0),
            tokens: Some(0.0),
        }
    }

    /// An arm's calls lie together, so its sums are the last ones.
    pub(super) fn add(arms: &mut Vec<Self>, call: &CallRow) {
        if call.judge.is_some() || call.stage == ragtrial_core::Stage::Extract.as_str() {
            return;
        }
        let earlier = arms.pop_if(|last| last.arm == call.arm);
        let mut sums = earlier.unwrap_or_else(|| Self::free(&call.arm));
        let tokens = call.input_tokens.zip(call.output_tokens);
        for (sum, part) in [
            (&mut sums.cost_usd, call.cost_usd),
            (&mut sums.latency_ms, call.latency_ms),
            (&mut sums.tokens, tokens.map(|(a, b)| (a + b) as f64)),
        ] {
            *sum = sum.zip(part).map(|(sum, part)| sum + part);
        }
        arms.push(sums);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shared_call_counts_each_time_a_judge_never_and_an_unknown_part_spoils_the_sum() {
        let mut arms = Vec::new();
        for (arm, judge, cost_usd) in [
            ("a", None, Some(0.5)),
            ("a", Some("nli"), None),
            ("a", None, Some(0.5)),
            ("b", None, None),
            ("b", None, Some(0.5)),
        ] {
            let call = CallRow {
                arm: arm.into(),
                judge: judge.map(Into::into),
                cost_usd,
                latency_ms: Some(3.0),
                ..CallRow::default()
            };
            Serving::add(&mut arms, &call);
        }
        let sums: Vec<_> = arms.iter().map(|s| (s.cost_usd, s.latency_ms)).collect();
        assert_eq!(sums, [(Some(1.0), Some(6.0)), (None, Some(6.0))]);
    }
}
