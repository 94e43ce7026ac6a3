//! Tokens, cost and latency. Of each call only its key's hash and its latency stay in memory.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};

use ragtrial_core::Result;
use ragtrial_data::folder::{CallRow, Row, RunFolder, UsageRow};
use serde::Serialize;

use super::Serving;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Usage {
    /// In the order of first use. A call counts in the first row that uses it, so rows add up.
    pub rows: Vec<UsageRow>,
    /// Where the costs came from, as `calls.priced_by` has it.
    pub price_sources: BTreeSet<String>,
    /// For each arm that calls a model or a system to answer.
    pub serving: Vec<Serving>,
}

impl Usage {
    pub fn read(folder: &RunFolder) -> Result<Self> {
        match folder.table_path(CallRow::TABLE).exists() {
            true => Self::of(folder.rows()?),
            false => Ok(Self::default()),
        }
    }

    fn of(calls: impl Iterator<Item = Result<CallRow>>) -> Result<Self> {
        let (mut usage, mut latencies) = (Self::default(), Vec::<Vec<f64>>::new());
        let (hasher, mut first_users, mut shared) =
            (RandomState::new(), HashMap::new(), HashSet::new());
        for call in diagnoses_last(calls) {
            let call = call?;
            if !is_diagnosing(&call) {
                Serving::add(&mut usage.serving, &call);
            }
            let (at, key) = (usage.row_of(&call), hasher.hash_one(&call.key));
            let row = &mut usage.rows[at];
            match first_users.get(&key) {
                None => {
                    first_users.insert(key, at);
                    add(row, &call);
                    usage.price_sources.extend(call.priced_by);
                }
                Some(&first) if first != at && shared.insert((key, at)) => row.n_shared += 1,
                Some(_) => continue,
            }
            latencies.resize_with(usage.rows.len(), Vec::new);
            latencies[at].extend(call.latency_ms);
        }
        for (row, mut all) in usage.rows.iter_mut().zip(latencies) {
            all.sort_unstable_by(f64::total_cmp);
            [row.latency_p50_ms, row.latency_p95_ms, row.latency_p99_ms] =
                [0.5, 0.95, 0.99].map(|share| percentile(&all, share));
            if row.calls == 0 {
                (row.input_tokens, row.output_tokens, row.cost_usd) = (Some(0), Some(0), Some(0.0));
            }
        }
        Ok(usage)
    }

    /// All rows' calls, tokens and cost.
    pub fn total(&self) -> UsageRow {
        let mut total = UsageRow::default();
        for row in &self.rows {
            total.calls += row.calls;
            total.n_unknown_tokens += row.n_unknown_tokens;
            total.n_unknown_cost += row.n_unknown_cost;
            if row.calls > 0 {
                grow(&mut total.input_tokens, row.input_tokens);
                grow(&mut total.output_tokens, row.output_tokens);
                grow(&mut total.cost_usd, row.cost_usd);
            }
        }
        total
    }

    /// An arm's calls lie together, so its rows are the last ones.
    fn row_of(&mut self, call: &CallRow) -> usize {
        let wanted = (&call.arm, &call.stage, &call.judge, &call.model);
        let mut rows = self.rows.iter();
        let found = rows.rposition(|row| (&row.arm, &row.stage, &row.judge, &row.model) == wanted);
        found.unwrap_or_else(|| {
            self.rows.push(UsageRow {
                arm: call.arm.clone(),
                stage: call.stage.clone(),
                judge: call.judge.clone(),
                model: call.model.clone(),
                ..UsageRow::default()
            });
            self.rows.len() - 1
        })
    }
}

fn is_diagnosing(call: &CallRow) -> bool {
    call.stage == ragtrial_core::Stage::Diagnose.as_str()
}

/// A replay may make a call before some arm does, and the call must still count as the arm's.
fn diagnoses_last(
    calls: impl Iterator<Item = Result<CallRow>>,
) -> impl Iterator<Item = Result<CallRow>> {
    let (mut calls, mut later) = (calls.fuse(), std::collections::VecDeque::new());
    std::iter::from_fn(move || {
        for call in calls.by_ref() {
            match call {
                Ok(call) if is_diagnosing(&call) => later.push_back(call),
                own => return Some(own),
            }
        }
        later.pop_front().map(Ok)
    })
}

fn add(row: &mut UsageRow, call: &CallRow) {
    row.calls += 1;
    row.n_unknown_tokens += u64::from(call.input_tokens.is_none() || call.output_tokens.is_none());
    row.n_unknown_cost += u64::from(call.cost_usd.is_none());
    grow(&mut row.input_tokens, call.input_tokens);
    grow(&mut row.output_tokens, call.output_tokens);
    grow(&mut row.cost_usd, call.cost_usd);
}

/// A total stays unknown until some part of it is known.
fn grow<T: Default + std::ops::AddAssign>(total: &mut Option<T>, part: Option<T>) {
    if let Some(part) = part {
        *total.get_or_insert_default() += part;
    }
}

/// Interpolates between the two nearest values, as NumPy does by default.
fn percentile(sorted: &[f64], share: f64) -> Option<f64> {
    let place = share * sorted.len().checked_sub(1)? as f64;
    let (below, above) = (
        sorted[place.floor() as usize],
        sorted[place.ceil() as usize],
    );
    Some(below + (above - below) * place.fract())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn call(arm: &str, key: u32, cost_usd: Option<f64>) -> Result<CallRow> {
        Ok(CallRow {
            arm: arm.into(),
            key: key.to_string(),
            cost_usd,
            latency_ms: Some(key.into()),
            ..CallRow::default()
        })
    }

    #[test]
    fn a_call_that_trials_and_arms_share_is_counted_once() {
        let calls = [("a", 1), ("a", 1), ("a", 2), ("b", 2), ("b", 2), ("b", 3)];
        let usage = Usage::of(
            calls
                .into_iter()
                .map(|(arm, key)| call(arm, key, Some(0.5))),
        )
        .unwrap();
        let rows: Vec<_> = usage
            .rows
            .iter()
            .map(|r| (r.calls, r.n_shared, r.cost_usd))
            .collect();
        assert_eq!(rows, [(2, 0, Some(1.0)), (1, 1, Some(0.5))]);
        assert_eq!(usage.total().cost_usd, Some(1.5));
    }

    #[test]
    fn what_is_unknown_is_counted_and_never_taken_for_zero() {
        let calls = [
            call("a", 1, None),
            call("b", 2, None),
            call("b", 3, Some(2.0)),
        ];
        let usage = Usage::of(calls.into_iter()).unwrap();
        let rows: Vec<_> = usage
            .rows
            .iter()
            .map(|r| (r.cost_usd, r.n_unknown_cost))
            .collect();
        assert_eq!(rows, [(None, 1), (Some(2.0), 1)]);
        assert_eq!(
            (usage.total().input_tokens, usage.total().n_unknown_tokens),
            (None, 3)
        );
    }

    #[test]
    fn the_percentiles_of_0_to_200_are_100_190_and_198() {
        let usage = Usage::of((0..=200).rev().map(|key| call("a", key, None))).unwrap();
        let row = &usage.rows[0];
        let found = [row.latency_p50_ms, row.latency_p95_ms, row.latency_p99_ms];
        assert_eq!(found, [100.0, 190.0, 198.0].map(Some));
        assert_eq!(percentile(&[1.0, 2.0], 0.5), Some(1.5));
    }
}
