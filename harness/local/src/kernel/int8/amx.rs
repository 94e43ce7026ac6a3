//! Integer sums with Intel's tile instructions (AMX), on Linux.
//!
//! A tile is 16 rows of 64 bytes. Tiles 0 to 3 hold the sums of 16 rows times a panel, tile 4
//! holds 64 values of each row, and tiles 5 and 6 take turns to hold weights.

#![allow(unsafe_code, reason = "these instructions have no stable intrinsics")]

use std::arch::asm;
use std::arch::x86_64::{__cpuid, __cpuid_count};
use std::ops::Range;

use super::{BLOCK, Quad, Rounded, Sums};

const HEIGHT: usize = 16;

/// Shows that the processor has the instructions, and that Linux lets this process use them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Permit(());

impl Permit {
    pub fn request() -> Option<Self> {
        const TILE_AND_INT8: u32 = 0b11 << 24;
        const ARCH_PRCTL: i64 = 158;
        const REQUEST_PERMISSION: u64 = 0x1023;
        const TILE_DATA: u64 = 18;
        if __cpuid(0).eax < 7 || __cpuid_count(7, 0).edx & TILE_AND_INT8 != TILE_AND_INT8 {
            return None;
        }
        let status: i64;
        // SAFETY: this system call touches none of the process's memory.
        unsafe {
            asm!("syscall", inlateout("rax") ARCH_PRCTL => status, in("rdi") REQUEST_PERMISSION,
                in("rsi") TILE_DATA, lateout("rcx") _, lateout("r11") _, options(nostack));
        }
        (status == 0).then_some(Self(()))
    }

    pub fn sum(
        mut self,
        left: &Rounded,
        rows: Range<usize>,
        panel: &[Quad],
        sums: &mut [Sums; BLOCK],
    ) {
        sum(&mut self, left, rows, panel, sums);
    }
}

/// The instructions, so that a test can put a model of them in the processor's place.
/// Strides count elements.
trait Tiles {
    fn configure(&mut self, shapes: &Shapes);
    fn release(&mut self);
    fn zero<const T: usize>(&mut self);
    fn load<const T: usize, E: Copy>(&mut self, from: &[E], stride: usize);
    fn store<const T: usize>(&mut self, to: &mut [i32], stride: usize);
    /// Adds the signed bytes of `A` times the unsigned bytes of `B` to `C`.
    fn multiply<const C: usize, const A: usize, const B: usize>(&mut self);
}

/// The operand of `ldtilecfg`.
#[repr(C, align(64))]
struct Shapes([u8; 64]);

/// Palette 1, with eight whole tiles.
const SHAPES: Shapes = {
    let (mut bytes, mut tile) = ([0; 64], 0);
    bytes[0] = 1;
    while tile < 8 {
        bytes[16 + 2 * tile] = 64;
        bytes[48 + tile] = HEIGHT as u8;
        tile += 1;
    }
    Shapes(bytes)
};

fn sum(
    tiles: &mut impl Tiles,
    left: &Rounded,
    rows: Range<usize>,
    panel: &[Quad],
    sums: &mut [Sums; BLOCK],
) {
    // SAFETY: both types are arrays of such integers, without padding.
    let (weights, out) = unsafe {
        (
            std::slice::from_raw_parts(panel.as_ptr().cast::<u8>(), size_of_val(panel)),
            std::slice::from_raw_parts_mut(sums.as_mut_ptr().cast::<i32>(), BLOCK * 64),
        )
    };
    tiles.configure(&SHAPES);
    for (first, out) in rows
        .clone()
        .step_by(HEIGHT)
        .zip(out.chunks_mut(HEIGHT * 64))
    {
        tiles.zero::<0>();
        tiles.zero::<1>();
        tiles.zero::<2>();
        tiles.zero::<3>();
        for (step, weights) in weights.chunks(HEIGHT * 256).enumerate() {
            tiles.load::<4, _>(&left.values[first * left.width + 64 * step..], left.width);
            tiles.load::<5, _>(weights, 256);
            tiles.multiply::<0, 4, 5>();
            tiles.load::<6, _>(&weights[64..], 256);
            tiles.multiply::<1, 4, 6>();
            tiles.load::<5, _>(&weights[128..], 256);
            tiles.multiply::<2, 4, 5>();
            tiles.load::<6, _>(&weights[192..], 256);
            tiles.multiply::<3, 4, 6>();
        }
        tiles.store::<0>(out, 64);
        tiles.store::<1>(&mut out[16..], 64);
        tiles.store::<2>(&mut out[32..], 64);
        tiles.store::<3>(&mut out[48..], 64);
    }
    tiles.release();
    // Take out what the 128 in every stored weight added.
    for (total, sums) in left.totals[rows].iter().zip(sums) {
        sums.0.iter_mut().for_each(|sum| *sum -= 128 * total);
    }
}

/// The stride in bytes of a tile that lies wholly in `memory`.
fn checked_stride<E>(memory: &[E], stride: usize) -> usize {
    let stride = stride * size_of::<E>();
    assert!((HEIGHT - 1) * stride + 64 <= size_of_val(memory));
    stride
}

/// The compiler never uses tile registers itself, so they keep their values between statements.
impl Tiles for Permit {
    fn configure(&mut self, shapes: &Shapes) {
        // SAFETY: the permit vouches for the instruction, which reads 64 bytes.
        unsafe { asm!("ldtilecfg [{}]", in(reg) shapes, options(nostack, readonly)) }
    }

    fn release(&mut self) {
        // SAFETY: it changes only tile registers.
        unsafe { asm!("tilerelease", options(nostack, nomem)) }
    }

    fn zero<const T: usize>(&mut self) {
        // SAFETY: it changes only a tile register.
        unsafe { asm!("tilezero tmm{}", const T, options(nostack, nomem)) }
    }

    fn load<const T: usize, E: Copy>(&mut self, from: &[E], stride: usize) {
        let stride = checked_stride(from, stride);
        // SAFETY: the tile lies in the slice.
        unsafe {
            asm!("tileloadd tmm{}, [{} + {} * 1]", const T, in(reg) from.as_ptr(), in(reg) stride,
                options(nostack, readonly));
        }
    }

    fn store<const T: usize>(&mut self, to: &mut [i32], stride: usize) {
        let stride = checked_stride(to, stride);
        // SAFETY: the tile lies in the slice.
        unsafe {
            asm!("tilestored [{} + {} * 1], tmm{}", in(reg) to.as_mut_ptr(), in(reg) stride,
                const T, options(nostack));
        }
    }

    fn multiply<const C: usize, const A: usize, const B: usize>(&mut self) {
        // SAFETY: it changes only a tile register.
        unsafe {
            asm!("tdpbsud tmm{}, tmm{}, tmm{}", const C, const A, const B, options(nostack, nomem));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::sums::is_sound;
    use super::*;

    /// The instructions as Intel's manual describes them. `None` until they are configured.
    struct Model(Option<[[[u8; 64]; 16]; 8]>);

    impl Model {
        fn tile(&mut self, index: usize) -> &mut [[u8; 64]; 16] {
            &mut self.0.as_mut().expect("tiles are configured")[index]
        }
    }

    impl Tiles for Model {
        fn configure(&mut self, shapes: &Shapes) {
            let (head, widths, heights) = (&shapes.0[..16], &shapes.0[16..48], &shapes.0[48..]);
            assert_eq!(head, [&[1][..], &[0; 15]].concat());
            assert_eq!(widths, [[64, 0].repeat(8), vec![0; 16]].concat());
            assert_eq!(heights, [[16; 8], [0; 8]].concat());
            self.0 = Some([[[0; 64]; 16]; 8]);
        }

        fn release(&mut self) {
            self.0 = None;
        }

        fn zero<const T: usize>(&mut self) {
            *self.tile(T) = [[0; 64]; 16];
        }

        fn load<const T: usize, E: Copy>(&mut self, from: &[E], stride: usize) {
            let stride = checked_stride(from, stride);
            for (index, row) in self.tile(T).iter_mut().enumerate() {
                // SAFETY: the tile lies in the slice.
                *row = unsafe { *from.as_ptr().byte_add(index * stride).cast() };
            }
        }

        fn store<const T: usize>(&mut self, to: &mut [i32], stride: usize) {
            for (index, row) in self.tile(T).iter().enumerate() {
                for (n, &word) in row.as_chunks().0.iter().enumerate() {
                    to[index * stride + n] = i32::from_le_bytes(word);
                }
            }
        }

        fn multiply<const C: usize, const A: usize, const B: usize>(&mut self) {
            let (a, b) = (*self.tile(A), *self.tile(B));
            for (row, a) in self.tile(C).iter_mut().zip(a) {
                for (n, word) in row.as_chunks_mut().0.iter_mut().enumerate() {
                    let term =
                        |i: usize| i32::from(a[i] as i8) * i32::from(b[i / 4][4 * n + i % 4]);
                    *word =
                        (i32::from_le_bytes(*word) + (0..64).map(term).sum::<i32>()).to_le_bytes();
                }
            }
        }
    }

    #[test]
    fn the_tile_layout_is_right_on_a_model_of_the_instructions() {
        assert!(is_sound(|a, b, c, d| sum(&mut Model(None), a, b, c, d)));
    }
}
