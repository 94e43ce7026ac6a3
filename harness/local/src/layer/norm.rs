//! Layer and root-mean-square normalisation.

use candle_core::{Module, Result, Tensor};

use super::{Weights, floats, matrix};
use crate::kernel::vector;

pub struct Norm {
    weight: Vec<f32>,
    bias: Option<Vec<f32>>,
    epsilon: f32,
}

impl Norm {
    pub fn rms(weights: &Weights, width: usize, epsilon: f32) -> Result<Self> {
        Ok(Self {
            weight: weights.values("weight", &[width])?,
            bias: None,
            epsilon,
        })
    }

    /// Layer normalisation that was trained without a bias.
    pub fn unbiased(weights: &Weights, width: usize, epsilon: f32) -> Result<Self> {
        Ok(Self {
            bias: Some(vec![0.0; width]),
            ..Self::rms(weights, width, epsilon)?
        })
    }

    pub fn layer(weights: &Weights, width: usize, epsilon: f32) -> Result<Self> {
        Ok(Self {
            bias: Some(weights.values("bias", &[width])?),
            ..Self::rms(weights, width, epsilon)?
        })
    }

    pub fn in_place(&self, mut values: Vec<f32>) -> Result<Tensor> {
        for row in values.chunks_mut(self.weight.len()) {
            vector::normalise(row, &self.weight, self.bias.as_deref(), self.epsilon);
        }
        matrix(values, self.weight.len())
    }
}

impl Module for Norm {
    fn forward(&self, input: &Tensor) -> Result<Tensor> {
        self.in_place(floats(input)?.to_vec())
    }
}
