//! Gathers one model's calls, and sends them in rounds of as few batches as possible.

use std::sync::{Arc, Mutex};

use futures::future::join_all;
use ragtrial_core::{Error, Result};
use tokio::sync::oneshot;

use super::flight::{Courier, Fate};
use super::ledger::Item;
use crate::call::{Call, mismatch};
use crate::remote::service::Service;
use crate::{CallError, Request, Response, lock};

/// Each further batch may take a day, so a lost call gets one.
const RESENDS: u32 = 1;
/// A model refuses one setting at a time.
const REWORDINGS: u32 = 4;

/// Where a model's calls wait for their batch.
pub struct Batcher(Arc<Rounds>);

struct Rounds {
    courier: Courier,
    /// `None` while no task is sending rounds.
    waiting: Mutex<Option<Vec<Waiting>>>,
}

type Waiting = (Arc<Item>, oneshot::Sender<Fate>);

impl Batcher {
    pub(super) fn new(courier: Courier) -> Self {
        Self(Arc::new(Rounds {
            courier,
            waiting: Mutex::default(),
        }))
    }

    pub(super) fn service(&self) -> &Service {
        &self.0.courier.service
    }

    /// The reply is logged by the time it is returned, with all others of its round.
    pub(crate) async fn answer(&self, call: &Call<'_>) -> Result<Response, CallError> {
        let (Request::Chat(chat), Some(run)) = (&call.request, call.run) else {
            return Err(mismatch(call.model));
        };
        let item = Arc::new(Item {
            key: call.key.clone(),
            run,
            attempt: call.attempt,
            chat: chat.clone(),
        });
        let mut resends = RESENDS.min(self.0.courier.service.endpoint().retries());
        let mut rewordings = REWORDINGS;
        loop {
            let crashed = |_| Error::unfinished("the task that sends batches crashed");
            match self.join_round(&item).await.map_err(crashed)? {
                Fate::Answered(response) => return Ok(response),
                Fate::Failed(error) => return Err(error),
                Fate::Lost(_) if resends > 0 => resends -= 1,
                Fate::Reworded(_) if rewordings > 0 => rewordings -= 1,
                Fate::Lost(cause) | Fate::Reworded(cause) => return Err(CallError::Failed(cause)),
            }
        }
    }

    fn join_round(&self, item: &Arc<Item>) -> oneshot::Receiver<Fate> {
        let (sender, fate) = oneshot::channel();
        self.0.courier.dispatcher.activity.touch();
        let mut waiting = lock(&self.0.waiting);
        if waiting.is_none() {
            tokio::spawn(Arc::clone(&self.0).send_all());
        }
        waiting
            .get_or_insert_default()
            .push((Arc::clone(item), sender));
        fate
    }
}

impl Rounds {
    async fn send_all(self: Arc<Self>) {
        let dispatcher = &self.courier.dispatcher;
        loop {
            // After a stop this returns at once, and so does the round.
            let _ = dispatcher
                .activity
                .lull(&dispatcher.halt, &dispatcher.purse)
                .await;
            let Some(waiting) = self.take_waiting() else {
                return;
            };
            let waiting = waiting.into_iter().filter(|(_, to)| !to.is_closed());
            let (items, senders): (Vec<_>, Vec<_>) = waiting.unzip();
            let fates = self.round(items).await.unwrap_or_else(|cause| {
                dispatcher.halt.raise(&cause);
                let stop = |_| Fate::Failed(CallError::Stop(cause.clone()));
                senders.iter().map(stop).collect()
            });
            for (sender, fate) in senders.into_iter().zip(fates) {
                let _ = sender.send(fate);
            }
        }
    }

    fn take_waiting(&self) -> Option<Vec<Waiting>> {
        let mut waiting = lock(&self.waiting);
        let taken = waiting.take().filter(|calls| !calls.is_empty())?;
        *waiting = Some(Vec::new());
        Some(taken)
    }

    /// Ends when all of its batches have, so that the next stage is one round too.
    async fn round(&self, items: Vec<Arc<Item>>) -> Result<Vec<Fate>> {
        let courier = &self.courier;
        let parcels: Vec<_> = items.into_iter().map(|item| courier.parcel(item)).collect();
        let entries: Vec<_> = parcels
            .iter()
            .map(|(item, body)| courier.api.entry(&item.key, body))
            .collect();
        let (mut sent, mut start) = (Vec::new(), 0);
        // One after another, or a batch without an id could be taken for its sibling.
        for count in courier.api.limits().split(entries.iter().map(String::len)) {
            let part = start..start + count;
            let parcels = &parcels[part.clone()];
            sent.push((courier.submit(parcels, &entries[part]).await?, parcels));
            start += count;
        }
        drop(entries);
        let follow = sent
            .iter()
            .map(|(entry, parcels)| courier.follow(entry, parcels));
        let parts = join_all(follow)
            .await
            .into_iter()
            .collect::<Result<Vec<_>>>()?;
        Ok(parts.into_iter().flatten().collect())
    }
}
