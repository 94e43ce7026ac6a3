//! What each detector costs for one answer, from the calls table.

use std::collections::HashMap;

use ragtrial_core::Result;
use ragtrial_data::folder::{CallRow, Row, RunFolder};
use ragtrial_stats::median;
use serde::Serialize;

use super::Detectors;

/// A call that several answers share counts for each, as it would if each came alone.
#[derive(Clone, Debug, Serialize)]
pub struct Cost {
    pub n_calls: u64,
    /// All calls' cost over the answers scored. `None` if a call has no price.
    pub usd_per_answer: Option<f64>,
    pub n_unknown_cost: u64,
    /// The median of an answer's calls' times added up, over the answers whose calls were timed.
    pub latency_p50_ms: Option<f64>,
}

#[derive(Default)]
struct Sums {
    calls: u64,
    unpriced: u64,
    dollars: f64,
    /// The run and example of the last of `latencies`, which has one for each trial.
    trial: (u32, String),
    latencies: Vec<Option<f64>>,
}

pub fn add_costs(folder: &RunFolder, arms: &mut [&mut Detectors]) -> Result<()> {
    if arms.is_empty() || !folder.table_path(CallRow::TABLE).exists() {
        return Ok(());
    }
    let columns = [
        "arm",
        "run",
        "example_id",
        "judge",
        "cost_usd",
        "latency_ms",
    ];
    let mut sums = HashMap::<_, Sums>::new();
    for call in folder.columns::<CallRow>(&columns)? {
        let call = call?;
        let Some(judge) = call.judge else { continue };
        let sums = sums.entry((call.arm, judge)).or_default();
        sums.calls += 1;
        sums.unpriced += u64::from(call.cost_usd.is_none());
        sums.dollars += call.cost_usd.unwrap_or(0.0);
        let trial = (call.run, call.example_id);
        let so_far = sums.latencies.pop_if(|_| sums.trial == trial);
        let both = so_far.unwrap_or(Some(0.0)).zip(call.latency_ms);
        sums.latencies.push(both.map(|(sum, more)| sum + more));
        sums.trial = trial;
    }
    for arm in arms {
        for detector in &mut arm.detectors {
            let own = sums.remove(&(arm.arm.clone(), detector.judge.clone()));
            detector.cost = own.map(|sums| Cost {
                n_calls: sums.calls,
                usd_per_answer: (sums.unpriced == 0 && detector.n_scored > 0)
                    .then(|| sums.dollars / detector.n_scored as f64),
                n_unknown_cost: sums.unpriced,
                latency_p50_ms: median(&Vec::from_iter(sums.latencies.into_iter().flatten())),
            });
        }
    }
    Ok(())
}
