//! The judges against people's labels, and the corrected hallucination rate.

use serde::Serialize;

use super::findings::Finding;
use super::headlines::share;
use super::measures::{Cell, Row, Table, inline};
use crate::analysis::Analysis;
use crate::analysis::labels::{Correction, JudgeCorrection};
use crate::analysis::measure::Measure;
use crate::messages::Messages;
use crate::wording::{letter, of_arm};

/// A wider interval leaves the rate an open question.
const WIDEST_CERTAIN: f64 = 0.3;

#[derive(Serialize)]
pub struct Labels {
    warnings: Vec<String>,
    tables: Vec<Table>,
}

pub fn labels(analysis: &Analysis, words: &Messages) -> Option<Labels> {
    let rows = |cells: &dyn Fn(&JudgeCorrection) -> Vec<Cell>| {
        let rows = judges(analysis).map(|(arm, _, judge)| Row {
            name: judge.judge.clone(),
            arm,
            cells: cells(judge),
        });
        rows.collect()
    };
    let cell = |measure| Cell::of(measure, words);
    let rates = rows(&|j| {
        [j.corrected_rate, j.judge_rate, j.labels_alone]
            .map(cell)
            .into()
    });
    let errors = rows(&|j| {
        let counts = Cell::counts(j.n_hallucinated, j.n_sound, j.n_unscored, words);
        vec![cell(j.sensitivity), cell(j.specificity), counts]
    });
    let table = |name, columns, rows| Table::new(&format!("labels.{name}"), columns, rows, words);
    Some(Labels {
        tables: vec![
            table("rates", &["judge", "corrected", "raw", "alone"], rates)?,
            table(
                "errors",
                &["judge", "sensitivity", "specificity", "counts"],
                errors,
            )?,
        ],
        warnings: warnings(analysis, words),
    })
}

/// Warnings, then for each arm the rate by the judge that gives the narrowest interval.
pub fn findings(analysis: &Analysis, words: &Messages) -> Vec<Finding> {
    let finding = |text, certain| Finding {
        text,
        certain,
        anchor: "labels",
    };
    let width = |judge: &JudgeCorrection| {
        let interval = judge.corrected_rate.interval;
        interval.map_or(f64::INFINITY, |(low, high)| high - low)
    };
    let warnings = warnings(analysis, words);
    let fair = warnings.is_empty();
    let rates = corrections(analysis).filter_map(|(_, arm)| {
        let judges = (arm.judges.iter()).filter(|judge| judge.corrected_rate.value.is_some());
        let judge = judges.min_by(|a, b| width(a).total_cmp(&width(b)))?;
        let percent = |rate: Measure| Some(share(rate.value?, rate.interval, words));
        let text = words.fill(
            "labels.finding",
            &[
                ("judge", &judge.judge),
                ("n", &(judge.n_hallucinated + judge.n_sound)),
                ("corrected", &percent(judge.corrected_rate)?),
                ("raw", &percent(judge.judge_rate)?),
            ],
        );
        let text = of_arm(analysis, &arm.arm, text, words);
        Some(finding(text, fair && width(judge) <= WIDEST_CERTAIN))
    });
    let warnings = warnings.into_iter().map(|text| finding(text, false));
    warnings.chain(rates).collect()
}

/// Paragraphs for the terminal.
pub fn lines(analysis: &Analysis, words: &Messages) -> Vec<String> {
    let lines = judges(analysis)
        .map(|(_, arm, judge)| of_arm(analysis, &arm.arm, line(judge, words), words));
    warnings(analysis, words).into_iter().chain(lines).collect()
}

fn line(judge: &JudgeCorrection, words: &Messages) -> String {
    words.fill(
        "labels.line",
        &[
            ("judge", &judge.judge),
            ("n", &(judge.n_hallucinated + judge.n_sound)),
            ("corrected", &inline(judge.corrected_rate, words)),
            ("raw", &inline(judge.judge_rate, words)),
            ("alone", &inline(judge.labels_alone, words)),
            ("sensitivity", &inline(judge.sensitivity, words)),
            ("specificity", &inline(judge.specificity, words)),
        ],
    )
}

/// Why the labelled answers may not be a random sample of this run's.
fn warnings(analysis: &Analysis, words: &Messages) -> Vec<String> {
    let (n, all) = (analysis.labels.not_in_run, analysis.labels.imported);
    let stale = (n > 0 && corrections(analysis).next().is_some())
        .then(|| words.fill("labels.stale", &[("n", &n), ("all", &all)]));
    let borrowed = corrections(analysis).filter(|(_, arm)| arm.n_borrowed > 0);
    let borrowed = borrowed.map(|(index, arm)| {
        words.fill(
            "labels.borrowed",
            &[("arm", &letter(index)), ("n", &arm.n_borrowed)],
        )
    });
    stale.into_iter().chain(borrowed).collect()
}

fn corrections(analysis: &Analysis) -> impl Iterator<Item = (usize, &Correction)> {
    let arms = analysis.arms.iter().enumerate();
    arms.filter_map(|(index, arm)| Some((index, arm.correction.as_ref()?)))
}

fn judges(analysis: &Analysis) -> impl Iterator<Item = (usize, &Correction, &JudgeCorrection)> {
    corrections(analysis).flat_map(|(at, arm)| arm.judges.iter().map(move |judge| (at, arm, judge)))
}
