//! A language model that writes an answer again, told what was not supported.

use ragtrial_core::manifest::JudgeFacts;
use ragtrial_core::{Result, text};
use ragtrial_models::{CallError, Caller, Chat, Completion, Finish, Message, Model, Prompt, Task};
use serde_json::{Map, json};

use super::edits::Checked;
use crate::detectors::Workshop;
use crate::prompts::CORRECT_ANSWER;

/// The reply may be this much longer than twice the draft.
const SPARE_TOKENS: usize = 128;

pub struct Corrector {
    model: Model,
    prompt: Prompt,
}

impl Corrector {
    pub async fn open(name: &str, workshop: &dyn Workshop) -> Result<Self> {
        let model = workshop.model(name).await?;
        model.check_task(Task::Generate)?;
        let prompt = workshop.prompts().get(&CORRECT_ANSWER)?;
        Ok(Self { model, prompt })
    }

    pub fn facts(&self) -> JudgeFacts {
        JudgeFacts {
            name: "corrector".to_owned(),
            method: "rewrites what is not supported".to_owned(),
            version: 1,
            models: vec![self.model.info().facts.clone()],
            prompt: Some(self.prompt.facts()),
            ..JudgeFacts::default()
        }
    }

    pub async fn rewrite(
        &self,
        question: &str,
        draft: &Checked<'_>,
        caller: &Caller,
    ) -> Result<String, CallError> {
        let passages = draft.hits.iter().enumerate();
        let passages =
            passages.map(|(at, hit)| ((at + 1).to_string(), json!(hit.passage.titled_text())));
        let unsupported = Vec::from_iter(draft.unsupported().map(|(claim, _)| &claim.text));
        let material = json!({
            "question": question,
            "passages": Map::from_iter(passages),
            "draft": draft.answer,
            "unsupported": unsupported,
        });
        let variables =
            json!({"material": material.to_string(), "refusal": text::refusal_for(question)});
        let chat = Chat {
            messages: vec![Message::user(self.prompt.render(variables)?)],
            max_tokens: (2 * text::estimate_tokens(draft.answer) + SPARE_TOKENS) as u32,
            ..Chat::default()
        };
        let read = |reply: &Completion| match reply.text.trim() {
            _ if reply.finish == Finish::Length => Err("the correction has no end".to_owned()),
            "" => Err("the reply is empty".to_owned()),
            answer => Ok(answer.to_owned()),
        };
        self.model.chat_until(chat, caller, read).await
    }
}
