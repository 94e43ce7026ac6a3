//! Risk against coverage: the share of positives among the items kept, lowest scores first.

use crate::{Ranking, ratio};

impl Ranking {
    /// The area under the curve: the risk averaged over every number of items kept. Each cluster
    /// is taken `times(cluster)` times. A score that tells nothing gives the base rate.
    pub fn aurc(&self, times: impl Fn(usize) -> u32) -> Option<f64> {
        let (mut area, mut whole) = (0.0, 0.0);
        self.keep_in_turn(times, |kept, risk| {
            area += (kept - whole) * risk;
            whole = kept;
        });
        ratio(area, whole)
    }

    /// At most about `limit` (coverage, risk) points, which end at (1, the base rate).
    pub fn risk_coverage_points(&self, limit: usize) -> Vec<(f64, f64)> {
        let whole: f64 = self.0.iter().map(|p| p.weight).sum();
        let stretch = |coverage: f64| (coverage * limit as f64).ceil();
        let mut points: Vec<(f64, f64)> = Vec::new();
        self.keep_in_turn(
            |_| 1,
            |kept, risk| {
                let coverage = (kept / whole).min(1.0);
                points.pop_if(|last| stretch(last.0) == stretch(coverage));
                points.push((coverage, risk));
            },
        );
        points
    }

    /// Visits the weight kept and its risk after each item. Tied items have no order, so each
    /// counts as its group's mean.
    fn keep_in_turn(&self, times: impl Fn(usize) -> u32, mut visit: impl FnMut(f64, f64)) {
        let (mut kept, mut wrong) = (0.0, 0.0);
        for tied in self.0.chunk_by(|a, b| a.score == b.score).rev() {
            let (mut items, mut weight, mut positives) = (0, 0.0, 0.0);
            for p in tied.iter().filter(|p| p.weight > 0.0) {
                let taken = times(p.cluster);
                items += taken;
                weight += p.weight * f64::from(taken);
                positives += p.weight * f64::from(taken) * f64::from(p.positive);
            }
            for _ in 0..items {
                kept += weight / f64::from(items);
                wrong += positives / f64::from(items);
                visit(kept, wrong / kept);
            }
        }
    }
}
