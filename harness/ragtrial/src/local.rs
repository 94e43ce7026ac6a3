//! The models that run in this process, in a build that has them.

use std::collections::BTreeMap;
use std::pin::Pin;
use std::sync::{Arc, Mutex, PoisonError};

use ragtrial_core::spec::ModelSpec;
use ragtrial_models::{Backend, LocalModels};

use crate::Error;

pub fn models() -> Option<Arc<dyn LocalModels>> {
    with_variables(|name| std::env::var(name).ok())
}

/// They download nothing.
pub fn offline() -> Option<Arc<dyn LocalModels>> {
    with_variables(|name| match name {
        "HF_HUB_OFFLINE" => Some("1".to_owned()),
        name => std::env::var(name).ok(),
    })
}

#[cfg(feature = "local")]
fn with_variables(variable: fn(&str) -> Option<String>) -> Option<Arc<dyn LocalModels>> {
    Some(Arc::new(ragtrial_local::Candle::with_variables(variable)))
}

#[cfg(not(feature = "local"))]
fn with_variables(_: fn(&str) -> Option<String>) -> Option<Arc<dyn LocalModels>> {
    None
}

/// Models that stay loaded until the process ends, for a worker that runs one shard after another.
pub struct Kept(pub Arc<dyn LocalModels>);

type Opened = Result<Arc<dyn Backend>, Error>;

impl LocalModels for Kept {
    fn open_model<'a>(
        &'a self,
        spec: &'a ModelSpec,
    ) -> Pin<Box<dyn Future<Output = Opened> + Send + 'a>> {
        static KEPT: Mutex<BTreeMap<String, Arc<dyn Backend>>> = Mutex::new(BTreeMap::new());
        Box::pin(async move {
            // Opening reads no weights, and gives the files' hash.
            let fresh = self.0.open_model(spec).await?;
            let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
            let key = format!("{spec:?} {:?}", fresh.info());
            Ok(Arc::clone(kept.entry(key).or_insert(fresh)))
        })
    }
}

#[cfg(test)]
mod tests {
    use futures::future::BoxFuture;
    use ragtrial_core::manifest::ModelFacts;
    use ragtrial_models::{CallError, ModelInfo, Request, Response, Task};

    use super::*;

    #[derive(Clone)]
    struct Files(ModelInfo);

    impl Backend for Files {
        fn info(&self) -> &ModelInfo {
            &self.0
        }

        fn call<'a>(&'a self, _: &'a Request) -> BoxFuture<'a, Result<Response, CallError>> {
            unreachable!("it is only opened")
        }
    }

    impl LocalModels for Files {
        fn open_model<'a>(&'a self, _: &'a ModelSpec) -> BoxFuture<'a, Opened> {
            Box::pin(async { Ok(Arc::new(self.clone()) as _) })
        }
    }

    async fn open(hash: &str) -> Arc<dyn Backend> {
        let files = Files(ModelInfo {
            facts: ModelFacts {
                sha256: Some(hash.to_owned()),
                ..ModelFacts::default()
            },
            task: Task::Classify,
            local: true,
            parameters: None,
            window: None,
        });
        Kept(Arc::new(files)).open("m").await.unwrap()
    }

    #[tokio::test]
    async fn a_later_shard_gets_the_loaded_model_unless_its_files_changed() {
        assert!(Arc::ptr_eq(&open("a").await, &open("a").await));
        assert!(!Arc::ptr_eq(&open("a").await, &open("b").await));
    }
}
