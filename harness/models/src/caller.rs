//! Who is calling, and which calls their trial rests on.

use std::sync::{Arc, Mutex};

use ragtrial_core::{CallRecord, Stage};

use crate::call::Call;
use crate::dispatch::Flights;
use crate::lock;
use crate::log::Answered;
use crate::money::billed;

/// One stage of one trial. Clones and derived callers add to the same list of records.
#[derive(Clone)]
pub struct Caller {
    run: u32,
    stage: Stage,
    judge: Option<String>,
    records: Arc<Mutex<Vec<CallRecord>>>,
    /// Who was given a dry run's stand-in: a judge, or `None` for a stage before the judges.
    misled: Arc<Mutex<Vec<Option<String>>>>,
    /// Behind a door without a log, the calls that it has made.
    pub(crate) asked: Arc<Flights>,
}

impl Caller {
    pub fn new(run: u32, stage: Stage) -> Self {
        Self {
            run,
            stage,
            judge: None,
            records: Arc::default(),
            misled: Arc::default(),
            asked: Arc::default(),
        }
    }

    /// A diagnosis or a mitigation may use other stages and judges, and those calls stay its own.
    pub fn for_stage(&self, stage: Stage) -> Self {
        Self {
            stage: if self.keeps_stage() {
                self.stage
            } else {
                stage
            },
            judge: None,
            ..self.clone()
        }
    }

    pub fn for_judge(&self, judge: &str) -> Self {
        Self {
            judge: (!self.keeps_stage()).then(|| judge.to_owned()),
            ..self.for_stage(Stage::Judge)
        }
    }

    fn keeps_stage(&self) -> bool {
        matches!(self.stage, Stage::Diagnose | Stage::Mitigate)
    }

    /// Each call made or reused since the last take, as measured when it was first answered.
    pub fn take_records(&self) -> Vec<CallRecord> {
        std::mem::take(&mut lock(&self.records))
    }

    /// Whether what it has found rests on a reply that a dry run made up.
    pub fn is_misled(&self) -> bool {
        (lock(&self.misled).iter()).any(|who| who.is_none() || *who == self.judge)
    }

    /// From now on, its calls depend on a reply that a dry run made up.
    pub fn mislead(&self) {
        if !self.is_misled() {
            lock(&self.misled).push(self.judge.clone());
        }
    }

    /// The key of the latest call. A trial's futures share one task, so until the next `await`
    /// that is the call which has just returned.
    pub(crate) fn last_key(&self) -> Option<String> {
        lock(&self.records).last().map(|record| record.key.clone())
    }

    pub(crate) fn stage(&self) -> Stage {
        self.stage
    }

    pub(crate) fn run(&self) -> u32 {
        self.run
    }

    pub(crate) fn judge(&self) -> &Option<String> {
        &self.judge
    }

    pub(crate) fn record(&self, call: Call, answered: &Answered) {
        let usage = billed(&answered.response);
        lock(&self.records).push(CallRecord {
            key: call.key,
            stage: self.stage,
            judge: self.judge.clone(),
            model: call.model.name.clone(),
            input_tokens: usage.input_tokens,
            output_tokens: usage.output_tokens,
            cached_input_tokens: usage.cached_input_tokens,
            reasoning_tokens: usage.reasoning_tokens,
            cost_usd: call.tariff.cost(&usage),
            priced_by: call.tariff.source(&usage),
            latency_ms: answered.latency_ms,
        });
    }
}
