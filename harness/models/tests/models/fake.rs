//! A backend that follows a script and remembers what it was asked.

use std::sync::{Arc, Mutex};

use futures::future::BoxFuture;
use ragtrial_core::manifest::ModelFacts;
use ragtrial_models::*;

type Script = Box<dyn Fn(usize) -> Result<Reply, CallError> + Send + Sync>;

pub struct Fake {
    info: ModelInfo,
    /// Takes the call's number, from 1.
    script: Script,
    requests: Mutex<Vec<Request>>,
}

impl Fake {
    /// It is local if `name` starts with `local/`.
    pub fn new(
        name: &str,
        script: impl Fn(usize) -> Result<Reply, CallError> + Send + Sync + 'static,
    ) -> Arc<Self> {
        let info = ModelInfo {
            facts: ModelFacts {
                name: name.into(),
                ..ModelFacts::default()
            },
            task: Task::Generate,
            local: name.starts_with("local/"),
            parameters: None,
            window: None,
        };
        Arc::new(Self {
            info,
            script: Box::new(script),
            requests: Mutex::default(),
        })
    }

    /// Answers "1", "2" and so on.
    pub fn counting(name: &str) -> Arc<Self> {
        Self::new(name, |number| says(&number.to_string(), Finish::Stop))
    }

    pub fn calls(&self) -> usize {
        self.requests.lock().unwrap().len()
    }

    pub fn chats(&self) -> Vec<Chat> {
        let requests = self.requests.lock().unwrap();
        requests
            .iter()
            .filter_map(|request| match request {
                Request::Chat(chat) => Some(chat.clone()),
                _ => None,
            })
            .collect()
    }
}

pub fn says(text: &str, finish: Finish) -> Result<Reply, CallError> {
    Ok(Reply::Completion(Completion {
        text: text.into(),
        finish,
        ..Completion::default()
    }))
}

impl Backend for Fake {
    fn info(&self) -> &ModelInfo {
        &self.info
    }

    fn call<'a>(&'a self, request: &'a Request) -> BoxFuture<'a, Result<Response, CallError>> {
        Box::pin(async move {
            self.requests.lock().unwrap().push(request.clone());
            let number = self.calls();
            tokio::task::yield_now().await;
            let usage = Usage {
                input_tokens: Some(7),
                output_tokens: Some(2),
                ..Usage::default()
            };
            Ok(Response {
                reply: (self.script)(number)?,
                usage,
            })
        })
    }
}
