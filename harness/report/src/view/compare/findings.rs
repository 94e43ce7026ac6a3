//! What a comparison found, in a sentence or two for each pair of arms.

use std::fmt::Display;

use super::{Subject, compared};
use crate::analysis::Analysis;
use crate::compare::{ArmPair, Comparison, Difference, Verdict, Warning, wording};
use crate::messages::Messages;
use crate::view::findings::Finding;
use crate::wording::{Decimals, letter};

const MOST_METRICS: usize = 3;
const CHANGES: [Verdict; 4] = [
    Verdict::Worse,
    Verdict::Better,
    Verdict::Lower,
    Verdict::Higher,
];

pub fn findings(analysis: &Analysis, words: &Messages) -> Vec<Finding> {
    let comparisons = analysis.comparison.iter();
    comparisons
        .flat_map(|found| findings_of(found, Subject::Arms, words))
        .collect()
}

/// What got worse comes first, and what is uncertain last.
pub fn findings_of(comparison: &Comparison, subject: Subject, words: &Messages) -> Vec<Finding> {
    let say = |key: &str, pair: &ArmPair, values: &[(&str, &dyn Display)], certain| {
        let [base, new] = match subject {
            Subject::Arms => pair.indexes.map(letter),
            Subject::Folders(_) => subject.names(pair, words),
        };
        let sides: [(&str, &dyn Display); 2] = [("base", &base), ("new", &new)];
        Finding {
            text: words.fill(key, &[&sides, values].concat()),
            certain,
            anchor: "compare",
        }
    };
    let mut findings = Vec::new();
    for verdict in CHANGES {
        let key = format!("compare.finding.{}", verdict.name());
        for pair in &comparison.arms {
            let changed = compared(pair).filter(|d| d.verdict == verdict);
            let (partial, fair): (Vec<_>, Vec<_>) =
                changed.partition(|d| own_judge(pair, d).is_some());
            // A judge of its own answers is quoted only where no other finds the change.
            let changed = if fair.is_empty() { partial } else { fair };
            let Some(first) = changed.first() else {
                continue;
            };
            let doubt = own_judge(pair, first);
            let mut finding = say(
                &key,
                pair,
                &[("changes", &changes(&changed, words))],
                doubt.is_none(),
            );
            if let Some(doubt) = doubt {
                finding.text += &(words.get("findings.space") + &wording::warning(doubt, words));
            }
            findings.push(finding);
        }
    }
    for pair in &comparison.arms {
        let qualities: Vec<_> = compared(pair).filter(|d| d.is_quality()).collect();
        let unchanged = qualities
            .iter()
            .all(|d| d.verdict == Verdict::NoDetectableChange);
        if unchanged && !qualities.is_empty() {
            let needs = qualities
                .iter()
                .filter_map(|d| Some((d.more_questions?, d)));
            findings.push(match needs.min_by_key(|(n, _)| *n) {
                Some((n, nearest)) => {
                    let change = change(nearest, words);
                    say(
                        "compare.finding.unclear",
                        pair,
                        &[("change", &change), ("n", &n)],
                        false,
                    )
                }
                None => say("compare.finding.same", pair, &[], false),
            });
        }
        let is_bias =
            |w: &Warning| matches!(w, Warning::Failures { .. } | Warning::Refusals { .. });
        if pair.warnings.iter().any(is_bias) {
            findings.push(say("compare.finding.biased", pair, &[], false));
        }
    }
    findings
}

fn own_judge<'a>(pair: &'a ArmPair, of: &Difference) -> Option<&'a Warning> {
    let is_its = |warning: &&Warning| matches!(warning, Warning::OwnJudge { judge } if of.judge.as_ref() == Some(judge));
    pair.warnings.iter().find(is_its)
}

fn changes(changed: &[&Difference], words: &Messages) -> String {
    let listed = words.list(changed.iter().take(MOST_METRICS).map(|d| change(d, words)));
    match changed.len().saturating_sub(MOST_METRICS) {
        0 => listed,
        n => words.fill("compare.finding.more", &[("changes", &listed), ("n", &n)]),
    }
}

fn change(d: &Difference, words: &Messages) -> String {
    let metric = wording::name(d, words);
    let difference = d
        .difference
        .map(|by| Decimals::REPORT.fitting(d.interval()).signed(by))
        .unwrap_or_default();
    let interval = d
        .interval()
        .map(|ends| Decimals::REPORT.interval(ends, words));
    let interval = interval.unwrap_or_default();
    let values: [(_, &dyn Display); 3] = [
        ("metric", &metric),
        ("difference", &difference),
        ("interval", &interval),
    ];
    words.fill("compare.finding.change", &values)
}
