//! One batch, from its creation until its replies are in the call log.

use std::collections::HashMap;
use std::sync::Arc;

use ragtrial_core::{Error, Result};

use super::api::{Api, Outcome};
use super::ledger::{Entry, Item, Ledger, Parcel};
use super::line::{Line, Trouble};
use super::watch::{Ending, watch};
use crate::call::Call;
use crate::dispatch::Dispatcher;
use crate::log::Answered;
use crate::remote::fault::FaultKind;
use crate::remote::service::Service;
use crate::{CallError, ModelInfo, Request, Response, progress::say};

/// What became of one call in one batch.
pub(super) enum Fate {
    /// Already logged.
    Answered(Response),
    /// The model refused a setting, and the protocol now words the call without it.
    Reworded(String),
    /// Not billed, and worth another batch.
    Lost(String),
    Failed(CallError),
}

/// Takes batches to one model, and brings their replies back.
pub(super) struct Courier {
    pub api: &'static dyn Api,
    pub service: Service,
    pub info: ModelInfo,
    pub dispatcher: Arc<Dispatcher>,
}

impl Courier {
    fn line(&self) -> Line<'_> {
        Line {
            endpoint: self.service.endpoint(),
            halt: &self.dispatcher.halt,
        }
    }

    fn ledger(&self) -> Ledger<'_> {
        Ledger(&self.dispatcher.log)
    }

    pub fn parcel(&self, item: Arc<Item>) -> Parcel {
        let request = Request::Chat(item.chat.clone());
        let (_, body) = self.service.write(&request).unwrap_or_default();
        (item, body)
    }

    /// `entries` are the `parcels` as the API takes them.
    pub async fn submit(&self, parcels: &[Parcel], entries: &[String]) -> Result<Entry> {
        let line = self.line();
        let stop = |trouble| line.stop("create a batch", trouble);
        let mark = self.api.prepare(&line, entries).await.map_err(stop)?;
        let mut entry = self.ledger().open(&self.info.facts, mark, parcels)?;
        let mut retries = 0;
        loop {
            let trouble = match self.api.create(&line, &entry.mark, entries).await {
                Ok(id) => {
                    self.ledger().name(&entry, &id)?;
                    say(format!(
                        "sent batch {id} to {}: {}",
                        entry.model,
                        calls(parcels.len())
                    ));
                    entry.id = Some(id);
                    return Ok(entry);
                }
                Err(trouble) => trouble,
            };
            match trouble {
                Trouble::Stop(_) => say(
                    "a batch was being sent: if it arrived it goes on, and the same command collects it",
                ),
                _ if !trouble.may_pass() => self.ledger().close(&entry)?,
                _ => {}
            }
            let most = line.endpoint.retries();
            line.pause(trouble, retries, most).await.map_err(stop)?;
            // It may be only the reply that was lost.
            if !self.candidates(&entry, parcels.len()).await?.is_empty() {
                return Ok(entry);
            }
            retries += 1;
        }
    }

    /// Collects a batch of an earlier invocation. What it did not answer is asked again by the run.
    pub async fn resume(&self, entry: &Entry) -> Result<()> {
        let parcels = self.ledger().parcels(entry)?;
        let name = entry.id.as_deref().unwrap_or("of unknown id");
        let count = calls(parcels.len());
        say(format!(
            "collecting batch {name}, sent earlier to {}: {count}",
            entry.model
        ));
        self.follow(entry, &parcels).await.map(drop)
    }

    /// Waits for the batch and logs every reply. The fates are in the order of `parcels`.
    pub async fn follow(&self, entry: &Entry, parcels: &[Parcel]) -> Result<Vec<Fate>> {
        let ids = match &entry.id {
            Some(id) => vec![id.clone()],
            None => self.candidates(entry, parcels.len()).await?,
        };
        let mut ending = Ending::default();
        for id in &ids {
            ending = self.ending(entry, id, parcels.len()).await?;
            let is_ours = |(item, _): &Parcel| ending.outcomes.contains_key(&item.key);
            if parcels.iter().any(is_ours) {
                self.ledger().name(entry, id)?;
                break;
            }
            if entry.id.is_none() {
                ending = Ending::default();
            }
        }
        let Ending {
            mut outcomes,
            cancelled,
        } = ending;
        let fates = parcels
            .iter()
            .map(|parcel| self.fate(parcel, &mut outcomes, cancelled));
        let fates = fates.collect::<Result<_>>()?;
        self.ledger().close(entry)?;
        Ok(fates)
    }

    async fn candidates(&self, entry: &Entry, calls: usize) -> Result<Vec<String>> {
        let line = self.line();
        let found = match self.api.find(&line, &entry.mark, calls).await {
            Err(trouble) if trouble.is(FaultKind::NotFound) => {
                say(format!(
                    "warning: {} does not list its batches, so one whose id never arrived is taken \
                     as not created",
                    entry.endpoint
                ));
                Vec::new()
            }
            found => found.map_err(|trouble| line.stop("look for a batch", trouble))?,
        };
        let mut unknown = Vec::new();
        for id in found {
            if !self.ledger().knows(&id)? {
                unknown.push(id);
            }
        }
        Ok(unknown)
    }

    async fn ending(&self, entry: &Entry, id: &str, calls: usize) -> Result<Ending> {
        let line = self.line();
        match watch(self.api, &line, id, calls).await {
            Ok(Ok(ending)) => Ok(ending),
            Ok(Err(cause)) => {
                self.ledger().close(entry)?;
                let cause = line.endpoint.quote(&cause);
                Err(Error::unfinished(format!("batch {id} failed: {cause}"))
                    .with_help("remove the cause or turn `batch` off, then run again"))
            }
            // Only a candidate, whose results have been deleted.
            Err(trouble) if trouble.is(FaultKind::NotFound) && entry.id.is_none() => {
                Ok(Ending::default())
            }
            Err(trouble) if trouble.is(FaultKind::NotFound) && entry.was_missing => {
                say(format!(
                    "warning: batch {id} is gone, so its calls are made again"
                ));
                Ok(Ending::default())
            }
            // Another account's key gets the same reply, so the user has one chance to correct it.
            Err(trouble) if trouble.is(FaultKind::NotFound) => {
                self.ledger().note_missing(entry)?;
                Err(line.stop(&format!("find batch {id}"), trouble).with_help(
                    "run again with the key of the account that sent it; if it is still not found, \
                     its calls are then made again",
                ))
            }
            Err(trouble) => {
                say(format!(
                    "batch {id} goes on at the provider, and the same command collects it"
                ));
                Err(line.stop(&format!("collect batch {id}"), trouble))
            }
        }
    }

    fn fate(
        &self,
        (item, sent): &Parcel,
        outcomes: &mut HashMap<String, Outcome>,
        cancelled: bool,
    ) -> Result<Fate> {
        let endpoint = self.service.endpoint();
        let failed = |cause: &str| Fate::Failed(CallError::Failed(endpoint.quote(cause)));
        let lost = |cause: &str| Fate::Lost(endpoint.quote(cause));
        let cancellation = cancelled.then_some(Outcome::Cancelled);
        let read = match outcomes.remove(&item.key).or(cancellation) {
            Some(Outcome::Replied(status, text)) => {
                self.service
                    .read(&Request::Chat(item.chat.clone()), sent, status, &text)
            }
            Some(Outcome::Cancelled) => return Ok(failed("the batch was cancelled")),
            Some(Outcome::Expired) => return Ok(lost("the batch expired before this call")),
            None => return Ok(lost("the batch's results have no line for this call")),
        };
        Ok(match read {
            Ok(response) => match self.log(item, response) {
                Ok(response) => Fate::Answered(response),
                Err(CallError::Stop(cause)) => return Err(cause),
                Err(error) => Fate::Failed(error),
            },
            Err(fault) => match fault.kind {
                FaultKind::Reworded => Fate::Reworded(endpoint.quote(&fault.cause)),
                FaultKind::Rejected | FaultKind::Filtered => failed(&fault.cause),
                FaultKind::Passing | FaultKind::Unreachable => lost(&fault.cause),
                _ => Fate::Failed(CallError::Stop(
                    Error::unfinished(endpoint.quote(&fault.cause))
                        .with_help("remove the cause, then run again; answered calls are kept"),
                )),
            },
        })
    }

    fn log(&self, item: &Item, mut response: Response) -> Result<Response, CallError> {
        let request = Request::Chat(item.chat.clone());
        let call = Call::new(&self.info, request, item.run, item.attempt)?;
        call.check(&response.reply)?;
        response.usage.batched = true;
        let answered = Answered {
            response,
            latency_ms: None,
        };
        self.dispatcher.log.copy(&call, &answered)?;
        Ok(answered.response)
    }
}

fn calls(count: usize) -> String {
    format!("{count} call{}", if count == 1 { "" } else { "s" })
}
