//! DeBERTa's position terms: what a query and a key each add to their score for their distance.

use std::ops::Range;

use crate::kernel::{LANE, Packed, Rows, TILE_ROWS};

/// Tokens are taken this many at a time. So few reach only half the distances that all do.
const BAND: usize = 2 * TILE_ROWS;

/// Which position embedding stands for each distance.
pub struct Distances {
    /// From the greatest distance of a query after its key down, so never rising; 0 is in the
    /// middle.
    pub buckets: Vec<usize>,
}

/// The position embeddings as one head's queries and keys. No input changes them.
pub struct Positions {
    pub queries: Packed,
    pub keys: Packed,
}

impl Distances {
    /// For each query, what to add to its score of each key.
    pub fn bias(&self, positions: &Positions, queries: Rows, keys: Rows) -> Vec<f32> {
        let mut bias = Vec::with_capacity(queries.count * keys.count);
        let mut terms = Vec::new();
        for band in bands(queries.count) {
            let reached = self.reached(&band, &(0..keys.count));
            product(
                &positions.keys,
                queries.slice(band.clone()),
                &reached,
                &mut terms,
            );
            for (query, terms) in band.zip(terms.chunks(reached.len())) {
                let buckets = &self.of(query)[..keys.count];
                bias.extend(buckets.iter().map(|bucket| terms[bucket - reached.start]));
            }
        }
        for band in bands(keys.count) {
            let reached = self.reached(&(0..queries.count), &band);
            product(
                &positions.queries,
                keys.slice(band.clone()),
                &reached,
                &mut terms,
            );
            for (query, bias) in bias.chunks_mut(keys.count).enumerate() {
                let places = bias[band.clone()]
                    .iter_mut()
                    .zip(&self.of(query)[band.clone()]);
                for (key, (bias, bucket)) in places.enumerate() {
                    *bias += terms[key * reached.len() + bucket - reached.start];
                }
            }
        }
        bias
    }

    /// The bucket of each key, for one query.
    fn of(&self, query: usize) -> &[usize] {
        &self.buckets[self.buckets.len() / 2 - query..]
    }

    fn reached(&self, queries: &Range<usize>, keys: &Range<usize>) -> Range<usize> {
        let least = self.of(queries.start)[keys.end - 1];
        least / LANE * LANE..self.of(queries.end - 1)[keys.start] + 1
    }
}

fn bands(count: usize) -> impl Iterator<Item = Range<usize>> {
    (0..count)
        .step_by(BAND)
        .map(move |first| first..count.min(first + BAND))
}

fn product(table: &Packed, rows: Rows, columns: &Range<usize>, out: &mut Vec<f32>) {
    out.clear();
    out.resize(rows.count * columns.len(), 0.0);
    table.multiply_onto(rows, columns.clone(), out);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bias_is_the_sum_of_the_two_products_for_each_distance() {
        const WIDTH: usize = 3;
        let numbers = |count: usize, step: usize| -> Vec<f32> {
            (0..count * WIDTH)
                .map(|i| (i * step % 11) as f32 - 5.0)
                .collect()
        };
        let bucket = |distance: isize| (40 + distance * 2 / 3).clamp(5, 70) as usize;
        let distances = Distances {
            buckets: (-63..64).rev().map(bucket).collect(),
        };
        let all = [
            numbers(80, 2),
            numbers(80, 3),
            numbers(64, 5),
            numbers(64, 7),
        ];
        let [as_queries, as_keys, queries, keys] = all.each_ref().map(|v| Rows::new(v, WIDTH));
        let positions = Positions {
            queries: Packed::transposing(as_queries),
            keys: Packed::transposing(as_keys),
        };
        let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
        for (kept, tokens) in [(1, 1), (1, 30), (13, 13), (64, 64)] {
            let bias = distances.bias(&positions, queries.slice(0..kept), keys.slice(0..tokens));
            assert_eq!(bias.len(), kept * tokens);
            for (index, &found) in bias.iter().enumerate() {
                let (i, j) = (index / tokens, index % tokens);
                let at = bucket(i as isize - j as isize);
                assert_eq!(
                    found,
                    dot(queries.row(i), as_keys.row(at)) + dot(keys.row(j), as_queries.row(at))
                );
            }
        }
    }
}
