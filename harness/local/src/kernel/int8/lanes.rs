//! Sixteen floats in registers, with the few steps that rounding a row takes.
//!
//! Compilers do not find these shuffles by themselves. Each step is exact or rounded once, so
//! every version gives the same bits.

#![allow(unsafe_code, reason = "vector intrinsics, chosen at run time")]

/// Adding 1.5 * 2^23 rounds to an integer and leaves it in the low bits.
const ROUND: f32 = 12_582_912.0;

pub trait Lanes: Copy {
    /// # Safety
    /// The processor must have this type's instructions. A value then vouches for them.
    unsafe fn load(values: &[f32; 16]) -> Self;
    fn values(self) -> [f32; 16];
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
    /// The sum and the difference of each two values that are 1 apart, then 2, 4 and 8.
    fn mixed(self) -> Self;
    /// The larger of `self`, which is not negative, and the size of `other`. They are compared as
    /// bits, where NaN is the largest of all.
    fn larger_size(self, other: Self) -> Self;
    /// The nearest integers, for values from -127 to 127.
    fn rounded(self) -> [i8; 16];
}

impl Lanes for [f32; 16] {
    unsafe fn load(values: &[f32; 16]) -> Self {
        *values
    }

    fn values(self) -> Self {
        self
    }

    fn plus(self, other: Self) -> Self {
        std::array::from_fn(|i| self[i] + other[i])
    }

    fn minus(self, other: Self) -> Self {
        std::array::from_fn(|i| self[i] - other[i])
    }

    fn times(self, other: Self) -> Self {
        std::array::from_fn(|i| self[i] * other[i])
    }

    fn mixed(self) -> Self {
        [1, 2, 4, 8].into_iter().fold(self, |values, apart| {
            std::array::from_fn(|i| match i & apart {
                0 => values[i ^ apart] + values[i],
                _ => values[i ^ apart] - values[i],
            })
        })
    }

    fn larger_size(self, other: Self) -> Self {
        std::array::from_fn(|i| f32::from_bits(self[i].to_bits().max(other[i].abs().to_bits())))
    }

    fn rounded(self) -> [i8; 16] {
        self.map(|value| (value + ROUND).to_bits() as i8)
    }
}

#[cfg(target_arch = "x86_64")]
pub use x86::{Avx2, Avx512};

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::{Lanes, ROUND};

    #[derive(Clone, Copy)]
    pub struct Avx512(__m512);

    impl Lanes for Avx512 {
        #[inline(always)]
        unsafe fn load(values: &[f32; 16]) -> Self {
            // SAFETY: the sizes are equal, and any bits are floats.
            Self(unsafe { transmute::<[f32; 16], __m512>(*values) })
        }

        #[inline(always)]
        fn values(self) -> [f32; 16] {
            // SAFETY: as above.
            unsafe { transmute(self.0) }
        }

        #[inline(always)]
        fn plus(self, other: Self) -> Self {
            // SAFETY: the value vouches for AVX-512.
            Self(unsafe { _mm512_add_ps(self.0, other.0) })
        }

        #[inline(always)]
        fn minus(self, other: Self) -> Self {
            // SAFETY: as above.
            Self(unsafe { _mm512_sub_ps(self.0, other.0) })
        }

        #[inline(always)]
        fn times(self, other: Self) -> Self {
            // SAFETY: as above.
            Self(unsafe { _mm512_mul_ps(self.0, other.0) })
        }

        #[inline(always)]
        fn mixed(self) -> Self {
            // SAFETY: as above.
            unsafe {
                let (one, minus) = (_mm512_set1_ps(1.0), _mm512_set1_ps(-1.0));
                let mut x = self.0;
                let signs = _mm512_mask_blend_ps(0xaaaa, one, minus);
                x = _mm512_fmadd_ps(x, signs, _mm512_permute_ps::<0b10_11_00_01>(x));
                let signs = _mm512_mask_blend_ps(0xcccc, one, minus);
                x = _mm512_fmadd_ps(x, signs, _mm512_permute_ps::<0b01_00_11_10>(x));
                let signs = _mm512_mask_blend_ps(0xf0f0, one, minus);
                x = _mm512_fmadd_ps(x, signs, _mm512_shuffle_f32x4::<0b10_11_00_01>(x, x));
                let signs = _mm512_mask_blend_ps(0xff00, one, minus);
                Self(_mm512_fmadd_ps(
                    x,
                    signs,
                    _mm512_shuffle_f32x4::<0b01_00_11_10>(x, x),
                ))
            }
        }

        #[inline(always)]
        fn larger_size(self, other: Self) -> Self {
            // SAFETY: as above.
            unsafe {
                let size = _mm512_castps_si512(_mm512_abs_ps(other.0));
                Self(_mm512_castsi512_ps(_mm512_max_epi32(
                    _mm512_castps_si512(self.0),
                    size,
                )))
            }
        }

        #[inline(always)]
        fn rounded(self) -> [i8; 16] {
            // SAFETY: as above; the sizes are equal, and any bits are integers.
            unsafe {
                let shifted = _mm512_add_ps(self.0, _mm512_set1_ps(ROUND));
                transmute::<__m128i, [i8; 16]>(_mm512_cvtepi32_epi8(_mm512_castps_si512(shifted)))
            }
        }
    }

    /// With FMA.
    #[derive(Clone, Copy)]
    pub struct Avx2(__m256, __m256);

    impl Lanes for Avx2 {
        #[inline(always)]
        unsafe fn load(values: &[f32; 16]) -> Self {
            // SAFETY: the sizes are equal, and any bits are floats.
            let [low, high] = unsafe { transmute::<[f32; 16], [__m256; 2]>(*values) };
            Self(low, high)
        }

        #[inline(always)]
        fn values(self) -> [f32; 16] {
            // SAFETY: as above.
            unsafe { transmute([self.0, self.1]) }
        }

        #[inline(always)]
        fn plus(self, other: Self) -> Self {
            // SAFETY: the value vouches for AVX2.
            unsafe {
                Self(
                    _mm256_add_ps(self.0, other.0),
                    _mm256_add_ps(self.1, other.1),
                )
            }
        }

        #[inline(always)]
        fn minus(self, other: Self) -> Self {
            // SAFETY: as above.
            unsafe {
                Self(
                    _mm256_sub_ps(self.0, other.0),
                    _mm256_sub_ps(self.1, other.1),
                )
            }
        }

        #[inline(always)]
        fn times(self, other: Self) -> Self {
            // SAFETY: as above.
            unsafe {
                Self(
                    _mm256_mul_ps(self.0, other.0),
                    _mm256_mul_ps(self.1, other.1),
                )
            }
        }

        #[inline(always)]
        fn mixed(self) -> Self {
            let mut halves = [self.0, self.1];
            // SAFETY: as above.
            unsafe {
                let (one, minus) = (_mm256_set1_ps(1.0), _mm256_set1_ps(-1.0));
                for x in &mut halves {
                    let signs = _mm256_blend_ps::<0xaa>(one, minus);
                    *x = _mm256_fmadd_ps(*x, signs, _mm256_permute_ps::<0b10_11_00_01>(*x));
                    let signs = _mm256_blend_ps::<0xcc>(one, minus);
                    *x = _mm256_fmadd_ps(*x, signs, _mm256_permute_ps::<0b01_00_11_10>(*x));
                    let signs = _mm256_blend_ps::<0xf0>(one, minus);
                    *x = _mm256_fmadd_ps(*x, signs, _mm256_permute2f128_ps::<1>(*x, *x));
                }
                let [low, high] = halves;
                Self(_mm256_add_ps(low, high), _mm256_sub_ps(low, high))
            }
        }

        #[inline(always)]
        fn larger_size(self, other: Self) -> Self {
            let mut halves = [self.0, self.1];
            for (half, other) in halves.iter_mut().zip([other.0, other.1]) {
                // SAFETY: as above.
                unsafe {
                    let size = _mm256_castps_si256(_mm256_andnot_ps(_mm256_set1_ps(-0.0), other));
                    *half = _mm256_castsi256_ps(_mm256_max_epi32(_mm256_castps_si256(*half), size));
                }
            }
            Self(halves[0], halves[1])
        }

        #[inline(always)]
        fn rounded(self) -> [i8; 16] {
            // SAFETY: as above; the sizes are equal, and any bits are integers.
            unsafe {
                let words =
                    _mm256_packs_epi32(_mm256_cvtps_epi32(self.0), _mm256_cvtps_epi32(self.1));
                let words = _mm256_permute4x64_epi64::<0b11_01_10_00>(words);
                let high = _mm256_extracti128_si256::<1>(words);
                transmute::<__m128i, [i8; 16]>(_mm_packs_epi16(_mm256_castsi256_si128(words), high))
            }
        }
    }
}
