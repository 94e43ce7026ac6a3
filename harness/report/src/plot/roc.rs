//! ROC curves: one arm's judges in one plot, or else a plot for each judge with a curve per arm.

use ragtrial_core::{Metric, Result};

use super::canvas::{Heading, Plot};
use super::curves::{self, Curve, Frame};
use super::{Mark, arm_label, fraction_ticks};
use crate::analysis::{Analysis, ArmAnalysis, Roc};
use crate::messages::Messages;
use crate::wording::Decimals;

pub fn plots(analysis: &Analysis, words: &Messages) -> Result<Vec<Plot>> {
    let mut judges: Vec<&str> = Vec::new();
    for roc in analysis.arms.iter().flat_map(|arm| &arm.rocs) {
        if !judges.contains(&roc.judge.as_str()) {
            judges.push(&roc.judge);
        }
    }
    if let ([arm], [_, ..]) = (&analysis.arms[..], &judges[..]) {
        let curves = (arm.rocs.iter().enumerate())
            .map(|(index, roc)| (Mark(index), label(&roc.judge, arm, roc, words), roc));
        let title = words.get("detection.plot");
        return Ok(vec![draw("roc".into(), title, curves.collect(), words)?]);
    }
    let plots = judges.iter().enumerate().map(|(number, judge)| {
        let curves = analysis.arms.iter().enumerate().filter_map(|(index, arm)| {
            let roc = arm.rocs.iter().find(|roc| roc.judge == *judge)?;
            let name = arm_label(analysis, index, words);
            Some((Mark(index), label(&name, arm, roc, words), roc))
        });
        let title = words.fill("detection.plot_of", &[("judge", judge)]);
        let name = format!("roc-{}", number + 1);
        draw(name, title, curves.collect(), words)
    });
    plots.collect()
}

fn label(name: &str, arm: &ArmAnalysis, roc: &Roc, words: &Messages) -> String {
    let auroc = (arm.series.iter())
        .find(|s| s.metric == Metric::Auroc && s.row.judge.as_ref() == Some(&roc.judge))
        .and_then(|series| series.row.mean);
    words.fill(
        "detection.curve",
        &[
            ("name", &name),
            ("auroc", &Decimals::REPORT.optional(auroc, words)),
            ("all", &(roc.positives + roc.negatives)),
        ],
    )
}

fn draw(
    name: String,
    title: String,
    rocs: Vec<(Mark, String, &Roc)>,
    words: &Messages,
) -> Result<Plot> {
    let (legend, curves): (Vec<_>, Vec<_>) = (rocs.into_iter())
        .map(|(mark, label, roc)| {
            let (points, band) = (roc.points.clone(), Vec::new());
            ((mark, label), Curve { mark, points, band })
        })
        .unzip();
    let frame = Frame {
        height: 340,
        x_title: words.get("detection.x"),
        y_title: words.get("detection.y"),
        x_ticks: fraction_ticks(),
        diagonal: true,
    };
    let heading = Heading {
        name,
        title,
        legend,
    };
    curves::draw(heading, &frame, &curves)
}
