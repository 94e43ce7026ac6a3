//! Finds what cannot be true whatever the evidence, and what breaks a user's rules.
//!
//! A false alarm costs more than a miss here, so each check fires only on wording that leaves one
//! reading.

mod bounds;
mod contradictions;
mod dates;
mod equations;
mod judged;
mod limits;
mod lives;
mod rules;
mod sentence;
mod shares;
mod steps;
#[cfg(test)]
mod tests;
mod totals;

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use futures::future::BoxFuture;
use ragtrial_core::manifest::JudgeFacts;
use ragtrial_core::spec::{LogicSpec, Severity};
use ragtrial_core::{Error, Finding, Flag, Result};
use ragtrial_models::{CallError, Caller};

use super::reading::{Figure, code_points, shown};
use super::{Detector, Subject, Workshop};
use crate::Judge;
use rules::Rule;
use sentence::Sentence;

pub async fn build(settings: &LogicSpec, workshop: &dyn Workshop) -> Result<Box<dyn Detector>> {
    let mut logic = Logic::new(settings)?;
    if let Some(path) = &settings.rules_file {
        let rules = compiled(&workshop.rules(path)?).map_err(|error| error.at(path.display()))?;
        logic.rules.extend(rules);
    }
    if let Some(name) = &settings.judge {
        logic.judge = Some(workshop.judge(name).await?);
    }
    Ok(Box::new(logic))
}

fn compiled(rules: &[ragtrial_core::spec::Rule]) -> Result<Vec<Rule>> {
    let compile =
        |(number, rule)| Rule::new(rule).map_err(|error: Error| error.at(format!("rule {number}")));
    (1..).zip(rules).map(compile).collect()
}

struct Logic {
    tolerance: Tolerance,
    rules: Vec<Rule>,
    judge: Option<Arc<dyn Judge>>,
}

#[derive(Clone, Copy)]
struct Tolerance {
    years: f64,
    share: f64,
}

impl Tolerance {
    /// Whether `stated` may be `expected`, rounded or cut short. `slack` is the inputs' rounding.
    fn allows(self, stated: &Figure, expected: f64, slack: f64) -> bool {
        let gap = (stated.value - expected).abs();
        let is_met = stated
            .bound
            .is_some_and(|bound| bound.admits(stated.value, expected));
        is_met
            || gap < 0.999 * stated.step
            || gap <= stated.slack() + slack + self.share * expected.abs()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Check {
    Order,
    Duration,
    Arithmetic,
    Bounds,
    Contradiction,
    Rule,
}

/// Each check's name among the signals.
const CHECKS: [(Check, &str); 6] = [
    (Check::Order, "date_order"),
    (Check::Duration, "duration"),
    (Check::Arithmetic, "arithmetic"),
    (Check::Bounds, "bounds"),
    (Check::Contradiction, "contradiction"),
    (Check::Rule, "rule"),
];

#[derive(Debug)]
struct Fault {
    check: Check,
    severity: Severity,
    /// In bytes of the answer, until `Logic::faults` returns it in code points.
    span: Range<usize>,
    reason: String,
}

impl Fault {
    fn new(check: Check, span: Range<usize>, reason: String) -> Self {
        let severity = match check {
            Check::Duration | Check::Contradiction => Severity::Medium,
            _ => Severity::High,
        };
        Self {
            check,
            severity,
            span,
            reason,
        }
    }

    fn length(span: Range<usize>, [from, to, stated]: [&str; 3], actual: f64) -> Self {
        Self::new(
            Check::Duration,
            span,
            format!("from {from} to {to} is {}, not {stated}", shown(actual)),
        )
    }

    fn result(span: Range<usize>, what: &str, expected: f64, stated: &str) -> Self {
        Self::new(
            Check::Arithmetic,
            span,
            format!("{what} {}, not {stated}", shown(expected)),
        )
    }

    fn contradiction(check: Check, span: Range<usize>, earlier: &str) -> Self {
        Self::new(check, span, format!("it contradicts \"{earlier}\""))
    }

    fn flag(&self) -> Flag {
        let (risk, severity) = match self.severity {
            Severity::Low => (0.3, "low"),
            Severity::Medium => (0.7, "medium"),
            Severity::High => (0.9, "high"),
            Severity::Critical => (1.0, "critical"),
        };
        Flag {
            span: self.span.clone(),
            risk,
            reason: format!("{} (severity: {severity})", self.reason),
        }
    }
}

impl Logic {
    fn new(settings: &LogicSpec) -> Result<Self> {
        Ok(Self {
            tolerance: Tolerance {
                years: settings.year_tolerance,
                share: settings.arithmetic_tolerance,
            },
            rules: compiled(&settings.rules)?,
            judge: None,
        })
    }

    fn faults(&self, question: &str, answer: &str) -> Vec<Fault> {
        let (sentences, mut faults) = (sentence::read(answer), Vec::new());
        dates::check(&sentences, self.tolerance, &mut faults);
        lives::check(&sentences, self.tolerance, &mut faults);
        contradictions::check(answer, &sentences, &mut faults);
        for sentence in sentences
            .iter()
            .filter(|s| s.is_asserted && s.figures.len() >= 2)
        {
            equations::check(sentence, self.tolerance, &mut faults);
            shares::check(sentence, self.tolerance, &mut faults);
            totals::check(sentence, self.tolerance, &mut faults);
            bounds::check(sentence, &mut faults);
            steps::check(sentence, &mut faults);
        }
        shares::remainders(&sentences, &mut faults);
        if !self.rules.is_empty() {
            let question = Sentence::new(question, 0..question.len());
            for rule in &self.rules {
                rule.check(&question, &sentences, &mut faults);
            }
        }
        for fault in &mut faults {
            fault.span = code_points(answer, &fault.span);
        }
        faults
    }
}

impl Detector for Logic {
    fn facts(&self) -> JudgeFacts {
        let judge = self
            .judge
            .as_ref()
            .map(|judge| judge.facts())
            .unwrap_or_default();
        JudgeFacts {
            method: "exact checks of dates, arithmetic, bounds, contradictions and rules"
                .to_owned(),
            version: 1,
            models: judge.models,
            prompt: judge.prompt,
            ..JudgeFacts::default()
        }
    }

    fn notes(&self) -> Vec<String> {
        self.judge.iter().flat_map(|judge| judge.notes()).collect()
    }

    fn detect<'a>(
        &'a self,
        subject: &'a Subject<'a>,
        caller: &'a Caller,
    ) -> BoxFuture<'a, Result<Finding, CallError>> {
        Box::pin(async move {
            let mut faults = self.faults(subject.question, subject.answer);
            if let Some(judge) = &self.judge {
                for (later, earlier) in
                    judged::contradictions(&**judge, subject.claims, caller).await?
                {
                    let overlaps = |fault: &Fault| {
                        fault.span.start < later.span.end && later.span.start < fault.span.end
                    };
                    if !faults.iter().any(overlaps) {
                        faults.push(Fault::contradiction(
                            Check::Contradiction,
                            later.span.clone(),
                            &earlier.text,
                        ));
                    }
                }
            }
            Ok(finding(faults))
        })
    }
}

/// The risk is that of the most severe fault.
fn finding(mut faults: Vec<Fault>) -> Finding {
    faults.sort_by_key(|fault| (fault.span.start, fault.span.end));
    faults.dedup_by(|a, b| a.span == b.span && a.reason == b.reason);
    let worst = faults
        .iter()
        .min_by_key(|fault| Reverse(fault.severity))
        .map(Fault::flag);
    let finding = match (worst, faults.len()) {
        (None, _) => Finding::new(0.0, "No fault of logic was found."),
        (Some(worst), 1) => Finding::new(worst.risk, format!("1 fault: {}.", worst.reason)),
        (Some(worst), count) => Finding::new(
            worst.risk,
            format!("{count} faults, the worst: {}.", worst.reason),
        ),
    };
    let finding = finding.with_flags(faults.iter().map(Fault::flag).collect());
    CHECKS.iter().fold(finding, |finding, (check, name)| {
        finding.with_signal(
            name,
            faults.iter().filter(|fault| fault.check == *check).count() as f64,
        )
    })
}
