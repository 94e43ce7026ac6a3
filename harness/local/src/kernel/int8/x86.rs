//! Integer sums with the vector instructions of x86.

#![allow(unsafe_code, reason = "vector intrinsics, chosen at run time")]

use std::arch::x86_64::*;
use std::ops::Range;

use super::spill::Spill;
use super::{Quad, Rounded, Sums};

/// A set that this processor was seen to have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Instructions(Set);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Set {
    Avx2,
    Avx512,
    AvxVnni,
    Avx512Vnni,
}

impl Instructions {
    pub fn available() -> impl Iterator<Item = Self> {
        let avx2 = is_x86_feature_detected!("avx2");
        let sets = [
            (Set::Avx2, avx2),
            (Set::Avx512, is_x86_feature_detected!("avx512bw")),
            (Set::AvxVnni, avx2 && is_x86_feature_detected!("avxvnni")),
            (Set::Avx512Vnni, is_x86_feature_detected!("avx512vnni")),
        ];
        (sets.into_iter()).filter_map(|(set, present)| present.then_some(Self(set)))
    }

    /// As many rows as leave registers for the operands.
    pub fn height(self) -> usize {
        if self.0 == Set::Avx2 { 4 } else { 6 }
    }

    pub fn sum(self, left: &Rounded, rows: Range<usize>, panel: &[Quad], sums: &mut [Sums]) {
        let height = self.height();
        for (first, sums) in (rows.start..)
            .step_by(height)
            .zip(sums[..rows.len()].chunks_mut(height))
        {
            match sums.len() {
                1 => self.tile::<1>(left, first, panel, sums),
                2 => self.tile::<2>(left, first, panel, sums),
                3 => self.tile::<3>(left, first, panel, sums),
                4 => self.tile::<4>(left, first, panel, sums),
                5 => self.tile::<5>(left, first, panel, sums),
                _ => self.tile::<6>(left, first, panel, sums),
            }
        }
    }

    fn tile<const R: usize>(self, left: &Rounded, first: usize, panel: &[Quad], sums: &mut [Sums]) {
        let spilled = matches!(self.0, Set::Avx2 | Set::Avx512).then(|| left.spilled());
        let values = spilled.map_or(&left.values, |spilled| &spilled.kept);
        let (words, depth) = (values.as_chunks().0, panel.len());
        let tile = Tile::<R> {
            rows: std::array::from_fn(|r| &words[(first + r) * depth..][..depth]),
            spills: std::array::from_fn(|r| spilled.map_or(&[][..], |all| all.spills(first + r))),
            excess: std::array::from_fn(|r| 128 * left.totals[first + r]),
            panel,
            // The first four tiles each fetch a quarter of the next panel from memory.
            ahead: size_of_val(panel) + 64 * (first / 6).min(3),
        };
        // SAFETY: `available` found these instructions.
        unsafe {
            match self.0 {
                Set::Avx2 => tile.with_avx2(sums),
                Set::Avx512 => tile.with_avx512(sums),
                Set::AvxVnni => tile.with_avx_vnni(sums),
                Set::Avx512Vnni => tile.with_avx512_vnni(sums),
            }
        }
    }
}

struct Tile<'a, const R: usize> {
    /// Each as long as the panel.
    rows: [&'a [[i8; 4]]; R],
    /// What was taken out of each row, for instructions that saturate.
    spills: [&'a [Spill]; R],
    /// What the 128 in every stored weight adds to the sums of each row.
    excess: [i32; R],
    panel: &'a [Quad],
    /// How many bytes ahead to prefetch.
    ahead: usize,
}

impl<const R: usize> Tile<'_, R> {
    /// Four values of a row, as one word. `k` is an index of the panel.
    #[inline(always)]
    fn word(&self, row: usize, k: usize) -> i32 {
        // SAFETY: every row is as long as the panel.
        unsafe {
            self.rows[row]
                .as_ptr()
                .add(k)
                .cast::<i32>()
                .read_unaligned()
        }
    }

    #[inline]
    #[target_feature(enable = "sse")]
    fn prefetch(&self, quad: &Quad) {
        _mm_prefetch::<_MM_HINT_T1>(
            std::ptr::from_ref(quad)
                .cast::<i8>()
                .wrapping_add(self.ahead),
        );
    }

    #[target_feature(enable = "avx512f,avx512vnni")]
    fn with_avx512_vnni(&self, out: &mut [Sums]) {
        let step = |sums, weights, values| _mm512_dpbusd_epi32(sums, weights, values);
        // SAFETY: this function has AVX-512.
        unsafe { self.whole(step, out) }
    }

    #[target_feature(enable = "avx512f,avx512bw")]
    fn with_avx512(&self, out: &mut [Sums]) {
        let step = |sums, weights, values| {
            let pairs = _mm512_maddubs_epi16(weights, values);
            _mm512_add_epi32(sums, _mm512_madd_epi16(pairs, _mm512_set1_epi16(1)))
        };
        // SAFETY: this function has AVX-512.
        unsafe {
            self.whole(step, out);
            self.add_spills(|word| _mm512_set1_epi32(word), step, out);
        }
    }

    #[target_feature(enable = "avx2,avxvnni")]
    fn with_avx_vnni(&self, out: &mut [Sums]) {
        let step = |sums, weights, values| _mm256_dpbusd_avx_epi32(sums, weights, values);
        // SAFETY: this function has AVX2.
        unsafe { self.in_quarters(step, out) }
    }

    #[target_feature(enable = "avx2")]
    fn with_avx2(&self, out: &mut [Sums]) {
        let step = |sums, weights, values| {
            let pairs = _mm256_maddubs_epi16(weights, values);
            _mm256_add_epi32(sums, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)))
        };
        // SAFETY: this function has AVX2.
        unsafe {
            self.in_quarters(step, out);
            self.add_spills(|word| _mm256_set1_epi32(word), step, out);
        }
    }

    /// Takes all columns at once, with `step(sums, weights, values)`.
    ///
    /// # Safety
    /// The processor must have AVX-512.
    #[inline(always)]
    unsafe fn whole(&self, step: impl Fn(__m512i, __m512i, __m512i) -> __m512i, out: &mut [Sums]) {
        // SAFETY: the caller vouches for AVX-512; sizes are equal, and any bits are integers.
        unsafe {
            let mut sums = [[_mm512_setzero_si512(); 4]; R];
            for (sums, excess) in sums.iter_mut().zip(self.excess) {
                *sums = [_mm512_set1_epi32(-excess); 4];
            }
            for (k, quad) in self.panel.iter().enumerate() {
                self.prefetch(quad);
                let weights: [__m512i; 4] = std::mem::transmute(*quad);
                for (row, sums) in sums.iter_mut().enumerate() {
                    let values = _mm512_set1_epi32(self.word(row, k));
                    for i in 0..4 {
                        sums[i] = step(sums[i], weights[i], values);
                    }
                }
            }
            for (out, sums) in out[..R].iter_mut().zip(sums) {
                *out = std::mem::transmute::<[__m512i; 4], Sums>(sums);
            }
        }
    }

    /// Takes 16 columns at a time, with `step(sums, weights, values)`.
    ///
    /// # Safety
    /// The processor must have AVX2.
    #[inline(always)]
    unsafe fn in_quarters(
        &self,
        step: impl Fn(__m256i, __m256i, __m256i) -> __m256i,
        out: &mut [Sums],
    ) {
        for quarter in 0..4 {
            // SAFETY: the caller vouches for AVX2; sizes are equal, and any bits are integers.
            unsafe {
                let mut sums = [[_mm256_setzero_si256(); 2]; R];
                for (sums, excess) in sums.iter_mut().zip(self.excess) {
                    *sums = [_mm256_set1_epi32(-excess); 2];
                }
                for (k, quad) in self.panel.iter().enumerate() {
                    self.prefetch(quad);
                    let weights: [__m256i; 2] =
                        std::mem::transmute(quad.0.as_chunks::<16>().0[quarter]);
                    for (row, sums) in sums.iter_mut().enumerate() {
                        let values = _mm256_set1_epi32(self.word(row, k));
                        sums[0] = step(sums[0], weights[0], values);
                        sums[1] = step(sums[1], weights[1], values);
                    }
                }
                for (out, sums) in out[..R].iter_mut().zip(sums) {
                    out.0.as_chunks_mut().0[quarter] =
                        std::mem::transmute::<[__m256i; 2], [i32; 16]>(sums);
                }
            }
        }
    }

    /// # Safety
    /// `V` must be a vector of integers, of at most 64 bytes.
    #[inline(always)]
    unsafe fn add_spills<V: Copy>(
        &self,
        splat: impl Fn(i32) -> V,
        step: impl Fn(V, V, V) -> V,
        out: &mut [Sums],
    ) {
        for (out, spills) in out.iter_mut().zip(self.spills) {
            for spill in spills {
                let values = splat(i32::from_ne_bytes(spill.values.map(i8::cast_unsigned)));
                let weights = std::ptr::from_ref(&self.panel[spill.quad]).cast::<V>();
                let sums = std::ptr::from_mut(out).cast::<V>();
                for i in 0..size_of::<Sums>() / size_of::<V>() {
                    // SAFETY: a quad is as large as the sums, and both are aligned to 64 bytes.
                    unsafe { *sums.add(i) = step(*sums.add(i), *weights.add(i), values) };
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::sums::is_sound;
    use super::*;

    /// Few processors have AVX-VNNI, but its kernel is `in_quarters` around one instruction.
    #[test]
    fn the_avx_vnni_loop_is_right_with_a_model_of_its_instruction() {
        if !is_x86_feature_detected!("avx2") {
            return;
        }
        let dpbusd = |sums: __m256i, weights: __m256i, values: __m256i| {
            type Operands = ([i32; 8], [u8; 32], [i8; 32]);
            // SAFETY: sizes are equal, and any bits are integers.
            unsafe {
                use std::mem::transmute_copy as bits;
                let (mut sums, weights, values): Operands =
                    (bits(&sums), bits(&weights), bits(&values));
                (0..32).for_each(|i| sums[i / 4] += i32::from(weights[i]) * i32::from(values[i]));
                bits(&sums)
            }
        };
        assert!(is_sound(|left, rows, panel, sums| {
            for (row, sums) in rows.zip(sums.chunks_mut(1)) {
                let tile = Tile {
                    rows: [left.row(row).as_chunks().0],
                    spills: [&[]],
                    excess: [128 * left.totals[row]],
                    panel,
                    ahead: 0,
                };
                // SAFETY: the processor has AVX2.
                unsafe { tile.in_quarters(dpbusd, sums) }
            }
        }));
    }
}
