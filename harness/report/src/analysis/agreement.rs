//! Two judges on the same answers: the gap in faithfulness, and agreement on claims.

use ragtrial_core::manifest::ArmFacts;
use ragtrial_core::{Metric, Result, VerdictKind};
use ragtrial_data::folder::ClaimRow;
use ragtrial_stats::{Observation, kappa_of_table, paired_difference};

use super::per_run::{Basis, resampled};
use super::scores::Scores;
use super::stream::Stream;
use super::trials::Trials;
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

pub fn gaps(
    arm: &ArmFacts,
    trials: &Trials,
    scores: &Scores,
    rows: &mut Stream<ClaimRow>,
) -> Result<Vec<JudgeGap>> {
    let first = arm.judges.iter().position(|j| j.is_self).unwrap_or(0);
    let mut gaps = Vec::new();
    for (second, verdicts) in read(arm, first, trials, rows)? {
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
    Ok(gaps)
}

/// For each judge but the first, its index and every trial's verdicts beside the first's.
fn read(
    arm: &ArmFacts,
    first: usize,
    trials: &Trials,
    rows: &mut Stream<ClaimRow>,
) -> Result<Vec<(usize, Vec<Verdicts>)>> {
    let mut pairs: Vec<_> = (0..arm.judges.len())
        .filter(|&judge| judge != first)
        .map(|judge| (judge, vec![Verdicts::default(); trials.all.len()]))
        .collect();
    // One trial's verdicts, as (claim, judge, supported).
    let mut pending: Vec<(u32, usize, bool)> = Vec::new();
    let mut count = |trial: usize, pending: &mut Vec<(u32, usize, bool)>| {
        pending.sort_unstable();
        for claim in pending.chunk_by(|a, b| a.0 == b.0) {
            let by = |judge| {
                claim
                    .iter()
                    .find(|v| v.1 == judge)
                    .map(|v| usize::from(v.2))
            };
            for (second, verdicts) in &mut pairs {
                if let (Some(a), Some(b)) = (by(first), by(*second)) {
                    verdicts[trial].0[a][b] += 1;
                }
            }
        }
        pending.clear();
    };
    let mut trial = 0;
    while let Some(row) = rows.next_of(&arm.name)? {
        let next = trials.find(trial, &row.example_id, row.run, rows)?;
        if next != trial {
            count(trial, &mut pending);
            trial = next;
        }
        let judge = arm.judges.iter().position(|judge| judge.name == row.judge);
        if let (Some(judge), Some(verdict)) = (judge, row.verdict) {
            let supported = verdict == VerdictKind::Supported.as_str();
            pending.push((row.claim_index, judge, supported));
        }
    }
    count(trial, &mut pending);
    Ok(pairs)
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
