//! Who is calling, and which calls their trial rests on.

use std::sync::{Arc, Mutex};

use ragtrial_core::{CallRecord, Stage};

use crate::log::Answered;
use crate::{ModelInfo, lock};

/// One stage of one trial. Clones and derived callers add to the same list of records.
#[derive(Clone, Debug)]
pub struct Caller {
    run: u32,
    stage: Stage,
    judge: Option<String>,
    records: Arc<Mutex<Vec<CallRecord>>>,
}

impl Caller {
    pub fn new(run: u32, stage: Stage) -> Self {
        Self {
            run,
            stage,
            judge: None,
            records: Arc::default(),
        }
    }

    pub fn for_stage(&self, stage: Stage) -> Self {
        Self {
            stage,
            judge: None,
            ..self.clone()
        }
    }

    pub fn for_judge(&self, judge: &str) -> Self {
        Self {
            judge: Some(judge.to_owned()),
            ..self.for_stage(Stage::Judge)
        }
    }

    /// Each call made or reused since the last take, as measured when it was first answered.
    pub fn take_records(&self) -> Vec<CallRecord> {
        std::mem::take(&mut lock(&self.records))
    }

    pub(crate) fn run(&self) -> u32 {
        self.run
    }

    pub(crate) fn record(&self, key: String, model: &ModelInfo, answered: &Answered) {
        lock(&self.records).push(CallRecord {
            key,
            stage: self.stage,
            judge: self.judge.clone(),
            model: model.facts.name.clone(),
            input_tokens: answered.response.usage.input_tokens,
            output_tokens: answered.response.usage.output_tokens,
            cost_usd: model.local.then_some(0.0),
            latency_ms: answered.latency_ms,
        });
    }
}
