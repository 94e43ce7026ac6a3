//! A judge's risk scores against the labels.

use ragtrial_core::{Reason, Status};
use ragtrial_stats::{Prediction, Ranking};

use super::per_run::{self, PerRun};
use super::scores::Column;
use super::series::Measured;
use super::trials::Trials;

/// A trial's label, by its index.
pub type Label<'a> = &'a dyn Fn(usize) -> Option<bool>;

struct Auroc<'a> {
    label: Label<'a>,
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
        let class = |is| trials.clusters_with(|t| counted(t) && (self.label)(t) == Some(is));
        class(true).min(class(false))
    }
}

/// Against the labels of the trials table.
pub fn measure(trials: &Trials, risks: &Column) -> Measured {
    against(&|trial| trials.all[trial].label, trials, risks)
}

pub fn against(label: Label, trials: &Trials, risks: &Column) -> Measured {
    let mut runs = vec![Vec::new(); trials.runs];
    let mut not_applicable = risks.not_applicable.clone();
    for (index, trial) in trials.all.iter().enumerate() {
        runs[trial.run].extend(prediction(label, trials, risks, index));
        if risks.status(index) == Status::Ok && label(index).is_none() {
            not_applicable.add(Some(Reason::NoLabel.as_str()), 1);
        }
    }
    let status = |trial: usize| match (risks.status(trial), label(trial)) {
        (Status::Ok, None) => Status::NotApplicable,
        (status, _) => status,
    };
    let runs = runs.into_iter().map(Ranking::new).collect();
    per_run::measure(
        &Auroc {
            label,
            trials,
            runs,
        },
        trials,
        status,
        not_applicable,
    )
}

pub fn prediction(
    label: Label,
    trials: &Trials,
    risks: &Column,
    trial: usize,
) -> Option<Prediction> {
    let question = trials.question(trial);
    Some(Prediction {
        score: risks.value(trial)?,
        positive: label(trial)?,
        weight: question.weight,
        cluster: question.cluster,
    })
}
