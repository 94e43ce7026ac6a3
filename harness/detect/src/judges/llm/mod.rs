//! A language model behind an endpoint, which judges all of an answer's claims in one request.

mod reply;
mod schema;

use std::collections::BTreeMap;

use futures::future::BoxFuture;
use ragtrial_core::manifest::JudgeFacts;
use ragtrial_core::{Result, Verdict, VerdictKind, text};
use ragtrial_models::{CallError, Caller, Chat, Message, Model, Prompt, Prompts};
use serde_json::{Map, Value, json};

use super::Judge;
use crate::case::{Case, Check, Content, Sentence};
use crate::{premises, prompts};

const BASE_TOKENS: u32 = 200;
const TOKENS_PER_CLAIM: u32 = 120;
/// Each part of evidence that had to be split repeats this many sentences of its neighbour.
const OVERLAP_SENTENCES: usize = 1;

pub struct Llm {
    model: Model,
    prompt: Prompt,
    formats: schema::Formats,
}

/// The text that a request shows of each passage, by its index in the case.
type Evidence = BTreeMap<usize, String>;

type Verdicts = Result<Vec<Verdict>, CallError>;

impl Llm {
    pub fn new(model: Model, prompts: &Prompts) -> Result<Self> {
        Ok(Self {
            model,
            prompt: prompts.get(&prompts::JUDGE)?,
            formats: schema::Formats::default(),
        })
    }

    async fn ask(
        &self,
        case: &Case<'_>,
        checks: &[Check<'_>],
        evidence: &Evidence,
        caller: &Caller,
    ) -> Verdicts {
        let restricted = checks
            .iter()
            .any(|check| check.passages != checks[0].passages);
        let material = material(case, checks, evidence, restricted).to_string();
        let prompt = self
            .prompt
            .render(json!({"material": material, "restricted": restricted}))?;
        let shown: Vec<usize> = evidence.keys().copied().collect();
        let chat = Chat {
            messages: vec![Message::user(prompt)],
            max_tokens: BASE_TOKENS + TOKENS_PER_CLAIM * checks.len() as u32,
            json: Some(self.formats.get(checks.len(), &shown)),
            ..Chat::default()
        };
        let read = |completion: &_| reply::read(completion, checks.len(), case, &shown);
        self.model.chat_until(chat, caller, read).await
    }

    /// For evidence past the model's window: all of it in overlapping parts, and then, for the
    /// claims still in doubt, their best-matching sentences together, wherever those lie.
    async fn ask_split(
        &self,
        case: &Case<'_>,
        checks: &[Check<'_>],
        passages: &[usize],
        caller: &Caller,
    ) -> Verdicts {
        let sentences = case.sentences(passages);
        let mut verdicts = self.ask_in_halves(case, checks, &sentences, caller).await?;
        for (check, verdict) in checks.iter().zip(&mut verdicts) {
            let sentences = case.sentences(&check.passages);
            let wanted = Content::of(&check.claim.statement);
            let (chosen, _) = premises::cover(&sentences, &wanted, &|_| true);
            if verdict.is_supported() || chosen.len() < 2 {
                continue;
            }
            let together: Vec<_> = chosen.into_iter().map(|at| sentences[at]).collect();
            let again = self
                .ask_part(case, std::slice::from_ref(check), &together, caller)
                .await?;
            *verdict = again.into_iter().fold(verdict.clone(), stronger);
        }
        Ok(verdicts)
    }

    fn ask_part<'a>(
        &'a self,
        case: &'a Case<'a>,
        checks: &'a [Check<'a>],
        sentences: &'a [&'a Sentence],
        caller: &'a Caller,
    ) -> BoxFuture<'a, Verdicts> {
        Box::pin(async move {
            let by_passage = sentences.chunk_by(|a, b| a.passage == b.passage);
            let evidence = by_passage
                .map(|part| {
                    (
                        part[0].passage,
                        premises::join(case, part.iter().copied()).text,
                    )
                })
                .collect();
            match self.ask(case, checks, &evidence, caller).await {
                Err(CallError::TooLong(_)) if sentences.len() > 1 || checks.len() > 1 => {
                    self.ask_in_halves(case, checks, sentences, caller).await
                }
                outcome => outcome,
            }
        })
    }

    /// Halves whichever is larger, the evidence or the claims with their verdicts.
    async fn ask_in_halves(
        &self,
        case: &Case<'_>,
        checks: &[Check<'_>],
        sentences: &[&Sentence],
        caller: &Caller,
    ) -> Verdicts {
        let evidence: usize = sentences
            .iter()
            .map(|s| text::estimate_tokens(case.text(s)))
            .sum();
        let claims = checks.len() * TOKENS_PER_CLAIM as usize;
        if checks.len() > 1 && (claims > evidence || sentences.len() < 2) {
            let (first, second) = checks.split_at(checks.len() / 2);
            let first = self.ask_part(case, first, sentences, caller).await?;
            return Ok([first, self.ask_part(case, second, sentences, caller).await?].concat());
        }
        if sentences.len() < 2 {
            return self.ask_part(case, checks, sentences, caller).await;
        }
        let middle = sentences.len() / 2;
        let overlap = if middle > OVERLAP_SENTENCES {
            OVERLAP_SENTENCES
        } else {
            0
        };
        let first = self
            .ask_part(case, checks, &sentences[..middle + overlap], caller)
            .await?;
        let second = self
            .ask_part(case, checks, &sentences[middle..], caller)
            .await?;
        Ok(first
            .into_iter()
            .zip(second)
            .map(|(a, b)| stronger(a, b))
            .collect())
    }
}

impl Judge for Llm {
    fn facts(&self) -> JudgeFacts {
        JudgeFacts {
            method: "structured verdicts from a language model".to_owned(),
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
    ) -> BoxFuture<'a, Verdicts> {
        Box::pin(async move {
            let used = checks.iter().flat_map(|check| &check.passages);
            let used: std::collections::BTreeSet<usize> = used.copied().collect();
            let evidence = used
                .iter()
                .map(|&at| (at, case.hits[at].passage.titled_text()));
            match self.ask(case, checks, &evidence.collect(), caller).await {
                Err(CallError::TooLong(_)) => {
                    self.ask_split(case, checks, &Vec::from_iter(used), caller)
                        .await
                }
                outcome => outcome,
            }
        })
    }
}

/// The text under evaluation, as JSON so that nothing in it can pass for part of the prompt.
fn material(case: &Case, checks: &[Check], evidence: &Evidence, restricted: bool) -> Value {
    let passages = evidence
        .iter()
        .map(|(at, text)| ((at + 1).to_string(), json!(text)));
    let claims = checks.iter().enumerate().map(|(index, check)| {
        let statement = &check.claim.statement;
        let numbers: Vec<usize> = check.passages.iter().map(|at| at + 1).collect();
        let claim = if restricted {
            json!({"text": statement, "use": numbers})
        } else {
            json!(statement)
        };
        (schema::key(index), claim)
    });
    let mut material = Map::new();
    material.insert("passages".to_owned(), Value::Object(passages.collect()));
    if !case.question.is_empty() {
        material.insert("question".to_owned(), json!(case.question));
    }
    material.insert("claims".to_owned(), Value::Object(claims.collect()));
    Value::Object(material)
}

/// Support in any part of the evidence counts; failing that, a contradiction in any.
fn stronger(first: Verdict, second: Verdict) -> Verdict {
    let rank = |verdict: &Verdict| match verdict.kind {
        VerdictKind::Supported => (2, verdict.support),
        VerdictKind::Contradicted => (1, -verdict.support),
        VerdictKind::Unsupported => (0, verdict.support),
    };
    if rank(&second) > rank(&first) {
        second
    } else {
        first
    }
}
