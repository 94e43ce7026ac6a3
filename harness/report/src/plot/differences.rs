//! Paired differences around zero, grouped by which way is better.

use ragtrial_core::{Direction, Result};

use super::Mark;
use super::canvas::{Heading, Plot};
use super::gap::around_zero;
use super::intervals::{self, Block, Row};
use crate::compare::{Comparison, wording};
use crate::messages::Messages;
use crate::wording::{Decimals, letter};

const BLOCKS: [(Direction, &str); 3] = [
    (Direction::Higher, "compare.plot.higher"),
    (Direction::Lower, "compare.plot.lower"),
    (Direction::Neither, "compare.plot.neither"),
];

/// `titles` name the pairs of arms. `None` when nothing was compared.
pub fn plot(
    comparison: &Comparison,
    titles: Vec<String>,
    words: &Messages,
) -> Result<Option<Plot>> {
    let blocks = BLOCKS.map(|(direction, title)| Block {
        title: words.get(title),
        aside: String::new(),
        rows: rows(comparison, direction, words),
    });
    let blocks: Vec<_> = blocks
        .into_iter()
        .filter(|block| !block.rows.is_empty())
        .collect();
    if blocks.is_empty() {
        return Ok(None);
    }
    let legend = comparison.arms.iter().zip(titles).map(|(pair, name)| {
        let arm = pair.indexes[1];
        let tagged = || {
            words.fill(
                "format.tagged",
                &[("letter", &letter(arm)), ("name", &name)],
            )
        };
        (
            Mark(arm),
            if comparison.arms.len() > 1 {
                tagged()
            } else {
                name.clone()
            },
        )
    });
    let heading = Heading {
        name: "differences".into(),
        title: words.get("compare.plot.title"),
        legend: legend.collect(),
    };
    intervals::draw(heading, &around_zero(&blocks), &blocks).map(Some)
}

/// A metric's pairs of arms are next to each other.
fn rows(comparison: &Comparison, direction: Direction, words: &Messages) -> Vec<Row> {
    let mut rows: Vec<Row> = Vec::new();
    for pair in &comparison.arms {
        let arm = pair.indexes[1];
        for d in pair
            .differences
            .iter()
            .filter(|d| d.metric.direction() == direction)
        {
            let Some(mean) = d.difference else { continue };
            let row = Row {
                // Spaces let a long name break between its words.
                label: wording::name(d, words).replace('_', " "),
                tag: if comparison.arms.len() > 1 {
                    letter(arm)
                } else {
                    String::new()
                },
                mark: Mark(arm),
                mean: Some(mean),
                interval: d.interval(),
                runs: Vec::new(),
                value: Decimals::REPORT.signed(mean),
            };
            let same_metric = rows.iter().rposition(|known| known.label == row.label);
            rows.insert(same_metric.map_or(rows.len(), |at| at + 1), row);
        }
    }
    rows
}
