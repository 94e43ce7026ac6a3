//! Two judges on the same answers: self against cross, where the spec has a self judge.

use ragtrial_core::Result;
use serde::Serialize;

use crate::analysis::{Analysis, Estimate, JudgeGap};
use crate::messages::Messages;
use crate::plot::{self, Plot};
use crate::wording::{self, Decimals};

#[derive(Serialize)]
pub struct Gaps {
    title: String,
    lead: String,
    caveat: Option<String>,
    rows: Vec<Row>,
    pub plots: Vec<Plot>,
}

#[derive(Serialize)]
struct Row {
    arm: usize,
    judges: String,
    first: String,
    second: String,
    gap: Cell,
    questions: u64,
    agreement: Cell,
    kappa: Cell,
    claims: u64,
}

#[derive(Serialize)]
struct Cell {
    value: String,
    /// The interval, or why it or the value is missing.
    aside: String,
}

pub fn gaps(analysis: &Analysis, words: &Messages) -> Result<Option<Gaps>> {
    let gaps: Vec<_> = (analysis.arms.iter().enumerate())
        .flat_map(|(arm, found)| found.judge_gaps.iter().map(move |gap| (arm, gap)))
        .collect();
    if gaps.is_empty() {
        return Ok(None);
    }
    let selves = gaps.iter().filter(|(_, gap)| gap.first_is_self).count();
    let (title, lead) = match selves == gaps.len() {
        true => ("gaps.self.title", "gaps.self.lead"),
        false => ("gaps.other.title", "gaps.other.lead"),
    };
    let plots = [
        plot::gap::plot(analysis, words)?,
        plot::agreement::plot(analysis, words)?,
    ];
    Ok(Some(Gaps {
        title: words.get(title),
        lead: words.get(lead),
        caveat: (selves > 0).then(|| wording::confounded(&analysis.manifest.arms, words)),
        rows: gaps.iter().map(|(arm, g)| row(*arm, g, words)).collect(),
        plots: plots.into_iter().flatten().collect(),
    }))
}

fn row(arm: usize, gap: &JudgeGap, words: &Messages) -> Row {
    let decimals = Decimals::REPORT;
    let mean = |estimate: Option<Estimate>| decimals.optional(estimate.map(|e| e.mean), words);
    let cell = |estimate: Option<Estimate>, show: fn(Decimals, f64) -> String, why| match estimate {
        Some(Estimate { mean, interval }) => Cell {
            value: show(decimals.fitting(interval), mean),
            aside: match interval {
                Some(ends) => decimals.interval(ends, words),
                None => words.get("gaps.no_interval"),
            },
        },
        None => Cell {
            value: words.get("format.missing"),
            aside: why,
        },
    };
    let why = || wording::no_kappa(gap, words);
    Row {
        arm,
        judges: wording::pair(gap, words),
        first: mean(gap.first_faithfulness),
        second: mean(gap.second_faithfulness),
        gap: cell(gap.gap, Decimals::signed, words.get("gaps.no_answers")),
        questions: gap.questions,
        agreement: cell(gap.agreement, Decimals::plain, why()),
        kappa: cell(gap.kappa, Decimals::plain, why()),
        claims: gap.claims,
    }
}
