//! Curves of a fraction against something else, with optional bands.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;
use ragtrial_core::Result;

use super::canvas::{self, Heading, MARGIN, Pen, Plot, WIDTH, marker, rule, write};
use super::fraction_ticks;
use super::palette::{MUTED, Mark, RULE};

const LEFT: i32 = MARGIN + 32;
const RIGHT: i32 = MARGIN + 10;
const ABOVE: i32 = 30;
const BELOW: i32 = 42;
const MOST_MARKERS: usize = 10;

pub struct Frame {
    pub height: i32,
    pub x_title: String,
    pub y_title: String,
    /// Ascending, from one end of the axis to the other, each with its label.
    pub x_ticks: Vec<(f64, String)>,
    /// Draw the line from (0, 0) to (1, 1).
    pub diagonal: bool,
}

pub struct Curve {
    pub mark: Mark,
    pub points: Vec<(f64, f64)>,
    /// `(x, low, high)`.
    pub band: Vec<(f64, f64, f64)>,
}

pub fn draw(heading: Heading, frame: &Frame, curves: &[Curve]) -> Result<Plot> {
    draw_up_to(1.0, heading, frame, curves)
}

/// With an axis of fractions that ends at `most`.
pub fn draw_up_to(most: f64, heading: Heading, frame: &Frame, curves: &[Curve]) -> Result<Plot> {
    let end = |tick: Option<&(f64, String)>| tick.map_or(0.0, |(value, _)| *value);
    let (first, last) = (end(frame.x_ticks.first()), end(frame.x_ticks.last()));
    let pad = if first == last { 1.0 } else { 0.0 };
    let (first, last) = (first - pad, last + pad);

    canvas::draw(heading, ABOVE + frame.height + BELOW, |area, top| {
        let mut chart = ChartBuilder::on(area)
            .margin_top(top + ABOVE)
            .margin_bottom(BELOW + MARGIN)
            .margin_left(LEFT)
            .margin_right(RIGHT)
            .build_cartesian_2d(first..last, 0.0..most)?;
        let scale = chart.as_coord_spec().clone();
        let at = |x: f64, y: f64| scale.translate(&(x, y));

        for (part, _) in fraction_ticks() {
            let tick = (part * most * 100.0).round() / 100.0;
            let (x, y) = at(first, tick);
            rule(area, (x, y), at(last, tick), RULE)?;
            write(
                area,
                &tick.to_string(),
                (x - 10, y),
                Pen::Quiet,
                HPos::Right,
            )?;
        }
        for (tick, label) in &frame.x_ticks {
            let (x, y) = at(*tick, 0.0);
            rule(area, (x, y), at(*tick, most), RULE)?;
            write(area, label, (x, y + 15), Pen::Quiet, HPos::Center)?;
        }
        let above = (MARGIN, top + 10);
        write(area, &frame.y_title, above, Pen::Body, HPos::Left)?;
        let below = ((LEFT + WIDTH - RIGHT) / 2, at(first, 0.0).1 + 35);
        write(area, &frame.x_title, below, Pen::Body, HPos::Center)?;
        if frame.diagonal {
            rule(area, at(0.0, 0.0), at(1.0, 1.0), MUTED.mix(0.5))?;
        }

        // Bands pale as they multiply, so that their overlap does not hide the lines.
        let opacity = (0.3 / curves.len() as f64).min(0.16);
        for Curve { mark, band, .. } in curves {
            if let [(x, low, high)] = band[..] {
                rule(area, at(x, low), at(x, high), mark.colour().stroke_width(2))?;
            } else if !band.is_empty() {
                let upper = band.iter().map(|&(x, _, high)| at(x, high));
                let lower = band.iter().rev().map(|&(x, low, _)| at(x, low));
                let outline: Vec<_> = upper.chain(lower).collect();
                area.draw(&Polygon::new(outline, mark.colour().mix(opacity)))?;
            }
        }
        for Curve { mark, points, .. } in curves {
            // A long curve has many points to a pixel; one of them is enough.
            let mut points = points.clone();
            points.dedup_by_key(|&mut (x, y)| at(x, y));
            let line = mark.colour().stroke_width(2);
            chart.draw_series(LineSeries::new(points.iter().copied(), line))?;
            let step = match points.len() {
                ..=MOST_MARKERS => 1,
                many => many / 4,
            };
            // Each series starts its markers elsewhere, so that they do not cover each other.
            let start = (step / 2 + mark.0 * (step / curves.len()).max(1)) % step;
            for &(x, y) in points.iter().skip(start).step_by(step) {
                marker(area, *mark, at(x, y))?;
            }
        }
        Ok(())
    })
}
