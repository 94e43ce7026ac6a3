//! A comparison in words: a section of a run's report, or the body of `compare.html`.

mod findings;
pub mod flips;

use ragtrial_core::Result;
use serde::Serialize;

use crate::compare::{ArmPair, Comparison, Difference, Obstacle, Verdict, wording};
use crate::messages::Messages;
use crate::plot::{self, Plot};
use crate::wording::{Decimals, letter};
pub use findings::{findings, findings_of};

/// What is being compared.
#[derive(Clone, Copy)]
pub enum Subject<'a> {
    Arms,
    /// Two folders, by their names.
    Folders([&'a str; 2]),
}

impl Subject<'_> {
    /// What to call the base and the new side of a pair.
    pub fn names(self, pair: &ArmPair, words: &Messages) -> [String; 2] {
        let arms = [&pair.base_arm, &pair.new_arm];
        [0, 1].map(|side| match self {
            Self::Arms => {
                let letter = letter(pair.indexes[side]);
                words.fill("compare.arm_of", &[("name", &letter), ("arm", arms[side])])
            }
            Self::Folders(names) if arms[side] == "default" => names[side].to_owned(),
            Self::Folders(names) => words.fill(
                "compare.arm_of",
                &[("name", &names[side]), ("arm", arms[side])],
            ),
        })
    }
}

#[derive(Serialize)]
pub struct Section {
    title: String,
    lead: String,
    method: String,
    notes: Vec<String>,
    pairs: Vec<Pair>,
    /// Whether the flipped examples are unfolded at first.
    open: bool,
    pub plots: Vec<Plot>,
}

#[derive(Serialize)]
struct Pair {
    title: String,
    warnings: Vec<String>,
    rows: Vec<Row>,
    /// What was left out, and why.
    notes: Vec<String>,
    flips: Option<flips::Flips>,
}

#[derive(Serialize)]
struct Row {
    name: String,
    base: String,
    new: String,
    difference: String,
    interval: String,
    p: String,
    p_holm: String,
    verdict: String,
    /// Whether the verdict is a change, and whether for the worse.
    changed: bool,
    worse: bool,
    detectable: String,
    more: String,
    questions: u64,
    moved: String,
}

pub fn section(comparison: &Comparison, subject: Subject, words: &Messages) -> Result<Section> {
    let (title, lead) = match subject {
        Subject::Arms => ("compare.arms_title", "compare.arms_lead"),
        Subject::Folders(_) => ("compare.title", "compare.lead"),
    };
    let pairs = comparison.arms.iter().map(|pair| Pair {
        title: pair_title(pair, subject, words),
        warnings: pair
            .warnings
            .iter()
            .map(|w| wording::warning(w, words))
            .collect(),
        rows: compared(pair)
            .map(|difference| row(difference, words))
            .collect(),
        notes: pair_notes(pair, words),
        flips: flips::flips(pair, words),
    });
    let titles = comparison.arms.iter().map(|pair| match subject {
        Subject::Arms => pair.new_arm.clone(),
        Subject::Folders(_) => pair_title(pair, subject, words),
    });
    Ok(Section {
        title: words.get(title),
        lead: words.get(lead),
        method: method(comparison, words),
        notes: lone_arms(comparison, words),
        pairs: pairs.collect(),
        open: matches!(subject, Subject::Folders(_)),
        plots: plot::differences::plot(comparison, titles.collect(), words)?
            .into_iter()
            .collect(),
    })
}

pub fn compared(pair: &ArmPair) -> impl Iterator<Item = &Difference> {
    pair.differences
        .iter()
        .filter(|d| d.verdict != Verdict::NotCompared)
}

pub fn method(comparison: &Comparison, words: &Messages) -> String {
    words.count("compare.method", comparison.tests.max(1) as u64)
}

pub fn pair_title(pair: &ArmPair, subject: Subject, words: &Messages) -> String {
    let [base, new] = subject.names(pair, words);
    words.fill("compare.pair", &[("base", &base), ("new", &new)])
}

pub fn lone_arms(comparison: &Comparison, words: &Messages) -> Vec<String> {
    let lists = [
        ("compare.lone.base", &comparison.arms_only_in_base),
        ("compare.lone.new", &comparison.arms_only_in_new),
    ];
    let lists = lists.into_iter().filter(|(_, arms)| !arms.is_empty());
    lists
        .map(|(key, arms)| words.fill(key, &[("arms", &arms.join("; "))]))
        .collect()
}

/// The examples that were left out, then the metrics, those with one reason together.
pub fn pair_notes(pair: &ArmPair, words: &Messages) -> Vec<String> {
    let mut reasons: Vec<(&Obstacle, Vec<String>)> = Vec::new();
    for difference in &pair.differences {
        let name = wording::name(difference, words);
        let Some(reason) = &difference.reason else {
            continue;
        };
        match reasons.iter_mut().find(|(known, _)| *known == reason) {
            Some((_, names)) => names.push(name),
            None => reasons.push((reason, vec![name])),
        }
    }
    let partial = pair.examples.first_unshared.is_some() && compared(pair).next().is_some();
    let shared = partial.then(|| wording::overlap("compare.shared", &pair.examples, words));
    let reasons = reasons.into_iter().map(|(reason, names)| {
        let key = match reason {
            Obstacle::TooFewQuestions => "compare.untested",
            _ if reason.is_refusal() => "compare.refused",
            _ => "compare.not_compared",
        };
        let (metrics, reason) = (words.list(names), wording::obstacle(reason, words));
        words.fill(key, &[("metrics", &metrics), ("reason", &reason)])
    });
    shared.into_iter().chain(reasons).collect()
}

fn row(d: &Difference, words: &Messages) -> Row {
    let (decimals, missing) = (Decimals::REPORT.fitting(d.interval()), || {
        words.get("format.missing")
    });
    Row {
        name: wording::name(d, words),
        base: decimals.optional(d.base, words),
        new: decimals.optional(d.new, words),
        difference: d.difference.map_or_else(missing, |by| decimals.signed(by)),
        interval: d
            .interval()
            .map(|ends| decimals.interval(ends, words))
            .unwrap_or_default(),
        p: wording::p(d.p, words),
        p_holm: wording::p(d.p_holm, words),
        verdict: wording::verdict(d.verdict, words),
        changed: d.verdict != Verdict::NoDetectableChange,
        worse: d.verdict == Verdict::Worse,
        detectable: decimals.optional(d.detectable, words),
        more: d.more_questions.map_or_else(missing, |n| n.to_string()),
        questions: d.n_questions,
        moved: (d.gained.zip(d.lost)).map_or_else(missing, |(up, down)| format!("{up} / {down}")),
    }
}
