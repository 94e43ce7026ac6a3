//! Models behind HTTP. An [`Endpoint`] delivers requests; a module for each protocol writes them
//! and reads the replies.

mod address;
mod endpoint;
pub(crate) mod fault;
mod openai;
pub(crate) mod secrets;
mod settings;
pub(crate) mod transport;

use std::sync::Arc;

use ragtrial_core::Result;
use ragtrial_core::manifest::ModelFacts;
use ragtrial_core::spec::ModelSpec;

pub(crate) use address::Address;
use endpoint::Endpoint;
use settings::{Environment, Settings};

use crate::dispatch::Dispatcher;
use crate::{Backend, ModelInfo, Task};

/// A service that a spec can name.
pub(crate) struct Provider {
    pub name: &'static str,
    base_url: &'static str,
    base_url_variable: &'static str,
    key_variable: &'static str,
    protocol: fn(&ModelSpec, ModelInfo, Endpoint) -> Arc<dyn Backend>,
}

pub(crate) const PROVIDERS: &[Provider] = &[Provider {
    name: "openai",
    base_url: "https://api.openai.com/v1",
    base_url_variable: "OPENAI_BASE_URL",
    key_variable: "OPENAI_API_KEY",
    protocol: openai::backend,
}];

pub(crate) fn open(
    spec: &ModelSpec,
    environment: Environment,
    dispatcher: &Dispatcher,
) -> Result<Arc<dyn Backend>> {
    let provider = PROVIDERS
        .iter()
        .find(|provider| provider.name == spec.provider)
        .ok_or_else(|| {
            ragtrial_core::suggest::unknown(
                "provider",
                &spec.provider,
                &crate::provider_names(),
                &[],
            )
        })?;
    let settings = Settings::resolve(provider, spec, environment)?;
    let facts = ModelFacts {
        name: format!("{}/{}", spec.provider, spec.model),
        endpoint: Some(settings.address.to_string()),
        sha256: None,
    };
    let has_answered = dispatcher.log.has_replies_from(&facts)?;
    let endpoint = Endpoint::new(&facts.name, settings, has_answered, dispatcher.halt.clone())?;
    let info = ModelInfo {
        facts,
        task: Task::Generate,
        local: false,
        parameters: None,
        window: None,
    };
    Ok((provider.protocol)(spec, info, endpoint))
}
