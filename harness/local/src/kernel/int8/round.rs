//! Rounds rows of floats to 8 bits.
//!
//! A transformer's rows have a few values far larger than the rest, which would leave the rest
//! few of the 255 levels. So each row is first turned by a fixed rotation (signs, then a Hadamard
//! transform) that spreads such values out. Turning both sides alike leaves their product as it is.

#![allow(unsafe_code, reason = "instructions are chosen at run time")]

#[cfg(target_arch = "x86_64")]
use std::sync::OnceLock;

use super::SEGMENT;
#[cfg(target_arch = "x86_64")]
use super::lanes;
use super::lanes::Lanes;
#[cfg(target_arch = "x86_64")]
use super::spill::Spilled;
#[cfg(target_arch = "x86_64")]
use crate::kernel;
use crate::kernel::Rows;

/// The most values that are mixed with each other.
const GROUP: usize = 256;

/// Without them, the mean of a group would gather in its first value.
const SIGNS: [f32; GROUP] = {
    let (mut signs, mut state, mut i) = ([1.0; GROUP], 1_u32, 0);
    while i < GROUP {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        if state >> 31 == 1 {
            signs[i] = -1.0;
        }
        i += 1;
    }
    signs
};

/// The length of a rounded row: kernels read up to 64 values at a time.
pub fn padded(width: usize) -> usize {
    width.next_multiple_of(64)
}

/// Rows of integers from -127 to 127, no longer than a [`SEGMENT`].
pub struct Rounded {
    /// Rows of zeros follow, up to a multiple of 16, the height of an AMX tile.
    pub values: Vec<i8>,
    pub width: usize,
    /// What 1 stands for in each row.
    pub steps: Vec<f32>,
    /// The sum of each row.
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
    pub totals: Vec<i32>,
    #[cfg(target_arch = "x86_64")]
    spilled: OnceLock<Spilled>,
}

impl Rounded {
    pub fn new(rows: Rows) -> Self {
        #[cfg(target_arch = "x86_64")]
        if kernel::has_avx512() {
            return kernel::vectorised(
                #[inline(always)]
                || {
                    // SAFETY: the processor has AVX-512.
                    unsafe { Self::with::<lanes::Avx512>(rows) }
                },
            );
        }
        #[cfg(target_arch = "x86_64")]
        if kernel::has_avx2() {
            return kernel::vectorised(
                #[inline(always)]
                || {
                    // SAFETY: the processor has AVX2 and FMA.
                    unsafe { Self::with::<lanes::Avx2>(rows) }
                },
            );
        }
        // SAFETY: an array needs no special instructions.
        unsafe { Self::with::<[f32; 16]>(rows) }
    }

    /// # Safety
    /// The processor must have the instructions of `V`.
    #[inline(always)]
    unsafe fn with<V: Lanes>(rows: Rows) -> Self {
        // SAFETY: the caller vouches for them.
        let load = |values: &[f32; 16]| unsafe { V::load(values) };
        let width = padded(rows.width);
        let group = GROUP.min(1 << width.trailing_zeros());
        let mut values = vec![0; rows.count.next_multiple_of(16) * width];
        let (mut steps, mut totals) = (
            Vec::with_capacity(rows.count),
            Vec::with_capacity(rows.count),
        );
        let mut turned = [load(&[0.0; 16]); SEGMENT / 16];
        let (turned, mut longer) = (&mut turned[..width / 16], vec![0.0; width]);
        for (mut row, out) in rows.iter().zip(values.chunks_mut(width)) {
            if row.len() < width {
                longer[..row.len()].copy_from_slice(row);
                row = &longer;
            }
            match group {
                64 => rotate::<V, 4>(row, turned, load),
                128 => rotate::<V, 8>(row, turned, load),
                _ => rotate::<V, 16>(row, turned, load),
            }
            let mut sizes = load(&[1e-20; 16]);
            for &vector in &*turned {
                sizes = sizes.larger_size(vector);
            }
            // A NaN reaches the step, and then every product.
            let largest = sizes
                .values()
                .iter()
                .fold(0, |max, size| size.to_bits().max(max));
            let step = f32::from_bits(largest) / 127.0;
            let inverse = load(&[1.0 / step; 16]);
            for (out, vector) in out.as_chunks_mut().0.iter_mut().zip(&*turned) {
                *out = vector.times(inverse).rounded();
            }
            steps.push(step / (group as f32).sqrt());
            totals.push(out.iter().map(|&value| i32::from(value)).sum());
        }
        Self {
            values,
            width,
            steps,
            totals,
            #[cfg(target_arch = "x86_64")]
            spilled: OnceLock::new(),
        }
    }

    /// Rows that are integers already, for checking a kernel.
    pub fn exactly(values: Vec<i8>, width: usize) -> Self {
        let total = |row: &[i8]| row.iter().map(|&value| i32::from(value)).sum();
        Self {
            totals: values.chunks(width).map(total).collect(),
            steps: vec![1.0; values.len() / width],
            values,
            width,
            #[cfg(target_arch = "x86_64")]
            spilled: OnceLock::new(),
        }
    }

    #[cfg(target_arch = "x86_64")]
    pub fn spilled(&self) -> &Spilled {
        (self.spilled).get_or_init(|| Spilled::new(&self.values, self.width))
    }

    pub fn row(&self, index: usize) -> &[i8] {
        &self.values[index * self.width..][..self.width]
    }
}

/// Turns each group of `N` vectors, and lengthens it by the square root of its size.
#[inline(always)]
fn rotate<V: Lanes, const N: usize>(row: &[f32], turned: &mut [V], load: impl Fn(&[f32; 16]) -> V) {
    let groups = row.as_chunks::<16>().0.as_chunks::<N>().0;
    for (values, out) in groups.iter().zip(turned.as_chunks_mut::<N>().0) {
        let mut group = [load(&[0.0; 16]); N];
        for i in 0..N {
            group[i] = load(&values[i])
                .times(load(&SIGNS.as_chunks().0[i]))
                .mixed();
        }
        between::<V, N, 1>(&mut group);
        between::<V, N, 2>(&mut group);
        between::<V, N, 4>(&mut group);
        between::<V, N, 8>(&mut group);
        *out = group;
    }
}

/// The sum and the difference of each two vectors that are `APART`.
#[inline(always)]
fn between<V: Lanes, const N: usize, const APART: usize>(group: &mut [V; N]) {
    for i in 0..N {
        if i & APART != 0 {
            let (a, b) = (group[i - APART], group[i]);
            (group[i - APART], group[i]) = (a.plus(b), a.minus(b));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_set_of_instructions_rounds_to_the_same_bits() {
        let parts = |rounded: Rounded| (rounded.values, rounded.steps, rounded.totals);
        for width in [1, 64, 100, 384, 700, SEGMENT] {
            let numbers: Vec<f32> = (0..3 * width).map(|i| (i as f32).tan()).collect();
            let rows = Rows::new(&numbers, width);
            // SAFETY: an array needs no special instructions.
            let expected = parts(unsafe { Rounded::with::<[f32; 16]>(rows) });
            assert_eq!(parts(Rounded::new(rows)), expected);
            #[cfg(target_arch = "x86_64")]
            if kernel::has_avx2() {
                // SAFETY: the processor has AVX2 and FMA.
                let rounded = unsafe { Rounded::with::<lanes::Avx2>(rows) };
                assert_eq!(parts(rounded), expected);
            }
        }
    }

    #[test]
    fn one_large_value_is_spread_evenly_over_its_group() {
        let mut row = [0.0; GROUP];
        row[37] = 16.0;
        let rounded = Rounded::new(Rows::new(&row, GROUP));
        assert!(rounded.row(0).iter().all(|value| value.abs() == 127));
        // Its length is kept: 256 values of size 1.
        assert_eq!(rounded.steps, [1.0 / 127.0]);
    }
}
