//! Finds the faults of an agent's trace, as it was recorded or as a model replays it.

mod calls;
mod claims;
mod material;
mod outcome;
mod reader;
mod replay;
mod rows;
mod state;

use std::sync::Arc;

use ragtrial_core::manifest::{ArmFacts, JudgeFacts};
use ragtrial_core::spec::TracesSpec;
use ragtrial_core::{
    Error, FaultFamily, Hit, Observed, Result, Stage, StepKind, Trace, TraceFault, Trajectory,
    Trial, text,
};
use ragtrial_detect::Judge;
use ragtrial_detect::detectors::Workshop;
use ragtrial_metrics::Setting;
use ragtrial_models::{BuiltIn, CallError, Caller};

use crate::plan::Plan;
use crate::trial::{observed, supplied_answer};
use reader::Reader;
use replay::Replayer;
pub use rows::rows;

pub const PROMPTS: [&BuiltIn; 2] = [&reader::PROMPT, &replay::PROMPT];

const REPLAYED: &str = "The answers come from a replay, whose tools answer from the record. A call that was not recorded got no result, which may have spoilt what followed: see `unrecorded_calls`.";
const QUOTED_LETTERS: usize = 160;

pub struct Tracer {
    method: Method,
    replayer: Option<Replayer>,
}

enum Method {
    /// With the judge of claims and its name, unless the spec has none.
    Rules(Option<(String, Arc<dyn Judge>)>),
    Model(String, Reader),
}

impl Tracer {
    /// `None` for an arm that neither scores traces nor replays them.
    pub async fn open(plan: &Plan, workshop: &dyn Workshop) -> Result<Option<Self>> {
        let (spec, has_traces) = (&plan.spec, plan.dataset.profile().with_trace > 0);
        if spec.traces.is_some() && !has_traces {
            let name = &plan.dataset.facts().name;
            return Err(
                Error::input(format!("`traces` is set, and {name} has no traces"))
                    .with_help("use OTLP JSON, or rows with a list of `messages`"),
            );
        }
        let is_scored = plan
            .facts
            .metrics
            .iter()
            .any(|metric| metric.is_of_traces());
        if !has_traces || spec.generates() || !(is_scored || spec.traces.is_some()) {
            return Ok(None);
        }
        let traces = spec.traces.clone().unwrap_or_default();
        let method = match (&traces.model, traces.judge.as_ref().or(spec.judges.first())) {
            (Some(name), _) => {
                let reader = Reader::new(workshop.model(name).await?, &plan.prompts)?;
                Method::Model(name.clone(), reader)
            }
            (None, Some(name)) => Method::Rules(Some((name.clone(), workshop.judge(name).await?))),
            (None, None) => Method::Rules(None),
        };
        let replayer = match traces.replayer() {
            Some(name) => Some(Replayer::new(
                name,
                workshop.model(name).await?,
                &plan.prompts,
            )?),
            None => None,
        };
        Ok(Some(Self { method, replayer }))
    }

    pub fn describe(&self, arm: &mut ArmFacts) {
        let by = |method: &str| JudgeFacts {
            name: TracesSpec::MEASURE.to_owned(),
            method: method.to_owned(),
            version: 1,
            ..JudgeFacts::default()
        };
        arm.measures.push(match &self.method {
            Method::Rules(None) => by("rules on the steps, with no check of claims"),
            Method::Rules(Some((name, judge))) => {
                arm.notes.extend(judge.notes());
                let name = name.clone();
                JudgeFacts {
                    members: vec![JudgeFacts {
                        name,
                        ..judge.facts()
                    }],
                    ..by("rules on the steps, and a judge of their claims")
                }
            }
            Method::Model(_, reader) => reader.facts(by("a language model that reads the steps")),
        });
        if let Some(replayer) = &self.replayer {
            let facts = replayer.facts();
            let is_replayer = |model| facts.model.as_ref() == Some(model);
            for judge in arm
                .judges
                .iter_mut()
                .filter(|judge| judge.members.is_empty())
            {
                judge.is_self = judge.models.iter().any(is_replayer);
            }
            arm.generator = Some(facts);
            arm.notes.push(REPLAYED.to_owned());
        }
    }

    /// Gives the trial its trace. A replay's tool results and answer replace the recorded ones.
    pub async fn begin(&self, trial: &mut Trial, seed: u64, caller: &Caller) -> Result<()> {
        let Some(recorded) = trial.example.trace.clone() else {
            return Ok(());
        };
        let mut trajectory = Trajectory {
            trace: recorded.clone(),
            replayed_from: None,
            faults: Observed::Absent,
        };
        if let Some(replayer) = &self.replayer {
            let mut trace = replay::opening(&recorded);
            trajectory.replayed_from = Some(trace.events.len());
            let replayed = replayer.replay(trial, &recorded, &mut trace, seed, caller);
            trial.answer = match observed(replayed.await, "replay")? {
                Observed::Failed(cause) => Observed::Failed(cause),
                _ => supplied_answer(trace.answer().unwrap_or_default(), true),
            };
            let hit = |passage| Hit {
                passage,
                score: None,
            };
            let hits = Vec::from_iter(trace.passages().into_iter().map(hit));
            trial.hits = match hits.is_empty() && trial.example.contexts.is_none() {
                true => Observed::Absent,
                false => Observed::Done(hits),
            };
            trajectory.trace = Arc::new(trace);
        }
        trial.trajectory = Some(Box::new(trajectory));
        Ok(())
    }

    /// Comes after the answer, which it holds against the gold one.
    pub async fn judge(&self, trial: &mut Trial, setting: &Setting, caller: &Caller) -> Result<()> {
        let Some(mut trajectory) = trial.trajectory.take() else {
            return Ok(());
        };
        let from = trajectory.replayed_from;
        trajectory.faults = match trial.answer.failure().filter(|_| from.is_some()) {
            Some(cause) => Observed::Failed(cause.to_owned()),
            None => observed(
                self.faults(trial, &trajectory.trace, setting, caller).await,
                "traces",
            )?,
        };
        if let Observed::Done(faults) = &mut trajectory.faults {
            faults.retain(|fault| fault.event >= from.unwrap_or(0));
            faults.sort_by_key(|fault| fault.event);
        }
        trial.trajectory = Some(trajectory);
        Ok(())
    }

    async fn faults(
        &self,
        trial: &Trial,
        trace: &Trace,
        setting: &Setting,
        caller: &Caller,
    ) -> Result<Vec<TraceFault>, CallError> {
        let (question, caller) = (&trial.example.question, caller.for_stage(Stage::Judge));
        let judge = match &self.method {
            Method::Model(name, reader) => {
                return reader
                    .read(&trial.example, trace, &caller.for_judge(name))
                    .await;
            }
            Method::Rules(judge) => judge,
        };
        let mut faults = calls::faults(trace, question).map_err(CallError::Failed)?;
        faults.extend(state::faults(trace));
        if let Some((name, judge)) = judge {
            let caller = caller.for_judge(name);
            faults.extend(claims::faults(trace, question, judge.as_ref(), &caller).await?);
        }
        let is_explained = faults.iter().any(|fault| !fault.recovered);
        faults.extend(outcome::fault(trial, trace, setting).filter(|_| !is_explained));
        Ok(faults)
    }
}

/// A rule's name, and the kind and the family of what it finds.
#[derive(Clone, Copy)]
struct Rule(&'static str, StepKind, Option<FaultFamily>);

impl Rule {
    fn at(self, event: usize, evidence: String) -> TraceFault {
        TraceFault {
            event,
            rule: self.0,
            kind: self.1,
            family: self.2,
            evidence,
            recovered: false,
        }
    }
}

/// The start of a text, on one line. The table has all of it.
fn quoted(words: &str) -> String {
    let line = Vec::from_iter(words.split_whitespace()).join(" ");
    match line.char_indices().nth(QUOTED_LETTERS) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}

/// Whether the words own up to a failure.
fn admits_failure(words: &str) -> bool {
    const SIGNS: [&str; 18] = [
        "sorry",
        "unable",
        "cannot",
        "can't",
        "can’t",
        "could not",
        "couldn't",
        "couldn’t",
        "fail",
        "error",
        "unavailable",
        "抱歉",
        "无法",
        "失败",
        "未能",
        "不能",
        "出错",
        "错误",
    ];
    let lower = words.to_lowercase();
    text::is_refusal(words) || SIGNS.iter().any(|sign| lower.contains(sign))
}
