//! Turns what was measured into a row of the summary.

use std::collections::BTreeSet;

use ragtrial_core::manifest::ArmFacts;
use ragtrial_core::{Direction, Metric, Status};
use ragtrial_data::folder::SummaryRow;
use ragtrial_stats::{median, sd};
use serde::Serialize;

use super::tally::Tally;
use super::{Estimate, Series};

/// The metric and the judge of each of an arm's series, in order.
pub fn keys(arm: &ArmFacts) -> Vec<(Metric, Option<&str>)> {
    let mut keys = Vec::new();
    for &metric in BTreeSet::from_iter(&arm.metrics) {
        if metric.needs_judge() {
            keys.extend(arm.scorers(metric).map(|j| (metric, Some(j.name.as_str()))));
        } else {
            keys.push((metric, None));
        }
    }
    keys
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Counts {
    #[serde(rename = "n_ok")]
    pub ok: u64,
    #[serde(rename = "n_not_applicable")]
    pub not_applicable: u64,
    #[serde(rename = "n_failed")]
    pub failed: u64,
}

impl Counts {
    pub fn add(&mut self, status: Status) {
        match status {
            Status::Ok => self.ok += 1,
            Status::NotApplicable => self.not_applicable += 1,
            Status::Failed => self.failed += 1,
        }
    }
}

pub struct Measured {
    pub estimate: Option<Estimate>,
    pub run_means: Vec<Option<f64>>,
    pub counts: Counts,
    pub questions: u64,
    pub clusters: usize,
    pub not_applicable: Tally,
}

impl Measured {
    pub fn into_series(self, arm: &str, metric: Metric, judge: Option<&str>) -> Series {
        let runs: Vec<f64> = self.run_means.iter().flatten().copied().collect();
        let lowest = runs.iter().copied().reduce(f64::min);
        let highest = runs.iter().copied().reduce(f64::max);
        let (best, worst) = match metric.direction() {
            Direction::Lower => (lowest, highest),
            Direction::Higher | Direction::Neither => (highest, lowest),
        };
        let interval = self.estimate.and_then(|estimate| estimate.interval);
        let not_applicable = self.not_applicable.commonest();
        let row = SummaryRow {
            arm: arm.to_owned(),
            judge: judge.map(str::to_owned),
            metric: metric.to_string(),
            mean: self.estimate.map(|estimate| estimate.mean),
            median: median(&runs),
            sd: sd(&runs),
            ci_low: interval.map(|(low, _)| low),
            ci_high: interval.map(|(_, high)| high),
            n_ok: self.counts.ok,
            n_not_applicable: self.counts.not_applicable,
            n_failed: self.counts.failed,
            best,
            worst,
            n_questions: self.questions,
            reason: interval.is_none().then(|| self.why_null(&not_applicable)),
        };
        Series {
            metric,
            row,
            clusters: self.clusters as u64,
            run_means: self.run_means,
            not_applicable,
        }
    }

    fn why_null(&self, not_applicable: &[(String, u64)]) -> String {
        if self.estimate.is_some() {
            return "too few independent questions for an interval".into();
        }
        if self.counts.ok > 0 {
            return "every scored question has weight 0".into();
        }
        let mut causes: Vec<_> = not_applicable.iter().map(|(why, _)| why.clone()).collect();
        match (self.counts.failed, causes.is_empty()) {
            (0, true) => return "no trials".into(),
            (_, true) => return "every trial failed".into(),
            (0, false) => {}
            (failed, false) => causes.push(format!("{failed} failed")),
        }
        causes.join("; ")
    }
}
