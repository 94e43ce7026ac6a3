//! A classifier of tokens, which reads the evidence and the claims together and says of each of
//! the claims' tokens whether it is supported.

#[cfg(test)]
mod tests;

use std::ops::Range;

use futures::future::{BoxFuture, try_join};
use ragtrial_core::manifest::JudgeFacts;
use ragtrial_core::{Claim, Flag, Result, Verdict, VerdictKind};
use ragtrial_models::{CallError, Caller, Model, Pair, Prompt, Prompts, TokenSupport};
use serde_json::json;

use super::{Judge, SUPPORTED_FROM, without_evidence};
use crate::case::{Case, Check, Sentence};
use crate::prompts::JUDGE_TOKENS;

const FLAGGED: &str = "does not follow from the evidence";

pub struct Tokens {
    model: Model,
    prompt: Prompt,
}

/// One claim's tokens, with spans in bytes of its text.
#[derive(Clone)]
struct Reading {
    tokens: Vec<TokenSupport>,
    /// Those of the window that supports the claim best, and of any that supports more of it.
    passages: Vec<usize>,
}

impl Tokens {
    pub fn new(model: Model, prompts: &Prompts) -> Result<Self> {
        let prompt = prompts.get(&JUDGE_TOKENS)?;
        Ok(Self { model, prompt })
    }

    /// While the input is too long, its longer side is halved: the claims, or the evidence with
    /// one sentence in both halves.
    fn read<'a>(
        &'a self,
        case: &'a Case<'a>,
        evidence: &'a [&'a Sentence],
        claims: &'a [&'a Claim],
        caller: &'a Caller,
    ) -> BoxFuture<'a, Result<Vec<Reading>, CallError>> {
        Box::pin(async move {
            let outcome = self.read_whole(case, evidence, claims, caller).await;
            if !matches!(outcome, Err(CallError::TooLong(_))) {
                return outcome;
            }
            let read = |evidence, claims| self.read(case, evidence, claims, caller);
            let claimed: usize = claims.iter().map(|claim| claim.text.len()).sum();
            let given: usize = evidence.iter().map(|sentence| sentence.span.len()).sum();
            if claims.len() > 1 && (claimed > given || evidence.len() == 1) {
                let (front, back) = claims.split_at(claims.len() / 2);
                let (front, back) = try_join(read(evidence, front), read(evidence, back)).await?;
                Ok([front, back].concat())
            } else if evidence.len() > 1 {
                let middle = evidence.len() / 2;
                let front = &evidence[..middle + usize::from(evidence.len() > 2)];
                let (front, back) =
                    try_join(read(front, claims), read(&evidence[middle..], claims)).await?;
                let both = front.into_iter().zip(back);
                both.map(|(front, back)| front.or(back)).collect()
            } else {
                outcome
            }
        })
    }

    async fn read_whole(
        &self,
        case: &Case<'_>,
        evidence: &[&Sentence],
        claims: &[&Claim],
        caller: &Caller,
    ) -> Result<Vec<Reading>, CallError> {
        let (mut texts, mut passages) = (Vec::new(), Vec::new());
        for sentences in evidence.chunk_by(|a, b| a.passage == b.passage) {
            let (first, last) = (sentences[0], sentences[sentences.len() - 1]);
            let passage = &case.hits[first.passage].passage;
            let text = &passage.text[first.span.start..last.span.end];
            texts.push(match &passage.title {
                Some(title) => format!("{title}: {text}"),
                None => text.to_owned(),
            });
            passages.push(first.passage);
        }
        let answer: Vec<&str> = claims.iter().map(|claim| claim.text.as_str()).collect();
        let pair = Pair {
            premise: (self.prompt).render(json!({"question": case.question, "passages": texts}))?,
            hypothesis: answer.join(" "),
        };
        let tagged = self.model.tag(pair, caller).await?;
        let mut start = 0;
        let reading = |text: &str| {
            let own = start..start + text.len();
            start = own.end + 1;
            let inside = |token: &TokenSupport| {
                let (from, to) = (token.span.start.max(own.start), token.span.end.min(own.end));
                (from < to).then(|| TokenSupport {
                    span: from - own.start..to - own.start,
                    support: token.support,
                })
            };
            let tokens: Vec<_> = tagged.iter().filter_map(inside).collect();
            let passages = passages.clone();
            match tokens.is_empty() {
                true => Err(CallError::Failed(format!(
                    "the model read nothing of {text:?}"
                ))),
                false => Ok(Reading { tokens, passages }),
            }
        };
        answer.into_iter().map(reading).collect()
    }
}

impl Reading {
    /// A claim is as well supported as its weakest token.
    fn support(&self) -> f64 {
        let supports = self.tokens.iter().map(|token| token.support);
        supports.fold(1.0, f64::min)
    }

    /// How many tokens are supported, and then how well the weakest is.
    fn rank(&self) -> (usize, f64) {
        let supported = self.tokens.iter().filter(|t| t.support >= SUPPORTED_FROM);
        (supported.count(), self.support())
    }

    /// Each token has the support of its best window, so a claim may rest on two of them.
    fn or(self, other: Self) -> Result<Self, CallError> {
        if self.tokens.len() != other.tokens.len() {
            let cause = "the model split one claim into tokens in two ways";
            return Err(CallError::Failed(cause.to_owned()));
        }
        let (mut best, rest) = match other.rank() > self.rank() {
            true => (other, self),
            false => (self, other),
        };
        let (alone, _) = best.rank();
        for (token, other) in best.tokens.iter_mut().zip(rest.tokens) {
            token.support = token.support.max(other.support);
        }
        if best.rank().0 > alone {
            best.passages.extend(rest.passages);
            best.passages.sort_unstable();
            best.passages.dedup();
        }
        Ok(best)
    }

    fn verdict(&self, case: &Case, claim: &Claim) -> Verdict {
        let is_weak = |token: &TokenSupport| token.support < SUPPORTED_FROM;
        let runs = self.tokens.chunk_by(|a, b| is_weak(a) == is_weak(b));
        let (mut flags, mut words) = (Vec::<Flag>::new(), Vec::new());
        for run in runs.filter(|run| is_weak(&run[0])) {
            let bytes = run[0].span.start..run[run.len() - 1].span.end;
            let span = place_in_answer(case.answer, claim, &bytes);
            let risk = run.iter().map(|t| 1.0 - t.support).fold(0.0, f64::max);
            match flags.last_mut() {
                Some(last) if span.start < last.span.end => {
                    last.span = last.span.start.min(span.start)..last.span.end.max(span.end);
                    last.risk = last.risk.max(risk);
                }
                _ => flags.push(Flag {
                    span,
                    risk,
                    reason: FLAGGED.to_owned(),
                }),
            }
            words.extend(claim.text.get(bytes));
        }
        let (kind, reason) = match flags.is_empty() {
            true => (VerdictKind::Supported, None),
            false => (
                VerdictKind::Unsupported,
                Some(format!("not supported: {}", words.join("; "))),
            ),
        };
        Verdict {
            evidence_ids: case.ids(self.passages.iter().copied()),
            reason,
            flags,
            ..Verdict::new(kind, self.support())
        }
    }
}

/// A claim's text lacks its citation marks, so its words may lie further on in the answer. If they
/// are not there, as when a model reworded the claim, all of its span is marked.
fn place_in_answer(answer: &str, claim: &Claim, bytes: &Range<usize>) -> Range<usize> {
    let written: String = (answer.chars().take(claim.span.end))
        .skip(claim.span.start)
        .collect();
    let at = |byte: usize| claim.span.start + written[..byte].chars().count();
    let found = claim.text.get(bytes.clone()).and_then(|words| {
        let from = written.floor_char_boundary(bytes.start);
        let start = from + written[from..].find(words)?;
        Some(at(start)..at(start + words.len()))
    });
    found.unwrap_or_else(|| claim.span.clone())
}

impl Judge for Tokens {
    fn facts(&self) -> JudgeFacts {
        JudgeFacts {
            method: "the weakest token by a token classifier".to_owned(),
            version: 1,
            models: vec![self.model.info().facts.clone()],
            prompt: Some(self.prompt.facts()),
            ..JudgeFacts::default()
        }
    }

    fn verify<'a>(
        &'a self,
        case: &'a Case<'a>,
        checks: &'a [Check<'a>],
        caller: &'a Caller,
    ) -> BoxFuture<'a, Result<Vec<Verdict>, CallError>> {
        Box::pin(async move {
            let mut verdicts = Vec::with_capacity(checks.len());
            // Such models are trained on whole answers, so neighbouring claims are read together.
            for group in checks.chunk_by(|a, b| a.passages == b.passages) {
                let evidence = case.sentences(&group[0].passages);
                if evidence.is_empty() {
                    verdicts.extend(group.iter().map(|_| without_evidence()));
                    continue;
                }
                let claims: Vec<_> = group.iter().map(|check| check.claim).collect();
                let readings = self.read(case, &evidence, &claims, caller).await?;
                let each = readings.iter().zip(&claims);
                verdicts.extend(each.map(|(reading, claim)| reading.verdict(case, claim)));
            }
            Ok(verdicts)
        })
    }
}
