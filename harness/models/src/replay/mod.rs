//! Another invocation's call log, standing in for every model.

mod difference;

use std::path::Path;
use std::sync::{Arc, OnceLock};

use futures::future::BoxFuture;
use ragtrial_core::{Error, Result};

use crate::call::Call;
use crate::dispatch::Origin;
use crate::log::{Answered, CallLog};
use crate::{Backend, CallError, ModelInfo, Request, Response};

pub(crate) struct Replay {
    source: CallLog,
    folder: String,
    /// Describing a miss reads the whole log, and the first one ends the run.
    first_miss: OnceLock<Error>,
}

impl Replay {
    /// Also returns the log of the new run, which lies in `out`.
    pub fn open(folder: &Path, out: &Path) -> Result<(Self, CallLog)> {
        let source = CallLog::snapshot(folder)?;
        // A folder that is replayed into itself keeps its log as it is.
        let in_place = folder.canonicalize().ok() == out.canonicalize().ok();
        let own = if in_place {
            CallLog::scratch()?
        } else {
            CallLog::open(out)?
        };
        if own.disagreements(&source)? > 0 {
            let (out, folder) = (out.display(), folder.display());
            return Err(Error::input(format!(
                "{out} holds other replies to the calls of {folder}"
            ))
            .with_help("choose a new folder with --out, so that neither run is lost"));
        }
        let folder = folder.display().to_string();
        Ok((
            Self {
                source,
                folder,
                first_miss: OnceLock::new(),
            },
            own,
        ))
    }

    /// The outcome that the replayed invocation saw. Its origin too, since that decides how often
    /// a bad reply is asked for again. Both go into `own`, so that the new folder replays alone.
    pub fn answer(&self, call: &Call, own: &CallLog) -> Result<(Answered, Origin), CallError> {
        let failure = match (
            self.source.outcome(&call.key)?,
            self.source.find(&call.key)?,
        ) {
            (Some(Err(cause)), _) => Some(cause),
            (Some(Ok(())), Some(answered)) => {
                own.add(call, &answered)?;
                return Ok((answered, Origin::ThisInvocation));
            }
            (None, Some(answered)) => {
                own.copy(call, &answered)?;
                return Ok((answered, Origin::EarlierInvocation));
            }
            (_, None) => self.source.latest_failure(&call.key)?,
        };
        let Some(cause) = failure else {
            return Err(self
                .first_miss
                .get_or_init(|| self.miss(call))
                .clone()
                .into());
        };
        own.add_failure(call, &cause)?;
        Err(CallError::Failed(cause))
    }

    /// What a name stood for, the replayed invocation's meaning first.
    pub fn known_as(&self, name: &str) -> Result<Vec<ModelInfo>> {
        let named = self
            .source
            .models()?
            .into_iter()
            .filter(|(written, _)| written == name);
        Ok(named.map(|(_, info)| info).collect())
    }

    pub fn function(&self, name: &str) -> Result<Arc<dyn Backend>> {
        let logged = self.known_as(name)?.into_iter().next().map(stand_in);
        logged.ok_or_else(|| self.refusal(format!("the function {name}"), ""))
    }

    /// A model without its files. A folder that is gone or has moved is known by its last part.
    pub fn local_model(&self, name: &str) -> Result<Arc<dyn Backend>> {
        let models = self.source.models()?;
        let last_part = |name: &str| Path::new(name).file_name().map(ToOwned::to_owned);
        let mut moved = models.iter().filter(|(written, info)| {
            let was_folder = written
                .strip_prefix("local/")
                .is_some_and(|w| Path::new(w).is_absolute());
            info.local && was_folder && last_part(written) == last_part(name)
        });
        let first_moved = moved
            .next()
            .filter(|first| moved.all(|other| other.0 == first.0));
        if let Some((_, info)) = models
            .iter()
            .find(|(written, _)| written == name)
            .or(first_moved)
        {
            return Ok(stand_in(info.clone()));
        }
        let mut known: Vec<_> = models.iter().filter(|m| m.1.local).map(|m| &*m.0).collect();
        known.sort_unstable();
        known.dedup();
        let known = if known.is_empty() {
            "none".to_owned()
        } else {
            known.join(", ")
        };
        Err(self.refusal(
            format!("the model {name}"),
            &format!("; its local models: {known}"),
        ))
    }

    fn miss(&self, call: &Call) -> Error {
        match difference::from_nearest(call, &self.source) {
            Ok(details) => self.refusal(format!("a call to {}", call.model.name), &details),
            Err(unreadable) => unreadable,
        }
    }

    fn refusal(&self, what: String, details: &str) -> Error {
        let folder = &self.folder;
        Error::input(format!(
            "{what} is not in the call log of {folder}{details}"
        ))
        .with_help(
            "a replay needs the spec and the data of a run that finished; \
             to make the missing calls, run into that folder without --replay",
        )
    }
}

/// A model of which only the facts are left.
pub(crate) fn stand_in(info: ModelInfo) -> Arc<dyn Backend> {
    Arc::new(StandIn(info))
}

struct StandIn(ModelInfo);

impl Backend for StandIn {
    fn info(&self) -> &ModelInfo {
        &self.0
    }

    fn call<'a>(&'a self, _: &'a Request) -> BoxFuture<'a, Result<Response, CallError>> {
        Box::pin(async { Err(Error::input("a replay calls no model").into()) })
    }
}
