//! The door of a dry run. The stages build their real requests; each is looked up in the call
//! logs, and a miss is counted and given a stand-in reply.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};

use ragtrial_core::Stage;

use super::{stand_in, tokens};
use crate::call::Call;
use crate::dispatch::Origin;
use crate::log::Answered;
use crate::{Caller, Reply, Request, Usage, lock};

/// The calls that one stage, judge and model would make. A count that is unknown is `None`.
#[derive(Clone, Debug, PartialEq)]
pub struct Forecast {
    pub stage: Stage,
    pub judge: Option<String>,
    pub model: String,
    /// Already in a call log, and in none of the figures below.
    pub answered: u64,
    pub calls: u64,
    /// Of those calls, the ones that rest on a stand-in reply.
    pub estimated: u64,
    pub input_tokens: Option<u64>,
    pub output_tokens: Option<u64>,
    pub cost_usd: Option<f64>,
    /// If every reply ran to its token limit.
    pub cost_usd_at_limit: Option<f64>,
}

/// Trials must pass through it one at a time, with [`Self::next_trial`] between them.
#[derive(Default)]
pub struct Rehearsal(Mutex<Notes>);

#[derive(Default)]
struct Notes {
    forecasts: Vec<Forecast>,
    seen: HashSet<u64>,
    unasked_system: Option<String>,
    /// By model, the length of its logged vectors, which stand-ins must share.
    widths: HashMap<String, usize>,
}

impl Rehearsal {
    pub fn next_trial(&self) {
        lock(&self.0).unasked_system = None;
    }

    /// The key of this trial's call to a user's system, if no log has its reply.
    pub fn unasked_system(&self) -> Option<String> {
        lock(&self.0).unasked_system.clone()
    }

    pub fn forecasts(&self) -> Vec<Forecast> {
        lock(&self.0).forecasts.clone()
    }

    pub(crate) fn answer(
        &self,
        call: &Call,
        logged: Option<Answered>,
        caller: &Caller,
    ) -> (Arc<Answered>, Origin) {
        let notes = &mut *lock(&self.0);
        let (stage, judge) = (caller.stage(), caller.judge());
        let prefix = call.key.get(..16).unwrap_or_default();
        let is_new = (notes.seen).insert(u64::from_str_radix(prefix, 16).unwrap_or_default());
        if let Some(answered) = logged {
            notes.forecast(stage, judge, call).answered += u64::from(is_new);
            if let Reply::Vectors(vectors) = &answered.response.reply
                && let Some(first) = vectors.first()
            {
                notes.widths.insert(call.model.name.clone(), first.len());
            }
            return (Arc::new(answered), Origin::EarlierInvocation);
        }
        let is_system = matches!(call.request, Request::System(_));
        let misled = notes.unasked_system.is_some() || caller.is_misled();
        // An in-process model splits what does not fit its window, which only its tokenizer tells.
        let estimated = (misled && !is_system) || call.tariff.is_free();
        let width = notes.widths.get(&call.model.name).copied().unwrap_or(1);
        let response = stand_in::response(&call.request, &call.key, width);
        if is_new {
            notes
                .forecast(stage, judge, call)
                .add(call, &response.usage, estimated);
        }
        caller.mislead();
        // A detector that asks the system for samples does not make the answer unknown.
        if is_system && judge.is_none() && stage != Stage::Diagnose {
            notes.unasked_system = Some(call.key.clone());
        }
        (
            Arc::new(Answered {
                response,
                latency_ms: None,
            }),
            Origin::ThisInvocation,
        )
    }
}

impl Notes {
    fn forecast(&mut self, stage: Stage, judge: &Option<String>, call: &Call) -> &mut Forecast {
        let (all, model) = (&mut self.forecasts, &call.model.name);
        let found =
            (all.iter()).position(|f| (f.stage, &f.judge, &f.model) == (stage, judge, model));
        let at = found.unwrap_or_else(|| {
            all.push(Forecast {
                stage,
                judge: judge.clone(),
                model: model.clone(),
                answered: 0,
                calls: 0,
                estimated: 0,
                input_tokens: Some(0),
                output_tokens: Some(0),
                cost_usd: Some(0.0),
                cost_usd_at_limit: Some(0.0),
            });
            all.len() - 1
        });
        &mut all[at]
    }
}

impl Forecast {
    fn add(&mut self, call: &Call, usage: &Usage, estimated: bool) {
        fn grow<T: std::ops::Add<Output = T>>(total: &mut Option<T>, part: Option<T>) {
            *total = total.take().zip(part).map(|(total, part)| total + part);
        }
        let worst_case = tokens::worst_case(call);
        let usage = &Usage {
            batched: worst_case.batched,
            ..*usage
        };
        let at_limit = Usage {
            input_tokens: usage.input_tokens,
            ..worst_case
        };
        self.calls += 1;
        self.estimated += u64::from(estimated);
        grow(&mut self.input_tokens, usage.input_tokens);
        grow(&mut self.output_tokens, usage.output_tokens);
        grow(&mut self.cost_usd, call.tariff.cost(usage));
        grow(&mut self.cost_usd_at_limit, call.tariff.cost(&at_limit));
    }
}
