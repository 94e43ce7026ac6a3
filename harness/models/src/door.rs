//! Opens models, so that all of their calls pass through one log.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use ragtrial_core::hash::sha256;
use ragtrial_core::manifest::ModelFacts;
use ragtrial_core::spec::{BudgetSpec, ModelSpec, SystemRole, SystemSpec};
use ragtrial_core::{Error, Result};
use tokio::sync::{OnceCell, Semaphore};

use crate::dispatch::Dispatcher;
use crate::halt::Halt;
use crate::log::CallLog;
use crate::money::{Amount, Rehearsal, absent_model};
use crate::remote::batch::{Busy, Seat};
use crate::replay::{Replay, stand_in};
use crate::{
    Backend, Environment, Host, LocalModels, Model, Share, Tally, check_model, function, lock,
    remote, system,
};

#[derive(Default)]
pub struct DoorOptions {
    /// Without it, the provider `local` is an error.
    pub local: Option<Arc<dyn LocalModels>>,
    /// Where keys and addresses are looked up.
    pub environment: Environment,
    /// A folder of replies that is shared with other runs.
    pub cache: Option<PathBuf>,
    /// A run folder whose call log answers in place of every model.
    pub replay: Option<PathBuf>,
    pub halt: Halt,
    /// Without it, a Python function is an error.
    pub host: Option<Host>,
    pub share: Share,
}

/// The way to every model of one run folder.
#[derive(Clone)]
pub struct Door {
    dispatcher: Arc<Dispatcher>,
    local: Option<Arc<dyn LocalModels>>,
    host: Option<Host>,
    environment: Arc<Environment>,
    opened: Arc<Mutex<HashMap<String, Arc<OnceCell<Model>>>>>,
}

impl Door {
    /// Opens or creates the call log in `folder`.
    pub fn open(folder: &Path, options: DoorOptions) -> Result<Self> {
        let (replay, log) = match &options.replay {
            Some(source) => {
                Replay::open(source, folder).map(|(replay, log)| (Some(replay), log))?
            }
            None => (None, CallLog::open(folder)?),
        };
        let cache = options.cache.as_deref().filter(|_| replay.is_none());
        let mut dispatcher = Dispatcher::new(log);
        dispatcher.cache = cache.map(CallLog::open_cache).transpose()?;
        dispatcher.replay = replay;
        dispatcher.halt = options.halt.clone();
        dispatcher.share = options.share.clone();
        Ok(Self::new(dispatcher, options))
    }

    /// The door of a dry run: it reads the logs of `folder` and the cache, and changes neither.
    pub fn rehearse(
        folder: &Path,
        options: DoorOptions,
        rehearsal: Arc<Rehearsal>,
    ) -> Result<Self> {
        if options.replay.is_some() {
            return Err(Error::input("a replay calls nothing, so it has no dry run")
                .with_help("leave out --dry-run or --replay"));
        }
        let log = CallLog::snapshot_if_any(folder)?.map_or_else(CallLog::scratch, Ok)?;
        let mut dispatcher = Dispatcher::new(log);
        dispatcher.cache = options
            .cache
            .as_deref()
            .map_or(Ok(None), CallLog::snapshot_if_any)?;
        dispatcher.rehearsal = Some(rehearsal);
        Ok(Self::new(dispatcher, options))
    }

    /// The door of a service. It keeps no call, so a [`Caller`](crate::Caller) shares replies
    /// only with its own clones, and a model that fails is tried again by the next one.
    pub fn forgetful(options: DoorOptions) -> Result<Self> {
        let mut dispatcher = Dispatcher::new(CallLog::scratch()?);
        dispatcher.forgets = true;
        Ok(Self::new(dispatcher, options))
    }

    fn new(dispatcher: Dispatcher, options: DoorOptions) -> Self {
        Self {
            dispatcher: Arc::new(dispatcher),
            local: options.local,
            host: options.host,
            environment: Arc::new(options.environment),
            opened: Arc::default(),
        }
    }

    /// Reads the weights of every open model now, which its first call would do otherwise.
    pub async fn load_models(&self) -> Result<()> {
        let slots = Vec::from_iter(lock(&self.opened).values().cloned());
        for model in slots.iter().filter_map(|slot| slot.get()) {
            model.load().await?;
        }
        Ok(())
    }

    /// Bounds the folder's spending. `spec` identifies the experiment, whose remote `models` must
    /// have known prices if the budget is in dollars.
    pub fn limit(&self, budget: BudgetSpec, spec: String, models: &[Model]) -> Result<()> {
        crate::money::check_prices(budget, models)?;
        match self.dispatcher.rehearsal.is_none() && self.dispatcher.replay.is_none() {
            true => (self.dispatcher.purse).limit(budget, &self.dispatcher.share, spec, models),
            false => Ok(()),
        }
    }

    /// What remote models were paid since the door was opened.
    pub fn newly_spent(&self) -> Amount {
        self.dispatcher.purse.newly_spent()
    }

    /// Opens each distinct model once. A remote one is not contacted before its first call.
    pub async fn model(&self, spec: &ModelSpec) -> Result<Model> {
        check_model(spec)?;
        if spec.is_function() {
            return self.function(&format!("{}/{}", spec.provider, spec.model));
        }
        if spec.batch && self.dispatcher.forgets {
            let cause = format!("{} has `batch: true`, which may take hours", spec.model);
            return Err(Error::input(cause).with_help("remove it to serve the model"));
        }
        let slot = Arc::clone(lock(&self.opened).entry(format!("{spec:?}")).or_default());
        let open = || async {
            self.logged_backend(spec)
                .await
                .map(|backend| self.attach(backend).priced(spec))
        };
        slot.get_or_try_init(open).await.cloned()
    }

    /// The user's own system, which is neither contacted nor started before its first call.
    pub fn system(&self, spec: &SystemSpec, role: SystemRole) -> Result<Model> {
        if let Some(name) = &spec.python {
            let describe = |hash: String| system::function_facts(spec, name, &hash);
            return self.logged_function(&format!("system/{name}"), spec.timeout, describe);
        }
        let mut backend =
            system::open(spec, role, &self.environment, self.dispatcher.halt.clone())?;
        if spec.command.is_some() {
            // A command's folder is in its calls' keys, but a replay may be on another machine.
            let name = sha256(serde_json::json!([spec.command, spec.version]).to_string());
            let name = format!("system/{name}");
            if let Some(replay) = &self.dispatcher.replay
                && let known = replay.known_as(&name)?
                && let Some(logged) = known.first().filter(|_| !known.contains(backend.info()))
            {
                backend = stand_in(logged.clone());
            }
            self.dispatcher.log.add_model(&name, backend.info())?;
        }
        Ok(self.attach(backend))
    }

    /// A judge or a metric that is a function, by its name in the spec.
    pub fn function(&self, name: &str) -> Result<Model> {
        self.logged_function(name, None, |fingerprint| ModelFacts {
            name: name.to_owned(),
            sha256: Some(fingerprint),
            ..ModelFacts::default()
        })
    }

    /// A replay needs only the function's name.
    fn logged_function(
        &self,
        name: &str,
        timeout: Option<f64>,
        describe: impl FnOnce(String) -> ModelFacts,
    ) -> Result<Model> {
        let backend = match &self.dispatcher.replay {
            Some(replay) => replay.function(name)?,
            None => function::open(self.host.as_ref(), name, timeout, describe)?,
        };
        self.dispatcher.log.add_model(name, backend.info())?;
        Ok(self.attach(backend))
    }

    /// Where other things than replies may be kept for later runs. A dry run and a replay have none.
    pub fn cache_folder(&self) -> Option<PathBuf> {
        let Dispatcher {
            cache, rehearsal, ..
        } = &*self.dispatcher;
        let cache = cache.as_ref().filter(|_| rehearsal.is_none());
        cache.map(|cache| cache.folder().to_owned())
    }

    /// Puts any backend behind the door.
    pub fn attach(&self, backend: Arc<dyn Backend>) -> Model {
        Model::new(backend, Arc::clone(&self.dispatcher))
    }

    /// Waits for the batches that earlier invocations left pending. `specs` supply the keys.
    pub async fn collect_batches(&self, specs: &[ModelSpec]) -> Result<()> {
        if self.dispatcher.replay.is_some() {
            return Ok(());
        }
        remote::batch::collect(specs, &self.environment, &self.dispatcher).await
    }

    /// Whether some open model has `batch: true`.
    pub fn sends_batches(&self) -> bool {
        self.dispatcher.activity.has_batcher()
    }

    /// Waits for one of `slots`, which go in the order in which this was called. Under a budget,
    /// the calls of a lower `trial` go first.
    pub fn seat(&self, trial: u64, slots: &Arc<Semaphore>) -> impl Future<Output = Seat> + use<> {
        let dispatcher = &self.dispatcher;
        Seat::take(trial, slots, &dispatcher.activity, &dispatcher.purse)
    }

    /// Holds batches back while more trials are being started.
    pub fn busy(&self) -> Busy {
        Busy::new(&self.dispatcher.activity)
    }

    pub fn tally(&self) -> Tally {
        self.dispatcher.tally()
    }

    /// Makes this invocation the one that a replay of the folder follows.
    pub fn mark_for_replay(&self) -> Result<()> {
        self.dispatcher.log.mark_for_replay()
    }

    /// Logs what the spec leaves to files or to the environment, which a replay does not read.
    async fn logged_backend(&self, spec: &ModelSpec) -> Result<Arc<dyn Backend>> {
        let mut name = format!("{}/{}", spec.provider, spec.model);
        // One spec may run the same files in two ways.
        if spec.processing() != Default::default() {
            name += &format!(" {}", serde_json::json!([spec.precision, spec.device]));
        }
        if spec.labels.is_some() || spec.template.is_some() {
            let reading = sha256(serde_json::json!([spec.labels, spec.template]).to_string());
            name += &format!(" {reading:.12}");
        }
        let backend = match &self.dispatcher.replay {
            None => {
                self.dispatcher
                    .halt
                    .within_grace(self.backend(spec))
                    .await?
            }
            Some(replay) if spec.is_local() => replay.local_model(&name)?,
            Some(replay) => {
                let logged = replay
                    .known_as(&name)?
                    .into_iter()
                    .find_map(|m| m.facts.endpoint);
                let spec = ModelSpec {
                    base_url: spec.base_url.clone().or(logged),
                    ..spec.clone()
                };
                remote::open(&spec, &Environment::only(""), &self.dispatcher)?
            }
        };
        if spec.base_url.is_none() {
            self.dispatcher.log.add_model(&name, backend.info())?;
        }
        Ok(backend)
    }

    async fn backend(&self, spec: &ModelSpec) -> Result<Arc<dyn Backend>> {
        if !spec.is_local() {
            return remote::open(spec, &self.environment, &self.dispatcher);
        }
        match &self.local {
            Some(local) if self.dispatcher.rehearsal.is_some() => (local.open_model(spec).await)
                .or_else(|cause| absent_model(&spec.model).ok_or(cause)),
            Some(local) => local.open_model(spec).await,
            None => Err(Error::input(format!(
                "cannot run `local/{}`: this build lacks the feature `local`",
                spec.model
            ))
            .with_help(
                "name a model behind an endpoint, judge with `lexical`, or install a full build",
            )),
        }
    }
}
