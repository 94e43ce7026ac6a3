//! The one linear layer, where nearly all the time goes.

use std::cell::LazyCell;
use std::ops::Range;

use candle_core::{DType, Module, Result, Tensor, bail};
use rayon::prelude::*;

use super::{Arithmetic, Weights, floats, matrix};
use crate::cores;
use crate::kernel::int8::{Left, PANEL, Quantised};
use crate::kernel::vector::Activation;
use crate::kernel::{Bf16Lane, F32Lane, Packed, Rows, TILE_ROWS, vector};

pub struct Linear {
    weight: Format,
    /// Zeros if it has none.
    bias: Vec<f32>,
    inputs: usize,
    outputs: usize,
}

/// How the weights are stored.
enum Format {
    F32(Packed<F32Lane>),
    Bf16(Packed<Bf16Lane>),
    Int8(Quantised),
    /// On a GPU, as `(outputs, inputs)`. Each input goes there, and its product comes back.
    Device(Tensor),
}

impl Linear {
    /// Loads `weight`, and `bias` if there is one.
    pub fn load(weights: &Weights, inputs: usize, outputs: usize) -> Result<Self> {
        let stored = weights.stored("weight", &[outputs, inputs])?;
        let bias = (weights.has("bias")).then(|| weights.values("bias", &[outputs]));
        Self::new(weights, &stored, bias.transpose()?)
    }

    /// From an `(outputs, inputs)` matrix that was made of some of `weights`.
    pub fn new(weights: &Weights, stored: &Tensor, bias: Option<Vec<f32>>) -> Result<Self> {
        Self::with(&weights.arithmetic, stored, bias)
    }

    fn with(arithmetic: &Arithmetic, stored: &Tensor, bias: Option<Vec<f32>>) -> Result<Self> {
        let (outputs, inputs) = stored.dims2()?;
        let widened = stored.to_dtype(DType::F32)?;
        let values = floats(&widened)?;
        let rows = Rows::new(&values, inputs);
        let weight = match (arithmetic, stored.dtype()) {
            (Arithmetic::On(device), _) => Format::Device(widened.to_device(device)?),
            // A narrow layer, such as a classifier's last, would gain nothing by being rounded.
            (Arithmetic::Int8, _) if outputs >= PANEL => Format::Int8(Quantised::transposing(rows)),
            (_, DType::BF16) => Format::Bf16(Packed::transposing(rows)),
            _ => Format::F32(Packed::transposing(rows)),
        };
        Ok(Self {
            weight,
            bias: bias.unwrap_or_else(|| vec![0.0; outputs]),
            inputs,
            outputs,
        })
    }

    /// `residual + self(input)`, in one pass.
    pub fn forward_onto(&self, input: &Tensor, residual: &Tensor) -> Result<Tensor> {
        matrix(self.values_onto(input, Some(residual))?, self.outputs)
    }

    /// The output's values, for a caller that goes on to change them in place.
    pub fn values(&self, input: &Tensor) -> Result<Vec<f32>> {
        self.values_onto(input, None)
    }

    pub fn values_onto(&self, input: &Tensor, residual: Option<&Tensor>) -> Result<Vec<f32>> {
        let (count, width) = input.dims2()?;
        if width != self.inputs || residual.is_some_and(|r| r.dims() != [count, self.outputs]) {
            bail!("a linear layer got an input of the wrong shape");
        }
        let residual = residual.map(floats).transpose()?;
        if let Some(weight) = self.unsplit_int8(count) {
            let left = Left::new(Rows::new(&floats(input)?, width));
            return Ok(weight.multiply(&left, 0..self.outputs, &self.bias, residual.as_deref()));
        }
        let mut out = self.bias.repeat(count);
        vector::add(&mut out, residual.as_deref().unwrap_or_default());
        self.add_product(input, out)
    }

    /// The outputs of several layers for one input, which is rounded only once.
    pub fn each<const N: usize>(layers: [&Self; N], input: &Tensor) -> Result<[Result<Tensor>; N]> {
        let ((count, width), values) = (input.dims2()?, floats(input)?);
        let left = LazyCell::new(|| Left::new(Rows::new(&values, width)));
        Ok(layers.map(|layer| match layer.unsplit_int8(count) {
            Some(weight) if width == layer.inputs => matrix(
                weight.multiply(&left, 0..layer.outputs, &layer.bias, None),
                layer.outputs,
            ),
            _ => layer.forward(input),
        }))
    }

    /// `residual + self(activation(up(input)))`, with the same bits as step by step, if the inner
    /// values can be made and used a part at a time.
    pub fn fused(
        &self,
        up: &Self,
        activation: Activation,
        input: &Tensor,
        residual: &Tensor,
    ) -> Result<Option<Vec<f32>>> {
        let (count, width) = input.dims2()?;
        let fits = (width, up.outputs) == (up.inputs, self.inputs)
            && residual.dims() == [count, self.outputs];
        let (Some(first), Some(second), true) =
            (up.unsplit_int8(count), self.unsplit_int8(count), fits)
        else {
            return Ok(None);
        };
        let left = Left::new(Rows::new(&floats(input)?, width));
        let inner = |columns: Range<usize>| {
            let mut inner = first.multiply(&left, columns.clone(), &up.bias[columns], None);
            activation.apply(&mut inner);
            inner
        };
        Ok(Some(second.multiply_parts(
            inner,
            &self.bias,
            &floats(residual)?,
        )))
    }

    /// The weights, if they are rounded and one core is to multiply them by so many rows.
    fn unsplit_int8(&self, count: usize) -> Option<&Quantised> {
        match &self.weight {
            Format::Int8(weight) if self.parts(count) == 1 => Some(weight),
            _ => None,
        }
    }

    /// Reading a weight from memory takes as long as multiplying it by several rows.
    fn parts(&self, count: usize) -> usize {
        cores::parts(count.max(TILE_ROWS) * self.inputs * self.outputs)
    }

    fn add_product(&self, input: &Tensor, mut out: Vec<f32>) -> Result<Vec<f32>> {
        let (count, width) = input.dims2()?;
        if let Format::Device(weight) = &self.weight {
            let product = input.to_device(weight.device())?.matmul(&weight.t()?)?;
            vector::add(&mut out, &product.flatten_all()?.to_vec1()?);
            return Ok(out);
        }
        let input = floats(input)?;
        let input = Rows::new(&input, width);
        let parts = self.parts(count);
        if parts == 1 {
            self.multiply_onto(input, 0..self.outputs, &mut out);
        } else if count == 1 {
            let step = self.outputs.div_ceil(parts).next_multiple_of(PANEL);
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
            Format::Int8(weight) => weight.multiply_onto(&Left::new(input), columns, out),
            Format::Device(_) => unreachable!("a device's products are not split"),
        }
    }
}

impl Module for Linear {
    fn forward(&self, input: &Tensor) -> Result<Tensor> {
        matrix(self.values(input)?, self.outputs)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn noise(rows: usize, width: usize) -> Tensor {
        matrix(
            (0..rows * width).map(|i| ((i * i) as f32).sin()).collect(),
            width,
        )
        .unwrap()
    }

    fn layer(arithmetic: Arithmetic, inputs: usize, outputs: usize) -> Linear {
        let bias = (0..outputs).map(|i| i as f32 / 64.0).collect();
        Linear::with(&arithmetic, &noise(outputs, inputs), Some(bias)).unwrap()
    }

    #[test]
    fn a_rounded_row_has_the_same_bits_alone_fused_or_step_by_step() -> Result<()> {
        let (up, down) = (
            layer(Arithmetic::Int8, 70, 900),
            layer(Arithmetic::Int8, 900, 70),
        );
        let input = noise(14, 70);
        let fused = down.fused(&up, Activation::Gelu, &input, &input)?.unwrap();
        for (index, expected) in fused.chunks(70).enumerate() {
            let row = input.narrow(0, index, 1)?;
            let mut inner = up.add_product(&row, up.bias.clone())?;
            Activation::Gelu.apply(&mut inner);
            let mut start = down.bias.clone();
            vector::add(&mut start, &floats(&row)?);
            let inner = matrix(inner, 900)?;
            assert_eq!(down.add_product(&inner, start)?, expected);
            assert_eq!(down.values_onto(&inner, Some(&row))?, expected);
        }
        Ok(())
    }

    /// The code that a GPU runs, on candle's CPU.
    #[test]
    fn a_product_on_a_device_equals_the_kernels() -> Result<()> {
        let (input, residual) = (noise(9, 50).narrow(0, 2, 7)?, noise(7, 70));
        let output = |arithmetic| layer(arithmetic, 50, 70).values_onto(&input, Some(&residual));
        let on_device = output(Arithmetic::On(candle_core::Device::Cpu))?;
        let mut gaps = on_device
            .iter()
            .zip(output(Arithmetic::F32)?)
            .map(|(a, b)| a - b);
        assert!(gaps.all(|gap| gap.abs() < 1e-4));
        Ok(())
    }
}
