//! Whether a trial's answer is bad, and how. Only the first judge's verdicts count.

use ragtrial_core::{Claim, Metric, Reason, Score, Symptom, Trial, Verdict};
use ragtrial_metrics::{Setting, score, wrong_against_gold};

/// `None` for a sound answer. The error says why there is no telling.
pub fn of(trial: &Trial, setting: &Setting) -> Result<Option<Symptom>, Score> {
    if let Some(cause) = trial.hits.failure().or(trial.answer.failure()) {
        return Err(Score::Failed(cause.to_owned()));
    }
    let answer = trial.answer.done();
    let answer = answer.ok_or(Score::NotApplicable(Reason::NoAnswer))?;
    let example = &trial.example;
    if answer.refused {
        // "Unknown" may be the very answer that is wanted.
        let is_gold = score(Metric::ExactMatch, trial, None, setting) == Some(Score::Ok(1.0));
        let has_gold = (!example.references.is_empty()).then_some(true);
        return match example.answerable.or(has_gold) {
            Some(answerable) => Ok((answerable && !is_gold).then_some(Symptom::NeedlessRefusal)),
            None => Err(Score::NotApplicable(Reason::AnswerabilityUnknown)),
        };
    }
    let wrong = wrong_against_gold(trial, setting);
    if wrong == Some(true) {
        return Ok(Some(Symptom::WrongAnswer));
    }
    let judged = trial.judgements.first();
    let failure = judged.and_then(|j| j.verdicts.failure().or(j.citations.failure()));
    if let Some(cause) = trial.claims_failure.as_deref().or(failure) {
        return Err(Score::Failed(cause.to_owned()));
    }
    if unsupported(trial).is_some() {
        Ok(Some(Symptom::Unfaithful))
    } else if miscited(trial).is_some() {
        Ok(Some(Symptom::BadCitation))
    } else if wrong.is_none() && verdicts(trial).is_empty() {
        Err(Score::NotApplicable(Reason::NoReferences))
    } else {
        Ok(None)
    }
}

pub fn verdicts(trial: &Trial) -> &[Verdict] {
    let judged = trial.judgements.first();
    (judged.and_then(|judged| judged.verdicts.done())).map_or(&[], Vec::as_slice)
}

/// The claim with the least support, if that is too little.
pub fn unsupported(trial: &Trial) -> Option<(&Claim, &Verdict)> {
    let judged = trial.claims.iter().zip(verdicts(trial));
    let doubted = judged.filter(|(_, verdict)| !verdict.is_supported());
    doubted.min_by(|a, b| a.1.support.total_cmp(&b.1.support))
}

/// The first claim that its own citations do not support.
pub fn miscited(trial: &Trial) -> Option<&Claim> {
    let checks = trial.judgements.first()?.citations.done()?;
    let mut checked = trial.claims.iter().zip(checks);
    checked.find_map(|(claim, check)| (!check.supported).then_some(claim))
}
