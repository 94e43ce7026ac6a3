//! trec_eval's measures of a ranking.

use std::collections::HashSet;

use ragtrial_core::{Hit, Relevance};

/// The grades of the retrieved passages, best first, beside the example's judgements.
pub struct Ranking<'a> {
    grades: Vec<i32>,
    relevance: &'a Relevance,
}

impl<'a> Ranking<'a> {
    /// A passage that was retrieved twice holds only its first rank.
    pub fn new(hits: &[Hit], relevance: &'a Relevance) -> Self {
        let mut seen = HashSet::with_capacity(hits.len());
        let ids = hits.iter().map(|hit| hit.passage.id.as_str());
        let grades = ids
            .filter(|id| seen.insert(*id))
            .map(|id| relevance.grade(id));
        Self {
            grades: grades.collect(),
            relevance,
        }
    }

    pub fn recall(&self, k: usize) -> f64 {
        share(self.found(k), self.relevance.relevant_count() as f64)
    }

    /// Divides by `k` even when fewer passages came back.
    pub fn precision(&self, k: usize) -> f64 {
        self.found(k) / k as f64
    }

    /// The gain is the grade itself, and the ideal ranking holds every judged passage.
    pub fn ndcg(&self, k: usize) -> f64 {
        let mut ideal: Vec<i32> = self
            .relevance
            .0
            .values()
            .map(|&grade| grade.max(0))
            .collect();
        ideal.sort_unstable_by(|a, b| b.cmp(a));
        share(discounted_gain(&self.grades, k), discounted_gain(&ideal, k))
    }

    pub fn reciprocal_rank(&self) -> f64 {
        self.relevant_ranks()
            .next()
            .map_or(0.0, |rank| 1.0 / rank as f64)
    }

    /// Divides by all relevant passages, retrieved or not.
    pub fn average_precision(&self) -> f64 {
        let ranks = self.relevant_ranks().zip(1_u32..);
        let sum = ranks.fold(0.0, |sum, (rank, found)| {
            sum + f64::from(found) / rank as f64
        });
        share(sum, self.relevance.relevant_count() as f64)
    }

    fn found(&self, k: usize) -> f64 {
        self.relevant_ranks().take_while(|&rank| rank <= k).count() as f64
    }

    fn relevant_ranks(&self) -> impl Iterator<Item = usize> {
        let ranked = self.grades.iter().zip(1..);
        ranked.filter_map(|(&grade, rank)| (grade > 0).then_some(rank))
    }
}

/// trec_eval gives 0 to a query that has nothing relevant.
fn share(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { part / whole } else { 0.0 }
}

fn discounted_gain(grades: &[i32], k: usize) -> f64 {
    let ranked = grades.iter().take(k).zip(1_u32..);
    // `sum` would make an empty ranking's gain -0.
    ranked.fold(0.0, |sum, (&grade, rank)| {
        sum + f64::from(grade) / f64::from(rank + 1).log2()
    })
}
