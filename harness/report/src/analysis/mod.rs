//! The numbers of a report, as a pure function of a run folder.
//!
//! Each table is read once, one arm at a time, into a few bytes for each trial.

mod agreement;
mod auroc;
pub mod detectors;
pub mod diagnosis;
mod effort;
pub mod explorer;
pub mod labels;
pub mod measure;
mod per_run;
mod recall;
mod refusal;
pub(crate) mod scores;
mod series;
mod serving;
pub mod slices;
mod steps;
pub(crate) mod stream;
pub mod sweep;
mod tally;
#[cfg(test)]
mod tests;
pub mod traces;
pub(crate) mod trials;
pub mod trust;
mod usage;

use ragtrial_core::manifest::{ArmFacts, Manifest};
use ragtrial_core::{Metric, Result, Status};
use ragtrial_data::folder::{RunFolder, SummaryRow};
use ragtrial_stats::{ClusteredMean, Observation};
use serde::Serialize;

use scores::Scores;
pub use serving::Serving;
use stream::Tables;
use trials::Trials;
pub use usage::Usage;

#[derive(Clone, Debug, Serialize)]
pub struct Analysis {
    pub manifest: Manifest,
    /// Parallel to the manifest's arms.
    pub arms: Vec<ArmAnalysis>,
    pub usage: Usage,
    /// Parallel to the arms; empty unless there are several, and some call a model to answer.
    pub effort: Vec<effort::Effort>,
    pub steps: Vec<steps::StepCount>,
    /// Each arm against the first.
    pub comparison: Option<crate::compare::Comparison>,
    pub labels: labels::LabelCounts,
    pub trust: trust::Trust,
    pub slices: slices::Slices,
    pub explorer: explorer::Explorer,
    /// Their reasons are words, so they are filled in once the language is known.
    pub gates: Vec<crate::gates::GateResult>,
}

impl Analysis {
    /// The rows of the summary table.
    pub fn summary(&self) -> Vec<SummaryRow> {
        let series = self.arms.iter().flat_map(|arm| &arm.series);
        series.map(|series| series.row.clone()).collect()
    }

    /// Whether its judge is the generator of any arm, and so may favour that arm.
    pub fn is_self_judged(&self, series: &Series) -> bool {
        let mut judges = self.manifest.arms.iter().flat_map(|arm| &arm.judges);
        judges.any(|judge| judge.is_self && series.row.judge.as_ref() == Some(&judge.name))
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct ArmAnalysis {
    pub name: String,
    pub trials: u64,
    pub failed_trials: u64,
    pub refusals: u64,
    /// In the metrics' order, then the spec's order of judges and detectors, then the floors.
    pub series: Vec<Series>,
    /// Recall at each K from 1 to the deepest rank, at most 100. Empty without relevance.
    pub recall_curve: Vec<(usize, Estimate)>,
    /// Each pair of independent judges, those with the self judge first.
    pub judge_gaps: Vec<JudgeGap>,
    pub detection: detectors::Detection,
    /// `None` without a diagnosis.
    pub causes: Option<diagnosis::Diagnoses>,
    /// `None` without a judged trace.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub traces: Option<traces::Traces>,
    /// `None` without a refusal policy.
    pub sweep: Option<sweep::Sweep>,
    /// The judges against imported labels.
    pub correction: Option<labels::Correction>,
    /// The ten commonest causes of failed trials.
    pub failures: Vec<(String, u64)>,
}

/// One metric, by one judge where it needs one.
#[derive(Clone, Debug, Serialize)]
pub struct Series {
    pub metric: Metric,
    pub row: SummaryRow,
    /// How many independent questions or groups the interval rests on.
    pub clusters: u64,
    /// One for each run; `None` where the run has no value.
    pub run_means: Vec<Option<f64>>,
    /// Why trials were not applicable, commonest first.
    pub not_applicable: Vec<(String, u64)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    pub mean: f64,
    /// At 95%. `None` with fewer than two independent questions.
    pub interval: Option<(f64, f64)>,
}

impl Estimate {
    fn of_fractions(values: impl IntoIterator<Item = Observation>) -> Option<Self> {
        ClusteredMean::of(values).map(|estimate| Self {
            mean: estimate.mean,
            interval: estimate.fraction_interval(),
        })
    }
}

/// Two judges on the same answers.
#[derive(Clone, Debug, Serialize)]
pub struct JudgeGap {
    pub first: String,
    pub second: String,
    pub first_is_self: bool,
    /// How many questions have a trial that both scored. Faithfulness is on those trials.
    pub questions: u64,
    pub first_faithfulness: Option<Estimate>,
    pub second_faithfulness: Option<Estimate>,
    /// First minus second, paired and clustered by question.
    pub gap: Option<Estimate>,
    /// How many claims have a verdict from both.
    pub claims: u64,
    /// The share of those claims that both call supported, or neither does.
    pub agreement: Option<Estimate>,
    /// `None` when both judges gave every claim the same one verdict.
    pub kappa: Option<Estimate>,
}

pub fn analyse(folder: &RunFolder) -> Result<Analysis> {
    let manifest = folder.manifest()?;
    let mut tables = Tables::open(folder, &manifest)?;
    let mut slicer = slices::Slicer::survey(folder, &manifest)?;
    let mut collector = explorer::Collector::open(folder)?;
    let mut trust = trust::Collector::new(folder, &manifest)?;
    let mut arms: Vec<ArmAnalysis> = (manifest.arms.iter())
        .map(|arm| analyse_arm(arm, &mut tables, &mut trust, &mut slicer, &mut collector))
        .collect::<Result<_>>()?;
    let labels = tables.labels.counts;
    tables.finish()?;
    detectors::correct(&mut arms);
    let trust = trust.finish();
    let usage = Usage::read(folder)?;
    Ok(Analysis {
        effort: match manifest.arms.len() > 1 && !usage.serving.is_empty() {
            true => effort::read(folder, &manifest)?,
            false => Vec::new(),
        },
        steps: steps::read(folder)?,
        comparison: crate::compare::arms(folder, &manifest)?,
        manifest,
        arms,
        usage,
        labels,
        trust,
        slices: slicer.slices,
        explorer: collector.finish(),
        gates: Vec::new(),
    })
}

fn analyse_arm(
    arm: &ArmFacts,
    tables: &mut Tables,
    trust: &mut trust::Collector,
    slicer: &mut slices::Slicer,
    collector: &mut explorer::Collector,
) -> Result<ArmAnalysis> {
    let trials = Trials::read(arm, &mut tables.trials)?;
    let mut scores = Scores::read(arm, &trials, &mut tables.scores)?;
    slicer.add(arm, &trials, &scores)?;
    collector.add(arm, &trials, &scores, &slicer.slices.columns)?;
    let mut all_series = Vec::new();
    for (metric, judge) in series::keys(arm) {
        let measured = match metric {
            Metric::RefusalPrecision => refusal::precision(&trials),
            Metric::RefusalF1 => refusal::f1(&trials),
            Metric::Auroc => auroc::measure(&trials, scores.column(Metric::Risk, judge)),
            _ => scores.column(metric, judge).measure(&trials),
        };
        all_series.push(measured.into_series(&arm.name, metric, judge));
    }
    let count = |wanted: fn(&&trials::Trial) -> bool| trials.all.iter().filter(wanted).count();
    let verdicts = trust::Verdicts::read(arm, &trials, &mut tables.claims)?;
    let judge_gaps = agreement::gaps(arm, &trials, &scores, &verdicts);
    trust.add(&trials, &scores, &verdicts, &judge_gaps)?;
    let detection = detectors::analyse(arm, &trials, &mut scores, &mut all_series, tables)?;
    let causes = tables.diagnoses.as_mut();
    let causes = causes.map(|rows| diagnosis::read(&arm.name, &trials, rows));
    let sweep = (tables.steps.as_mut()).map(|rows| sweep::read(arm, &trials, rows));
    let traces = (tables.traces.as_mut()).map(|rows| traces::read(&arm.name, &trials, rows));
    Ok(ArmAnalysis {
        name: arm.name.clone(),
        trials: trials.all.len() as u64,
        failed_trials: count(|trial| trial.status == Status::Failed) as u64,
        refusals: count(|trial| trial.refused == Some(true)) as u64,
        detection,
        causes: causes.transpose()?.flatten(),
        traces: traces.transpose()?.flatten(),
        sweep: sweep.transpose()?.flatten(),
        series: all_series,
        recall_curve: recall::curve(arm, &trials, &scores, &mut tables.retrieved)?,
        judge_gaps,
        correction: tables.labels.correct(arm, &trials, &scores),
        failures: trials.failures.commonest().into_iter().take(10).collect(),
    })
}
