//! ModernBERT: rotary positions, and attention that in most layers sees only nearby tokens.

use std::num::NonZeroUsize;

use candle_core::{Error, Module, Result, Tensor};
use ragtrial_models::Task;
use serde::Deserialize;

use super::rope::{self, Rope, Rotation};
use super::{Architecture, Classifier, Head, Labels, Network, require};
use crate::embedder::Pooling;
use crate::kernel::vector::Activation;
use crate::layer::{Embedding, Linear, Mask, Memory, Norm, Weights, floats, matrix};

/// Nearby attention is computed for this many queries at a time, over the keys that they reach.
const BLOCK: usize = 96;
/// A score that gets no attention.
const UNSEEN: f32 = -1e30;

#[derive(Deserialize)]
pub struct Config {
    #[serde(default)]
    architectures: Head,
    #[serde(default)]
    id2label: Labels,
    vocab_size: NonZeroUsize,
    hidden_size: NonZeroUsize,
    intermediate_size: NonZeroUsize,
    num_hidden_layers: NonZeroUsize,
    num_attention_heads: NonZeroUsize,
    hidden_activation: Activation,
    classifier_activation: Activation,
    classifier_pooling: Pooling,
    norm_eps: f32,
    #[serde(default)]
    norm_bias: bool,
    max_position_embeddings: usize,
    local_attention: usize,
    /// Newer configs list `layer_types` and `rope_parameters` in place of the other three.
    layer_types: Option<Vec<Reach>>,
    rope_parameters: Option<Ropes>,
    global_attn_every_n_layers: Option<NonZeroUsize>,
    global_rope_theta: Option<f32>,
    local_rope_theta: Option<f32>,
    rope_scaling: Option<rope::Settings>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
enum Reach {
    #[serde(rename = "full_attention")]
    Full,
    #[serde(rename = "sliding_attention")]
    Nearby,
}

#[derive(Deserialize)]
struct Ropes {
    full_attention: Option<rope::Settings>,
    sliding_attention: Option<rope::Settings>,
}

impl Architecture for Config {
    fn check(&self) -> std::result::Result<(), String> {
        let even = (self.hidden_size.get()).is_multiple_of(2 * self.num_attention_heads.get());
        let listed = self.layer_types.as_ref().map(Vec::len);
        require(even, "num_attention_heads that does not divide hidden_size")?;
        require(
            listed.is_none_or(|count| count == self.num_hidden_layers.get()),
            "layer_types that does not list each layer",
        )?;
        self.rope(Reach::Full)
            .and(self.rope(Reach::Nearby))
            .map(drop)
    }

    fn task(&self) -> Task {
        self.architectures.task(self.id2label)
    }

    fn window(&self) -> usize {
        self.max_position_embeddings
    }

    fn load(&self, weights: &Weights) -> Result<Network> {
        let (width, heads) = (self.hidden_size.get(), self.num_attention_heads.get());
        let prefixed = weights.under("model");
        let bare = weights.has("final_norm.weight");
        let body = if bare { weights } else { &prefixed };
        let words = body.under("embeddings.tok_embeddings");
        let layers = (0..self.num_hidden_layers.get())
            .map(|index| self.layer(&body.under("layers").under(index), index));
        let top = (self.architectures != Head::Bare).then(|| self.top(weights));
        let network = ModernBert {
            words: Embedding::load(&words, self.vocab_size.get(), width)?,
            norm: self.norm(&body.under("embeddings.norm"))?,
            layers: layers.collect::<Result<_>>()?,
            final_norm: self.norm(&body.under("final_norm"))?,
            top: top.transpose()?,
            full_rope: self.rope(Reach::Full).map_err(Error::msg)?,
            nearby_rope: self.rope(Reach::Nearby).map_err(Error::msg)?,
            radius: self.local_attention / 2,
            activation: self.hidden_activation,
            heads,
            head_width: width / heads,
        };
        Ok(Network::Classifier(Box::new(network), self.id2label))
    }
}

impl Config {
    fn rope(&self, reach: Reach) -> std::result::Result<Rope, String> {
        let ropes = self.rope_parameters.as_ref();
        let (settings, theta) = match reach {
            Reach::Full => (
                ropes.and_then(|ropes| ropes.full_attention.as_ref()),
                self.global_rope_theta.unwrap_or(160_000.0),
            ),
            Reach::Nearby => (
                ropes.and_then(|ropes| ropes.sliding_attention.as_ref()),
                self.local_rope_theta.unwrap_or(10_000.0),
            ),
        };
        let settings = self.rope_scaling.as_ref().or(settings).cloned();
        let head_width = self.hidden_size.get() / self.num_attention_heads;
        Rope::new(&settings.unwrap_or_default(), Some(theta), head_width)
    }

    fn norm(&self, weights: &Weights) -> Result<Norm> {
        let load = if self.norm_bias {
            Norm::layer
        } else {
            Norm::unbiased
        };
        load(weights, self.hidden_size.get(), self.norm_eps)
    }

    fn layer(&self, weights: &Weights, index: usize) -> Result<Layer> {
        let (width, inner) = (self.hidden_size.get(), self.intermediate_size.get());
        let linear = |name, inputs, outputs| Linear::load(&weights.under(name), inputs, outputs);
        let period = self.global_attn_every_n_layers.map_or(3, NonZeroUsize::get);
        let attention_norm = (index > 0).then(|| self.norm(&weights.under("attn_norm")));
        Ok(Layer {
            reach: match &self.layer_types {
                Some(listed) => listed[index],
                None if index.is_multiple_of(period) => Reach::Full,
                None => Reach::Nearby,
            },
            attention_norm: attention_norm.transpose()?,
            query_key_value: linear("attn.Wqkv", width, 3 * width)?,
            output: linear("attn.Wo", width, width)?,
            feed_forward_norm: self.norm(&weights.under("mlp_norm"))?,
            up_and_gate: linear("mlp.Wi", width, 2 * inner)?,
            down: linear("mlp.Wo", inner, width)?,
        })
    }

    fn top(&self, weights: &Weights) -> Result<Top> {
        let width = self.hidden_size.get();
        Ok(Top {
            pooling: (self.architectures == Head::Sequence).then_some(self.classifier_pooling),
            dense: Linear::load(&weights.under("head.dense"), width, width)?,
            activation: self.classifier_activation,
            norm: self.norm(&weights.under("head.norm"))?,
            head: Linear::load(&weights.under("classifier"), width, self.id2label.count)?,
        })
    }
}

struct ModernBert {
    words: Embedding,
    norm: Norm,
    layers: Vec<Layer>,
    final_norm: Norm,
    top: Option<Top>,
    full_rope: Rope,
    nearby_rope: Rope,
    /// How many tokens to each side nearby attention sees.
    radius: usize,
    activation: Activation,
    heads: usize,
    head_width: usize,
}

struct Layer {
    reach: Reach,
    attention_norm: Option<Norm>,
    query_key_value: Linear,
    output: Linear,
    feed_forward_norm: Norm,
    up_and_gate: Linear,
    down: Linear,
}

struct Top {
    /// `None` for a classifier of tokens.
    pooling: Option<Pooling>,
    dense: Linear,
    activation: Activation,
    norm: Norm,
    head: Linear,
}

/// The outputs of several linear layers that are stored as one.
fn split<const N: usize>(fused: &Linear, input: &Tensor) -> Result<([Vec<f32>; N], usize)> {
    let values = fused.values(input)?;
    let width = values.len() / input.dim(0)? / N;
    let mut parts = [(); N].map(|()| Vec::with_capacity(values.len() / N));
    for (index, row) in values.chunks(width).enumerate() {
        parts[index % N].extend_from_slice(row);
    }
    Ok((parts, width))
}

impl ModernBert {
    fn attend(&self, layer: &Layer, input: &Tensor, rotations: &[Rotation]) -> Result<Tensor> {
        let ([mut queries, mut keys, values], width) = split(&layer.query_key_value, input)?;
        for rows in [&mut queries, &mut keys] {
            (rows.chunks_mut(width).zip(rotations)).for_each(|(row, turn)| turn.apply(row));
        }
        let [queries, keys, values] = [queries, keys, values].map(|rows| matrix(rows, width));
        let (queries, keys, values) = (queries?, keys?, values?);
        let tokens = rotations.len();
        let (block, radius) = match layer.reach {
            Reach::Full => (tokens, tokens),
            Reach::Nearby => (BLOCK, self.radius),
        };
        let scale = (self.head_width as f32).powf(-0.5);
        let mut attended = Vec::with_capacity(tokens * width);
        for start in (0..tokens).step_by(block) {
            let (first, count) = (start.saturating_sub(radius), block.min(tokens - start));
            let reached = tokens.min(start + count + radius) - first;
            let mut memory = Memory::new(self.heads, self.head_width);
            memory.extend(
                &keys.narrow(0, first, reached)?,
                &values.narrow(0, first, reached)?,
            )?;
            let hide_the_far = |row: usize, scores: &mut [f32]| {
                let own = start + row - first;
                scores[..own.saturating_sub(radius)].fill(UNSEEN);
                scores[reached.min(own + radius + 1)..].fill(UNSEEN);
            };
            let queries = queries.narrow(0, start, count)?;
            let part = memory.attend(&queries, Mask::None, scale, |_| hide_the_far)?;
            attended.extend_from_slice(&floats(&part)?);
        }
        matrix(attended, width)
    }

    fn run(&self, layer: &Layer, hidden: &Tensor, rotations: &[Rotation]) -> Result<Tensor> {
        let input = match &layer.attention_norm {
            Some(norm) => norm.forward(hidden)?,
            None => hidden.clone(),
        };
        let attended = self.attend(layer, &input, rotations)?;
        let hidden = layer.output.forward_onto(&attended, hidden)?;
        let input = layer.feed_forward_norm.forward(&hidden)?;
        let ([mut inner, gates], width) = split(&layer.up_and_gate, &input)?;
        self.activation.apply(&mut inner);
        (inner.iter_mut().zip(gates)).for_each(|(value, gate)| *value *= gate);
        layer.down.forward_onto(&matrix(inner, width)?, &hidden)
    }
}

impl Classifier for ModernBert {
    fn logits(&self, ids: &[u32], _segments: &[u32]) -> Result<Vec<f32>> {
        let [full, nearby] = [&self.full_rope, &self.nearby_rope].map(|r| r.at(0..ids.len()));
        let mut hidden = self.norm.forward(&self.words.look_up(ids)?)?;
        for layer in &self.layers {
            let rotations = match layer.reach {
                Reach::Full => &full,
                Reach::Nearby => &nearby,
            };
            hidden = self.run(layer, &hidden, rotations)?;
        }
        let mut hidden = self.final_norm.forward(&hidden)?;
        let Some(top) = &self.top else {
            return Ok(floats(&hidden)?.to_vec());
        };
        let width = hidden.dim(1)?;
        if let Some(pooling) = top.pooling {
            let pooled = pooling.apply(&floats(&hidden)?, width);
            hidden = matrix(pooled, width)?;
        }
        let mut inner = top.dense.values(&hidden)?;
        top.activation.apply(&mut inner);
        top.head.values(&top.norm.forward(&matrix(inner, width)?)?)
    }
}
