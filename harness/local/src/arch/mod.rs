//! The architectures. A new one is a file with a `Config`, and a line in [`read`].

mod bert;
mod deberta;
mod head;
mod llama;
mod modernbert;
mod rope;
mod t5;

use std::sync::Arc;

use ragtrial_models::Task;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::layer::{Memory, Weights};
pub use head::{Head, Labels};

/// Reads `config.json`, or says what in it is not supported.
pub fn read(config: &Value) -> Result<Box<dyn Architecture>, String> {
    if config
        .get("quantization_config")
        .is_some_and(|q| !q.is_null())
    {
        return Err("quantised weights are not supported".into());
    }
    let class = config["architectures"][0].as_str();
    let classifies = class.is_some_and(|class| class.ends_with("Classification"))
        || config.get("label_tokens").is_some();
    match config["model_type"].as_str() {
        Some("t5") if classifies => parsed::<t5::checker::Config>(config),
        Some("t5") => checked::<t5::Config>(config, "ForConditionalGeneration"),
        Some("llama" | "mistral" | "qwen2") => checked::<llama::Config>(config, "ForCausalLM"),
        Some("deberta" | "deberta-v2") => checked::<deberta::Config>(config, "Classification"),
        Some("bert" | "roberta" | "xlm-roberta" | "distilbert" | "mpnet") => {
            parsed::<bert::Config>(config)
        }
        Some("modernbert") => parsed::<modernbert::Config>(config),
        Some(other) => Err(format!("the model type {other:?} is not supported")),
        None => Err("it names no model_type".into()),
    }
}

pub const SUPPORTED: &str = "in-process models are T5, Llama, Mistral and Qwen2 to generate; \
    BERT, RoBERTa, XLM-RoBERTa, DistilBERT, MPNet and ModernBERT to embed; and those encoders, \
    DeBERTa and T5 to classify or rerank, with safetensors or pytorch_model.bin weights; \
    serve any other from an OpenAI-compatible endpoint";

fn checked<C: Architecture + DeserializeOwned + 'static>(
    config: &Value,
    head: &str,
) -> Result<Box<dyn Architecture>, String> {
    if let Some(class) = config["architectures"][0].as_str()
        && !class.ends_with(head)
    {
        return Err(format!("{class} is not supported, only *{head}"));
    }
    parsed::<C>(config)
}

fn parsed<C: Architecture + DeserializeOwned + 'static>(
    config: &Value,
) -> Result<Box<dyn Architecture>, String> {
    let config = C::deserialize(config).map_err(|error| error.to_string())?;
    config.check()?;
    Ok(Box::new(config))
}

fn require(supported: bool, setting: &str) -> Result<(), String> {
    (supported.then_some(())).ok_or_else(|| format!("{setting} is not supported"))
}

/// All that is known of a model before its weights are.
pub trait Architecture: Send + Sync {
    /// Refuses settings that would be computed wrongly.
    fn check(&self) -> Result<(), String>;

    fn task(&self) -> Task;

    /// The most tokens of input.
    fn window(&self) -> usize;

    /// Whether the reply continues the prompt: it then shares the window, and a chat template
    /// applies.
    fn continues_prompt(&self) -> bool {
        false
    }

    fn load(&self, weights: &Weights) -> candle_core::Result<Network>;
}

pub enum Network {
    Generator(Box<dyn Generator>),
    Classifier(Box<dyn Classifier>, Labels),
}

pub trait Generator: Send + Sync {
    fn read_prompt(&self, ids: &[u32]) -> candle_core::Result<Context>;

    fn read_token(&self, context: &mut Context, id: u32) -> candle_core::Result<()>;
}

/// A generator's state after some tokens.
#[derive(Clone)]
pub struct Context {
    /// Scores for the next token.
    pub logits: Vec<f32>,
    /// Each decoder layer's view of the tokens so far.
    past: Vec<Memory>,
    /// Each decoder layer's view of the encoder's output, if there is an encoder.
    encoded: Arc<[Memory]>,
}

pub trait Classifier: Send + Sync {
    /// The outputs of its [`Head`], token after token. `segments` tells a pair's texts apart.
    fn logits(&self, ids: &[u32], segments: &[u32]) -> candle_core::Result<Vec<f32>>;
}
