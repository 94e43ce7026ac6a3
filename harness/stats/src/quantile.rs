//! Tail areas and quantiles of the normal, t and beta distributions.

use std::f64::consts::{FRAC_PI_2, SQRT_2};

use statrs::function::beta::beta_reg;
use statrs::function::erf::erfc;

/// What a 95% interval leaves out on each side.
pub const TAIL: f64 = 0.025;

/// The normal quantile that leaves [`TAIL`] above it.
pub const Z: f64 = 1.959_963_984_540_054;

/// The two-sided p-value of a normal statistic.
pub fn normal_p(z: f64) -> f64 {
    erfc(z.abs() / SQRT_2)
}

/// The two-sided p-value of a t statistic.
pub fn t_p(t: f64, freedom: f64) -> f64 {
    beta_reg(freedom / 2.0, 0.5, freedom / (freedom + t * t))
}

/// The t quantile that leaves [`TAIL`] above it.
pub fn t_critical(freedom: f64) -> f64 {
    t_beyond(TAIL, freedom)
}

/// The t quantile that leaves `tail`, which is under a half, above it.
pub fn t_beyond(tail: f64, freedom: f64) -> f64 {
    // The search runs over the angle, whose range is bounded.
    bisect(0.0, FRAC_PI_2, |a| t_p(a.tan(), freedom) > 2.0 * tail).tan()
}

/// The beta quantile that leaves [`TAIL`] below it, which is known to be under `limit`.
pub fn beta_lower(a: f64, b: f64, limit: f64) -> f64 {
    bisect(0.0, limit, |x| beta_reg(a, b, x) < TAIL)
}

/// Unlike Newton's method, bisection ends for the very lopsided shapes that rare events give.
pub fn bisect(mut low: f64, mut high: f64, too_low: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..52 {
        let middle = low.midpoint(high);
        if too_low(middle) {
            low = middle;
        } else {
            high = middle;
        }
    }
    low
}
