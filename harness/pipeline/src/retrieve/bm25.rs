//! BM25 as Lucene defines it, with exact lengths.
//!
//! It is written here because tantivy fixes k1 and b, rounds lengths, and is heavy to set up for
//! the ten candidates of one example.

use std::sync::Arc;

use ragtrial_core::{Passage, text};

use super::Scores;
use super::occurrences::Occurrences;

pub fn terms(passages: &[Arc<Passage>]) -> Occurrences {
    let mut all = Occurrences::default();
    for (index, passage) in (0..).zip(passages) {
        for term in text::terms(&passage.titled_text()) {
            all.add(term, index);
        }
    }
    all
}

/// It holds counts and not weights, so that arms with any k1 and b share it.
pub struct Bm25 {
    terms: Occurrences,
    /// As multiples of the mean.
    lengths: Vec<f64>,
}

impl Bm25 {
    pub fn new(terms: Occurrences, passages: usize) -> Self {
        let mut lengths = vec![0.0; passages];
        for &(index, count) in terms.0.values().flatten() {
            lengths[index as usize] += f64::from(count);
        }
        let mean = lengths.iter().sum::<f64>() / passages as f64;
        lengths.iter_mut().for_each(|length| *length /= mean);
        Self { terms, lengths }
    }

    /// The passages that share a term with the query.
    pub fn scores(&self, query: &str, k1: f64, b: f64) -> Scores {
        let total = self.lengths.len() as f64;
        let mut scores = vec![0.0_f32; self.lengths.len()];
        for list in (text::terms(query).iter()).filter_map(|term| self.terms.0.get(term)) {
            let holding = list.len() as f64;
            let idf = (1.0 + (total - holding + 0.5) / (holding + 0.5)).ln();
            for &(index, count) in list {
                let (count, length) = (f64::from(count), self.lengths[index as usize]);
                let weight = idf * count / (count + k1 * (1.0 - b + b * length));
                scores[index as usize] += weight as f32;
            }
        }
        // A filter's branch would be mispredicted for about every other passage.
        let (mut found, mut kept) = (vec![(0, 0.0); scores.len()], 0);
        for (index, score) in scores.into_iter().enumerate() {
            found[kept] = (index, f64::from(score));
            kept += usize::from(score > 0.0);
        }
        found.truncate(kept);
        found
    }
}

#[cfg(test)]
mod tests {
    use super::super::{best, passages};
    use super::*;

    fn search(texts: &[&str], query: &str, top_k: usize) -> Scores {
        let index = Bm25::new(terms(&passages(texts)), texts.len());
        best(index.scores(query, 0.9, 0.4), top_k)
    }

    #[test]
    fn a_score_follows_the_formula() {
        // One of two passages holds the term, twice in 3 terms; the mean length is 2.
        let hits = search(&["ferry ferry harbour", "bridge"], "ferry", 5);
        let expected = 2f64.ln() * 2.0 / (2.0 + 0.9 * (0.6 + 0.4 * 1.5));
        assert_eq!(hits.len(), 1);
        assert!((hits[0].1 - expected).abs() < 1e-6);
    }

    #[test]
    fn a_chinese_string_without_spaces_finds_its_near_twin() {
        let texts = [
            "渡轮每天早上六点出发",
            "员工每年有十五天带薪年假",
            "食堂周末不营业",
        ];
        assert_eq!(search(&texts, "员工每年有多少天年假", 1)[0].0, 1);
    }

    #[test]
    fn ties_keep_the_order_of_the_passages() {
        let hits = search(&["bridge", "ferry", "ferry", "ferry"], "ferry", 2);
        assert_eq!(Vec::from_iter(hits.iter().map(|hit| hit.0)), [1, 2]);
    }

    #[test]
    fn no_passages_or_no_terms_give_no_hits() {
        assert!(search(&[], "ferry", 5).is_empty());
        assert!(search(&["", "the"], "the", 5).is_empty());
    }
}
