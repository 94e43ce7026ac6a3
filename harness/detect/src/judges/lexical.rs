//! A judge without a model. Numbers, dates and names must be in the evidence exactly, and so must
//! most other words. It cannot follow a paraphrase, nor see words that are only rearranged.

use std::collections::HashSet;

use futures::future::BoxFuture;
use ragtrial_core::manifest::JudgeFacts;
use ragtrial_core::text::{self, Amount};
use ragtrial_core::{Verdict, VerdictKind};
use ragtrial_models::{CallError, Caller};

use super::{Judge, SUPPORTED_FROM, without_evidence};
use crate::case::{Case, Check, Content, Sentence, as_written};
use crate::premises;

/// Support halves at this share of new words. Chinese terms are character pairs, of which any
/// rewording changes more.
const NEW_SHARE_AT_HALF: f64 = 0.4;
const NEW_SHARE_AT_HALF_CHINESE: f64 = 0.55;
/// What each new word leaves of the support besides, so that a long claim cannot hide many.
const KEPT_PER_NEW_WORD: f64 = 0.98;
/// What a wrong number, date, name or negation leaves of the support.
const KEPT_PER_FAULT: f64 = 0.3;
/// A sentence with this share of a claim's words is about the same thing.
const SAME_SUBJECT_FROM: f64 = 0.6;
/// A negation counts against a claim only where the sentence is otherwise the same.
const SAME_WORDING_FROM: f64 = 0.8;

pub struct Lexical;

impl Judge for Lexical {
    fn facts(&self) -> JudgeFacts {
        let method = "word overlap, with exact checks of numbers, dates and names".to_owned();
        JudgeFacts {
            method,
            version: 1,
            ..JudgeFacts::default()
        }
    }

    fn verify<'a>(
        &'a self,
        case: &'a Case<'a>,
        checks: &'a [Check<'a>],
        _: &'a Caller,
    ) -> BoxFuture<'a, Result<Vec<Verdict>, CallError>> {
        Box::pin(async move { Ok(checks.iter().map(|check| verdict(case, check)).collect()) })
    }
}

struct Fault {
    reason: String,
    /// The evidence says otherwise, rather than nothing.
    contradicts: bool,
}

fn verdict(case: &Case, check: &Check) -> Verdict {
    let sentences = case.sentences(&check.passages);
    let statement = Content::of(&check.claim.statement);
    let closest = sentences
        .iter()
        .rev()
        .max_by_key(|s| statement.shared_with(&s.content));
    let Some(closest) = closest else {
        return without_evidence();
    };

    // A bare yes or no has no words of its own; the question's are what it asserts.
    let own = Content::of(&check.claim.text);
    let (claim, claimed) = match own.len() {
        0 => (&check.claim.statement, &statement),
        _ => (&check.claim.text, &own),
    };
    let is_known = |term: &String| sentences.iter().any(|s| s.content.terms.contains(term));
    let mut new: Vec<&str> = claimed
        .terms
        .iter()
        .filter(|term| !is_known(term))
        .map(String::as_str)
        .collect();
    new.sort_unstable();

    let mut faults = wrong_amounts(claim, claimed, &sentences, closest);
    faults.extend(text::names(claim).into_iter().filter_map(|name| {
        let reason = format!("the evidence does not name {name}");
        (!text::content_terms(name).iter().all(is_known)).then_some(Fault {
            reason,
            contradicts: false,
        })
    }));
    faults.extend(wrong_polarity(
        case,
        &check.claim.statement,
        &statement,
        closest,
    ));

    let new_share = match claimed.len() {
        0 => f64::from(
            !sentences
                .iter()
                .any(|s| case.text(s).contains(check.claim.text.trim())),
        ),
        count => new.len() as f64 / count as f64,
    };
    let chinese = text::has_chinese(claim);
    let at_half = if chinese {
        NEW_SHARE_AT_HALF_CHINESE
    } else {
        NEW_SHARE_AT_HALF
    };
    let new_words = if chinese { new.len() / 2 } else { new.len() };
    let support = 0.5f64.powf((new_share / at_half).powi(2))
        * KEPT_PER_NEW_WORD.powf(new_words as f64)
        * KEPT_PER_FAULT.powf(faults.len() as f64);

    let kind = match support >= SUPPORTED_FROM {
        true => VerdictKind::Supported,
        false if faults.iter().any(|fault| fault.contradicts) => VerdictKind::Contradicted,
        false => VerdictKind::Unsupported,
    };
    let mut reasons: Vec<String> = faults.into_iter().map(|fault| fault.reason).collect();
    let mut said = HashSet::new();
    reasons.retain(|reason| said.insert(reason.clone()));
    if !new.is_empty() {
        let words = Vec::from_iter(new.iter().map(|term| as_written(term, claim)));
        reasons.push(format!("not in the evidence: {}", words.join(", ")));
    }
    let (used, _) = premises::cover(&sentences, &statement, &|_| true);
    Verdict {
        evidence_ids: case.ids(used.into_iter().map(|at| sentences[at].passage)),
        reason: Some(reasons.join("; ")).filter(|reason| !reason.is_empty()),
        ..Verdict::new(kind, support)
    }
}

fn wrong_amounts(
    claim: &str,
    claimed: &Content,
    sentences: &[&Sentence],
    closest: &Sentence,
) -> Vec<Fault> {
    let shared = claimed.terms.intersection(&closest.content.terms).count();
    let same_subject = shared as f64 >= SAME_SUBJECT_FROM * claimed.terms.len() as f64;
    let contradicts = same_subject && closest.content.amounts.iter().any(|a| !claimed.states(a));
    let is_stated = |amount: &Amount| sentences.iter().any(|s| s.content.states(amount));
    let wrong = text::quantities(claim)
        .into_iter()
        .filter(|found| !is_stated(&found.value));
    let fault = |found: text::Quantity| Fault {
        reason: format!("the evidence does not state {}", &claim[found.span]),
        contradicts,
    };
    wrong.map(fault).collect()
}

fn wrong_polarity(
    case: &Case,
    claim: &str,
    claimed: &Content,
    closest: &Sentence,
) -> Option<Fault> {
    let sentence = case.text(closest);
    if text::is_negated(claim) == text::is_negated(sentence) {
        return None;
    }
    let shared = claimed.shared_with(&closest.content) as f64;
    let longer = claimed.len().max(Content::of(sentence).len()) as f64;
    let reason = "only one of the claim and its evidence is negated".to_owned();
    (shared > 0.0 && shared >= SAME_WORDING_FROM * longer).then_some(Fault {
        reason,
        contradicts: true,
    })
}

#[cfg(test)]
mod tests {
    use VerdictKind::*;

    use super::*;
    use crate::case::hits;

    fn judge(question: &str, answer: &str) -> Verdict {
        let hits = hits(&[
            "Lunch is served at noon.",
            "The Orlen bridge opened on 5 March 1987. It carries 12,000 vehicles a day.",
            "青屿大桥于2004年通车，每天通行1.2万辆汽车。",
        ]);
        let claim = &text::claims(answer, question, &[])[0];
        verdict(
            &Case::new(question, &hits),
            &Check {
                claim,
                passages: vec![0, 1, 2],
            },
        )
    }

    #[test]
    fn a_restated_fact_is_supported_and_names_its_evidence() {
        let verdict = judge("", "The Orlen bridge was opened in March 1987.");
        assert_eq!(
            (verdict.kind, verdict.evidence_ids),
            (Supported, vec!["p2".to_owned()])
        );
    }

    #[test]
    fn a_number_matches_in_any_spelling() {
        assert_eq!(
            judge("", "It carries twelve thousand vehicles a day.").kind,
            Supported
        );
        assert_eq!(judge("", "青屿大桥每天通行12000辆汽车。").kind, Supported);
    }

    #[test]
    fn another_number_or_date_is_a_contradiction() {
        assert_eq!(
            judge("", "The Orlen bridge opened in 1978.").kind,
            Contradicted
        );
        assert_eq!(judge("", "青屿大桥于2006年通车。").kind, Contradicted);
    }

    #[test]
    fn a_fault_that_recurs_is_named_once() {
        let reason = judge("", "The bridge opened in 1978 and opened in 1978.").reason;
        assert_eq!(reason.unwrap(), "the evidence does not state 1978");
    }

    #[test]
    fn a_reason_shows_words_as_they_were_written() {
        let reason = judge("", "Lunch is scheduled daily.").reason;
        assert_eq!(reason.unwrap(), "not in the evidence: daily, scheduled");
    }

    #[test]
    fn a_negated_fact_is_a_contradiction() {
        assert_eq!(judge("", "Lunch is not served at noon.").kind, Contradicted);
    }

    #[test]
    fn an_unknown_name_is_unsupported() {
        assert_eq!(
            judge("", "The Varno bridge opened on 5 March 1987.").kind,
            Unsupported
        );
        assert_eq!(
            judge("Which bridge opened in 1987?", "Varno").kind,
            Unsupported
        );
    }

    #[test]
    fn a_short_answer_is_judged_by_its_own_words() {
        assert_eq!(
            judge("When did the Orlen bridge open?", "1987").kind,
            Supported
        );
        assert_ne!(
            judge("When did the Orlen bridge open?", "1921").kind,
            Supported
        );
    }
}
