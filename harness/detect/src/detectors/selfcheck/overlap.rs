//! Consistency without a model: shared words and like lengths.

use std::collections::HashSet;

use super::ngram::tokens;
use crate::detectors::sampling::mean;

/// Below this overlap of the median sample, the samples have no common ground to stand out from.
const AGREEING: f64 = 0.2;

pub struct Words {
    distinct: HashSet<String>,
    count: usize,
}

impl Words {
    pub fn of(text: &str) -> Self {
        let mut words = tokens(text);
        words.retain(|word| word.starts_with(char::is_alphanumeric));
        Self {
            count: words.len(),
            distinct: words.into_iter().collect(),
        }
    }

    fn shared(&self, other: &Self) -> usize {
        self.distinct.intersection(&other.distinct).count()
    }

    fn jaccard(&self, other: &Self) -> f64 {
        let shared = self.shared(other);
        ratio(shared, self.distinct.len() + other.distinct.len() - shared)
    }

    /// The share of these words that `other` lacks.
    pub fn missing_from(&self, other: &Self) -> f64 {
        1.0 - ratio(self.shared(other), self.distinct.len())
    }
}

/// Two texts without words are alike.
fn ratio(part: usize, whole: usize) -> f64 {
    match whole {
        0 => 1.0,
        _ => part as f64 / whole as f64,
    }
}

/// The mean over all pairs of a blend of Jaccard overlap and the ratio of lengths.
pub fn consistency(texts: &[Words], length_weight: f64) -> f64 {
    let pairs = (0..texts.len()).flat_map(|a| (0..a).map(move |b| (&texts[a], &texts[b])));
    mean(pairs.map(|(a, b)| {
        let lengths = ratio(a.count.min(b.count), a.count.max(b.count));
        (1.0 - length_weight) * a.jaccard(b) + length_weight * lengths
    }))
}

/// The samples that overlap with the others less than half as much as the median one does.
pub fn outliers(samples: &[Words]) -> Vec<usize> {
    let all = 0..samples.len();
    let likeness = |at: usize| {
        let others = all.clone().filter(|&other| other != at);
        mean(others.map(|other| samples[at].jaccard(&samples[other])))
    };
    let likenesses: Vec<f64> = all.clone().map(likeness).collect();
    let mut sorted = likenesses.clone();
    sorted.sort_by(f64::total_cmp);
    let median = sorted[sorted.len() / 2];
    all.filter(|&at| median >= AGREEING && likenesses[at] < median / 2.0)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn consistency_blends_shared_words_with_length() {
        let texts = ["The ferry holds cars.", "the ferry sank"].map(Words::of);
        let expected = 0.7 * 2.0 / 5.0 + 0.3 * 3.0 / 4.0;
        assert!((consistency(&texts, 0.3) - expected).abs() < 1e-12);
    }

    #[test]
    fn a_sample_is_an_outlier_only_where_the_others_agree() {
        let odd = ["大桥于1987年通车", "食堂中午开门", "大桥1987年通车"].map(Words::of);
        assert_eq!(outliers(&odd), [1]);
        let apart = ["it is red", "it was green", "blue"].map(Words::of);
        assert!(outliers(&apart).is_empty());
    }
}
