//! Samples grouped by what they mean, and the entropy of the groups.

/// Each meaning lists its samples by index, the one that opened it first.
#[derive(Default)]
pub struct Meanings(pub Vec<Vec<usize>>);

impl Meanings {
    /// Adds a sample to a meaning, or opens a new one.
    pub fn add(&mut self, sample: usize, meaning: Option<usize>) {
        match meaning {
            Some(meaning) => self.0[meaning].push(sample),
            None => self.0.push(vec![sample]),
        }
    }

    pub fn shares(&self) -> Vec<f64> {
        normalised(self.0.iter().map(|members| members.len() as f64).collect())
    }

    /// The shares when each sample weighs the exponential of its mean log-probability.
    pub fn weighted_shares(&self, logprobs: &[f64]) -> Vec<f64> {
        let highest = logprobs.iter().copied().fold(f64::MIN, f64::max);
        let weight = |&sample: &usize| (logprobs[sample] - highest).exp();
        let sums = self
            .0
            .iter()
            .map(|members| members.iter().map(weight).sum());
        normalised(sums.collect())
    }
}

fn normalised(weights: Vec<f64>) -> Vec<f64> {
    let total: f64 = weights.iter().sum();
    weights.into_iter().map(|weight| weight / total).collect()
}

/// In nats.
pub fn entropy(shares: &[f64]) -> f64 {
    let terms = shares.iter().filter(|&&p| p > 0.0).map(|p| p * p.ln());
    terms.sum::<f64>().abs()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_meaning_weighs_its_count_or_its_samples_probabilities() {
        let meanings = Meanings(vec![vec![0, 2], vec![1], vec![3]]);
        assert!((entropy(&meanings.shares()) - 1.5 * 2_f64.ln()).abs() < 1e-12);
        let shares = meanings.weighted_shares(&[0.1, 0.2, 0.1, 0.2].map(f64::ln));
        assert!((entropy(&shares) - 3_f64.ln()).abs() < 1e-12);
    }
}
