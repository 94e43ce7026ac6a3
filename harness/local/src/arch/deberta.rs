//! DeBERTa, as a classifier of pairs of texts or of their tokens.

mod earlier;

use std::num::NonZeroUsize;

use candle_core::{Module, Result, Tensor};
use ragtrial_models::Task;
use serde::Deserialize;

use super::{Architecture, Classifier, Head, Labels, Network, require};
use crate::kernel::vector::{self, Activation};
use crate::kernel::{Packed, Rows};
use crate::layer::{
    Distances, Embedding, FeedForward, Linear, Mask, Memory, Norm, Positions, Weights, floats,
    matrix,
};

#[derive(Deserialize)]
pub struct Config {
    model_type: String,
    vocab_size: NonZeroUsize,
    hidden_size: NonZeroUsize,
    embedding_size: Option<NonZeroUsize>,
    intermediate_size: NonZeroUsize,
    num_hidden_layers: NonZeroUsize,
    num_attention_heads: NonZeroUsize,
    hidden_act: Activation,
    pooler_hidden_act: Option<Activation>,
    layer_norm_eps: f32,
    max_position_embeddings: usize,
    max_relative_positions: Option<isize>,
    position_buckets: Option<isize>,
    position_biased_input: Option<bool>,
    pos_att_type: Option<Terms>,
    #[serde(default)]
    relative_attention: bool,
    #[serde(default)]
    share_att_key: bool,
    #[serde(default)]
    norm_rel_ebd: String,
    #[serde(default)]
    type_vocab_size: usize,
    #[serde(default)]
    conv_kernel_size: usize,
    conv_act: Option<Activation>,
    #[serde(default)]
    talking_head: bool,
    #[serde(default)]
    architectures: Head,
    #[serde(default)]
    id2label: Labels,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Terms {
    Joined(String),
    Listed(Vec<String>),
}

impl Architecture for Config {
    fn check(&self) -> std::result::Result<(), String> {
        let mut terms: Vec<&str> = match &self.pos_att_type {
            Some(Terms::Joined(terms)) => terms.split('|').map(str::trim).collect(),
            Some(Terms::Listed(terms)) => terms.iter().map(String::as_str).collect(),
            None => Vec::new(),
        };
        terms.sort_unstable();
        let width = self.hidden_size;
        let even = width.get().is_multiple_of(self.num_attention_heads.get());
        let projected = self.embedding_size.is_some_and(|size| size != width);
        require(
            terms == ["c2p", "p2c"],
            "pos_att_type other than c2p and p2c",
        )?;
        require(self.relative_attention, "relative_attention: false")?;
        require(!self.talking_head, "talking_head")?;
        require(
            self.position_biased_input == Some(false),
            "position_biased_input",
        )?;
        require(self.buckets() >= 2, "attention to so few positions")?;
        require(
            self.conv_kernel_size == 0 || self.conv_act.is_some(),
            "conv_kernel_size without conv_act",
        )?;
        require(even, "num_attention_heads that does not divide hidden_size")?;
        require(!projected, "embedding_size other than hidden_size")
    }

    fn task(&self) -> Task {
        self.architectures.task(self.id2label)
    }

    fn window(&self) -> usize {
        self.max_position_embeddings
    }

    fn load(&self, weights: &Weights) -> Result<Network> {
        let (width, heads) = (self.hidden_size.get(), self.num_attention_heads.get());
        let embeddings = weights.under("deberta.embeddings");
        let table = |name, count| Embedding::load(&embeddings.under(name), count, width);
        let encoder = weights.under("deberta.encoder");
        let shape = [2 * self.buckets() as usize, width];
        let mut positions = matrix(encoder.values("rel_embeddings.weight", &shape)?, width)?;
        if self.norm_rel_ebd.contains("layer_norm") {
            positions = self.norm(&encoder)?.forward(&positions)?;
        }
        let layers =
            (0..self.num_hidden_layers.get()).map(|index| self.layer(&encoder, index, &positions));
        let segments = (self.type_vocab_size > 0)
            .then(|| table("token_type_embeddings", self.type_vocab_size));
        let window = self.window() as isize;
        let convolution = self.conv_act.filter(|_| self.conv_kernel_size > 0);
        let convolution = convolution.map(|activation| {
            let (weights, shape) = (encoder.under("conv"), [width, self.conv_kernel_size]);
            earlier::Convolution::load(&weights, shape, activation, self.norm(&weights)?)
        });
        let network = Deberta {
            convolution: convolution.transpose()?,
            words: table("word_embeddings", self.vocab_size.get())?,
            segments: segments.transpose()?,
            norm: self.norm(&embeddings)?,
            layers: layers.collect::<Result<_>>()?,
            pooler: (self.architectures == Head::Sequence)
                .then(|| Linear::load(&weights.under("pooler.dense"), width, width))
                .transpose()?,
            pooler_activation: self.pooler_hidden_act.unwrap_or(Activation::Gelu),
            head: Linear::load(&weights.under("classifier"), width, self.id2label.count)?,
            distances: Distances {
                buckets: (1 - window..window).rev().map(|d| self.bucket(d)).collect(),
            },
            heads,
            head_width: width / heads,
        };
        Ok(Network::Classifier(Box::new(network), self.id2label))
    }
}

impl Config {
    /// Without `position_buckets`, each distance has its own.
    fn buckets(&self) -> isize {
        self.shared_buckets().unwrap_or(self.farthest())
    }

    fn shared_buckets(&self) -> Option<isize> {
        self.position_buckets.filter(|&count| count > 0)
    }

    fn farthest(&self) -> isize {
        let limit = self.max_relative_positions.filter(|&limit| limit > 0);
        limit.unwrap_or(self.window() as isize)
    }

    /// The position embedding of a query `distance` after its key: exact when near, then
    /// logarithmic.
    fn bucket(&self, distance: isize) -> usize {
        let (buckets, exact) = (self.buckets(), self.buckets() / 2);
        let farthest = self.farthest();
        let mut size = distance.abs();
        if size > exact && self.shared_buckets().is_some() {
            let span = ((farthest - 1) as f32 / exact as f32).ln();
            let far = (size as f32 / exact as f32).ln() / span * (exact - 1) as f32;
            size = exact + far.ceil().clamp(0.0, buckets as f32) as isize;
        }
        (buckets + distance.signum() * size).clamp(0, 2 * buckets - 1) as usize
    }

    fn norm(&self, parent: &Weights) -> Result<Norm> {
        let weights = parent.under("LayerNorm");
        Norm::layer(&weights, self.hidden_size.get(), self.layer_norm_eps)
    }

    fn layer(&self, encoder: &Weights, index: usize, positions: &Tensor) -> Result<Layer> {
        let weights = encoder.under(format!("layer.{index}"));
        let (width, inner) = (self.hidden_size.get(), self.intermediate_size.get());
        let heads = self.num_attention_heads.get();
        let linear = |name, inputs, outputs| Linear::load(&weights.under(name), inputs, outputs);
        let mut attention = weights.under("attention.self");
        // The verdict can hang on small differences between the last layer's keys: rounding them
        // moved mDeBERTa's outputs more than rounding any other layer.
        if index + 1 == self.num_hidden_layers.get() {
            attention = attention.unrounded();
        }
        let square = |name| Linear::load(&attention.under(name), width, width);
        let is_first = self.model_type == "deberta";
        let [query, key, value] = match is_first {
            true => earlier::projections(&attention, heads, width)?,
            false => [
                square("query_proj")?,
                square("key_proj")?,
                linear("attention.self.value_proj", width, width)?,
            ],
        };
        let apart = |name| square(name)?.values(positions);
        let (as_queries, as_keys) = match (is_first, self.share_att_key) {
            (true, _) => (apart("pos_q_proj")?, apart("pos_proj")?),
            (_, false) => (apart("pos_query_proj")?, apart("pos_key_proj")?),
            (_, true) => (query.values(positions)?, key.values(positions)?),
        };
        let of_head = |head| {
            let pack =
                |values| Packed::transposing(Rows::new(values, width).head(head, width / heads));
            Positions {
                queries: pack(&as_queries),
                keys: pack(&as_keys),
            }
        };
        Ok(Layer {
            positions: (0..heads).map(of_head).collect(),
            query,
            key,
            value,
            output: linear("attention.output.dense", width, width)?,
            attention_norm: self.norm(&weights.under("attention.output"))?,
            feed_forward: FeedForward {
                up: linear("intermediate.dense", width, inner)?,
                activation: self.hidden_act,
                gate: None,
                down: linear("output.dense", inner, width)?,
            },
            feed_forward_norm: self.norm(&weights.under("output"))?,
        })
    }
}

struct Deberta {
    convolution: Option<earlier::Convolution>,
    words: Embedding,
    segments: Option<Embedding>,
    norm: Norm,
    layers: Vec<Layer>,
    /// `None` for a classifier of tokens.
    pooler: Option<Linear>,
    pooler_activation: Activation,
    head: Linear,
    distances: Distances,
    heads: usize,
    head_width: usize,
}

struct Layer {
    query: Linear,
    key: Linear,
    value: Linear,
    /// For each head.
    positions: Vec<Positions>,
    output: Linear,
    attention_norm: Norm,
    feed_forward: FeedForward,
    feed_forward_norm: Norm,
}

impl Deberta {
    /// The layer's output for the first `kept` tokens.
    fn run(&self, layer: &Layer, hidden: &Tensor, kept: usize) -> Result<Tensor> {
        let (tokens, width) = hidden.dims2()?;
        let front = hidden.narrow(0, 0, kept)?;
        let [queries, keys, values] = if kept == tokens {
            Linear::each([&layer.query, &layer.key, &layer.value], hidden)?
        } else {
            let [keys, values] = Linear::each([&layer.key, &layer.value], hidden)?;
            [layer.query.forward(&front), keys, values]
        };
        let (queries, keys) = (queries?, keys?);
        let mut memory = Memory::new(self.heads, self.head_width);
        memory.extend(&keys, &values?)?;

        let (query_values, key_values) = (floats(&queries)?, floats(&keys)?);
        let (query_rows, key_rows) = (
            Rows::new(&query_values, width),
            Rows::new(&key_values, width),
        );
        let scale = (3.0 * self.head_width as f32).powf(-0.5);
        let attended = memory.attend(&queries, Mask::None, scale, |head| {
            let [queries, keys] =
                [query_rows, key_rows].map(|rows| rows.head(head, self.head_width));
            let bias = self.distances.bias(&layer.positions[head], queries, keys);
            move |row, scores: &mut [f32]| vector::add(scores, &bias[row * tokens..])
        })?;

        let sums = layer.output.values_onto(&attended, Some(&front))?;
        let hidden = layer.attention_norm.in_place(sums)?;
        let sums = layer.feed_forward.values_onto(&hidden, &hidden)?;
        layer.feed_forward_norm.in_place(sums)
    }
}

impl Classifier for Deberta {
    fn logits(&self, ids: &[u32], segments: &[u32]) -> Result<Vec<f32>> {
        let mut hidden = self.words.look_up(ids)?;
        if let Some(table) = &self.segments {
            hidden = (hidden + table.look_up(segments)?)?;
        }
        hidden = self.norm.forward(&hidden)?;
        for (index, layer) in self.layers.iter().enumerate() {
            // The classifier reads only the first token of the last layer.
            let kept = if self.pooler.is_some() && index + 1 == self.layers.len() {
                1
            } else {
                ids.len()
            };
            let output = self.run(layer, &hidden, kept)?;
            hidden = match &self.convolution {
                Some(convolution) if index == 0 => convolution.forward_onto(&hidden, &output)?,
                _ => output,
            };
        }
        let Some(pooler) = &self.pooler else {
            return self.head.values(&hidden);
        };
        let mut pooled = pooler.values(&hidden)?;
        self.pooler_activation.apply(&mut pooled);
        self.head.values(&matrix(pooled, hidden.dim(1)?)?)
    }
}
