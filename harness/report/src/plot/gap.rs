//! The gap in faithfulness between two judges of the same answers, around zero.

use ragtrial_core::Result;

use super::canvas::{Heading, Plot};
use super::intervals::{self, Axis, Block, Row};
use super::{Mark, arm_legend, tag};
use crate::analysis::{Analysis, Estimate, JudgeGap};
use crate::messages::Messages;
use crate::wording::{self, Decimals};

pub fn plot(analysis: &Analysis, words: &Messages) -> Result<Option<Plot>> {
    let rows = rows(analysis, |gap| gap.gap, Decimals::signed, words);
    let block = Block {
        title: words.get("gaps.gap"),
        aside: words.get("gaps.sign"),
        rows,
    };
    draw(
        analysis,
        "judge-gap",
        "gaps.plot",
        vec![block],
        around_zero,
        words,
    )
}

pub(super) fn around_zero(blocks: &[Block]) -> Axis {
    let ends = (blocks.iter().flat_map(|block| &block.rows)).flat_map(|row| {
        [
            row.mean,
            row.interval.map(|i| i.0),
            row.interval.map(|i| i.1),
        ]
    });
    let furthest = ends.flatten().map(f64::abs).fold(0.0, f64::max);
    let mut reaches = [0.1, 0.2, 0.4, 0.6].into_iter();
    let reach = reaches.find(|&reach| furthest <= reach).unwrap_or(1.0);
    let ticks = [-reach, -reach / 2.0, 0.0, reach / 2.0, reach];
    Axis {
        ticks: ticks.map(|tick| (tick, Decimals(2).signed(tick))).into(),
        reference: Some(0.0),
    }
}

/// The estimates of each pair of judges, a pair's arms next to each other.
pub(super) fn rows(
    analysis: &Analysis,
    estimate: fn(&JudgeGap) -> Option<Estimate>,
    show: fn(Decimals, f64) -> String,
    words: &Messages,
) -> Vec<Row> {
    let mut rows: Vec<Row> = Vec::new();
    for (index, arm) in analysis.arms.iter().enumerate() {
        for gap in &arm.judge_gaps {
            let estimate = estimate(gap);
            let row = Row {
                label: wording::pair(gap, words),
                tag: tag(analysis, index),
                mark: Mark(index),
                mean: estimate.map(|estimate| estimate.mean),
                interval: estimate.and_then(|estimate| estimate.interval),
                runs: Vec::new(),
                value: match estimate {
                    Some(estimate) => show(Decimals::REPORT, estimate.mean),
                    None => words.get("charts.no_value"),
                },
            };
            let same_pair = rows.iter().rposition(|known| known.label == row.label);
            rows.insert(same_pair.map_or(rows.len(), |at| at + 1), row);
        }
    }
    rows
}

/// `None` when no row has a value.
pub(super) fn draw(
    analysis: &Analysis,
    name: &str,
    title: &str,
    blocks: Vec<Block>,
    axis: impl Fn(&[Block]) -> Axis,
    words: &Messages,
) -> Result<Option<Plot>> {
    let mut rows = blocks.iter().flat_map(|block| &block.rows);
    if rows.all(|row| row.mean.is_none()) {
        return Ok(None);
    }
    let shown = |arm: usize| !analysis.arms[arm].judge_gaps.is_empty();
    let heading = Heading {
        name: name.into(),
        title: words.get(title),
        legend: arm_legend(analysis, shown, words),
    };
    intervals::draw(heading, &axis(&blocks), &blocks).map(Some)
}
