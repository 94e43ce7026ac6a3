//! One arm's trials, and the questions and clusters that they form.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Range;

use ragtrial_core::manifest::ArmFacts;
use ragtrial_core::{Result, Status};
use ragtrial_data::folder::{Row, TrialRow};
use ragtrial_stats::Observation;

use super::stream::Stream;
use super::tally::Tally;

pub struct Trial {
    question: usize,
    /// Counted from 0.
    pub run: usize,
    pub status: Status,
    pub refused: Option<bool>,
    pub answerable: Option<bool>,
    pub label: Option<bool>,
    pub n_relevant: Option<u32>,
}

pub struct Question {
    pub id: Box<str>,
    /// Of the question and its gold data; 0 where that column was not read.
    pub hash: u64,
    pub weight: f64,
    pub cluster: usize,
}

#[derive(Default)]
pub struct Trials {
    /// By question, then run. Everything else about a trial is kept by its index here.
    pub all: Vec<Trial>,
    questions: Vec<Question>,
    pub clusters: usize,
    /// A hash of each cluster's group or question, by which other arms know it.
    pub cluster_keys: Vec<u64>,
    pub runs: usize,
    pub seed: u64,
    pub failures: Tally,
}

impl Trials {
    pub fn read(arm: &ArmFacts, rows: &mut Stream<TrialRow>) -> Result<Self> {
        let mut trials = Self {
            runs: arm.runs as usize,
            seed: arm.seed,
            ..Self::default()
        };
        let mut groups = HashMap::new();
        while let Some(row) = rows.next_of(&arm.name)? {
            if !(1..=arm.runs).contains(&row.run) {
                let cause = format!("run {} is not one of the arm's {}", row.run, arm.runs);
                return Err(rows.bad_row(cause));
            }
            let weight = row.weight.unwrap_or(1.0);
            if !(0.0..f64::INFINITY).contains(&weight) {
                return Err(rows.bad_row(format!("the weight {weight} is negative or not finite")));
            }
            if (trials.questions.last()).is_none_or(|last| *last.id != row.example_id) {
                let name = row.group.as_ref().ok_or(&row.example_id);
                let key = BuildHasherDefault::<DefaultHasher>::new().hash_one(name);
                let fresh = trials.clusters;
                let of_group = |group| *groups.entry(group).or_insert(fresh);
                let cluster = row.group.map_or(fresh, of_group);
                trials.clusters += usize::from(cluster == fresh);
                trials.cluster_keys.resize(trials.clusters, key);
                trials.questions.push(Question {
                    id: row.example_id.into(),
                    hash: u64::from_str_radix(&row.example_hash, 16).unwrap_or(0),
                    weight,
                    cluster,
                });
            }
            if row.status == Status::Failed {
                trials.failures.add(row.reason.as_deref(), 1);
            }
            trials.all.push(Trial {
                question: trials.questions.len() - 1,
                run: row.run as usize - 1,
                status: row.status,
                refused: row.refused,
                answerable: row.answerable,
                label: row.label,
                n_relevant: row.n_relevant,
            });
        }
        Ok(trials)
    }

    pub fn question(&self, trial: usize) -> &Question {
        &self.questions[self.all[trial].question]
    }

    /// The index of the trial that a row of `table` belongs to. Tables share one order, so the
    /// search starts `from` the previous row's trial.
    pub fn find<R: Row>(
        &self,
        from: usize,
        id: &str,
        run: u32,
        table: &Stream<R>,
    ) -> Result<usize> {
        let matches = |&trial: &usize| {
            self.all[trial].run + 1 == run as usize && *self.question(trial).id == *id
        };
        (from..self.all.len()).find(matches).ok_or_else(|| {
            table.bad_row(format!(
                "the trials table has no run {run} of example {id:?} at this place"
            ))
        })
    }

    /// The indexes of each question's trials.
    pub fn by_question(&self) -> impl Iterator<Item = Range<usize>> {
        let by_question = self.all.chunk_by(|a, b| a.question == b.question);
        by_question.scan(0, |end, runs| {
            *end += runs.len();
            Some(*end - runs.len()..*end)
        })
    }

    /// The mean of each question's trials that have a value; other questions are left out.
    pub fn question_means(
        &self,
        value: impl Fn(usize) -> Option<f64>,
    ) -> impl Iterator<Item = Observation> {
        let mut start = 0;
        let by_question = self.all.chunk_by(|a, b| a.question == b.question);
        by_question.filter_map(move |runs| {
            let question = self.question(start);
            let values = (start..start + runs.len()).filter_map(&value);
            let (sum, count) = values.fold((0.0, 0), |(sum, count), v| (sum + v, count + 1));
            start += runs.len();
            (count > 0).then(|| Observation {
                value: sum / f64::from(count),
                weight: question.weight,
                cluster: question.cluster,
            })
        })
    }

    pub fn questions_with(&self, wanted: impl Fn(usize) -> bool) -> u64 {
        self.question_means(|t| wanted(t).then_some(1.0)).count() as u64
    }

    /// How many clusters have a wanted trial that carries weight.
    pub fn clusters_with(&self, wanted: impl Fn(usize) -> bool) -> usize {
        let mut seen = vec![false; self.clusters];
        for question in self.question_means(|trial| wanted(trial).then_some(1.0)) {
            seen[question.cluster] |= question.weight > 0.0;
        }
        seen.into_iter().filter(|&seen| seen).count()
    }
}
