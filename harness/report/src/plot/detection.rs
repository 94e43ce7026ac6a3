//! The detectors' curves: one arm's judges in one plot, or else a plot for each judge with a curve
//! per arm.

use ragtrial_core::Result;

use super::canvas::{Heading, Plot};
use super::curves::{self, Curve, Frame};
use super::{Mark, arm_label, fraction_ticks};
use crate::analysis::Analysis;
use crate::analysis::detectors::{Curves, Detector, Detectors};
use crate::analysis::measure::Measure;
use crate::messages::Messages;
use crate::wording::Decimals;

/// Beside the best floor.
const MOST_CURVES: usize = 6;

struct Kind {
    file: &'static str,
    /// Where its `plot`, `plot_of`, `curve`, `x` and `y` are in the catalogue.
    messages: &'static str,
    points: fn(&Curves) -> &[(f64, f64)],
    /// The number that sums the curve up, and its name in the legend's message.
    summary: (fn(&Detector) -> Measure, &'static str),
    diagonal: bool,
}

const KINDS: [Kind; 4] = [
    Kind {
        file: "roc",
        messages: "detection",
        points: |curves| &curves.roc,
        summary: (|detector| detector.auroc, "auroc"),
        diagonal: true,
    },
    Kind {
        file: "precision-recall",
        messages: "precision_recall",
        points: |curves| &curves.precision_recall,
        summary: (|detector| detector.pooled.average_precision, "ap"),
        diagonal: false,
    },
    Kind {
        file: "calibration",
        messages: "reliability",
        points: |curves| &curves.calibration,
        summary: (|detector| detector.pooled.ece, "ece"),
        diagonal: true,
    },
    Kind {
        file: "risk-coverage",
        messages: "risk_coverage",
        points: |curves| &curves.risk_coverage,
        summary: (|detector| detector.pooled.aurc, "aurc"),
        diagonal: false,
    },
];

/// A curve's mark, its name and its detector.
type Shown<'a> = (Mark, String, &'a Detector);

pub fn plots(analysis: &Analysis, words: &Messages) -> Result<Vec<Plot>> {
    let mut by_judge: Vec<(&str, Vec<Shown>)> = Vec::new();
    for (index, arm) in analysis.arms.iter().enumerate() {
        let with_floor = analysis.arms.len() == 1;
        for detector in (arm.detection.ranking.iter()).flat_map(|all| best(all, with_floor)) {
            let shown = (Mark(index), arm_label(analysis, index, words), detector);
            match (by_judge.iter_mut()).find(|(judge, _)| *judge == detector.judge) {
                Some((_, arms)) => arms.push(shown),
                None => by_judge.push((&detector.judge, vec![shown])),
            }
        }
    }
    if analysis.arms.len() == 1 && !by_judge.is_empty() {
        let judges: Vec<_> = (by_judge.iter().enumerate())
            .map(|(index, (judge, arms))| (Mark(index), (*judge).to_owned(), arms[0].2))
            .collect();
        return KINDS
            .iter()
            .map(|kind| draw(kind, None, &judges, words))
            .collect();
    }
    let plots = (1..).zip(&by_judge).flat_map(|(number, (judge, arms))| {
        (KINDS.iter()).map(move |kind| draw(kind, Some((number, judge)), arms, words))
    });
    plots.collect()
}

/// As many as there are colours to tell apart.
fn best(all: &Detectors, with_floor: bool) -> impl Iterator<Item = &Detector> {
    let of = |is_floor: bool| {
        let ranked = all.ranked().into_iter();
        ranked.filter(move |d| d.is_floor == is_floor && d.pooled.curves.is_some())
    };
    (of(false).take(MOST_CURVES)).chain(of(true).take(usize::from(with_floor)))
}

/// `judge` is the number and name of the one judge that the plot is about.
fn draw(
    kind: &Kind,
    judge: Option<(u32, &str)>,
    shown: &[Shown],
    words: &Messages,
) -> Result<Plot> {
    let key = |name| format!("{}.{name}", kind.messages);
    let number = |measure: Measure| Decimals::REPORT.optional(measure.value, words);
    let legend = shown.iter().map(|(mark, name, detector)| {
        let (pooled, (summary, called)) = (&detector.pooled, kind.summary);
        let label = words.fill(
            &key("curve"),
            &[
                ("name", name),
                (called, &number(summary(detector))),
                ("base", &number(pooled.base_rate)),
                ("all", &(pooled.n_hallucinated + pooled.n_sound)),
            ],
        );
        (*mark, label)
    });
    let curves = shown.iter().filter_map(|(mark, _, detector)| {
        Some(Curve {
            mark: *mark,
            points: (kind.points)(detector.pooled.curves.as_ref()?).to_vec(),
            band: Vec::new(),
        })
    });
    let frame = Frame {
        height: 340,
        x_title: words.get(&key("x")),
        y_title: words.get(&key("y")),
        x_ticks: fraction_ticks(),
        diagonal: kind.diagonal,
    };
    let (name, title) = match judge {
        None => (kind.file.to_owned(), words.get(&key("plot"))),
        Some((number, judge)) => (
            format!("{}-{number}", kind.file),
            words.fill(&key("plot_of"), &[("judge", &judge)]),
        ),
    };
    let heading = Heading {
        name,
        title,
        legend: legend.collect(),
    };
    curves::draw(heading, &frame, &curves.collect::<Vec<_>>())
}
