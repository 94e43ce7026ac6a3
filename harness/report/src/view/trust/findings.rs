//! What the numbers on judges come to, in sentences for the first screen and the terminal.

use super::{Cell, reason};
use crate::analysis::Analysis;
use crate::analysis::trust::{Bias, Figure, Order, Variance, Why};
use crate::messages::Messages;
use crate::view::findings::Finding;
use crate::wording::{Decimals, judged, letter, of_arm};

/// Krippendorff's own bounds: reliable from the first, and not even tentative under the second.
const RELIABLE: f64 = 0.8;
const TENTATIVE: f64 = 0.667;

fn finding(text: String, certain: bool, anchor: &'static str) -> Finding {
    Finding {
        text,
        certain,
        anchor,
    }
}

fn shown(figure: &Figure, show: fn(Decimals, f64) -> String, words: &Messages) -> String {
    let Cell { value, aside } = Cell::of(figure, show, words);
    format!("{value} {aside}")
}

pub fn findings(analysis: &Analysis, words: &Messages) -> Vec<Finding> {
    let biases = analysis.trust.biases.iter();
    let biases = biases.filter(|_| analysis.trust.matrix.is_some());
    let mut found = Vec::from_iter(ranking(analysis, words));
    found.extend(biases.filter_map(|bias| preference(bias, words)));
    found.extend(agreement(analysis, words));
    found
}

/// The findings, and the advice for the arm whose interval is widest.
pub fn lines(analysis: &Analysis, words: &Messages) -> Vec<String> {
    let arms = analysis.trust.arms.iter();
    let splits = arms.filter_map(|arm| Some((&arm.arm, arm.variance.as_ref()?)));
    let width = |split: &Variance| split.advice.as_ref().map_or(0.0, |advice| advice.width);
    let knows =
        |split: &Variance| (split.advice.as_ref()).is_some_and(|a| a.more_runs_help.is_some());
    let decided = splits.filter(|(_, split)| knows(split));
    let widest = decided.max_by(|a, b| width(a.1).total_cmp(&width(b.1)));
    let advice =
        widest.and_then(|(arm, split)| Some(of_arm(analysis, arm, advice(split, words)?, words)));
    let findings = findings(analysis, words).into_iter();
    findings.map(|finding| finding.text).chain(advice).collect()
}

fn preference(bias: &Bias, words: &Messages) -> Option<Finding> {
    let figure = &bias.self_preference;
    let (key, value) = match (figure.value, figure.reason) {
        (_, Some(Why::NotAGenerator | Why::Panel)) => return None,
        (_, Some(why)) => ("trust.found.unknown", reason(why, words)),
        (value, None) => (
            match (bias.has_preference(), value > Some(0.0)) {
                (true, true) => "trust.found.favours",
                (true, false) => "trust.found.harsher",
                _ if figure.excludes_zero() => "trust.found.may_prefer",
                (false, _) => "trust.found.no_preference",
            },
            shown(figure, Decimals::signed, words),
        ),
    };
    let text = words.fill(key, &[("judge", &bias.judge), ("value", &value)]);
    Some(finding(text, bias.has_preference(), "judge-bias"))
}

fn ranking(analysis: &Analysis, words: &Messages) -> Option<Finding> {
    let pair = analysis
        .trust
        .ranking
        .iter()
        .min_by_key(|pair| pair.order)?;
    let (key, certain) = match pair.order {
        Order::Reversed => ("trust.found.reversed", true),
        Order::WithinNoise => ("trust.found.within_noise", false),
        Order::Undecided => ("trust.found.undecided", false),
        Order::Holds => ("trust.found.holds", true),
    };
    let judges = words.list(pair.differences.iter().map(|d| d.judge.clone()));
    let text = words.fill(
        key,
        &[
            ("first", &letter(pair.arms[0])),
            ("second", &letter(pair.arms[1])),
            ("metric", &pair.metric),
            ("judges", &judges),
        ],
    );
    Some(finding(text, certain, "judge-ranking"))
}

/// For the arm where the judges agree least.
fn agreement(analysis: &Analysis, words: &Messages) -> Option<Finding> {
    let arms = analysis.trust.arms.iter();
    let alphas = arms.filter_map(|arm| Some((arm, arm.all_judges.alpha.value?)));
    let (arm, _) = alphas.min_by(|a, b| a.1.total_cmp(&b.1))?;
    let alpha = &arm.all_judges.alpha;
    let (key, certain) = match alpha.interval()? {
        (low, _) if low >= RELIABLE => ("trust.found.agree", true),
        (_, high) if high < TENTATIVE => ("trust.found.disagree", true),
        _ => ("trust.found.may_agree", false),
    };
    let judges = words.list(arm.all_judges.judges.iter().cloned());
    let value = shown(alpha, Decimals::plain, words);
    let text = words.fill(key, &[("judges", &judges), ("value", &value)]);
    Some(finding(
        of_arm(analysis, &arm.arm, text, words),
        certain,
        "judge-agreement",
    ))
}

pub(super) fn advice(split: &Variance, words: &Messages) -> Option<String> {
    let advice = split.advice.as_ref()?;
    let key = match (advice.more_runs_help, advice.reason) {
        (Some(true), _) => "trust.advice.runs",
        (Some(false), _) => "trust.advice.questions",
        (None, Some(Why::OneRun)) => "trust.advice.one_run",
        (None, _) => "trust.advice.no_spread",
    };
    let metric = judged(split.metric, advice.judge.as_deref(), words);
    let decimals = Decimals::REPORT.fitting(Some((0.0, advice.width)));
    let width = |width| decimals.optional(width, words);
    Some(words.fill(
        key,
        &[
            ("metric", &metric),
            ("width", &width(Some(advice.width))),
            (
                "questions",
                &width(Some(advice.width_with_twice_the_questions)),
            ),
            ("runs", &width(advice.width_with_twice_the_runs)),
            ("endless", &width(advice.width_with_endless_runs)),
        ],
    ))
}
