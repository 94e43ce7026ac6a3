//! OpenAI's and Anthropic's batch APIs.
//!
//! A call to a model with `batch: true` waits in its [`Batcher`] while its trial gives up its
//! [`Seat`]. When no trial can go further, all waiting calls are sent as one round. Each batch is
//! written to the ledger before it is created, so that [`collect`] finds it after any kind of exit.

mod anthropic;
mod api;
mod flight;
mod ledger;
mod line;
mod openai;
mod rounds;
mod seats;
mod watch;

use std::sync::Arc;

use futures::future::BoxFuture;
use ragtrial_core::spec::ModelSpec;
use ragtrial_core::{Error, Result};

pub use rounds::Batcher;
pub(crate) use seats::{Activity, step_aside};
pub use seats::{Busy, Seat};

use crate::dispatch::Dispatcher;
use crate::{Backend, CallError, Environment, ModelInfo, Request, Response, progress};
use api::Api;
use flight::Courier;
use ledger::Ledger;

fn api(provider: &str) -> Result<&'static dyn Api> {
    match provider {
        "openai" => Ok(&openai::OpenAi),
        "anthropic" => Ok(&anthropic::Anthropic),
        _ => Err(Error::input(format!(
            "`batch` does not apply to provider `{provider}`: only `openai` and `anthropic` take it"
        ))
        .with_help("remove `batch: true`")),
    }
}

pub(crate) fn check(spec: &ModelSpec) -> Result<()> {
    match spec.batch {
        true => api(&spec.provider).map(drop),
        false => Ok(()),
    }
}

fn courier(
    spec: &ModelSpec,
    environment: &Environment,
    dispatcher: &Arc<Dispatcher>,
) -> Result<Courier> {
    let service = super::service(spec, environment, dispatcher)?;
    Ok(Courier {
        api: api(&spec.provider)?,
        info: service.info().clone(),
        service,
        dispatcher: Arc::clone(dispatcher),
    })
}

/// The same model as without `batch`, under the same keys, whose chats go in batches.
pub(super) fn open(
    spec: &ModelSpec,
    environment: &Environment,
    dispatcher: &Arc<Dispatcher>,
) -> Result<Arc<dyn Backend>> {
    let batcher = Batcher::new(courier(spec, environment, dispatcher)?);
    dispatcher.activity.note_batcher();
    Ok(Arc::new(Batched(batcher)))
}

struct Batched(Batcher);

impl Backend for Batched {
    fn info(&self) -> &ModelInfo {
        self.0.service().info()
    }

    fn call<'a>(&'a self, request: &'a Request) -> BoxFuture<'a, Result<Response, CallError>> {
        self.0.service().call(request)
    }

    fn batcher(&self, request: &Request) -> Option<&Batcher> {
        matches!(request, Request::Chat(_)).then_some(&self.0)
    }
}

/// Waits for the batches that earlier invocations left pending, and logs their replies.
///
/// Only `specs` can send a key to an address of their choosing: a run folder may come from someone
/// else, so the ledger names no variable.
pub(crate) async fn collect(
    specs: &[ModelSpec],
    environment: &Environment,
    dispatcher: &Arc<Dispatcher>,
) -> Result<()> {
    let mut still_pending = false;
    for entry in Ledger(&dispatcher.log).pending()? {
        let (provider, model) = entry.model.split_once('/').unwrap_or_default();
        let open = |spec: &ModelSpec| {
            let spec = ModelSpec {
                model: model.to_owned(),
                ..spec.clone()
            };
            let courier = courier(&spec, environment, dispatcher).ok()?;
            (courier.info.facts.endpoint.as_ref() == Some(&entry.endpoint)).then_some(courier)
        };
        let mut named: Vec<_> = specs.iter().filter(|s| s.provider == provider).collect();
        named.sort_by_key(|spec| spec.model != model);
        let in_spec = named.into_iter().find_map(open);
        let is_needed = in_spec.is_some();
        let by_name = ModelSpec::new(provider, model);
        let by_address = ModelSpec {
            base_url: Some(entry.endpoint.clone()),
            ..by_name.clone()
        };
        let courier = in_spec.or_else(|| open(&by_name).or_else(|| open(&by_address)));
        let collected = match courier {
            Some(mut courier) => {
                // `extra_body` may have changed since, and the replies belong under the old keys.
                courier.info.facts.sha256.clone_from(&entry.sha256);
                courier.resume(&entry).await
            }
            None => Err(Error::input("its address is not valid")),
        };
        still_pending |= collected.is_err();
        match collected {
            Err(cause) if is_needed || dispatcher.halt.check().is_err() => return Err(cause),
            Err(cause) => progress::say(format!(
                "warning: a batch of {}, which the spec no longer uses, was not collected: {cause}",
                entry.model
            )),
            Ok(()) => {}
        }
    }
    dispatcher
        .purse
        .settle_batches(&dispatcher.log, still_pending)
}
