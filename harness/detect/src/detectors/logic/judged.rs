//! Claims that contradict each other in other words, by a judge.

use std::cmp::Reverse;
use std::sync::Arc;

use futures::future::try_join_all;
use ragtrial_core::{Claim, Hit, Passage, VerdictKind};
use ragtrial_models::{CallError, Caller};

use crate::case::Content;
use crate::{Case, Judge, verify_claims};

/// Each claim is checked against this many earlier ones: those that share most words with it.
const RIVALS: usize = 2;

/// Each later claim that the judge finds contradicted, with the earlier one.
pub async fn contradictions<'a>(
    judge: &dyn Judge,
    claims: &'a [Claim],
    caller: &Caller,
) -> Result<Vec<(&'a Claim, &'a Claim)>, CallError> {
    let checks = pairs(claims)
        .into_iter()
        .map(|(later, earlier)| async move {
            let hits = [Hit {
                passage: Arc::new(Passage::new("1", &earlier.statement)),
                score: None,
            }];
            let case = Case::new("", &hits);
            let verdicts = verify_claims(judge, &case, std::slice::from_ref(later), caller).await?;
            let is_contradicted = verdicts
                .iter()
                .any(|verdict| verdict.kind == VerdictKind::Contradicted);
            Ok::<_, CallError>(is_contradicted.then_some((later, earlier)))
        });
    Ok(try_join_all(checks).await?.into_iter().flatten().collect())
}

/// Entailment models call unrelated sentences contradictory, so a pair must share half the words
/// of its shorter claim.
fn pairs(claims: &[Claim]) -> Vec<(&Claim, &Claim)> {
    let contents: Vec<_> = claims
        .iter()
        .map(|claim| Content::of(&claim.statement))
        .collect();
    let mut pairs = Vec::new();
    for (index, content) in contents.iter().enumerate() {
        let mut rivals: Vec<_> = (contents[..index].iter().zip(claims))
            .map(|(other, claim)| (content.shared_with(other), other.len(), claim))
            .filter(|(shared, len, _)| *shared > 0 && 2 * shared >= content.len().min(*len))
            .collect();
        rivals.sort_by_key(|(shared, ..)| Reverse(*shared));
        pairs.extend(
            rivals
                .iter()
                .take(RIVALS)
                .map(|(.., rival)| (&claims[index], *rival)),
        );
    }
    pairs
}
