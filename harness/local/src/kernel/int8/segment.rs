//! A segment's weights, and the step from integer sums back to floats.

use std::mem::MaybeUninit;
use std::ops::Range;

use super::round::{Rounded, padded};
use super::{BLOCK, Kernel, PANEL, Quad, Sums};
use crate::kernel::{Rows, prefetch, vectorised};

pub struct Segment {
    /// One panel after another.
    quads: Vec<Quad>,
    /// What 1 stands for in each column of each panel.
    steps: Vec<[f32; PANEL]>,
}

impl Segment {
    pub fn transposing(rows: Rows) -> Self {
        let (panels, depth) = (rows.count.div_ceil(PANEL), padded(rows.width) / 4);
        let mut quads = vec![Quad::ZERO; panels * depth];
        let mut steps = vec![[0.0; PANEL]; panels];
        for (index, panel) in quads.chunks_mut(depth).enumerate() {
            let columns = index * PANEL..rows.count.min((index + 1) * PANEL);
            let rounded = Rounded::new(rows.slice(columns));
            for (column, &step) in rounded.steps.iter().enumerate() {
                steps[index][column] = step;
                for (quad, &four) in panel.iter_mut().zip(rounded.row(column).as_chunks().0) {
                    quad.set(column, four);
                }
            }
        }
        Self { quads, steps }
    }

    pub fn multiply_onto(
        &self,
        kernel: Kernel,
        left: &Rounded,
        columns: Range<usize>,
        out: &mut [f32],
    ) {
        let (stride, start) = (columns.len(), out.as_ptr());
        self.each_piece(
            kernel,
            left,
            columns,
            Some(start),
            #[inline(always)]
            |row, column, products| {
                let out = &mut out[row * stride + column..][..products.len()];
                (out.iter_mut().zip(products)).for_each(|(out, product)| *out += product);
            },
        );
    }

    /// Writes each output once, so that waiting for memory overlaps with the next sums.
    #[allow(
        unsafe_code,
        reason = "filling the output first would cost a pass over memory"
    )]
    pub fn multiply(
        &self,
        left: &Rounded,
        columns: Range<usize>,
        bias: &[f32],
        residual: Option<&[f32]>,
    ) -> Vec<f32> {
        let (stride, size) = (columns.len(), left.steps.len() * columns.len());
        let mut out = Vec::with_capacity(size);
        let empty: &mut [MaybeUninit<f32>] = out.spare_capacity_mut();
        self.each_piece(
            Kernel::best(),
            left,
            columns,
            residual.map(<[f32]>::as_ptr),
            #[inline(always)]
            |row, column, products| {
                let (place, width) = (row * stride + column, products.len());
                let mut start = [0.0; PANEL];
                start[..width].copy_from_slice(&bias[column..][..width]);
                if let Some(residual) = residual {
                    (start.iter_mut().zip(&residual[place..][..width])).for_each(|(a, b)| *a += b);
                }
                for (i, out) in empty[place..][..width].iter_mut().enumerate() {
                    out.write(start[i] + products[i]);
                }
            },
        );
        // SAFETY: the pieces cover every column of every row.
        unsafe { out.set_len(size) };
        out
    }

    /// Calls `take(row, column, products)` for each row's part of each panel, counting columns
    /// from the first given. `read` is a matrix of the output's shape that `take` will read.
    #[inline(always)]
    fn each_piece(
        &self,
        kernel: Kernel,
        left: &Rounded,
        columns: Range<usize>,
        read: Option<*const f32>,
        mut take: impl FnMut(usize, usize, &[f32]),
    ) {
        assert!(columns.start.is_multiple_of(PANEL));
        let (count, depth) = (left.steps.len(), self.quads.len() / self.steps.len());
        let mut sums = [Sums::ZERO; BLOCK];
        for column in (0..columns.len()).step_by(PANEL) {
            let index = (columns.start + column) / PANEL;
            let (panel, steps) = (&self.quads[index * depth..][..depth], &self.steps[index]);
            let width = PANEL.min(columns.len() - column);
            for first in (0..count).step_by(kernel.height()) {
                let rows = first..count.min(first + kernel.height());
                if let Some(read) = read {
                    for place in rows.clone().map(|row| row * columns.len() + column) {
                        (0..PANEL / 16).for_each(|i| prefetch(read.wrapping_add(place + 16 * i)));
                    }
                }
                kernel.sum(left, rows.clone(), panel, &mut sums);
                vectorised(
                    #[inline(always)]
                    || {
                        for (row, sums) in rows.zip(&sums) {
                            let (mut products, row_step) = ([0.0; PANEL], left.steps[row]);
                            for i in 0..PANEL {
                                products[i] = sums.0[i] as f32 * (row_step * steps[i]);
                            }
                            // A length known when compiling makes the common case short.
                            match width {
                                PANEL => take(row, column, &products),
                                _ => take(row, column, &products[..width]),
                            }
                        }
                    },
                );
            }
        }
    }
}
