//! The two-layer network of a transformer block.

use candle_core::{Result, Tensor};

use super::{Linear, matrix};
use crate::kernel::vector::Activation;

/// `down(activation(up(x)) * gate(x))`, with or without the gate.
pub struct FeedForward {
    pub up: Linear,
    pub activation: Activation,
    pub gate: Option<Linear>,
    pub down: Linear,
}

impl FeedForward {
    pub fn forward_onto(&self, input: &Tensor, residual: &Tensor) -> Result<Tensor> {
        matrix(self.values_onto(input, residual)?, residual.dim(1)?)
    }

    pub fn values_onto(&self, input: &Tensor, residual: &Tensor) -> Result<Vec<f32>> {
        if self.gate.is_none()
            && let Some(output) = self
                .down
                .fused(&self.up, self.activation, input, residual)?
        {
            return Ok(output);
        }
        let mut inner = self.up.values(input)?;
        self.activation.apply(&mut inner);
        if let Some(gate) = &self.gate {
            for (value, gate) in inner.iter_mut().zip(gate.values(input)?) {
                *value *= gate;
            }
        }
        let width = inner.len() / input.dim(0)?;
        self.down
            .values_onto(&matrix(inner, width)?, Some(residual))
    }
}
