//! Models behind HTTP. An [`Endpoint`] delivers requests; a module for each protocol writes them
//! and reads the replies.

mod address;
mod anthropic;
pub(crate) mod batch;
mod endpoint;
pub(crate) mod fault;
mod health;
mod length;
mod limits;
mod openai;
mod presets;
pub(crate) mod secrets;
mod service;
mod settings;
pub(crate) mod transport;
mod vectors;
mod wording;

use std::sync::Arc;

use ragtrial_core::Result;
use ragtrial_core::hash::Hasher;
use ragtrial_core::manifest::ModelFacts;
use ragtrial_core::spec::ModelSpec;

pub(crate) use address::Address;
use endpoint::Endpoint;
pub(crate) use presets::{PROVIDERS, Provider};
use service::Service;
use settings::Settings;

use crate::dispatch::Dispatcher;
use crate::{Backend, Environment, ModelInfo, Task};

pub(crate) fn open(
    spec: &ModelSpec,
    environment: &Environment,
    dispatcher: &Arc<Dispatcher>,
) -> Result<Arc<dyn Backend>> {
    match spec.batch {
        true => batch::open(spec, environment, dispatcher),
        false => Ok(Arc::new(service(spec, environment, dispatcher)?)),
    }
}

fn service(
    spec: &ModelSpec,
    environment: &Environment,
    dispatcher: &Dispatcher,
) -> Result<Service> {
    let provider = presets::provider(&spec.provider).ok_or_else(|| {
        ragtrial_core::suggest::unknown("provider", &spec.provider, &crate::provider_names(), &[])
    })?;
    let settings = Settings::resolve(provider, spec, environment)?;
    let facts = ModelFacts {
        name: format!("{}/{}", spec.provider, spec.model),
        endpoint: Some(settings.address.to_string()),
        sha256: spec.extra_body.as_ref().map(fingerprint),
        precision: None,
    };
    let has_answered = dispatcher.log.has_replies_from(&facts)?;
    let limits = limits::Limits::shared(&settings.address, spec);
    let endpoint = Endpoint::new(
        &facts.name,
        settings,
        has_answered,
        dispatcher.halt.clone(),
        limits,
        dispatcher.share.clone(),
    )?;
    let info = ModelInfo {
        facts,
        task: Task::Generate,
        local: false,
        parameters: None,
        window: spec.context_window.map(|tokens| tokens as usize),
    };
    Ok(Service::new(provider, spec, info, endpoint))
}

/// The most texts that `provider/model` embeds or reranks in one request.
pub(crate) fn most_inputs(name: &str) -> usize {
    let provider = name.split('/').next().and_then(presets::provider);
    provider.map_or(presets::USUAL_INPUTS, |provider| provider.most_inputs)
}

/// Part of each call's key, so the order of the fields must not matter.
fn fingerprint(extra_body: &serde_json::Value) -> String {
    let mut sorted = extra_body.clone();
    sorted.sort_all_objects();
    let mut hasher = Hasher::default();
    hasher.field(sorted.to_string());
    hasher.hex()
}
