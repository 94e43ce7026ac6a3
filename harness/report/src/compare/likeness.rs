//! Which of two arms' numbers mean the same, and so may be compared.

use std::collections::BTreeSet;

use ragtrial_core::Metric;
use ragtrial_core::manifest::{ArmFacts, JudgeFacts, LabelSource};
use ragtrial_core::spec::SENTENCES;

use super::pairing::Pairing;
use super::side::Side;
use super::{Examples, Obstacle, Overlap, Warning};

/// One metric, with what each side calls its judge.
pub struct Series {
    pub metric: Metric,
    pub judges: [Option<String>; 2],
    pub obstacle: Option<Obstacle>,
}

impl Series {
    /// NEW's name for it, where NEW has one.
    pub fn judge(&self) -> Option<&str> {
        self.judges[1].as_deref().or(self.judges[0].as_deref())
    }
}

/// Why no metric of these arms may be compared.
pub fn data(sides: [&Side; 2], overlap: &Overlap, examples: Examples) -> Option<Obstacle> {
    let strict = examples == Examples::Same || overlap.shared == 0;
    let unfinished = unfinished(sides)
        .next()
        .map(|side| Obstacle::Unfinished { side });
    let differs = overlap
        .first_unshared
        .as_ref()
        .map(|_| Obstacle::DifferentData(overlap.clone()));
    unfinished.or(differs).filter(|_| strict)
}

fn unfinished(sides: [&Side; 2]) -> impl Iterator<Item = &'static str> {
    let named = sides.into_iter().zip(["base", "new"]);
    named
        .filter(|(side, _)| !side.complete)
        .map(|(_, name)| name)
}

/// Every metric and judge of either arm, in the summary's order.
pub fn series(base: &ArmFacts, new: &ArmFacts) -> Vec<Series> {
    let mut all = Vec::new();
    for &metric in BTreeSet::from_iter(base.metrics.iter().chain(&new.metrics)) {
        let has = [base, new].map(|arm| arm.metrics.contains(&metric));
        let [before, after] = [base, new].map(|arm| scorers_of(arm, metric));
        let couples = match metric.needs_judge() {
            true => [
                couple_judges(before[0], after[0]),
                couple_judges(before[1], after[1]),
            ]
            .concat(),
            false => vec![[None, None]],
        };
        all.extend(couples.into_iter().map(|judges| {
            let obstacle = match (has, judges) {
                ([_, false], _) | (_, [Some(_), None]) => Some(Obstacle::OnlyInBase),
                ([false, _], _) | (_, [None, Some(_)]) => Some(Obstacle::OnlyInNew),
                (_, [Some(a), Some(b)]) => unlike(a, b)
                    .or_else(|| claims(metric, base, new))
                    .or_else(|| gold(metric, base, new)),
                _ => gold(metric, base, new).or_else(|| measure(metric, base, new)),
            };
            let judges = judges.map(|judge| judge.map(|judge| judge.name.clone()));
            Series {
                metric,
                judges,
                obstacle,
            }
        }));
    }
    all
}

/// The judges and the detectors that have the metric.
fn scorers_of(arm: &ArmFacts, metric: Metric) -> [&[JudgeFacts]; 2] {
    match (arm.metrics.contains(&metric), metric.is_of_detectors()) {
        (true, true) => [&arm.judges, &arm.detectors],
        (true, false) => [&arm.judges, &[]],
        (false, _) => [&[], &[]],
    }
}

/// Alike judges go together whatever their names, then namesakes, then whoever is left.
fn couple_judges<'a>(
    base: &'a [JudgeFacts],
    new: &'a [JudgeFacts],
) -> Vec<[Option<&'a JudgeFacts>; 2]> {
    let tests: [fn(&JudgeFacts, &JudgeFacts) -> bool; 4] = [
        |a, b| a.name == b.name && unlike(a, b).is_none(),
        |a, b| unlike(a, b).is_none(),
        |a, b| a.name == b.name,
        |a, b| a.kind() == b.kind(),
    ];
    let mut couples: Vec<_> = base.iter().map(|judge| [Some(judge), None]).collect();
    let mut left: Vec<_> = new.iter().collect();
    for fits in tests {
        for [judge, partner] in couples.iter_mut().filter(|couple| couple[1].is_none()) {
            let found = left
                .iter()
                .position(|other| judge.is_some_and(|j| fits(j, other)));
            *partner = found.map(|at| left.remove(at));
        }
    }
    couples.extend(left.into_iter().map(|judge| [None, Some(judge)]));
    couples
}

/// The first way in which two judges could give different verdicts on one claim.
pub fn unlike(base: &JudgeFacts, new: &JudgeFacts) -> Option<Obstacle> {
    let (what, before, after) = base.difference(new)?;
    let (what, base, new) = match base.name == new.name {
        true => (what, before, after),
        false => ("name", base.name.clone(), new.name.clone()),
    };
    Some(Obstacle::DifferentJudge { what, base, new })
}

/// Whether the sides divide answers into different claims. AUROC is measured against the labels, so
/// it may show which claims serve better.
pub fn claims(metric: Metric, base: &ArmFacts, new: &ArmFacts) -> Option<Obstacle> {
    let is_alike = match (&base.extractor, &new.extractor) {
        (Some(base), Some(new)) => unlike(base, new).is_none(),
        (base, new) => base == new,
    };
    let source = |arm: &ArmFacts| {
        let Some(extractor) = &arm.extractor else {
            return SENTENCES.to_owned();
        };
        let models = extractor.models.iter().map(|model| model.name.clone());
        let prompt = (extractor.prompt.iter()).map(|prompt| format!("({:.12})", prompt.sha256));
        Vec::from_iter(models.chain(prompt)).join(" ")
    };
    (!is_alike && metric.needs_judge() && metric != Metric::Auroc).then(|| {
        Obstacle::DifferentJudge {
            what: "claims",
            base: source(base),
            new: source(new),
        }
    })
}

/// Whether the sides measure it by different models, rubrics, files or settings.
pub fn measure(metric: Metric, base: &ArmFacts, new: &ArmFacts) -> Option<Obstacle> {
    let name = match metric.is_of_traces() {
        true => ragtrial_core::spec::TracesSpec::MEASURE.to_owned(),
        false => metric.to_string(),
    };
    let [base, new] = [base, new].map(|arm| arm.measures.iter().find(|facts| facts.name == name));
    let (what, base, new) = base?.difference(new?)?;
    Some(Obstacle::DifferentMeasure { what, base, new })
}

/// Whether the sides hold their answers against the gold data in different ways.
pub fn gold(metric: Metric, base: &ArmFacts, new: &ArmFacts) -> Option<Obstacle> {
    let by_gold = match metric {
        Metric::Auroc if base.labels != new.labels => return Some(Obstacle::DifferentLabels),
        Metric::Auroc => base.labels == Some(LabelSource::Gold),
        _ => matches!(metric, Metric::ExactMatch | Metric::F1),
    };
    let [base, new] = [base, new].map(|arm| {
        let name = serde_yaml::to_string(&arm.dataset.answer_scoring).unwrap_or_default();
        name.trim().to_owned()
    });
    (by_gold && base != new).then_some(Obstacle::DifferentScoring { base, new })
}

/// What may differ without making the numbers incomparable.
pub fn warnings(sides: [&Side; 2], pairing: &Pairing) -> Vec<Warning> {
    let mut warnings: Vec<_> = unfinished(sides)
        .map(|side| Warning::Unfinished { side })
        .collect();
    if pairing.reweighted > 0 {
        warnings.push(Warning::Weights {
            examples: pairing.reweighted,
        });
    }
    for couple in couple_judges(&sides[0].facts.judges, &sides[1].facts.judges) {
        let [Some(a), Some(b)] = couple else {
            continue;
        };
        let (is_alike, judge) = (unlike(a, b).is_none(), || b.name.clone());
        // A server's port changes from day to day, but only its owner knows what it serves.
        if is_alike && a.models != b.models {
            warnings.push(Warning::Endpoint { judge: judge() });
        }
        if is_alike && a.is_self != b.is_self {
            warnings.push(Warning::OwnJudge { judge: judge() });
        }
    }
    warnings
}
