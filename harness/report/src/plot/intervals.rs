//! Estimates as rows on one axis: a marker for the mean, a bar for the interval, a dot per run.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;
use ragtrial_core::Result;
use unicode_width::UnicodeWidthStr;

use super::canvas::{self, Area, COLUMN, Drawn, Heading, LINE, MARGIN, Pen, Plot, WIDTH};
use super::canvas::{marker, rule, write};
use super::palette::{MUTED, Mark, RULE};
use crate::text;

const LABEL_COLUMNS: usize = 15;
const ROW: i32 = 24;
const BLOCK_TITLE: i32 = 30;
const AXIS: i32 = 20;
const VALUE_WIDTH: i32 = 52;

pub struct Axis {
    /// Ascending, from one end of the axis to the other, each with its label.
    pub ticks: Vec<(f64, String)>,
    /// A value to draw a darker line at.
    pub reference: Option<f64>,
}

pub struct Block {
    pub title: String,
    pub aside: String,
    pub rows: Vec<Row>,
}

pub struct Row {
    /// Shown once for consecutive rows that share it.
    pub label: String,
    /// The arm's letter, or nothing.
    pub tag: String,
    pub mark: Mark,
    pub mean: Option<f64>,
    pub interval: Option<(f64, f64)>,
    pub runs: Vec<f64>,
    /// The mean in figures, or the words for having none.
    pub value: String,
}

impl Block {
    /// Each run of rows that share a label, with the label's lines and the height of both.
    fn layout(&self) -> impl Iterator<Item = (&[Row], Vec<String>, i32)> {
        self.rows.chunk_by(|a, b| a.label == b.label).map(|rows| {
            let lines = text::wrap(&rows[0].label, LABEL_COLUMNS);
            let label = ROW + (lines.len() as i32 - 1) * LINE;
            let gap = if rows.len() > 1 { 6 } else { 0 };
            (rows, lines, label.max(rows.len() as i32 * ROW) + gap)
        })
    }

    fn rows_height(&self) -> i32 {
        self.layout().map(|(_, _, height)| height).sum()
    }
}

pub fn draw(heading: Heading, axis: &Axis, blocks: &[Block]) -> Result<Plot> {
    let widest = |width: fn(&Row) -> usize| {
        let rows = blocks.iter().flat_map(|block| &block.rows);
        rows.map(width).max().unwrap_or(0) as i32 * COLUMN
    };
    let labels = widest(|row| row.label.width().min(LABEL_COLUMNS));
    let left = MARGIN + labels + 2 * widest(|row| row.tag.len()) + 16;
    let end = |tick: Option<&(f64, String)>| tick.map_or(0.0, |(value, _)| *value);
    let range = end(axis.ticks.first())..end(axis.ticks.last());
    // A tall block has its own axis, or the one at the foot would be out of sight.
    let has_axis = |index: usize| index + 1 == blocks.len() || blocks[index].rows.len() >= 6;
    let heights = blocks.iter().enumerate().map(|(index, block)| {
        BLOCK_TITLE + block.rows_height() + if has_axis(index) { AXIS } else { 0 }
    });

    canvas::draw(heading, heights.sum(), |area, mut y| {
        let chart = ChartBuilder::on(area)
            .margin_left(left)
            .margin_right(MARGIN + VALUE_WIDTH)
            .build_cartesian_2d(range.clone(), 0.0..1.0)?;
        let x = |value: f64| chart.backend_coord(&(value, 0.0)).0;
        for (index, block) in blocks.iter().enumerate() {
            let at = |x| (x, y + BLOCK_TITLE / 2 + 2);
            write(area, &block.title, at(MARGIN), Pen::Strong, HPos::Left)?;
            let corner = at(WIDTH - MARGIN);
            write(area, &block.aside, corner, Pen::Quiet, HPos::Right)?;
            y += BLOCK_TITLE;
            let bottom = y + block.rows_height();
            for (tick, _) in &axis.ticks {
                let is_reference = axis.reference == Some(*tick);
                let colour = if is_reference { MUTED } else { RULE };
                rule(area, (x(*tick), y), (x(*tick), bottom), colour)?;
            }
            for (rows, lines, height) in block.layout() {
                let middle = y + ROW / 2 - 2;
                for (line, y) in lines.iter().zip((middle..).step_by(LINE as usize)) {
                    write(area, line, (MARGIN, y), Pen::Body, HPos::Left)?;
                }
                for (row, y) in rows.iter().zip((middle..).step_by(ROW as usize)) {
                    write(area, &row.tag, (left - 12, y), Pen::Quiet, HPos::Right)?;
                    estimate(area, row, &x, y)?;
                }
                y += height;
            }
            if has_axis(index) {
                for (tick, label) in &axis.ticks {
                    write(area, label, (x(*tick), y + 11), Pen::Quiet, HPos::Center)?;
                }
                y += AXIS;
            }
        }
        Ok(())
    })
}

fn estimate(area: &Area, row: &Row, x: &impl Fn(f64) -> i32, y: i32) -> Drawn {
    let end = (WIDTH - MARGIN, y);
    let Some(mean) = row.mean else {
        return write(area, &row.value, end, Pen::Quiet, HPos::Right);
    };
    let colour = row.mark.colour();
    if let Some((low, high)) = row.interval {
        rule(area, (x(low), y), (x(high), y), colour.stroke_width(2))?;
    }
    if row.runs.len() > 1 {
        for run in &row.runs {
            area.draw(&Circle::new((x(*run), y + 8), 2, colour.mix(0.6).filled()))?;
        }
    }
    marker(area, row.mark, (x(mean), y))?;
    write(area, &row.value, end, Pen::Body, HPos::Right)
}
