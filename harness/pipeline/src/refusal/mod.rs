//! Whether the evidence is good enough to answer from. It calls no model.

mod reading;

use ragtrial_core::manifest::JudgeFacts;
use ragtrial_core::spec::{RefusalSpec, RetrieverKind};
use ragtrial_core::{Hit, Step};
use serde_json::{Map, json};

use crate::Signals;
use reading::Reading;

const HALF_OF_BM25: f64 = 10.0;
const HALF_OF_COSINE: f64 = 0.5;

pub struct RefusalPolicy {
    spec: RefusalSpec,
    /// `None` where the search's scores have no known scale.
    half_score: Option<f64>,
    reranks_by_logit: bool,
}

#[derive(Debug, PartialEq)]
pub struct Decision {
    /// In the order of [`RefusalSpec::SIGNALS`], each from 0 to 1. Higher is better.
    signals: [Option<f64>; 6],
    /// Those that have a weight, and could not be had.
    left_out: Vec<&'static str>,
    /// `None` when there is no signal at all.
    pub confidence: Option<f64>,
    pub declines: bool,
}

impl RefusalPolicy {
    pub fn new(spec: &RefusalSpec, search: Option<RetrieverKind>, reranks_by_logit: bool) -> Self {
        // The other searches scale their scores anew for each query.
        let usual = match search {
            Some(RetrieverKind::Bm25) => Some(HALF_OF_BM25),
            Some(RetrieverKind::Dense) => Some(HALF_OF_COSINE),
            _ => None,
        };
        Self {
            spec: spec.clone(),
            half_score: spec.half_score.or(usual),
            reranks_by_logit,
        }
    }

    pub fn facts(&self) -> JudgeFacts {
        let weights = RefusalSpec::SIGNALS.into_iter().zip(self.spec.weights());
        let weights = weights.filter(|(_, weight)| *weight > 0.0);
        let own = [
            ("threshold", self.spec.threshold),
            ("wrong_cost", self.spec.wrong_cost),
        ];
        let half = self.half_score.map(|half| ("half_score", half));
        let settings = own.into_iter().chain(half).chain(weights);
        JudgeFacts {
            name: RefusalSpec::METHOD.to_owned(),
            method: "declines when the weighted mean of its signals is low".to_owned(),
            version: 1,
            settings: Map::from_iter(settings.map(|(key, value)| (key.to_owned(), json!(value)))),
            ..JudgeFacts::default()
        }
    }

    /// `hits` is `None` where the passages' text is unknown. The error is a cause of failure.
    pub fn decide(
        &self,
        question: &str,
        hits: Option<&[Hit]>,
        search: Signals,
    ) -> Result<Decision, String> {
        let weights = self.spec.weights();
        let [_, _, _, reranker, coverage, no_conflict] = weights.map(|weight| weight > 0.0);
        let reading = hits.filter(|_| coverage || no_conflict);
        let reading = reading.map(|hits| Reading::of(question, hits));
        let top = search.top_score.map(|score| score.max(0.0));
        let margin = |(margin, top): (f64, f64)| match top > 0.0 {
            true => (margin / top).clamp(0.0, 1.0),
            false => 0.0,
        };
        let reranked = search.reranker.filter(|_| reranker);
        let mut signals = [
            top.zip(self.half_score)
                .map(|(top, half)| top / (top + half)),
            search.margin.zip(top).map(margin),
            search.agreement,
            reranked.map(|score| self.relevance(score)).transpose()?,
            reading.as_ref().and_then(Reading::coverage),
            (reading.as_ref()).and_then(|read| read.has_conflict().map(|has| f64::from(!has))),
        ];
        let (mut sum, mut whole, mut left_out) = (0.0, 0.0, Vec::new());
        for ((signal, weight), name) in signals.iter_mut().zip(weights).zip(RefusalSpec::SIGNALS) {
            match *signal {
                _ if weight <= 0.0 => *signal = None,
                Some(value) => (sum, whole) = (sum + weight * value, whole + weight),
                None => left_out.push(name),
            }
        }
        let confidence = match hits {
            Some([]) => Some(0.0),
            // Rounded, so that a mean of 0.4 and 0.4 is not under a threshold of 0.4.
            _ => (whole > 0.0).then(|| (sum / whole * 1e9).round() / 1e9),
        };
        Ok(Decision {
            signals,
            left_out,
            confidence,
            declines: confidence.is_some_and(|value| value < self.spec.threshold),
        })
    }

    fn relevance(&self, score: f64) -> Result<f64, String> {
        match score {
            _ if self.reranks_by_logit => Ok(1.0 / (1.0 + (-score).exp())),
            0.0..=1.0 => Ok(score),
            _ => Err("the reranker scores outside 0 to 1; leave it out of `weights`".to_owned()),
        }
    }
}

impl Decision {
    /// The signals, those left out, and last the outcome.
    pub fn steps(&self) -> Vec<Step> {
        let step = |action, subject: Option<String>, value| Step {
            method: RefusalSpec::METHOD,
            action,
            subject,
            value,
        };
        let signals = RefusalSpec::SIGNALS.into_iter().zip(self.signals);
        let signals = signals.filter(|(_, value)| value.is_some());
        let mut steps = Vec::from_iter(signals.map(|(n, v)| step("signal", Some(n.to_owned()), v)));
        if !self.left_out.is_empty() {
            steps.push(step("left_out", Some(self.left_out.join(", ")), None));
        }
        let outcome = match self.confidence {
            None => "no_signal",
            Some(_) if self.declines => "declined",
            Some(_) => "passed",
        };
        steps.push(step(outcome, None, self.confidence));
        steps
    }
}

#[cfg(test)]
mod tests {
    use ragtrial_core::spec::SignalWeights;

    use super::*;
    use crate::generate::hits;

    fn policy(threshold: f64, weights: Option<SignalWeights>, logit: bool) -> RefusalPolicy {
        let spec = RefusalSpec {
            threshold,
            weights,
            ..RefusalSpec::default()
        };
        RefusalPolicy::new(&spec, Some(RetrieverKind::Bm25), logit)
    }

    const SEARCH: Signals = Signals {
        top_score: Some(30.0),
        margin: Some(15.0),
        agreement: None,
        reranker: None,
    };

    #[test]
    fn the_confidence_is_the_mean_of_the_signals_there_are_and_the_others_are_named() {
        let hits = hits(&["Mara Voss built the bridge."]);
        let decide = |threshold| {
            policy(threshold, None, false).decide("Who built the bridge?", Some(&hits), SEARCH)
        };
        // 30 / 40, 15 / 30 and a coverage of 1.
        let decision = decide(0.75).unwrap();
        assert_eq!(
            (decision.confidence, decision.declines),
            (Some(0.75), false)
        );
        assert_eq!(decision.left_out, ["agreement", "reranker", "no_conflict"]);
        assert!(decide(0.76).unwrap().declines);
    }

    #[test]
    fn only_the_named_weights_count_and_a_rerankers_scale_is_not_guessed() {
        let weights = Some(SignalWeights {
            margin: 1.0,
            reranker: 3.0,
            ..SignalWeights::default()
        });
        let confidence = |score, logit| {
            let search = Signals {
                reranker: Some(score),
                ..SEARCH
            };
            let decision = policy(0.5, weights, logit).decide("Who?", None, search);
            decision.map(|decision| decision.confidence)
        };
        assert_eq!(confidence(0.9, false), Ok(Some(0.8)));
        assert_eq!(confidence(0.0, true), Ok(Some(0.5)));
        assert!(confidence(4.0, false).is_err());
    }

    #[test]
    fn it_declines_without_passages_but_not_without_signals() {
        let decide = |hits| policy(0.1, None, false).decide("Who?", hits, Signals::default());
        assert!(decide(Some(&[])).unwrap().declines);
        let blind = decide(None).unwrap();
        assert_eq!((blind.confidence, blind.declines), (None, false));
    }
}
