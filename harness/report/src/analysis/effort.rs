//! What an answer takes in each arm, and how much more than in the first, paired by question.

use std::collections::HashMap;

use ragtrial_core::manifest::Manifest;
use ragtrial_core::{Result, Stage, Status};
use ragtrial_data::folder::{CallRow, RunFolder, TrialRow};
use ragtrial_stats::{ClusteredMean, Observation};
use serde::Serialize;

use super::Estimate;
use super::stream::Stream;
use super::trials::Trials;

/// The stages that a user of the system would wait and pay for.
const ANSWERING: [Stage; 3] = [Stage::Retrieve, Stage::Generate, Stage::Mitigate];

/// Calls, tokens, dollars and milliseconds. Each is `None` when any part of it is unknown.
type Amounts = [Option<f64>; 4];

#[derive(Clone, Debug, Serialize)]
pub struct Effort {
    /// Those with a trial that did not fail, here and in the first arm.
    pub questions: u64,
    /// The mean calls, tokens, dollars and milliseconds of a trial, on those questions.
    pub means: Amounts,
    /// This arm's less the first's.
    pub differences: [Option<Estimate>; 4],
}

struct Question {
    key: (Box<str>, u64),
    weight: f64,
    cluster: usize,
    /// The mean of its trials that did not fail.
    amounts: Amounts,
}

/// One for each arm. A call counts for every trial that uses it.
pub fn read(folder: &RunFolder, manifest: &Manifest) -> Result<Vec<Effort>> {
    let columns = ["status", "group", "weight", "example_hash"];
    let mut rows = Stream::open(folder, &columns, |row: &TrialRow| &row.arm)?;
    let columns = [
        "stage",
        "judge",
        "input_tokens",
        "output_tokens",
        "cost_usd",
        "latency_ms",
    ];
    let mut calls = Stream::open(folder, &columns, |row: &CallRow| &row.arm)?;
    let (mut first, mut efforts) = (HashMap::new(), Vec::new());
    for arm in &manifest.arms {
        let trials = Trials::read(arm, &mut rows)?;
        let (mut sums, mut at) = (vec![[Some(0.0); 4]; trials.all.len()], 0);
        while let Some(call) = calls.next_of(&arm.name)? {
            at = trials.find(at, &call.example_id, call.run, &calls)?;
            if call.judge.is_none() && ANSWERING.iter().any(|s| s.as_str() == call.stage) {
                let tokens = call.input_tokens.zip(call.output_tokens);
                let tokens = tokens.map(|(input, output)| (input + output) as f64);
                sums[at] = plus(
                    sums[at],
                    [Some(1.0), tokens, call.cost_usd, call.latency_ms],
                );
            }
        }
        let questions = questions(&trials, &sums);
        if efforts.is_empty() {
            first.extend(questions.iter().map(|q| (q.key.clone(), q.amounts)));
        }
        let paired = questions
            .iter()
            .filter_map(|q| Some((q, *first.get(&q.key)?)));
        efforts.push(effort(&Vec::from_iter(paired)));
    }
    Ok(efforts)
}

fn plus(sum: Amounts, part: Amounts) -> Amounts {
    std::array::from_fn(|at| Some(sum[at]? + part[at]?))
}

fn questions(trials: &Trials, sums: &[Amounts]) -> Vec<Question> {
    let questions = trials.by_question().filter_map(|runs| {
        let question = trials.question(runs.start);
        let sound = Vec::from_iter(runs.filter(|&t| trials.all[t].status != Status::Failed));
        let total = sound.iter().map(|&trial| sums[trial]).reduce(plus)?;
        Some(Question {
            key: (question.id.clone(), question.hash),
            weight: question.weight,
            cluster: question.cluster,
            amounts: total.map(|sum| Some(sum? / sound.len() as f64)),
        })
    });
    questions.collect()
}

/// Each question comes with its amounts in the first arm.
fn effort(paired: &[(&Question, Amounts)]) -> Effort {
    let mean = |value: &dyn Fn(&Amounts, &Amounts) -> Option<f64>| {
        let observations = paired.iter().map(|(question, base)| {
            Some(Observation {
                value: value(&question.amounts, base)?,
                weight: question.weight,
                cluster: question.cluster,
            })
        });
        ClusteredMean::of(observations.collect::<Option<Vec<_>>>()?)
    };
    Effort {
        questions: paired.len() as u64,
        means: std::array::from_fn(|at| Some(mean(&|own, _| own[at])?.mean)),
        differences: std::array::from_fn(|at| {
            let difference = mean(&|own, base| Some(own[at]? - base[at]?))?;
            Some(Estimate {
                mean: difference.mean,
                interval: difference.t_interval(),
            })
        }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_difference_has_the_paired_t_interval_and_an_unknown_part_leaves_no_figure() {
        let question = |cluster: usize, calls: f64| Question {
            key: ("".into(), 0),
            weight: 1.0,
            cluster,
            amounts: [Some(calls), Some(1.0).filter(|_| cluster > 0), None, None],
        };
        let own = [question(0, 11.0), question(1, 22.0), question(2, 33.0)];
        let bases = [10.0, 20.0, 30.0].map(|calls| [Some(calls); 4]);
        let found = effort(&Vec::from_iter(own.iter().zip(bases)));
        assert_eq!(found.means[0].map(f64::round), Some(22.0));
        // The differences 1, 2 and 3 have a standard deviation of 1, and t(2) is 4.3027.
        let (low, high) = found.differences[0].unwrap().interval.unwrap();
        let half = 4.302_653 / 3_f64.sqrt();
        assert!((low - (2.0 - half)).abs() < 1e-3 && (high - (2.0 + half)).abs() < 1e-3);
        assert_eq!((found.means[1], found.differences[1]), (None, None));
    }
}
