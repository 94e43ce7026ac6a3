//! How near an answer is to its question, by their embeddings.

use ragtrial_core::manifest::JudgeFacts;
use ragtrial_core::{Error, Result};
use ragtrial_models::{
    CallError, Caller, Chat, Completion, Finish, JsonFormat, Message, Model, Prompt, Prompts, Task,
    json_in,
};
use serde_json::{Map, Value, json};

use crate::detectors::{cosine, embed};
use crate::prompts::QUESTIONS;

const KEYS: [&str; 3] = ["question_1", "question_2", "question_3"];
const REPLY_TOKENS: u32 = 400;

pub struct Relevancy {
    embedder: Model,
    /// Writes the questions that the answer would suit.
    asker: Option<(Model, Prompt)>,
}

impl Relevancy {
    pub fn new(embedder: Model, asker: Option<Model>, prompts: &Prompts) -> Result<Self> {
        embedder.check_task(Task::Embed)?;
        let with_prompt = |model: Model| {
            model.check_task(Task::Generate)?;
            Ok::<_, Error>((model, prompts.get(&QUESTIONS)?))
        };
        let asker = asker.map(with_prompt).transpose()?;
        Ok(Self { embedder, asker })
    }

    /// The runner adds the name.
    pub fn facts(&self) -> JudgeFacts {
        let method = match self.asker {
            Some(_) => "cosine of the question and three questions written from the answer",
            None => "cosine of the question and the answer",
        };
        let models = self
            .asker
            .iter()
            .map(|(model, _)| model)
            .chain([&self.embedder]);
        JudgeFacts {
            method: method.to_owned(),
            version: 1,
            models: models.map(|model| model.info().facts.clone()).collect(),
            prompt: self.asker.as_ref().map(|(_, prompt)| prompt.facts()),
            ..JudgeFacts::default()
        }
    }

    pub async fn similarities(
        &self,
        question: &str,
        answer: &str,
        caller: &Caller,
    ) -> Result<Vec<f64>, CallError> {
        let mut texts = vec![question.to_owned()];
        match &self.asker {
            Some((model, prompt)) => {
                let material = json!({"answer": answer}).to_string();
                let chat = Chat {
                    messages: vec![Message::user(prompt.render(json!({"material": material}))?)],
                    max_tokens: REPLY_TOKENS,
                    json: Some(format()),
                    ..Chat::default()
                };
                texts.extend(model.chat_until(chat, caller, read).await?);
            }
            None => texts.push(answer.to_owned()),
        }
        let vectors = embed(&self.embedder, &texts, caller).await?;
        let others = vectors.iter().skip(1);
        Ok(others.map(|other| cosine(&vectors[0], other)).collect())
    }
}

fn format() -> JsonFormat {
    let properties = KEYS.map(|key| (key.to_owned(), json!({"type": "string"})));
    let schema = json!({
        "type": "object",
        "properties": Map::from_iter(properties),
        "required": KEYS,
        "additionalProperties": false,
    });
    JsonFormat {
        name: "questions".to_owned(),
        schema: schema.into(),
    }
}

fn read(completion: &Completion) -> Result<Vec<String>, String> {
    if completion.finish != Finish::Stop {
        return Err("the reply is incomplete".to_owned());
    }
    let reply: Map<String, Value> = json_in(&completion.text)?;
    let question = |key: &str| match reply.get(key).and_then(Value::as_str).map(str::trim) {
        None | Some("") => Err(format!("the reply has no {key}")),
        Some(question) => Ok(question.to_owned()),
    };
    KEYS.into_iter().map(question).collect()
}
