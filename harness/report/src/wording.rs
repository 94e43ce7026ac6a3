//! How numbers, metrics and caveats are put, wherever they are shown.

use std::fmt::Display;

use ragtrial_core::manifest::{ArmFacts, LabelSource};
use ragtrial_core::{Direction, Metric};

use crate::analysis::{Analysis, ArmAnalysis, JudgeGap, Series};
use crate::messages::Messages;

/// A, B, …, Z, AA, AB, …
pub fn letter(arm: usize) -> String {
    let last = char::from(b'A' + (arm % 26) as u8);
    match arm / 26 {
        0 => last.to_string(),
        rest => format!("{}{last}", letter(rest - 1)),
    }
}

/// An interval spans at least this many steps of its last digit, so rounding cannot hide its width.
const FEWEST_STEPS: f64 = 3.0;
/// A narrower interval is rounding noise.
const MOST_DECIMALS: usize = 8;

/// How many decimals a number is shown with.
#[derive(Clone, Copy)]
pub struct Decimals(pub usize);

impl Decimals {
    pub const REPORT: Self = Self(3);

    /// With as many more as it takes to show the interval's width.
    pub fn fitting(self, interval: Option<(f64, f64)>) -> Self {
        let width = interval.map_or(1.0, |(low, high)| high - low);
        let shows = |&decimals: &usize| width * 10f64.powi(decimals as i32) >= FEWEST_STEPS;
        (self.0..=MOST_DECIMALS).find(shows).map_or(self, Self)
    }

    pub fn plain(self, value: f64) -> String {
        let signed = self.signed(value);
        signed.trim_start_matches('+').to_owned()
    }

    /// A value that rounds to zero has no sign.
    pub fn signed(self, value: f64) -> String {
        let text = format!("{value:+.*}", self.0);
        match text[1..].trim_matches(['0', '.']) {
            "" => text[1..].to_owned(),
            _ => text,
        }
    }

    pub fn optional(self, value: Option<f64>, words: &Messages) -> String {
        value.map_or_else(|| words.get("format.missing"), |value| self.plain(value))
    }

    pub fn interval(self, (low, high): (f64, f64), words: &Messages) -> String {
        let fitting = self.fitting(Some((low, high)));
        let (low, high) = (fitting.plain(low), fitting.plain(high));
        words.fill("format.interval", &[("low", &low), ("high", &high)])
    }
}

pub fn meaning(metric: Metric, words: &Messages) -> String {
    let name = metric.to_string();
    let (stem, k) = name.split_once(['@', ':']).unwrap_or((&name, ""));
    words.fill(&format!("metric.{stem}"), &[("k", &k)])
}

pub fn direction(metric: Metric, words: &Messages) -> String {
    words.get(match (metric, metric.direction()) {
        (_, Direction::Higher) => "direction.higher",
        (_, Direction::Lower) => "direction.lower",
        (Metric::Auroc, _) => "direction.auroc",
        (_, Direction::Neither) => "direction.neither",
    })
}

/// The metric's name, with the judge's where it has one.
pub fn judged(metric: impl Display, judge: Option<&str>, words: &Messages) -> String {
    match judge {
        Some(judge) => words.fill("format.judged", &[("metric", &metric), ("judge", &judge)]),
        None => metric.to_string(),
    }
}

/// Names the arm that a sentence is about by its letter, where there are several.
pub fn of_arm(analysis: &Analysis, arm: &str, text: String, words: &Messages) -> String {
    match analysis.arms.len() {
        1 => text,
        _ => words.fill(
            "format.of_arm",
            &[("arm", &letter_of(analysis, arm)), ("text", &text)],
        ),
    }
}

/// An arm that only a baseline has keeps its name.
pub fn letter_of(analysis: &Analysis, arm: &str) -> String {
    let index = analysis.arms.iter().position(|known| known.name == arm);
    index.map_or_else(|| arm.to_owned(), letter)
}

pub fn p(p: Option<f64>, words: &Messages) -> String {
    match p {
        Some(..0.001) => "<0.001".to_owned(),
        _ => Decimals::REPORT.optional(p, words),
    }
}

/// One or more reasons as the tables store them, in the report's language.
pub fn reasons(stored: &str, words: &Messages) -> String {
    let parts = stored.split("; ");
    let parts: Vec<_> = parts
        .map(|part| words.stored.translate("reason", part))
        .collect();
    parts.join(&words.get("format.clauses"))
}

/// Why the mean or its interval is null, if either is.
pub fn null_reason(series: &Series, words: &Messages) -> Option<String> {
    let row = &series.row;
    let reason = match &row.reason {
        Some(stored) => reasons(stored, words),
        None => words.get("results.no_reason"),
    };
    match (row.mean, row.ci_low.zip(row.ci_high)) {
        (None, _) => Some(words.fill("results.no_mean", &[("reason", &reason)])),
        (_, None) => Some(reason),
        _ => None,
    }
}

/// The count for each reason, such as `33 refusals`.
pub fn not_applicable(series: &Series, words: &Messages) -> Vec<String> {
    let phrase = |(reason, n): &(String, u64)| {
        let key = format!("reason.{reason}");
        match words.find(&format!("{key}.other")) {
            Some(_) => words.count(&key, *n),
            None => words.fill(
                "format.counted",
                &[("n", n), ("what", &reasons(reason, words))],
            ),
        }
    };
    series.not_applicable.iter().map(phrase).collect()
}

/// The `most` commonest causes with their counts, then the rest as one.
pub fn failures(arm: &ArmAnalysis, most: usize, words: &Messages) -> Vec<(String, u64)> {
    let cause = |(cause, n): &(String, u64)| (words.stored.translate("failure", cause), *n);
    let mut causes: Vec<_> = arm.failures.iter().take(most).map(cause).collect();
    let listed: u64 = causes.iter().map(|(_, n)| n).sum();
    if arm.failed_trials > listed {
        causes.push((words.get("failures.rest"), arm.failed_trials - listed));
    }
    causes
}

pub fn unavailable(arm: &ArmFacts, words: &Messages) -> Vec<String> {
    let lines = arm.unavailable.iter().map(|unavailable| {
        let metrics = words.list(unavailable.metrics.iter().cloned());
        words.fill(
            "notes.unavailable",
            &[("metrics", &metrics), ("reason", &unavailable.reason)],
        )
    });
    lines.collect()
}

pub fn attached_citations(arm: &ArmFacts, words: &Messages) -> Option<String> {
    let attached = arm.generator.as_ref()?.citations_attached;
    let measured = arm.metrics.iter().any(|metric| metric.is_citation());
    (attached && measured).then(|| words.get("results.attached"))
}

pub fn label_source(arm: &ArmFacts, words: &Messages) -> Option<String> {
    Some(words.get(match arm.labels? {
        LabelSource::Dataset => "detection.dataset",
        LabelSource::Gold => "detection.gold",
    }))
}

pub fn pair(gap: &JudgeGap, words: &Messages) -> String {
    words.fill(
        "gaps.pair",
        &[("first", &gap.first), ("second", &gap.second)],
    )
}

/// Why two judges have no kappa.
pub fn no_kappa(gap: &JudgeGap, words: &Messages) -> String {
    words.get(match gap.claims {
        0 => "gaps.no_claims",
        _ => "gaps.no_kappa",
    })
}

/// What a self judge's gap cannot show.
pub fn confounded(arms: &[ArmFacts], words: &Messages) -> String {
    let models = arms
        .iter()
        .filter_map(|a| a.generator.as_ref()?.model.as_ref());
    let names: Vec<_> = models.map(|model| &model.name).collect();
    words.get(match names.iter().all(|name| *name == names[0]) {
        true => "gaps.confounded",
        false => "gaps.mixed",
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn letters_go_on_after_z() {
        assert_eq!([0, 25, 26, 702].map(letter), ["A", "Z", "AA", "AAA"]);
    }

    #[test]
    fn a_rounded_zero_has_no_sign() {
        let shown = [-0.001, 0.1, -0.1].map(|value| Decimals(2).signed(value));
        assert_eq!(shown, ["0.00", "+0.10", "-0.10"]);
    }

    #[test]
    fn a_narrow_interval_gets_the_decimals_that_show_its_width() {
        let shown = |ends| Decimals(2).interval(ends, &Messages::english());
        assert_eq!(shown((0.761, 0.859)), "[0.76, 0.86]");
        assert_eq!(shown((0.2412, 0.2466)), "[0.241, 0.247]");
        assert_eq!(shown((0.999_963, 1.0)), "[0.99996, 1.00000]");
    }

    #[test]
    fn every_metric_has_a_meaning() {
        let ranked = [Metric::RecallAt, Metric::PrecisionAt, Metric::NdcgAt];
        let others =
            ["position_score@5", "rubric:tone", "python:short"].map(|name| name.parse().unwrap());
        let others = Metric::on_request()
            .chain(Metric::of_traces())
            .chain(others);
        for metric in Metric::plain().chain(ranked.map(|at| at(5))).chain(others) {
            assert!(meaning(metric, &Messages::english()).contains(' '));
        }
    }
}
