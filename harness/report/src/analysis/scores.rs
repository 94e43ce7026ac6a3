//! One arm's scores table, as a column of values for each metric and judge.

use std::collections::HashMap;

use ragtrial_core::manifest::ArmFacts;
use ragtrial_core::{Metric, Result, Score, Status};
use ragtrial_data::folder::ScoreRow;

use super::Estimate;
use super::series::{self, Counts, Measured};
use super::stream::Stream;
use super::tally::Tally;
use super::trials::Trials;

/// How far rounding may carry a score out of 0..1.
const ROUNDING: f64 = 1e-6;

/// One metric's scores by trial. A trial without a row counts as failed.
pub struct Column {
    values: Vec<f64>,
    statuses: Vec<Status>,
    pub not_applicable: Tally,
}

impl Column {
    pub fn new(trials: usize) -> Self {
        Self {
            values: vec![0.0; trials],
            statuses: vec![Status::Failed; trials],
            not_applicable: Tally::default(),
        }
    }

    pub fn set(&mut self, trial: usize, score: &Score) {
        self.statuses[trial] = score.status();
        match score {
            Score::Ok(value) => self.values[trial] = *value,
            Score::NotApplicable(why) => self.not_applicable.add(Some(why.as_str()), 1),
            Score::Failed(_) => {}
        }
    }

    pub fn status(&self, trial: usize) -> Status {
        self.statuses[trial]
    }

    pub fn value(&self, trial: usize) -> Option<f64> {
        (self.statuses[trial] == Status::Ok).then(|| self.values[trial])
    }

    pub fn counts(&self) -> Counts {
        let mut counts = Counts::default();
        self.statuses.iter().for_each(|&status| counts.add(status));
        counts
    }

    pub fn measure(&self, trials: &Trials) -> Measured {
        let mut runs = vec![(0.0, 0.0); trials.runs];
        for (index, trial) in trials.all.iter().enumerate() {
            if let Some(value) = self.value(index) {
                let weight = trials.question(index).weight;
                runs[trial.run].0 += weight * value;
                runs[trial.run].1 += weight;
            }
        }
        let run_mean = |(sum, weight): (f64, f64)| (weight > 0.0).then(|| sum / weight);
        Measured {
            estimate: Estimate::of_fractions(trials.question_means(|trial| self.value(trial))),
            run_means: runs.into_iter().map(run_mean).collect(),
            counts: self.counts(),
            questions: trials.questions_with(|trial| self.status(trial) == Status::Ok),
            clusters: trials.clusters_with(|trial| self.status(trial) == Status::Ok),
            not_applicable: self.not_applicable.clone(),
        }
    }
}

pub struct Scores {
    /// By the metric's name and the judge's, as the table spells them.
    columns: HashMap<(String, Option<String>), Column>,
    /// Stands for a column that has no rows.
    absent: Column,
}

impl Scores {
    pub fn read(arm: &ArmFacts, trials: &Trials, rows: &mut Stream<ScoreRow>) -> Result<Self> {
        let mut columns = HashMap::new();
        for (metric, judge) in series::keys(arm) {
            let source = match metric {
                Metric::Auroc => Metric::Risk,
                _ => metric,
            };
            if source.is_per_trial() {
                let column = Column::new(trials.all.len());
                columns.insert((source.to_string(), judge.map(str::to_owned)), column);
            }
        }
        let mut trial = 0;
        while let Some(row) = rows.next_of(&arm.name)? {
            trial = trials.find(trial, &row.example_id, row.run, rows)?;
            let Some(column) = columns.get_mut(&(row.metric, row.judge)) else {
                continue;
            };
            column.statuses[trial] = row.status;
            match (row.status, row.value) {
                (Status::Ok, Some(value)) if (-ROUNDING..=1.0 + ROUNDING).contains(&value) => {
                    column.values[trial] = value.clamp(0.0, 1.0);
                }
                (Status::Ok, _) => return Err(rows.bad_row("an ok score has no value in 0..1")),
                (Status::NotApplicable, _) => column.not_applicable.add(row.reason.as_deref(), 1),
                (Status::Failed, _) => {}
            }
        }
        Ok(Self {
            columns,
            absent: Column::new(trials.all.len()),
        })
    }

    pub fn insert(&mut self, metric: Metric, judge: &str, column: Column) {
        let key = (metric.to_string(), Some(judge.to_owned()));
        self.columns.insert(key, column);
    }

    pub fn column(&self, metric: Metric, judge: Option<&str>) -> &Column {
        let key = (metric.to_string(), judge.map(str::to_owned));
        self.columns.get(&key).unwrap_or(&self.absent)
    }
}
