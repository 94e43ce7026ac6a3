//! Matrix products whose right side is laid out once, ahead of time.
//!
//! A general product (candle's) lays its operands out again on every call and picks its own
//! threads. Weights, keys and values are multiplied many times, so they are stored laid out.

use std::ops::Range;

use super::tile::{F32Lane, LANE, Lane, TILE_ROWS, product};

/// The left side of a product: `count` rows of `width` values, `stride` apart.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    values: &'a [f32],
    stride: usize,
    pub width: usize,
    pub count: usize,
}

impl<'a> Rows<'a> {
    pub fn new(values: &'a [f32], width: usize) -> Self {
        Self {
            values,
            stride: width,
            width,
            count: values.len() / width,
        }
    }

    /// The columns of one attention head.
    pub fn head(self, head: usize, width: usize) -> Self {
        self.columns(head * width..(head + 1) * width)
    }

    pub fn columns(self, columns: Range<usize>) -> Self {
        Self {
            values: &self.values[columns.start..],
            width: columns.len(),
            ..self
        }
    }

    pub fn slice(self, rows: Range<usize>) -> Self {
        Self {
            values: &self.values[rows.start * self.stride..],
            count: rows.len(),
            ..self
        }
    }

    pub fn row(&self, index: usize) -> &'a [f32] {
        &self.values[index * self.stride..][..self.width]
    }

    pub fn iter(self) -> impl Iterator<Item = &'a [f32]> {
        (0..self.count).map(move |index| self.row(index))
    }
}

/// The right side of a product, in panels of [`LANE`] columns.
#[derive(Clone, Default)]
pub struct Packed<L = F32Lane> {
    panels: Vec<Vec<L>>,
    columns: usize,
}

impl<L: Lane> Packed<L> {
    /// The matrix whose columns are these rows.
    pub fn transposing(rows: Rows) -> Self {
        let zeros = vec![0.0; rows.width];
        let panel = |first: usize| {
            let columns: [&[f32]; LANE] = std::array::from_fn(|i| {
                if first + i < rows.count {
                    rows.row(first + i)
                } else {
                    &zeros
                }
            });
            (0..rows.width)
                .map(|k| L::pack(std::array::from_fn(|i| columns[i][k])))
                .collect()
        };
        Self {
            panels: (0..rows.count).step_by(LANE).map(panel).collect(),
            columns: rows.count,
        }
    }

    pub fn columns(&self) -> usize {
        self.columns
    }

    /// Adds `left` times the given columns to `out`, which has one row for each of `left`.
    /// The columns start at a multiple of [`LANE`]. Rows beyond `left`'s width are left out.
    pub fn multiply_onto(&self, left: Rows, columns: Range<usize>, out: &mut [f32]) {
        assert!(columns.start.is_multiple_of(LANE) && columns.end <= self.columns);
        // One row is bound by memory, where wider vectors gain nothing.
        #[cfg(target_arch = "x86_64")]
        if left.count > 1 {
            let panels = &self.panels[columns.start / LANE..];
            if super::wide::multiply_onto(left, panels, columns.len(), out) {
                return;
            }
        }
        let stride = columns.len();
        for column in columns.clone().step_by(LANE) {
            let panel = &self.panels[column / LANE][..left.width];
            let width = LANE.min(columns.end - column);
            for row in (0..left.count).step_by(TILE_ROWS) {
                let out = &mut out[row * stride + column - columns.start..];
                let left = left.slice(row..left.count);
                match left.count {
                    1 => add_tile::<L, 1>(left, panel, out, stride, width),
                    2 => add_tile::<L, 2>(left, panel, out, stride, width),
                    3 => add_tile::<L, 3>(left, panel, out, stride, width),
                    4 => add_tile::<L, 4>(left, panel, out, stride, width),
                    5 => add_tile::<L, 5>(left, panel, out, stride, width),
                    _ => add_tile::<L, TILE_ROWS>(left, panel, out, stride, width),
                }
            }
        }
    }

    pub fn multiply(&self, left: Rows, columns: Range<usize>) -> Vec<f32> {
        let mut out = vec![0.0; left.count * columns.len()];
        self.multiply_onto(left, columns, &mut out);
        out
    }
}

impl Packed {
    pub fn push_column(&mut self, column: &[f32]) {
        if self.columns.is_multiple_of(LANE) {
            self.panels.push(vec![F32Lane::default(); column.len()]);
        }
        for (lane, &value) in self.panels[self.columns / LANE].iter_mut().zip(column) {
            lane.0[self.columns % LANE] = value;
        }
        self.columns += 1;
    }

    pub fn push_rows(&mut self, rows: Rows) {
        self.columns = rows.width;
        self.panels.resize(rows.width.div_ceil(LANE), Vec::new());
        for (index, panel) in self.panels.iter_mut().enumerate() {
            panel.extend(rows.iter().map(|row| {
                let rest = &row[index * LANE..];
                let padded = || std::array::from_fn(|i| rest.get(i).copied().unwrap_or(0.0));
                F32Lane(rest.first_chunk().copied().unwrap_or_else(padded))
            }));
        }
    }
}

#[inline(always)]
fn add_tile<L: Lane, const R: usize>(
    left: Rows,
    panel: &[L],
    out: &mut [f32],
    stride: usize,
    width: usize,
) {
    let tile = product::<L, R>(std::array::from_fn(|row| left.row(row)), panel);
    for (row, sums) in tile.iter().enumerate() {
        let out = &mut out[row * stride..];
        // A length known when compiling makes the common case a few instructions.
        if width == LANE {
            super::vector::add(&mut out[..LANE], sums);
        } else {
            super::vector::add(&mut out[..width], sums);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernel::Bf16Lane;

    #[test]
    fn a_row_gives_the_same_bits_alone_as_among_others() {
        let numbers: Vec<f32> = (0..90 * 37).map(|i| (i as f32).sin()).collect();
        let rows = Rows::new(&numbers, 37);
        let packed = Packed::<Bf16Lane>::transposing(rows);
        let alone = (0..13).flat_map(|row| packed.multiply(rows.slice(row..row + 1), 16..87));
        assert_eq!(
            alone.collect::<Vec<_>>(),
            packed.multiply(rows.slice(0..13), 16..87)
        );
    }

    #[test]
    fn a_product_of_any_shape_equals_the_textbook_sum() {
        let numbers = |n: usize| {
            (0..n)
                .map(|i| (i * 7 % 11) as f32 - 5.0)
                .collect::<Vec<_>>()
        };
        for (m, k, n) in (1..14).map(|m| (m, m + 2, 11 * m + 1)) {
            let (left, right) = (numbers(m * k), numbers(n * k));
            let (left, right) = (Rows::new(&left, k), Rows::new(&right, k));
            let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum();
            let expected: Vec<f32> = (left.iter())
                .flat_map(|a| right.iter().map(move |b| dot(a, b)))
                .collect();
            let (mut by_column, mut by_row) = (Packed::default(), Packed::default());
            right
                .iter()
                .for_each(|column| by_column.push_column(column));
            for i in 0..k {
                let row: Vec<_> = right.iter().map(|column| column[i]).collect();
                by_row.push_rows(Rows::new(&row, n));
            }
            for packed in [Packed::transposing(right), by_column, by_row] {
                assert_eq!(packed.multiply(left, 0..n), expected);
            }
        }
    }
}
