//! Internal to ragtrial, with no stable API: in-process models.
//!
//! A reply is a function of its request alone, bit for bit: requests are never batched together,
//! and no sum depends on how many threads share it.

mod arch;
mod checker;
mod checkpoint;
mod cores;
mod distribution;
mod embedder;
mod engine;
mod files;
mod kernel;
mod layer;
mod prompts;
mod reader;
mod source;
mod template;
mod tokenizer;
mod vocabulary;

use std::sync::{Arc, OnceLock};

use futures::future::BoxFuture;
use ragtrial_core::spec::ModelSpec;
use ragtrial_core::{Error, Result};
use ragtrial_models::{Backend, CallError, LocalModels, ModelInfo, Request, Response};

use engine::Engine;
use files::Files;
use vocabulary::Vocabulary;

/// Names a GPU for every model that does not say how it runs, such as a built-in judge's.
const DEVICE: &str = "RAGTRIAL_DEVICE";

/// Opens models by Hugging Face name or by folder.
pub struct Candle {
    hub: ragtrial_fetch::Settings,
    /// The value of [`DEVICE`].
    device: Option<String>,
}

impl Candle {
    /// Follows the environment's `HF_*` variables and `RAGTRIAL_DEVICE`.
    pub fn new() -> Self {
        Self::with_variables(|name| std::env::var(name).ok())
    }

    /// Looks them up with a function instead.
    pub fn with_variables(variable: impl Fn(&str) -> Option<String>) -> Self {
        Self {
            device: variable(DEVICE).filter(|name| !name.is_empty()),
            hub: ragtrial_fetch::Settings::read(variable),
        }
    }

    fn placed(&self, spec: &ModelSpec) -> Result<ModelSpec> {
        let mut spec = spec.clone();
        if let Some(name) = &self.device
            && spec.processing() == Default::default()
        {
            spec.device = serde_json::from_value(name.as_str().into()).map_err(|_| {
                Error::input(format!("{DEVICE} is {name:?}"))
                    .with_help("set it to `cuda` or `metal`, or unset it to use the CPU")
            })?;
        }
        Ok(spec)
    }

    /// The token ids that a model reads for each request, to compare with a reference's.
    #[doc(hidden)]
    pub async fn input_ids(&self, model: &str, requests: &[Request]) -> Result<Vec<Vec<u32>>> {
        let files = Files::find(&ModelSpec::new(ModelSpec::LOCAL, model), &self.hub).await?;
        let vocabulary = Vocabulary::load(&files.tokenizer)?;
        let prompt = |messages| vocabulary.prompt(messages, files.template.as_ref());
        let mut inputs = Vec::new();
        for request in requests {
            match request {
                Request::Chat(chat) => inputs.push(prompt(&chat.messages)),
                Request::Choice(choice) => inputs.push(prompt(&choice.messages)),
                _ => match reader::inputs(&files, &vocabulary, request) {
                    Ok(all) => inputs.extend(all.into_iter().map(|tokens| Ok(tokens.ids))),
                    Err(error) => inputs.push(Err(error)),
                },
            }
        }
        let inputs: tokenizers::Result<_> = inputs.into_iter().collect();
        inputs.map_err(|error| Error::input(error.to_string()).at(model))
    }
}

impl Default for Candle {
    fn default() -> Self {
        Self::new()
    }
}

impl LocalModels for Candle {
    fn open_model<'a>(&'a self, spec: &'a ModelSpec) -> BoxFuture<'a, Result<Arc<dyn Backend>>> {
        Box::pin(async move {
            let model = Model {
                files: Arc::new(Files::find(&self.placed(spec)?, &self.hub).await?),
                engine: Arc::default(),
            };
            Ok(Arc::new(model) as Arc<dyn Backend>)
        })
    }
}

#[derive(Clone)]
struct Model {
    files: Arc<Files>,
    /// Loaded by the first call: a run that the call log answers never needs it.
    engine: Arc<OnceLock<Result<Engine>>>,
}

impl Model {
    fn engine(&self) -> Result<&Engine> {
        let engine = self.engine.get_or_init(|| Engine::load(&self.files));
        engine.as_ref().map_err(Error::clone)
    }

    fn answer(&self, request: &Request) -> Result<Response, CallError> {
        (self.engine()?.answer(&self.files, request)).map_err(|cause| self.failure(cause))
    }

    fn failure(&self, cause: impl std::fmt::Display) -> CallError {
        CallError::Failed(format!("{}: {cause}", self.files.info.facts.name))
    }
}

impl Backend for Model {
    fn info(&self) -> &ModelInfo {
        &self.files.info
    }

    fn load(&self) -> BoxFuture<'_, Result<()>> {
        let model = self.clone();
        Box::pin(async move {
            let loaded = cores::queue(move || model.engine().map(drop)).await;
            loaded.map_err(|cause| Error::unfinished(format!("cannot load a model: {cause}")))?
        })
    }

    fn call<'a>(&'a self, request: &'a Request) -> BoxFuture<'a, Result<Response, CallError>> {
        let (model, request) = (self.clone(), request.clone());
        Box::pin(async move {
            let outcome = cores::queue(move || model.answer(&request)).await;
            outcome.map_err(|error| self.failure(error))?
        })
    }
}
