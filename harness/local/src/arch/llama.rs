//! Llama and its close relatives: SmolLM2, Mistral and Qwen2.

use std::num::NonZeroUsize;

use candle_core::{Error, Module, Result, Tensor};
use ragtrial_models::Task;
use serde::Deserialize;

use super::rope::{self, Rope, Rotation};
use super::{Architecture, Context, Generator, Network, require};
use crate::kernel::vector::Activation;
use crate::layer::{Embedding, FeedForward, Linear, Mask, Memory, Norm, Weights, matrix, no_bias};

#[derive(Deserialize)]
pub struct Config {
    vocab_size: NonZeroUsize,
    hidden_size: NonZeroUsize,
    intermediate_size: NonZeroUsize,
    num_hidden_layers: NonZeroUsize,
    num_attention_heads: NonZeroUsize,
    num_key_value_heads: Option<NonZeroUsize>,
    head_dim: Option<usize>,
    hidden_act: Activation,
    rms_norm_eps: f32,
    max_position_embeddings: usize,
    sliding_window: Option<usize>,
    use_sliding_window: Option<bool>,
    rope_theta: Option<f32>,
    rope_scaling: Option<rope::Settings>,
    rope_parameters: Option<rope::Settings>,
    #[serde(default)]
    tie_word_embeddings: bool,
}

impl Architecture for Config {
    fn check(&self) -> std::result::Result<(), String> {
        let (heads, width) = (self.num_attention_heads.get(), self.head_width());
        let grouped = heads.is_multiple_of(self.memory_heads());
        require(
            grouped,
            "num_key_value_heads that does not divide the heads",
        )?;
        require(width > 0 && width.is_multiple_of(2), "an odd head size")?;
        self.rope().map(drop)
    }

    fn task(&self) -> Task {
        Task::Generate
    }

    /// Within its width, sliding attention is plain attention.
    fn window(&self) -> usize {
        match self.sliding_window {
            Some(width) if self.use_sliding_window != Some(false) => {
                width.min(self.max_position_embeddings)
            }
            _ => self.max_position_embeddings,
        }
    }

    fn continues_prompt(&self) -> bool {
        true
    }

    fn load(&self, weights: &Weights) -> Result<Network> {
        let (words, width) = (self.vocab_size.get(), self.hidden_size.get());
        let embedding = weights.under("model.embed_tokens");
        let own_head = weights.under("lm_head");
        let head = if self.tie_word_embeddings {
            &embedding
        } else {
            &own_head
        };
        let layers = (0..self.num_hidden_layers.get())
            .map(|index| self.layer(&weights.under(format!("model.layers.{index}"))));
        Ok(Network::Generator(Box::new(Llama {
            embedding: Embedding::load(&embedding, words, width)?,
            layers: layers.collect::<Result<_>>()?,
            norm: Norm::rms(&weights.under("model.norm"), width, self.rms_norm_eps)?,
            head: Linear::load(head, width, words)?,
            rope: self.rope().map_err(Error::Msg)?,
            scale: (self.head_width() as f32).powf(-0.5),
            empty: Memory::new(self.memory_heads(), self.head_width()),
        })))
    }
}

impl Config {
    fn head_width(&self) -> usize {
        (self.head_dim).unwrap_or(self.hidden_size.get() / self.num_attention_heads)
    }

    fn memory_heads(&self) -> usize {
        (self.num_key_value_heads.unwrap_or(self.num_attention_heads)).get()
    }

    fn rope(&self) -> std::result::Result<Rope, String> {
        let settings = self.rope_scaling.clone().or(self.rope_parameters.clone());
        Rope::new(
            &settings.unwrap_or_default(),
            self.rope_theta,
            self.head_width(),
        )
    }

    fn layer(&self, weights: &Weights) -> Result<Layer> {
        let (width, inner) = (self.hidden_size.get(), self.intermediate_size.get());
        let queries = self.num_attention_heads.get() * self.head_width();
        let keys = self.memory_heads() * self.head_width();
        let norm = |name| Norm::rms(&weights.under(name), width, self.rms_norm_eps);
        let linear = |name, inputs, outputs| Linear::load(&weights.under(name), inputs, outputs);
        Ok(Layer {
            attention_norm: norm("input_layernorm")?,
            query: linear("self_attn.q_proj", width, queries)?,
            key: linear("self_attn.k_proj", width, keys)?,
            value: linear("self_attn.v_proj", width, keys)?,
            output: linear("self_attn.o_proj", queries, width)?,
            feed_forward_norm: norm("post_attention_layernorm")?,
            feed_forward: FeedForward {
                // Llama's "gate" is the side that is activated.
                up: linear("mlp.gate_proj", width, inner)?,
                activation: self.hidden_act,
                gate: Some(linear("mlp.up_proj", width, inner)?),
                down: linear("mlp.down_proj", inner, width)?,
            },
        })
    }
}

struct Llama {
    embedding: Embedding,
    layers: Vec<Layer>,
    norm: Norm,
    head: Linear,
    rope: Rope,
    scale: f32,
    empty: Memory,
}

struct Layer {
    attention_norm: Norm,
    query: Linear,
    key: Linear,
    value: Linear,
    output: Linear,
    feed_forward_norm: Norm,
    feed_forward: FeedForward,
}

fn rotated(projection: &Linear, input: &Tensor, rotations: &[Rotation]) -> Result<Tensor> {
    let mut values = projection.values(input)?;
    let width = values.len() / rotations.len();
    for (row, rotation) in values.chunks_mut(width).zip(rotations) {
        rotation.apply(row);
    }
    matrix(values, width)
}

impl Llama {
    fn read(&self, ids: &[u32], past: &mut [Memory]) -> Result<Vec<f32>> {
        let first = past[0].tokens();
        let rotations = self.rope.at(first..first + ids.len());
        let mut hidden = self.embedding.look_up(ids)?;
        for (index, (layer, past)) in self.layers.iter().zip(past).enumerate() {
            let input = layer.attention_norm.forward(&hidden)?;
            let keys = rotated(&layer.key, &input, &rotations)?;
            past.extend(&keys, &layer.value.forward(&input)?)?;
            // Of the last layer's output, only the last position is ever read.
            let kept = if index + 1 == self.layers.len() {
                1
            } else {
                ids.len()
            };
            let skipped = ids.len() - kept;
            let input = input.narrow(0, skipped, kept)?;
            let queries = rotated(&layer.query, &input, &rotations[skipped..])?;
            let attended = past.attend(&queries, Mask::Causal, self.scale, no_bias)?;
            hidden = (layer.output).forward_onto(&attended, &hidden.narrow(0, skipped, kept)?)?;
            let input = layer.feed_forward_norm.forward(&hidden)?;
            hidden = layer.feed_forward.forward_onto(&input, &hidden)?;
        }
        self.head.values(&self.norm.forward(&hidden)?)
    }
}

impl Generator for Llama {
    fn read_prompt(&self, ids: &[u32]) -> Result<Context> {
        let mut past = vec![self.empty.clone(); self.layers.len()];
        Ok(Context {
            logits: self.read(ids, &mut past)?,
            past,
            encoded: Default::default(),
        })
    }

    fn read_token(&self, context: &mut Context, id: u32) -> Result<()> {
        context.logits = self.read(&[id], &mut context.past)?;
        Ok(())
    }
}
