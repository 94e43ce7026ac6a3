//! Internal to ragtrial, with no stable API: the one door for model calls.

mod backend;
mod request;

pub use backend::{Backend, CallError, LocalModels, ModelInfo, Task};
pub use request::{
    Chat, Choice, Completion, Finish, JsonFormat, Message, Pair, PairScores, Reply, Request,
    Response, Role, TokenLogprob, Usage,
};
