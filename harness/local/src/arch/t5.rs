//! T5: the original (ReLU, tied embeddings), and version 1.1 and Flan (gated GELU).

pub mod checker;

use std::num::NonZeroUsize;

use candle_core::{Module, Result, Tensor};
use ragtrial_models::Task;
use serde::Deserialize;

use super::{Architecture, Context, Generator, Network, require};
use crate::kernel::vector::{self, Activation};
use crate::layer::{Embedding, FeedForward, Linear, Mask, Memory, Norm, Weights, no_bias};

/// Positions are relative, so there is no hard limit; Flan was tuned on inputs of this length.
const WINDOW: usize = 4096;

#[derive(Deserialize)]
pub struct Config {
    vocab_size: NonZeroUsize,
    d_model: NonZeroUsize,
    d_kv: NonZeroUsize,
    d_ff: NonZeroUsize,
    num_heads: NonZeroUsize,
    num_layers: NonZeroUsize,
    num_decoder_layers: Option<NonZeroUsize>,
    relative_attention_num_buckets: usize,
    relative_attention_max_distance: Option<usize>,
    layer_norm_epsilon: f32,
    #[serde(default)]
    feed_forward_proj: Projection,
    tie_word_embeddings: Option<bool>,
    scale_decoder_outputs: Option<bool>,
    #[serde(default)]
    decoder_start_token_id: u32,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Projection {
    #[default]
    Relu,
    GatedGelu,
}

impl Architecture for Config {
    fn check(&self) -> std::result::Result<(), String> {
        let buckets = self.relative_attention_num_buckets;
        require(buckets >= 4, "relative_attention_num_buckets under 4")
    }

    fn task(&self) -> Task {
        Task::Generate
    }

    fn window(&self) -> usize {
        WINDOW
    }

    fn load(&self, weights: &Weights) -> Result<Network> {
        let (t5, head) = (self.network(weights)?, self.head(weights)?);
        Ok(Network::Generator(Box::new(Writer { t5, head })))
    }
}

impl Config {
    /// The table of words has several names, and a file holds it under one of them.
    fn shared(weights: &Weights) -> Weights {
        match weights.has("shared.weight") {
            true => weights.under("shared"),
            false => weights.under("encoder.embed_tokens"),
        }
    }

    fn encoder(&self, weights: &Weights) -> Result<Encoder> {
        let (words, width) = (self.vocab_size.get(), self.d_model.get());
        Ok(Encoder {
            embedding: Embedding::load(&Self::shared(weights), words, width)?,
            stack: self.stack(&weights.under("encoder"), self.num_layers, Mask::None)?,
            empty: Memory::new(self.num_heads.get(), self.d_kv.get()),
        })
    }

    fn network(&self, weights: &Weights) -> Result<T5> {
        let decoder_layers = self.num_decoder_layers.unwrap_or(self.num_layers);
        Ok(T5 {
            encoder: self.encoder(weights)?,
            decoder: self.stack(&weights.under("decoder"), decoder_layers, Mask::Causal)?,
            start: self.decoder_start_token_id,
        })
    }

    fn head(&self, weights: &Weights) -> Result<Words> {
        let (words, width) = (self.vocab_size.get(), self.d_model.get());
        let tied = self.tie_word_embeddings.unwrap_or(true);
        let scaled = self.scale_decoder_outputs.unwrap_or(tied);
        let head = match !tied || (!scaled && weights.has("lm_head.weight")) {
            true => weights.under("lm_head"),
            false => Self::shared(weights),
        };
        Ok(Words {
            head: Linear::load(&head, width, words)?,
            scale: if scaled {
                (width as f64).powf(-0.5)
            } else {
                1.0
            },
        })
    }

    fn stack(&self, weights: &Weights, layers: NonZeroUsize, mask: Mask) -> Result<Stack> {
        let block = |index| {
            let weights = weights.under(format!("block.{index}.layer"));
            let (cross, last) = match mask {
                Mask::None => (None, weights.under(1)),
                Mask::Causal => {
                    let cross = self.attention(&weights.under(1), "EncDecAttention")?;
                    (Some(cross), weights.under(2))
                }
            };
            Ok(Block {
                own: self.attention(&weights.under(0), "SelfAttention")?,
                cross,
                norm: self.norm(&last.under("layer_norm"))?,
                feed_forward: self.feed_forward(&last.under("DenseReluDense"))?,
            })
        };
        let (buckets, heads) = (self.relative_attention_num_buckets, self.num_heads.get());
        let table = "block.0.layer.0.SelfAttention.relative_attention_bias.weight";
        let table = weights.values(table, &[buckets, heads])?;
        let offsets = || 1 - WINDOW as isize..WINDOW as isize;
        let farthest = self.relative_attention_max_distance.unwrap_or(128);
        let bias = |head| {
            offsets()
                .map(|o| table[shared_bucket(o, mask, buckets, farthest) * heads + head])
                .collect()
        };
        Ok(Stack {
            blocks: (0..layers.get()).map(block).collect::<Result<_>>()?,
            norm: self.norm(&weights.under("final_layer_norm"))?,
            position_bias: (0..heads).map(bias).collect(),
            mask,
        })
    }

    fn norm(&self, weights: &Weights) -> Result<Norm> {
        Norm::rms(weights, self.d_model.get(), self.layer_norm_epsilon)
    }

    fn attention(&self, weights: &Weights, name: &str) -> Result<Attention> {
        let (width, inner) = (self.d_model.get(), self.num_heads.get() * self.d_kv.get());
        let part = |part| weights.under(name).under(part);
        Ok(Attention {
            norm: self.norm(&weights.under("layer_norm"))?,
            query: Linear::load(&part("q"), width, inner)?,
            key: Linear::load(&part("k"), width, inner)?,
            value: Linear::load(&part("v"), width, inner)?,
            output: Linear::load(&part("o"), inner, width)?,
        })
    }

    fn feed_forward(&self, weights: &Weights) -> Result<FeedForward> {
        let (width, inner) = (self.d_model.get(), self.d_ff.get());
        let widen = |name| Linear::load(&weights.under(name), width, inner);
        let (up, activation, gate) = match self.feed_forward_proj {
            Projection::Relu => (widen("wi")?, Activation::Relu, None),
            Projection::GatedGelu => (widen("wi_0")?, Activation::GeluNew, Some(widen("wi_1")?)),
        };
        Ok(FeedForward {
            up,
            activation,
            gate,
            down: Linear::load(&weights.under("wo"), inner, width)?,
        })
    }
}

/// Near offsets from query to key have a bucket each, and far ones share, logarithmically.
pub fn shared_bucket(offset: isize, mask: Mask, all: usize, farthest: usize) -> usize {
    let (first, buckets, distance) = match mask {
        Mask::None if offset > 0 => (all / 2, all / 2, offset.unsigned_abs()),
        Mask::None => (0, all / 2, offset.unsigned_abs()),
        Mask::Causal => (0, all, offset.min(0).unsigned_abs()),
    };
    let exact = buckets / 2;
    if distance < exact {
        return first + distance;
    }
    let span = (farthest as f64 / exact as f64).ln() as f32;
    let far = (distance as f32 / exact as f32).ln() / span * (buckets - exact) as f32;
    first + exact.saturating_add(far as usize).min(buckets - 1)
}

struct Writer {
    t5: T5,
    head: Words,
}

struct T5 {
    encoder: Encoder,
    decoder: Stack,
    start: u32,
}

struct Encoder {
    embedding: Embedding,
    stack: Stack,
    empty: Memory,
}

/// Scores each word of the vocabulary.
struct Words {
    head: Linear,
    scale: f64,
}

struct Stack {
    blocks: Vec<Block>,
    norm: Norm,
    /// For each head, the bias at each offset from `1 - WINDOW` up.
    position_bias: Vec<Vec<f32>>,
    mask: Mask,
}

struct Block {
    own: Attention,
    cross: Option<Attention>,
    norm: Norm,
    feed_forward: FeedForward,
}

struct Attention {
    norm: Norm,
    query: Linear,
    key: Linear,
    value: Linear,
    output: Linear,
}

impl Attention {
    fn remember(&self, input: &Tensor, memory: &mut Memory) -> Result<()> {
        memory.extend(&self.key.forward(input)?, &self.value.forward(input)?)
    }
}

impl Stack {
    fn run(
        &self,
        block: &Block,
        hidden: &Tensor,
        past: &mut Memory,
        encoded: Option<&Memory>,
    ) -> Result<Tensor> {
        let first = past.tokens();
        let input = block.own.norm.forward(hidden)?;
        block.own.remember(&input, past)?;
        let queries = block.own.query.forward(&input)?;
        let attended = past.attend(&queries, self.mask, 1.0, |head| {
            let bias = &self.position_bias[head];
            move |row, scores: &mut [f32]| vector::add(scores, &bias[WINDOW - 1 - first - row..])
        })?;
        let mut hidden = block.own.output.forward_onto(&attended, hidden)?;
        if let Some((cross, encoded)) = block.cross.as_ref().zip(encoded) {
            let queries = hidden.apply(&cross.norm)?.apply(&cross.query)?;
            let attended = encoded.attend(&queries, Mask::None, 1.0, no_bias)?;
            hidden = cross.output.forward_onto(&attended, &hidden)?;
        }
        (block.feed_forward).forward_onto(&block.norm.forward(&hidden)?, &hidden)
    }
}

impl Encoder {
    fn states(&self, ids: &[u32]) -> Result<Tensor> {
        let mut hidden = self.embedding.look_up(ids)?;
        for block in &self.stack.blocks {
            hidden = (self.stack).run(block, &hidden, &mut self.empty.clone(), None)?;
        }
        self.stack.norm.forward(&hidden)
    }
}

impl T5 {
    /// The state before the decoder's first token.
    fn encode(&self, ids: &[u32]) -> Result<Context> {
        let hidden = self.encoder.states(ids)?;
        let mut encoded = Vec::new();
        for cross in self.decoder.blocks.iter().flat_map(|block| &block.cross) {
            let mut memory = self.encoder.empty.clone();
            cross.remember(&hidden, &mut memory)?;
            encoded.push(memory);
        }
        Ok(Context {
            logits: Vec::new(),
            past: vec![self.encoder.empty.clone(); encoded.len()],
            encoded: encoded.into(),
        })
    }

    fn decode(&self, context: &mut Context, ids: &[u32]) -> Result<Tensor> {
        let mut hidden = self.encoder.embedding.look_up(ids)?;
        let memories = context.past.iter_mut().zip(context.encoded.iter());
        for (block, (past, encoded)) in self.decoder.blocks.iter().zip(memories) {
            hidden = self.decoder.run(block, &hidden, past, Some(encoded))?;
        }
        self.decoder.norm.forward(&hidden)
    }
}

impl Words {
    fn logits(&self, hidden: &Tensor) -> Result<Vec<f32>> {
        self.head.values(&(hidden * self.scale)?)
    }
}

impl Generator for Writer {
    fn read_prompt(&self, ids: &[u32]) -> Result<Context> {
        let mut context = self.t5.encode(ids)?;
        self.read_token(&mut context, self.t5.start)?;
        Ok(context)
    }

    fn read_token(&self, context: &mut Context, id: u32) -> Result<()> {
        context.logits = self.head.logits(&self.t5.decode(context, &[id])?)?;
        Ok(())
    }
}
