//! Internal to ragtrial, with no stable API: the one door for model calls.
//!
//! A stage asks a [`Model`], which it got from the [`Door`]. The request is given a key and looked
//! up in the call log; only on a miss does it reach a [`Backend`], whose reply is logged before
//! the stage sees it.

mod backend;
mod call;
mod caller;
mod dispatch;
mod door;
mod environment;
mod excerpt;
mod footprint;
mod function;
mod halt;
pub mod http;
mod log;
mod model;
mod money;
pub mod progress;
mod prompt;
mod prompts;
mod providers;
mod reading;
mod remote;
mod replay;
mod request;
mod share;
mod stopwatch;
mod system;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use backend::{Backend, CallError, LocalModels, ModelInfo, Task};
pub use caller::Caller;
pub use dispatch::Tally;
pub use door::{Door, DoorOptions};
pub use environment::{Environment, decode};
use excerpt::excerpt;
pub use footprint::Footprint;
pub use function::{Functions, Host};
pub use halt::Halt;
pub use log::{copy_open_log, join_logs};
pub use model::Model;
pub use money::{
    ASSUMED_ANSWER, Amount, Forecast, Rehearsal, assumed_answer, assumed_passages, join_ledgers,
    spent_in,
};
pub use prompt::Prompt;
pub use prompts::{BuiltIn, Prompts, Variable};
pub use providers::{check_model, parse_model, provider_names};
pub use reading::json_in;
pub use remote::batch::{Busy, Seat};
pub use request::{
    Chat, Choice, Completion, Finish, JsonFormat, Message, Pair, PairScores, Query, Reply, Request,
    Rerank, Response, Role, TokenLogprob, TokenSupport, Usage,
};
pub use share::{Grant, Job, Share};
pub use system::{NO_REPLY, check_system};

/// How long an endpoint or a system may take over one reply.
const DEFAULT_TIMEOUT_SECONDS: f64 = 300.0;

/// Nothing behind this crate's locks is left half-changed by a panic, so poisoning is ignored.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
