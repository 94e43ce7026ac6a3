//! From one claim and its evidence to a verdict.

use indexmap::IndexMap;
use ragtrial_core::{Claim, Verdict, VerdictKind, text};
use ragtrial_models::{CallError, Pair, PairScores};

use super::evidence::Evidence;
use super::weights::WEIGHTS;
use super::{dialogue, exact, flags};
use crate::case::Content;
use crate::judges::SUPPORTED_FROM;
use crate::premises::Premise;

/// The model's log-odds are not told apart beyond these.
const LEAST_DOUBT: f64 = -7.0;
const MOST_DOUBT: f64 = 9.0;
/// The model is sure from this probability up.
const SURE_FROM: f64 = 0.9;
/// The most support for a claim that the model rejects and the closest evidence conflicts with.
const MOST_IN_CONFLICT: f64 = 0.4;
const ENTAILED: PairScores = PairScores {
    entailment: 1.0,
    contradiction: 0.0,
};

/// `is_translated`: the evidence is in another script, so words say nothing and all of it is read.
pub async fn reach<F: Future<Output = Result<PairScores, CallError>>>(
    claim: &Claim,
    evidence: &Evidence<'_>,
    is_translated: bool,
    entail: impl Fn(Pair) -> F,
) -> Result<Verdict, CallError> {
    if dialogue::asserts_nothing(claim) {
        return Ok(Verdict {
            reason: Some("it asserts nothing".to_owned()),
            ..Verdict::new(VerdictKind::Supported, 1.0)
        });
    }
    let statement = dialogue::statement(claim, evidence.case.question);
    let statement = text::without_attribution(&statement);
    let choices = evidence.choices(&statement);
    let (premise, scores) = match evidence.repeated_by(&statement) {
        Some(premise) => (premise, ENTAILED),
        None if is_translated => best_of(evidence.windows(), &statement, &entail, false).await?,
        None => {
            let premises = choices.iter().map(|chosen| evidence.join(chosen));
            best_of(premises.collect(), &statement, &entail, true).await?
        }
    };

    // A bare yes or no has no words of its own; the question's are what it asserts.
    let own = text::without_attribution(&claim.text);
    let own = match Content::of(&own).len() {
        0 => &statement,
        _ => &own,
    };
    let mut comparison = exact::compare(own, &statement, evidence, &choices[0]);
    let log_odds = ((1.0 - scores.entailment) / scores.entailment).ln();
    let doubt = log_odds.clamp(LEAST_DOUBT, MOST_DOUBT);
    let of_model = [
        ("doubt", doubt),
        // The model's doubt means most where the claim keeps the evidence's words.
        ("altered_copy", doubt.max(0.0) * comparison.closeness),
    ];
    let signals = of_model.into_iter().chain(comparison.signals);
    let mut signals = IndexMap::from_iter(signals.map(|(name, value)| (name.to_owned(), value)));
    let mut weights = &WEIGHTS.same_script;
    if is_translated {
        weights = &WEIGHTS.translated;
        signals.retain(|name, _| weights.reads(name));
        (comparison.missing).retain(|part| !text::quantities(part).is_empty());
    }
    let mut support = weights.support(&signals);
    if comparison.conflicts && 1.0 - scores.entailment >= SURE_FROM {
        support = support.min(MOST_IN_CONFLICT);
    }

    let (kind, lead) = if support >= SUPPORTED_FROM {
        (VerdictKind::Supported, "follows from")
    } else if comparison.conflicts || scores.contradiction >= SURE_FROM {
        (VerdictKind::Contradicted, "conflicts with")
    } else {
        let lead = "does not follow from the nearest evidence";
        (VerdictKind::Unsupported, lead)
    };
    let answer = evidence.case.answer;
    Ok(Verdict {
        kind,
        support,
        evidence_ids: evidence.case.ids(premise.passages),
        reason: Some(format!("{lead}: {}", premise.text)),
        flags: match kind {
            VerdictKind::Supported => Vec::new(),
            _ => flags::flags(claim, answer, &comparison.missing, 1.0 - support),
        },
        signals,
    })
}

/// Reads premises until one entails the statement. If they are `widening`, a later one that a very
/// long statement leaves no room for is done without.
async fn best_of<F: Future<Output = Result<PairScores, CallError>>>(
    premises: Vec<Premise>,
    statement: &str,
    entail: &impl Fn(Pair) -> F,
    widening: bool,
) -> Result<(Premise, PairScores), CallError> {
    let mut scored = Vec::new();
    for premise in premises {
        let pair = Pair {
            premise: premise.text.clone(),
            hypothesis: statement.to_owned(),
        };
        let scores = match entail(pair).await {
            Err(CallError::TooLong(_)) if widening && !scored.is_empty() => break,
            scores => scores?,
        };
        scored.push((premise, scores));
        if scores.entailment >= SURE_FROM {
            break;
        }
    }
    let best = (scored.into_iter()).max_by(|a, b| a.1.entailment.total_cmp(&b.1.entailment));
    best.ok_or_else(|| CallError::Failed("there is no evidence to read".to_owned()))
}
