//! Agreement on whether claims are supported: in pairs, among all judges, and across runs.

use ragtrial_core::manifest::ArmFacts;
use ragtrial_stats::{Observation, Votes};
use serde::Serialize;

use super::roster::independent;
use super::sameness::is_asked_anew;
use super::{Figure, Verdicts, Why};
use crate::analysis::per_run::{Basis, resampled};
use crate::analysis::trials::Trials;
use crate::analysis::{Estimate, JudgeGap};

#[derive(Clone, Debug, Serialize)]
pub struct Pair {
    pub first: String,
    pub second: String,
    pub questions: u64,
    pub claims: u64,
    pub gap: Figure,
    pub agreement: Figure,
    pub kappa: Figure,
}

impl Pair {
    pub fn of(gap: &JudgeGap) -> Self {
        let why = match gap.claims {
            0 => Why::NothingScored,
            _ => Why::OneVerdict,
        };
        Self {
            first: gap.first.clone(),
            second: gap.second.clone(),
            questions: gap.questions,
            claims: gap.claims,
            gap: Figure::of(gap.gap, Why::NothingScored),
            agreement: Figure::of(gap.agreement, Why::NothingScored),
            kappa: Figure::of(gap.kappa, why),
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Concord {
    pub judges: Vec<String>,
    /// Those that have a claim with two verdicts, and those claims.
    pub questions: u64,
    pub claims: u64,
    /// The chance that two verdicts on one claim are the same.
    pub agreement: Figure,
    /// Krippendorff's.
    pub alpha: Figure,
}

/// One judge with itself.
pub type Repeat = Concord;

impl Concord {
    fn null(judges: Vec<String>, why: Why) -> Self {
        Self {
            judges,
            questions: 0,
            claims: 0,
            agreement: Figure::null(why),
            alpha: Figure::null(why),
        }
    }

    /// `votes` has one entry for each trial. `why` is the reason for having none.
    fn of(judges: Vec<String>, trials: &Trials, votes: &[Votes], why: Why) -> Self {
        let ratings = |votes: &Votes| votes.yes + votes.no;
        let all: f64 = votes.iter().map(ratings).sum();
        if all == 0.0 {
            return Self::null(judges, why);
        }
        let mut clusters = vec![Votes::default(); trials.clusters];
        for (trial, votes) in votes.iter().enumerate() {
            let question = trials.question(trial);
            clusters[question.cluster].merge(votes, question.weight);
        }
        let agreements = clusters.iter().enumerate().filter_map(|(cluster, votes)| {
            Some(Observation {
                value: votes.agreement()?,
                weight: ratings(votes),
                cluster,
            })
        });
        let having = |count: fn(&Votes) -> f64| clusters.iter().filter(|v| count(v) > 0.0).count();
        let basis = Basis {
            clusters: having(|votes| votes.units),
            scarcest: having(|votes| votes.yes).min(having(|votes| votes.no)),
            range: (-1.0, 1.0),
        };
        let alpha = resampled(trials, &basis, |times| {
            let mut total = Votes::default();
            (clusters.iter().zip(times)).for_each(|(votes, &n)| total.merge(votes, n.into()));
            total.alpha(all)
        });
        Self {
            judges,
            questions: trials.questions_with(|trial| votes[trial].units > 0.0),
            claims: votes.iter().map(|votes| votes.units as u64).sum(),
            agreement: Figure::of(Estimate::of_fractions(agreements), why),
            alpha: Figure::of(alpha, Why::OneVerdict),
        }
    }
}

pub fn among_judges(arm: &ArmFacts, trials: &Trials, verdicts: &Verdicts) -> Concord {
    if crate::analysis::agreement::judges_only_references(arm) {
        return Concord::null(Vec::new(), Why::NoJudge);
    }
    let judges = independent(&arm.judges);
    let names = judges.iter().map(|&j| arm.judges[j].name.clone()).collect();
    match judges.len() {
        0 => return Concord::null(names, Why::NoJudge),
        1 => return Concord::null(names, Why::OneJudge),
        _ => {}
    }
    let mut votes = vec![Votes::default(); trials.all.len()];
    for (trial, votes) in votes.iter_mut().enumerate() {
        for claim in verdicts.of(trial) {
            votes.add(judges.iter().filter_map(|&judge| claim[judge]));
        }
    }
    Concord::of(names, trials, &votes, Why::NothingScored)
}

/// Only on runs of a question that have the same `hashes` of answer and passages.
pub fn across_runs(
    arm: &ArmFacts,
    trials: &Trials,
    verdicts: &Verdicts,
    hashes: &[u64],
) -> Vec<Repeat> {
    let repeats = arm.judges.iter().enumerate().map(|(judge, facts)| {
        let name = vec![facts.name.clone()];
        if arm.runs == 1 {
            return Concord::null(name, Why::OneRun);
        } else if !is_asked_anew(facts) {
            return Concord::null(name, Why::Deterministic);
        }
        let mut votes = vec![Votes::default(); trials.all.len()];
        for runs in trials.by_question() {
            let mut runs: Vec<usize> = runs.collect();
            runs.sort_by_key(|&trial| hashes[trial]);
            for alike in runs.chunk_by(|&a, &b| hashes[a] == hashes[b]) {
                for claim in 0..verdicts.of(alike[0]).count() {
                    let verdict = |&trial: &usize| verdicts.of(trial).nth(claim)?[judge];
                    votes[alike[0]].add(alike.iter().filter_map(verdict));
                }
            }
        }
        Concord::of(name, trials, &votes, Why::NoRepeatedAnswer)
    });
    repeats.collect()
}
