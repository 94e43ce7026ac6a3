//! Rows made safe for `maddubs`, the byte product of processors that lack VNNI.
//!
//! It adds two neighbouring products in 16 bits, and saturates. With weights from 1 to 255 that
//! can happen only where the two values add up to more than 128 in size, which after the rotation
//! about one pair in fifty does. The second value of such a pair is taken out and summed by itself.

/// A row is the sum of its kept values and its spills.
pub struct Spilled {
    pub kept: Vec<i8>,
    spills: Vec<Spill>,
    /// Where each row's spills begin, and where the last row's end.
    starts: Vec<usize>,
}

/// Four successive values, of which those that were kept are 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spill {
    pub quad: usize,
    pub values: [i8; 4],
}

impl Spilled {
    /// `width` is a multiple of 4.
    pub fn new(values: &[i8], width: usize) -> Self {
        let (mut kept, mut spills, mut starts) = (values.to_vec(), Vec::new(), vec![0]);
        let is_large = |a: i8, b: i8| (i16::from(a) + i16::from(b)).abs() > 128;
        for row in kept.chunks_mut(width) {
            for (quad, [a, b, c, d]) in row.as_chunks_mut().0.iter_mut().enumerate() {
                let (first, second) = (is_large(*a, *b), is_large(*c, *d));
                if first | second {
                    let take = |value: &mut i8, is_taken| match is_taken {
                        true => std::mem::take(value),
                        false => 0,
                    };
                    let values = [0, take(b, first), 0, take(d, second)];
                    spills.push(Spill { quad, values });
                }
            }
            starts.push(spills.len());
        }
        Self {
            kept,
            spills,
            starts,
        }
    }

    pub fn spills(&self, row: usize) -> &[Spill] {
        &self.spills[self.starts[row]..self.starts[row + 1]]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_pairs_that_could_saturate_are_split() {
        let rows = [
            [64, 64, 127, -127, 64, 65, 1, 2],
            [0, 0, -2, -127, 0, 0, 0, 0],
        ];
        let spilled = Spilled::new(rows.as_flattened(), 8);
        let kept = [[64, 64, 127, -127, 64, 0, 1, 2], [0, 0, -2, 0, 0, 0, 0, 0]];
        assert_eq!(spilled.kept, kept.as_flattened());
        let spill = |quad, values| [Spill { quad, values }];
        assert_eq!(spilled.spills(0), spill(1, [0, 65, 0, 0]));
        assert_eq!(spilled.spills(1), spill(0, [0, 0, 0, -127]));
    }
}
