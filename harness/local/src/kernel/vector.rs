//! Element-wise work, written without branches or library calls so that it vectorises.

use super::vectorised;

#[inline(always)]
pub fn add(values: &mut [f32], others: &[f32]) {
    for (value, other) in values.iter_mut().zip(others) {
        *value += other;
    }
}

/// `e^x` to a relative error of 3e-7; `x` is held within the range of normal floats.
#[inline(always)]
fn exp(x: f32) -> f32 {
    // Adding 1.5 * 2^23 rounds to an integer and leaves it in the low bits.
    const ROUND: f32 = 12_582_912.0;
    let x = x.clamp(-87.0, 87.0);
    let shifted = x * std::f32::consts::LOG2_E + ROUND;
    let n = shifted - ROUND;
    // ln 2 in two parts, the first exact in few bits.
    let r = x - n * (355.0 / 512.0) + n * 2.121_944_4e-4;
    let tail = 1.0 / 24.0 + r * (1.0 / 120.0 + r * (1.0 / 720.0));
    let series = 1.0 + r * (1.0 + r * (0.5 + r * (1.0 / 6.0 + r * tail)));
    series * f32::from_bits(shifted.to_bits().wrapping_add(127) << 23)
}

/// `e^x`, but 0 where it is too small to matter: products of such values would be subnormal,
/// which many processors compute a hundred times more slowly.
#[inline(always)]
fn decay(x: f32) -> f32 {
    let value = exp(x);
    if x < -40.0 { 0.0 } else { value }
}

/// Folds in 16 independent strands, which a compiler may not do to floats by itself.
#[inline(always)]
fn strands(values: &[f32], start: f32, step: impl Fn(f32, f32) -> f32) -> [f32; 16] {
    let mut strands = [start; 16];
    let (chunks, rest) = values.as_chunks::<16>();
    for chunk in chunks {
        for i in 0..16 {
            strands[i] = step(strands[i], chunk[i]);
        }
    }
    for (strand, &value) in strands.iter_mut().zip(rest) {
        *strand = step(*strand, value);
    }
    strands
}

#[inline(always)]
fn sum(values: &[f32], term: impl Fn(f32) -> f32) -> f32 {
    strands(values, 0.0, |sum, x| sum + term(x)).iter().sum()
}

#[inline(always)]
fn map(values: &mut [f32], function: impl Fn(f32) -> f32) {
    for value in values {
        *value = function(*value);
    }
}

/// The softmax of `scale * values`, for a positive scale.
pub fn softmax(values: &mut [f32], scale: f32) {
    vectorised(
        #[inline(always)]
        || {
            let larger = |a: f32, b: f32| if a > b { a } else { b };
            let max = strands(values, f32::MIN, larger);
            let max = max.into_iter().fold(f32::MIN, larger);
            map(
                values,
                #[inline(always)]
                |x| decay((x - max) * scale),
            );
            let inverse = 1.0 / sum(values, |x| x);
            map(values, |x| x * inverse);
        },
    );
}

/// Layer normalisation when there is a bias; without one, root-mean-square normalisation.
pub fn normalise(row: &mut [f32], weight: &[f32], bias: Option<&[f32]>, epsilon: f32) {
    vectorised(
        #[inline(always)]
        || {
            let count = row.len() as f32;
            let mean = match bias {
                Some(_) => sum(row, |x| x) / count,
                None => 0.0,
            };
            let variance = sum(row, |x| (x - mean) * (x - mean)) / count;
            let inverse = 1.0 / (variance + epsilon).sqrt();
            for (value, weight) in row.iter_mut().zip(weight) {
                *value = (*value - mean) * inverse * weight;
            }
            add(row, bias.unwrap_or_default());
        },
    );
}

/// An activation function, under the names that `config.json` gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Activation {
    Relu,
    Gelu,
    #[serde(alias = "gelu_pytorch_tanh")]
    GeluNew,
    #[serde(alias = "swish")]
    Silu,
}

impl Activation {
    pub fn apply(self, values: &mut [f32]) {
        vectorised(
            #[inline(always)]
            || match self {
                Self::Relu => map(values, |x| if x < 0.0 { 0.0 } else { x }),
                Self::Gelu => map(values, gelu),
                Self::GeluNew => map(values, gelu_tanh),
                Self::Silu => map(values, silu),
            },
        );
    }
}

#[inline(always)]
fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + exp((-x).clamp(-40.0, 40.0)))
}

#[inline(always)]
fn silu(x: f32) -> f32 {
    x * sigmoid(x)
}

#[inline(always)]
fn gelu_tanh(x: f32) -> f32 {
    x * sigmoid(1.595_769_2 * (x + 0.044_715 * x * x * x))
}

/// Through formula 7.1.26 of Abramowitz and Stegun, whose erf is within 1.5e-7.
#[inline(always)]
fn gelu(x: f32) -> f32 {
    let z = x.abs() * std::f32::consts::FRAC_1_SQRT_2;
    let t = 1.0 / (1.0 + 0.327_591_1 * z);
    let tail = 1.421_413_8 + t * (-1.453_152_1 + t * 1.061_405_4);
    let half_erfc = 0.5 * t * (0.254_829_6 + t * (-0.284_496_72 + t * tail)) * decay(-z * z);
    x * if x < 0.0 { half_erfc } else { 1.0 - half_erfc }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exp_agrees_with_the_standard_library() {
        for x in (-8000..8000).map(|i| i as f32 / 100.0) {
            assert!((exp(x) / x.exp() - 1.0).abs() < 5e-7, "{x}");
        }
    }

    #[test]
    fn gelu_is_x_times_the_normal_distribution_function() {
        for (x, table) in [(-2.0, 0.022_750_13), (0.5, 0.691_462_5), (1.0, 0.841_344_8)] {
            assert!((gelu(x) - x * table).abs() < 1e-6, "{x}");
        }
    }

    #[test]
    fn softmax_does_not_hide_a_nan() {
        let mut values = [1.0, f32::NAN, 2.0];
        softmax(&mut values, 1.0);
        assert!(values.iter().all(|value| value.is_nan()));
    }
}
