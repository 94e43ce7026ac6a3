//! A loaded model answering one request.

use std::collections::BTreeSet;

use ragtrial_core::Error;
use ragtrial_models::{
    Chat, Choice, Completion, Finish, Reply, Request, Response, TokenLogprob, Usage,
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::arch::{Generator, Network};
use crate::cores::Computing;
use crate::distribution::Distribution;
use crate::files::Files;
use crate::layer::Weights;
use crate::prompts::RecentPrompts;
use crate::reader::Reader;
use crate::vocabulary::Vocabulary;

/// An error here fails one trial, and is only ever shown.
pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

pub struct Engine {
    vocabulary: Vocabulary,
    network: Network,
    prompts: RecentPrompts,
}

impl Engine {
    pub fn load(files: &Files) -> ragtrial_core::Result<Self> {
        let (vocabulary, network) = rayon::join(
            || Vocabulary::load(&files.tokenizer),
            || {
                files
                    .architecture
                    .load(&Weights::open(&files.weights, files.arithmetic.clone())?)
            },
        );
        let network = network.map_err(|error| {
            Error::input(format!("cannot load {}: {error}", files.info.facts.name))
                .with_help("check that the weights are whole and belong with config.json")
        })?;
        Ok(Self {
            vocabulary: vocabulary?,
            network,
            prompts: RecentPrompts::default(),
        })
    }

    pub fn answer(&self, files: &Files, request: &Request) -> Result<Response> {
        match (&self.network, request) {
            (Network::Generator(model), Request::Chat(chat)) => self.chat(files, &**model, chat),
            (Network::Generator(model), Request::Choice(choice)) => {
                self.choose(files, &**model, choice)
            }
            (Network::Generator(_), _) => Err("it is a language model, and cannot do this".into()),
            (Network::Classifier(model, labels), _) => {
                let reader = Reader {
                    files,
                    vocabulary: &self.vocabulary,
                    model: &**model,
                    labels: *labels,
                };
                reader.answer(request)
            }
        }
    }

    fn chat(&self, files: &Files, model: &dyn Generator, chat: &Chat) -> Result<Response> {
        if chat.json.is_some() {
            return Err("an in-process model cannot be held to a JSON schema".into());
        }
        if !(chat.temperature >= 0.0 && chat.temperature.is_finite()) {
            return Err(format!("the temperature {} is not 0 or more", chat.temperature).into());
        }
        let prompt = self
            .vocabulary
            .prompt(&chat.messages, files.template.as_ref())?;
        if let Some(response) = too_long(files, prompt.len()) {
            return Ok(response);
        }
        let mut room = files.window;
        if files.architecture.continues_prompt() {
            room -= prompt.len() - 1;
        }
        let mut context = self.prompts.read(model, &prompt)?;
        let _computing = Computing::start();
        let mut random = ChaCha8Rng::seed_from_u64(chat.seed.unwrap_or(0));
        let (mut ids, mut tokens, mut finish) = (Vec::new(), Vec::new(), Finish::Length);
        while finish == Finish::Length && ids.len() < room.min(chat.max_tokens as usize) {
            if let Some(&last) = ids.last() {
                model.read_token(&mut context, last)?;
            }
            let next = Distribution::new(&context.logits)?;
            let id = next.pick(chat.temperature, random.random()) as u32;
            if let Some(alternatives) = chat.logprobs {
                tokens.push(self.describe(&next, &ids, id, alternatives)?);
            }
            // The end token is counted and reported: a reply's probability includes its ending.
            ids.push(id);
            if files.stops.contains(&id) {
                finish = Finish::Stop;
            }
        }
        let written = &ids[..ids.len() - usize::from(finish == Finish::Stop)];
        let completion = Completion {
            text: self.vocabulary.text(written)?,
            finish,
            tokens,
            ..Completion::default()
        };
        Ok(response(
            Reply::Completion(completion),
            prompt.len(),
            ids.len(),
        ))
    }

    fn describe(
        &self,
        next: &Distribution,
        before: &[u32],
        id: u32,
        top: u8,
    ) -> Result<TokenLogprob> {
        let logprob = next.logprobs();
        let entry = |id: usize| Ok((self.vocabulary.piece(before, id as u32)?, logprob(id)));
        Ok(TokenLogprob {
            token: self.vocabulary.piece(before, id)?,
            logprob: logprob(id as usize),
            top: next
                .top(top.into())
                .into_iter()
                .map(entry)
                .collect::<Result<_>>()?,
        })
    }

    fn choose(&self, files: &Files, model: &dyn Generator, choice: &Choice) -> Result<Response> {
        let openings = self.distinct_openings(&choice.options)?;
        let prompt = self
            .vocabulary
            .prompt(&choice.messages, files.template.as_ref())?;
        if let Some(response) = too_long(files, prompt.len()) {
            return Ok(response);
        }
        let context = self.prompts.read(model, &prompt)?;
        let next = Distribution::new(&context.logits)?;
        let logprob = next.logprobs();
        let mass = |ids: &Vec<u32>| ids.iter().map(|&id| logprob(id as usize).exp()).sum();
        let masses: Vec<f64> = openings.iter().map(mass).collect();
        let total: f64 = masses.iter().sum();
        if total <= 0.0 {
            return Err("it gives no probability to any option".into());
        }
        let shares = masses.iter().map(|mass| mass / total).collect();
        Ok(response(Reply::Probabilities(shares), prompt.len(), 1))
    }

    /// For each option, the first tokens that begin it and no other.
    fn distinct_openings(&self, options: &[String]) -> Result<Vec<Vec<u32>>> {
        let openings = options
            .iter()
            .map(|option| self.vocabulary.openings(option));
        let all: Vec<BTreeSet<u32>> = openings.collect::<Result<_>>()?;
        let is_distinct = |id: &u32| all.iter().filter(|ids| ids.contains(id)).count() == 1;
        let distinct = |(option, ids): (&String, &BTreeSet<u32>)| {
            let ids: Vec<u32> = ids.iter().copied().filter(is_distinct).collect();
            if ids.is_empty() {
                return Err(format!("the option {option:?} has no first token of its own").into());
            }
            Ok(ids)
        };
        options.iter().zip(&all).map(distinct).collect()
    }
}

pub fn too_long(files: &Files, tokens: usize) -> Option<Response> {
    let (name, window) = (&files.info.facts.name, files.window);
    (tokens > window).then(|| {
        let cause = format!("the input has {tokens} tokens, and {name} takes at most {window}");
        response(Reply::TooLong(cause), 0, 0)
    })
}

pub fn response(reply: Reply, input_tokens: usize, output_tokens: usize) -> Response {
    let usage = Usage {
        input_tokens: Some(input_tokens as u64),
        output_tokens: Some(output_tokens as u64),
        ..Usage::default()
    };
    Response { reply, usage }
}
