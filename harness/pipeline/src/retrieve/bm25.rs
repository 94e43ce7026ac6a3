//! BM25 as Lucene defines it, with exact lengths.
//!
//! It is written here because tantivy fixes k1 and b, rounds lengths, and is heavy to set up for
//! the ten candidates of one example.

use std::collections::HashMap;
use std::sync::Arc;

use ragtrial_core::{Hit, Passage, text};

pub struct Bm25 {
    passages: Vec<Arc<Passage>>,
    /// For each term, the passages that hold it and what it adds to their score.
    postings: HashMap<String, Vec<(u32, f32)>>,
}

impl Bm25 {
    pub fn new(passages: Vec<Arc<Passage>>, k1: f64, b: f64) -> Self {
        let mut postings: HashMap<String, Vec<(u32, f32)>> = HashMap::new();
        let mut lengths = Vec::with_capacity(passages.len());
        for (index, passage) in (0..).zip(&passages) {
            let terms = text::terms(&passage.titled_text());
            lengths.push(terms.len() as f64);
            for term in terms {
                let list = postings.entry(term).or_default();
                match list.last_mut() {
                    Some((last, count)) if *last == index => *count += 1.0,
                    _ => list.push((index, 1.0)),
                }
            }
        }
        let total = passages.len() as f64;
        let mean_length = lengths.iter().sum::<f64>() / total;
        for list in postings.values_mut() {
            let holding = list.len() as f64;
            let idf = (1.0 + (total - holding + 0.5) / (holding + 0.5)).ln();
            for (index, weight) in list {
                let count = f64::from(*weight);
                let length = lengths[*index as usize] / mean_length;
                *weight = (idf * count / (count + k1 * (1.0 - b + b * length))) as f32;
            }
        }
        Self { passages, postings }
    }

    /// The best passages that share a term with the query.
    pub fn search(&self, query: &str, top_k: usize) -> Vec<Hit> {
        self.best(
            self.scores(query)
                .filter(|(_, score)| *score > 0.0)
                .collect(),
            top_k,
        )
    }

    /// The best passages, whether or not they share a term with the query.
    pub fn rank(&self, query: &str, top_k: usize) -> Vec<Hit> {
        self.best(self.scores(query).collect(), top_k)
    }

    fn scores(&self, query: &str) -> impl Iterator<Item = (usize, f32)> + use<> {
        let mut scores = vec![0.0; self.passages.len()];
        for term in text::terms(query) {
            for &(index, weight) in self.postings.get(&term).into_iter().flatten() {
                scores[index as usize] += weight;
            }
        }
        scores.into_iter().enumerate()
    }

    fn best(&self, scored: Vec<(usize, f32)>, top_k: usize) -> Vec<Hit> {
        let scores = scored.into_iter().map(|(at, score)| (at, f64::from(score)));
        super::best(&self.passages, scores, top_k)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn index(texts: &[&str]) -> Bm25 {
        let passage = |(id, text): (usize, &&str)| Arc::new(Passage::new(id.to_string(), *text));
        Bm25::new(texts.iter().enumerate().map(passage).collect(), 0.9, 0.4)
    }

    fn ids(hits: Vec<Hit>) -> Vec<String> {
        hits.into_iter().map(|hit| hit.passage.id.clone()).collect()
    }

    #[test]
    fn a_score_follows_the_formula() {
        // One of two passages holds the term, twice in 3 terms; the mean length is 2.
        let hits = index(&["ferry ferry harbour", "bridge"]).search("ferry", 5);
        let expected = 2f64.ln() * 2.0 / (2.0 + 0.9 * (0.6 + 0.4 * 1.5));
        assert_eq!(hits.len(), 1);
        assert!((hits[0].score.unwrap() - expected).abs() < 1e-6);
    }

    #[test]
    fn a_chinese_string_without_spaces_finds_its_near_twin() {
        let index = index(&[
            "员工每年有十五天带薪年假",
            "渡轮每天早上六点出发",
            "食堂周末不营业",
        ]);
        assert_eq!(ids(index.search("员工每年有多少天年假", 1)), ["0"]);
    }

    #[test]
    fn ties_keep_the_order_of_the_passages() {
        let index = index(&["bridge", "ferry", "ferry", "ferry"]);
        assert_eq!(ids(index.search("ferry", 2)), ["1", "2"]);
        assert_eq!(ids(index.rank("ferry", 9)), ["1", "2", "3", "0"]);
    }

    #[test]
    fn no_passages_or_no_terms_give_no_hits() {
        assert!(index(&[]).search("ferry", 5).is_empty());
        assert!(index(&["", "the"]).search("the", 5).is_empty());
    }
}
