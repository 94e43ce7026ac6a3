//! One answer's way: the cache, the queue, the detector and the audit log.

use std::collections::HashSet;
use std::sync::Arc;

use ragtrial_core::hash::sha256;
use ragtrial_core::spec::AfterAction;
use ragtrial_core::{CallRecord, Stage, text};
use ragtrial_models::Caller;
use ragtrial_runner::Live;
use serde::Serialize;
use serde_json::json;
use tokio::runtime::Handle;

use crate::admission::Admission;
use crate::audit::{Audit, Entry};
use crate::cache::Cache;
use crate::guard::{Rates, Tenant};
use crate::meters::Meters;
use crate::problem::{Code, Problem};
use crate::stamp::Stamp;
use crate::wire::{Assessment, Detection, Outcome, Request};
use crate::{Options, advice, assess};

pub struct Service {
    pub live: Live,
    pub audit: Audit,
    pub cache: Cache,
    pub admission: Admission,
    pub rates: Rates,
    pub meters: Meters,
    pub options: Options,
    detectors: Handle,
    /// The hash of all that an assessment depends on beside the request.
    configuration: String,
}

/// One request, or one stream.
pub struct Visit {
    pub tenant: Tenant,
    pub stamp: Stamp,
    /// Remembers its calls, so that a stream or an action pays for none twice.
    caller: Caller,
    charged: HashSet<String>,
    /// `None` after a call of unknown cost.
    cost_usd: Option<f64>,
}

impl Visit {
    pub fn new(tenant: Tenant) -> Self {
        Self {
            tenant,
            stamp: Stamp::new(),
            caller: Caller::new(1, Stage::Judge),
            charged: HashSet::new(),
            cost_usd: Some(0.0),
        }
    }
}

impl Service {
    pub fn new(
        live: Live,
        detectors: Handle,
        audit: Audit,
        cache: Cache,
        options: Options,
    ) -> Self {
        let release = env!("CARGO_PKG_VERSION");
        Self {
            configuration: sha256(json!([release, live.fingerprint, live.actors()]).to_string()),
            admission: Admission::new(live.concurrency(), options.queue, options.max_wait),
            rates: Rates::new(&options),
            meters: Meters::new(),
            live,
            audit,
            cache,
            options,
            detectors,
        }
    }

    /// Returns only once the detection, or the detector's failure, is in the audit log.
    pub async fn detect(
        self: &Arc<Self>,
        visit: &mut Visit,
        request: &Request,
    ) -> Result<Detection, Problem> {
        if text::after_reasoning(&request.response).is_none() {
            return Err(Problem::invalid(
                "response: its <think> block is never closed",
            ));
        }
        let key = self.cache_key(&visit.tenant, request);
        let cached = self.cache.get(&key).await;
        let is_cached = cached.is_some();
        let assessment = match cached {
            Some(assessment) => {
                self.meters.cache_hits.inc();
                assessment
            }
            None => {
                self.meters.cache_misses.inc();
                let assessment = self.assess(visit, request, 0).await?;
                self.cache.put(key, &assessment).await;
                assessment
            }
        };
        let detection = self.conclude(visit, request, assessment, is_cached);
        let Detection { assessment, .. } = &detection;
        let watched = (self.live.reference.as_ref())
            .and_then(|reference| assessment.components.get(&reference.component));
        let entry = Entry {
            risk: assessment.hallucination_probability,
            drift_risk: watched.and_then(|component| component.score),
            is_queued: detection.needs_review,
            ..self.entry(visit, detection.outcome, request, &detection)
        };
        self.audit.record(entry).await?;
        self.meters.answer(detection.outcome);
        Ok(detection)
    }

    /// Leaves out the claims that end by the code point `checked_to` of the response.
    pub async fn assess(
        self: &Arc<Self>,
        visit: &mut Visit,
        request: &Request,
        checked_to: usize,
    ) -> Result<Assessment, Problem> {
        let assessed = self.run(visit, request, checked_to).await;
        self.charge(visit);
        match assessed {
            Err(mut problem) if problem.is_of_detector() => {
                problem.request_id = Some(visit.stamp.id.clone());
                self.audit
                    .record(self.entry(visit, Outcome::Failed, request, &problem))
                    .await?;
                self.meters.answer(Outcome::Failed);
                Err(problem)
            }
            assessed => assessed,
        }
    }

    async fn run(
        self: &Arc<Self>,
        visit: &Visit,
        request: &Request,
        checked_to: usize,
    ) -> Result<Assessment, Problem> {
        let example = Arc::new(request.example()?);
        self.live.admit(&example).map_err(|error| {
            Code::Invalid.because(error.to_string(), error.help().unwrap_or_default())
        })?;
        let slot = self.admission.enter().await?;
        let reasoning = assess::reasoning_length(&request.response).unwrap_or(0);
        let checked_to = checked_to.saturating_sub(reasoning);
        let action = request.action.filter(|action| *action != AfterAction::None);
        let (service, caller, tokens) = (Arc::clone(self), visit.caller.clone(), request.tokens());
        let work = async move {
            let (_slot, live) = (slot, &service.live);
            let failed = |error: ragtrial_core::Error| Problem::detector_failed(error.to_string());
            let trial = live
                .check(Arc::clone(&example), &tokens, checked_to, &caller)
                .await;
            let mut assessment = assess::assessment(live, &trial.map_err(failed)?)?;
            if let Some(action) = action {
                let trial = live.act(action, example, &tokens, &caller).await;
                assessment.answer = Some(assess::acted(&trial.map_err(failed)?)?);
            }
            Ok(assessment)
        };
        let patience = self.options.timeout;
        match self
            .detectors
            .spawn(tokio::time::timeout(patience, work))
            .await
        {
            Ok(Ok(assessed)) => assessed,
            Ok(Err(_)) => Err(Code::DetectorTimedOut.because(
                format!("the detector took over {patience:?}"),
                "the answer was not checked: send it again, or raise --timeout",
            )),
            Err(_) => Err(Problem::detector_failed(
                "the detector crashed on this answer",
            )),
        }
    }

    fn charge(&self, visit: &mut Visit) {
        for CallRecord { key, cost_usd, .. } in visit.caller.take_records() {
            if !visit.charged.insert(key) {
                continue;
            }
            visit.cost_usd = visit.cost_usd.zip(cost_usd).map(|(sum, cost)| sum + cost);
            match cost_usd {
                Some(cost) => drop(self.meters.dollars.inc_by(cost)),
                None => drop(self.meters.unpriced_calls.inc()),
            }
        }
    }

    fn conclude(
        &self,
        visit: &Visit,
        request: &Request,
        mut assessment: Assessment,
        cached: bool,
    ) -> Detection {
        let outcome = advice::outcome(&assessment, self.options.acceptable_below);
        let is_drawn = visit.stamp.lot < self.options.spot_check
            && assessment.hallucination_probability.is_some();
        let in_chinese = text::has_chinese(&request.response);
        if visit.cost_usd.is_none() {
            let why = "a model's price or token count is unknown";
            assessment
                .reasons
                .insert("cost_usd".to_owned(), why.to_owned());
        }
        Detection {
            request_id: visit.stamp.id.clone(),
            is_acceptable: matches!(outcome, Outcome::Acceptable | Outcome::NothingToCheck),
            outcome,
            recommendations: advice::recommendations(&assessment, outcome, in_chinese),
            needs_review: is_drawn || advice::is_uncertain(&assessment),
            assessment,
            detector: self.live.decider.name.clone(),
            fingerprint: self.live.fingerprint.clone(),
            cached,
            processing_time_ms: visit.stamp.began.elapsed().as_micros() as f64 / 1e3,
            cost_usd: visit.cost_usd,
        }
    }

    pub fn entry(
        &self,
        visit: &Visit,
        outcome: Outcome,
        request: &Request,
        result: &impl Serialize,
    ) -> Entry {
        Entry {
            tenant: visit.tenant.clone(),
            stamp: visit.stamp.clone(),
            fingerprint: self.live.fingerprint.clone(),
            outcome,
            risk: None,
            drift_risk: None,
            is_queued: false,
            request: json!(request).to_string(),
            result: json!(result).to_string(),
        }
    }

    fn cache_key(&self, tenant: &Tenant, request: &Request) -> String {
        let anonymous = Request {
            user_id: None,
            ..request.clone()
        };
        let parts = json!([self.configuration, tenant.name(), anonymous]);
        format!("ragtrial:1:{}", sha256(parts.to_string()))
    }
}
