//! What all plots share: size, title, legend, text and markers.
//!
//! Plots are narrow, so that they read on a phone and sit side by side on a desk. Text is laid
//! out by counting columns, which needs no font.

use std::io;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use ragtrial_core::{Error, Result};
use serde::Serialize;

use super::palette::{self, INK, MUTED, Mark, PAPER};
use crate::text;

pub const WIDTH: i32 = 440;
pub const MARGIN: i32 = 16;
pub const LINE: i32 = 17;
/// The width of a column of body text, with room to spare in common sans-serif fonts.
pub const COLUMN: i32 = 7;

pub type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub type Drawn = Result<(), DrawingAreaErrorKind<io::Error>>;

#[derive(Clone, Debug, Serialize)]
pub struct Plot {
    /// Relative to the run folder.
    pub path: String,
    pub title: String,
    /// A file that stands alone.
    #[serde(skip)]
    pub svg: String,
    /// The same picture as an HTML element that takes its colours from the page.
    pub inline: String,
}

/// What stands above a plot's body.
pub struct Heading {
    /// The file's stem. Never a user's text.
    pub name: String,
    pub title: String,
    pub legend: Vec<(Mark, String)>,
}

#[derive(Clone, Copy)]
pub enum Pen {
    Title,
    Strong,
    Body,
    Quiet,
}

/// Draws the heading, then `body` on the same area from the given y downwards.
pub fn draw(heading: Heading, height: i32, body: impl Fn(&Area, i32) -> Drawn) -> Result<Plot> {
    let columns = |pixels: i32, column: i32| (pixels / column) as usize;
    let title = text::wrap(&heading.title, columns(WIDTH - 2 * MARGIN, COLUMN + 3));
    let legend: Vec<_> = (heading.legend.iter())
        .map(|(mark, name)| (*mark, text::wrap(name, columns(WIDTH - 4 * MARGIN, COLUMN))))
        .collect();
    let legend_lines: usize = legend.iter().map(|(_, lines)| lines.len()).sum();
    let top = MARGIN + title.len() as i32 * (LINE + 5) + legend_lines as i32 * LINE + 10;

    let mut svg = String::new();
    let size = (WIDTH as u32, (top + height + MARGIN) as u32);
    let paint = |area: Area| {
        area.fill(&PAPER)?;
        let mut y = MARGIN + LINE / 2;
        for line in &title {
            write(&area, line, (MARGIN, y), Pen::Title, HPos::Left)?;
            y += LINE + 5;
        }
        for (mark, lines) in &legend {
            marker(&area, *mark, (MARGIN + 6, y))?;
            for line in lines {
                write(&area, line, (MARGIN + 18, y), Pen::Quiet, HPos::Left)?;
                y += LINE;
            }
        }
        body(&area, top)?;
        area.present()
    };
    let path = format!("plots/{}.svg", heading.name);
    paint(SVGBackend::with_string(&mut svg, size).into_drawing_area())
        .map_err(|cause| Error::unfinished(format!("cannot draw {path}: {cause}")))?;
    Ok(Plot {
        path,
        title: heading.title,
        inline: themed(&svg),
        svg,
    })
}

/// Writes one line, centred on `y`.
pub fn write(area: &Area, line: &str, at: (i32, i32), pen: Pen, align: HPos) -> Drawn {
    let (pixels, weight, colour) = match pen {
        Pen::Title => (15.0, FontStyle::Bold, INK),
        Pen::Strong => (12.5, FontStyle::Bold, INK),
        Pen::Body => (12.5, FontStyle::Normal, INK),
        Pen::Quiet => (12.0, FontStyle::Normal, MUTED),
    };
    // The SVG backend divides sizes by 1.24.
    let font = FontDesc::new(FontFamily::SansSerif, pixels * 1.24, weight);
    let style = font.color(&colour).pos(Pos::new(align, VPos::Center));
    area.draw(&Text::new(text::one_line(line), at, style))
}

pub fn marker(area: &Area, mark: Mark, (x, y): (i32, i32)) -> Drawn {
    let corners: Vec<_> = (mark.outline().iter())
        .map(|(dx, dy)| (x + dx, y + dy))
        .collect();
    area.draw(&Polygon::new(corners, mark.colour()))
}

pub fn rule(area: &Area, from: (i32, i32), to: (i32, i32), style: impl Into<ShapeStyle>) -> Drawn {
    area.draw(&PathElement::new([from, to], style))
}

/// Quotes in users' text are already escaped, so only real attributes match here.
fn themed(svg: &str) -> String {
    let mut svg = (svg.replace(r#" xmlns="http://www.w3.org/2000/svg""#, ""))
        .replace(r#" font-family="sans-serif""#, "");
    for (hex, variable) in palette::variables() {
        for paint in ["fill", "stroke"] {
            let style = format!(r#" style="{paint}:var({variable})""#);
            svg = svg.replace(&format!(r#" {paint}="{hex}""#), &style);
        }
    }
    svg
}
