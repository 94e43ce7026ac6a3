//! The innermost loop of a matrix product: a few rows times a panel of 16 columns.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

/// The columns of a panel.
pub const LANE: usize = 16;
/// Six rows of sums fill 12 of AVX2's 16 registers and leave room for the operands.
pub const TILE_ROWS: usize = 6;

/// One row of a panel, in some storage format.
pub trait Lane: Copy + Send + Sync {
    fn pack(values: [f32; LANE]) -> Self;

    fn unpack(&self) -> [f32; LANE];

    /// # Safety
    /// The processor must have AVX2.
    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code, reason = "vector intrinsics")]
    unsafe fn load(&self) -> [__m256; 2];

    /// # Safety
    /// The processor must have AVX-512.
    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code, reason = "vector intrinsics")]
    unsafe fn load_wide(&self) -> __m512;
}

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct F32Lane(pub [f32; LANE]);

impl Lane for F32Lane {
    fn pack(values: [f32; LANE]) -> Self {
        Self(values)
    }

    #[inline(always)]
    fn unpack(&self) -> [f32; LANE] {
        self.0
    }

    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code, reason = "vector intrinsics")]
    #[inline(always)]
    unsafe fn load(&self) -> [__m256; 2] {
        let start = self.0.as_ptr();
        // SAFETY: both halves lie in the array, and the caller vouches for AVX2.
        unsafe { [_mm256_loadu_ps(start), _mm256_loadu_ps(start.add(8))] }
    }

    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code, reason = "vector intrinsics")]
    #[inline(always)]
    unsafe fn load_wide(&self) -> __m512 {
        // SAFETY: the array is one vector long, and the caller vouches for AVX-512.
        unsafe { _mm512_loadu_ps(self.0.as_ptr()) }
    }
}

/// Weights published as bf16 stay so, which loses nothing and halves what each generated token
/// reads from memory. Word `i` holds column `i` in its low half and column `i + 8` in its high.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct Bf16Lane([u32; LANE / 2]);

const HIGH_HALF: u32 = 0xffff_0000;

impl Lane for Bf16Lane {
    fn pack(values: [f32; LANE]) -> Self {
        Self(std::array::from_fn(|i| {
            (values[i].to_bits() >> 16) | (values[i + 8].to_bits() & HIGH_HALF)
        }))
    }

    #[inline(always)]
    fn unpack(&self) -> [f32; LANE] {
        std::array::from_fn(|i| match i {
            0..8 => f32::from_bits(self.0[i] << 16),
            _ => f32::from_bits(self.0[i - 8] & HIGH_HALF),
        })
    }

    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code, reason = "vector intrinsics")]
    #[inline(always)]
    unsafe fn load(&self) -> [__m256; 2] {
        // SAFETY: the array is 32 bytes long, and the caller vouches for AVX2.
        unsafe {
            let words = _mm256_loadu_si256(self.0.as_ptr().cast());
            let high = _mm256_and_si256(words, _mm256_set1_epi32(HIGH_HALF as i32));
            [_mm256_slli_epi32::<16>(words), high].map(|half| _mm256_castsi256_ps(half))
        }
    }

    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code, reason = "vector intrinsics")]
    #[inline(always)]
    unsafe fn load_wide(&self) -> __m512 {
        // SAFETY: AVX-512 includes AVX2, and the two types have one size.
        unsafe { std::mem::transmute::<[__m256; 2], __m512>(self.load()) }
    }
}

/// `rows` times `panel`. Each row is at least as long as the panel.
#[inline(always)]
#[allow(unsafe_code, reason = "instructions are chosen at run time")]
pub fn product<L: Lane, const R: usize>(rows: [&[f32]; R], panel: &[L]) -> [[f32; LANE]; R] {
    #[cfg(target_arch = "x86_64")]
    if super::has_avx2() {
        // SAFETY: the processor has AVX2 and FMA.
        return unsafe { with_avx2(rows, panel) };
    }
    portable(rows, panel)
}

fn portable<L: Lane, const R: usize>(rows: [&[f32]; R], panel: &[L]) -> [[f32; LANE]; R] {
    let mut sums = [[0.0; LANE]; R];
    for (k, lane) in panel.iter().enumerate() {
        let weights = lane.unpack();
        for (sums, row) in sums.iter_mut().zip(rows) {
            for (sum, weight) in sums.iter_mut().zip(weights) {
                // Without the instruction, `mul_add` is a slow library call.
                *sum = if cfg!(target_arch = "aarch64") {
                    row[k].mul_add(weight, *sum)
                } else {
                    *sum + row[k] * weight
                };
            }
        }
    }
    sums
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,fma")]
#[allow(unsafe_code, reason = "vector intrinsics, without bounds checks")]
fn with_avx2<L: Lane, const R: usize>(rows: [&[f32]; R], panel: &[L]) -> [[f32; LANE]; R] {
    assert!(rows.iter().all(|row| row.len() >= panel.len()));
    let mut sums = [[_mm256_setzero_ps(); 2]; R];
    for (k, lane) in panel.iter().enumerate() {
        if R == 1 {
            // One row is bound by memory, not by arithmetic.
            _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(lane).cast::<i8>().wrapping_add(2048));
        }
        // SAFETY: this function has AVX2.
        let [left, right] = unsafe { lane.load() };
        for r in 0..R {
            // SAFETY: `k` is below the panel's length, which no row is shorter than.
            let value = _mm256_set1_ps(unsafe { *rows[r].get_unchecked(k) });
            sums[r][0] = _mm256_fmadd_ps(value, left, sums[r][0]);
            sums[r][1] = _mm256_fmadd_ps(value, right, sums[r][1]);
        }
    }
    // SAFETY: `[__m256; 2]` has the size of `[f32; 16]`, and any bits are a float.
    unsafe { std::mem::transmute_copy(&sums) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kernel_and_format_gives_the_product_worked_by_hand() {
        let counting: [f32; LANE] = std::array::from_fn(|i| i as f32);
        let panel = [counting, [-0.5; LANE]];
        let rows: [&[f32]; 2] = [&[2.0, 4.0], &[0.0, 1.0]];
        let expected = [counting.map(|i| 2.0 * i - 2.0), [-0.5; LANE]];
        assert_eq!(product(rows, &panel.map(F32Lane::pack)), expected);
        assert_eq!(product(rows, &panel.map(Bf16Lane::pack)), expected);
        assert_eq!(portable(rows, &panel.map(F32Lane::pack)), expected);
        assert_eq!(portable(rows, &panel.map(Bf16Lane::pack)), expected);
    }
}
