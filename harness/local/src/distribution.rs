//! From a model's scores to probabilities and to the next token.

pub struct Distribution<'a> {
    logits: &'a [f32],
    best: usize,
}

impl<'a> Distribution<'a> {
    pub fn new(logits: &'a [f32]) -> Result<Self, &'static str> {
        if !logits.iter().all(|logit| logit.is_finite()) {
            return Err("its output is not a finite number; its weights may be damaged");
        }
        let best =
            (0..logits.len()).fold(0, |best, i| if logits[i] > logits[best] { i } else { best });
        Ok(Self { logits, best })
    }

    fn weights(&self, temperature: f64) -> impl Iterator<Item = f64> {
        let highest = self.logits[self.best];
        (self.logits.iter()).map(move |logit| (f64::from(logit - highest) / temperature).exp())
    }

    /// The log-probability of any index; one that the model cannot produce has none.
    pub fn logprobs(&self) -> impl Fn(usize) -> f64 {
        let total = f64::from(self.logits[self.best]) + self.weights(1.0).sum::<f64>().ln();
        move |index| (self.logits.get(index)).map_or(f64::NEG_INFINITY, |&l| f64::from(l) - total)
    }

    /// The likeliest index at temperature 0; otherwise the one where `draw`, in 0..1, falls.
    pub fn pick(&self, temperature: f64, draw: f64) -> usize {
        if temperature == 0.0 {
            return self.best;
        }
        let weights: Vec<f64> = self.weights(temperature).collect();
        let mut left = draw * weights.iter().sum::<f64>();
        let passed = |weight: &f64| {
            left -= weight;
            left < 0.0
        };
        weights.iter().position(passed).unwrap_or(self.best)
    }

    /// The `count` likeliest indices, best first.
    pub fn top(&self, count: usize) -> Vec<usize> {
        let mut top: Vec<usize> = Vec::with_capacity(count + 1);
        for (index, &logit) in self.logits.iter().enumerate() {
            let rank = top.partition_point(|&other| self.logits[other] >= logit);
            if rank < count {
                top.insert(rank, index);
                top.truncate(count);
            }
        }
        top
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn temperature_reshapes_the_draw_but_not_the_log_probabilities() {
        let logits = [0.0, 3f32.ln()];
        let odds = Distribution::new(&logits).unwrap();
        assert!((odds.logprobs()(0) - 0.25f64.ln()).abs() < 1e-6);
        assert_eq!([0.24, 0.26].map(|draw| odds.pick(1.0, draw)), [0, 1]);
        assert_eq!([0.09, 0.11].map(|draw| odds.pick(0.5, draw)), [0, 1]);
        assert_eq!(odds.pick(0.0, 0.0), 1);
        assert_eq!(odds.top(5), [1, 0]);
    }

    #[test]
    fn a_score_that_is_not_finite_is_a_failure() {
        assert!(Distribution::new(&[0.0, f32::NAN]).is_err());
        assert!(Distribution::new(&[f32::INFINITY, 0.0]).is_err());
    }
}
