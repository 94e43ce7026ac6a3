//! What can be asked of a model, and what comes back.
//!
//! The JSON of a request is part of its key in the call log, and that of a reply is stored there.
//! So a new field must be left out when it has its default, or logged calls would be repeated.

use ragtrial_core::Passage;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    /// Answered by [`Reply::Completion`].
    Chat(Chat),
    /// Answered by [`Reply::Probabilities`].
    Choice(Choice),
    /// Answered by [`Reply::Pairs`], one for each pair.
    Classify(Vec<Pair>),
    /// Answered by [`Reply::System`].
    System(Query),
    /// Answered by [`Reply::Vectors`], one for each text.
    Embed(Vec<String>),
    /// The same for passages to be searched, which a local model cuts to its window and counts.
    EmbedPassages(Vec<String>),
    /// The same for one question. A local model may read it otherwise than a passage.
    EmbedQuery(String),
    /// Answered by [`Reply::Tokens`], for the tokens of the hypothesis.
    Tag(Pair),
    /// Answered by [`Reply::Relevance`], one for each text.
    Rerank(Rerank),
    /// The arguments of a judge or a metric that is a function. Answered by [`Reply::Number`].
    Function(serde_json::Value),
}

impl Request {
    /// Whether a local model must give the same reply every time, so that runs may share it.
    pub fn is_deterministic(&self) -> bool {
        match self {
            Self::Chat(chat) => chat.temperature == 0.0,
            Self::Choice(_) | Self::Classify(_) | Self::Embed(_) | Self::Rerank(_) => true,
            Self::EmbedPassages(_) | Self::EmbedQuery(_) | Self::Tag(_) => true,
            Self::System(_) | Self::Function(_) => false,
        }
    }

    /// The user's own code answers it: that has no price, and may change at any time.
    pub(crate) fn is_for_user_code(&self) -> bool {
        matches!(self, Self::System(_) | Self::Function(_))
    }
}

/// All that a user's system is told, so nothing of the gold answers or labels. As JSON it is also
/// the line that a command reads.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Query {
    pub id: String,
    pub question: String,
    pub run: u32,
    pub seed: u64,
    /// Only for a system that does not retrieve.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub contexts: Option<Vec<Passage>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Chat {
    pub messages: Vec<Message>,
    pub temperature: f64,
    pub max_tokens: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// Asks for each token's log-probability, with this many alternatives.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub logprobs: Option<u8>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub json: Option<JsonFormat>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Message {
    pub role: Role,
    pub content: String,
}

impl Message {
    pub fn user(content: impl Into<String>) -> Self {
        Self {
            role: Role::User,
            content: content.into(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    System,
    User,
    Assistant,
}

/// A JSON Schema that the reply must follow, within what OpenAI's strict mode accepts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JsonFormat {
    pub name: String,
    pub schema: std::sync::Arc<serde_json::Value>,
}

/// Asks how likely the model is to begin its reply with each option, in any letter case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    pub messages: Vec<Message>,
    pub options: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Pair {
    pub premise: String,
    pub hypothesis: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rerank {
    pub query: String,
    pub texts: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Response {
    pub reply: Reply,
    pub usage: Usage,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    Completion(Completion),
    /// One for each option, summing to 1.
    Probabilities(Vec<f64>),
    Pairs(Vec<PairScores>),
    Tokens(Vec<TokenSupport>),
    Vectors(Vec<Vec<f32>>),
    /// Higher is more relevant. The scale is the server's own.
    Relevance(Vec<f64>),
    /// A system's whole reply, so that it can be read again by other paths.
    System(serde_json::Value),
    /// From 0 to 1. `None` from a metric that does not apply.
    Number(Option<f64>),
    /// The input does not fit the model's window. Nothing is ever cut to make it fit: this is an
    /// answer, and is logged, so that a replay splits the input in the same way.
    TooLong(String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Completion {
    pub text: String,
    pub finish: Finish,
    /// Empty unless asked for and provided.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tokens: Vec<TokenLogprob>,
    /// The model that the endpoint says answered.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub served_by: Option<String>,
    /// The model thought first. That counts against the token limit, and is not in `text`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub reasoned: bool,
    /// The request's settings that the endpoint refused or ignores, such as `temperature`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unapplied: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Finish {
    #[default]
    Stop,
    /// Cut off at the token limit.
    Length,
    /// Withheld or interrupted by the provider, with its word for why.
    Other(String),
}

/// Log-probabilities are natural logarithms, taken before temperature.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TokenLogprob {
    pub token: String,
    pub logprob: f64,
    /// The likeliest tokens at this position, best first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub top: Vec<(String, f64)>,
}

impl TokenLogprob {
    /// OpenAI gives -9999 for a token outside its list. The list's last entry then bounds it.
    pub fn bounded_logprob(&self) -> f64 {
        const UNLISTED: f64 = -100.0;
        let listed = self.top.iter().map(|(_, logprob)| *logprob);
        let last = listed
            .filter(|&logprob| logprob > UNLISTED)
            .reduce(f64::min);
        match self.logprob > UNLISTED {
            true => self.logprob.min(0.0),
            false => last.unwrap_or(UNLISTED),
        }
    }
}

/// The probabilities of an entailment model; what they leave to 1 is neutral.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PairScores {
    pub entailment: f64,
    /// 0 for a model that has no such label.
    pub contradiction: f64,
}

/// The probability that the premise supports one token of the hypothesis.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TokenSupport {
    /// In bytes.
    pub span: std::ops::Range<usize>,
    pub support: f64,
}

/// Token counts, where the model reports them. The details are parts of the two totals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    pub input_tokens: Option<u64>,
    pub output_tokens: Option<u64>,
    /// Of the input, what was read from the provider's cache.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cached_input_tokens: Option<u64>,
    /// Of the input, what was written to it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cache_write_tokens: Option<u64>,
    /// Of the output, what was thinking.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reasoning_tokens: Option<u64>,
    /// How many texts a local embedding model or reranker read only up to its window.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cut_texts: Option<u64>,
    /// The call went in a batch, which has its own price.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub batched: bool,
    /// What the provider says that it charged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cost_usd: Option<f64>,
}
