//! Recall against K, with its 95% band.

use ragtrial_core::Result;

use super::canvas::{Heading, Plot};
use super::curves::{self, Curve, Frame};
use super::{Mark, arm_legend};
use crate::analysis::{Analysis, Estimate};
use crate::messages::Messages;

pub fn plot(analysis: &Analysis, words: &Messages) -> Result<Option<Plot>> {
    let points = analysis.arms.iter().flat_map(|arm| &arm.recall_curve);
    let Some(deepest) = points.map(|(k, _)| *k).max() else {
        return Ok(None);
    };
    let mut curves: Vec<_> = (analysis.arms.iter().enumerate())
        .filter(|(_, arm)| !arm.recall_curve.is_empty())
        .map(|(index, arm)| curve(Mark(index), &arm.recall_curve))
        .collect();
    // Arms that differ only in top-k lie on one curve, so the shorter ones are drawn on top.
    curves.sort_by_key(|curve| std::cmp::Reverse(curve.points.len()));
    let shown = |arm| curves.iter().any(|curve| curve.mark == Mark(arm));
    let heading = Heading {
        name: "recall-at-k".into(),
        title: words.get("charts.recall.title"),
        legend: arm_legend(analysis, shown, words),
    };
    let frame = Frame {
        height: 220,
        x_title: words.get("charts.recall.x"),
        y_title: words.get("charts.recall.y"),
        x_ticks: ticks(deepest).map(|k| (k as f64, k.to_string())).collect(),
        diagonal: false,
    };
    curves::draw(heading, &frame, &curves).map(Some)
}

fn curve(mark: Mark, recall: &[(usize, Estimate)]) -> Curve {
    let band = |(k, at): &(usize, Estimate)| at.interval.map(|(low, high)| (*k as f64, low, high));
    Curve {
        mark,
        points: recall.iter().map(|(k, at)| (*k as f64, at.mean)).collect(),
        band: recall.iter().filter_map(band).collect(),
    }
}

/// Both ends, and round numbers that keep clear of them.
fn ticks(deepest: usize) -> impl Iterator<Item = usize> {
    let step = match deepest {
        ..=12 => 1,
        13..=40 => 5,
        _ => 10 * deepest.div_ceil(80),
    };
    (1..=deepest)
        .filter(move |&k| k == 1 || k == deepest || (k % step == 0 && deepest - k > step / 2))
}
