//! The f32 product with AVX-512: a few rows times up to four panels at once.
//!
//! Each output is summed in the order of [`super::tile`], so the bits are those of AVX2.

#![allow(unsafe_code, reason = "vector intrinsics, chosen at run time")]

use std::arch::x86_64::*;

use super::Rows;
use super::tile::{LANE, Lane, TILE_ROWS};

/// Six rows of sums then fill 24 of the 32 registers.
const PANELS: usize = 4;

/// Adds `left` times the first `columns` of `panels` to `out`, which has one row for each of
/// `left`. Does nothing, and says so, on a processor without the instructions.
pub fn multiply_onto<L: Lane>(
    left: Rows,
    panels: &[Vec<L>],
    columns: usize,
    out: &mut [f32],
) -> bool {
    if !super::has_avx512() {
        return false;
    }
    let groups = panels[..columns.div_ceil(LANE)].chunks(PANELS);
    for (first, group) in (0..).step_by(PANELS * LANE).zip(groups) {
        let width = (columns - first).min(PANELS * LANE);
        let out = &mut out[first..];
        // SAFETY: the processor has AVX-512.
        unsafe {
            match group.len() {
                1 => strip::<L, 1>(left, group, out, columns, width),
                2 => strip::<L, 2>(left, group, out, columns, width),
                3 => strip::<L, 3>(left, group, out, columns, width),
                _ => strip::<L, PANELS>(left, group, out, columns, width),
            }
        }
    }
    true
}

#[target_feature(enable = "avx512f")]
fn strip<L: Lane, const P: usize>(
    left: Rows,
    panels: &[Vec<L>],
    out: &mut [f32],
    stride: usize,
    width: usize,
) {
    let panels: [&[L]; P] = std::array::from_fn(|p| &panels[p][..left.width]);
    for row in (0..left.count).step_by(TILE_ROWS) {
        let (left, out) = (left.slice(row..left.count), &mut out[row * stride..]);
        match left.count {
            1 => tile::<L, P, 1>(left, panels, out, stride, width),
            2 => tile::<L, P, 2>(left, panels, out, stride, width),
            3 => tile::<L, P, 3>(left, panels, out, stride, width),
            4 => tile::<L, P, 4>(left, panels, out, stride, width),
            5 => tile::<L, P, 5>(left, panels, out, stride, width),
            _ => tile::<L, P, TILE_ROWS>(left, panels, out, stride, width),
        }
    }
}

#[inline]
#[target_feature(enable = "avx512f")]
fn tile<L: Lane, const P: usize, const R: usize>(
    left: Rows,
    panels: [&[L]; P],
    out: &mut [f32],
    stride: usize,
    width: usize,
) {
    assert!(panels.iter().all(|panel| panel.len() == left.width));
    assert!((P - 1) * LANE < width && width <= P * LANE && (R - 1) * stride + width <= out.len());
    let mut rows = [left.row(0); R];
    for (index, row) in rows.iter_mut().enumerate() {
        *row = left.row(index);
    }
    let mut sums = [[_mm512_setzero_ps(); P]; R];
    let mut weights = [_mm512_setzero_ps(); P];
    for k in 0..left.width {
        for (weights, panel) in weights.iter_mut().zip(panels) {
            // SAFETY: this function has AVX-512, and every panel is as long as the rows.
            *weights = unsafe { panel.get_unchecked(k).load_wide() };
        }
        for (sums, row) in sums.iter_mut().zip(rows) {
            let value = _mm512_set1_ps(row[k]);
            for (sum, weights) in sums.iter_mut().zip(weights) {
                *sum = _mm512_fmadd_ps(value, weights, *sum);
            }
        }
    }
    let last = u16::MAX >> (P * LANE - width);
    for (row, sums) in sums.into_iter().enumerate() {
        for (panel, sum) in sums.into_iter().enumerate() {
            let mask = if panel + 1 == P { last } else { u16::MAX };
            // SAFETY: the mask keeps to the `width` values of this row, which lie in `out`.
            unsafe {
                let place = out.as_mut_ptr().add(row * stride + panel * LANE);
                let total = _mm512_add_ps(_mm512_maskz_loadu_ps(mask, place), sum);
                _mm512_mask_storeu_ps(place, mask, total);
            }
        }
    }
}
