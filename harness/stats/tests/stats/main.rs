//! The crate against reference values, its edge cases, and simulated coverage.

mod changes;
mod corrected;
mod coverage;
mod detectors;
mod edges;
mod judges;
mod oracles;

#[track_caller]
fn near(actual: f64, expected: f64, tolerance: f64) {
    let off = (actual - expected).abs();
    assert!(off <= tolerance, "{actual} is not {expected}");
}
