//! Refusal precision and F1: a refusal is right when the question is unanswerable.

use ragtrial_core::{Reason, Status};
use ragtrial_stats::Confusion;

use super::per_run::{self, PerRun};
use super::series::Measured;
use super::tally::Tally;
use super::trials::{Trial, Trials};

pub fn precision(trials: &Trials) -> Measured {
    measure(&Refusals {
        trials,
        formula: Confusion::precision,
        in_denominator: |trial| trial.refused == Some(true),
        undefined: "nothing was refused",
    })
}

/// Refusing nothing scores 0 when something should have been refused, as recall is then 0.
pub fn f1(trials: &Trials) -> Measured {
    measure(&Refusals {
        trials,
        formula: Confusion::f1,
        in_denominator: |trial| trial.refused == Some(true) || trial.answerable == Some(false),
        undefined: "nothing was refused and no question is unanswerable",
    })
}

struct Refusals<'a> {
    trials: &'a Trials,
    formula: fn(&Confusion) -> Option<f64>,
    in_denominator: fn(&Trial) -> bool,
    undefined: &'static str,
}

impl PerRun for Refusals<'_> {
    fn undefined(&self) -> &'static str {
        self.undefined
    }

    fn run_values(&self, times: &[u32]) -> Vec<Option<f64>> {
        let mut runs = vec![Confusion::default(); self.trials.runs];
        for (index, trial) in self.trials.all.iter().enumerate() {
            if let (Some(refused), Some(answerable)) = (trial.refused, trial.answerable) {
                let question = self.trials.question(index);
                let weight = question.weight * f64::from(times[question.cluster]);
                runs[trial.run].add(refused, !answerable, weight);
            }
        }
        runs.iter().map(self.formula).collect()
    }

    fn scarcest(&self, counted: &dyn Fn(usize) -> bool) -> usize {
        let trials = self.trials;
        trials.clusters_with(|t| counted(t) && (self.in_denominator)(&trials.all[t]))
    }
}

fn measure(metric: &Refusals) -> Measured {
    let trials = metric.trials;
    let mut not_applicable = Tally::default();
    for (_, reason) in trials.all.iter().map(standing) {
        if let Some(reason) = reason {
            not_applicable.add(Some(reason.as_str()), 1);
        }
    }
    let status = |trial: usize| standing(&trials.all[trial]).0;
    per_run::measure(metric, trials, status, not_applicable)
}

/// A trial whose judge failed still counts, since its answer is known.
fn standing(trial: &Trial) -> (Status, Option<Reason>) {
    match (trial.refused, trial.answerable) {
        (None, _) if trial.status == Status::Failed => (Status::Failed, None),
        (None, _) => (Status::NotApplicable, Some(Reason::NoAnswer)),
        (_, None) => (Status::NotApplicable, Some(Reason::AnswerabilityUnknown)),
        _ => (Status::Ok, None),
    }
}
