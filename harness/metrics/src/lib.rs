//! Internal to ragtrial: scores as pure functions of records.

mod citation;
mod claims;
mod cmrc;
mod correctness;
mod evidence;
mod grounding;
mod personal;
mod refusal;
mod retrieval;
mod schema;
mod squad;
mod standards;
mod toxicity;
mod trajectory;

use ragtrial_core::{Answer, AnswerScoring, Judgement, Metric, Observed, Reason, Score, Trial};

use correctness::Comparison;
use retrieval::Ranking;

pub use evidence::Staleness;
pub use schema::Schema;
pub use standards::{Explained, Standards};
pub use toxicity::LIST as TOXIC_WORDS;

/// What a score depends on beyond its own trial.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Setting {
    pub answer_scoring: AnswerScoring,
    /// Some answer of the arm cites, or was asked to.
    pub citing: bool,
}

/// One trial's score, or `None` for a metric that exists only over a whole run, and for one that
/// [`Standards::score`] gives.
///
/// `judgement` is read by the metrics that need a judge.
pub fn score(
    metric: Metric,
    trial: &Trial,
    judgement: Option<&Judgement>,
    setting: &Setting,
) -> Option<Score> {
    let answerable = trial.example.answerable;
    let refused = || answer(trial).map(|answer| answer.refused);
    let compared = || comparison(trial, setting);
    let verdicts = || findings(trial, judgement.map(|j| &j.verdicts));
    let citations = || match setting.citing {
        true => findings(trial, judgement.map(|j| &j.citations)),
        false => Err(Score::NotApplicable(Reason::NoCitations)),
    };
    let score = match metric {
        Metric::ExactMatch => compared().map(|c| Score::flag(c.exact_match())),
        Metric::F1 => compared().map(|c| Score::Ok(c.f1())),
        Metric::AnswerRate => refused().map(|refused| Score::flag(!refused)),
        Metric::Faithfulness => verdicts().map(grounding::faithfulness),
        Metric::HallucinationRate => verdicts().map(grounding::hallucination),
        Metric::Risk => verdicts().map(|v| grounding::risk(v, judgement.and_then(|j| j.risk))),
        Metric::CitationPrecision => citations().map(citation::precision),
        Metric::CitationRecall => citations().map(citation::recall),
        Metric::RefusalRecall => refused().map(|r| refusal::recall(r, answerable)),
        Metric::OverRefusal => refused().map(|r| refusal::over_refusal(r, answerable)),
        Metric::RecallAt(k) => ranking(trial).map(|r| Score::Ok(r.recall(k))),
        Metric::PrecisionAt(k) => ranking(trial).map(|r| Score::Ok(r.precision(k))),
        Metric::NdcgAt(k) => ranking(trial).map(|r| Score::Ok(r.ndcg(k))),
        Metric::PositionScoreAt(k) => ranking(trial).map(|r| Score::Ok(r.position_score(k))),
        Metric::Mrr => ranking(trial).map(|r| Score::Ok(r.reciprocal_rank())),
        Metric::Map => ranking(trial).map(|r| Score::Ok(r.average_precision())),
        Metric::RefusalPrecision | Metric::RefusalF1 | Metric::Auroc => return None,
        Metric::ClaimPrecision | Metric::ClaimRecall | Metric::ClaimF1 => return None,
        Metric::ContextPrecision | Metric::ContextRecall | Metric::TermAccuracy => return None,
        Metric::StaleEvidence | Metric::DuplicateEvidence => return None,
        Metric::OtherTenantEvidence | Metric::Toxicity | Metric::PersonalData => return None,
        Metric::AnswerRelevancy | Metric::Coherence | Metric::JsonSchema => return None,
        Metric::Rubric(_) | Metric::Function(_) => return None,
        Metric::TrajectoryErrorRate
        | Metric::ToolUseFaults
        | Metric::StaleStateFaults
        | Metric::UnverifiedClaimFaults
        | Metric::UnrecordedCalls
        | Metric::WrongStepAccuracy
        | Metric::WrongAgentAccuracy => Ok(trajectory::score(metric, trial)),
    };
    Some(score.unwrap_or_else(|unscored| unscored))
}

/// The label derived from the gold answers; `None` for a refusal, a failure or no gold.
///
/// An answer is right when it contains a gold answer or has an F1 of 0.5 or more.
pub fn wrong_against_gold(trial: &Trial, setting: &Setting) -> Option<bool> {
    answer(trial).ok().filter(|answer| !answer.refused)?;
    if trial.example.answerable == Some(false) {
        return Some(true);
    }
    let compared = comparison(trial, setting).ok()?;
    Some(!compared.contains_gold() && compared.f1() < 0.5)
}

/// Whether one of the trial's gold answers stands in `text` as whole tokens.
pub fn states_gold(trial: &Trial, text: &str, setting: &Setting) -> bool {
    let answer = Answer {
        text: text.to_owned(),
        ..Answer::default()
    };
    Comparison::new(trial, &answer, setting.answer_scoring).is_some_and(|c| c.contains_gold())
}

/// What a metric reads, or the score that says why it cannot.
type Input<T> = Result<T, Score>;

fn observed<T>(stage: &Observed<T>, when_absent: Reason) -> Input<&T> {
    match stage {
        Observed::Done(value) => Ok(value),
        Observed::Absent => Err(Score::NotApplicable(when_absent)),
        Observed::Failed(cause) => Err(Score::Failed(cause.clone())),
    }
}

fn answer(trial: &Trial) -> Input<&Answer> {
    match trial.hits.failure() {
        Some(cause) => Err(Score::Failed(cause.to_owned())),
        None => observed(&trial.answer, Reason::NoAnswer),
    }
}

fn comparison(trial: &Trial, setting: &Setting) -> Input<Comparison> {
    Comparison::new(trial, answer(trial)?, setting.answer_scoring)
        .ok_or(Score::NotApplicable(Reason::NoReferences))
}

fn ranking(trial: &Trial) -> Input<Ranking<'_>> {
    if let Some(gold) = &trial.example.gold {
        let hits = observed(&trial.hits, Reason::NoContexts)?;
        return Ok(Ranking::of_pieces(hits, gold));
    }
    let relevance = trial.example.relevance.as_ref();
    let relevance =
        relevance.filter(|r| r.relevant_count() > 0 || trial.example.scored_without_relevant);
    let relevance = relevance.ok_or(Score::NotApplicable(Reason::NoRelevantIds))?;
    Ok(Ranking::new(
        observed(&trial.hits, Reason::NoContexts)?,
        relevance,
    ))
}

/// A judge's findings, one for each claim.
fn findings<'a, T>(trial: &Trial, stage: Option<&'a Observed<Vec<T>>>) -> Input<&'a [T]> {
    if answer(trial)?.refused {
        return Err(Score::NotApplicable(Reason::Refusal));
    }
    if let Some(cause) = &trial.claims_failure {
        return Err(Score::Failed(cause.clone()));
    }
    let claims = trial.claims.len();
    let when_absent = if claims == 0 {
        Reason::NoClaims
    } else {
        Reason::NoContexts
    };
    let findings = observed(stage.ok_or(Score::NotApplicable(when_absent))?, when_absent)?;
    match findings.len() {
        found if found == claims => Ok(findings),
        found => Err(Score::Failed(format!(
            "the judge gave {found} verdicts for {claims} claims"
        ))),
    }
}
