//! The integer sums of some rows times a panel, and the choice of instructions for them.

use std::ops::Range;
use std::sync::LazyLock;

#[cfg(target_arch = "x86_64")]
use super::x86;
use super::{PANEL, Rounded};

/// The most rows in one call: a whole number of every kernel's tiles.
pub const BLOCK: usize = 48;

/// Four successive weights of each column of a panel. Each is stored plus 128, because the
/// instructions multiply unsigned bytes by signed ones.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Quad(pub [[u8; 4]; PANEL]);

impl Quad {
    pub const ZERO: Self = Self([[128; 4]; PANEL]);

    pub fn set(&mut self, column: usize, weights: [i8; 4]) {
        self.0[column] = weights.map(|weight| weight as u8 ^ 128);
    }
}

/// One row times a panel.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, align(64))]
pub struct Sums(pub [i32; PANEL]);

impl Sums {
    pub const ZERO: Self = Self([0; PANEL]);
}

/// Only [`Kernel::available`] makes any but the portable one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kernel {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Vector(x86::Instructions),
    #[cfg(all(target_arch = "x86_64", target_os = "linux"))]
    Amx(super::amx::Permit),
}

impl Kernel {
    /// Those that this processor runs, slowest first.
    pub fn available() -> Vec<Self> {
        let all = std::iter::once(Self::Portable);
        #[cfg(target_arch = "x86_64")]
        let all = all.chain(x86::Instructions::available().map(Self::Vector));
        #[cfg(all(target_arch = "x86_64", target_os = "linux"))]
        let all = all.chain(super::amx::Permit::request().map(Self::Amx));
        all.collect()
    }

    /// The fastest that passes a check against the portable one.
    pub fn best() -> Self {
        static BEST: LazyLock<Kernel> = LazyLock::new(|| {
            let mut kernels = Kernel::available().into_iter();
            let sound = kernels.rfind(|kernel| is_sound(|a, b, c, d| kernel.sum(a, b, c, d)));
            sound.unwrap_or(Kernel::Portable)
        });
        *BEST
    }

    /// How many rows it is best given at a time.
    pub fn height(self) -> usize {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Vector(instructions) => instructions.height(),
            _ => BLOCK,
        }
    }

    /// Sets the first of `sums`, one for each of `rows`, which start at a multiple of the height.
    pub fn sum(self, left: &Rounded, rows: Range<usize>, panel: &[Quad], sums: &mut [Sums; BLOCK]) {
        assert!(left.width == 4 * panel.len() && rows.len() <= BLOCK);
        match self {
            Self::Portable => portable(left, rows, panel, sums),
            #[cfg(target_arch = "x86_64")]
            Self::Vector(instructions) => instructions.sum(left, rows, panel, sums),
            #[cfg(all(target_arch = "x86_64", target_os = "linux"))]
            Self::Amx(permit) => permit.sum(left, rows, panel, sums),
        }
    }
}

fn portable(left: &Rounded, rows: Range<usize>, panel: &[Quad], sums: &mut [Sums]) {
    for (row, sums) in rows.zip(sums) {
        *sums = Sums::ZERO;
        for (values, quad) in left.row(row).as_chunks::<4>().0.iter().zip(panel) {
            for (sum, weights) in sums.0.iter_mut().zip(&quad.0) {
                for (&value, &weight) in values.iter().zip(weights) {
                    *sum += i32::from(value) * (i32::from(weight) - 128);
                }
            }
        }
    }
}

/// Whether a kernel agrees with the portable one on whole and partial tiles, with values that
/// include the runs of extremes on which 16-bit steps would saturate.
pub fn is_sound(kernel: impl Fn(&Rounded, Range<usize>, &[Quad], &mut [Sums; BLOCK])) -> bool {
    const WIDTH: usize = 192;
    let value = |i: usize| match i % WIDTH {
        0..4 => 127,
        4..8 => -127,
        _ => ((i * i / 7 % 255) as i32 - 127) as i8,
    };
    let left = Rounded::exactly((0..2 * BLOCK * WIDTH).map(value).collect(), WIDTH);
    let mut panel = [Quad::ZERO; WIDTH / 4];
    for column in 0..PANEL {
        for (quad, &four) in panel.iter_mut().zip(left.row(column + 9).as_chunks().0) {
            quad.set(column, four);
        }
    }
    [0..BLOCK, BLOCK..BLOCK + 17].into_iter().all(|rows| {
        let (mut found, mut expected) = ([Sums([1; PANEL]); BLOCK], [Sums::ZERO; BLOCK]);
        kernel(&left, rows.clone(), &panel, &mut found);
        portable(&left, rows.clone(), &panel, &mut expected);
        found[..rows.len()] == expected[..rows.len()]
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_portable_kernel_gives_the_sum_worked_by_hand() {
        let left = Rounded::exactly(vec![1, -2, 3, 127], 4);
        let (mut quad, mut sums) = (Quad::ZERO, [Sums::ZERO]);
        quad.set(1, [10, 20, -30, -127]);
        portable(&left, 0..1, &[quad], &mut sums);
        assert_eq!(sums[0].0[..3], [0, 10 - 40 - 90 - 16_129, 0]);
    }

    #[test]
    fn the_check_passes_each_kernel_here_and_fails_one_that_is_off_by_one() {
        for kernel in Kernel::available() {
            assert!(is_sound(|a, b, c, d| kernel.sum(a, b, c, d)), "{kernel:?}");
        }
        assert!(!is_sound(|left, rows, panel, sums| {
            portable(left, rows, panel, sums);
            sums[16].0[63] += 1;
        }));
    }
}
