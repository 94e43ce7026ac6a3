//! Multi-head attention over stored keys and values.

use candle_core::{Result, Tensor};
use rayon::prelude::*;

use super::{floats, matrix};
use crate::cores;
use crate::kernel::{Packed, Rows, TILE_ROWS, vector};

/// Queries are scored this many at a time, so that their scores stay in the processor's cache.
const BLOCK: usize = 4 * TILE_ROWS;

#[derive(Clone, Copy)]
pub enum Mask {
    None,
    /// The queries are the last tokens in memory, and none sees a later one.
    Causal,
}

/// The keys and values of the tokens so far, in one layer.
#[derive(Clone)]
pub struct Memory {
    heads: Vec<Head>,
    head_width: usize,
    tokens: usize,
}

#[derive(Clone, Default)]
struct Head {
    keys: Packed,
    values: Packed,
}

pub fn no_bias(_head: usize) -> impl Fn(usize, &mut [f32]) {
    |_, _| {}
}

impl Memory {
    pub fn new(heads: usize, head_width: usize) -> Self {
        Self {
            heads: vec![Head::default(); heads],
            head_width,
            tokens: 0,
        }
    }

    pub fn tokens(&self) -> usize {
        self.tokens
    }

    pub fn extend(&mut self, keys: &Tensor, values: &Tensor) -> Result<()> {
        let width = self.heads.len() * self.head_width;
        let (keys, values) = (floats(keys)?, floats(values)?);
        let (keys, values) = (Rows::new(&keys, width), Rows::new(&values, width));
        for row in keys.iter() {
            for (head, key) in self.heads.iter_mut().zip(row.chunks(self.head_width)) {
                head.keys.push_column(key);
            }
        }
        for (index, head) in self.heads.iter_mut().enumerate() {
            head.values.push_rows(values.head(index, self.head_width));
        }
        self.tokens += keys.count;
        Ok(())
    }

    /// `softmax(scale * (queries · keys + bias)) · values`. Several query heads may share a head
    /// of memory. `bias(head)` gives a function that adds to the scores of the query in a row.
    pub fn attend<B: Fn(usize, &mut [f32])>(
        &self,
        queries: &Tensor,
        mask: Mask,
        scale: f32,
        bias: impl Fn(usize) -> B + Sync,
    ) -> Result<Tensor> {
        let (count, width) = queries.dims2()?;
        let queries = floats(queries)?;
        let queries = Rows::new(&queries, width);
        let heads = width / self.head_width;
        let attend = |head: usize| {
            let memory = &self.heads[head * self.heads.len() / heads];
            memory.attend(queries.head(head, self.head_width), mask, scale, bias(head))
        };
        let outputs: Vec<Vec<f32>> = match cores::parts(2 * count * self.tokens * width) {
            1 => (0..heads).map(attend).collect(),
            _ => (0..heads).into_par_iter().map(attend).collect(),
        };
        let mut joined = Vec::with_capacity(count * width);
        for row in 0..count {
            for output in &outputs {
                joined.extend_from_slice(Rows::new(output, self.head_width).row(row));
            }
        }
        matrix(joined, width)
    }
}

impl Head {
    fn attend(
        &self,
        queries: Rows,
        mask: Mask,
        scale: f32,
        bias: impl Fn(usize, &mut [f32]),
    ) -> Vec<f32> {
        let tokens = self.keys.columns();
        let visible = |row: usize| match mask {
            Mask::None => tokens,
            Mask::Causal => tokens - queries.count + row + 1,
        };
        let mut output = vec![0.0; queries.count * queries.width];
        for (block, output) in output.chunks_mut(BLOCK * queries.width).enumerate() {
            let rows = block * BLOCK..queries.count.min((block + 1) * BLOCK);
            let keys = visible(rows.end - 1);
            let mut scores = self.keys.multiply(queries.slice(rows.clone()), 0..keys);
            for (row, scores) in rows.zip(scores.chunks_mut(keys)) {
                let (seen, hidden) = scores.split_at_mut(visible(row));
                bias(row, seen);
                vector::softmax(seen, scale);
                hidden.fill(0.0);
            }
            (self.values).multiply_onto(Rows::new(&scores, keys), 0..queries.width, output);
        }
        output
    }
}
