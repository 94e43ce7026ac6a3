//! `models:` in a spec.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A model and where it runs. `provider/model` is short for `{provider: ..., model: ...}`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ModelSpec {
    /// Such as `anthropic`; `openai` for any compatible endpoint; `local` to run in this process.
    pub provider: String,
    /// The endpoint's name for the model; for `local`, a Hugging Face name or a folder.
    pub model: String,
    /// The endpoint's address, up to and including `/v1`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base_url: Option<String>,
    /// The name of the environment variable that holds the key.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub api_key_env: Option<String>,
    /// Fields added to each request's JSON, such as `{reasoning_effort: low}`. Null removes one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub extra_body: Option<serde_json::Value>,
    /// Sends the calls through OpenAI's or Anthropic's batch API: half the price, within a day.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub batch: bool,
    /// Seconds that one request may take, from connecting to the reply's last byte (default 300).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timeout: Option<f64>,
    /// How often a request is sent again after a passing fault, such as HTTP 429 (default 5).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retries: Option<u32>,
    /// The most requests sent to this endpoint in a minute, by all models on it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1))]
    pub requests_per_minute: Option<u32>,
    /// The same for tokens: each prompt's, as estimated, and the most that its reply may have.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1))]
    pub tokens_per_minute: Option<u32>,
    /// The tokens that a prompt and its reply may have together. A longer request is not sent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1))]
    pub context_window: Option<u32>,
    /// Left out, the cost that the provider reports, or else the built-in list price.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub price: Option<super::PriceSpec>,
    /// How a local model multiplies. Left out, `int8` for a classifier, else `f32`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub precision: Option<Precision>,
    /// The GPU for a local model, in a build with that feature. Left out, the CPU.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub device: Option<Device>,
    /// The names of a local classifier's outputs, in order, such as `[unsupported, supported]`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub labels: Option<Vec<String>>,
    /// For a local classifier that reads a pair as one text: that text, with `{premise}` and
    /// `{hypothesis}` in their places.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub template: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Precision {
    /// Faster, with slightly different scores.
    Int8,
    F32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Device {
    Cuda,
    Metal,
}

/// What a spec says about how a local model runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Processing {
    pub precision: Option<Precision>,
    pub device: Option<Device>,
}

impl ModelSpec {
    pub const LOCAL: &str = "local";
    /// The provider of a judge that is a function of the calling program.
    pub const PYTHON: &str = "python";

    pub fn new(provider: &str, model: &str) -> Self {
        Self {
            provider: provider.to_owned(),
            model: model.to_owned(),
            ..Self::default()
        }
    }

    pub fn processing(&self) -> Processing {
        Processing {
            precision: self.precision,
            device: self.device,
        }
    }

    pub fn is_local(&self) -> bool {
        self.provider == Self::LOCAL
    }

    pub fn is_function(&self) -> bool {
        self.provider == Self::PYTHON
    }
}
