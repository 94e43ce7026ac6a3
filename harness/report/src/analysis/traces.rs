//! Where the agents' traces first go wrong.

use std::collections::HashSet;

use ragtrial_core::manifest::{ArmFacts, Manifest};
use ragtrial_core::spec::TracesSpec;
use ragtrial_core::{Result, StepKind};
use ragtrial_data::folder::{Row, RunFolder, TraceRow};
use serde::Serialize;

use super::Estimate;
use super::measure::{Measure, Why};
use super::stream::Stream;
use super::trials::Trials;

/// The table has the rest.
const MOST_LISTED: usize = 10;

#[derive(Clone, Debug, Serialize)]
pub struct Traces {
    pub judged: u64,
    pub wrong: u64,
    /// Each kind of first wrong step that was found, its count, and its share of judged traces.
    pub kinds: Vec<(&'static str, u64, Measure)>,
    /// How often a step drawn at random is the labelled one. `None` without labels.
    pub random_step: Option<Measure>,
    pub unrecorded: u64,
    pub first_wrong_steps: Vec<Listed>,
    pub unrecorded_calls: Vec<Listed>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Listed {
    pub example_id: String,
    pub step: u32,
    pub agent: String,
    /// The kind of a wrong step, or the tool of a call.
    pub what: String,
    /// The evidence, or the arguments.
    pub detail: String,
}

/// What is kept of a judged trace.
#[derive(Clone, Default)]
struct Kept {
    kind: Option<String>,
    steps: HashSet<u32>,
    is_labelled: bool,
}

/// `None` where no arm judged traces.
pub fn open(folder: &RunFolder, manifest: &Manifest) -> Result<Option<Stream<TraceRow>>> {
    let has = |arm: &ArmFacts| arm.measures.iter().any(|m| m.name == TracesSpec::MEASURE);
    let columns = [
        "step",
        "agent",
        "target",
        "text",
        "unrecorded",
        "evidence",
        "kind",
        "first_wrong",
        "labelled_wrong",
    ];
    (manifest.arms.iter().any(has) && folder.table_path(TraceRow::TABLE).exists())
        .then(|| Stream::open(folder, &columns, |row: &TraceRow| &row.arm))
        .transpose()
}

/// `None` for an arm without a judged trace.
pub fn read(arm: &str, trials: &Trials, rows: &mut Stream<TraceRow>) -> Result<Option<Traces>> {
    let (mut kept, mut at) = (vec![None::<Kept>; trials.all.len()], 0);
    let (mut first_wrong_steps, mut unrecorded_calls, mut unrecorded) = (Vec::new(), Vec::new(), 0);
    while let Some(row) = rows.next_of(arm)? {
        at = trials.find(at, &row.example_id, row.run, rows)?;
        let Some(is_first_wrong) = row.first_wrong else {
            continue;
        };
        let list = |list: &mut Vec<Listed>, what: &Option<String>, detail: &str| {
            list.extend((list.len() < MOST_LISTED).then(|| Listed {
                example_id: row.example_id.clone(),
                step: row.step,
                agent: row.agent.clone(),
                what: what.clone().unwrap_or_default(),
                detail: detail.to_owned(),
            }));
        };
        let trace = kept[at].get_or_insert_default();
        trace.is_labelled = row.labelled_wrong.is_some();
        trace.steps.extend(trace.is_labelled.then_some(row.step));
        if is_first_wrong {
            trace.kind.clone_from(&row.kind);
            list(
                &mut first_wrong_steps,
                &row.kind,
                row.evidence.first().map_or("", |e| e),
            );
        }
        if row.unrecorded {
            unrecorded += 1;
            list(&mut unrecorded_calls, &row.target, &row.text);
        }
    }
    let mean = |value: &dyn Fn(&Kept) -> Option<f64>| {
        Estimate::of_fractions(trials.question_means(|trial| value(kept[trial].as_ref()?)))
    };
    let count = |is: &dyn Fn(&Kept) -> bool| kept.iter().flatten().filter(|t| is(t)).count() as u64;
    let kinds = StepKind::ALL.map(StepKind::as_str).map(|kind| {
        let is_own = |trace: &Kept| trace.kind.as_deref() == Some(kind);
        let share = mean(&|trace| Some(f64::from(is_own(trace))));
        (kind, count(&is_own), Measure::of(share, Why::NothingScored))
    });
    let by_chance = mean(&|trace| trace.is_labelled.then(|| 1.0 / trace.steps.len() as f64));
    let judged = count(&|_| true);
    Ok((judged > 0).then(|| Traces {
        judged,
        wrong: count(&|trace| trace.kind.is_some()),
        kinds: kinds.into_iter().filter(|(_, n, _)| *n > 0).collect(),
        random_step: by_chance.map(|_| Measure::of(by_chance, Why::NoLabels)),
        unrecorded,
        first_wrong_steps,
        unrecorded_calls,
    }))
}
