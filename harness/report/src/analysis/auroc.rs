//! A judge's risk scores against the labels.

use ragtrial_core::{Reason, Status};
use ragtrial_stats::{Prediction, Ranking};

use super::Roc;
use super::per_run::{self, PerRun};
use super::scores::Column;
use super::series::Measured;
use super::trials::Trials;

const MOST_POINTS: usize = 200;

struct Auroc<'a> {
    trials: &'a Trials,
    runs: Vec<Option<Ranking>>,
}

impl PerRun for Auroc<'_> {
    fn undefined(&self) -> &'static str {
        "the labels have one class only"
    }

    fn run_values(&self, times: &[u32]) -> Vec<Option<f64>> {
        let value = |run: &Option<Ranking>| run.as_ref()?.resampled_auroc(times);
        self.runs.iter().map(value).collect()
    }

    fn scarcest(&self, counted: &dyn Fn(usize) -> bool) -> usize {
        let trials = self.trials;
        let class = |is| trials.clusters_with(|t| counted(t) && trials.all[t].label == Some(is));
        class(true).min(class(false))
    }
}

pub fn measure(trials: &Trials, risks: &Column) -> Measured {
    let mut runs = vec![Vec::new(); trials.runs];
    let mut not_applicable = risks.not_applicable.clone();
    for (index, trial) in trials.all.iter().enumerate() {
        runs[trial.run].extend(prediction(trials, risks, index));
        if risks.status(index) == Status::Ok && trial.label.is_none() {
            not_applicable.add(Some(Reason::NoLabel.as_str()), 1);
        }
    }
    let status = |trial: usize| match (risks.status(trial), trials.all[trial].label) {
        (Status::Ok, None) => Status::NotApplicable,
        (status, _) => status,
    };
    let runs = runs.into_iter().map(Ranking::new).collect();
    per_run::measure(&Auroc { trials, runs }, trials, status, not_applicable)
}

/// `None` when the labels have one class only.
pub fn curve(judge: &str, trials: &Trials, risks: &Column) -> Option<Roc> {
    let pooled: Vec<_> = (0..trials.all.len())
        .filter_map(|trial| prediction(trials, risks, trial))
        .collect();
    let positives = pooled.iter().filter(|p| p.positive).count() as u64;
    Some(Roc {
        judge: judge.to_owned(),
        positives,
        negatives: pooled.len() as u64 - positives,
        points: Ranking::new(pooled)?.roc_points(MOST_POINTS)?,
    })
}

fn prediction(trials: &Trials, risks: &Column, trial: usize) -> Option<Prediction> {
    let question = trials.question(trial);
    Some(Prediction {
        score: risks.value(trial)?,
        positive: trials.all[trial].label?,
        weight: question.weight,
        cluster: question.cluster,
    })
}
