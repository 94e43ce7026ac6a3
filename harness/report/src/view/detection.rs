//! The judges side by side as detectors, against labels.

use ragtrial_core::{Dollars, Result};
use serde::Serialize;

use super::arms::{Shared, shared};
use super::findings::Finding;
use super::measures::{Cell, Row, Table, inline};
use crate::analysis::Analysis;
use crate::analysis::detectors::{Cost, Detector, Detectors, Pair, Truth};
use crate::messages::Messages;
use crate::plot::{self, Plot};
use crate::wording::{self, Decimals, of_arm};

const CHANCE: f64 = 0.5;
const SIGNIFICANT: f64 = 0.05;
/// An interval that holds chance and reaches this high does not show that the detector is poor.
const COULD_BE_USEFUL: f64 = 0.65;

#[derive(Serialize)]
pub struct Detection {
    /// Whose labels they are, and which detectors are no better than chance.
    notices: Vec<Shared<String>>,
    tables: Vec<Table>,
    pub plots: Vec<Plot>,
}

pub fn detection(analysis: &Analysis, words: &Messages) -> Result<Option<Detection>> {
    let notices = analysis.arms.iter().map(|arm| {
        let own = arm.detectors.iter().flat_map(|arm| {
            let source = words.get(match arm.labels {
                Truth::Dataset => "detection.dataset",
                Truth::Gold => "detection.gold",
                Truth::Imported => "detectors.imported",
            });
            [source]
                .into_iter()
                .chain(poor(arm, words).map(|(text, _)| text))
        });
        own.collect()
    });
    let detection = Detection {
        notices: shared(notices),
        tables: tables(analysis, words),
        plots: plot::detection::plots(analysis, words)?,
    };
    Ok((!detection.tables.is_empty()).then_some(detection))
}

fn tables(analysis: &Analysis, words: &Messages) -> Vec<Table> {
    let (mut ranking, mut decisions, mut calibration, mut pairs) = (vec![], vec![], vec![], vec![]);
    let cell = |measure| Cell::of(measure, words);
    for (arm, all) in arms(analysis) {
        for detector in &all.detectors {
            let (name, p) = (&detector.judge, &detector.pooled);
            let row = |cells: Vec<Cell>| Row {
                name: name.clone(),
                arm,
                cells,
            };
            let counts = Cell::counts(p.n_hallucinated, p.n_sound, p.n_unscored, words);
            let ranks = [detector.auroc, p.average_precision, p.base_rate, p.aurc].map(cell);
            ranking.push(row(ranks.into_iter().chain([counts]).collect()));
            let threshold = Cell::plain(Decimals::REPORT.optional(p.threshold, words));
            decisions.push(row(vec![cell(p.balanced_accuracy), cell(p.f1), threshold]));
            let [cost, latency] = costs(detector.cost.as_ref(), words);
            calibration.push(row(vec![cell(p.brier), cell(p.ece), cost, latency]));
        }
        pairs.extend(all.pairs.iter().map(|pair| pair_row(arm, pair, words)));
    }
    let tables: [(_, &[&str], _); 4] = [
        (
            "ranking",
            &["judge", "auroc", "ap", "base", "aurc", "counts"],
            ranking,
        ),
        (
            "pairs",
            &["judges", "difference", "p", "verdict", "n"],
            pairs,
        ),
        (
            "decisions",
            &["judge", "balanced", "f1", "threshold"],
            decisions,
        ),
        (
            "calibration",
            &["judge", "brier", "ece", "cost", "latency"],
            calibration,
        ),
    ];
    let table =
        |(name, columns, rows)| Table::new(&format!("detectors.{name}"), columns, rows, words);
    tables.into_iter().filter_map(table).collect()
}

fn costs(cost: Option<&Cost>, words: &Messages) -> [Cell; 2] {
    let known = |value: Option<String>, why: String| match value {
        Some(value) => Cell::plain(value),
        None => Cell {
            value: words.get("format.missing"),
            aside: why,
        },
    };
    let Some(cost) = cost else {
        return [(); 2].map(|()| known(None, words.get("detectors.no_calls")));
    };
    let dollars = cost
        .usd_per_answer
        .map(|usd| Dollars(usd * 1000.0).to_string());
    let unpriced = match cost.n_unknown_cost {
        0 => words.get("labels.why.nothing_scored"),
        n => words.fill("detectors.unpriced", &[("n", &n)]),
    };
    let latency = cost
        .latency_p50_ms
        .map(|ms| Decimals(usize::from(ms < 10.0)).plain(ms));
    [
        known(dollars, unpriced),
        known(latency, words.get("detectors.untimed")),
    ]
}

fn pair_row(arm: usize, pair: &Pair, words: &Messages) -> Row {
    let verdict = match (pair.p_holm, winner(pair)) {
        (None, _) => words.get("detectors.untested"),
        (_, None) => words.get("detectors.level"),
        (_, Some((better, _))) => words.fill("detectors.better", &[("judge", &better)]),
    };
    let p = wording::p(pair.p_holm, words);
    let plain = [p, verdict, pair.n.to_string()].map(Cell::plain);
    Row {
        name: words.fill(
            "gaps.pair",
            &[("first", &pair.first), ("second", &pair.second)],
        ),
        arm,
        cells: [Cell::of(pair.difference, words)]
            .into_iter()
            .chain(plain)
            .collect(),
    }
}

/// The better and the worse of two detectors that differ.
fn winner(pair: &Pair) -> Option<(&str, &str)> {
    pair.p_holm.filter(|&p| p < SIGNIFICANT)?;
    Some(match pair.difference.value? > 0.0 {
        true => (&pair.first, &pair.second),
        false => (&pair.second, &pair.first),
    })
}

/// A sentence on each detector that is not shown to beat chance, and whether it is certain.
fn poor<'a>(arm: &'a Detectors, words: &'a Messages) -> impl Iterator<Item = (String, bool)> + 'a {
    arm.detectors.iter().filter_map(|detector| {
        let (key, certain) = match detector.auroc.interval? {
            (low, _) if low > CHANCE => return None,
            (_, ..CHANCE) => ("detectors.worse_than_chance", true),
            (_, ..COULD_BE_USEFUL) => ("detectors.chance", true),
            _ => ("detectors.perhaps_chance", false),
        };
        Some((sentence(key, arm, detector, words), certain))
    })
}

/// The detector with the highest AUROC, if it beats chance, and how it stands to the others.
fn best(arm: &Detectors, words: &Messages) -> Vec<(String, bool)> {
    let useful = |d: &&Detector| d.auroc.interval.is_some_and(|(low, _)| low > CHANCE);
    let auroc = |detector: &Detector| detector.auroc.value.unwrap_or(CHANCE);
    let useful = arm.detectors.iter().filter(useful);
    let Some(best) = useful.max_by(|a, b| auroc(a).total_cmp(&auroc(b))) else {
        return Vec::new();
    };
    let wins = |other: &str| (arm.pairs.iter()).any(|p| winner(p) == Some((&best.judge, other)));
    let others = arm.detectors.iter().filter(|d| d.judge != best.judge);
    let (beaten, level): (Vec<_>, Vec<_>) = others.map(|d| d.judge.clone()).partition(|j| wins(j));
    let versus = |key, others: Vec<String>| {
        let any = !others.is_empty();
        any.then(|| {
            words.fill(
                key,
                &[("judge", &best.judge), ("others", &words.list(others))],
            )
        })
    };
    let text = sentence("detectors.useful", arm, best, words)
        + &versus("detectors.beats", beaten).unwrap_or_default();
    let level = versus("detectors.not_apart", level).map(|text| (text, false));
    [(text, true)].into_iter().chain(level).collect()
}

fn sentence(key: &str, arm: &Detectors, detector: &Detector, words: &Messages) -> String {
    let target = words.get(match arm.labels {
        Truth::Gold => "detectors.wrong",
        Truth::Dataset | Truth::Imported => "detectors.hallucinated",
    });
    let auroc = inline(detector.auroc, words);
    words.fill(
        key,
        &[
            ("judge", &detector.judge),
            ("target", &target),
            ("auroc", &auroc),
        ],
    )
}

pub fn findings(analysis: &Analysis, words: &Messages) -> Vec<Finding> {
    let findings = arms(analysis).flat_map(|(_, arm)| {
        (poor(arm, words).chain(best(arm, words))).map(|(text, certain)| Finding {
            text: of_arm(analysis, &arm.arm, text, words),
            certain,
            anchor: "detection",
        })
    });
    findings.collect()
}

/// Paragraphs for the terminal: what its table's AUROCs leave unsaid.
pub fn lines(analysis: &Analysis, words: &Messages) -> Vec<String> {
    let lines = arms(analysis).flat_map(|(_, arm)| {
        let compared = best(arm, words)
            .into_iter()
            .filter(|_| !arm.pairs.is_empty());
        let lines = poor(arm, words).chain(compared);
        lines.map(|(text, _)| of_arm(analysis, &arm.arm, text, words))
    });
    lines.collect()
}

fn arms(analysis: &Analysis) -> impl Iterator<Item = (usize, &Detectors)> {
    let arms = analysis.arms.iter().enumerate();
    arms.filter_map(|(index, arm)| Some((index, arm.detectors.as_ref()?)))
}
