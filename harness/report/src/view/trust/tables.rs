//! The sections on judges. One without rows is left out.

use ragtrial_core::Result;

use super::findings::advice;
use super::{Cell, Row, Section, variant};
use crate::analysis::Analysis;
use crate::analysis::trust::{Concord, Figure, Why};
use crate::messages::Messages;
use crate::plot;
use crate::wording::{Decimals, letter};

const MOST_PAIRS: usize = 20;

fn section(id: &'static str, key: &str, head: &[&str], words: &Messages) -> Section {
    let column = |name: &&str| words.get(&format!("trust.column.{name}"));
    Section {
        id,
        title: words.get(&format!("trust.{key}.title")),
        lead: words.get(&format!("trust.{key}.lead")),
        head: head.iter().map(column).collect(),
        ..Section::default()
    }
}

fn row(arms: &[usize], name: impl ToString, cells: impl IntoIterator<Item = Cell>) -> Row {
    Row {
        arms: arms.to_vec(),
        name: name.to_string(),
        cells: cells.into_iter().collect(),
    }
}

pub fn matrix(analysis: &Analysis, words: &Messages) -> Result<Section> {
    let Some(matrix) = analysis
        .trust
        .matrix
        .as_ref()
        .filter(|m| m.judges.len() > 1)
    else {
        return Ok(Section::default());
    };
    let mut section = section("judge-matrix", "matrix", &["generator"], words);
    section.lead = words.fill("trust.matrix.lead", &[("metric", &matrix.metric)]);
    section.head.extend(matrix.judges.iter().cloned());
    for (generator, cells) in matrix.generators.iter().zip(&matrix.cells) {
        let cells = cells.iter().map(|cell| {
            let mut shown = Cell::of(&cell.mean, Decimals::plain, words);
            if cell.questions > 0 {
                let key = if cell.own {
                    "trust.matrix.own"
                } else {
                    "trust.matrix.cell"
                };
                shown.aside =
                    words.fill(key, &[("interval", &shown.aside), ("n", &cell.questions)]);
            }
            shown
        });
        section.rows.push(row(&[], generator, cells));
    }
    section.plots.push(plot::judges::matrix(matrix, words)?);
    section
        .plots
        .extend(plot::judges::biases(&analysis.trust.biases, words)?);
    Ok(section)
}

pub fn biases(analysis: &Analysis, words: &Messages) -> Section {
    let head = [
        "judge",
        "leniency",
        "preference",
        "own_claims",
        "other_claims",
    ];
    let mut section = section("judge-bias", "bias", &head, words);
    let biases = analysis.trust.biases.iter();
    for bias in biases.filter(|_| analysis.trust.matrix.is_some()) {
        let count = |claims: u64| match bias.self_preference.reason {
            Some(Why::Panel) => Cell::quiet(words.get("format.missing")),
            _ => Cell::quiet(claims),
        };
        let cells = [
            Cell::of(&bias.leniency, Decimals::signed, words),
            Cell::of(&bias.self_preference, Decimals::signed, words),
            count(bias.own_claims),
            count(bias.other_claims),
        ];
        section.rows.push(row(&[], &bias.judge, cells));
    }
    section
}

pub fn concord(analysis: &Analysis, words: &Messages) -> Section {
    let head = ["judges", "alpha", "agreement", "questions", "claims"];
    let mut section = section("judge-agreement", "concord", &head, words);
    let cells = |concord: &Concord| {
        let mut agreement = Cell::of(&concord.agreement, Decimals::plain, words);
        if concord.claims == 0 {
            agreement.aside.clear();
        }
        let alpha = Cell::of(&concord.alpha, Decimals::plain, words);
        [
            alpha,
            agreement,
            Cell::quiet(concord.questions),
            Cell::quiet(concord.claims),
        ]
    };
    let arms = analysis.trust.arms.iter().zip(&analysis.manifest.arms);
    for (index, (arm, facts)) in arms.enumerate() {
        let counted = words.list(arm.all_judges.judges.iter().cloned());
        if arm.all_judges.judges.len() > 1 {
            section
                .rows
                .push(row(&[index], &counted, cells(&arm.all_judges)));
        }
        for repeat in arm.across_runs.iter().filter(|_| facts.runs > 1) {
            let name = words.fill("trust.concord.itself", &[("judge", &repeat.judges[0])]);
            section.rows.push(row(&[index], name, cells(repeat)));
        }
        for judge in facts
            .judges
            .iter()
            .filter(|j| !arm.all_judges.judges.contains(&j.name))
        {
            let note = words.fill("trust.concord.overlap", &[("judge", &judge.name)]);
            if !section.notes.contains(&note) {
                section.notes.push(note);
            }
        }
    }
    section
}

pub fn ranking(analysis: &Analysis, words: &Messages) -> Section {
    let mut pairs: Vec<_> = analysis.trust.ranking.iter().collect();
    pairs.sort_by_key(|pair| pair.order);
    let mut section = section("judge-ranking", "ranking", &["arms"], words);
    if let Some(pair) = pairs.first() {
        section.lead = words.fill("trust.ranking.lead", &[("metric", &pair.metric)]);
    }
    if pairs.len() > MOST_PAIRS {
        let rest = pairs.len() - MOST_PAIRS;
        section
            .notes
            .push(words.fill("trust.ranking.rest", &[("n", &rest)]));
        pairs.truncate(MOST_PAIRS);
    }
    let mut judges: Vec<&String> = Vec::new();
    for difference in pairs.iter().flat_map(|pair| &pair.differences) {
        if !judges.contains(&&difference.judge) {
            judges.push(&difference.judge);
        }
    }
    section
        .head
        .extend(judges.iter().map(|judge| judge.to_string()));
    for pair in pairs {
        let cells =
            judges.iter().map(
                |&judge| match pair.differences.iter().find(|d| d.judge == *judge) {
                    Some(found) => Cell::of(&found.difference, Decimals::signed, words),
                    None => Cell::quiet(words.get("trust.why.not_judged")),
                },
            );
        (section.rows).push(row(&pair.arms, variant("order", pair.order, words), cells));
    }
    section
}

pub fn variance(analysis: &Analysis, words: &Messages) -> Section {
    let head = ["metric", "question", "run", "by_judge", "questions"];
    let mut section = section("variance", "variance", &head, words);
    for (index, arm) in analysis.trust.arms.iter().enumerate() {
        let split = arm.variance.as_ref();
        let Some(split) = split.filter(|split| split.run.value.or(split.judge.value).is_some())
        else {
            continue;
        };
        let parts = [&split.question, &split.run, &split.judge];
        let total: f64 = parts.iter().filter_map(|part| part.value).sum();
        let cell = |part: &Figure| {
            let mut cell = Cell::with(Decimals(4), part, Decimals::plain, words);
            if let Some(value) = part.value.filter(|_| total > 1e-12) {
                let share = Decimals(0).plain(100.0 * value / total);
                cell.value = words.fill(
                    "trust.variance.part",
                    &[("value", &cell.value), ("share", &share)],
                );
            }
            cell
        };
        let cells = parts
            .map(cell)
            .into_iter()
            .chain([Cell::quiet(split.questions)]);
        section.rows.push(row(&[index], split.metric, cells));
        let note = advice(split, words).map(|text| match analysis.arms.len() {
            1 => text,
            _ => words.fill("format.of_arm", &[("arm", &letter(index)), ("text", &text)]),
        });
        section.notes.extend(note);
    }
    section
}
