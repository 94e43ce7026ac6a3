//! The tables of a made-up experiment. Every fourth question is unanswerable.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use ragtrial_core::manifest::{ArmFacts, FORMAT_VERSION, Manifest};
use ragtrial_core::{Metric, Reason, Score, Status};
use ragtrial_data::folder::{CallRow, ClaimRow, RetrievedRow, Row, RunFolder, ScoreRow, TrialRow};

/// A number in 0..1 that depends only on `key`.
fn chance(key: impl Hash) -> f64 {
    let mut hasher = DefaultHasher::new();
    key.hash(&mut hasher);
    (hasher.finish() % 1000) as f64 / 1000.0
}

#[derive(Default)]
struct Tables {
    trials: Vec<TrialRow>,
    retrieved: Vec<RetrievedRow>,
    claims: Vec<ClaimRow>,
    scores: Vec<ScoreRow>,
}

/// Writes a run folder in which the first trial of each arm fails with `cause`, if there is one.
pub fn folder(path: &Path, arms: Vec<ArmFacts>, cause: Option<&str>) -> RunFolder {
    let mut tables = Tables::default();
    for arm in &arms {
        for question in 0..arm.dataset.examples {
            for run in 1..=arm.runs {
                let cause = cause.filter(|_| (question, run) == (0, 1));
                tables.add_trial(arm, question, run, cause);
            }
        }
    }
    let folder = RunFolder::claim(path).unwrap();
    let manifest = Manifest {
        shard: None,
        language: Default::default(),
        format_version: FORMAT_VERSION,
        tool_version: "0.1.0".into(),
        name: "harbour-handbook".into(),
        finished: true,
        arms,
    };
    folder.write_manifest(&manifest).unwrap();
    write(&folder, tables.trials);
    write(&folder, tables.retrieved);
    write(&folder, tables.claims);
    write(&folder, tables.scores);
    write::<CallRow>(&folder, Vec::new());
    folder
}

fn write<R: Row>(folder: &RunFolder, rows: Vec<R>) {
    let mut writer = folder.writer().unwrap();
    rows.into_iter().for_each(|row| writer.push(row).unwrap());
    writer.finish().unwrap();
}

impl Tables {
    fn add_trial(&mut self, arm: &ArmFacts, question: u64, run: u32, cause: Option<&str>) {
        macro_rules! row {
            ($row:ident { $($fields:tt)* }) => {
                $row {
                    arm: arm.name.clone(),
                    run,
                    example_id: format!("q{question}"),
                    $($fields)*
                    ..$row::default()
                }
            };
        }
        let draw = |what: &str| chance((&arm.name, question, run, what));
        let top_k = arm.retriever.as_ref().and_then(|r| r.top_k).unwrap_or(0);
        let gold_rank = 1 + (chance(question).powi(3) * 10.0) as usize;
        let answerable = question % 4 != 3;
        let found = answerable && gold_rank <= top_k;
        let refused = draw("refuse") < if answerable { 0.08 } else { 0.6 };
        let right = found && !refused && draw("right") < 0.8;
        self.trials.push(row!(TrialRow {
            refused: cause.is_none().then_some(refused),
            status: cause.map_or(Status::Ok, |_| Status::Failed),
            reason: cause.map(str::to_owned),
            answerable: Some(answerable),
            label: (cause.is_none() && !refused).then_some(!right),
            n_relevant: Some(answerable.into()),
        }));
        self.retrieved.extend((1..=top_k).map(|rank| {
            row!(RetrievedRow {
                rank: rank as u32,
                passage_id: format!("p{rank}"),
                relevant: answerable.then_some(rank == gold_rank),
            })
        }));

        let support = |judge: &str| {
            let leniency = if judge == "self" { 0.15 } else { 0.0 };
            0.25 * f64::from(u8::from(right)) + 0.6 * draw(judge) + leniency + 0.1 * draw("ease")
        };
        for judge in arm.judges.iter().filter(|_| cause.is_none() && !refused) {
            let supported = support(&judge.name) > 0.4;
            let verdict = ["unsupported", "supported"][usize::from(supported)];
            self.claims.push(row!(ClaimRow {
                judge: judge.name.clone(),
                verdict: Some(verdict.into()),
                support: Some(support(&judge.name).min(1.0)),
            }));
        }
        let score = |metric: Metric, judge: &str| match (metric, cause) {
            _ if metric.is_retrieval() && !answerable => {
                Score::NotApplicable(Reason::NoRelevantIds)
            }
            (Metric::Mrr, _) if found => Score::Ok(1.0 / gold_rank as f64),
            _ if metric.is_retrieval() => Score::flag(found),
            (_, Some(cause)) => Score::Failed(cause.into()),
            _ if metric.needs_judge() && refused => Score::NotApplicable(Reason::Refusal),
            (Metric::AnswerRate, _) => Score::flag(!refused),
            (Metric::Faithfulness, _) => Score::flag(support(judge) > 0.4),
            (Metric::HallucinationRate, _) => Score::flag(support(judge) <= 0.4),
            (Metric::CitationPrecision, _) => Score::flag(support(judge) > 0.5),
            (Metric::CitationRecall, _) => Score::NotApplicable(Reason::NoCitations),
            (Metric::Risk, _) => Score::Ok(1.0 - support(judge).min(1.0)),
            (Metric::RefusalRecall, _) if answerable => Score::NotApplicable(Reason::NoLabel),
            (Metric::OverRefusal, _) if !answerable => Score::NotApplicable(Reason::Unanswerable),
            (Metric::RefusalRecall | Metric::OverRefusal, _) => Score::flag(refused),
            (Metric::F1, _) if !right => Score::Ok(0.4 * draw("overlap")),
            _ => Score::flag(right),
        };
        for &metric in arm.metrics.iter().filter(|metric| metric.is_per_trial()) {
            let judges: Vec<_> = match metric.needs_judge() {
                true => arm.judges.iter().map(|j| Some(j.name.clone())).collect(),
                false => vec![None],
            };
            for judge in judges {
                let score = score(metric, judge.as_deref().unwrap_or_default());
                self.scores.push(ScoreRow {
                    arm: arm.name.clone(),
                    run,
                    example_id: format!("q{question}"),
                    judge,
                    metric: metric.to_string(),
                    value: score.value(),
                    status: score.status(),
                    reason: score.reason().map(str::to_owned),
                });
            }
        }
    }
}
