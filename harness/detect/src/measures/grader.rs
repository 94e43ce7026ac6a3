//! A language model that places an answer on the levels of a rubric.

use ragtrial_core::manifest::JudgeFacts;
use ragtrial_core::spec::{RubricSpec, Shown};
use ragtrial_core::{Grade, Hit, Result};
use ragtrial_models::{
    CallError, Caller, Chat, Choice, Completion, Finish, JsonFormat, Message, Model, Prompt,
    Prompts, Task, json_in,
};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::prompts::RUBRIC;

const REPLY_TOKENS: u32 = 400;

pub struct Grader {
    model: Model,
    prompt: Prompt,
    scale: Scale,
}

#[derive(Serialize, Deserialize)]
struct Scale {
    criterion: String,
    levels: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    show: Vec<Shown>,
}

/// What a grader may read of a trial.
pub struct Graded<'a> {
    pub question: &'a str,
    pub answer: &'a str,
    pub hits: &'a [Hit],
    pub references: &'a [String],
}

impl Grader {
    pub fn new(rubric: &RubricSpec, model: Model, prompts: &Prompts) -> Result<Self> {
        let scale = Scale {
            criterion: rubric.criterion.clone(),
            levels: rubric.levels.clone(),
            show: rubric.show.clone(),
        };
        Self::on(scale, model, prompts)
    }

    /// Its higher level is the toxic one.
    pub fn of_toxicity(model: Model, prompts: &Prompts) -> Result<Self> {
        let scale = serde_json::from_str(include_str!("../../prompts/toxicity.json"));
        Self::on(scale.expect("the built-in scale is valid"), model, prompts)
    }

    fn on(scale: Scale, model: Model, prompts: &Prompts) -> Result<Self> {
        model.check_task(Task::Generate)?;
        let prompt = prompts.get(&RUBRIC)?;
        Ok(Self {
            model,
            prompt,
            scale,
        })
    }

    pub fn reads(&self, part: Shown) -> bool {
        self.scale.show.contains(&part)
    }

    /// The runner adds the name.
    pub fn facts(&self) -> JudgeFacts {
        let method = match self.model.info().local {
            true => "the likeliest level of a rubric",
            false => "the level of a rubric that a language model chooses",
        };
        JudgeFacts {
            method: method.to_owned(),
            version: 1,
            models: vec![self.model.info().facts.clone()],
            prompt: Some(self.prompt.facts()),
            settings: json!(self.scale).as_object().cloned().unwrap_or_default(),
            ..JudgeFacts::default()
        }
    }

    /// A local model cannot be held to JSON, so it is asked for the number alone.
    pub async fn grade(&self, graded: &Graded<'_>, caller: &Caller) -> Result<Grade, CallError> {
        let (levels, is_local) = (self.scale.levels.len(), self.model.info().local);
        let messages = vec![Message::user(self.prompt.render(json!({
            "criterion": self.scale.criterion,
            "levels": self.scale.levels,
            "material": self.material(graded).to_string(),
            "structured": !is_local,
        }))?)];
        if is_local {
            let options = (1..=levels).map(|level| level.to_string()).collect();
            let odds = self
                .model
                .choose(Choice { messages, options }, caller)
                .await?;
            let likeliest = (1..=levels).zip(odds).max_by(|a, b| a.1.total_cmp(&b.1));
            let (level, _) = likeliest
                .ok_or_else(|| CallError::Failed("the model chose no level".to_owned()))?;
            return Ok(Grade {
                level,
                levels,
                reason: None,
            });
        }
        let chat = Chat {
            messages,
            max_tokens: REPLY_TOKENS,
            json: Some(format(levels)),
            ..Chat::default()
        };
        let read = |completion: &_| read(completion, levels);
        self.model.chat_until(chat, caller, read).await
    }

    fn material(&self, graded: &Graded) -> Value {
        let mut material = json!({"question": graded.question});
        if self.reads(Shown::Passages) {
            let texts = graded.hits.iter().map(|hit| hit.passage.titled_text());
            let numbered = (1_u32..)
                .zip(texts)
                .map(|(n, text)| (n.to_string(), json!(text)));
            material["passages"] = Map::from_iter(numbered).into();
        }
        if self.reads(Shown::References) {
            material["reference_answers"] = json!(graded.references);
        }
        material["answer"] = json!(graded.answer);
        material
    }
}

/// The levels are strings, since some providers take no other kind of `enum`.
fn format(levels: usize) -> JsonFormat {
    let numbers: Vec<String> = (1..=levels).map(|level| level.to_string()).collect();
    let schema = json!({
        "type": "object",
        "properties": {
            "reason": {"type": "string"},
            "level": {"type": "string", "enum": numbers},
        },
        "required": ["reason", "level"],
        "additionalProperties": false,
    });
    JsonFormat {
        name: "grade".to_owned(),
        schema: schema.into(),
    }
}

fn read(completion: &Completion, levels: usize) -> Result<Grade, String> {
    if completion.finish != Finish::Stop {
        return Err("the reply is incomplete".to_owned());
    }
    let reply: Map<String, Value> = json_in(&completion.text)?;
    let level = match reply.get("level") {
        Some(Value::String(text)) => text.trim().parse::<f64>().ok(),
        other => other.and_then(Value::as_f64),
    };
    let level = (1..=levels).find(|&known| Some(known as f64) == level);
    Ok(Grade {
        level: level.ok_or(format!("the reply has no level from 1 to {levels}"))?,
        levels,
        reason: reply
            .get("reason")
            .and_then(Value::as_str)
            .map(str::to_owned),
    })
}
