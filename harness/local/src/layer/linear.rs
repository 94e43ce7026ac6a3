//! The one linear layer, where nearly all the time goes.

use std::ops::Range;

use candle_core::{DType, Module, Result, Tensor, bail};
use rayon::prelude::*;

use super::{Weights, floats, matrix};
use crate::cores;
use crate::kernel::{Bf16Lane, F32Lane, LANE, Packed, Rows, TILE_ROWS, vector};

pub struct Linear {
    weight: Format,
    bias: Option<Vec<f32>>,
    inputs: usize,
    outputs: usize,
}

/// How the weights are stored. Sums are in f32 either way.
enum Format {
    F32(Packed<F32Lane>),
    Bf16(Packed<Bf16Lane>),
}

impl Linear {
    /// Loads `weight`, and `bias` if there is one.
    pub fn load(weights: &Weights, inputs: usize, outputs: usize) -> Result<Self> {
        let stored = weights.stored("weight", &[outputs, inputs])?;
        let widened = stored.to_dtype(DType::F32)?;
        let values = floats(&widened)?;
        let rows = Rows::new(&values, inputs);
        let weight = match stored.dtype() {
            DType::BF16 => Format::Bf16(Packed::transposing(rows)),
            _ => Format::F32(Packed::transposing(rows)),
        };
        let bias = (weights.has("bias")).then(|| weights.values("bias", &[outputs]));
        Ok(Self {
            weight,
            bias: bias.transpose()?,
            inputs,
            outputs,
        })
    }

    /// `residual + self(input)`, in one pass.
    pub fn forward_onto(&self, input: &Tensor, residual: &Tensor) -> Result<Tensor> {
        let sums = self.add_product(input, floats(residual)?.to_vec())?;
        matrix(sums, self.outputs)
    }

    /// The output's values, for a caller that goes on to change them in place.
    pub fn values(&self, input: &Tensor) -> Result<Vec<f32>> {
        self.add_product(input, vec![0.0; input.dim(0)? * self.outputs])
    }

    fn add_product(&self, input: &Tensor, mut out: Vec<f32>) -> Result<Vec<f32>> {
        let (count, width) = input.dims2()?;
        if width != self.inputs || out.len() != count * self.outputs {
            bail!("a linear layer got an input of the wrong shape");
        }
        if let Some(bias) = &self.bias {
            (out.chunks_mut(self.outputs)).for_each(|row| vector::add(row, bias));
        }
        let input = floats(input)?;
        let input = Rows::new(&input, width);
        // Reading a weight from memory takes as long as multiplying it by several rows.
        let parts = cores::parts(count.max(TILE_ROWS) * self.inputs * self.outputs);
        if parts == 1 {
            self.multiply_onto(input, 0..self.outputs, &mut out);
        } else if count == 1 {
            let step = self.outputs.div_ceil(parts).next_multiple_of(LANE);
            out.par_chunks_mut(step).enumerate().for_each(|(i, out)| {
                self.multiply_onto(input, i * step..i * step + out.len(), out);
            });
        } else {
            let step = count.div_ceil(parts).next_multiple_of(TILE_ROWS);
            let chunks = out.par_chunks_mut(step * self.outputs);
            chunks.enumerate().for_each(|(i, out)| {
                let rows = i * step..count.min((i + 1) * step);
                self.multiply_onto(input.slice(rows), 0..self.outputs, out);
            });
        }
        Ok(out)
    }

    fn multiply_onto(&self, input: Rows, columns: Range<usize>, out: &mut [f32]) {
        match &self.weight {
            Format::F32(weight) => weight.multiply_onto(input, columns, out),
            Format::Bf16(weight) => weight.multiply_onto(input, columns, out),
        }
    }
}

impl Module for Linear {
    fn forward(&self, input: &Tensor) -> Result<Tensor> {
        matrix(self.values(input)?, self.outputs)
    }
}
