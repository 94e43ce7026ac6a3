//! Mean, median and spread. Each is `None` if a value is not finite.

use crate::{finite, ratio};

pub fn mean(values: &[f64]) -> Option<f64> {
    ratio(values.iter().sum(), values.len() as f64)
}

pub fn median(values: &[f64]) -> Option<f64> {
    let finite_values = values.iter().copied().map(finite);
    let mut sorted: Vec<f64> = finite_values.collect::<Option<_>>()?;
    sorted.sort_by(f64::total_cmp);
    let below = sorted.len().checked_sub(1)? / 2;
    Some(sorted[below].midpoint(sorted[sorted.len() / 2]))
}

/// The sample standard deviation, with n - 1. `None` for a single value.
pub fn sd(values: &[f64]) -> Option<f64> {
    sample_variance(values).map(f64::sqrt)
}

pub(crate) fn sample_variance(values: &[f64]) -> Option<f64> {
    ratio(squared_deviations(values)?, values.len() as f64 - 1.0)
}

pub(crate) fn squared_deviations(values: &[f64]) -> Option<f64> {
    // Measured from the first value, equal values give exactly 0 and not rounding noise.
    let first = values.first()?;
    let shifted = values.iter().map(|value| value - first);
    let centre = shifted.clone().sum::<f64>() / values.len() as f64;
    finite(shifted.map(|value| (value - centre).powi(2)).sum())
}
