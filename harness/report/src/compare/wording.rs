//! How a comparison's names, reasons and warnings are put, wherever they are shown.

use std::fmt::Display;

use super::{Difference, Obstacle, Overlap, Verdict, Warning};
use crate::messages::Messages;
use crate::wording::judged;
pub use crate::wording::p;

pub fn name(of: &Difference, words: &Messages) -> String {
    judged(of.metric, of.judge.as_deref(), words)
}

/// Why a difference or its test is missing.
pub fn reason(difference: &Difference, words: &Messages) -> Option<String> {
    Some(obstacle(difference.reason.as_ref()?, words))
}

pub fn obstacle(obstacle: &Obstacle, words: &Messages) -> String {
    let between = |key: &str, base: &str, new: &str| {
        let [base, new] = [base, new].map(|text| match text {
            "" => words.get("format.missing"),
            text => text.to_owned(),
        });
        words.fill(key, &[("base", &base), ("new", &new)])
    };
    match obstacle {
        Obstacle::DifferentData(counts) => overlap("compare.reason.data", counts, words),
        Obstacle::Unfinished { side } => on_side("compare.reason.unfinished", side, words),
        Obstacle::DifferentJudge { what, base, new } => {
            between(&format!("compare.reason.judge.{what}"), base, new)
        }
        Obstacle::DifferentMeasure { what, base, new } => {
            between(&format!("compare.reason.measure.{what}"), base, new)
        }
        Obstacle::DifferentScoring { base, new } => between("compare.reason.scoring", base, new),
        Obstacle::DifferentLabels => words.get("compare.reason.labels"),
        Obstacle::OnlyInBase => words.get("compare.reason.only_in_base"),
        Obstacle::OnlyInNew => words.get("compare.reason.only_in_new"),
        Obstacle::LostInNew => words.get("compare.reason.lost_in_new"),
        Obstacle::NoValue => words.get("compare.reason.no_value"),
        Obstacle::TooFewQuestions => words.get("compare.reason.too_few"),
    }
}

pub fn overlap(key: &str, overlap: &Overlap, words: &Messages) -> String {
    let id = overlap.first_unshared.as_deref().unwrap_or_default();
    let values: [(_, &dyn Display); 5] = [
        ("shared", &overlap.shared),
        ("base", &overlap.only_in_base),
        ("new", &overlap.only_in_new),
        ("changed", &overlap.changed),
        ("id", &id),
    ];
    words.fill(key, &values)
}

fn on_side(key: &str, side: &str, words: &Messages) -> String {
    words.fill(
        key,
        &[("side", &words.get(&format!("compare.side.{side}")))],
    )
}

pub fn warning(warning: &Warning, words: &Messages) -> String {
    let shares = |key, base: f64, new: f64| {
        let [base, new] = [base, new].map(|share| format!("{:.1}%", share * 100.0));
        words.fill(key, &[("base", &base), ("new", &new)])
    };
    match warning {
        Warning::Failures { base, new } => shares("compare.warning.failures", *base, *new),
        Warning::Refusals { base, new } => shares("compare.warning.refusals", *base, *new),
        Warning::Unfinished { side } => on_side("compare.warning.unfinished", side, words),
        Warning::Weights { examples } => words.fill("compare.warning.weights", &[("n", examples)]),
        Warning::OwnJudge { judge } => words.fill("compare.warning.own_judge", &[("judge", judge)]),
        Warning::Endpoint { judge } => words.fill("compare.warning.endpoint", &[("judge", judge)]),
    }
}

pub fn verdict(verdict: Verdict, words: &Messages) -> String {
    words.get(&format!("compare.verdict.{}", verdict.name()))
}

impl Difference {
    /// Why it has no value or no verdict.
    pub fn reason_in(&self, language: ragtrial_core::Language) -> Option<String> {
        reason(self, &Messages::of(language))
    }
}
