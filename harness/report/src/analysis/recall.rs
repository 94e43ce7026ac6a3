//! Recall at every depth of the ranking.

use ragtrial_core::manifest::ArmFacts;
use ragtrial_core::{Result, Status};
use ragtrial_data::folder::RetrievedRow;

use super::Estimate;
use super::scores::Scores;
use super::stream::Stream;
use super::trials::Trials;

const DEEPEST: u32 = 100;

pub fn curve(
    arm: &ArmFacts,
    trials: &Trials,
    scores: &Scores,
    rows: &mut Stream<RetrievedRow>,
) -> Result<Vec<(usize, Estimate)>> {
    // Bit 0 says that the trial retrieved something, and bit K that rank K is relevant.
    let mut ranks = vec![0_u128; trials.all.len()];
    let (mut trial, mut depth, mut any_relevance) = (0, 0, false);
    while let Some(row) = rows.next_of(&arm.name)? {
        trial = trials.find(trial, &row.example_id, row.run, rows)?;
        any_relevance |= row.relevant.is_some();
        if (1..=DEEPEST).contains(&row.rank) {
            depth = depth.max(row.rank);
            ranks[trial] |= 1 | u128::from(row.relevant == Some(true)) << row.rank;
        }
    }
    if !any_relevance {
        return Ok(Vec::new());
    }

    // Following a retrieval metric's choice of trials keeps the curve equal to `recall@K`.
    let metric = arm.metrics.iter().find(|metric| metric.is_retrieval());
    let scored = metric.map(|&metric| scores.column(metric, None));
    let recall = |index: usize, k: u32| {
        let trial = &trials.all[index];
        let relevant = trial.n_relevant?;
        let counted = match scored {
            Some(column) => column.status(index) == Status::Ok,
            None => relevant > 0 && (ranks[index] != 0 || trial.status != Status::Failed),
        };
        let found = (ranks[index] >> 1 & ((1 << k) - 1)).count_ones();
        counted.then(|| f64::from(found.min(relevant)) / f64::from(relevant.max(1)))
    };
    let point = |k: u32| {
        let estimate = Estimate::of_fractions(trials.question_means(|trial| recall(trial, k)))?;
        Some((k as usize, estimate))
    };
    Ok((1..=depth).filter_map(point).collect())
}
