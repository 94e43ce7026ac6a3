//! What DeBERTa had before v3: projections stored as one in v1, and a convolution in v2.

use candle_core::{Module, Result, Tensor};

use crate::kernel::vector::{self, Activation};
use crate::layer::{Linear, Norm, Weights, floats, matrix};

/// Query, key and value. `in_proj` holds the three for the first head, then for the second.
pub fn projections(attention: &Weights, heads: usize, width: usize) -> Result<[Linear; 3]> {
    let fused = attention.stored("in_proj.weight", &[3 * width, width])?;
    let fused = fused.reshape((heads, 3, width / heads, width))?;
    let part = |index, bias: Option<&str>| {
        let weight = fused.narrow(1, index, 1)?.reshape((width, width))?;
        let bias = bias.map(|name| attention.values(name, &[width]));
        Linear::new(attention, &weight, bias.transpose()?)
    };
    Ok([
        part(0, Some("q_bias"))?,
        part(1, None)?,
        part(2, Some("v_bias"))?,
    ])
}

/// Reads each token's embedding with its neighbours', and adds that to the first layer's output.
pub struct Convolution {
    taps: Linear,
    size: usize,
    activation: Activation,
    norm: Norm,
}

impl Convolution {
    pub fn load(
        weights: &Weights,
        [width, size]: [usize; 2],
        activation: Activation,
        norm: Norm,
    ) -> Result<Self> {
        let taps = weights.stored("conv.weight", &[width, width, size])?;
        let taps = taps.transpose(1, 2)?.reshape((width, size * width))?;
        let bias = weights.values("conv.bias", &[width])?;
        Ok(Self {
            taps: Linear::new(weights, &taps, Some(bias))?,
            size,
            activation,
            norm,
        })
    }

    pub fn forward_onto(&self, embedded: &Tensor, output: &Tensor) -> Result<Tensor> {
        let (tokens, width) = output.dims2()?;
        let margin = vec![0.0; self.size / 2 * width];
        let padded = [&margin[..], &floats(embedded)?[..], &margin[..]].concat();
        let around = padded.windows(self.size * width).step_by(width);
        let around = around.take(tokens).flatten().copied().collect();
        let mut sums = self.taps.values(&matrix(around, self.size * width)?)?;
        self.activation.apply(&mut sums);
        vector::add(&mut sums, &floats(output)?);
        self.norm.forward(&matrix(sums, width)?)
    }
}
