//! T5 as a classifier.

use candle_core::{Result, Tensor};
use ragtrial_models::Task;
use serde::Deserialize;

use super::{Encoder, T5, WINDOW};
use crate::arch::{Architecture, Classifier, Head, Labels, Network, require};
use crate::layer::{Linear, Weights, matrix};

#[derive(Deserialize)]
pub struct Config {
    #[serde(flatten)]
    t5: super::Config,
    #[serde(default)]
    architectures: Vec<String>,
    #[serde(default)]
    id2label: Labels,
    /// Set for a generator whose verdict is its first token: the token of each label.
    label_tokens: Option<Vec<usize>>,
    /// Set for a classifier of tokens whose verdict on a pair is at the first token.
    #[serde(default)]
    first_token: bool,
}

impl Config {
    fn classifies_tokens(&self) -> bool {
        Head::try_from(self.architectures.clone()) == Ok(Head::Tokens)
    }
}

impl Architecture for Config {
    fn check(&self) -> std::result::Result<(), String> {
        let fit = |tokens: &Vec<usize>| {
            let known = |&token: &usize| token < self.t5.vocab_size.get();
            tokens.len() == self.id2label.count && tokens.iter().all(known)
        };
        require(
            self.label_tokens.as_ref().is_none_or(fit),
            "a label without a token",
        )?;
        self.t5.check()
    }

    fn task(&self) -> Task {
        match self.classifies_tokens() && !self.first_token {
            true => Task::Tag,
            false => Head::Sequence.task(self.id2label),
        }
    }

    fn window(&self) -> usize {
        WINDOW
    }

    fn load(&self, weights: &Weights) -> Result<Network> {
        let (width, labels) = (self.t5.d_model.get(), self.id2label.count);
        let checker = if let Some(tokens) = &self.label_tokens {
            Checker::Reply {
                t5: self.t5.network(weights)?,
                head: self.t5.head(weights)?,
                tokens: tokens.clone(),
            }
        } else if self.classifies_tokens() {
            let wrapped = weights.under("t5");
            let is_wrapped = wrapped.has("classifier.weight");
            let weights = if is_wrapped { &wrapped } else { weights };
            Checker::Tokens {
                encoder: self.t5.encoder(&weights.under("transformer"))?,
                head: Linear::load(&weights.under("classifier"), width, labels)?,
                first_only: self.first_token,
            }
        } else {
            let top = weights.under("classification_head");
            Checker::Sequence {
                t5: self.t5.network(&weights.under("transformer"))?,
                pooler: Linear::load(&top.under("dense"), width, width)?,
                head: Linear::load(&top.under("out_proj"), width, labels)?,
            }
        };
        Ok(Network::Classifier(Box::new(checker), self.id2label))
    }
}

enum Checker {
    Reply {
        t5: T5,
        head: super::Words,
        tokens: Vec<usize>,
    },
    Tokens {
        encoder: Encoder,
        head: Linear,
        first_only: bool,
    },
    /// The decoder reads the input again, and its last state is classified.
    Sequence {
        t5: T5,
        pooler: Linear,
        head: Linear,
    },
}

fn row(hidden: &Tensor, index: usize) -> Result<Tensor> {
    hidden.narrow(0, index, 1)
}

impl Classifier for Checker {
    fn logits(&self, ids: &[u32], _segments: &[u32]) -> Result<Vec<f32>> {
        match self {
            Self::Reply { t5, head, tokens } => {
                let logits = head.logits(&t5.decode(&mut t5.encode(ids)?, &[t5.start])?)?;
                Ok(tokens.iter().map(|&token| logits[token]).collect())
            }
            Self::Tokens {
                encoder,
                head,
                first_only,
            } => match encoder.states(ids)? {
                hidden if *first_only => head.values(&row(&hidden, 0)?),
                hidden => head.values(&hidden),
            },
            Self::Sequence { t5, pooler, head } => {
                let last = ids.len() - 1;
                let shifted = [&[t5.start], &ids[..last]].concat();
                let hidden = t5.decode(&mut t5.encode(ids)?, &shifted)?;
                let pooled = pooler.values(&row(&hidden, last)?)?;
                let pooled = pooled.into_iter().map(f32::tanh).collect();
                head.values(&matrix(pooled, hidden.dim(1)?)?)
            }
        }
    }
}
