//! A metric over many run folders, with its 95% band.

use std::collections::BTreeSet;

use ragtrial_core::Result;

use super::Mark;
use super::canvas::{Heading, Plot};
use super::curves::{self, Curve, Frame};
use crate::messages::Messages;
use crate::trend::{Line, Trend};
use crate::wording;

const MOST_TICKS: usize = 12;

/// One for each metric and judge.
pub fn plots(trend: &Trend, words: &Messages) -> Result<Vec<Plot>> {
    let arms: BTreeSet<_> = trend.lines.iter().map(|line| &line.arm).collect();
    let mark = |line: &Line| Mark(arms.iter().take_while(|arm| ***arm != line.arm).count());
    let last = trend.folders.len();
    let step = last.div_ceil(MOST_TICKS).max(1);
    let ticks = (1..=last).filter(|&n| n == last || ((n - 1) % step == 0 && last - n > step / 2));
    let x_ticks: Vec<_> = ticks.map(|n| (n as f64, n.to_string())).collect();

    let groups = trend
        .lines
        .chunk_by(|a, b| (a.metric, &a.judge) == (b.metric, &b.judge));
    let plot = |lines: &[Line]| {
        let legend = lines.iter().filter(|_| arms.len() > 1);
        let heading = Heading {
            name: "trend".into(),
            title: trend.subject(&lines[0]),
            legend: legend.map(|line| (mark(line), line.arm.clone())).collect(),
        };
        let frame = Frame {
            height: 180,
            x_title: words.get("trend.folder"),
            y_title: wording::direction(lines[0].metric, words),
            x_ticks: x_ticks.clone(),
            diagonal: false,
        };
        let curves: Vec<_> = lines
            .iter()
            .flat_map(|line| stretches(line, mark(line)))
            .collect();
        curves::draw(heading, &frame, &curves)
    };
    groups.map(plot).collect()
}

/// A stretch ends at a break, and at a folder without a mean.
fn stretches(line: &Line, mark: Mark) -> Vec<Curve> {
    let (mut curves, mut is_open) = (Vec::<Curve>::new(), false);
    for (number, point) in (1..).zip(&line.points) {
        let goes_on =
            std::mem::replace(&mut is_open, point.mean.is_some()) && point.breaks.is_empty();
        let Some(mean) = point.mean else { continue };
        if !goes_on {
            curves.push(Curve {
                mark,
                points: Vec::new(),
                band: Vec::new(),
            });
        }
        if let Some(curve) = curves.last_mut() {
            let x = f64::from(number);
            curve.points.push((x, mean));
            curve.band.extend(
                point
                    .ci_low
                    .zip(point.ci_high)
                    .map(|(low, high)| (x, low, high)),
            );
        }
    }
    curves
}

#[cfg(test)]
mod tests {
    use ragtrial_core::Metric;

    use super::*;
    use crate::trend::Point;

    #[test]
    fn no_line_crosses_a_break_or_a_missing_mean() {
        let means = [Some(0.1), Some(0.2), Some(0.3), None, Some(0.5)];
        let mut points = means.map(|mean| Point {
            mean,
            ..Point::default()
        });
        points[2].breaks.push("another judge".into());
        let line = Line {
            metric: Metric::F1,
            judge: None,
            arm: String::new(),
            points: points.into(),
        };
        let drawn: Vec<_> = stretches(&line, Mark(0))
            .into_iter()
            .map(|c| c.points)
            .collect();
        assert_eq!(
            drawn,
            [
                vec![(1.0, 0.1), (2.0, 0.2)],
                vec![(3.0, 0.3)],
                vec![(5.0, 0.5)]
            ]
        );
    }
}
