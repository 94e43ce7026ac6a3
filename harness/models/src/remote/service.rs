//! One model of one provider: words each request in the provider's way, and reads the reply.

use std::sync::Mutex;

use futures::future::BoxFuture;
use ragtrial_core::Error;
use ragtrial_core::spec::ModelSpec;
use ragtrial_core::text::estimate_tokens;
use reqwest::StatusCode;
use serde_json::Value;

use super::endpoint::{Endpoint, Exchange};
use super::fault::{Fault, FaultKind};
use super::length::fewest_tokens;
use super::openai::Complaint;
use super::presets::{ChatShape, Provider, Quirk};
use super::wording::{Wording, overlay, unapplied};
use super::{anthropic, openai, vectors};
use crate::{Backend, CallError, Chat, ModelInfo, Reply, Request, Response, Usage, lock};

/// No window is smaller, and a guess at a shorter prompt's length is too rough.
const SHORTEST_CUT_PROMPT: u64 = 1000;

pub(super) struct Service {
    provider: &'static Provider,
    info: ModelInfo,
    model: String,
    extra_body: Option<Value>,
    endpoint: Endpoint,
    wording: Mutex<Wording>,
}

impl Service {
    pub fn new(
        provider: &'static Provider,
        spec: &ModelSpec,
        info: ModelInfo,
        endpoint: Endpoint,
    ) -> Self {
        Self {
            provider,
            info,
            model: spec.model.clone(),
            extra_body: spec.extra_body.clone(),
            wording: Mutex::new(Wording::new(provider, endpoint.is_official())),
            endpoint,
        }
    }

    pub fn endpoint(&self) -> &Endpoint {
        &self.endpoint
    }

    /// The path and the body, or `None` when the provider takes no such request.
    pub fn write(&self, request: &Request) -> Option<(&'static str, Value)> {
        let (provider, model) = (self.provider, &self.model);
        let (path, mut body) = match request {
            Request::Chat(chat) => {
                let wording = lock(&self.wording).clone();
                match provider.chat? {
                    ChatShape::OpenAi => (openai::PATH, openai::body(model, chat, &wording)),
                    ChatShape::Anthropic => {
                        (anthropic::PATH, anthropic::body(model, chat, &wording))
                    }
                }
            }
            Request::Embed(texts) => vectors::embed(provider.embed?, model, texts),
            Request::Rerank(asked) => vectors::rerank(provider.rerank?, model, asked),
            _ => return None,
        };
        if let Some(extra) = &self.extra_body {
            overlay(&mut body, extra);
        }
        Some((path, body))
    }

    /// Reads the reply to `sent`, which [`Self::write`] made of `request`.
    pub fn read(
        &self,
        request: &Request,
        sent: &Value,
        status: StatusCode,
        text: &str,
    ) -> Result<Response, Fault> {
        let body: Value = serde_json::from_str(text).unwrap_or_default();
        let Some(complaint) = Complaint::find(status, &body, text) else {
            return match request {
                Request::Chat(chat) => self.read_chat(chat, sent, &body, text),
                Request::Embed(texts) => vectors::read_vectors(&body, texts.len()),
                Request::Rerank(asked) => vectors::read_relevance(&body, asked.texts.len()),
                _ => Err(FaultKind::Unsupported.because("it takes no such request")),
            };
        };
        if complaint.is_too_long() {
            return Ok(self.too_long(&complaint.cause, Usage::default()));
        }
        if matches!(request, Request::Chat(_)) && complaint.is_about_the_request() {
            lock(&self.wording).learn(sent, &complaint);
            // Also true when another call learnt it first; never for what `extra_body` insists on.
            if self.write(request).is_some_and(|(_, body)| body != *sent) {
                return Err(FaultKind::Reworded.because(complaint.cause));
            }
        }
        Err(complaint.kind().because(complaint.cause))
    }

    fn read_chat(
        &self,
        chat: &Chat,
        sent: &Value,
        body: &Value,
        text: &str,
    ) -> Result<Response, Fault> {
        let mut response = match self.provider.chat {
            Some(ChatShape::Anthropic) => anthropic::read(body, text),
            _ => openai::read(body, text, chat.logprobs),
        }?;
        let quirk = self.provider.quirk;
        if quirk == Some(Quirk::CutsPrompts) {
            let fewest: u64 = chat
                .messages
                .iter()
                .map(|m| fewest_tokens(&m.content))
                .sum();
            let seen = response.usage.input_tokens.unwrap_or_default();
            if fewest >= SHORTEST_CUT_PROMPT && (1..fewest).contains(&seen) {
                let cause = format!(
                    "the server cut a prompt of over {fewest} tokens to {seen}; raise \
                     OLLAMA_CONTEXT_LENGTH and use a new run folder"
                );
                return Ok(self.too_long(&cause, response.usage));
            }
        }
        if let Reply::Completion(completion) = &mut response.reply {
            completion.unapplied = unapplied(chat, sent);
            if completion.reasoned && quirk == Some(Quirk::IgnoresTemperatureWhileThinking) {
                completion.unapplied.push("temperature".to_owned());
            }
            if !lock(&self.wording).sends("thinking") {
                completion.unapplied.push("thinking".to_owned());
            }
        }
        Ok(response)
    }

    fn too_long(&self, cause: &str, usage: Usage) -> Response {
        let reply = Reply::TooLong(self.endpoint.quote(cause));
        Response { reply, usage }
    }

    /// Why the provider would cut one of the request's texts without saying so.
    fn would_cut(&self, request: &Request) -> Option<String> {
        let (Request::Embed(texts) | Request::Rerank(crate::Rerank { texts, .. })) = request else {
            return None;
        };
        let limit = self.provider.cuts_at?;
        let longest = texts
            .iter()
            .map(|text| estimate_tokens(text) as u64)
            .max()?;
        (longest > limit)
            .then(|| format!("a text of about {longest} tokens would be cut at {limit}"))
    }

    fn cannot(&self, request: &Request) -> Error {
        let (what, help) = match request {
            Request::Chat(_) => ("write or judge", "name a chat model, such as `openai/NAME`"),
            Request::Embed(_) => (
                "embed",
                "use a provider that has embeddings, such as `openai`",
            ),
            Request::Rerank(_) => (
                "rerank",
                "use `cohere`, `jina`, `tei`, `vllm` or `llama-server`",
            ),
            _ => (
                "stand in for an in-process model",
                "name one as `local/OWNER/NAME`",
            ),
        };
        Error::input(format!("{} cannot {what}", self.info.facts.name)).with_help(help)
    }
}

impl Backend for Service {
    fn info(&self) -> &ModelInfo {
        &self.info
    }

    fn call<'a>(&'a self, request: &'a Request) -> BoxFuture<'a, Result<Response, CallError>> {
        Box::pin(async move {
            let (path, body) = self.write(request).ok_or_else(|| self.cannot(request))?;
            if let Some(cause) = self.would_cut(request) {
                return Ok(self.too_long(&cause, Usage::default()));
            }
            let service = self;
            self.endpoint
                .post(&Asking {
                    service,
                    path,
                    request,
                    first_body: Mutex::new(Some(body)),
                })
                .await
        })
    }
}

struct Asking<'a> {
    service: &'a Service,
    path: &'static str,
    request: &'a Request,
    /// A later try is written anew, since its wording may have been learnt meanwhile.
    first_body: Mutex<Option<Value>>,
}

impl Exchange for Asking<'_> {
    type Output = Response;

    fn path(&self) -> &str {
        self.path
    }

    fn body(&self) -> Value {
        let anew = || self.service.write(self.request).unwrap_or_default().1;
        lock(&self.first_body).take().unwrap_or_else(anew)
    }

    fn read(&self, sent: &Value, status: StatusCode, text: &str) -> Result<Response, Fault> {
        self.service.read(self.request, sent, status, text)
    }
}
