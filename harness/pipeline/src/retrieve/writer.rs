//! A language model with one prompt, for rewriting questions and summarising communities.

use ragtrial_core::Error;
use ragtrial_core::manifest::PromptFacts;
use ragtrial_models::{CallError, Caller, Chat, Completion, Finish, Message, Model, Prompt, Task};

#[derive(Clone)]
pub struct Writer {
    pub model: Model,
    prompt: Prompt,
}

impl Writer {
    pub fn new(model: Model, prompt: Prompt) -> Result<Self, Error> {
        model.check_task(Task::Generate)?;
        Ok(Self { model, prompt })
    }

    pub fn prompt(&self) -> PromptFacts {
        self.prompt.facts()
    }

    /// A reply that is empty or cut off is asked for again.
    pub async fn write(
        &self,
        variables: serde_json::Value,
        max_tokens: u32,
        caller: &Caller,
    ) -> Result<String, CallError> {
        let chat = Chat {
            messages: vec![Message::user(self.prompt.render(variables)?)],
            temperature: 0.0,
            max_tokens,
            ..Chat::default()
        };
        let read = |completion: &Completion| match completion.text.trim() {
            "" => Err("the reply is empty".to_owned()),
            _ if completion.finish == Finish::Length => Err("the reply does not end".to_owned()),
            text => Ok(text.to_owned()),
        };
        self.model.chat_until(chat, caller, read).await
    }
}
