//! Each judge against people's labels, and the hallucination rate corrected by them.

use std::collections::{HashMap, HashSet};

use ragtrial_core::manifest::ArmFacts;
use ragtrial_core::{Metric, Result};
use ragtrial_data::folder::RunFolder;
use ragtrial_data::labels::{Labels, answers};
use ragtrial_stats::{Judged, Observation, corrected_rate};
use serde::Serialize;

use super::Estimate;
use super::measure::{Measure, Why};
use super::scores::{Column, Scores};
use super::trials::Trials;

/// The folder's imported labels, matched to its trials.
#[derive(Default)]
pub(super) struct Matched {
    arms: HashMap<String, ArmLabels>,
    pub counts: LabelCounts,
}

#[derive(Default)]
struct ArmLabels {
    by_trial: Vec<Option<bool>>,
    borrowed: u64,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct LabelCounts {
    pub imported: u64,
    /// Labels of answers that the run does not have.
    pub not_in_run: u64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Correction {
    pub arm: String,
    /// Labelled trials whose answer was drawn before this arm had it.
    pub n_borrowed: u64,
    pub judges: Vec<JudgeCorrection>,
}

#[derive(Clone, Debug, Serialize)]
pub struct JudgeCorrection {
    pub judge: String,
    /// The labelled trials that the judge scored, by their label, and those that it did not.
    pub n_hallucinated: u64,
    pub n_sound: u64,
    pub n_unscored: u64,
    pub sensitivity: Measure,
    pub specificity: Measure,
    pub judge_rate: Measure,
    pub labels_alone: Measure,
    pub corrected_rate: Measure,
    /// How far the correction leans on the judge: 0 gives the labels alone.
    pub slope: Option<f64>,
}

impl Matched {
    /// Reads no table of a folder without labels.
    pub fn read(folder: &RunFolder) -> Result<Self> {
        let (labels, mut matched) = (Labels::read(folder)?.labels, Self::default());
        if labels.is_empty() {
            return Ok(matched);
        }
        let mut used = HashSet::new();
        for answer in answers(folder)? {
            let answer = answer?;
            let found = answer.id().and_then(|id| labels.get_key_value(&id));
            let borrowed = found.is_some_and(|(_, label)| !label.arms.contains(&answer.trial.arm));
            let arm = matched.arms.entry(answer.trial.arm).or_default();
            arm.borrowed += u64::from(borrowed);
            (arm.by_trial).push(found.map(|(_, label)| label.hallucinated));
            used.extend(found.map(|(id, _)| id));
        }
        matched.counts = LabelCounts {
            imported: labels.len() as u64,
            not_in_run: (labels.len() - used.len()) as u64,
        };
        Ok(matched)
    }

    /// By trial; empty where the folder has no labels.
    pub fn of(&self, arm: &ArmFacts) -> &[Option<bool>] {
        self.arms.get(&arm.name).map_or(&[], |arm| &arm.by_trial)
    }

    pub fn correct(&self, arm: &ArmFacts, trials: &Trials, scores: &Scores) -> Option<Correction> {
        let labels = self.arms.get(&arm.name)?;
        let judges = arm.judges.iter().map(|judge| {
            let verdicts = scores.column(Metric::HallucinationRate, Some(&judge.name));
            correct(&judge.name, trials, verdicts, &labels.by_trial)
        });
        (arm.metrics.contains(&Metric::HallucinationRate)).then(|| Correction {
            arm: arm.name.clone(),
            n_borrowed: labels.borrowed,
            judges: judges.collect(),
        })
    }
}

fn correct(
    judge: &str,
    trials: &Trials,
    verdicts: &Column,
    labels: &[Option<bool>],
) -> JudgeCorrection {
    let answers = judged(trials, verdicts, labels);
    let class = |is: bool| answers.iter().filter(move |a| a.label == Some(is));
    let agreement = |is: bool| {
        Estimate::of_fractions(class(is).map(|answer| Observation {
            value: f64::from((answer.score.value > 0.5) == is),
            ..answer.score
        }))
    };
    let rate = corrected_rate(&answers);
    let corrected = rate.map(|rate| Estimate {
        mean: rate.estimate,
        interval: rate.interval,
    });
    let alone = rate.map(|rate| Estimate {
        mean: rate.labels_alone.mean,
        interval: rate.labels_alone.fraction_interval(),
    });
    let (n_hallucinated, n_sound) = (class(true).count() as u64, class(false).count() as u64);
    JudgeCorrection {
        judge: judge.to_owned(),
        n_hallucinated,
        n_sound,
        n_unscored: labels.iter().flatten().count() as u64 - n_hallucinated - n_sound,
        sensitivity: Measure::of(agreement(true), Why::NoneHallucinated),
        specificity: Measure::of(agreement(false), Why::NoneSound),
        judge_rate: Measure::of(verdicts.measure(trials).estimate, Why::NothingScored),
        labels_alone: Measure::of(alone, Why::NoLabels),
        corrected_rate: Measure::of(corrected, Why::NoLabels),
        slope: rate.map(|rate| rate.slope),
    }
}

/// The scored trials. A question's weight is shared among its own, as in the judge's mean.
fn judged(trials: &Trials, verdicts: &Column, labels: &[Option<bool>]) -> Vec<Judged> {
    let scored: Vec<(usize, f64)> = (0..trials.all.len())
        .filter_map(|trial| Some((trial, verdicts.value(trial)?)))
        .collect();
    let questions =
        scored.chunk_by(|a, b| std::ptr::eq(trials.question(a.0), trials.question(b.0)));
    let answers = questions.flat_map(|runs| {
        runs.iter().map(|&(trial, value)| Judged {
            score: Observation {
                value,
                weight: trials.question(trial).weight / runs.len() as f64,
                cluster: trials.question(trial).cluster,
            },
            label: labels[trial],
        })
    });
    answers.collect()
}
