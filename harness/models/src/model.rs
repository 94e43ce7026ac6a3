//! A model as the stages see it.

use std::sync::Arc;

use ragtrial_core::Error;
use ragtrial_core::hash::Hasher;

use crate::call::{Call, mismatch};
use crate::dispatch::{Dispatcher, Origin};
use crate::{
    Backend, CallError, Caller, Chat, Choice, Completion, Finish, ModelInfo, Pair, PairScores,
    Query, Reply, Request, excerpt,
};

const FRESH_ATTEMPTS: u32 = 3;
/// Each new invocation goes on doubling the token limit, so it needs a ceiling.
const MOST_GROWTH: u32 = 16;

#[derive(Clone)]
pub struct Model {
    backend: Arc<dyn Backend>,
    dispatcher: Arc<Dispatcher>,
}

impl std::fmt::Debug for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Model").field(self.info()).finish()
    }
}

impl Model {
    pub(crate) fn new(backend: Arc<dyn Backend>, dispatcher: Arc<Dispatcher>) -> Self {
        Self {
            backend,
            dispatcher,
        }
    }

    pub fn info(&self) -> &ModelInfo {
        self.backend.info()
    }

    /// Returns the reply however it finished, so look at [`Completion::finish`].
    pub async fn chat(&self, chat: Chat, caller: &Caller) -> Result<Completion, CallError> {
        Ok(self.complete(chat, 1, caller).await?.0)
    }

    /// Asks until `read` accepts the reply, with a new seed each time and twice the token limit
    /// after a cut-off. A reply that the provider withheld or interrupted is never accepted.
    ///
    /// Only this invocation's attempts count against the bound, so running again retries what
    /// failed and repeats nothing that was answered.
    pub async fn chat_until<T>(
        &self,
        mut chat: Chat,
        caller: &Caller,
        read: impl Fn(&Completion) -> Result<T, String> + Send + Sync,
    ) -> Result<T, CallError> {
        let cannot_vary = self.info().local && chat.temperature == 0.0;
        let first_seed = chat.seed;
        let most_tokens = chat.max_tokens.saturating_mul(MOST_GROWTH);
        let (mut attempt, mut fresh) = (1, 0);
        loop {
            let (completion, origin) = self.complete(chat.clone(), attempt, caller).await?;
            let mut cause = match &completion.finish {
                Finish::Other(why) => format!("the provider gave no full reply ({why})"),
                _ => match read(&completion) {
                    Ok(value) => return Ok(value),
                    Err(cause) => cause,
                },
            };
            if completion.finish == Finish::Length {
                cause += &format!(" (cut off at {} tokens)", chat.max_tokens);
                chat.max_tokens = chat.max_tokens.saturating_mul(2).min(most_tokens);
            }
            fresh += u32::from(origin == Origin::ThisInvocation);
            if cannot_vary || fresh == FRESH_ATTEMPTS {
                return Err(CallError::Failed(format!(
                    "{}, attempt {attempt}: {cause}; the reply was: {}",
                    self.info().facts.name,
                    excerpt(&completion.text)
                )));
            }
            attempt += 1;
            chat.seed = Some(seed_of_attempt(first_seed, attempt));
        }
    }

    /// The probability of each option, in order.
    pub async fn choose(&self, choice: Choice, caller: &Caller) -> Result<Vec<f64>, CallError> {
        match self.ask(Request::Choice(choice), 1, caller).await? {
            (Reply::Probabilities(probabilities), _) => Ok(probabilities),
            _ => Err(mismatch(&self.info().facts)),
        }
    }

    /// The scores of each pair, in order.
    pub async fn classify(
        &self,
        pairs: Vec<Pair>,
        caller: &Caller,
    ) -> Result<Vec<PairScores>, CallError> {
        if pairs.is_empty() {
            return Ok(Vec::new());
        }
        match self.ask(Request::Classify(pairs), 1, caller).await? {
            (Reply::Pairs(scores), _) => Ok(scores),
            _ => Err(mismatch(&self.info().facts)),
        }
    }

    /// A system's reply, and whether an earlier invocation logged it.
    pub async fn query(
        &self,
        query: Query,
        attempt: u32,
        caller: &Caller,
    ) -> Result<(serde_json::Value, bool), CallError> {
        match self.ask(Request::System(query), attempt, caller).await? {
            (Reply::System(reply), origin) => Ok((reply, origin == Origin::EarlierInvocation)),
            _ => Err(mismatch(&self.info().facts)),
        }
    }

    /// Stops the run: calls under way go on, and those that wait for a turn are never made.
    pub fn halt(&self, cause: &Error) {
        self.dispatcher.halt.raise(cause);
    }

    /// Ends any processes that it started. A later call starts them again.
    pub async fn rest(&self) {
        self.backend.rest().await;
    }

    async fn complete(
        &self,
        chat: Chat,
        attempt: u32,
        caller: &Caller,
    ) -> Result<(Completion, Origin), CallError> {
        match self.ask(Request::Chat(chat), attempt, caller).await? {
            (Reply::Completion(completion), origin) => Ok((completion, origin)),
            _ => Err(mismatch(&self.info().facts)),
        }
    }

    async fn ask(
        &self,
        request: Request,
        attempt: u32,
        caller: &Caller,
    ) -> Result<(Reply, Origin), CallError> {
        let call = Call::new(self.info(), request, caller.run(), attempt)?;
        let (answered, origin) = self.dispatcher.answer(&*self.backend, &call).await?;
        caller.record(call.key, self.info(), &answered);
        match answered.response.reply.clone() {
            Reply::TooLong(cause) => Err(CallError::TooLong(cause)),
            reply => Ok((reply, origin)),
        }
    }
}

/// Fits 31 bits, as a trial's seed does.
fn seed_of_attempt(first_seed: Option<u64>, attempt: u32) -> u64 {
    let mut hasher = Hasher::default();
    hasher.field(first_seed.unwrap_or_default().to_le_bytes());
    hasher.field(attempt.to_le_bytes());
    hasher.number() >> 33
}
