//! What a search gives back: its hits, and how sure it was.

use ragtrial_core::{Hit, Step};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Retrieved {
    /// Best first. After reranking, the scores are the reranker's.
    pub hits: Vec<Hit>,
    pub signals: Signals,
    /// What was done on the way, such as rewriting the question; they belong in the trial's.
    pub steps: Vec<Step>,
}

/// Each is `None` where this retriever, or this search, has no such figure.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Signals {
    /// The search's best score before any reranking, on that search's own scale.
    pub top_score: Option<f64>,
    /// `top_score` less the second best, even where `top_k` is 1.
    pub margin: Option<f64>,
    /// For a hybrid: the share of their best `top_k` passages that two parts have in common,
    /// averaged over the pairs of parts. From 0 to 1.
    pub agreement: Option<f64>,
    /// The reranker's best score as it gave it: a logit from a local model, and usually 0 to 1
    /// from an endpoint.
    pub reranker: Option<f64>,
}

impl Signals {
    /// The top score and the margin of hits that are in order.
    pub fn of(hits: &[Hit]) -> Self {
        let score = |rank: usize| hits.get(rank)?.score;
        Self {
            top_score: score(0),
            margin: score(0).zip(score(1)).map(|(first, second)| first - second),
            ..Self::default()
        }
    }
}
