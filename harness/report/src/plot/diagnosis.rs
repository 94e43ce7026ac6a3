//! Each cause's share of the bad answers, and what mending its stage would gain.

use ragtrial_core::{Cause, Result};

use super::canvas::{Heading, Plot};
use super::gap::around_zero;
use super::intervals::{self, Axis, Block, Row};
use super::{Mark, arm_legend, fraction_ticks, tag};
use crate::analysis::Analysis;
use crate::analysis::diagnosis::Stage;
use crate::analysis::measure::Measure;
use crate::messages::Messages;
use crate::wording::Decimals;

pub fn plots(analysis: &Analysis, words: &Messages) -> Result<Vec<Plot>> {
    let block = |key: &str, measure: fn(&Stage) -> Option<Measure>| Block {
        title: words.get(key),
        aside: String::new(),
        rows: rows(analysis, measure, words),
    };
    let heading = |name: &str, key: &str| Heading {
        name: name.to_owned(),
        title: words.get(key),
        legend: arm_legend(analysis, |arm| analysis.arms[arm].causes.is_some(), words),
    };
    let causes = [block("causes.plot.of_bad", |stage| Some(stage.of_bad))];
    if causes[0].rows.is_empty() {
        return Ok(Vec::new());
    }
    let fractions = Axis {
        ticks: fraction_ticks(),
        reference: None,
    };
    let mut gains = vec![
        block("causes.plot.measured", |stage| stage.gain),
        block("causes.plot.at_most", |stage| {
            stage.could_gain().then_some(stage.of_checked)
        }),
    ];
    gains.retain(|block| !block.rows.is_empty());
    let title = heading("causes", "causes.where.title");
    let mut plots = vec![intervals::draw(title, &fractions, &causes)?];
    if !gains.is_empty() {
        let title = heading("gains", "causes.gain.title");
        plots.push(intervals::draw(title, &mostly_rising(&gains), &gains)?);
    }
    Ok(plots)
}

/// Reaches only as far below zero as some row does.
fn mostly_rising(blocks: &[Block]) -> Axis {
    let rows = blocks.iter().flat_map(|block| &block.rows);
    let lows = rows.filter_map(|row| row.interval.map(|(low, _)| low).or(row.mean));
    let lowest = lows.fold(0.0, f64::min);
    let mut axis = around_zero(blocks);
    let below = axis.ticks.iter().rposition(|(tick, _)| *tick <= lowest);
    axis.ticks.drain(..below.unwrap_or(0));
    axis
}

fn rows(analysis: &Analysis, measure: fn(&Stage) -> Option<Measure>, words: &Messages) -> Vec<Row> {
    let row = |at: usize, arm: usize| {
        let stage = analysis.arms[arm].causes.as_ref()?.stages.get(at)?;
        let measure = measure(stage)?;
        Some(Row {
            label: words.get(&format!("causes.stage.{}", stage.cause)),
            tag: tag(analysis, arm),
            mark: Mark(arm),
            mean: measure.value,
            interval: measure.interval,
            runs: Vec::new(),
            value: Decimals::REPORT.plain(measure.value?),
        })
    };
    let arms = analysis.arms.len();
    let places = (0..Cause::ALL.len()).flat_map(|at| (0..arms).map(move |arm| (at, arm)));
    places.filter_map(|(at, arm)| row(at, arm)).collect()
}
