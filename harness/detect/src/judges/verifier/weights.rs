//! The fitted part of the judge, which `scripts/fit_verifier.py` writes.

use std::sync::LazyLock;

use indexmap::IndexMap;
use serde::Deserialize;

pub static WEIGHTS: LazyLock<Weights> = LazyLock::new(|| {
    serde_json::from_str(include_str!("weights.json")).expect("the fitting script wrote the file")
});

#[derive(Deserialize)]
pub struct Weights {
    pub same_script: Logistic,
    /// For evidence in another script than the claim's, where words cannot be compared.
    pub translated: Logistic,
    pub pooling: Pooling,
}

#[derive(Deserialize)]
pub struct Logistic {
    bias: f64,
    /// By signal. None is negative.
    weights: IndexMap<String, f64>,
}

impl Logistic {
    pub fn reads(&self, signal: &str) -> bool {
        self.weights.contains_key(signal)
    }

    pub fn support(&self, signals: &IndexMap<String, f64>) -> f64 {
        let terms = self.weights.iter().map(|(name, w)| w * signals[name]);
        1.0 / (1.0 + (self.bias + terms.sum::<f64>()).exp())
    }
}

/// An answer's odds of hallucination are the `power`-norm of its claims' odds. So one claim keeps
/// its own risk, the weakest counts most, and each further doubtful one adds something.
#[derive(Deserialize)]
pub struct Pooling {
    power: f64,
}

impl Pooling {
    pub fn risk(&self, supports: impl Iterator<Item = f64>) -> Option<f64> {
        let powers = supports.map(|support| (1.0 / support - 1.0).powf(self.power));
        let odds = powers
            .reduce(|sum, power| sum + power)?
            .powf(1.0 / self.power);
        Some(1.0 - 1.0 / (1.0 + odds))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odds_of_three_and_four_pool_to_five() {
        let risk = |supports: &[f64]| Pooling { power: 2.0 }.risk(supports.iter().copied());
        assert!((risk(&[0.25, 0.2]).unwrap() - 5.0 / 6.0).abs() < 1e-12);
        assert_eq!((risk(&[0.0, 1.0]), risk(&[])), (Some(1.0), None));
    }

    #[test]
    fn no_sign_of_a_fault_can_raise_the_support() {
        for model in [&WEIGHTS.same_script, &WEIGHTS.translated] {
            assert!(model.weights.values().all(|weight| *weight > 0.0));
        }
    }
}
