//! OpenAI's chat completions, which most other servers speak too.

mod complaint;
mod reply;

use std::sync::{Arc, OnceLock};

use futures::future::BoxFuture;
use ragtrial_core::Error;
use ragtrial_core::spec::ModelSpec;
use reqwest::StatusCode;
use serde_json::{Value, json};

use super::endpoint::{Endpoint, Exchange};
use super::fault::{Fault, FaultKind};
use crate::{Backend, CallError, Chat, ModelInfo, Reply, Request, Response, Usage};
use complaint::Complaint;

const OLD_LIMIT: &str = "max_tokens";
const NEW_LIMIT: &str = "max_completion_tokens";

struct OpenAi {
    info: ModelInfo,
    model: String,
    endpoint: Endpoint,
    /// The names of the token limit, in the order to try them.
    limit_names: [&'static str; 2],
    first_name_refused: OnceLock<()>,
}

pub(super) fn backend(spec: &ModelSpec, info: ModelInfo, endpoint: Endpoint) -> Arc<dyn Backend> {
    // Some compatible servers ignore the new name without a word; those that want it say so.
    let limit_names = match endpoint.is_official() {
        true => [NEW_LIMIT, OLD_LIMIT],
        false => [OLD_LIMIT, NEW_LIMIT],
    };
    Arc::new(OpenAi {
        info,
        model: spec.model.clone(),
        endpoint,
        limit_names,
        first_name_refused: OnceLock::new(),
    })
}

impl Backend for OpenAi {
    fn info(&self) -> &ModelInfo {
        &self.info
    }

    fn call<'a>(&'a self, request: &'a Request) -> BoxFuture<'a, Result<Response, CallError>> {
        Box::pin(async move {
            match request {
                Request::Chat(chat) => {
                    self.endpoint
                        .post(&ChatExchange { server: self, chat })
                        .await
                }
                _ => Err(Error::input(format!(
                    "{} is a chat endpoint, and this role needs an in-process model",
                    self.info.facts.name
                ))
                .with_help("name one as `local/OWNER/NAME`")
                .into()),
            }
        })
    }
}

struct ChatExchange<'a> {
    server: &'a OpenAi,
    chat: &'a Chat,
}

impl Exchange for ChatExchange<'_> {
    type Output = Response;

    fn path(&self) -> &str {
        "chat/completions"
    }

    fn body(&self) -> Value {
        let Self { server, chat } = self;
        let mut body = json!({"model": server.model, "messages": chat.messages, "temperature": chat.temperature});
        let limit = server.limit_names[usize::from(server.first_name_refused.get().is_some())];
        body[limit] = chat.max_tokens.into();
        if let Some(seed) = chat.seed {
            body["seed"] = seed.into();
        }
        if let Some(alternatives) = chat.logprobs {
            body["logprobs"] = true.into();
            // llama-server reports nothing at all when asked for no alternatives.
            body["top_logprobs"] = alternatives.max(1).into();
        }
        if let Some(format) = &chat.json {
            let schema = json!({"name": format.name, "schema": format.schema, "strict": true});
            body["response_format"] = json!({"type": "json_schema", "json_schema": schema});
        }
        body
    }

    fn read(&self, sent: &Value, status: StatusCode, text: &str) -> Result<Response, Fault> {
        let body: Value = serde_json::from_str(text).unwrap_or_default();
        let Some(complaint) = Complaint::find(status, &body, text) else {
            return reply::read(&body, text, self.chat.logprobs);
        };
        let first_name = self.server.limit_names[0];
        if sent.get(first_name).is_some() && complaint.refuses_parameter(first_name) {
            self.server.first_name_refused.get_or_init(|| ());
            return Err(FaultKind::Reworded.because(complaint.cause));
        }
        if complaint.is_too_long() {
            let reply = Reply::TooLong(self.server.endpoint.quote(&complaint.cause));
            return Ok(Response {
                reply,
                usage: Usage::default(),
            });
        }
        Err(complaint.kind().because(complaint.cause))
    }
}
