//! How a model with a small window reaches a verdict, one premise at a time.

use ragtrial_core::{Verdict, VerdictKind};
use ragtrial_models::{CallError, PairScores};

use super::{SUPPORTED_FROM, without_evidence};
use crate::case::{Case, Check};
use crate::premises::{self, Premise};

/// Tokens of evidence for each premise, then less if the claim leaves no room for that.
const BUDGETS: [usize; 2] = [220, 0];
/// Once a premise gives this much support, the rest cannot change the verdict.
const SETTLED_FROM: f64 = 0.9;

/// A claim has the support of its best premise. It is contradicted only by the premise that
/// matches it most closely, since these models often call unrelated text a contradiction.
pub async fn verdict<F: Future<Output = Result<PairScores, CallError>>>(
    case: &Case<'_>,
    check: &Check<'_>,
    score: impl Fn(String) -> F,
) -> Result<Verdict, CallError> {
    let mut outcome = Ok(without_evidence());
    for budget in BUDGETS {
        outcome = weigh(case, premises::choose(case, check, budget), &score).await;
        if !matches!(outcome, Err(CallError::TooLong(_))) {
            break;
        }
    }
    outcome
}

async fn weigh<F: Future<Output = Result<PairScores, CallError>>>(
    case: &Case<'_>,
    premises: Vec<Premise>,
    score: &impl Fn(String) -> F,
) -> Result<Verdict, CallError> {
    let mut scored = Vec::new();
    for premise in premises {
        let scores = score(premise.text.clone()).await?;
        scored.push((premise, scores));
        if scores.entailment >= SETTLED_FROM {
            break;
        }
    }
    let best = scored
        .iter()
        .min_by(|a, b| b.1.entailment.total_cmp(&a.1.entailment));
    let (Some(best), Some(closest)) = (best, scored.first()) else {
        return Ok(without_evidence());
    };
    let (kind, lead, premise) = if best.1.entailment >= SUPPORTED_FROM {
        (VerdictKind::Supported, "follows from", &best.0)
    } else if closest.1.contradiction >= SUPPORTED_FROM {
        (VerdictKind::Contradicted, "conflicts with", &closest.0)
    } else {
        (
            VerdictKind::Unsupported,
            "does not follow from the nearest evidence",
            &best.0,
        )
    };
    Ok(Verdict {
        evidence_ids: case.ids(premise.passages.iter().copied()),
        reason: Some(format!("{lead}: {}", premise.text)),
        ..Verdict::new(kind, best.1.entailment)
    })
}
