//! Observes a finished trial for the metrics that are asked for by name.
//!
//! Every call is made in a judge's name, so none counts as the cost or the latency of answering.

use ragtrial_core::spec::Shown;
use ragtrial_core::{
    Checked, ClaimMatch, Finding, Grade, Hit, Measured, Metric, Observed, ReferenceChecks, Result,
    Stage, Trial, text,
};
use ragtrial_detect::Judge;
use ragtrial_detect::detectors::{Findings, Subject, Suite};
use ragtrial_detect::measures::{
    Graded, Grader, Relevancy, Statements, check_against, useful_passages,
};
use ragtrial_models::{CallError, Caller, Model};

use super::observed;
use crate::stages::Stages;

pub async fn measure(stages: &Stages, trial: &Trial, caller: &Caller) -> Result<Measured> {
    let (mut measured, metrics) = (Measured::default(), &stages.plan.facts.metrics);
    if !metrics.iter().any(|metric| metric.is_on_request()) || trial.hits.failure().is_some() {
        return Ok(measured);
    }
    let hits = trial.hits.done().map_or(&[][..], Vec::as_slice);
    let ids: Vec<&str> = hits.iter().map(|hit| hit.passage.id.as_str()).collect();
    let reading = Reading {
        trial,
        hits,
        ids,
        caller,
    };
    if metrics.iter().any(|metric| metric.reads_references()) {
        measured.references = reading.references(stages).await?;
    }
    let Some(answer) = trial.answer.done() else {
        return Ok(measured);
    };
    let (measurers, asserts) = (&stages.measurers, !answer.refused);
    if let Some(relevancy) = measurers.relevancy.as_ref().filter(|_| asserts) {
        measured.similarities = reading.similarities(relevancy, &answer.text).await?;
    }
    if let Some(logic) = measurers.logic.as_ref().filter(|_| asserts) {
        measured.logic = reading.logic(logic, &answer.text).await?;
    }
    for (metric, grader) in &measurers.graders {
        let grade = reading.grade(*metric, grader, &answer.text).await?;
        measured.grades.push((*metric, grade));
    }
    for (metric, function) in &measurers.functions {
        let value = reading.apply(*metric, function, &answer.text).await?;
        measured.returned.push((*metric, value));
    }
    Ok(measured)
}

struct Reading<'a> {
    trial: &'a Trial,
    hits: &'a [Hit],
    ids: Vec<&'a str>,
    caller: &'a Caller,
}

impl<'a> Reading<'a> {
    fn question(&self) -> &'a str {
        &self.trial.example.question
    }

    async fn similarities(&self, by: &Relevancy, answer: &str) -> Result<Observed<Vec<f64>>> {
        if self.question().trim().is_empty() {
            return Ok(Observed::Absent);
        }
        let name = Metric::AnswerRelevancy.to_string();
        let (answer, caller) = (
            text::strip_citations(answer, &self.ids),
            self.caller.for_judge(&name),
        );
        let found = by.similarities(self.question(), &answer, &caller).await;
        observed(found, &format!("metric {name}"))
    }

    /// It reads sentences whatever `claims` says, so that it means the same in every run.
    async fn logic(&self, logic: &Suite, answer: &str) -> Result<Option<Finding>> {
        let subject = Subject {
            question: self.question(),
            answer,
            claims: &text::claims(answer, self.question(), &self.ids),
            case: None,
            columns: &self.trial.example.columns,
            tokens: &[],
            given_samples: &[],
            sampler: None,
        };
        let mut found = logic.detect(&subject, Findings::new(), self.caller).await?;
        Ok(found.pop().map(|detection| detection.finding))
    }

    async fn grade(&self, metric: Metric, by: &Grader, answer: &str) -> Result<Observed<Grade>> {
        let references = &self.trial.example.references;
        if answer.trim().is_empty()
            || (by.reads(Shown::Passages) && self.trial.hits.done().is_none())
            || (by.reads(Shown::References) && references.is_empty())
        {
            return Ok(Observed::Absent);
        }
        let graded = Graded {
            question: self.question(),
            answer,
            hits: self.hits,
            references,
        };
        let caller = self.caller.for_judge(&metric.to_string());
        observed(
            by.grade(&graded, &caller).await,
            &format!("metric {metric}"),
        )
    }

    async fn apply(&self, metric: Metric, function: &Model, answer: &str) -> Result<Observed<f64>> {
        let example = &self.trial.example;
        let arguments = serde_json::json!({
            "id": example.id,
            "question": example.question,
            "answer": answer,
            "contexts": Vec::from_iter(self.hits.iter().map(|hit| hit.passage.titled_text())),
            "references": example.references,
            "columns": example.columns,
        });
        let caller = self.caller.for_judge(&metric.to_string());
        match function.apply(arguments, &caller).await.transpose() {
            Some(returned) => observed(returned, &format!("metric {metric}")),
            None => Ok(Observed::Absent),
        }
    }

    /// Empty for an unanswerable question, and where no reference has a claim.
    async fn references(&self, stages: &Stages) -> Result<Vec<ReferenceChecks>> {
        if self.trial.example.answerable == Some(false) {
            return Ok(Vec::new());
        }
        let references = observed(self.reference_claims(stages).await, "claims")?;
        let has = |metric| stages.plan.facts.metrics.contains(&metric);
        let has_passages = self.trial.hits.done().is_some();
        let mut all = Vec::new();
        for (name, judge) in &stages.judges {
            let mut checks = ReferenceChecks {
                judge: name.clone(),
                ..ReferenceChecks::default()
            };
            if let Some(cause) = references.failure() {
                checks.matches = Observed::Failed(cause.to_owned());
                checks.recalled = Observed::Failed(cause.to_owned());
                checks.useful = Observed::Failed(cause.to_owned());
                all.push(checks);
                continue;
            }
            let Some(references) = references.done().filter(|all| !all.is_empty()) else {
                break;
            };
            // In its own name, these calls would count as the judge's cost as a detector.
            let caller = &self.caller.for_judge(&format!("references({name})"));
            let (judge, who) = (judge.as_ref(), format!("judge {name}"));
            if has(Metric::ClaimPrecision) || has(Metric::ClaimRecall) || has(Metric::ClaimF1) {
                checks.matches = match (self.trial.answer.done(), &self.trial.claims_failure) {
                    (None, _) => Observed::Absent,
                    (_, Some(cause)) => Observed::Failed(cause.clone()),
                    (Some(answer), None) => observed(
                        self.matches(judge, &answer.text, references, caller).await,
                        &who,
                    )?,
                };
            }
            if has(Metric::ContextRecall) && has_passages {
                checks.recalled = observed(self.recalled(judge, references, caller).await, &who)?;
            }
            if has(Metric::ContextPrecision) && has_passages {
                let useful = useful_passages(judge, self.question(), references, self.hits, caller);
                checks.useful = observed(useful.await, &who)?;
            }
            all.push(checks);
        }
        Ok(all)
    }

    /// The distinct references that have claims, which are made as the answer's are.
    async fn reference_claims(&self, stages: &Stages) -> Result<Vec<Statements<'a>>, CallError> {
        let mut all: Vec<Statements> = Vec::new();
        for text in &self.trial.example.references {
            if all.iter().any(|known| known.text == text) {
                continue;
            }
            let mut claims = text::claims(text, self.question(), &[]);
            if let Some(extractor) = &stages.extractor {
                let caller = self.caller.for_stage(Stage::Extract);
                claims = extractor
                    .extract(self.question(), text, &claims, &caller)
                    .await?;
            }
            all.push(Statements { text, claims });
        }
        all.retain(|reference| !reference.claims.is_empty());
        Ok(all)
    }

    /// An answer without claims, such as a refusal, supports nothing, and no judge is asked.
    async fn matches(
        &self,
        judge: &dyn Judge,
        text: &str,
        references: &[Statements<'_>],
        caller: &Caller,
    ) -> Result<Vec<ClaimMatch>, CallError> {
        let (question, claims) = (self.question(), self.trial.claims.clone());
        let answer = Statements { text, claims };
        let said = answer.as_evidence(question, &self.ids);
        let said = if answer.claims.is_empty() {
            &[][..]
        } else {
            &said[..]
        };
        let mut matches = Vec::new();
        for reference in references {
            let gold = reference.as_evidence(question, &[]);
            matches.push(ClaimMatch {
                answer: check_against(judge, question, &answer, &gold, caller).await?,
                reference: check_against(judge, question, reference, said, caller).await?,
            });
        }
        Ok(matches)
    }

    async fn recalled(
        &self,
        judge: &dyn Judge,
        references: &[Statements<'_>],
        caller: &Caller,
    ) -> Result<Vec<Vec<Checked>>, CallError> {
        let mut all = Vec::new();
        for reference in references {
            all.push(check_against(judge, self.question(), reference, self.hits, caller).await?);
        }
        Ok(all)
    }
}
