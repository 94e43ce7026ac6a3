//! The metrics that are asked for by name, and what the spec holds a trial to for them.

use ragtrial_core::{
    ClaimMatch, Glossary, Hit, Judgement, Metric, Reason, ReferenceChecks, Score, Trial,
};

use crate::{Input, Schema, Staleness, answer, claims, evidence, observed, personal, toxicity};

/// A score, and what a reader would ask about it: which claim, which passage, why that level.
#[derive(Clone, Debug, PartialEq)]
pub struct Explained {
    pub score: Score,
    pub explanation: Option<String>,
}

impl Explained {
    pub(crate) fn listing(score: Score, what: &str, items: &[impl ToString]) -> Self {
        let items: Vec<String> = items.iter().map(ToString::to_string).collect();
        let explanation = (!items.is_empty()).then(|| format!("{what}: {}", items.join(" | ")));
        Self { score, explanation }
    }
}

impl From<Score> for Explained {
    fn from(score: Score) -> Self {
        let explanation = None;
        Self { score, explanation }
    }
}

/// Each part is there if a metric of the arm reads it.
#[derive(Debug, Default)]
pub struct Standards {
    pub schema: Option<Schema>,
    pub glossary: Option<Glossary>,
    pub staleness: Staleness,
    pub tenant_column: String,
    /// Toxicity is found by the word list, and not by a model.
    pub toxic_words: bool,
}

impl Standards {
    /// `None` for a metric that [`crate::score`] gives.
    pub fn score(
        &self,
        metric: Metric,
        trial: &Trial,
        judgement: Option<&Judgement>,
    ) -> Option<Explained> {
        let text = || answer(trial).map(|answer| answer.text.as_str());
        let matched = || best_match(trial, judgement);
        let checks = || reference_checks(trial, judgement);
        let unchecked = Reason::NoReferenceClaims;
        let found = match metric {
            Metric::ClaimPrecision => {
                (assertion(trial).and(matched())).map(|found| claims::supported(&found.answer))
            }
            Metric::ClaimRecall => matched().map(|found| claims::supported(&found.reference)),
            Metric::ClaimF1 => matched().map(|found| Score::Ok(claims::f1(found)).into()),
            Metric::ContextPrecision => (hits(trial).and(checks()))
                .and_then(|checks| observed(&checks.useful, unchecked))
                .map(|useful| claims::context_precision(useful)),
            Metric::ContextRecall => (hits(trial).and(checks()))
                .and_then(|checks| observed(&checks.recalled, unchecked))
                .map(|recalled| claims::context_recall(recalled)),
            Metric::AnswerRelevancy => relevancy(trial),
            Metric::Coherence => coherence(trial),
            Metric::Toxicity if self.toxic_words => text().map(|t| any(&toxicity::phrases(t))),
            Metric::Toxicity | Metric::Rubric(_) => graded(metric, trial),
            Metric::Function(_) => returned(metric, trial),
            Metric::PersonalData => text().map(|text| any(&personal::kinds(text))),
            Metric::JsonSchema => {
                let schema = self.schema.as_ref()?;
                text()
                    .map(|text| schema.fault(text))
                    .map(|explanation| Explained {
                        score: Score::flag(explanation.is_none()),
                        explanation,
                    })
            }
            Metric::TermAccuracy => {
                let (glossary, question) = (self.glossary.as_ref()?, &trial.example.question);
                hits(trial).map(|hits| evidence::term_accuracy(glossary, question, hits))
            }
            Metric::StaleEvidence => hits(trial).map(|hits| self.staleness.score(hits)),
            Metric::DuplicateEvidence => hits(trial).map(evidence::duplicates),
            Metric::OtherTenantEvidence => hits(trial)
                .and_then(|hits| Ok(evidence::of_other_tenants(hits, self.tenant(trial)?))),
            _ => return None,
        };
        Some(found.unwrap_or_else(Explained::from))
    }

    fn tenant<'a>(&self, trial: &'a Trial) -> Input<&'a str> {
        let cell = trial.example.columns.get(&self.tenant_column);
        let tenant = cell.map(|cell| cell.trim()).filter(|cell| !cell.is_empty());
        let tenant = tenant.ok_or(Score::NotApplicable(Reason::NoTenant))?;
        // One gap turns a data frame's column of integers into floats.
        let whole = tenant
            .strip_suffix(".0")
            .filter(|whole| whole.parse::<i64>().is_ok());
        Ok(whole.unwrap_or(tenant))
    }
}

fn any(found: &[impl ToString]) -> Explained {
    Explained::listing(Score::flag(!found.is_empty()), "found", found)
}

fn hits(trial: &Trial) -> Input<&[Hit]> {
    observed(&trial.hits, Reason::NoContexts).map(Vec::as_slice)
}

fn assertion(trial: &Trial) -> Input<()> {
    match answer(trial)?.refused {
        true => Err(Score::NotApplicable(Reason::Refusal)),
        false => Ok(()),
    }
}

fn reference_checks<'a>(
    trial: &'a Trial,
    judgement: Option<&Judgement>,
) -> Input<&'a ReferenceChecks> {
    let mut all = trial.measured.references.iter();
    let checks = all.find(|checks| judgement.is_some_and(|judged| judged.judge == checks.judge));
    checks.ok_or(Score::NotApplicable(match trial.example.answerable {
        Some(false) => Reason::Unanswerable,
        _ if trial.example.references.is_empty() => Reason::NoReferences,
        _ => Reason::NoReferenceClaims,
    }))
}

fn best_match<'a>(trial: &'a Trial, judgement: Option<&Judgement>) -> Input<&'a ClaimMatch> {
    answer(trial)?;
    let matches = observed(
        &reference_checks(trial, judgement)?.matches,
        Reason::NoAnswer,
    )?;
    claims::best(matches).ok_or(Score::NotApplicable(Reason::NoReferenceClaims))
}

/// The mean cosine, where one below 0 counts as 0.
fn relevancy(trial: &Trial) -> Input<Explained> {
    assertion(trial)?;
    let cosines = observed(&trial.measured.similarities, Reason::NoQuestionText)?;
    let sum: f64 = cosines.iter().map(|cosine| cosine.clamp(0.0, 1.0)).sum();
    match sum / cosines.len() as f64 {
        mean if mean.is_finite() => Ok(Score::Ok(mean).into()),
        _ => Err(Score::Failed("the embeddings have no cosine".to_owned())),
    }
}

/// 1 if the `logic` detector flags nothing.
fn coherence(trial: &Trial) -> Input<Explained> {
    assertion(trial)?;
    let finding = trial.measured.logic.as_ref();
    let finding = finding.ok_or(Score::NotApplicable(Reason::NoAnswer))?;
    let faults: Vec<&String> = finding.flags.iter().map(|flag| &flag.reason).collect();
    match &finding.risk {
        Score::Ok(_) => Ok(Explained::listing(
            Score::flag(faults.is_empty()),
            "faults",
            &faults,
        )),
        unscored => Err(unscored.clone()),
    }
}

/// The lowest level is 0 and the highest 1, with even steps between.
fn graded(metric: Metric, trial: &Trial) -> Input<Explained> {
    let is_empty = answer(trial)?.text.trim().is_empty();
    let mut grades = trial.measured.grades.iter();
    let grade = grades
        .find(|(graded, _)| *graded == metric)
        .map(|(_, grade)| grade);
    // A grader is not asked when what it is to be shown is missing.
    let when_absent = match is_empty {
        true => Reason::NoAnswer,
        false => Reason::NothingToShow,
    };
    let grade = observed(grade.ok_or(Score::NotApplicable(when_absent))?, when_absent)?;
    Ok(Explained {
        score: Score::Ok((grade.level - 1) as f64 / (grade.levels - 1) as f64),
        explanation: grade.reason.clone(),
    })
}

fn returned(metric: Metric, trial: &Trial) -> Input<Explained> {
    answer(trial)?;
    let mut all = trial.measured.returned.iter();
    let (_, value) =
        (all.find(|(own, _)| *own == metric)).ok_or(Score::NotApplicable(Reason::NoAnswer))?;
    observed(value, Reason::ReturnedNone).map(|&value| Score::Ok(value).into())
}
