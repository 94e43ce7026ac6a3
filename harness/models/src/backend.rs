//! What stands behind the door.

use std::sync::Arc;

use futures::future::BoxFuture;
use ragtrial_core::manifest::ModelFacts;
use ragtrial_core::spec::{ModelSpec, Processing};
use ragtrial_core::{Error, Result};
use serde::{Deserialize, Serialize};
use tokio::sync::Semaphore;

use crate::remote::batch::Batcher;
use crate::{Request, Response};

/// Something that answers requests. Only the door calls it.
pub trait Backend: Send + Sync {
    fn info(&self) -> &ModelInfo;

    fn call<'a>(&'a self, request: &'a Request) -> BoxFuture<'a, Result<Response, CallError>>;

    /// Does ahead of time what would slow its first call.
    fn load(&self) -> BoxFuture<'_, Result<()>> {
        Box::pin(async { Ok(()) })
    }

    /// Bounds the calls under way. The wait for a turn is neither latency nor part of a timeout.
    fn turns(&self) -> Option<&Semaphore> {
        None
    }

    /// Where this request waits for a batch, in place of [`Self::call`].
    fn batcher(&self, _request: &Request) -> Option<&Batcher> {
        None
    }

    /// What its running processes have taken so far.
    fn footprint(&self) -> Option<crate::Footprint> {
        None
    }

    /// Ends any processes that it started.
    fn rest(&self) -> BoxFuture<'_, ()> {
        Box::pin(async {})
    }
}

/// Opens in-process models. The facade hands one in, so that only it depends on candle.
pub trait LocalModels: Send + Sync {
    /// Finds or downloads a model's files. Its weights are loaded by the first call.
    fn open_model<'a>(&'a self, spec: &'a ModelSpec) -> BoxFuture<'a, Result<Arc<dyn Backend>>>;

    /// The same, for a model whose files say all that is needed.
    fn open_with<'a>(
        &'a self,
        name_or_folder: &'a str,
        processing: Processing,
    ) -> BoxFuture<'a, Result<Arc<dyn Backend>>> {
        let spec = ModelSpec {
            precision: processing.precision,
            device: processing.device,
            ..ModelSpec::new(ModelSpec::LOCAL, name_or_folder)
        };
        Box::pin(async move { self.open_model(&spec).await })
    }

    /// The same, with the default precision and device.
    fn open<'a>(&'a self, name_or_folder: &'a str) -> BoxFuture<'a, Result<Arc<dyn Backend>>> {
        self.open_with(name_or_folder, Processing::default())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ModelInfo {
    /// Identifies the model, in the manifest and in the key of each call.
    pub facts: ModelFacts,
    pub task: Task,
    /// Runs in this process.
    pub local: bool,
    pub parameters: Option<u64>,
    /// The most tokens that it takes, where known.
    pub window: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Task {
    /// Takes [`Request::Chat`], and [`Request::Choice`] if local.
    Generate,
    /// Takes [`Request::Classify`].
    Classify,
    /// Takes [`Request::Tag`].
    Tag,
    /// A local model that takes [`Request::Embed`] and its two kin.
    Embed,
    /// A local model that takes [`Request::Rerank`].
    Rerank,
    /// Takes [`Request::Function`], or [`Request::System`] if it is a system.
    Function,
}

impl Task {
    /// Completes "it is".
    pub fn description(self) -> &'static str {
        match self {
            Self::Generate => "a language model",
            Self::Classify => "a classifier of pairs",
            Self::Tag => "a classifier of tokens",
            Self::Embed => "an embedding model",
            Self::Rerank => "a reranker",
            Self::Function => "a Python function",
        }
    }
}

/// Why a call has no usable reply.
#[derive(Clone, Debug, PartialEq)]
pub enum CallError {
    /// The input does not fit the model's window. The caller may split it.
    TooLong(String),
    /// This trial fails with this cause; the others go on.
    Failed(String),
    /// No later call can succeed either, so the run stops.
    Stop(Error),
}

impl From<Error> for CallError {
    fn from(error: Error) -> Self {
        Self::Stop(error)
    }
}
