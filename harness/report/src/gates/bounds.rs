//! Tests floors and ceilings on the means.

use ragtrial_core::gate::Rule;
use ragtrial_core::manifest::ArmFacts;
use ragtrial_data::folder::SummaryRow;

use super::GateResult;
use crate::analysis::Analysis;
use crate::messages::Messages;
use crate::wording::Decimals;

/// At least one result for each arm, so that no rule passes by matching nothing.
pub fn test(rule: &Rule, analysis: &Analysis, words: &Messages) -> Vec<GateResult> {
    let (metric, judge) = (rule.subject.metric, &rule.subject.judge);
    let mut results = Vec::new();
    for (arm, facts) in analysis.arms.iter().zip(&analysis.manifest.arms) {
        let failing = |judge: &Option<String>, reason| GateResult {
            rule: rule.to_string(),
            arm: arm.name.clone(),
            judge: judge.clone(),
            reason: Some(reason),
            ..GateResult::default()
        };
        let is_floor = |name: &String| {
            let listed = facts.scorers(metric).find(|scorer| scorer.name == *name);
            listed.is_none_or(|scorer| scorer.is_floor())
        };
        let rows: Vec<_> = (arm.series.iter())
            .filter(|s| s.metric == metric && (judge.is_none() || s.row.judge == *judge))
            // A floor is there to be beaten, so only a rule that names it tests it.
            .filter(|s| judge.is_some() || !s.row.judge.as_ref().is_some_and(is_floor))
            .map(|series| &series.row)
            .collect();
        if !analysis.manifest.finished {
            results.push(failing(judge, words.get("gates.unfinished")));
        } else if rows.is_empty() {
            results.push(failing(judge, why_absent(rule, facts, words)));
        } else {
            results.extend(rows.into_iter().map(|row| match row.mean {
                Some(mean) => measured(rule, row, mean, words),
                None => {
                    let reason = (row.reason.as_ref()).map(|r| crate::wording::reasons(r, words));
                    let reason = reason.unwrap_or_else(|| words.get("results.no_reason"));
                    failing(
                        &row.judge,
                        words.fill("gates.no_value", &[("reason", &reason)]),
                    )
                }
            }));
        }
    }
    results
}

fn measured(rule: &Rule, row: &SummaryRow, mean: f64, words: &Messages) -> GateResult {
    let (passed, interval) = (rule.holds(mean), row.ci_low.zip(row.ci_high));
    let uncertain = interval.is_some_and(|(low, high)| rule.holds(low) != rule.holds(high));
    let value = apart(mean, rule.threshold);
    let sentences = [
        (!passed).then(|| {
            words.fill(
                "gates.broken",
                &[("value", &value), ("bound", &rule.bound())],
            )
        }),
        uncertain.then(|| words.fill("gates.straddles", &[("threshold", &rule.threshold)])),
        (row.n_failed > 0).then(|| words.count("gates.failed_trials", row.n_failed)),
    ];
    GateResult {
        rule: rule.to_string(),
        arm: row.arm.clone(),
        judge: row.judge.clone(),
        value: Some(mean),
        interval,
        passed,
        uncertain,
        reason: joined(sentences, words),
    }
}

fn joined<const N: usize>(sentences: [Option<String>; N], words: &Messages) -> Option<String> {
    sentences.into_iter().flatten().reduce(|first, second| {
        words.fill("gates.sentences", &[("first", &first), ("second", &second)])
    })
}

/// With enough decimals that 0.7996 does not read as the 0.8 that it misses.
fn apart(mean: f64, threshold: f64) -> String {
    let differs = |decimals: &Decimals| decimals.plain(mean) != decimals.plain(threshold);
    let decimals = (Decimals::REPORT.0..=9).map(Decimals).find(differs);
    decimals.unwrap_or(Decimals::REPORT).plain(mean)
}

fn why_absent(rule: &Rule, arm: &ArmFacts, words: &Messages) -> String {
    let metric = rule.subject.metric;
    let unavailable = (arm.unavailable.iter()).find(|u| u.metrics.contains(&metric.to_string()));
    match (unavailable, &rule.subject.judge) {
        (Some(found), _) => words.fill("gates.no_value", &[("reason", &found.reason)]),
        (None, Some(judge)) if arm.metrics.contains(&metric) => {
            words.fill("gates.no_judge", &[("judge", judge)])
        }
        _ => words.fill("gates.not_measured", &[("metric", &metric)]),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_near_miss_is_not_rounded_to_its_threshold() {
        let shown = [0.75, 0.79996, 0.8].map(|mean| super::apart(mean, 0.8));
        assert_eq!(shown, ["0.750", "0.79996", "0.800"]);
    }
}
