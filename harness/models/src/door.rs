//! Opens models, so that all of their calls pass through one log.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex};

use ragtrial_core::spec::{ModelSpec, SystemRole, SystemSpec};
use ragtrial_core::{Error, Result};
use tokio::sync::OnceCell;

use crate::dispatch::Dispatcher;
use crate::log::CallLog;
use crate::{Backend, LocalModels, Model, Tally, check_model, lock, remote, system};

#[derive(Default)]
pub struct DoorOptions {
    /// Without it, the provider `local` is an error.
    pub local: Option<Arc<dyn LocalModels>>,
}

/// The way to every model of one run folder.
#[derive(Clone)]
pub struct Door {
    dispatcher: Arc<Dispatcher>,
    local: Option<Arc<dyn LocalModels>>,
    opened: Arc<Mutex<HashMap<String, Arc<OnceCell<Model>>>>>,
}

impl Door {
    /// Opens or creates the call log in `folder`.
    pub fn open(folder: &Path, options: DoorOptions) -> Result<Self> {
        Ok(Self {
            dispatcher: Arc::new(Dispatcher::new(CallLog::open(folder)?)),
            local: options.local,
            opened: Arc::default(),
        })
    }

    /// Opens each distinct model once. A remote one is not contacted before its first call.
    pub async fn model(&self, spec: &ModelSpec) -> Result<Model> {
        check_model(spec)?;
        let slot = Arc::clone(lock(&self.opened).entry(format!("{spec:?}")).or_default());
        let open = || async { self.backend(spec).await.map(|backend| self.attach(backend)) };
        slot.get_or_try_init(open).await.cloned()
    }

    /// The user's own system, which is neither contacted nor started before its first call.
    pub fn system(&self, spec: &SystemSpec, role: SystemRole) -> Result<Model> {
        Ok(self.attach(system::open(spec, role, self.dispatcher.halt.clone())?))
    }

    /// Puts any backend behind the door.
    pub fn attach(&self, backend: Arc<dyn Backend>) -> Model {
        Model::new(backend, Arc::clone(&self.dispatcher))
    }

    pub fn tally(&self) -> Tally {
        self.dispatcher.tally()
    }

    async fn backend(&self, spec: &ModelSpec) -> Result<Arc<dyn Backend>> {
        if !spec.is_local() {
            return remote::open(spec, &|name| std::env::var(name).ok(), &self.dispatcher);
        }
        match &self.local {
            Some(local) => local.open(&spec.model).await,
            None => Err(Error::input(format!(
                "cannot run `local/{}`: this program has no in-process models",
                spec.model
            ))
            .with_help("serve the model behind an OpenAI-compatible endpoint")),
        }
    }
}
