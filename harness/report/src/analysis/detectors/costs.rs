//! What each detector costs for one answer, from the calls table.

use ragtrial_core::Result;
use ragtrial_core::manifest::JudgeFacts;
use ragtrial_data::folder::CallRow;
use ragtrial_stats::median;
use serde::Serialize;

use crate::analysis::stream::Stream;

/// A call that several answers share counts for each, as it would if each came alone.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Cost {
    pub n_calls: u64,
    /// All calls' cost over the answers scored. `None` if a call has no price.
    pub usd_per_answer: Option<f64>,
    pub n_unknown_cost: u64,
    /// The median of an answer's calls' times added up, over the answers whose calls were timed.
    pub latency_p50_ms: Option<f64>,
    /// All calls' time over the answers scored. `None` if a call was not timed.
    pub ms_per_answer: Option<f64>,
}

/// The calls of one detector or tier.
#[derive(Default)]
struct Account {
    name: String,
    /// The names that its calls are charged to: its own, and a fusion's parts' or a cascade's tiers'.
    charged_to: Vec<String>,
    calls: u64,
    unpriced: u64,
    dollars: f64,
    /// One for each trial with a call.
    latencies: Vec<Option<f64>>,
}

#[derive(Default)]
pub struct Costs(Vec<Account>);

/// The name that a tier's calls are charged to.
pub fn tier_account(cascade: &str, tier: &str) -> String {
    format!("{cascade}: {tier}")
}

impl Costs {
    pub fn read(arm: &str, detectors: &[&JudgeFacts], rows: &mut Stream<CallRow>) -> Result<Self> {
        let mut costs = Self::default();
        for detector in detectors {
            costs.open(detector, &detector.name);
        }
        let mut trial: Vec<CallRow> = Vec::new();
        while let Some(call) = rows.next_of(arm)? {
            let is_other = |c: &CallRow| (c.run, &c.example_id) != (call.run, &call.example_id);
            if trial.last().is_some_and(is_other) {
                costs.add(&std::mem::take(&mut trial));
            }
            trial.push(call);
        }
        costs.add(&trial);
        Ok(costs)
    }

    /// Returns the names that its calls are charged to.
    fn open(&mut self, detector: &JudgeFacts, name: &str) -> Vec<String> {
        let mut charged_to = vec![name.to_owned()];
        for member in &detector.members {
            charged_to.extend(match detector.kind() {
                Some("cascade") => self.open(member, &tier_account(name, &member.name)),
                Some("fusion") if name == detector.name => self.open(member, &member.name),
                _ => Vec::new(),
            });
        }
        if self.0.iter().all(|account| account.name != name) {
            self.0.push(Account {
                name: name.to_owned(),
                charged_to: charged_to.clone(),
                ..Account::default()
            });
        }
        charged_to
    }

    /// One trial's calls. Parts that rest on the same call pay for it once.
    fn add(&mut self, calls: &[CallRow]) {
        for account in &mut self.0 {
            let is_own = |name: &String| account.charged_to.contains(name);
            let own = calls
                .iter()
                .filter(|c| c.judge.as_ref().is_some_and(is_own));
            let mut own = Vec::from_iter(own);
            own.sort_by_key(|call| &call.key);
            own.dedup_by(|a, b| a.key == b.key);
            for call in &own {
                account.calls += 1;
                account.unpriced += u64::from(call.cost_usd.is_none());
                account.dollars += call.cost_usd.unwrap_or(0.0);
            }
            if !own.is_empty() {
                let latencies = own.iter().map(|call| call.latency_ms);
                account.latencies.push(latencies.sum());
            }
        }
    }

    /// `None` for one that made no call.
    pub fn of(&self, name: &str, answers: u64) -> Option<Cost> {
        let account = self.0.iter().find(|a| a.name == name && a.calls > 0)?;
        let each = |total: f64| (answers > 0).then(|| total / answers as f64);
        let latencies = || account.latencies.iter().copied();
        Some(Cost {
            n_calls: account.calls,
            usd_per_answer: each(account.dollars).filter(|_| account.unpriced == 0),
            n_unknown_cost: account.unpriced,
            latency_p50_ms: median(&Vec::from_iter(latencies().flatten())),
            ms_per_answer: latencies().sum::<Option<f64>>().and_then(each),
        })
    }
}
