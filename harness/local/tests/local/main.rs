//! In-process models against transformers' outputs, and the downloader against a loopback hub.

mod architectures;
mod behaviour;
mod hub;
mod oracles;
mod precision;
mod tiny;

use std::collections::BTreeMap;
use std::io::Write;
use std::sync::Arc;

use ragtrial_core::ErrorKind;
use ragtrial_core::spec::{Precision, Processing};
use ragtrial_local::Candle;
use ragtrial_models::{Backend, Chat, Completion, LocalModels, Message, Pair, Reply, Request};
use tokio::sync::Mutex;

const T5: &str = "google/flan-t5-small";
const LLAMA: &str = "HuggingFaceTB/SmolLM2-135M-Instruct";
const NLI: &str = "cross-encoder/nli-deberta-v3-small";
/// The references were computed in f32.
const F32: Processing = Processing {
    precision: Some(Precision::F32),
    device: None,
};

/// A real model, loaded once for all tests; `None` outside CI when the hub cannot be reached.
async fn model(name: &'static str) -> Option<Arc<dyn Backend>> {
    static OPEN: Mutex<BTreeMap<&str, Arc<dyn Backend>>> = Mutex::const_new(BTreeMap::new());
    let mut open = OPEN.lock().await;
    if !open.contains_key(name) {
        match Candle::new().open_with(name, F32).await {
            Ok(model) => open.insert(name, model),
            Err(error) if error.kind() == ErrorKind::Unfinished && std::env::var("CI").is_err() => {
                let _ = writeln!(std::io::stderr(), "skipped: {error}");
                return None;
            }
            Err(error) => panic!("{error}"),
        };
    }
    open.get(name).cloned()
}

fn chat(prompt: &str, max_tokens: u32) -> Chat {
    Chat {
        messages: vec![Message::user(prompt)],
        max_tokens,
        logprobs: Some(2),
        ..Chat::default()
    }
}

fn classify(premise: &str, hypothesis: &str) -> Request {
    Request::Classify(vec![Pair {
        premise: premise.into(),
        hypothesis: hypothesis.into(),
    }])
}

async fn complete(model: &dyn Backend, chat: Chat) -> Completion {
    match model.call(&Request::Chat(chat)).await.unwrap().reply {
        Reply::Completion(completion) => completion,
        other => panic!("{other:?}"),
    }
}
