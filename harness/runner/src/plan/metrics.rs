//! Which metrics an arm gets, and why not the others.

use std::collections::BTreeSet;

use ragtrial_core::manifest::{LabelSource, Unavailable};
use ragtrial_core::spec::{ProbeKind, Spec, SystemRole};
use ragtrial_core::{Error, Metric, Result};
use ragtrial_data::Profile;

use crate::survey::Survey;

/// The cut-offs that are scored by default, beside the depth of the retrieval itself.
const USUAL_CUTOFFS: [usize; 2] = [5, 10];

/// What an arm has to work with.
pub struct Data<'a> {
    pub spec: &'a Spec,
    pub profile: &'a Profile,
    pub survey: &'a Survey,
    pub labels: Option<LabelSource>,
    pub citing: bool,
    pub judged: bool,
}

impl Data<'_> {
    /// A metric that the spec names is kept even if the data does not allow it: it is then
    /// counted as not applicable, with the reason. One that a system's passages are too bare for
    /// is left out, since it would get a false score.
    pub fn choose(&self, dataset: &str) -> Result<(Vec<Metric>, Vec<Unavailable>)> {
        let spec = self.spec;
        let needs_text =
            spec.retriever.is_some() || spec.generator.is_some() || spec.system.is_some();
        if spec.dataset.qrels.is_some() && needs_text {
            return Err(Error::input(format!(
                "{dataset} is a TREC run, which holds ids and no text"
            ))
            .with_help("remove `retriever`, `generator` and `system`, or use a BEIR folder"));
        }
        let mut metrics = match &self.spec.metrics {
            Some(names) => named(names)?,
            None => self.usual(),
        };
        if !spec.detectors.is_empty() {
            metrics.insert(Metric::Risk);
        }
        // A replay's scores mean little without it.
        if self.untraced(Metric::UnrecordedCalls).is_none() {
            metrics.insert(Metric::UnrecordedCalls);
        }
        let mut unavailable: Vec<Unavailable> = Vec::new();
        for (metric, reason) in metrics.iter().filter_map(|m| Some((m, self.obstacle(*m)?))) {
            match unavailable.iter_mut().find(|entry| entry.reason == reason) {
                Some(entry) => entry.metrics.push(metric.to_string()),
                None => unavailable.push(Unavailable {
                    metrics: vec![metric.to_string()],
                    reason: reason.into(),
                }),
            }
        }
        if metrics
            .iter()
            .all(|metric| self.obstacle(*metric).is_some())
        {
            let reasons: Vec<&str> = unavailable
                .iter()
                .map(|entry| entry.reason.as_str())
                .collect();
            let message = format!("nothing can be scored on {dataset}: {}", reasons.join("; "));
            return Err(Error::input(message).with_help(
                "add the missing columns, or a `retriever` or `generator` to the spec",
            ));
        }
        if self.spec.metrics.is_none() {
            metrics.retain(|metric| self.obstacle(*metric).is_none());
        }
        metrics.retain(|metric| self.would_mislead(*metric).is_none());
        Ok((metrics.into_iter().collect(), unavailable))
    }

    /// Whether the judges are asked for this metric. A risk that only detectors can give, as where
    /// there are no contexts, is no reason to load a judge's model.
    pub fn is_judged(&self, metric: Metric) -> bool {
        let is_possible = self.obstacle(Metric::Faithfulness).is_none();
        metric.needs_judge() && (is_possible || !self.is_detected(metric))
    }

    fn is_detected(&self, metric: Metric) -> bool {
        metric.is_of_detectors() && !self.spec.detectors.is_empty()
    }

    fn judges_passages(&self, metric: Metric) -> bool {
        self.needs_judge(metric) && !metric.is_claim_correctness()
    }

    /// Whether the metric cannot be had without a judge.
    fn needs_judge(&self, metric: Metric) -> bool {
        metric.needs_judge() && !self.is_detected(metric)
    }

    pub fn notes(&self, metrics: &[Metric]) -> Vec<String> {
        let mut notes = Vec::new();
        if self.survey.reused > 0 {
            notes.push(format!(
                "{} of the system's replies were logged by an earlier invocation. If the system has \
                 changed since, change `system.version` to ask it again.",
                self.survey.reused
            ));
        }
        let undated = self.survey.with_unread_date;
        if undated > 0 && self.survey.most_passages(self.spec).is_some() {
            notes.push(format!(
                "the system's replies with a passage's date left out as not clearly one day, such \
                 as 2024-03-05: {undated}"
            ));
        }
        if !self.survey.has_passages() && self.profile.with_contexts > 0 {
            notes.push(
                "The system was not given the dataset's contexts; `system.role: generator` sends them."
                    .to_owned(),
            );
        }
        let Some(depth) = self.retrieved() else {
            return notes;
        };
        let depth = depth.saturating_add(self.spec.mitigation().map_or(0, |m| m.most_added()));
        let too_deep = metrics
            .iter()
            .filter(|m| m.cutoff().is_some_and(|k| k > depth));
        notes.extend(too_deep.map(|metric| {
            format!("{metric} counts only the {depth} passages that were retrieved.")
        }));
        if !self.spec.generates() && self.profile.with_answer > 0 {
            notes.push(
                "The dataset's answers, and their citations, are judged against the retrieved \
                 passages, which may not be those that they were written from."
                    .to_owned(),
            );
        }
        notes
    }

    /// The most passages that a trial retrieves.
    fn retrieved(&self) -> Option<usize> {
        let top_k = self
            .spec
            .retriever
            .as_ref()
            .map(|retriever| retriever.top_k);
        top_k.or(self.survey.most_passages(self.spec))
    }

    /// A quote is looked for in a passage's text, so the passage needs no id.
    fn has_only_evidence(&self) -> bool {
        self.profile.with_evidence > 0 && self.profile.with_evidence == self.profile.with_relevance
    }

    /// Beside the other arms, a probe's own doing would read as worse retrieval, and a refusal's F1
    /// of 1 as a better answer.
    fn would_mislead(&self, metric: Metric) -> Option<&'static str> {
        use Metric::{ExactMatch, F1, RefusalF1, RefusalPrecision};
        match (self.spec.probe().map(|probe| probe.kind), metric) {
            (Some(_), _) if metric.is_retrieval() => Some("the probe changes what was retrieved"),
            (Some(ProbeKind::Remove), ExactMatch | F1 | RefusalPrecision | RefusalF1) => {
                Some("the probe leaves no question answerable")
            }
            _ => self.bare_passages(metric),
        }
    }

    fn bare_passages(&self, metric: Metric) -> Option<&'static str> {
        let holding = self.survey.holding();
        if metric.is_retrieval() && !holding.ids && !self.has_only_evidence() {
            return Some("the system's passages have no ids");
        }
        let reads_text = self.judges_passages(metric) || metric == Metric::TermAccuracy;
        (reads_text && !holding.text).then_some("the system's passages have no text")
    }

    fn usual(&self) -> BTreeSet<Metric> {
        let depth = self.retrieved().unwrap_or(self.profile.max_contexts);
        let depth = if depth == 0 { USUAL_CUTOFFS[0] } else { depth };
        let cutoffs = USUAL_CUTOFFS
            .into_iter()
            .filter(|&k| k < depth)
            .chain([depth]);
        let ranked = [Metric::RecallAt, Metric::PrecisionAt, Metric::NdcgAt];
        let traced = Metric::of_traces().filter(|&metric| self.untraced(metric).is_none());
        Metric::plain()
            .chain(traced)
            .chain(cutoffs.flat_map(|k| ranked.map(|metric| metric(k))))
            .collect()
    }

    fn untraced(&self, metric: Metric) -> Option<&'static str> {
        let (profile, traces) = (self.profile, self.spec.traces.as_ref());
        let replays = traces.is_some_and(|traces| traces.replayer().is_some());
        Some(match metric {
            _ if profile.with_trace == 0 => "no example has a trace",
            _ if self.spec.generates() => "the answers are not those of the traces",
            Metric::UnrecordedCalls if !replays => "no replay",
            Metric::WrongStepAccuracy if replays || profile.with_wrong_step == 0 => "no label",
            Metric::WrongAgentAccuracy if replays || profile.with_wrong_agent == 0 => "no label",
            _ => return None,
        })
    }

    fn obstacle(&self, metric: Metric) -> Option<&'static str> {
        use Metric::*;
        if metric.is_of_traces() {
            return self.untraced(metric);
        }
        let profile = self.profile;
        let no_passages = !self.spec.retrieves() && profile.with_contexts == 0;
        let system_retrieves = self.spec.system_role().is_some_and(SystemRole::retrieves);
        let needs_passages =
            metric.is_retrieval() || metric.is_of_passages() || self.judges_passages(metric);
        let no_answers = !self.spec.generates() && profile.with_answer == 0;
        let no_answerability = profile.answerable + profile.unanswerable == 0;
        if let Some(reason) = self.would_mislead(metric) {
            return Some(reason);
        }
        Some(match metric {
            _ if needs_passages && no_passages => "there are no contexts and no retriever",
            _ if needs_passages && system_retrieves && !self.survey.has_passages() => {
                "the system's replies have no `contexts`"
            }
            _ if metric.is_retrieval() && profile.with_relevance == 0 => {
                "no example has relevant ids"
            }
            _ if metric.is_retrieval() => return None,
            _ if metric.reads_references() && profile.with_references == 0 => {
                "no example has a reference answer"
            }
            _ if no_answers && !metric.is_of_passages() => "there are no answers and no generator",
            _ if self.needs_judge(metric) && !self.judged => "there is no judge",
            _ if metric.is_citation() && !self.citing => "no answer cites",
            ExactMatch | F1 if profile.with_references == 0 => "no example has a reference answer",
            Auroc if self.labels.is_none() => "there are no labels and no reference answers",
            RefusalPrecision | RefusalRecall | RefusalF1 | OverRefusal if no_answerability => {
                "no example says whether it is answerable"
            }
            RefusalPrecision | RefusalRecall | RefusalF1 if profile.unanswerable == 0 => {
                "no question is unanswerable"
            }
            OverRefusal if profile.answerable == 0 => "no question is answerable",
            _ => return None,
        })
    }
}

fn named(names: &[String]) -> Result<BTreeSet<Metric>> {
    let mut metrics = BTreeSet::new();
    for name in names {
        metrics.extend(Metric::family(name)?);
    }
    // Refusing everything must not look faithful, and AUROC is computed from the stored risks.
    let companions = [
        (Metric::Faithfulness, Metric::AnswerRate),
        (Metric::HallucinationRate, Metric::AnswerRate),
        (Metric::ClaimPrecision, Metric::AnswerRate),
        (Metric::AnswerRelevancy, Metric::AnswerRate),
        (Metric::Coherence, Metric::AnswerRate),
        (Metric::Auroc, Metric::Risk),
    ];
    for (metric, companion) in companions {
        if metrics.contains(&metric) {
            metrics.insert(companion);
        }
    }
    Ok(metrics)
}
