//! Recall at every depth of the ranking.

use std::collections::BTreeMap;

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
    // Gold that is matched by span goes by trial and rank, since one passage may hold several.
    let mut pieces = BTreeMap::new();
    let (mut trial, mut depth, mut any_relevance) = (0, 0, false);
    while let Some(row) = rows.next_of(&arm.name)? {
        trial = trials.find(trial, &row.example_id, row.run, rows)?;
        any_relevance |= row.relevant.is_some();
        if (1..=DEEPEST).contains(&row.rank) {
            depth = depth.max(row.rank);
            let is_gold = row.relevant == Some(true) && row.evidence_found.is_none();
            ranks[trial] |= 1 | u128::from(is_gold) << row.rank;
            if let Some(found @ 1..) = row.evidence_found {
                pieces.insert((trial, row.rank), found);
            }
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
        let by_span = pieces.range((index, 1)..=(index, k));
        let by_span: u32 = by_span.map(|(_, found)| found).sum();
        let found = by_span + (ranks[index] >> 1 & ((1 << k) - 1)).count_ones();
        counted.then(|| f64::from(found.min(relevant)) / f64::from(relevant.max(1)))
    };
    let point = |k: u32| {
        let estimate = Estimate::of_fractions(trials.question_means(|trial| recall(trial, k)))?;
        Some((k as usize, estimate))
    };
    Ok((1..=depth).filter_map(point).collect())
}
