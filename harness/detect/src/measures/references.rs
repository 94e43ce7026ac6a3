//! The claims of a reference answer, held against an answer or against passages.

use ragtrial_core::{Checked, Claim, Hit, Passage, text};
use ragtrial_models::{CallError, Caller};

use crate::case::{Case, Check};
use crate::{Judge, verify_claims};

/// An answer or a reference, with its claims.
pub struct Statements<'a> {
    pub text: &'a str,
    pub claims: Vec<Claim>,
}

impl Statements<'_> {
    /// The text as evidence. "1987" supports nothing until it is joined with its question.
    pub fn as_evidence(&self, question: &str, passage_ids: &[&str]) -> [Hit; 1] {
        let mut lines = vec![text::strip_citations(self.text, passage_ids)];
        let sentences = text::claims(self.text, question, passage_ids).into_iter();
        let fragments = sentences.filter(|claim| claim.statement != claim.text);
        lines.extend(fragments.map(|claim| claim.statement));
        [Hit {
            passage: Passage::new("1", lines.join("\n")).into(),
            score: None,
        }]
    }
}

/// Each claim against all of the evidence together.
pub async fn check_against(
    judge: &dyn Judge,
    question: &str,
    stated: &Statements<'_>,
    evidence: &[Hit],
    caller: &Caller,
) -> Result<Vec<Checked>, CallError> {
    let case = Case::new(question, evidence).with_answer(stated.text);
    let verdicts = verify_claims(judge, &case, &stated.claims, caller).await?;
    all_judged(verdicts.len(), stated.claims.len())?;
    let checked = stated
        .claims
        .iter()
        .zip(verdicts)
        .map(|(claim, verdict)| Checked {
            claim: claim.text.clone(),
            supported: verdict.is_supported(),
        });
    Ok(checked.collect())
}

/// For each passage, whether it alone supports a claim of some reference.
pub async fn useful_passages(
    judge: &dyn Judge,
    question: &str,
    references: &[Statements<'_>],
    hits: &[Hit],
    caller: &Caller,
) -> Result<Vec<bool>, CallError> {
    let mut useful = vec![false; hits.len()];
    for reference in references {
        let open = (0..hits.len()).filter(|&at| !useful[at]);
        let checks_of = |at| {
            reference.claims.iter().map(move |claim| Check {
                claim,
                passages: vec![at],
            })
        };
        let checks: Vec<Check> = open.flat_map(checks_of).collect();
        if checks.is_empty() {
            continue;
        }
        let case = Case::new(question, hits).with_answer(reference.text);
        let verdicts = judge.verify(&case, &checks, caller).await?;
        all_judged(verdicts.len(), checks.len())?;
        for (check, verdict) in checks.iter().zip(verdicts) {
            useful[check.passages[0]] |= verdict.is_supported();
        }
    }
    Ok(useful)
}

fn all_judged(verdicts: usize, claims: usize) -> Result<(), CallError> {
    match verdicts == claims {
        true => Ok(()),
        false => Err(CallError::Failed(format!(
            "the judge gave {verdicts} verdicts for {claims} claims"
        ))),
    }
}
