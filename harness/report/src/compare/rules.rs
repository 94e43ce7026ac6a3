//! Gates on a comparison: `--gate` and `--max-drop`.

use std::fmt;
use std::str::FromStr;

use ragtrial_core::{Error, Language, Metric, Result};

use super::{ArmPair, Comparison, Difference, Obstacle, Verdict, Warning, gain, wording};
use crate::gates::{GateResult, with_doubt};
use crate::messages::Messages;

/// A drop of exactly the limit passes, though 0.42 - 0.32 is not quite 0.1.
const ROUNDING: f64 = 1e-9;

/// `METRIC=X` or `METRIC(JUDGE)=X`: the metric may move at most X in its bad direction.
#[derive(Clone, Debug, PartialEq)]
pub struct MaxDrop {
    pub metric: Metric,
    /// `None` stands for every judge.
    pub judge: Option<String>,
    pub most: f64,
}

impl FromStr for MaxDrop {
    type Err = Error;

    fn from_str(written: &str) -> Result<Self> {
        let bad = |cause: &str| {
            Error::input(format!("cannot read the largest drop {written:?}: {cause}"))
                .with_help("write METRIC=X or METRIC(JUDGE)=X, such as faithfulness=0.02")
        };
        let (subject, most) = written.rsplit_once('=').ok_or_else(|| bad("it has no ="))?;
        let most = most
            .trim()
            .parse()
            .ok()
            .filter(|most| (0.0..=1.0).contains(most));
        let most = most.ok_or_else(|| bad("X must be a fraction from 0 to 1"))?;
        let (name, judge) = match subject.trim().split_once('(') {
            Some((name, rest)) => {
                let judge = rest
                    .strip_suffix(')')
                    .ok_or_else(|| bad("the ( is not closed"))?;
                (name, Some(judge.trim().to_owned()))
            }
            None => (subject, None),
        };
        let metric: Metric = name.trim().parse()?;
        if judge.is_some() && !metric.needs_judge() {
            return Err(bad(&format!("{metric} has no judge")));
        }
        Ok(Self {
            metric,
            judge,
            most,
        })
    }
}

impl MaxDrop {
    pub(crate) fn covers(&self, metric: Metric, judge: Option<&str>) -> bool {
        metric == self.metric && (self.judge.is_none() || judge == self.judge.as_deref())
    }
}

impl fmt::Display for MaxDrop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.judge {
            Some(judge) => write!(f, "{}({judge})={}", self.metric, self.most),
            None => write!(f, "{}={}", self.metric, self.most),
        }
    }
}

impl Comparison {
    /// One result for each arm and judge. A difference that is missing fails, unless it is that of
    /// a judge which NEW added and the rule does not name.
    pub fn max_drop(&self, rule: &MaxDrop, language: Language) -> Vec<GateResult> {
        let words = &Messages::of(language);
        let name = words.fill("compare.gate.max_drop", &[("rule", rule)]);
        let meant = |d: &&Difference| rule.covers(d.metric, d.judge.as_deref());
        let failure = |d: &Difference| match d.difference {
            None => Some(wording::reason(d, words).unwrap_or_default()),
            Some(by) => (-gain(d.metric, by) > rule.most + ROUNDING)
                .then(|| words.fill("compare.gate.dropped", &[("most", &rule.most)])),
        };
        let of_pair = |pair: &ArmPair| {
            let mut all: Vec<_> = pair.differences.iter().filter(meant).collect();
            if all.iter().any(|d| d.reason != Some(Obstacle::OnlyInNew)) {
                all.retain(|d| d.reason != Some(Obstacle::OnlyInNew));
            }
            let results = all.iter().map(|d| {
                with_doubt(
                    result(name.clone(), pair, d, failure(d), words),
                    rule,
                    words,
                )
            });
            or_failed(
                results.collect(),
                &name,
                pair,
                words.get("compare.gate.absent"),
            )
        };
        let paired = self.arms.iter().flat_map(of_pair);
        paired.chain(self.unpaired(&name, words)).collect()
    }

    /// One result for each arm, quality metric and judge. Beside a metric that is worse, one fails
    /// that was refused, or that BASE has and NEW lacks.
    pub fn no_worse(&self, language: Language) -> Vec<GateResult> {
        let words = &Messages::of(language);
        let of_difference = |pair: &ArmPair, d: &Difference| {
            let failure = match &d.reason {
                Some(Obstacle::OnlyInNew | Obstacle::NoValue) => return None,
                _ if d.verdict == Verdict::NotCompared => wording::reason(d, words),
                _ => (d.verdict == Verdict::Worse).then(|| {
                    words.fill("compare.gate.worse", &[("p", &wording::p(d.p_holm, words))])
                }),
            };
            let name = words.fill("compare.gate.no_worse", &[("metric", &d.metric)]);
            Some(result(name, pair, d, failure, words))
        };
        let of_pair = |pair: &ArmPair| {
            let qualities = pair.differences.iter().filter(|d| d.is_quality());
            let results = qualities.filter_map(|d| of_difference(pair, d)).collect();
            or_failed(results, "--gate", pair, words.get("compare.gate.nothing"))
        };
        let paired = self.arms.iter().flat_map(of_pair);
        paired.chain(self.unpaired("--gate", words)).collect()
    }

    /// An arm without a partner was compared with nothing, so it has not passed.
    fn unpaired(&self, rule: &str, words: &Messages) -> Vec<GateResult> {
        let new = (self.arms_only_in_new.iter()).map(|arm| (arm, "gates.no_baseline"));
        let base = (self.arms_only_in_base.iter()).map(|arm| (arm, "gates.arm_lost"));
        let all = new.chain(base);
        all.map(|(arm, why)| untested(rule, arm, words.get(why)))
            .collect()
    }
}

/// A pass comes with what may have hidden a failure, since CI shows nothing else.
fn result(
    rule: String,
    pair: &ArmPair,
    of: &Difference,
    failure: Option<String>,
    words: &Messages,
) -> GateResult {
    let bias = pair.warnings.iter().find(|warning| match warning {
        Warning::Failures { .. } | Warning::Unfinished { .. } => true,
        Warning::Refusals { .. } => of.metric.needs_judge(),
        Warning::OwnJudge { judge } => of.judge.as_ref() == Some(judge),
        _ => false,
    });
    let caveat = wording::reason(of, words).or(bias.map(|bias| wording::warning(bias, words)));
    GateResult {
        rule,
        arm: pair.new_arm.clone(),
        judge: of.judge.clone(),
        value: of.difference,
        interval: of.interval(),
        passed: failure.is_none(),
        reason: failure.or(caveat),
        ..GateResult::default()
    }
}

/// A rule that tested nothing has not passed.
fn or_failed(results: Vec<GateResult>, rule: &str, pair: &ArmPair, why: String) -> Vec<GateResult> {
    if !results.is_empty() {
        return results;
    }
    vec![untested(rule, &pair.new_arm, why)]
}

fn untested(rule: &str, arm: &str, why: String) -> GateResult {
    GateResult {
        rule: rule.to_owned(),
        arm: arm.to_owned(),
        reason: Some(why),
        ..GateResult::default()
    }
}
