//! BERT, and the encoders that differ from it in names and positions: RoBERTa, XLM-RoBERTa,
//! DistilBERT and MPNet.

use std::num::NonZeroUsize;

use candle_core::{Module, Result, Tensor};
use ragtrial_models::Task;
use serde::Deserialize;

use super::t5::shared_bucket;
use super::{Architecture, Classifier, Head, Labels, Network, require};
use crate::kernel::vector::{self, Activation};
use crate::layer::{Embedding, FeedForward, Linear, Mask, Memory, Norm, Weights, floats, matrix};

/// MPNet has these whatever its config says.
const BUCKETS: usize = 32;
const FARTHEST: usize = 128;

/// The aliases are DistilBERT's.
#[derive(Deserialize)]
pub struct Config {
    model_type: Family,
    #[serde(default)]
    architectures: Head,
    #[serde(default)]
    id2label: Labels,
    vocab_size: NonZeroUsize,
    #[serde(alias = "dim")]
    hidden_size: NonZeroUsize,
    #[serde(alias = "hidden_dim")]
    intermediate_size: NonZeroUsize,
    #[serde(alias = "n_layers")]
    num_hidden_layers: NonZeroUsize,
    #[serde(alias = "n_heads")]
    num_attention_heads: NonZeroUsize,
    #[serde(alias = "activation")]
    hidden_act: Activation,
    layer_norm_eps: Option<f32>,
    max_position_embeddings: usize,
    position_embedding_type: Option<String>,
    type_vocab_size: Option<usize>,
    pad_token_id: Option<usize>,
    #[serde(default)]
    is_decoder: bool,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Family {
    Bert,
    #[serde(alias = "xlm-roberta")]
    Roberta,
    Distilbert,
    Mpnet,
}

/// Where a family keeps the weights of a layer.
struct Names {
    layers: &'static str,
    /// Query, key, value and output.
    attention: [&'static str; 4],
    attention_norm: &'static str,
    feed_forward: [&'static str; 2],
    feed_forward_norm: &'static str,
}

const BERT: Names = Names {
    layers: "encoder.layer",
    attention: [
        "attention.self.query",
        "attention.self.key",
        "attention.self.value",
        "attention.output.dense",
    ],
    attention_norm: "attention.output.LayerNorm",
    feed_forward: ["intermediate.dense", "output.dense"],
    feed_forward_norm: "output.LayerNorm",
};

const DISTILBERT: Names = Names {
    layers: "transformer.layer",
    attention: [
        "attention.q_lin",
        "attention.k_lin",
        "attention.v_lin",
        "attention.out_lin",
    ],
    attention_norm: "sa_layer_norm",
    feed_forward: ["ffn.lin1", "ffn.lin2"],
    feed_forward_norm: "output_layer_norm",
};

const MPNET: Names = Names {
    attention: [
        "attention.attn.q",
        "attention.attn.k",
        "attention.attn.v",
        "attention.attn.o",
    ],
    attention_norm: "attention.LayerNorm",
    ..BERT
};

impl Architecture for Config {
    fn check(&self) -> std::result::Result<(), String> {
        let positions = self.position_embedding_type.as_deref();
        let even = (self.hidden_size.get()).is_multiple_of(self.num_attention_heads.get());
        require(
            positions.is_none_or(|kind| kind == "absolute"),
            "position_embedding_type other than absolute",
        )?;
        require(!self.is_decoder, "is_decoder")?;
        require(self.window() > 0, "so few max_position_embeddings")?;
        require(even, "num_attention_heads that does not divide hidden_size")
    }

    fn task(&self) -> Task {
        self.architectures.task(self.id2label)
    }

    fn window(&self) -> usize {
        (self.max_position_embeddings).saturating_sub(self.first_position())
    }

    fn load(&self, weights: &Weights) -> Result<Network> {
        let (width, heads) = (self.hidden_size.get(), self.num_attention_heads.get());
        let (prefix, names) = match self.model_type {
            Family::Bert => ("bert", &BERT),
            Family::Roberta => ("roberta", &BERT),
            Family::Distilbert => ("distilbert", &DISTILBERT),
            Family::Mpnet => ("mpnet", &MPNET),
        };
        let prefixed = weights.under(prefix);
        let bare = weights.has("embeddings.word_embeddings.weight");
        let body = if bare { weights } else { &prefixed };
        let embeddings = body.under("embeddings");
        let table = |name, count| Embedding::load(&embeddings.under(name), count, width);
        let kinds = self.type_vocab_size.unwrap_or(2);
        let segments = matches!(self.model_type, Family::Bert | Family::Roberta)
            .then(|| table("token_type_embeddings", kinds));
        let layers = (0..self.num_hidden_layers.get())
            .map(|index| self.layer(&body.under(names.layers).under(index), names));
        let network = Bert {
            words: table("word_embeddings", self.vocab_size.get())?,
            positions: table("position_embeddings", self.max_position_embeddings)?,
            first_position: self.first_position() as u32,
            segments: segments.transpose()?,
            last_segment: kinds.saturating_sub(1) as u32,
            norm: self.norm(&embeddings.under("LayerNorm"))?,
            layers: layers.collect::<Result<_>>()?,
            position_bias: self.position_bias(body)?,
            top: self.top(weights, body)?,
            heads,
            head_width: width / heads,
        };
        Ok(Network::Classifier(Box::new(network), self.id2label))
    }
}

impl Config {
    /// RoBERTa and MPNet count positions from after the padding token's id.
    fn first_position(&self) -> usize {
        match self.model_type {
            Family::Bert | Family::Distilbert => 0,
            Family::Roberta => self.pad_token_id.unwrap_or(1).saturating_add(1),
            Family::Mpnet => 2,
        }
    }

    fn norm(&self, weights: &Weights) -> Result<Norm> {
        let epsilon = self.layer_norm_eps.unwrap_or(1e-12);
        Norm::layer(weights, self.hidden_size.get(), epsilon)
    }

    fn layer(&self, weights: &Weights, names: &Names) -> Result<Layer> {
        let (width, inner) = (self.hidden_size.get(), self.intermediate_size.get());
        let linear = |name, inputs, outputs| Linear::load(&weights.under(name), inputs, outputs);
        let [query, key, value, output] = names.attention.map(|name| linear(name, width, width));
        let [up, down] = names.feed_forward;
        Ok(Layer {
            query: query?,
            key: key?,
            value: value?,
            output: output?,
            attention_norm: self.norm(&weights.under(names.attention_norm))?,
            feed_forward: FeedForward {
                up: linear(up, width, inner)?,
                activation: self.hidden_act,
                gate: None,
                down: linear(down, inner, width)?,
            },
            feed_forward_norm: self.norm(&weights.under(names.feed_forward_norm))?,
        })
    }

    fn position_bias(&self, body: &Weights) -> Result<Vec<Vec<f32>>> {
        if self.model_type != Family::Mpnet {
            return Ok(Vec::new());
        }
        let (heads, window) = (self.num_attention_heads.get(), self.window() as isize);
        let table = body.values("encoder.relative_attention_bias.weight", &[BUCKETS, heads])?;
        // MPNet adds it after scaling the scores, and `attend` before.
        let unscale = ((self.hidden_size.get() / heads) as f32).sqrt();
        let bias = |head| {
            (1 - window..window)
                .map(|offset| shared_bucket(offset, Mask::None, BUCKETS, FARTHEST))
                .map(|bucket| table[bucket * heads + head] * unscale)
                .collect()
        };
        Ok((0..heads).map(bias).collect())
    }

    fn top(&self, weights: &Weights, body: &Weights) -> Result<Top> {
        let width = self.hidden_size.get();
        let scores = |name| Linear::load(&weights.under(name), width, self.id2label.count);
        let (pooler, squash, head): (_, fn(f32) -> f32, _) =
            match (self.architectures, self.model_type) {
                (Head::Bare, _) => return Ok(Top::Bare),
                (Head::Tokens, _) => return Ok(Top::Tokens(scores("classifier")?)),
                (_, Family::Bert) => (body.under("pooler.dense"), f32::tanh, "classifier"),
                (_, Family::Distilbert) => {
                    let relu = |x| if x < 0.0 { 0.0 } else { x };
                    (weights.under("pre_classifier"), relu, "classifier")
                }
                (_, Family::Roberta | Family::Mpnet) => {
                    let pooler = weights.under("classifier.dense");
                    (pooler, f32::tanh, "classifier.out_proj")
                }
            };
        Ok(Top::Sequence {
            pooler: Linear::load(&pooler, width, width)?,
            squash,
            head: scores(head)?,
        })
    }
}

struct Bert {
    words: Embedding,
    positions: Embedding,
    first_position: u32,
    segments: Option<Embedding>,
    last_segment: u32,
    norm: Norm,
    layers: Vec<Layer>,
    /// For each of MPNet's heads, the bias at each offset from query to key; 0 is in the middle.
    position_bias: Vec<Vec<f32>>,
    top: Top,
    heads: usize,
    head_width: usize,
}

enum Top {
    Bare,
    Tokens(Linear),
    Sequence {
        pooler: Linear,
        squash: fn(f32) -> f32,
        head: Linear,
    },
}

struct Layer {
    query: Linear,
    key: Linear,
    value: Linear,
    output: Linear,
    attention_norm: Norm,
    feed_forward: FeedForward,
    feed_forward_norm: Norm,
}

impl Bert {
    fn embed(&self, ids: &[u32], segments: &[u32]) -> Result<Tensor> {
        let positions: Vec<u32> = (self.first_position..).take(ids.len()).collect();
        let mut hidden = (self.words.look_up(ids)? + self.positions.look_up(&positions)?)?;
        if let Some(table) = &self.segments {
            let segments: Vec<u32> = segments.iter().map(|&s| s.min(self.last_segment)).collect();
            hidden = (hidden + table.look_up(&segments)?)?;
        }
        self.norm.forward(&hidden)
    }

    /// The layer's output for the first `kept` tokens.
    fn run(&self, layer: &Layer, hidden: &Tensor, kept: usize) -> Result<Tensor> {
        let front = hidden.narrow(0, 0, kept)?;
        let mut memory = Memory::new(self.heads, self.head_width);
        memory.extend(&layer.key.forward(hidden)?, &layer.value.forward(hidden)?)?;
        let scale = (self.head_width as f32).powf(-0.5);
        let attended = memory.attend(&layer.query.forward(&front)?, Mask::None, scale, |head| {
            let bias = self.position_bias.get(head);
            move |row, scores: &mut [f32]| {
                if let Some(bias) = bias {
                    vector::add(scores, &bias[bias.len() / 2 - row..]);
                }
            }
        })?;
        let hidden = layer.output.forward_onto(&attended, &front)?;
        let hidden = layer.attention_norm.forward(&hidden)?;
        let hidden = layer.feed_forward.forward_onto(&hidden, &hidden)?;
        layer.feed_forward_norm.forward(&hidden)
    }
}

impl Classifier for Bert {
    fn logits(&self, ids: &[u32], segments: &[u32]) -> Result<Vec<f32>> {
        let mut hidden = self.embed(ids, segments)?;
        for (index, layer) in self.layers.iter().enumerate() {
            // A classifier of sequences reads only the first token of the last layer.
            let kept = match self.top {
                Top::Sequence { .. } if index + 1 == self.layers.len() => 1,
                _ => ids.len(),
            };
            hidden = self.run(layer, &hidden, kept)?;
        }
        match &self.top {
            Top::Bare => Ok(floats(&hidden)?.to_vec()),
            Top::Tokens(head) => head.values(&hidden),
            Top::Sequence {
                pooler,
                squash,
                head,
            } => {
                let pooled = pooler.values(&hidden)?.into_iter().map(squash).collect();
                head.values(&matrix(pooled, hidden.dim(1)?)?)
            }
        }
    }
}
