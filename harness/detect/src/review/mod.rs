//! Acts on one answer: cites, annotates, corrects or rejects it. It knows no dataset and no run.

mod corrector;
mod edits;
mod standing;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use ragtrial_core::manifest::JudgeFacts;
use ragtrial_core::spec::{AfterAction, AfterAnswerSpec};
use ragtrial_core::{Claim, Finding, Hit, Reason, Result, Score, Step, Verdict, text};
use ragtrial_models::{CallError, Caller};
use serde_json::{Map, json};

use crate::detectors::{Entry, Subject, Suite, Workshop, judges_finding};
use crate::{Case, Judge, verify_claims};
use corrector::Corrector;
use edits::Checked;

pub struct Reviewer {
    spec: AfterAnswerSpec,
    judge: (String, Arc<dyn Judge>),
    /// Of one detector, or of none.
    detector: Suite,
    corrector: Option<Corrector>,
}

#[derive(Debug, PartialEq)]
pub struct Review {
    /// The final answer. It never holds an annotation, so it can be checked like any other.
    pub answer: String,
    /// The same with its annotations, to be shown to a reader.
    pub annotated: Option<String>,
    /// It no longer says just what the draft said.
    pub is_changed: bool,
    /// The first holds the draft and its risk.
    pub steps: Vec<Step>,
}

impl Review {
    fn note(&mut self, action: &'static str, subject: Option<&str>, value: Option<f64>) {
        self.steps.push(Step {
            method: AfterAnswerSpec::METHOD,
            action,
            subject: subject.map(str::to_owned),
            value,
        });
    }

    fn reject(&mut self, question: &str) {
        text::refusal_for(question).clone_into(&mut self.answer);
        self.is_changed = true;
        self.note("rejected", None, None);
    }
}

impl Reviewer {
    /// `judge` and `detector` are what the spec's names stand for.
    pub async fn open(
        spec: &AfterAnswerSpec,
        judge: &str,
        detector: Option<Entry>,
        workshop: &dyn Workshop,
    ) -> Result<Self> {
        let corrector = match spec.corrector() {
            Some(name) => Some(Corrector::open(name, workshop).await?),
            None => None,
        };
        Ok(Self {
            spec: spec.clone(),
            judge: (judge.to_owned(), workshop.judge(judge).await?),
            detector: Suite::open(detector.as_slice(), workshop).await?,
            corrector,
        })
    }

    /// The judge, and the detector if there is one.
    pub fn checkers(&self) -> Vec<JudgeFacts> {
        let judge = JudgeFacts {
            name: self.judge.0.clone(),
            ..self.judge.1.facts()
        };
        [judge].into_iter().chain(self.detector.facts()).collect()
    }

    pub fn facts(&self) -> JudgeFacts {
        let spec = &self.spec;
        let levels = [
            ("annotate_from", spec.annotate_from),
            ("correct_from", Some(spec.correct_from)),
            ("reject_from", Some(spec.reject_from)),
        ];
        let levels = (levels
            .into_iter()
            .filter(|_| spec.action == AfterAction::ByRisk))
        .filter_map(|(key, from)| Some((key.to_owned(), json!(from?))));
        let corrector = self.corrector.iter().map(Corrector::facts);
        JudgeFacts {
            name: json!(spec.action).as_str().unwrap_or_default().to_owned(),
            method: "checks each answer, and acts on it".to_owned(),
            version: 1,
            members: self.checkers().into_iter().chain(corrector).collect(),
            settings: Map::from_iter(levels),
            ..JudgeFacts::default()
        }
    }

    pub fn notes(&self) -> Vec<String> {
        [self.judge.1.notes(), self.detector.notes()].concat()
    }

    /// The draft is not a refusal, and its claims are those of [`text::claims`]. One that cannot be
    /// given a risk comes back as it was, with a step that says why.
    pub async fn review(&self, draft: &Subject<'_>, caller: &Caller) -> Result<Review, CallError> {
        let mut review = Review {
            answer: draft.answer.to_owned(),
            annotated: None,
            is_changed: false,
            steps: Vec::new(),
        };
        let Some(case) = draft.case else {
            review.note("unchecked", Some(Reason::NoContexts.as_str()), None);
            return Ok(review);
        };
        let verdicts = verify_claims(self.judge.1.as_ref(), case, draft.claims, caller).await?;
        let risk = match self.risk(draft, &verdicts, caller).await? {
            Score::Ok(risk) => risk,
            Score::Failed(cause) => return Err(CallError::Failed(cause)),
            Score::NotApplicable(reason) => {
                review.note("unchecked", Some(reason.as_str()), None);
                return Ok(review);
            }
        };
        review.note("checked", Some(draft.answer), Some(risk));
        let checked = Checked {
            answer: draft.answer,
            claims: draft.claims,
            verdicts: &verdicts,
            hits: case.hits,
        };
        // A dry run cannot know the verdicts, and takes the longest way.
        let is_rehearsed = caller.is_misled();
        let is_doubted = checked.unsupported().next().is_some() || is_rehearsed;
        match self.action(risk, is_rehearsed) {
            AfterAction::Reject if is_rehearsed => {}
            AfterAction::Reject if is_doubted || self.spec.action == AfterAction::ByRisk => {
                review.reject(draft.question);
            }
            AfterAction::Correct if is_doubted => {
                (self.correct(draft.question, &checked, &mut review, caller)).await?;
            }
            AfterAction::Annotate => self.annotate(case, &checked, &mut review, caller).await?,
            _ => cite(&checked, &mut review),
        }
        Ok(review)
    }

    async fn risk(
        &self,
        draft: &Subject<'_>,
        verdicts: &[Verdict],
        caller: &Caller,
    ) -> Result<Score, CallError> {
        let (name, judge) = &self.judge;
        let judged: Finding = judges_finding(judge.as_ref(), draft.claims, verdicts);
        let known = [(name.clone(), judged.clone())].into_iter().collect();
        let detected = self.detector.detect(draft, known, caller).await;
        let detected = detected.map_err(CallError::Stop)?.pop();
        Ok(detected.map_or(judged, |found| found.finding).risk)
    }

    fn action(&self, risk: f64, is_rehearsed: bool) -> AfterAction {
        // 1 - 0.35 may fall a rounding error short of 0.65.
        let (spec, reaches) = (&self.spec, |from: f64| risk + 1e-12 >= from);
        match spec.action {
            AfterAction::ByRisk if is_rehearsed => match (&self.corrector, spec.annotate_from) {
                (Some(_), _) => AfterAction::Correct,
                (None, Some(_)) => AfterAction::Annotate,
                (None, None) => AfterAction::Cite,
            },
            AfterAction::ByRisk if reaches(spec.reject_from) => AfterAction::Reject,
            AfterAction::ByRisk if reaches(spec.correct_from) => AfterAction::Correct,
            AfterAction::ByRisk if spec.annotate_from.is_some_and(reaches) => AfterAction::Annotate,
            AfterAction::ByRisk => AfterAction::Cite,
            fixed => fixed,
        }
    }

    async fn annotate(
        &self,
        case: &Case<'_>,
        checked: &Checked<'_>,
        review: &mut Review,
        caller: &Caller,
    ) -> Result<(), CallError> {
        let (judge, claims) = (self.judge.1.as_ref(), checked.claims);
        let standings = standing::standings(judge, case, claims, checked.verdicts, caller).await?;
        cite(checked, review);
        for ((claim, verdict), standing) in claims.iter().zip(checked.verdicts).zip(&standings) {
            review.note(standing.as_str(), Some(&claim.text), Some(verdict.support));
        }
        let in_chinese = text::has_chinese(case.question);
        let labels = Vec::from_iter(standings.iter().map(|one| one.label(in_chinese)));
        let annotated = checked.cited(&labels);
        review.note("annotated", Some(&annotated), None);
        review.annotated = Some(annotated);
        Ok(())
    }

    /// What a model writes is checked in turn, and loses what is still not supported.
    async fn correct(
        &self,
        question: &str,
        draft: &Checked<'_>,
        review: &mut Review,
        caller: &Caller,
    ) -> Result<(), CallError> {
        let Some(corrector) = &self.corrector else {
            prune(question, draft, review, caller);
            return Ok(());
        };
        let answer = corrector.rewrite(question, draft, caller).await?;
        review.note("rewritten", Some(&answer), None);
        let claims = claims(question, &answer, draft.hits);
        let case = Case::new(question, draft.hits).with_answer(&answer);
        let verdicts = verify_claims(self.judge.1.as_ref(), &case, &claims, caller).await?;
        let rewritten = Checked {
            answer: &answer,
            claims: &claims,
            verdicts: &verdicts,
            hits: draft.hits,
        };
        prune(question, &rewritten, review, caller);
        Ok(())
    }
}

fn claims(question: &str, answer: &str, hits: &[Hit]) -> Vec<Claim> {
    let ids = Vec::from_iter(hits.iter().map(|hit| hit.passage.id.as_str()));
    text::claims(answer, question, &ids)
}

fn cite(checked: &Checked, review: &mut Review) {
    review.answer = checked.cited(&[]);
    if review.answer != checked.answer {
        review.note("cited", None, None);
    }
}

/// An answer with no claim left is rejected.
fn prune(question: &str, checked: &Checked, review: &mut Review, caller: &Caller) {
    if caller.is_misled() {
        return;
    }
    for (claim, verdict) in checked.unsupported() {
        review.note("removed", Some(&claim.text), Some(verdict.support));
    }
    (review.answer, review.is_changed) = (checked.pruned(), true);
    match claims(question, &review.answer, checked.hits).is_empty() {
        true => review.reject(question),
        false => review.note("corrected", None, None),
    }
}
