//! The verdicts behind citation precision and recall, as ALCE defines them.

use std::collections::HashMap;

use ragtrial_core::{Citation, CitationCheck, Claim, Verdict};
use ragtrial_models::{CallError, Caller};

use crate::case::{Case, Check};
use crate::judges::Judge;

/// ALCE counts only a sentence's first citations.
const MOST_COUNTED: usize = 3;

/// Checks each claim against what it cites, asking the judge only what the metrics need.
/// `verdicts` are the claims' verdicts against all passages.
pub async fn check_citations(
    judge: &dyn Judge,
    case: &Case<'_>,
    claims: &[Claim],
    verdicts: &[Verdict],
    caller: &Caller,
) -> Result<Vec<CitationCheck>, CallError> {
    let everything: Vec<usize> = (0..case.hits.len()).collect();
    let known = verdicts.iter().enumerate();
    let mut known: Known = known
        .map(|(claim, verdict)| ((claim, everything.clone()), verdict.is_supported()))
        .collect();
    loop {
        let mut needed = Vec::new();
        let checks = claims.iter().enumerate().map(|(index, claim)| {
            evaluate(&counted(claim), |cited| {
                look_up(&known, &mut needed, index, cited)
            })
        });
        let checks: Vec<Option<CitationCheck>> = checks.collect();
        if needed.is_empty() {
            return Ok(checks.into_iter().flatten().collect());
        }
        let check = |(claim, passages): &(usize, Vec<usize>)| Check {
            claim: &claims[*claim],
            passages: passages.clone(),
        };
        let asked: Vec<Check> = needed.iter().map(check).collect();
        let answers = judge.verify(case, &asked, caller).await?;
        known.extend(
            needed
                .into_iter()
                .zip(answers.iter().map(Verdict::is_supported)),
        );
    }
}

/// Whether a set of passages supports a claim, by claim index.
type Known = HashMap<(usize, Vec<usize>), bool>;

fn look_up(
    known: &Known,
    needed: &mut Vec<(usize, Vec<usize>)>,
    claim: usize,
    mut passages: Vec<usize>,
) -> Option<bool> {
    passages.sort_unstable();
    passages.dedup();
    let key = (claim, passages);
    let found = known.get(&key).copied();
    if found.is_none() && !needed.contains(&key) {
        needed.push(key);
    }
    found
}

/// One citation that points nowhere spoils the claim, and none of its citations is counted.
fn counted(claim: &Claim) -> Vec<usize> {
    let passages = claim.citations.iter().map(|citation| match citation {
        Citation::Passage(index) => Some(*index),
        Citation::Dangling(_) => None,
    });
    let mut passages: Vec<usize> = passages.collect::<Option<_>>().unwrap_or_default();
    passages.truncate(MOST_COUNTED);
    passages
}

/// `None` while `supports` lacks a verdict that the outcome depends on.
fn evaluate(
    cited: &[usize],
    mut supports: impl FnMut(Vec<usize>) -> Option<bool>,
) -> Option<CitationCheck> {
    if cited.is_empty() || !supports(cited.to_vec())? {
        return Some(CitationCheck {
            supported: false,
            helpful: vec![false; cited.len()],
        });
    }
    // A citation is idle only if it does not suffice alone and the others suffice without it.
    let helpful = (0..cited.len()).map(|at| {
        let others = [&cited[..at], &cited[at + 1..]].concat();
        Some(supports(vec![cited[at]])? || !supports(others)?)
    });
    let helpful: Vec<Option<bool>> = helpful.collect();
    Some(CitationCheck {
        supported: true,
        helpful: helpful.into_iter().collect::<Option<_>>()?,
    })
}

#[cfg(test)]
mod tests {
    use ragtrial_core::{Stage, text};

    use super::*;
    use crate::case::hits;
    use crate::judges::{lexical::Lexical, verify_claims};

    async fn check(answer: &str) -> (bool, Vec<bool>) {
        let passages = [
            "The Tern was launched in 1987.",
            "The Tern holds 90 cars.",
            "Lunch is at noon.",
        ];
        let hits = hits(&passages);
        let (case, caller) = (Case::new("", &hits), Caller::new(1, Stage::Judge));
        let claims = text::claims(answer, "", &["p1", "p2", "p3"]);
        let verdicts = verify_claims(&Lexical, &case, &claims, &caller)
            .await
            .unwrap();
        let checks = check_citations(&Lexical, &case, &claims, &verdicts, &caller).await;
        let CitationCheck { supported, helpful } = checks.unwrap().remove(0);
        (supported, helpful)
    }

    #[tokio::test]
    async fn a_citation_that_adds_nothing_is_not_helpful() {
        assert_eq!(
            check("The Tern holds 90 cars [2][3].").await,
            (true, vec![true, false])
        );
    }

    #[tokio::test]
    async fn two_citations_that_are_both_needed_both_help() {
        let answer = "The Tern, launched in 1987, holds 90 cars [1][2][3].";
        assert_eq!(check(answer).await, (true, vec![true, true, false]));
    }

    #[tokio::test]
    async fn a_true_claim_with_the_wrong_citation_is_not_supported() {
        assert_eq!(
            check("The Tern holds 90 cars [3].").await,
            (false, vec![false])
        );
    }

    #[tokio::test]
    async fn a_missing_or_dangling_citation_supports_nothing() {
        assert_eq!(check("The Tern holds 90 cars.").await, (false, vec![]));
        assert_eq!(
            check("The Tern holds 90 cars [2][9].").await,
            (false, vec![])
        );
    }

    #[tokio::test]
    async fn only_the_first_three_citations_count() {
        assert_eq!(
            check("The Tern holds 90 cars [1][3][1][2].").await,
            (false, vec![false; 3])
        );
    }
}
