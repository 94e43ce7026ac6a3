//! A model as the stages see it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use ragtrial_core::hash::Hasher;
use ragtrial_core::text::estimate_tokens;
use ragtrial_core::{Error, Stage};

use crate::call::{Call, mismatch};
use crate::dispatch::{Dispatcher, Origin};
use crate::money::Tariff;
use crate::{
    Backend, CallError, Caller, Chat, Choice, Completion, Finish, ModelInfo, Pair, PairScores,
    Query, Reply, Request, Rerank, Task, TokenSupport, excerpt, lock, remote,
};

const FRESH_ATTEMPTS: u32 = 3;
/// Each new invocation goes on doubling the token limit, so it needs a ceiling.
const MOST_GROWTH: u32 = 16;
/// The limits to try after a cut-off of a model that thinks. Doubling an answer's limit would only
/// pay for several more cut-offs.
const ROOM_TO_THINK: [u32; 2] = [4096, 16_384];

#[derive(Clone)]
pub struct Model {
    backend: Arc<dyn Backend>,
    dispatcher: Arc<Dispatcher>,
    pub(crate) tariff: Tariff,
    /// The settings that some reply was made without, by the stage that asked.
    unapplied: Arc<Mutex<BTreeSet<(&'static str, String)>>>,
    /// How many texts each call cut to the model's window, by its key.
    cut_texts: Arc<Mutex<BTreeMap<String, u64>>>,
}

impl std::fmt::Debug for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Model").field(self.info()).finish()
    }
}

impl Model {
    pub(crate) fn new(backend: Arc<dyn Backend>, dispatcher: Arc<Dispatcher>) -> Self {
        Self {
            tariff: Tariff::of(backend.info()),
            backend,
            dispatcher,
            unapplied: Arc::default(),
            cut_texts: Arc::default(),
        }
    }

    pub(crate) fn priced(mut self, spec: &ragtrial_core::spec::ModelSpec) -> Self {
        self.tariff = self.tariff.under(spec);
        self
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
        let room = self.room_for_reply(&chat)?;
        let most_tokens = chat.max_tokens.saturating_mul(MOST_GROWTH).min(room);
        let (mut attempt, mut fresh) = (1, 0);
        loop {
            let (completion, origin) = self.complete(chat.clone(), attempt, caller).await?;
            let cut_thinking = completion.reasoned && completion.finish == Finish::Length;
            let mut roomier = ROOM_TO_THINK.into_iter().map(|tokens| tokens.min(room));
            let roomier = roomier.find(|&tokens| cut_thinking && tokens > chat.max_tokens);
            let mut cause = match &completion.finish {
                _ if roomier.is_some() => "the model's thinking used up its tokens".to_owned(),
                Finish::Other(why) => format!("the provider gave no full reply ({why})"),
                _ => match read(&completion) {
                    Ok(value) => return Ok(value),
                    Err(cause) => cause,
                },
            };
            if completion.finish == Finish::Length {
                cause += &format!(" (cut off at {} tokens)", chat.max_tokens);
                let doubled = chat.max_tokens.saturating_mul(2).min(most_tokens);
                chat.max_tokens = roomier.unwrap_or(doubled.max(chat.max_tokens));
            }
            fresh += u32::from(origin == Origin::ThisInvocation);
            if cannot_vary || fresh == FRESH_ATTEMPTS {
                let logged = caller.last_key().unwrap_or_default();
                return Err(CallError::Failed(format!(
                    "{}, attempt {attempt}: {cause}; the reply was: {} (call {logged:.12})",
                    self.info().facts.name,
                    excerpt(&completion.text)
                )));
            }
            attempt += 1;
            chat.seed = Some(seed_of_attempt(first_seed, attempt));
        }
    }

    /// The tokens that `context_window` leaves. Some servers cut a longer prompt without a word, so
    /// it is not sent. A local model counts its tokens itself.
    fn room_for_reply(&self, chat: &Chat) -> Result<u32, CallError> {
        let Some(window) = self.info().window.filter(|_| !self.info().local) else {
            return Ok(u32::MAX);
        };
        let messages = chat.messages.iter();
        let prompt: usize = messages.map(|m| estimate_tokens(&m.content)).sum();
        match u32::try_from(window.saturating_sub(prompt)).unwrap_or(u32::MAX) {
            room if room >= chat.max_tokens => Ok(room),
            _ => Err(CallError::TooLong(format!(
                "{}: a prompt of about {prompt} tokens and a reply of up to {} do not fit the \
                 `context_window` of {window}",
                self.info().facts.name,
                chat.max_tokens
            ))),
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

    /// The support of each token of the hypothesis, in order.
    pub async fn tag(&self, pair: Pair, caller: &Caller) -> Result<Vec<TokenSupport>, CallError> {
        match self.ask(Request::Tag(pair), 1, caller).await? {
            (Reply::Tokens(tokens), _) => Ok(tokens),
            _ => Err(mismatch(&self.info().facts)),
        }
    }

    /// Refuses a local model that was made for something else. What an endpoint can do, or a model
    /// that a dry run has not downloaded, shows only when it is asked.
    pub fn check_task(&self, task: Task) -> Result<(), Error> {
        let info = self.info();
        if !info.local || info.facts.sha256.is_none() || info.task == task {
            return Ok(());
        }
        let (own, wanted) = (info.task.description(), task.description());
        Err(
            Error::input(format!("{} is {own}, not {wanted}", info.facts.name))
                .with_help("docs/models.md lists models of each kind"),
        )
    }

    /// The vector of a question, to compare with those of passages.
    pub async fn embed_query(&self, query: &str, caller: &Caller) -> Result<Vec<f32>, CallError> {
        let request = match self.info().local {
            true => Request::EmbedQuery(query.to_owned()),
            false => Request::Embed(vec![query.to_owned()]),
        };
        match self.ask(request, 1, caller).await? {
            (Reply::Vectors(vectors), _) => Ok(vectors.concat()),
            _ => Err(mismatch(&self.info().facts)),
        }
    }

    /// Says how many texts it has cut to its window so far, if any.
    pub fn note_on_cuts(&self) -> Option<String> {
        let count: u64 = lock(&self.cut_texts).values().sum();
        let (name, window) = (&self.info().facts.name, self.info().window?);
        (count > 0).then(|| {
            format!("{name} reads at most {window} tokens. Texts cut to that length: {count}.")
        })
    }

    /// A vector for each text, in order, to compare with each other. No text is cut.
    pub async fn embed(
        &self,
        texts: &[String],
        caller: &Caller,
    ) -> Result<Vec<Vec<f32>>, CallError> {
        self.vectors(Request::Embed, texts, caller).await
    }

    /// A vector for each passage, in order. [`Self::note_on_cuts`] counts those that were cut.
    pub async fn embed_passages(
        &self,
        texts: &[String],
        caller: &Caller,
    ) -> Result<Vec<Vec<f32>>, CallError> {
        let request = match self.info().local {
            true => Request::EmbedPassages,
            false => Request::Embed,
        };
        self.vectors(request, texts, caller).await
    }

    /// All have one length.
    async fn vectors(
        &self,
        request: fn(Vec<String>) -> Request,
        texts: &[String],
        caller: &Caller,
    ) -> Result<Vec<Vec<f32>>, CallError> {
        let mut all: Vec<Vec<f32>> = Vec::with_capacity(texts.len());
        for part in texts.chunks(self.most_inputs()) {
            match self.ask(request(part.to_vec()), 1, caller).await? {
                (Reply::Vectors(vectors), _) => all.extend(vectors),
                _ => return Err(mismatch(&self.info().facts)),
            }
        }
        match all.iter().all(|vector| vector.len() == all[0].len()) {
            true => Ok(all),
            false => Err(mismatch(&self.info().facts)),
        }
    }

    /// The relevance of each text to the query, in order.
    pub async fn rerank(
        &self,
        query: &str,
        texts: &[String],
        caller: &Caller,
    ) -> Result<Vec<f64>, CallError> {
        let mut all = Vec::with_capacity(texts.len());
        for part in texts.chunks(self.most_inputs()) {
            let (query, texts) = (query.to_owned(), part.to_vec());
            match self
                .ask(Request::Rerank(Rerank { query, texts }), 1, caller)
                .await?
            {
                (Reply::Relevance(scores), _) => all.extend(scores),
                _ => return Err(mismatch(&self.info().facts)),
            }
        }
        Ok(all)
    }

    /// How many texts to embed or rerank make one call.
    pub fn most_inputs(&self) -> usize {
        remote::most_inputs(&self.info().facts.name)
    }

    /// The settings, such as `temperature`, that a reply to this stage was made without.
    pub fn unapplied(&self, stage: Stage) -> Vec<String> {
        let all = lock(&self.unapplied);
        let of_stage = all.iter().filter(|(asker, _)| *asker == stage.as_str());
        of_stage.map(|(_, setting)| setting.clone()).collect()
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

    /// What a function returns for these arguments.
    pub async fn apply(
        &self,
        arguments: serde_json::Value,
        caller: &Caller,
    ) -> Result<Option<f64>, CallError> {
        match self.ask(Request::Function(arguments), 1, caller).await? {
            (Reply::Number(number), _) => Ok(number),
            _ => Err(mismatch(&self.info().facts)),
        }
    }

    /// Stops the run: calls under way go on, and those that wait for a turn are never made.
    pub fn halt(&self, cause: &Error) {
        self.dispatcher.halt.raise(cause);
    }

    pub(crate) async fn load(&self) -> Result<(), Error> {
        self.backend.load().await
    }

    /// Ends any processes that it started. A later call starts them again.
    pub async fn rest(&self) {
        self.backend.rest().await;
    }

    pub fn footprint(&self) -> Option<crate::Footprint> {
        self.backend.footprint()
    }

    async fn complete(
        &self,
        chat: Chat,
        attempt: u32,
        caller: &Caller,
    ) -> Result<(Completion, Origin), CallError> {
        match self.ask(Request::Chat(chat), attempt, caller).await? {
            (Reply::Completion(completion), origin) => {
                for setting in &completion.unapplied {
                    lock(&self.unapplied).insert((caller.stage().as_str(), setting.clone()));
                }
                Ok((completion, origin))
            }
            _ => Err(mismatch(&self.info().facts)),
        }
    }

    async fn ask(
        &self,
        request: Request,
        attempt: u32,
        caller: &Caller,
    ) -> Result<(Reply, Origin), CallError> {
        let mut call = Call::new(self.info(), request, caller.run(), attempt)?;
        call.tariff = self.tariff;
        let (answered, origin) = match &self.dispatcher.rehearsal {
            Some(rehearsal) => rehearsal.answer(&call, self.dispatcher.peek(&call)?, caller),
            None => {
                self.dispatcher
                    .answer(&*self.backend, &call, caller)
                    .await?
            }
        };
        if let Some(count) = answered.response.usage.cut_texts {
            lock(&self.cut_texts).insert(call.key.clone(), count);
        }
        caller.record(call, &answered);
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
