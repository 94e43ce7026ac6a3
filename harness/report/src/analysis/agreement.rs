//! Two judges on the same answers: the gap in faithfulness, and agreement on claims.

use ragtrial_core::Metric;
use ragtrial_core::manifest::ArmFacts;
use ragtrial_stats::{Observation, kappa_of_table, paired_difference};

use super::per_run::{Basis, resampled};
use super::scores::Scores;
use super::trials::Trials;
use super::trust::{self, overlap};
use super::{Estimate, JudgeGap};

/// One trial's claims, by whether the first judge and whether the second found them supported.
#[derive(Clone, Copy, Default)]
struct Verdicts([[u32; 2]; 2]);

impl Verdicts {
    fn claims(self) -> u32 {
        self.0.iter().flatten().sum()
    }

    fn faithfulness(self) -> Option<(f64, f64)> {
        let [[_, second], [first, both]] = self.0;
        let share = |alone: u32| f64::from(alone + both) / f64::from(self.claims());
        (self.claims() > 0).then(|| (share(first), share(second)))
    }
}

/// Then no claim was held against the passages, and there are no verdicts to set side by side.
pub fn judges_only_references(arm: &ArmFacts) -> bool {
    let has = |kind: fn(Metric) -> bool| arm.metrics.iter().copied().any(kind);
    has(Metric::reads_references) && !has(Metric::is_grounding)
}

pub fn gaps(
    arm: &ArmFacts,
    trials: &Trials,
    scores: &Scores,
    all: &trust::Verdicts,
) -> Vec<JudgeGap> {
    let mut gaps = Vec::new();
    if judges_only_references(arm) {
        return gaps;
    }
    for [first, second] in pairs(arm) {
        let verdicts = tables(trials, all, [first, second]);
        let (first, second) = (&arm.judges[first], &arm.judges[second]);
        let columns = [first, second].map(|j| scores.column(Metric::Faithfulness, Some(&j.name)));
        let is_scored = arm.metrics.contains(&Metric::Faithfulness);
        let both = |trial: usize| match is_scored {
            true => columns[0].value(trial).zip(columns[1].value(trial)),
            false => verdicts[trial].faithfulness(),
        };
        let means = |of: fn((f64, f64)) -> f64| trials.question_means(move |t| both(t).map(of));
        gaps.push(JudgeGap {
            first: first.name.clone(),
            second: second.name.clone(),
            first_is_self: first.is_self,
            questions: trials.questions_with(|trial| both(trial).is_some()),
            first_faithfulness: Estimate::of_fractions(means(|(first, _)| first)),
            second_faithfulness: Estimate::of_fractions(means(|(_, second)| second)),
            gap: paired_difference(means(|(first, second)| first - second)).map(|gap| Estimate {
                mean: gap.estimate.mean,
                interval: gap.fraction_interval(),
            }),
            claims: verdicts.iter().map(|v| u64::from(v.claims())).sum(),
            agreement: agreement(trials, &verdicts),
            kappa: kappa(trials, &verdicts),
        });
    }
    gaps
}

/// Each pair of judges that share no model or member. The self judge comes first.
fn pairs(arm: &ArmFacts) -> Vec<[usize; 2]> {
    let mut order: Vec<usize> = (0..arm.judges.len()).collect();
    order.sort_by_key(|&judge| !arm.judges[judge].is_self);
    let later =
        |(at, &first): (usize, &usize)| order[at + 1..].iter().map(move |&second| [first, second]);
    let pairs = order.iter().enumerate().flat_map(later);
    pairs
        .filter(|&[a, b]| !overlap(&arm.judges[a], &arm.judges[b]))
        .collect()
}

fn tables(trials: &Trials, all: &trust::Verdicts, [first, second]: [usize; 2]) -> Vec<Verdicts> {
    let table = |trial: usize| {
        let mut table = Verdicts::default();
        for (a, b) in all
            .of(trial)
            .filter_map(|claim| claim[first].zip(claim[second]))
        {
            table.0[usize::from(a)][usize::from(b)] += 1;
        }
        table
    };
    (0..trials.all.len()).map(table).collect()
}

fn agreement(trials: &Trials, verdicts: &[Verdicts]) -> Option<Estimate> {
    let judged = verdicts.iter().enumerate().filter(|(_, v)| v.claims() > 0);
    Estimate::of_fractions(judged.map(|(trial, verdicts)| {
        let (question, claims) = (trials.question(trial), f64::from(verdicts.claims()));
        Observation {
            value: f64::from(verdicts.0[0][0] + verdicts.0[1][1]) / claims,
            weight: question.weight * claims,
            cluster: question.cluster,
        }
    }))
}

fn kappa(trials: &Trials, verdicts: &[Verdicts]) -> Option<Estimate> {
    // Clusters where some judge departs from "not supported", and from "supported".
    let departing = |k: usize| trials.clusters_with(|t| verdicts[t].claims() > verdicts[t].0[k][k]);
    let basis = Basis {
        clusters: trials.clusters_with(|trial| verdicts[trial].claims() > 0),
        scarcest: departing(0).min(departing(1)),
        range: (-1.0, 1.0),
    };
    resampled(trials, &basis, |times| {
        let mut table = [[0.0; 2]; 2];
        for (trial, Verdicts(counts)) in verdicts.iter().enumerate() {
            let question = trials.question(trial);
            let weight = question.weight * f64::from(times[question.cluster]);
            for (a, b) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                table[a][b] += weight * f64::from(counts[a][b]);
            }
        }
        kappa_of_table(&table)
    })
}
