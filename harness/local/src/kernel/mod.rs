//! Arithmetic on slices.
//!
//! Every output is summed in one fixed order, so it does not depend on how the work is split
//! between threads, nor on what else is in the same matrix.

pub mod int8;
mod matrix;
mod tile;
pub mod vector;
#[cfg(target_arch = "x86_64")]
mod wide;

pub use matrix::{Packed, Rows};
pub use tile::{Bf16Lane, F32Lane, LANE, TILE_ROWS};

/// Runs an inlined closure with the widest vector instructions that this processor has.
#[inline(always)]
#[allow(unsafe_code, reason = "instructions are chosen at run time")]
fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if has_avx512() {
        #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl")]
        fn with_avx512<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: the processor has these features.
        return unsafe { with_avx512(work) };
    }
    #[cfg(target_arch = "x86_64")]
    if has_avx2() {
        #[target_feature(enable = "avx2,fma")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: the processor has both features.
        return unsafe { with_avx2(work) };
    }
    work()
}

/// Asks for memory that will soon be read.
#[inline(always)]
#[allow(unsafe_code, unused_variables, reason = "an intrinsic, on x86 only")]
fn prefetch(place: *const f32) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch is harmless at any address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T1>(place.cast());
    }
}

#[cfg(target_arch = "x86_64")]
#[inline]
fn has_avx512() -> bool {
    is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512dq")
        && is_x86_feature_detected!("avx512vl")
}

#[cfg(target_arch = "x86_64")]
#[inline]
fn has_avx2() -> bool {
    is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma")
}
