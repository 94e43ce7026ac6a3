//! A generator that prompts a language model.

use ragtrial_core::manifest::GeneratorFacts;
use ragtrial_core::spec::{Citations, GeneratorSpec};
use ragtrial_core::{Error, Hit, Result};
use ragtrial_models::{
    CallError, Caller, Chat, Completion, Finish, Message, Model, Prompt, Prompts, Task,
};
use serde::Serialize;

use super::attach::attach_citations;
use super::{Asking, Written};
use crate::prompts::{ANSWER, ANSWER_SHORT};

/// Smaller models rarely follow an instruction to cite.
const PARAMETERS_TO_CITE: u64 = 1_000_000_000;

pub struct Prompted {
    spec: GeneratorSpec,
    pub model: Model,
    prompt: Prompt,
    attach: bool,
}

#[derive(Serialize)]
struct Variables<'a> {
    question: &'a str,
    passages: Vec<String>,
    refusal: &'a str,
}

impl Prompted {
    pub fn new(spec: &GeneratorSpec, model: Model, prompts: &Prompts) -> Result<Self> {
        let info = model.info();
        if info.task != Task::Generate {
            return Err(
                Error::input(format!("{} cannot write answers", info.facts.name))
                    .with_help(format!("it is {}", info.task.description())),
            );
        }
        let attach = match spec.citations {
            Citations::Auto => info
                .parameters
                .is_some_and(|count| count < PARAMETERS_TO_CITE),
            Citations::Ask => false,
            Citations::Attach => true,
        };
        let prompt = prompts.get(if attach { &ANSWER_SHORT } else { &ANSWER })?;
        Ok(Self {
            spec: spec.clone(),
            model,
            prompt,
            attach,
        })
    }

    pub fn facts(&self) -> GeneratorFacts {
        GeneratorFacts {
            model: Some(self.model.info().facts.clone()),
            temperature: Some(self.spec.temperature),
            prompt: Some(self.prompt.facts()),
            citations_attached: self.attach,
            ..GeneratorFacts::default()
        }
    }

    pub async fn write(
        &self,
        question: &str,
        hits: Option<&[Hit]>,
        note: Option<&str>,
        asking: Asking,
        caller: &Caller,
    ) -> Result<Written, CallError> {
        let mut prompt = match hits {
            Some(hits) => self.prompt.render(Variables {
                question,
                passages: hits.iter().map(|hit| hit.passage.titled_text()).collect(),
                refusal: ragtrial_core::text::refusal_for(question),
            })?,
            None => question.to_owned(),
        };
        prompt.extend(note.into_iter().flat_map(|note| ["\n\n", note]));
        let chat = Chat {
            messages: vec![Message::user(prompt)],
            temperature: asking.temperature.unwrap_or(self.spec.temperature),
            max_tokens: self.spec.max_tokens,
            seed: Some(asking.seed),
            logprobs: asking.logprobs,
            ..Chat::default()
        };
        // An empty reply is a fault and not the system's refusal, so it is asked for again.
        let read = |completion: &Completion| match completion.text.trim() {
            "" => Err("the reply is empty".to_owned()),
            answer => {
                let written = Written {
                    text: answer.to_owned(),
                    tokens: completion.tokens.clone(),
                    ignored_temperature: completion.unapplied.iter().any(|s| s == "temperature"),
                };
                Ok((written, completion.finish == Finish::Length))
            }
        };
        match self.model.chat_until(chat, caller, read).await {
            Ok((_, true)) if !self.spec.keep_truncated => Err(CallError::Failed(format!(
                "the answer was cut off at {} tokens; raise `generator.max_tokens`, or set \
                 `generator.keep_truncated`",
                self.spec.max_tokens
            ))),
            Ok((mut written, _)) => {
                if let Some(hits) = hits.filter(|_| self.attach) {
                    written.text = attach_citations(&written.text, question, hits);
                }
                Ok(written)
            }
            Err(CallError::TooLong(cause)) => Err(CallError::Failed(format!(
                "{cause}; lower `retriever.top_k` or `generator.max_tokens`, or choose a model \
                 with a larger window"
            ))),
            Err(other) => Err(other),
        }
    }
}
