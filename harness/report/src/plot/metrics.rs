//! A group's metrics with their intervals and each run's point, the arms side by side.

use ragtrial_core::Result;

use super::canvas::{Heading, Plot};
use super::intervals::{self, Axis, Block, Row};
use super::{Mark, arm_legend, fraction_ticks, tag};
use crate::analysis::{Analysis, Series};
use crate::group::Grouped;
use crate::messages::Messages;
use crate::wording::{self, Decimals};

/// `None` when no metric of the group has a value.
pub fn plot(analysis: &Analysis, group: &Grouped, words: &Messages) -> Result<Option<Plot>> {
    let row = |&(arm, series): &(usize, &Series)| Row {
        label: series.row.judge.clone().unwrap_or_default(),
        tag: tag(analysis, arm),
        mark: Mark(arm),
        mean: series.row.mean,
        interval: series.row.ci_low.zip(series.row.ci_high),
        runs: series.run_means.iter().flatten().copied().collect(),
        value: match series.row.mean {
            Some(mean) => Decimals::REPORT.plain(mean),
            None => words.get("charts.no_value"),
        },
    };
    let blocks: Vec<_> = (group.metrics.iter())
        .map(|(metric, series)| Block {
            title: metric.to_string(),
            aside: wording::direction(*metric, words),
            rows: series.iter().map(row).collect(),
        })
        .collect();
    let rows = || blocks.iter().flat_map(|block| &block.rows);
    if rows().all(|row| row.mean.is_none()) {
        return Ok(None);
    }
    let heading = Heading {
        name: format!("metrics-{}", group.group.name()),
        title: group.title(words),
        legend: arm_legend(analysis, |arm| rows().any(|r| r.mark == Mark(arm)), words),
    };
    let axis = Axis {
        ticks: fraction_ticks(),
        reference: None,
    };
    intervals::draw(heading, &axis, &blocks).map(Some)
}
