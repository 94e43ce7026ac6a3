//! Arithmetic on slices.
//!
//! Every output is summed in one fixed order, so it does not depend on how the work is split
//! between threads, nor on what else is in the same matrix.

mod matrix;
mod tile;
pub mod vector;

pub use matrix::{Packed, Rows};
pub use tile::{Bf16Lane, F32Lane, LANE, TILE_ROWS};

/// Runs an inlined closure with the widest vector instructions that this processor has.
#[inline(always)]
#[allow(unsafe_code, reason = "instructions are chosen at run time")]
fn vectorised<T>(work: impl FnOnce() -> T) -> T {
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

#[cfg(target_arch = "x86_64")]
fn has_avx2() -> bool {
    is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma")
}
