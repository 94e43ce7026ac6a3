//! An arm's judges and detectors side by side, against the answers that are labelled hallucinated.

mod cascades;
mod costs;
mod flagged;
mod floors;
mod pairs;
mod pooled;

use ragtrial_core::manifest::{ArmFacts, JudgeFacts, LabelSource};
use ragtrial_core::{Metric, Result};
use serde::Serialize;

use super::measure::{Measure, Why};
use super::scores::Scores;
pub use super::series::Counts;
use super::stream::Tables;
use super::trials::Trials;
use super::{ArmAnalysis, Estimate, Series, auroc};
pub(super) use cascades::is_cascade;
pub use cascades::{Cascade, Tier};
pub use costs::Cost;
use costs::Costs;
pub use flagged::Flagged;
pub(super) use floors::Floors;
pub use pairs::Pair;
pub use pooled::{Curves, Pooled};

/// With this many answers of each class, people's labels replace those from gold answers.
const ENOUGH_IMPORTED: usize = 10;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Detection {
    /// `None` without labels of both classes.
    #[serde(flatten)]
    pub ranking: Option<Detectors>,
    pub cascades: Vec<Cascade>,
    /// Empty where the spec lists no detector.
    pub flagged: Vec<Flagged>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Detectors {
    pub labels: Truth,
    /// The judges, the detectors, and the floors that are not among them.
    pub detectors: Vec<Detector>,
    /// All pairs without a floor.
    pub pairs: Vec<Pair>,
    /// Each but the floors, against the floor with the highest AUROC.
    pub against_floor: Vec<Pair>,
    /// Each fusion against its part with the highest AUROC.
    pub against_part: Vec<Pair>,
    /// Each cascade against its last tier, where that is ranked too.
    pub against_last_tier: Vec<Pair>,
}

/// Whose labels the detectors are measured against.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Truth {
    Dataset,
    Gold,
    Imported,
}

#[derive(Clone, Debug, Serialize)]
pub struct Detector {
    pub judge: String,
    pub is_floor: bool,
    /// The mean of the runs' own, as in the summary.
    pub auroc: Measure,
    #[serde(flatten)]
    pub pooled: Pooled,
    /// `None` for one that calls no model.
    pub cost: Option<Cost>,
    /// Of all trials, as in the summary: one without a label is not applicable.
    #[serde(flatten)]
    pub counts: Counts,
}

impl Detector {
    /// `answers` counts those that it gave a risk, labelled or not.
    fn of(auroc: &Series, is_floor: bool, pooled: Pooled, answers: u64, costs: &Costs) -> Self {
        let row = &auroc.row;
        let estimate = row.mean.map(|mean| Estimate {
            mean,
            interval: row.ci_low.zip(row.ci_high),
        });
        let why = match pooled.n_hallucinated + pooled.n_sound {
            0 if answers == 0 => Why::NothingScored,
            0 => Why::NoLabels,
            _ => Why::OneClass,
        };
        let judge = row.judge.clone().unwrap_or_default();
        Self {
            cost: costs.of(&judge, answers),
            judge,
            is_floor,
            auroc: Measure::of(estimate, why),
            pooled,
            counts: Counts {
                ok: row.n_ok,
                not_applicable: row.n_not_applicable,
                failed: row.n_failed,
            },
        }
    }
}

impl Detectors {
    /// The highest AUROC first, and those without one last.
    pub fn ranked(&self) -> Vec<&Detector> {
        let auroc = |detector: &Detector| detector.auroc.value.unwrap_or(-1.0);
        let mut ranked = Vec::from_iter(&self.detectors);
        ranked.sort_by(|a, b| auroc(b).total_cmp(&auroc(a)));
        ranked
    }

    fn best(&self, wanted: impl Fn(&Detector) -> bool) -> Option<&str> {
        let mut ranked = self.ranked().into_iter();
        let best = ranked.find(|detector| detector.auroc.value.is_some() && wanted(detector));
        best.map(|best| best.judge.as_str())
    }

    fn tested(self, arm: &ArmFacts, pair: impl Fn([&str; 2]) -> Pair) -> Self {
        let rivals = self.detectors.iter().filter(|detector| !detector.is_floor);
        let rivals = Vec::from_iter(rivals.map(|detector| detector.judge.as_str()));
        let mut pairs = Vec::new();
        for (at, first) in rivals.iter().enumerate() {
            pairs.extend(rivals[at + 1..].iter().map(|second| pair([first, second])));
        }
        let floor = self.best(|detector| detector.is_floor);
        let against_floor = (rivals.iter()).filter_map(|name| Some(pair([name, floor?])));
        let against_best = |joint: &JudgeFacts, members: &[JudgeFacts]| {
            let best = self.best(|d| members.iter().any(|member| member.name == d.judge))?;
            Some(pair([&joint.name, best]))
        };
        let fusions = arm.detectors.iter().filter(|d| d.kind() == Some("fusion"));
        let against_part = fusions.filter_map(|fusion| against_best(fusion, &fusion.members));
        let against_last_tier = (arm.detectors.iter().filter(|d| is_cascade(d)))
            .filter_map(|cascade| against_best(cascade, cascade.members.rchunks(1).next()?));
        Self {
            pairs,
            against_floor: against_floor.collect(),
            against_part: against_part.collect(),
            against_last_tier: against_last_tier.collect(),
            ..self
        }
    }
}

/// The floors that join the ranking also join `series`, whose labels are never imported ones.
pub(super) fn analyse(
    arm: &ArmFacts,
    trials: &Trials,
    scores: &mut Scores,
    series: &mut Vec<Series>,
    tables: &mut Tables,
) -> Result<Detection> {
    let all = Vec::from_iter(arm.scorers(Metric::Risk));
    let costs = (tables.calls.as_mut()).map(|rows| Costs::read(&arm.name, &all, rows));
    let costs = costs.transpose()?.unwrap_or_default();
    let mut found = Detection::default();
    if let Some(rows) = &mut tables.detections {
        found.cascades = cascades::read(arm, trials, scores, &costs, rows)?;
    }
    if let Some(rows) = &mut tables.spans {
        found.flagged = flagged::read(arm, trials, scores, &costs, rows)?;
    }
    let imported = tables.labels.of(arm);
    let truth = truth(arm, imported);
    let label = |trial: usize| match truth? {
        Truth::Imported => imported[trial],
        Truth::Dataset | Truth::Gold => trials.all[trial].label,
    };
    let has_floors = is_about_detectors(arm) || truth == Some(Truth::Imported);
    let mut floors = Vec::new();
    if let Some(rows) = &mut tables.floors {
        floors = rows.score(arm, trials, &label, scores)?;
        floors.retain(|_| has_floors);
    }
    let (Some(truth), scores) = (truth, &*scores) else {
        return Ok(found);
    };
    let risks = |name: &str| scores.column(Metric::Risk, Some(name));
    let measure = |name: &str| {
        let measured = auroc::against(&label, trials, risks(name));
        measured.into_series(&arm.name, Metric::Auroc, Some(name))
    };
    let ranked = |auroc: &Series, is_floor: bool| {
        let name = auroc.row.judge.as_deref().unwrap_or_default();
        let (pooled, answers) = (
            Pooled::of(&label, trials, risks(name)),
            risks(name).counts(),
        );
        Detector::of(auroc, is_floor, pooled, answers.ok, &costs)
    };
    let listed = all.iter().map(|facts| {
        let is_own =
            |s: &&Series| s.metric == Metric::Auroc && s.row.judge.as_ref() == Some(&facts.name);
        match series.iter().find(is_own) {
            Some(own) if truth != Truth::Imported => ranked(own, facts.is_floor()),
            _ => ranked(&measure(&facts.name), facts.is_floor()),
        }
    });
    let mut detectors = Vec::from_iter(listed);
    if detectors.iter().all(|one| one.pooled.curves.is_none()) {
        return Ok(found);
    }
    let floors = Vec::from_iter(floors.iter().map(|name| measure(name)));
    detectors.extend(floors.iter().map(|floor| ranked(floor, true)));
    if truth != Truth::Imported {
        let end = series.partition_point(|other| other.metric <= Metric::Auroc);
        series.splice(end..end, floors);
    }
    let ranking = Detectors {
        labels: truth,
        detectors,
        pairs: Vec::new(),
        against_floor: Vec::new(),
        against_part: Vec::new(),
        against_last_tier: Vec::new(),
    };
    found.ranking = Some(ranking.tested(arm, |names| Pair::of(names, &label, trials, scores)));
    Ok(found)
}

/// Not so where a pipeline is on trial, and its gold answers merely allow an AUROC. Such a run
/// does not pay for the floors, which read every passage again.
pub fn is_about_detectors(arm: &ArmFacts) -> bool {
    !arm.detectors.is_empty() || arm.labels != Some(LabelSource::Gold)
}

/// Corrects the p-values over all arms. Each list answers a question of its own.
pub(super) fn correct(arms: &mut [ArmAnalysis]) {
    let lists: [fn(&mut Detectors) -> &mut Vec<Pair>; 4] = [
        |arm| &mut arm.pairs,
        |arm| &mut arm.against_floor,
        |arm| &mut arm.against_part,
        |arm| &mut arm.against_last_tier,
    ];
    for list in lists {
        let ranked = arms
            .iter_mut()
            .filter_map(|arm| arm.detection.ranking.as_mut());
        pairs::correct_together(ranked.flat_map(list));
    }
}

fn truth(arm: &ArmFacts, imported: &[Option<bool>]) -> Option<Truth> {
    let class = |is| imported.iter().filter(|label| **label == Some(is)).count();
    let rarer = class(true).min(class(false));
    let has = |metric| arm.metrics.contains(&metric);
    match arm.labels.filter(|_| has(Metric::Auroc)) {
        Some(LabelSource::Dataset) => Some(Truth::Dataset),
        Some(LabelSource::Gold) if rarer < ENOUGH_IMPORTED => Some(Truth::Gold),
        Some(LabelSource::Gold) => Some(Truth::Imported),
        None => (rarer > 0 && has(Metric::Risk)).then_some(Truth::Imported),
    }
}
