//! trec_eval's measures of a ranking.

use std::borrow::Cow;
use std::collections::HashSet;

use ragtrial_core::{Gold, Hit, Relevance};

/// The grades of the retrieved passages, best first, beside the example's judgements.
pub struct Ranking<'a> {
    grades: Vec<i32>,
    relevance: Cow<'a, Relevance>,
    /// For gold that is matched by span, the rank at which each piece was complete.
    found_at: Option<Vec<usize>>,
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
            relevance: Cow::Borrowed(relevance),
            found_at: None,
        }
    }

    /// Ranks the pieces of evidence in place of the chunks, so that the best ranking is the same
    /// for every chunker. A piece stands where the hits complete it, or at the next free rank.
    pub fn of_pieces(hits: &[Hit], gold: &Gold) -> Self {
        let pieces = gold.pieces.iter();
        let found = pieces.filter_map(|piece| Some((piece.found_at(hits)?, piece.grade)));
        let mut found: Vec<_> = found.collect();
        found.sort_unstable_by_key(|&(rank, grade)| (rank, -grade));
        let mut grades = Vec::new();
        for &(rank, grade) in &found {
            grades.resize(grades.len().max(rank - 1), 0);
            grades.push(grade);
        }
        let numbered = gold.pieces.iter().enumerate();
        let all = numbered.map(|(number, piece)| (number.to_string(), piece.grade));
        Self {
            grades,
            relevance: Cow::Owned(Relevance(all.collect())),
            found_at: Some(found.into_iter().map(|(rank, _)| rank).collect()),
        }
    }

    pub fn recall(&self, k: usize) -> f64 {
        let found = match &self.found_at {
            Some(ranks) => ranks.iter().filter(|&&rank| rank <= k).count() as f64,
            None => self.found(k),
        };
        share(found, self.relevance.relevant_count() as f64)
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

    /// Rank i weighs 1/i, and the ideal ranking has every relevant passage at the top.
    pub fn position_score(&self, k: usize) -> f64 {
        let weigh = |sum: f64, rank: usize| sum + 1.0 / rank as f64;
        let found = self.relevant_ranks().take_while(|&rank| rank <= k);
        let ideal = 1..=k.min(self.relevance.relevant_count());
        share(found.fold(0.0, weigh), ideal.fold(0.0, weigh))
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
