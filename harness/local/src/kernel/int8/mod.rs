//! Matrix products in 8-bit integers.
//!
//! Both sides are rotated and rounded (see [`round`]), and their products summed in 32 bits.
//! Those sums are exact, so every set of instructions gives the same bits.

#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod amx;
mod lanes;
mod round;
mod segment;
#[cfg(target_arch = "x86_64")]
mod spill;
mod sums;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::ops::Range;

use super::Rows;
use round::Rounded;
use segment::Segment;
use sums::{BLOCK, Kernel, Quad, Sums};

/// The columns of a panel.
pub const PANEL: usize = 64;
/// Longer rows are cut into segments, each rounded by itself. A panel then stays in the cache,
/// and a large value coarsens only its own segment.
const SEGMENT: usize = 768;

/// Whether this processor has vector instructions for these products. Without them, f32 is faster.
pub fn is_fast() -> bool {
    Kernel::best() != Kernel::Portable
}

fn segments(width: usize) -> impl Iterator<Item = Range<usize>> {
    (0..width)
        .step_by(SEGMENT)
        .map(move |first| first..width.min(first + SEGMENT))
}

/// The left side of a product.
pub struct Left(Vec<Rounded>);

impl Left {
    pub fn new(rows: Rows) -> Self {
        Self(
            segments(rows.width)
                .map(|columns| Rounded::new(rows.columns(columns)))
                .collect(),
        )
    }
}

/// The right side of a product.
pub struct Quantised {
    segments: Vec<Segment>,
    depth: usize,
}

impl Quantised {
    /// The matrix whose columns are these rows.
    pub fn transposing(rows: Rows) -> Self {
        let segment = |columns| Segment::transposing(rows.columns(columns));
        Self {
            segments: segments(rows.width).map(segment).collect(),
            depth: rows.width,
        }
    }

    /// Adds `left` times the given columns to `out`, which has one row for each of `left`.
    /// The columns start at a multiple of [`PANEL`].
    pub fn multiply_onto(&self, left: &Left, columns: Range<usize>, out: &mut [f32]) {
        self.multiply_with(Kernel::best(), left, columns, out);
    }

    /// `residual + bias + left` times the given columns, with the bits of [`Self::multiply_onto`].
    /// `bias` has a value for each of those columns.
    pub fn multiply(
        &self,
        left: &Left,
        columns: Range<usize>,
        bias: &[f32],
        residual: Option<&[f32]>,
    ) -> Vec<f32> {
        let mut out = self.segments[0].multiply(&left.0[0], columns.clone(), bias, residual);
        for (segment, left) in self.segments.iter().zip(&left.0).skip(1) {
            segment.multiply_onto(Kernel::best(), left, columns.clone(), &mut out);
        }
        out
    }

    /// The same for all columns, with a left side that is never whole in memory: `part` gives a
    /// range of its columns, which is used while it is in the cache.
    pub fn multiply_parts(
        &self,
        part: impl Fn(Range<usize>) -> Vec<f32>,
        bias: &[f32],
        residual: &[f32],
    ) -> Vec<f32> {
        let mut out = Vec::new();
        for (segment, columns) in self.segments.iter().zip(segments(self.depth)) {
            let left = Rounded::new(Rows::new(&part(columns.clone()), columns.len()));
            match columns.start {
                0 => out = segment.multiply(&left, 0..bias.len(), bias, Some(residual)),
                _ => segment.multiply_onto(Kernel::best(), &left, 0..bias.len(), &mut out),
            }
        }
        out
    }

    fn multiply_with(&self, kernel: Kernel, left: &Left, columns: Range<usize>, out: &mut [f32]) {
        for (segment, left) in self.segments.iter().zip(&left.0) {
            segment.multiply_onto(kernel, left, columns.clone(), out);
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::kernel::{F32Lane, Packed};

    fn noise(count: usize, seed: u64) -> Vec<f32> {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        (0..count).map(|_| random.random::<f32>() - 0.5).collect()
    }

    fn product(kernel: Kernel, left: Rows, right: Rows) -> Vec<f32> {
        let mut out = vec![0.0; left.count * right.count];
        Quantised::transposing(right).multiply_with(
            kernel,
            &Left::new(left),
            0..right.count,
            &mut out,
        );
        out
    }

    #[test]
    fn each_kernel_gives_the_portable_kernels_bits_for_any_shape() {
        for (m, k, n) in (1..15)
            .chain([47, 48, 49, 101])
            .map(|m| (m, 123 * m % 1000, 9 * m))
        {
            let (left, right) = (noise(m * k, 1), noise(n * k, 2));
            let (left, right) = (Rows::new(&left, k), Rows::new(&right, k));
            let expected = product(Kernel::Portable, left, right);
            for kernel in Kernel::available() {
                assert_eq!(product(kernel, left, right), expected, "{kernel:?}, {m}");
            }
        }
    }

    #[test]
    fn an_outlier_does_not_drown_the_rest_of_its_row() {
        let (m, k, n) = (8, 768, 70);
        let (mut left, mut right) = (noise(m * k, 1), noise(n * k, 2));
        // Rounded as it stands, such a row would have a step of 0.16 and an error of 16%.
        left.chunks_mut(k).for_each(|row| row[5] = 20.0);
        right.chunks_mut(k).for_each(|row| row[5] = 0.0);
        let (left, right) = (Rows::new(&left, k), Rows::new(&right, k));
        let exact = Packed::<F32Lane>::transposing(right).multiply(left, 0..n);
        let rounded = product(Kernel::best(), left, right);
        let error = exact.iter().zip(rounded).map(|(a, b)| (a - b).powi(2));
        let share = error.sum::<f32>() / exact.iter().map(|a| a * a).sum::<f32>();
        assert!(share.sqrt() < 0.04, "{}", share.sqrt());
    }

    #[test]
    fn rounding_keeps_zeros_and_does_not_hide_a_nan() {
        let left = [0.0, 0.0, 1.0, f32::NAN, f32::INFINITY, 1.0];
        let out = product(Kernel::best(), Rows::new(&left, 2), Rows::new(&[1.0; 2], 2));
        assert!(out[0] == 0.0 && !out[1].is_finite() && !out[2].is_finite());
    }
}
