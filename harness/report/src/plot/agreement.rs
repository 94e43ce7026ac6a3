//! How often two judges agree on a claim, plainly and beyond chance.

use ragtrial_core::Result;

use super::canvas::Plot;
use super::intervals::{Axis, Block};
use super::{fraction_ticks, gap};
use crate::analysis::Analysis;
use crate::messages::Messages;
use crate::wording::Decimals;

pub fn plot(analysis: &Analysis, words: &Messages) -> Result<Option<Plot>> {
    let block = |title, estimate| Block {
        title: words.get(title),
        aside: String::new(),
        rows: gap::rows(analysis, estimate, Decimals::plain, words),
    };
    let blocks = vec![
        block("gaps.agreement", |gap| gap.agreement),
        block("gaps.kappa", |gap| gap.kappa),
    ];
    let axis = |blocks: &[Block]| {
        let lows = (blocks.iter().flat_map(|block| &block.rows))
            .filter_map(|row| row.interval.map(|(low, _)| low).or(row.mean));
        // Kappa falls below zero when judges agree less than chance.
        let halves = (lows.fold(0.0, f64::min) * 2.0).floor() as i32;
        let ticks = (halves..=2).map(|half| f64::from(half) / 2.0);
        Axis {
            ticks: match halves {
                0 => fraction_ticks(),
                _ => ticks.map(|tick| (tick, tick.to_string())).collect(),
            },
            reference: Some(0.0),
        }
    };
    let (name, title) = ("judge-agreement", "gaps.agreement_plot");
    gap::draw(analysis, name, title, blocks, axis, words)
}
