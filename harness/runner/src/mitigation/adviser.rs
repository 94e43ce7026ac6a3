//! A language model that is asked one short thing on the side.

use ragtrial_core::Result;
use ragtrial_core::manifest::JudgeFacts;
use ragtrial_detect::detectors::{Workshop, says_yes};
use ragtrial_models::{
    BuiltIn, CallError, Caller, Chat, Choice, Completion, Finish, Message, Model, Prompt, Task,
};
use serde_json::Value;

const WORD_TOKENS: u32 = 16;
const LINE_TOKENS: u32 = 96;

pub struct Adviser {
    model: Model,
    prompt: Prompt,
}

impl Adviser {
    pub async fn open(name: &str, prompt: &BuiltIn, workshop: &dyn Workshop) -> Result<Self> {
        let model = workshop.model(name).await?;
        model.check_task(Task::Generate)?;
        let prompt = workshop.prompts().get(prompt)?;
        Ok(Self { model, prompt })
    }

    pub async fn open_if_named(
        name: Option<&str>,
        prompt: &BuiltIn,
        workshop: &dyn Workshop,
    ) -> Result<Option<Self>> {
        match name {
            Some(name) => Self::open(name, prompt, workshop).await.map(Some),
            None => Ok(None),
        }
    }

    /// `key` is the one that names it in the spec.
    pub fn facts(&self, key: &str, method: &str) -> JudgeFacts {
        JudgeFacts {
            prompt: Some(self.prompt.facts()),
            ..model_facts(&self.model, key, method)
        }
    }

    /// The probability of yes against no. An endpoint gives only its word, so 1 or 0.
    pub async fn yes(&self, variables: Value, caller: &Caller) -> Result<f64, CallError> {
        let messages = vec![Message::user(self.prompt.render(variables)?)];
        if self.model.info().local {
            let options = vec!["yes".to_owned(), "no".to_owned()];
            let chances = self.model.choose(Choice { messages, options }, caller);
            let yes = chances.await?.first().copied();
            return yes.ok_or_else(|| CallError::Failed(NEITHER.to_owned()));
        }
        let chat = Chat {
            messages,
            max_tokens: WORD_TOKENS,
            ..Chat::default()
        };
        let read = |reply: &Completion| {
            let yes = says_yes(&reply.text).map(f64::from);
            yes.ok_or_else(|| NEITHER.to_owned())
        };
        self.model.chat_until(chat, caller, read).await
    }

    /// The reply on one line, without quotation marks around it.
    pub async fn line(&self, variables: Value, caller: &Caller) -> Result<String, CallError> {
        let chat = Chat {
            messages: vec![Message::user(self.prompt.render(variables)?)],
            max_tokens: LINE_TOKENS,
            ..Chat::default()
        };
        let read = |reply: &Completion| {
            let line = Vec::from_iter(reply.text.split_whitespace()).join(" ");
            match line.trim_matches(['"', '“', '”', '`', ' ']) {
                _ if reply.finish == Finish::Length => Err("the query has no end".to_owned()),
                "" => Err("the reply is empty".to_owned()),
                line => Ok(line.to_owned()),
            }
        };
        self.model.chat_until(chat, caller, read).await
    }
}

const NEITHER: &str = "the reply is neither yes nor no";

pub fn model_facts(model: &Model, key: &str, method: &str) -> JudgeFacts {
    JudgeFacts {
        name: key.to_owned(),
        method: method.to_owned(),
        version: 1,
        models: vec![model.info().facts.clone()],
        ..JudgeFacts::default()
    }
}
