//! Logistic regression whose slopes are never negative.

const SWEEPS: usize = 5000;
const SETTLED: f64 = 1e-9;

#[derive(Clone, Debug, PartialEq)]
pub struct Logistic {
    pub intercept: f64,
    pub slopes: Vec<f64>,
}

impl Logistic {
    /// Minimises the weighted log loss plus half the sum of the squared slopes, which keeps them
    /// finite where the classes do not overlap. `columns` holds each feature's values. Both classes
    /// must have some weight.
    pub fn fit(columns: &[Vec<f64>], positive: &[bool], weights: &[f64]) -> Self {
        let ones = vec![1.0; positive.len()];
        let columns: Vec<_> = std::iter::once(&ones).chain(columns).collect();
        let (mut terms, mut sums) = (vec![0.0; columns.len()], vec![0.0_f64; positive.len()]);
        for _ in 0..SWEEPS {
            let mut longest_step = 0.0_f64;
            for (at, (term, column)) in terms.iter_mut().zip(&columns).enumerate() {
                let (penalty, least) = if at == 0 { (0.0, f64::MIN) } else { (1.0, 0.0) };
                let (mut gradient, mut curvature) = (penalty * *term, penalty);
                for (row, x) in column.iter().enumerate() {
                    let error = 1.0 / (1.0 + (-sums[row]).exp()) - f64::from(positive[row]);
                    gradient += weights[row] * error * x;
                    // The most that it can be, so that no step overshoots.
                    curvature += weights[row] * x * x / 4.0;
                }
                let step = (*term - gradient / curvature).max(least) - *term;
                *term += step;
                (sums.iter_mut().zip(*column)).for_each(|(sum, x)| *sum += step * x);
                longest_step = longest_step.max(step.abs());
            }
            if longest_step < SETTLED {
                break;
            }
        }
        Self {
            intercept: terms.remove(0),
            slopes: terms,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const X: [f64; 8] = [-2.0, -1.0, -1.0, 0.0, 0.5, 1.0, 1.5, 3.0];
    const Y: [bool; 8] = [false, false, true, false, false, true, false, true];

    /// From scikit-learn's `LogisticRegression(C=1, tol=1e-12)`, with the same sample weights.
    #[test]
    fn the_fit_is_that_of_scikit_learn() {
        let weights = [1.0, 2.0, 1.0, 1.0, 0.5, 1.0, 1.0, 1.0];
        let fit = Logistic::fit(&[X.into()], &Y, &weights);
        assert!((fit.intercept + 0.725081).abs() < 1e-5, "{fit:?}");
        assert!((fit.slopes[0] - 0.527341).abs() < 1e-5, "{fit:?}");
    }

    #[test]
    fn a_feature_that_points_the_wrong_way_is_not_used() {
        let fit = Logistic::fit(&[X.map(|x| -x).into()], &Y, &[1.0; 8]);
        assert_eq!(fit.slopes, [0.0]);
        assert!((fit.intercept - (3.0_f64 / 5.0).ln()).abs() < 1e-6);
    }
}
