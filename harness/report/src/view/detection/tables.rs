//! The detectors' tables, the highest AUROC first.

use ragtrial_core::Dollars;

use super::arms;
use crate::analysis::Analysis;
use crate::analysis::detectors::{Cost, Counts, Detector, Detectors, Pair};
use crate::messages::Messages;
use crate::view::measures::{Cell, Row, Table};
use crate::wording::{self, Decimals};

/// Of more pairs than this, only the best detector's are shown.
const MOST_PAIRS: usize = 6;
const UNSCORED: [&str; 2] = ["not_applicable", "failed"];

pub fn ranking(analysis: &Analysis, words: &Messages) -> Option<Table> {
    let mut rows = Vec::new();
    for (arm, all) in arms(analysis) {
        rows.extend(all.ranked().into_iter().map(|detector| {
            let (p, floor) = (&detector.pooled, standing(all, detector, words));
            let mut cells = vec![Cell::of(detector.auroc, words), Cell::plain(floor)];
            cells.extend(costs(detector.cost, words));
            cells.push(Cell::counts(p.n_hallucinated, p.n_sound, 0, words));
            cells.extend(unscored(detector.counts).map(Cell::plain));
            let name = name(&detector.judge, detector.is_floor, words);
            Row { name, arm, cells }
        }));
    }
    let columns = ["judge", "auroc", "floor", "cost", "latency", "counts"];
    let columns = [&columns[..], &UNSCORED].concat();
    Table::new("detectors.ranking", &columns, rows, words)
}

/// For the arms without a ranking.
pub fn flagged(analysis: &Analysis, words: &Messages) -> Option<Table> {
    let mut rows = Vec::new();
    let arms = analysis.arms.iter().map(|arm| &arm.detection).enumerate();
    for (arm, all) in arms.filter(|(_, all)| all.ranking.is_none()) {
        rows.extend(all.flagged.iter().map(|one| {
            let sound = one.counts.ok - one.n_flagged;
            let mut cells = vec![
                Cell::of(one.share, words),
                Cell::counts(one.n_flagged, sound, 0, words),
                Cell::plain(one.n_marked.to_string()),
            ];
            cells.extend(costs(one.cost, words));
            cells.extend(unscored(one.counts).map(Cell::plain));
            let name = name(&one.judge, one.is_floor, words);
            Row { name, arm, cells }
        }));
    }
    let columns = ["judge", "share", "n", "marked", "cost", "latency"];
    let columns = [&columns[..], &UNSCORED].concat();
    Table::new("detectors.flagged", &columns, rows, words)
}

pub fn unscored(counts: Counts) -> [String; 2] {
    [counts.not_applicable, counts.failed].map(|n| n.to_string())
}

/// The tests, and the measures beside AUROC.
pub fn details(analysis: &Analysis, words: &Messages) -> Vec<Table> {
    let (mut decisions, mut calibration, mut pairs) = (vec![], vec![], vec![]);
    let cell = |measure| Cell::of(measure, words);
    for (arm, all) in arms(analysis) {
        for detector in all.ranked() {
            let p = &detector.pooled;
            let row = |cells: Vec<Cell>| Row {
                name: name(&detector.judge, detector.is_floor, words),
                arm,
                cells,
            };
            let threshold = Cell::plain(Decimals::REPORT.optional(p.threshold, words));
            decisions.push(row(vec![cell(p.balanced_accuracy), cell(p.f1), threshold]));
            let measures = [p.average_precision, p.base_rate, p.aurc, p.brier, p.ece];
            calibration.push(row(measures.map(cell).into()));
        }
        let best = all.ranked().into_iter().find(|detector| !detector.is_floor);
        let has_best = |pair: &Pair| {
            best.is_some_and(|best| best.judge == pair.first || best.judge == pair.second)
        };
        let shown = (all.pairs.iter()).filter(|p| all.pairs.len() <= MOST_PAIRS || has_best(p));
        pairs.extend(shown.map(|pair| pair_row(arm, pair, words)));
    }
    let floors = arms(analysis)
        .flat_map(|(arm, all)| (all.against_floor.iter()).map(move |p| pair_row(arm, p, words)));
    let of_pairs = &["judges", "difference", "p", "verdict", "n"];
    let tables: [(_, &[&str], _); 4] = [
        ("floors", of_pairs, floors.collect()),
        ("pairs", of_pairs, pairs),
        (
            "decisions",
            &["judge", "balanced", "f1", "threshold"],
            decisions,
        ),
        (
            "calibration",
            &["judge", "ap", "base", "aurc", "brier", "ece"],
            calibration,
        ),
    ];
    let table =
        |(name, columns, rows)| Table::new(&format!("detectors.{name}"), columns, rows, words);
    tables.into_iter().filter_map(table).collect()
}

pub fn name(name: &str, is_floor: bool, words: &Messages) -> String {
    match is_floor {
        true => words.fill("detectors.floor", &[("name", &name)]),
        false => name.to_owned(),
    }
}

pub fn standing(all: &Detectors, detector: &Detector, words: &Messages) -> String {
    let mut pairs = all.against_floor.iter();
    let Some(pair) = pairs.find(|pair| pair.first == detector.judge) else {
        return words.get("format.missing");
    };
    words.get(match (pair.p_holm, pair.first_wins()) {
        (None, _) => "detectors.standing.untested",
        (_, None) => "detectors.standing.level",
        (_, Some(true)) => "detectors.standing.better",
        (_, Some(false)) => "detectors.standing.worse",
    })
}

/// The cost of 1,000 answers, and the latency.
pub fn costs(cost: Option<Cost>, words: &Messages) -> [Cell; 2] {
    let known = |value: Option<String>, why: String| match value {
        Some(value) => Cell::plain(value),
        None => Cell {
            value: words.get("format.missing"),
            aside: why,
        },
    };
    let Some(cost) = cost else {
        let whys = [words.get("detectors.no_calls"), String::new()];
        return whys.map(|why| known(None, why));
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
    let better = |judge: &String| words.fill("detectors.better", &[("judge", judge)]);
    let verdict = match (pair.p_holm, pair.first_wins()) {
        (None, _) => words.get("detectors.untested"),
        (_, None) => words.get("detectors.level"),
        (_, Some(true)) => better(&pair.first),
        (_, Some(false)) => better(&pair.second),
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
