//! Atomic claims: a language model breaks up all of an answer's sentences in one request.

use ragtrial_core::manifest::JudgeFacts;
use ragtrial_core::{Claim, ClaimType, Error, Result, Stance, text};
use ragtrial_models::{
    CallError, Caller, Chat, Completion, Finish, JsonFormat, Message, Model, Prompt, Prompts, Task,
    json_in,
};
use serde_json::{Map, Value, json};

use crate::prompts;

const BASE_TOKENS: usize = 200;
/// Atomic claims repeat their subjects, and each brings its JSON.
const REPLY_TOKENS_PER_TOKEN: usize = 8;
/// A longer answer takes several requests, so that no reply outgrows what models can write.
const MOST_SENTENCES: usize = 16;

pub struct Extractor {
    model: Model,
    prompt: Prompt,
}

impl Extractor {
    pub fn new(model: Model, prompts: &Prompts) -> Result<Self> {
        if model.info().task != Task::Generate {
            let name = &model.info().facts.name;
            return Err(Error::input(format!("`{name}` cannot write claims"))
                .with_help("name a language model in `claims`, or use `claims: sentences`"));
        }
        let prompt = prompts.get(&prompts::CLAIMS)?;
        Ok(Self { model, prompt })
    }

    /// The runner adds the name.
    pub fn facts(&self) -> JudgeFacts {
        JudgeFacts {
            method: "atomic claims from a language model".to_owned(),
            version: 1,
            models: vec![self.model.info().facts.clone()],
            prompt: Some(self.prompt.facts()),
            ..JudgeFacts::default()
        }
    }

    /// Each claim has the span and the citations of its sentence.
    pub async fn extract(
        &self,
        question: &str,
        answer: &str,
        sentences: &[Claim],
        caller: &Caller,
    ) -> Result<Vec<Claim>, CallError> {
        let mut claims = Vec::new();
        for sentences in sentences.chunks(MOST_SENTENCES) {
            let statements = sentences.iter().map(|sentence| &sentence.statement);
            let keyed = (0..).map(key).zip(statements.clone().map(|s| json!(s)));
            let material =
                json!({"question": question, "answer": answer, "sentences": Map::from_iter(keyed)});
            let prompt = (self.prompt).render(json!({"material": material.to_string()}))?;
            let tokens: usize = statements.map(|s| text::estimate_tokens(s)).sum();
            let chat = Chat {
                messages: vec![Message::user(prompt)],
                max_tokens: (BASE_TOKENS + REPLY_TOKENS_PER_TOKEN * tokens) as u32,
                json: Some(format(sentences.len())),
                ..Chat::default()
            };
            let read = |completion: &_| read(completion, sentences);
            claims.extend(self.model.chat_until(chat, caller, read).await?);
        }
        Ok(claims)
    }
}

fn key(index: usize) -> String {
    format!("sentence_{}", index + 1)
}

/// One required key for each sentence, so that a server that enforces schemas cannot skip any.
fn format(sentences: usize) -> JsonFormat {
    let claim = json!({
        "type": "object",
        "properties": {
            "text": {"type": "string"},
            "type": {"type": "string", "enum": ClaimType::ALL.map(ClaimType::as_str)},
            "stance": {"type": "string", "enum": Stance::ALL.map(Stance::as_str)},
        },
        "required": ["text", "type", "stance"],
        "additionalProperties": false,
    });
    let keys: Vec<String> = (0..sentences).map(key).collect();
    let list = json!({"type": "array", "items": {"$ref": "#/$defs/claim"}});
    let schema = json!({
        "type": "object",
        "properties": Map::from_iter(keys.iter().map(|key| (key.clone(), list.clone()))),
        "required": keys,
        "additionalProperties": false,
        "$defs": {"claim": claim},
    });
    JsonFormat {
        name: "claims".to_owned(),
        schema: schema.into(),
    }
}

/// A sentence that the reply passes over would never be checked, so that spoils the whole reply.
fn read(completion: &Completion, sentences: &[Claim]) -> Result<Vec<Claim>, String> {
    if completion.finish != Finish::Stop {
        return Err("the reply is incomplete".to_owned());
    }
    let reply: Map<String, Value> = json_in(&completion.text)?;
    let mut claims: Vec<Claim> = Vec::new();
    for (key, sentence) in (0..).map(key).zip(sentences) {
        let list = reply.get(&key).and_then(Value::as_array);
        for written in list.ok_or(format!("the reply has no list of claims for {key}"))? {
            let claim = claim(written, sentence).map_err(|cause| format!("{key}: {cause}"))?;
            if !(claims.iter()).any(|known| known.span == claim.span && known.text == claim.text) {
                claims.push(claim);
            }
        }
    }
    if reply.contains_key(&key(sentences.len())) {
        return Err("the reply has more sentences than the answer".to_owned());
    }
    Ok(claims)
}

fn claim(written: &Value, sentence: &Claim) -> Result<Claim, String> {
    let text = written["text"].as_str().unwrap_or_default().trim();
    if text.is_empty() {
        return Err("a claim has no text".to_owned());
    }
    Ok(Claim {
        text: text.to_owned(),
        statement: text.to_owned(),
        claim_type: one_of(&ClaimType::ALL, ClaimType::as_str, written, "type")?,
        stance: one_of(&Stance::ALL, Stance::as_str, written, "stance")?,
        ..sentence.clone()
    })
}

fn one_of<T: Copy>(
    all: &[T],
    name: fn(T) -> &'static str,
    claim: &Value,
    field: &str,
) -> Result<T, String> {
    let word = claim[field].as_str().unwrap_or_default();
    let word = word.trim().to_lowercase().replace([' ', '-'], "_");
    let found = all.iter().copied().find(|&known| name(known) == word);
    found.ok_or(format!("{} is not a {field}", claim[field]))
}

#[cfg(test)]
mod tests {
    use ragtrial_core::Citation;

    use super::*;

    fn read_reply(reply: Value) -> Result<Vec<Claim>, String> {
        let answer = "It opened in 1987 and cost $2m [1]. What a sight.";
        let completion = Completion {
            text: reply.to_string(),
            ..Completion::default()
        };
        read(&completion, &text::claims(answer, "", &["a"]))
    }

    fn written(text: &str, claim_type: &str) -> Value {
        json!({"text": text, "type": claim_type, "stance": "fact"})
    }

    #[test]
    fn an_atomic_claim_keeps_its_sentences_span_and_citations_and_counts_once() {
        let opened = written("The bridge opened in 1987.", "Time and place");
        let cost = written("The bridge cost $2m.", "statistic");
        let reply = json!({"sentence_2": [], "sentence_1": [opened, cost, opened]});
        let claims = read_reply(reply).unwrap();
        let types = Vec::from_iter(claims.iter().map(|claim| claim.claim_type));
        assert_eq!(types, [ClaimType::TimeAndPlace, ClaimType::Statistic]);
        for claim in claims {
            assert_eq!(claim.span, 0..35);
            assert_eq!(claim.citations, [Citation::Passage(0)]);
        }
    }

    #[test]
    fn a_reply_that_skips_a_sentence_or_misshapes_a_claim_is_refused() {
        let with = |claim| json!({"sentence_1": [claim], "sentence_2": []});
        let extra = json!({"sentence_1": [], "sentence_2": [], "sentence_3": []});
        for (reply, cause) in [
            (
                json!({"sentence_1": []}),
                "no list of claims for sentence_2",
            ),
            (extra, "more sentences"),
            (with(written(" ", "general")), "no text"),
            (with(written("It is.", "rumour")), "is not a type"),
        ] {
            assert!(read_reply(reply).unwrap_err().contains(cause), "{cause}");
        }
    }
}
