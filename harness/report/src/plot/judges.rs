//! Each generator by each judge, and each judge's biases around zero.

use ragtrial_core::Result;

use super::canvas::{Heading, Plot};
use super::intervals::{self, Axis, Block, Row};
use super::{Mark, fraction_ticks, gap};
use crate::analysis::trust::{Bias, Figure, Matrix};
use crate::messages::Messages;
use crate::wording::Decimals;

fn row(
    label: &str,
    mark: usize,
    figure: &Figure,
    show: fn(Decimals, f64) -> String,
) -> Option<Row> {
    Some(Row {
        label: label.to_owned(),
        tag: String::new(),
        mark: Mark(mark),
        mean: figure.value,
        interval: figure.interval(),
        runs: Vec::new(),
        value: show(Decimals::REPORT, figure.value?),
    })
}

/// A block for each judge, so that the generators' order can be read down each.
pub fn matrix(matrix: &Matrix, words: &Messages) -> Result<Plot> {
    let blocks = matrix.judges.iter().enumerate().map(|(judge, name)| {
        let cells = matrix.generators.iter().zip(&matrix.cells).enumerate();
        let rows = cells.filter_map(|(mark, (generator, cells))| {
            let label = match cells[judge].own {
                true => words.fill("trust.matrix.own_label", &[("name", generator)]),
                false => generator.clone(),
            };
            row(&label, mark, &cells[judge].mean, Decimals::plain)
        });
        Block {
            title: words.fill("trust.matrix.block", &[("judge", name)]),
            aside: String::new(),
            rows: rows.collect(),
        }
    });
    let heading = Heading {
        name: "judge-matrix".into(),
        title: words.fill("trust.matrix.plot", &[("metric", &matrix.metric)]),
        legend: Vec::new(),
    };
    let axis = Axis {
        ticks: fraction_ticks(),
        reference: None,
    };
    intervals::draw(heading, &axis, &blocks.collect::<Vec<_>>())
}

/// `None` when no bias has a value.
pub fn biases(biases: &[Bias], words: &Messages) -> Result<Option<Plot>> {
    let block = |title, figure: fn(&Bias) -> &Figure| Block {
        title: words.get(title),
        aside: String::new(),
        rows: (biases
            .iter()
            .filter_map(|b| row(&b.judge, 0, figure(b), Decimals::signed)))
        .collect(),
    };
    let mut blocks = vec![
        block("trust.column.leniency", |bias| &bias.leniency),
        block("trust.column.preference", |bias| &bias.self_preference),
    ];
    blocks.retain(|block| !block.rows.is_empty());
    let heading = Heading {
        name: "judge-bias".into(),
        title: words.get("trust.bias.title"),
        legend: Vec::new(),
    };
    let draw = || intervals::draw(heading, &gap::around_zero(&blocks), &blocks);
    (!blocks.is_empty()).then(draw).transpose()
}
