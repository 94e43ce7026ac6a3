//! What each refusal policy rests on, and the threshold that is proposed for it.

use ragtrial_core::Result;
use serde::Serialize;

use super::arms::{Shared, shared};
use super::measures::{Cell, Row, Table, inline};
use crate::analysis::Analysis;
use crate::analysis::measure::Measure;
use crate::analysis::sweep::{Proposal, Rates, Sweep};
use crate::messages::Messages;
use crate::plot::{self, Plot};
use crate::terminal::paragraph;
use crate::wording::of_arm;

/// More arms than this are in the report only.
const MOST_IN_TERMINAL: usize = 3;

#[derive(Serialize)]
pub struct Section {
    notices: Vec<Shared<String>>,
    tables: Vec<Table>,
    pub plots: Vec<Plot>,
}

pub fn section(analysis: &Analysis, words: &Messages) -> Result<Option<Section>> {
    let (mut rows, mut plots) = (Vec::new(), Vec::new());
    for (arm, sweep) in arms(analysis) {
        let mut row = |key: &str, threshold: f64, rates: Rates| {
            let name = words.fill(key, &[("threshold", &threshold)]);
            let cells = [rates.wrong, rates.over_refusal].map(|rate| Cell::of(rate, words));
            let cells = cells.into();
            rows.push(Row { name, arm, cells });
        };
        row("sweep.as_run", sweep.threshold, sweep.as_run);
        if let Some(proposal) = &sweep.proposal {
            row("sweep.proposed", proposal.threshold, proposal.held_out);
        }
        plots.extend(plot::sweep::plot(analysis, arm, sweep, words)?);
    }
    let notices = analysis.arms.iter().map(|arm| {
        let sweep = arm.sweep.iter();
        Vec::from_iter(sweep.flat_map(|sweep| sentences(sweep, arm.trials, words)))
    });
    let columns = ["threshold", "wrong", "over_refusal"];
    let table = Table::new("sweep.table", &columns, rows, words);
    Ok(table.map(|table| Section {
        notices: shared(notices),
        tables: vec![table],
        plots,
    }))
}

pub fn terminal(analysis: &Analysis, words: &Messages) -> String {
    let shown = arms(analysis).take(MOST_IN_TERMINAL).map(|(arm, sweep)| {
        let arm = &analysis.arms[arm];
        let text = sentences(sweep, arm.trials, words).join(&words.get("findings.space"));
        paragraph(&of_arm(analysis, &arm.name, text, words))
    });
    let more = arms(analysis).nth(MOST_IN_TERMINAL);
    let more = more.map(|_| paragraph(&words.get("sweep.more")));
    shown.chain(more).collect()
}

fn arms(analysis: &Analysis) -> impl Iterator<Item = (usize, &Sweep)> {
    let arms = analysis.arms.iter().enumerate();
    arms.filter_map(|(index, arm)| Some((index, arm.sweep.as_ref()?)))
}

/// The outcome, and then what it rests on.
fn sentences(sweep: &Sweep, trials: u64, words: &Messages) -> [String; 2] {
    let outcome = match &sweep.proposal {
        Some(proposal) => proposed(sweep, proposal, words),
        None if sweep.curve.is_empty() => vec![words.get("sweep.no_curve")],
        None => vec![words.get("sweep.too_few")],
    };
    let (absent, present): (Vec<_>, Vec<_>) = sweep.signals.iter().partition(|(_, n)| *n == 0);
    let list = |key: &str, signals: Vec<&(&str, u64)>| {
        let names = signals.iter().map(|(name, n)| match *n {
            n if n == 0 || n == trials => (*name).to_owned(),
            n => words.fill("sweep.partial", &[("name", name), ("n", &n)]),
        });
        (!signals.is_empty()).then(|| words.fill(key, &[("list", &words.list(names))]))
    };
    let basis = [
        list("sweep.signals", present),
        list("sweep.absent", absent),
        (sweep.left_out > 0).then(|| words.fill("sweep.left_out", &[("n", &sweep.left_out)])),
        (sweep.threshold > 0.0).then(|| words.fill("sweep.from", &[("from", &sweep.threshold)])),
    ];
    let basis = Vec::from_iter(basis.into_iter().flatten());
    [outcome, basis].map(|parts| parts.join(&words.get("findings.space")))
}

fn proposed(sweep: &Sweep, proposal: &Proposal, words: &Messages) -> Vec<String> {
    if proposal.threshold == sweep.threshold {
        return vec![words.fill("sweep.keep", &[("threshold", &sweep.threshold)])];
    }
    let (before, after) = (sweep.as_run, proposal.held_out);
    let [wrong, new_wrong, over, new_over, change] = [
        before.wrong,
        after.wrong,
        before.over_refusal,
        after.over_refusal,
        proposal.change,
    ]
    .map(|measure| inline(measure, words));
    let folds = proposal.fold_thresholds.iter().copied();
    let (low, high) = (folds.clone().fold(1.0, f64::min), folds.fold(0.0, f64::max));
    let is_gain = |change: Measure| change.interval.is_some_and(|(_, high)| high < 0.0);
    let verdict = match (is_gain(proposal.change), is_gain(proposal.against_silence)) {
        (true, true) => "sweep.gain",
        (true, false) => "sweep.hollow_gain",
        (false, _) => "sweep.no_gain",
    };
    vec![
        words.fill(
            "sweep.proposal",
            &[
                ("threshold", &proposal.threshold),
                ("low", &low),
                ("high", &high),
                ("wrong", &wrong),
                ("new_wrong", &new_wrong),
                ("over", &over),
                ("new_over", &new_over),
            ],
        ),
        words.fill(verdict, &[("change", &change), ("cost", &sweep.wrong_cost)]),
    ]
}
