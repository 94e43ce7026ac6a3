//! DeBERTa-v2 and v3, as a classifier of pairs of texts.

use std::num::NonZeroUsize;

use candle_core::{Module, Result, Tensor};
use ragtrial_models::Task;
use serde::Deserialize;

use super::{Architecture, Classifier, Labels, Network, require};
use crate::kernel::vector::Activation;
use crate::kernel::{LANE, Packed, Rows};
use crate::layer::{Embedding, FeedForward, Linear, Mask, Memory, Norm, Weights, floats, matrix};

#[derive(Deserialize)]
pub struct Config {
    vocab_size: NonZeroUsize,
    hidden_size: NonZeroUsize,
    embedding_size: Option<NonZeroUsize>,
    intermediate_size: NonZeroUsize,
    num_hidden_layers: NonZeroUsize,
    num_attention_heads: NonZeroUsize,
    hidden_act: Activation,
    pooler_hidden_act: Activation,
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
        require(self.share_att_key, "share_att_key: false")?;
        require(
            self.position_biased_input == Some(false),
            "position_biased_input",
        )?;
        require(self.buckets() >= 2, "attention without position_buckets")?;
        require(self.conv_kernel_size == 0, "conv_kernel_size")?;
        require(even, "num_attention_heads that does not divide hidden_size")?;
        require(!projected, "embedding_size other than hidden_size")
    }

    fn task(&self) -> Task {
        Task::Classify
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
        let layers = (0..self.num_hidden_layers.get())
            .map(|index| self.layer(&encoder.under(format!("layer.{index}")), &positions));
        let segments = (self.type_vocab_size > 0)
            .then(|| table("token_type_embeddings", self.type_vocab_size));
        let window = self.window() as isize;
        let network = Deberta {
            words: table("word_embeddings", self.vocab_size.get())?,
            segments: segments.transpose()?,
            norm: self.norm(&embeddings)?,
            layers: layers.collect::<Result<_>>()?,
            pooler: Linear::load(&weights.under("pooler.dense"), width, width)?,
            pooler_activation: self.pooler_hidden_act,
            head: Linear::load(&weights.under("classifier"), width, self.id2label.count)?,
            buckets: (1 - window..window).rev().map(|d| self.bucket(d)).collect(),
            heads,
            head_width: width / heads,
        };
        Ok(Network::Classifier(Box::new(network), self.id2label))
    }
}

impl Config {
    fn buckets(&self) -> isize {
        self.position_buckets.unwrap_or(0)
    }

    /// The position embedding of a query `distance` after its key: exact when near, then
    /// logarithmic.
    fn bucket(&self, distance: isize) -> usize {
        let (buckets, exact) = (self.buckets(), self.buckets() / 2);
        let farthest = self.max_relative_positions.filter(|&limit| limit > 0);
        let farthest = farthest.unwrap_or(self.window() as isize);
        let mut size = distance.abs();
        if size > exact {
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

    fn layer(&self, weights: &Weights, positions: &Tensor) -> Result<Layer> {
        let (width, inner) = (self.hidden_size.get(), self.intermediate_size.get());
        let heads = self.num_attention_heads.get();
        let linear = |name, inputs, outputs| Linear::load(&weights.under(name), inputs, outputs);
        let query = linear("attention.self.query_proj", width, width)?;
        let key = linear("attention.self.key_proj", width, width)?;
        let by_head = |projection: &Linear| -> Result<Vec<Packed>> {
            let values = projection.values(positions)?;
            let rows = Rows::new(&values, width);
            let pack = |head| Packed::transposing(rows.head(head, width / heads));
            Ok((0..heads).map(pack).collect())
        };
        Ok(Layer {
            position_queries: by_head(&query)?,
            position_keys: by_head(&key)?,
            query,
            key,
            value: linear("attention.self.value_proj", width, width)?,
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
    words: Embedding,
    segments: Option<Embedding>,
    norm: Norm,
    layers: Vec<Layer>,
    pooler: Linear,
    pooler_activation: Activation,
    head: Linear,
    /// The position embedding for each distance, from the greatest down; 0 is in the middle.
    buckets: Vec<usize>,
    heads: usize,
    head_width: usize,
}

struct Layer {
    query: Linear,
    key: Linear,
    value: Linear,
    /// The position embeddings as each head's queries and keys. No input changes them.
    position_queries: Vec<Packed>,
    position_keys: Vec<Packed>,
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
        let (queries, keys) = (layer.query.forward(&front)?, layer.key.forward(hidden)?);
        let mut memory = Memory::new(self.heads, self.head_width);
        memory.extend(&keys, &layer.value.forward(hidden)?)?;

        // A short input reaches few of the position embeddings.
        let middle = self.buckets.len() / 2;
        let first = self.buckets[middle + tokens - 1] / LANE * LANE;
        let reached = first..self.buckets[middle + 1 - kept] + 1;
        let (query_values, key_values) = (floats(&queries)?, floats(&keys)?);
        let (query_rows, key_rows) = (
            Rows::new(&query_values, width),
            Rows::new(&key_values, width),
        );
        let scale = (3.0 * self.head_width as f32).powf(-0.5);
        let attended = memory.attend(&queries, Mask::None, scale, |head| {
            let of_queries = layer.position_keys[head]
                .multiply(query_rows.head(head, self.head_width), reached.clone());
            let of_keys = layer.position_queries[head]
                .multiply(key_rows.head(head, self.head_width), reached.clone());
            let stride = reached.len();
            move |row, scores: &mut [f32]| {
                let of_query = &of_queries[row * stride..][..stride];
                let keys = of_keys
                    .chunks_exact(stride)
                    .zip(&self.buckets[middle - row..]);
                for (score, (of_key, bucket)) in scores.iter_mut().zip(keys) {
                    *score += of_query[bucket - first] + of_key[bucket - first];
                }
            }
        })?;

        let hidden = layer.output.forward_onto(&attended, &front)?;
        let hidden = layer.attention_norm.forward(&hidden)?;
        let hidden = layer.feed_forward.forward_onto(&hidden, &hidden)?;
        layer.feed_forward_norm.forward(&hidden)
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
            let kept = if index + 1 == self.layers.len() {
                1
            } else {
                ids.len()
            };
            hidden = self.run(layer, &hidden, kept)?;
        }
        let mut pooled = self.pooler.values(&hidden)?;
        self.pooler_activation.apply(&mut pooled);
        self.head.values(&matrix(pooled, hidden.dim(1)?)?)
    }
}
