//! Scores a trial and lays it out as rows of the run folder's tables.

use ragtrial_core::hash::Hasher;
use ragtrial_core::manifest::LabelSource;
use ragtrial_core::{
    Citation, Detection, Example, Flag, Hit, Judgement, Metric, Result, Score, Status, Step, Trial,
};
use ragtrial_data::folder::{
    CallRow, ClaimRow, DetectionRow, DiagnosisRow, RetrievedRow, RunFolder, ScoreRow, SpanRow,
    StepRow, TableWriter, TraceRow, TrialRow,
};
use ragtrial_detect::detectors::doubted;

use crate::plan::Plan;

/// Everything that is stored of one trial.
pub struct Rows {
    trial: TrialRow,
    retrieved: Vec<RetrievedRow>,
    claims: Vec<ClaimRow>,
    detections: Vec<DetectionRow>,
    spans: Vec<SpanRow>,
    steps: Vec<StepRow>,
    diagnosis: Option<DiagnosisRow>,
    traces: Vec<TraceRow>,
    scores: Vec<ScoreRow>,
    calls: Vec<CallRow>,
}

impl Rows {
    pub fn of(trial: &Trial, plan: &Plan) -> Self {
        let layout = Layout { trial, plan };
        Self {
            trial: layout.trial(),
            retrieved: layout.retrieved(),
            claims: trial
                .judgements
                .iter()
                .filter(|_| plan.grounds_claims())
                .flat_map(|judged| layout.claims(judged))
                .collect(),
            detections: (trial.detections.iter())
                .map(|detection| layout.detection(detection))
                .collect(),
            spans: layout.spans(),
            diagnosis: crate::trial::diagnose::row(&plan.facts.name, trial),
            steps: layout.steps(),
            traces: crate::traces::rows(&plan.facts.name, trial),
            scores: plan
                .facts
                .metrics
                .iter()
                .flat_map(|metric| layout.scores(*metric))
                .collect(),
            calls: layout.calls(),
        }
    }

    pub fn failed(&self) -> bool {
        self.trial.status == Status::Failed
    }
}

struct Layout<'a> {
    trial: &'a Trial,
    plan: &'a Plan,
}

/// A row that begins with the columns that identify the trial.
macro_rules! row {
    ($layout:ident, $row:ident { $($fields:tt)* }) => {
        $row {
            arm: $layout.plan.facts.name.clone(),
            run: $layout.trial.run,
            example_id: $layout.trial.example.id.clone(),
            $($fields)*
        }
    };
}

impl Layout<'_> {
    fn hits(&self) -> &[Hit] {
        self.trial.hits.done().map_or(&[], Vec::as_slice)
    }

    fn trial(&self) -> TrialRow {
        let (example, answer) = (&self.trial.example, self.trial.answer.done());
        let failure = self.trial.failure();
        let unprobed = self.trial.unprobed.as_ref().unwrap_or(example);
        row!(
            self,
            TrialRow {
                question: example.question.clone(),
                answer: answer.map(|answer| answer.text.clone()),
                refused: answer.map(|answer| answer.refused),
                status: if failure.is_some() {
                    Status::Failed
                } else {
                    Status::Ok
                },
                reason: failure.map(str::to_owned),
                references: example.references.clone(),
                answerable: example.answerable,
                label: self.plan.facts.labels.and_then(|source| match source {
                    LabelSource::Dataset => {
                        (example.hallucinated).filter(|_| !answer.is_some_and(|a| a.generated))
                    }
                    LabelSource::Gold => {
                        ragtrial_metrics::wrong_against_gold(self.trial, &self.plan.setting)
                    }
                }),
                n_relevant: example.gold_count().map(|count| count as u32),
                group: example.group.clone(),
                weight: example.weight,
                example_hash: format!("{:016x}", example_hash(unprobed)),
                columns: serde_json::json!(example.columns).to_string(),
            }
        )
    }

    fn retrieved(&self) -> Vec<RetrievedRow> {
        let example = &self.trial.example;
        let found: Option<Vec<_>> = example.gold.as_ref().map(|gold| {
            let ranks = gold.pieces.iter().map(|piece| piece.found_at(self.hits()));
            ranks.flatten().collect()
        });
        let row = |(rank, hit): (u32, &Hit)| {
            row!(
                self,
                RetrievedRow {
                    rank,
                    passage_id: hit.passage.id.clone(),
                    score: hit.score,
                    relevant: example.is_relevant(&hit.passage),
                    evidence_found: (found.as_ref()).map(|ranks| ranks
                        .iter()
                        .filter(|&&at| at == rank as usize)
                        .count()
                        as u32),
                    text: hit.passage.titled_text(),
                }
            )
        };
        (1..).zip(self.hits()).map(row).collect()
    }

    fn claims(&self, judged: &Judgement) -> Vec<ClaimRow> {
        let cited = |citation: &Citation| match citation {
            Citation::Passage(index) => self.hits()[*index].passage.id.clone(),
            Citation::Dangling(mark) => mark.clone(),
        };
        let unjudged = judged.verdicts.failure().or(self.trial.hits.failure());
        let rows = self.trial.claims.iter().enumerate().map(|(index, claim)| {
            let verdict = judged
                .verdicts
                .done()
                .and_then(|verdicts| verdicts.get(index));
            row!(
                self,
                ClaimRow {
                    judge: judged.judge.clone(),
                    claim_index: index as u32,
                    claim: claim.text.clone(),
                    start: claim.span.start as u32,
                    end: claim.span.end as u32,
                    verdict: verdict.map(|verdict| verdict.kind.as_str().to_owned()),
                    support: verdict.map(|verdict| verdict.support),
                    evidence_ids: verdict.map(|v| v.evidence_ids.clone()).unwrap_or_default(),
                    reason: match verdict {
                        Some(verdict) => verdict.reason.clone(),
                        None => Some(unjudged.unwrap_or("no contexts").to_owned()),
                    },
                    cited_ids: claim.citations.iter().map(cited).collect(),
                    statement: (claim.statement != claim.text).then(|| claim.statement.clone()),
                    signals: verdict.and_then(|verdict| as_json(&verdict.signals)),
                    claim_type: claim.claim_type.as_str().to_owned(),
                    stance: claim.stance.as_str().to_owned(),
                }
            )
        });
        rows.collect()
    }

    fn detection(&self, Detection { detector, finding }: &Detection) -> DetectionRow {
        row!(
            self,
            DetectionRow {
                detector: detector.clone(),
                risk: finding.risk.value(),
                status: finding.risk.status(),
                reason: finding.risk.reason().map(str::to_owned),
                explanation: finding.explanation.clone(),
                level: finding.level.map(|level| level.as_str().to_owned()),
                tier: finding.tier.clone(),
                signals: as_json(&finding.signals),
            }
        )
    }

    fn spans(&self) -> Vec<SpanRow> {
        let row = |judge: &String, flag: &Flag| {
            row!(
                self,
                SpanRow {
                    judge: judge.clone(),
                    start: flag.span.start as u32,
                    end: flag.span.end as u32,
                    risk: flag.risk,
                    reason: flag.reason.clone(),
                }
            )
        };
        let mut rows = Vec::new();
        for judged in &self.trial.judgements {
            let verdicts = judged.verdicts.done().map_or(&[][..], Vec::as_slice);
            let flags = doubted(&self.trial.claims, verdicts);
            rows.extend(flags.iter().map(|flag| row(&judged.judge, flag)));
        }
        for Detection { detector, finding } in &self.trial.detections {
            rows.extend(finding.flags.iter().map(|flag| row(detector, flag)));
        }
        rows
    }

    fn steps(&self) -> Vec<StepRow> {
        let row = |(step, done): (u32, &Step)| {
            row!(
                self,
                StepRow {
                    step,
                    method: done.method.to_owned(),
                    action: done.action.to_owned(),
                    subject: done.subject.clone(),
                    value: done.value,
                }
            )
        };
        (1..).zip(&self.trial.steps).map(row).collect()
    }

    fn score(&self, metric: Metric, judge: Option<&String>, score: &Score) -> ScoreRow {
        let score = match crate::probe::missed(self.plan.probe.as_deref(), self.trial) {
            true => &Score::NotApplicable(ragtrial_core::Reason::NotProbed),
            false => score,
        };
        row!(
            self,
            ScoreRow {
                judge: judge.cloned(),
                metric: metric.to_string(),
                value: score.value(),
                status: score.status(),
                reason: score.reason().map(str::to_owned),
            }
        )
    }

    fn scores(&self, metric: Metric) -> Vec<ScoreRow> {
        let row = |judged: Option<&Judgement>| {
            if let Some(found) = self.plan.standards.score(metric, self.trial, judged) {
                let mut row = self.score(metric, judged.map(|judged| &judged.judge), &found.score);
                row.reason = row.reason.or(found.explanation);
                return Some(row);
            }
            let score = ragtrial_metrics::score(metric, self.trial, judged, &self.plan.setting)?;
            Some(self.score(metric, judged.map(|judged| &judged.judge), &score))
        };
        let detected = (self.trial.detections.iter())
            .filter(|_| metric == Metric::Risk)
            .map(|found| self.score(metric, Some(&found.detector), &found.finding.risk));
        match metric.needs_judge() {
            true => self
                .trial
                .judgements
                .iter()
                .filter_map(|judged| row(Some(judged)))
                .chain(detected)
                .collect(),
            false => row(None).into_iter().collect(),
        }
    }

    /// Sorted, because a trial's calls may finish in any order.
    fn calls(&self) -> Vec<CallRow> {
        let rows = self.trial.calls.iter().map(|call| {
            row!(
                self,
                CallRow {
                    stage: call.stage.as_str().to_owned(),
                    judge: call.judge.clone(),
                    model: call.model.clone(),
                    key: call.key.clone(),
                    input_tokens: call.input_tokens,
                    output_tokens: call.output_tokens,
                    cached_input_tokens: call.cached_input_tokens,
                    reasoning_tokens: call.reasoning_tokens,
                    cost_usd: call.cost_usd,
                    priced_by: call.priced_by.clone(),
                    latency_ms: call.latency_ms,
                }
            )
        });
        let mut rows: Vec<CallRow> = rows.collect();
        rows.sort_by(|a, b| (&a.judge, &a.key).cmp(&(&b.judge, &b.key)));
        rows.dedup();
        rows
    }
}

/// `None` where there are no signals.
fn as_json(signals: &impl serde::Serialize) -> Option<String> {
    Some(serde_json::json!(signals).to_string()).filter(|json| json != "{}")
}

/// Contexts and answers are left out: they belong to the system under test, and may differ
/// between two files that ask the same questions.
pub fn example_hash(example: &Example) -> u64 {
    let mut hasher = Hasher::default();
    let gold = (
        &example.question,
        &example.references,
        (example.gold.as_ref()).map_or(&example.relevance, |gold| &gold.given),
        example.answerable,
    );
    hasher.update(serde_json::json!(gold).to_string());
    if !example.evidence.is_empty() {
        hasher.update(serde_json::json!(example.evidence).to_string());
    }
    hasher.number()
}

/// The open tables of a run folder.
pub struct Tables {
    trials: TableWriter<TrialRow>,
    retrieved: TableWriter<RetrievedRow>,
    claims: TableWriter<ClaimRow>,
    detections: TableWriter<DetectionRow>,
    spans: TableWriter<SpanRow>,
    steps: TableWriter<StepRow>,
    diagnoses: TableWriter<DiagnosisRow>,
    traces: TableWriter<TraceRow>,
    scores: TableWriter<ScoreRow>,
    calls: TableWriter<CallRow>,
}

impl Tables {
    pub fn create(folder: &RunFolder) -> Result<Self> {
        Ok(Self {
            trials: folder.writer()?,
            retrieved: folder.writer()?,
            claims: folder.writer()?,
            detections: folder.writer()?,
            spans: folder.writer()?,
            steps: folder.writer()?,
            diagnoses: folder.writer()?,
            traces: folder.writer()?,
            scores: folder.writer()?,
            calls: folder.writer()?,
        })
    }

    pub fn push(&mut self, rows: Rows) -> Result<()> {
        self.trials.push(rows.trial)?;
        rows.retrieved
            .into_iter()
            .try_for_each(|row| self.retrieved.push(row))?;
        rows.claims
            .into_iter()
            .try_for_each(|row| self.claims.push(row))?;
        (rows.detections.into_iter()).try_for_each(|row| self.detections.push(row))?;
        (rows.spans.into_iter()).try_for_each(|row| self.spans.push(row))?;
        (rows.steps.into_iter()).try_for_each(|row| self.steps.push(row))?;
        (rows.diagnosis.into_iter()).try_for_each(|row| self.diagnoses.push(row))?;
        (rows.traces.into_iter()).try_for_each(|row| self.traces.push(row))?;
        rows.scores
            .into_iter()
            .try_for_each(|row| self.scores.push(row))?;
        rows.calls
            .into_iter()
            .try_for_each(|row| self.calls.push(row))
    }

    pub fn finish(self) -> Result<()> {
        self.trials.finish()?;
        self.retrieved.finish()?;
        self.claims.finish()?;
        self.detections.finish()?;
        self.spans.finish()?;
        self.steps.finish()?;
        self.diagnoses.finish()?;
        self.traces.finish()?;
        self.scores.finish()?;
        self.calls.finish()
    }
}
