//! From one claim and its evidence to a verdict.

use indexmap::IndexMap;
use ragtrial_core::{Claim, Verdict, VerdictKind, text};
use ragtrial_models::{CallError, Pair, PairScores};

use super::evidence::Evidence;
use super::weights::WEIGHTS;
use super::{exact, flags, words};
use crate::case::Content;
use crate::judges::SUPPORTED_FROM;
use crate::premises::Premise;

/// The model's log-odds are not told apart beyond this.
const MOST_DOUBT: f64 = 7.0;
/// Once a premise gives this much entailment, no more are read.
const SETTLED_FROM: f64 = 0.9;
/// A sentence with fewer words and numbers than this says little for the model to doubt.
const FULL_STATEMENT: f64 = 3.0;
const LONGEST_PLAIN_QUESTION: usize = 12;
const ENTAILED: PairScores = PairScores {
    entailment: 1.0,
    contradiction: 0.0,
};

#[derive(Clone, Copy, PartialEq)]
pub enum Reading {
    English,
    Multilingual,
    /// The evidence is in another script, so no word shows where to look, and all of it is read.
    Translated,
}

pub async fn reach<F: Future<Output = Result<PairScores, CallError>>>(
    claim: &Claim,
    evidence: &Evidence<'_>,
    reading: Reading,
    entail: impl Fn(Pair) -> F,
) -> Result<Verdict, CallError> {
    let statement = text::without_attribution(&claim.statement);
    if only_asks(&statement) {
        return Ok(Verdict {
            reason: Some("it asks, and asserts nothing".to_owned()),
            ..Verdict::new(VerdictKind::Supported, 1.0)
        });
    }
    let chosen = evidence.choose(&statement);
    let (premise, scores) = match (evidence.repeated_by(&statement), reading) {
        (Some(premise), _) => (premise, ENTAILED),
        (None, Reading::Translated) => best_of(evidence.windows(), &statement, &entail).await?,
        (None, _) => match best_of(vec![evidence.join(&chosen)], &statement, &entail).await {
            // A very long claim leaves room for one sentence.
            Err(CallError::TooLong(_)) => {
                best_of(vec![evidence.join(&chosen[..1])], &statement, &entail).await?
            }
            scored => scored?,
        },
    };

    // A bare yes or no has no words of its own; the question's are what it asserts.
    let own = text::without_attribution(&claim.text);
    let own = if Content::of(&own).len() == 0 {
        &statement
    } else {
        &own
    };
    let mut comparison = exact::compare(own, &statement, evidence, &chosen);
    let mut signals = model_signals(scores, &statement, comparison.closeness);
    signals.extend((comparison.signals.iter()).map(|(name, value)| (name.to_string(), *value)));
    let weights = match reading {
        Reading::English => &WEIGHTS.english,
        Reading::Multilingual => &WEIGHTS.multilingual,
        Reading::Translated => {
            (comparison.missing).retain(|part| !text::quantities(part).is_empty());
            signals.retain(|name, _| WEIGHTS.translated.reads(name));
            &WEIGHTS.translated
        }
    };
    let support = weights.support(&signals);

    let (kind, lead) = if support >= SUPPORTED_FROM {
        (VerdictKind::Supported, "follows from")
    } else if comparison.conflicts || scores.contradiction >= SETTLED_FROM {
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

/// "Have you seen it?" passes no fact on, as "Did you know that it won?" does.
fn only_asks(claim: &str) -> bool {
    let is_short = text::word_count(claim) <= LONGEST_PLAIN_QUESTION;
    let tells = claim.contains("know") || claim.contains("知道") || claim.contains([',', '，']);
    let is_specific = !text::names(claim).is_empty() || !text::quantities(claim).is_empty();
    let addresses = words::spelling(claim)
        .iter()
        .any(|word| ["you", "your", "你", "您"].contains(&word.as_str()));
    claim.ends_with(['?', '？']) && addresses && is_short && !tells && !is_specific
}

async fn best_of<F: Future<Output = Result<PairScores, CallError>>>(
    premises: Vec<Premise>,
    statement: &str,
    entail: &impl Fn(Pair) -> F,
) -> Result<(Premise, PairScores), CallError> {
    let mut scored = Vec::new();
    for premise in premises {
        let pair = Pair {
            premise: premise.text.clone(),
            hypothesis: statement.to_owned(),
        };
        let scores = entail(pair).await?;
        scored.push((premise, scores));
        if scores.entailment >= SETTLED_FROM {
            break;
        }
    }
    let best = (scored.into_iter()).max_by(|a, b| a.1.entailment.total_cmp(&b.1.entailment));
    best.ok_or_else(|| CallError::Failed("there is no evidence to read".to_owned()))
}

fn model_signals(scores: PairScores, statement: &str, closeness: f64) -> IndexMap<String, f64> {
    let words: f64 = words::words(statement).iter().map(|word| word.size).sum();
    let substance = ((words + text::quantities(statement).len() as f64) / FULL_STATEMENT).min(1.0);
    let rejection = 1.0 - scores.entailment;
    let doubt = (rejection / scores.entailment).ln();
    let signals = [
        ("doubt", doubt.clamp(-MOST_DOUBT, MOST_DOUBT)),
        ("substance", substance),
        ("contradiction", scores.contradiction),
        // The model is surest of a fault where the claim keeps the evidence's words.
        ("altered_copy", rejection * closeness.powi(2)),
    ];
    IndexMap::from_iter(signals.map(|(name, value)| (name.to_owned(), value)))
}
