//! The rules that name a cause, from the evidence's fate and the replays. They call nothing.

use ragtrial_core::{
    Cause, Counterfactual, Diagnosis, Observed, Symptom, Trial, VerdictKind, text,
};
use ragtrial_metrics::{Setting, states_gold};

use super::supply::{Standing, Supply};
use super::symptom;
use super::words::{Words, is_choice, quoted};

/// What wrote the answer.
#[derive(Clone, Copy)]
pub struct Writer {
    /// False where it can only quote the passages.
    pub has_memory: bool,
    /// A user's system may decline without contexts, whatever its model knows.
    pub is_system: bool,
}

/// A cause, whether the replays bear it out, and what else there is to say.
type Ruling = (Cause, Option<bool>, Option<&'static str>);

/// Whether an answer without context could change the cause.
pub fn suspects_memory(found: &Diagnosis, supply: &Supply) -> bool {
    let is_open = match found.symptom {
        Some(Symptom::WrongAnswer) => supply.standing != Standing::Unknown,
        symptom => symptom == Some(Symptom::Unfaithful),
    };
    is_open && before_the_model(found, supply).is_none()
}

pub fn attribute(
    found: &mut Diagnosis,
    trial: &Trial,
    supply: &Supply,
    writer: Writer,
    setting: &Setting,
) {
    let Some(symptom) = found.symptom else {
        return;
    };
    if let Some(claim) = symptom::miscited(trial).filter(|_| symptom == Symptom::BadCitation) {
        let claim = quoted(&claim.text);
        found.cause = Some(Cause::Citation);
        found.evidence = vec![format!(
            "The passages support “{claim}”, but it cites none that do."
        )];
        return;
    }
    let mut evidence = Vec::new();
    let doubted = symptom::unsupported(trial).filter(|_| symptom == Symptom::Unfaithful);
    if let Some((claim, _)) = doubted {
        let claim = quoted(&claim.text);
        evidence.push(format!("The judge finds no support for “{claim}”."));
    }
    evidence.extend(supply.evidence.iter().cloned());
    evidence.extend(cures(&found.with_gold).map(|cured| match cured {
        true => "The gold evidence alone mends the answer.".to_owned(),
        false => "From the gold evidence alone, the answer is still bad.".to_owned(),
    }));
    evidence.extend(cures(&found.with_other_retriever).map(|cured| match cured {
        true => "The other retriever mends the answer.".to_owned(),
        false => "With the other retriever, the answer is still bad.".to_owned(),
    }));
    let (cause, confirmed, remark) =
        before_the_model(found, supply).unwrap_or_else(|| match (symptom, supply.standing) {
            (Symptom::NeedlessRefusal, _) if was_made_to_decline(trial) => (
                Cause::Unknown,
                None,
                Some("A rule of the pipeline declined, and not the model."),
            ),
            (Symptom::NeedlessRefusal | Symptom::WrongAnswer, Standing::Unknown) => {
                (Cause::Unknown, None, None)
            }
            (Symptom::NeedlessRefusal, _) => {
                let declines = |again: &Counterfactual| again.symptom == Some(symptom);
                let confirmed = found.with_gold.done().is_some_and(declines).then_some(true);
                let remark = "It declined with the evidence before it.";
                (Cause::Reasoning, confirmed, Some(remark))
            }
            _ => in_the_model(found, trial, writer, setting),
        });
    evidence.extend(remark.map(str::to_owned));
    (found.cause, found.confirmed, found.evidence) = (Some(cause), confirmed, evidence);
}

/// Whether a replay is rid of all but bad citations, which are a later stage's fault.
fn cures(replay: &Observed<Counterfactual>) -> Option<bool> {
    let symptom = replay.done()?.symptom;
    Some(symptom.is_none_or(|symptom| symptom == Symptom::BadCitation))
}

fn was_made_to_decline(trial: &Trial) -> bool {
    let mut steps = trial.steps.iter();
    steps.any(|step| matches!(step.action, "declined" | "rejected"))
}

/// `None` where the passages are not to blame.
fn before_the_model(found: &Diagnosis, supply: &Supply) -> Option<Ruling> {
    let (by_gold, by_other) = (cures(&found.with_gold), cures(&found.with_other_retriever));
    let is_cured = by_gold == Some(true) || by_other == Some(true);
    let (stage, confirmed) = match supply.standing {
        Standing::Lost(stage) if is_cured => (stage, Some(true)),
        // The answer was there, and the rest of the evidence does not help.
        Standing::Lost(_) if by_gold == Some(false) && supply.states_answer => return None,
        // The other retriever may have missed it too, so its failure refutes nothing.
        Standing::Lost(stage) => (stage, by_gold),
        Standing::InPieces if by_gold != Some(false) => (Cause::ParsingOrChunking, by_gold),
        Standing::Unknown if by_other == Some(true) => (Cause::Retrieval, Some(true)),
        _ => return None,
    };
    Some((stage, confirmed, None))
}

/// Tells memory from misreading, for a wrong or unfaithful answer.
fn in_the_model(found: &Diagnosis, trial: &Trial, writer: Writer, setting: &Setting) -> Ruling {
    let is_wrong = found.symptom == Some(Symptom::WrongAnswer);
    let doubted = symptom::unsupported(trial);
    if !writer.has_memory {
        let remark = Some("The generator only quotes the passages.");
        let cause = if is_wrong {
            Cause::Reasoning
        } else {
            Cause::Unknown
        };
        return (cause, None, remark);
    }
    let hits = trial.hits.done().map_or(&[][..], Vec::as_slice);
    let ids: Vec<&str> = hits.iter().map(|hit| hit.passage.id.as_str()).collect();
    let said = match doubted.filter(|_| !is_wrong) {
        Some((claim, _)) => &claim.text,
        None => trial.answer.done().map_or("", |answer| &answer.text),
    };
    let said = text::without_attribution(&text::strip_citations(said, &ids));
    let question = &trial.example.question;
    let own = Words::of(&said).without(&Words::of(question));
    let passages = hits.iter().map(|hit| Words::of(&hit.passage.titled_text()));
    let new = passages.fold(own.clone(), |left, passage| left.without(&passage));
    let bare = found.without_context.done();
    let bare = bare.filter(|bare| !(writer.is_system && text::is_refusal(bare)));
    let is_right = |bare: &str| is_wrong && states_gold(trial, bare, setting);

    if is_choice(&said, question) {
        return match bare.filter(|bare| is_right(bare)) {
            Some(_) => (Cause::Reasoning, Some(true), Some(NOT_RECALLED)),
            None => (Cause::Unknown, None, Some(CHOICE)),
        };
    }
    let Some(bare) = bare else {
        let is_supported = doubted.is_none() && !symptom::verdicts(trial).is_empty();
        return if is_wrong && (is_supported || new.is_empty()) {
            let remark = "The wrong answer was taken from the passages.";
            (Cause::Reasoning, None, Some(remark))
        } else if new.stand_out_in(&own) {
            let remark = "What it says is in neither the passages nor the question.";
            (Cause::OwnKnowledge, None, Some(remark))
        } else {
            let remark = "Only an answer without passages could tell memory from misreading.";
            (Cause::Unknown, None, Some(remark))
        };
    };
    // What the passages do not say is the surest sign of memory.
    let telling = if new.is_empty() { &own } else { &new };
    let recalled = Words::of(bare);
    // Either answer may be the wordier one.
    let is_within = is_wrong && recalled.without(&Words::of(question)).are_in(&own);
    if (telling.are_in(&recalled) || is_within) && !is_right(bare) {
        let remark = "Without any passages, the model says the same.";
        return (Cause::OwnKnowledge, Some(true), Some(remark));
    }
    let is_contradicted = doubted.is_some_and(|(_, v)| v.kind == VerdictKind::Contradicted);
    match is_wrong || is_contradicted {
        true => (Cause::Reasoning, Some(true), Some(NOT_RECALLED)),
        false => (Cause::Unknown, None, Some(MADE_UP)),
    }
}

const NOT_RECALLED: &str = "Without any passages, the model says something else.";
const CHOICE: &str = "The answer is one of a few choices, so memory cannot be told from a guess.";
const MADE_UP: &str = "The model does not say so without passages: it was made up, or the judge \
    is mistaken.";
