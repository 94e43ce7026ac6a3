//! Wrong answers against over-refusal, as a refusal policy's threshold rises.

use ragtrial_core::Result;

use super::canvas::{Heading, Plot};
use super::curves::{self, Curve, Frame};
use super::{Mark, fraction_ticks};
use crate::analysis::Analysis;
use crate::analysis::sweep::Sweep;
use crate::messages::Messages;
use crate::wording::{letter, of_arm};

/// Where the axis of wrong answers may end.
const TOPS: [f64; 6] = [0.04, 0.12, 0.2, 0.4, 0.6, 0.8];

pub fn plot(
    analysis: &Analysis,
    arm: usize,
    sweep: &Sweep,
    words: &Messages,
) -> Result<Option<Plot>> {
    let Some(first) = sweep.curve.first() else {
        return Ok(None);
    };
    let curve = |mark, points| Curve {
        mark: Mark(mark),
        points,
        band: Vec::new(),
    };
    let points = sweep.curve.iter().map(|at| (at.over_refusal, at.wrong));
    let mut curves = vec![
        curve(5, vec![(first.over_refusal, first.wrong), (1.0, 0.0)]),
        curve(0, points.collect()),
    ];
    let mut legend = vec![
        (
            Mark(0),
            words.fill("sweep.plot.curve", &[("from", &first.threshold)]),
        ),
        (Mark(5), words.get("sweep.plot.chance")),
    ];
    if let Some(proposal) = &sweep.proposal {
        let held_out = proposal.held_out;
        let point = held_out.over_refusal.value.zip(held_out.wrong.value);
        curves.push(curve(1, Vec::from_iter(point)));
        let name = words.fill("sweep.proposed", &[("threshold", &proposal.threshold)]);
        legend.push((Mark(1), name));
    }
    let title = words.get("sweep.plot.title");
    let heading = Heading {
        name: format!("refusal-sweep-{}", letter(arm).to_lowercase()),
        title: of_arm(analysis, &analysis.arms[arm].name, title, words),
        legend,
    };
    let frame = Frame {
        height: 240,
        x_title: words.get("sweep.plot.x"),
        y_title: words.get("sweep.plot.y"),
        x_ticks: fraction_ticks(),
        diagonal: false,
    };
    let top = TOPS.into_iter().find(|top| *top >= first.wrong);
    curves::draw_up_to(top.unwrap_or(1.0), heading, &frame, &curves).map(Some)
}
