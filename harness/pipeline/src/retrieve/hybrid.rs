//! Joins the rankings of several searches.

use std::collections::BTreeMap;

use ragtrial_core::spec::RankFusion;

use super::{Scores, best};

/// The constant of Cormack, Clarke and Büttcher (2009).
const RANK_OFFSET: f64 = 60.0;
/// How far down each ranking reciprocal rank looks, unless more passages are wanted.
const DEPTH: usize = 100;

pub struct Part {
    pub weight: f64,
    /// The score of a passage that has nothing to do with the query.
    pub floor: f64,
    pub scores: Scores,
}

pub fn fuse(parts: &[Part], fusion: RankFusion, wanted: usize) -> Scores {
    let total: f64 = parts.iter().map(|part| part.weight).sum();
    let mut fused = BTreeMap::<usize, f64>::new();
    for part in parts {
        let mut add = |passage, score| *fused.entry(passage).or_default() += score;
        match fusion {
            RankFusion::Weights => {
                let scores = part.scores.iter().map(|&(_, score)| score);
                let range = scores.fold(part.floor, f64::max) - part.floor;
                for &(passage, score) in &part.scores {
                    let scaled = match range > 0.0 {
                        true => (score - part.floor) / range,
                        false => 1.0,
                    };
                    add(passage, scaled * part.weight / total);
                }
            }
            RankFusion::ReciprocalRank => {
                for (rank, (passage, _)) in (1..).zip(best(part.scores.clone(), wanted.max(DEPTH)))
                {
                    add(passage, 1.0 / (RANK_OFFSET + f64::from(rank)));
                }
            }
        }
    }
    fused.into_iter().collect()
}

/// The share of the shorter list that two parts' best `top_k` have in common, averaged over the
/// pairs that found something. When only one part did, nothing agrees with it.
pub fn agreement(parts: &[Part], top_k: usize) -> Option<f64> {
    let found = parts.iter().filter(|part| !part.scores.is_empty());
    let tops: Vec<_> = found.map(|part| best(part.scores.clone(), top_k)).collect();
    let mut shares = Vec::new();
    for (at, one) in tops.iter().enumerate() {
        for other in &tops[at + 1..] {
            let common = one.iter().filter(|a| other.iter().any(|b| a.0 == b.0));
            shares.push(common.count() as f64 / one.len().min(other.len()) as f64);
        }
    }
    let sum = shares.iter().fold(0.0, |sum, share| sum + share);
    (parts.len() > 1).then(|| sum / shares.len().max(1) as f64)
}

#[cfg(test)]
mod tests {
    use super::super::assert_scores;
    use super::*;

    fn parts() -> [Part; 3] {
        let part = |weight, floor, scores: &[(usize, f64)]| Part {
            weight,
            floor,
            scores: scores.to_vec(),
        };
        [
            part(0.6, 0.1, &[(0, 0.9), (1, 0.5), (2, 0.1)]),
            part(0.3, 0.0, &[(1, 8.0), (2, 2.0)]),
            part(0.1, 0.0, &[(2, 3.0)]),
        ]
    }

    #[test]
    fn by_weights_each_part_is_scaled_from_its_floor_to_its_best() {
        let expected = [(0, 0.6), (1, 0.3 + 0.3), (2, 0.075 + 0.1)];
        assert_scores(&fuse(&parts(), RankFusion::Weights, 3), &expected);
        // Keyword and graph alone weigh 3 to 1.
        let expected = [(1, 0.75), (2, 0.1875 + 0.25)];
        assert_scores(&fuse(&parts()[1..], RankFusion::Weights, 3), &expected);
    }

    #[test]
    fn by_reciprocal_rank_only_the_places_count() {
        let [first, second, third] = [1.0 / 61.0, 1.0 / 62.0, 1.0 / 63.0];
        let expected = [(0, first), (1, second + first), (2, third + second + first)];
        assert_scores(&fuse(&parts(), RankFusion::ReciprocalRank, 3), &expected);
    }

    #[test]
    fn agreement_is_the_mean_overlap_of_the_parts_that_found_something() {
        // {0, 1}, {1, 2} and {2} share 1 of 2, 0 of 1 and 1 of 1.
        let mut parts = parts();
        assert_eq!(agreement(&parts, 2), Some(0.5));
        assert_eq!(agreement(&parts[..1], 2), None);
        parts[0].scores.clear();
        assert_eq!(agreement(&parts, 2), Some(1.0));
        assert_eq!(agreement(&parts[..2], 2), Some(0.0));
    }
}
