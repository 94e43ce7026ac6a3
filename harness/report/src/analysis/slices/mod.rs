//! Each metric for each value of each column of the dataset.

mod survey;

use ragtrial_core::manifest::{ArmFacts, Manifest};
use ragtrial_core::{Error, Metric, Result, Status};
use ragtrial_data::folder::{Row, RunFolder, SliceRow, TrialRow};
use ragtrial_stats::Observation;
use serde::Serialize;

use super::scores::{self, Scores};
use super::trials::Trials;
use super::{Estimate, series};
use survey::Survey;
pub use survey::{Cells, Column, LeftOut, Slice};

pub const ANSWERABLE: &str = "answerable";

#[derive(Clone, Debug, Default, Serialize)]
pub struct Slices {
    pub columns: Vec<Column>,
    pub left_out: Vec<(String, LeftOut)>,
    /// Whether the dataset has so many columns that some are in neither list.
    pub overflowed: bool,
    /// By arm, column, metric and judge, then slice. A slice without trials has none.
    pub cells: Vec<Cell>,
}

/// One metric of one arm on one slice. Arm, column and slice are indexes.
#[derive(Clone, Debug, Serialize)]
pub struct Cell {
    pub arm: usize,
    pub column: usize,
    pub slice: usize,
    pub metric: Metric,
    pub judge: Option<String>,
    pub estimate: Option<Estimate>,
    pub counts: Counts,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Counts {
    /// Those with a score.
    pub questions: u64,
    pub ok: u64,
    pub not_applicable: u64,
    pub failed: u64,
}

/// Takes the arms in the manifest's order.
pub struct Slicer<'a> {
    pub slices: Slices,
    folder: &'a RunFolder,
    rows: Box<dyn Iterator<Item = Result<TrialRow>>>,
    arm: usize,
}

impl<'a> Slicer<'a> {
    pub fn survey(folder: &'a RunFolder, manifest: &Manifest) -> Result<Self> {
        // Arms that share a dataset would make each of its ids look like a repeated value.
        let is_first = |arm: &&ArmFacts| {
            let first = manifest.arms.iter().find(|a| a.dataset == arm.dataset);
            first.is_some_and(|first| first.name == arm.name)
        };
        let surveyed: Vec<_> = manifest.arms.iter().filter(is_first).collect();
        let mut survey = Survey::default();
        for row in folder.columns::<TrialRow>(&["arm", "run", "columns", ANSWERABLE])? {
            let row = row?;
            if row.run == 1 && surveyed.iter().any(|arm| arm.name == row.arm) {
                survey.add(cells(&row, folder)?);
            }
        }
        let overflowed = survey.overflowed;
        let (columns, mut left_out) = survey.finish();
        left_out.retain(|(name, _)| name != ANSWERABLE);
        Ok(Self {
            slices: Slices {
                columns,
                left_out,
                overflowed,
                cells: Vec::new(),
            },
            folder,
            rows: Box::new(folder.columns(&["columns", ANSWERABLE])?),
            arm: 0,
        })
    }

    pub fn add(&mut self, facts: &ArmFacts, trials: &Trials, scores: &Scores) -> Result<()> {
        let (arm, columns) = (self.arm, &self.slices.columns);
        self.arm += 1;
        if columns.is_empty() {
            return Ok(());
        }
        let mut by_column = vec![Vec::with_capacity(trials.all.len()); columns.len()];
        for row in self.rows.by_ref().take(trials.all.len()) {
            let cells = cells(&row?, self.folder)?;
            for (column, slice_of) in columns.iter().zip(&mut by_column) {
                slice_of.push(column.slice_of(&cells));
            }
        }
        for (column, slice_of) in by_column.iter().enumerate() {
            let keys = series::keys(facts).into_iter();
            for (metric, judge) in keys.filter(|(metric, _)| metric.is_per_trial()) {
                let values = scores.column(metric, judge);
                let measured = measure(trials, values, slice_of, columns[column].slices.len());
                let filled = (0..)
                    .zip(measured)
                    .filter(|(_, (_, n))| *n != Counts::default());
                (self.slices.cells).extend(filled.map(|(slice, (estimate, counts))| Cell {
                    arm,
                    column,
                    slice,
                    metric,
                    judge: judge.map(str::to_owned),
                    estimate,
                    counts,
                }));
            }
        }
        Ok(())
    }
}

/// The values of a trial's example. An empty cell is a missing one.
pub fn cells(row: &TrialRow, folder: &RunFolder) -> Result<Cells> {
    let mut cells = match row.columns.as_str() {
        "" | "{}" => Cells::new(),
        json => serde_json::from_str(json).map_err(|cause| {
            let cause = format!("`columns` is not a JSON object of strings: {cause}");
            Error::cannot_read(&folder.table_path(TrialRow::TABLE), cause)
        })?,
    };
    cells.retain(|_, cell| !cell.trim().is_empty());
    cells.extend((row.answerable).map(|answerable| (ANSWERABLE.into(), answerable.to_string())));
    Ok(cells)
}

fn measure(
    trials: &Trials,
    values: &scores::Column,
    slice_of: &[u8],
    slices: usize,
) -> Vec<(Option<Estimate>, Counts)> {
    let mut counts = vec![Counts::default(); slices];
    for (trial, &slice) in slice_of.iter().enumerate() {
        let counts = &mut counts[usize::from(slice)];
        match values.status(trial) {
            Status::Ok => counts.ok += 1,
            Status::NotApplicable => counts.not_applicable += 1,
            Status::Failed => counts.failed += 1,
        }
    }
    let mut questions = vec![Vec::new(); slices];
    // A question's trials share a slice, and the last one asked for belongs to the mean given.
    let latest = std::cell::Cell::new(0);
    for question in trials.question_means(|trial| {
        latest.set(trial);
        values.value(trial)
    }) {
        questions[usize::from(slice_of[latest.get()])].push(question);
    }
    let measured = questions.into_iter().zip(counts).map(|(scored, counts)| {
        let questions = scored.len() as u64;
        (
            estimate(scored),
            Counts {
                questions,
                ..counts
            },
        )
    });
    measured.collect()
}

/// Numbers the clusters afresh, so that a small slice of a large run is quick.
fn estimate(mut questions: Vec<Observation>) -> Option<Estimate> {
    questions.sort_by_key(|question| question.cluster);
    let clusters = questions.chunk_by(|a, b| a.cluster == b.cluster);
    Estimate::of_fractions(clusters.enumerate().flat_map(|(cluster, questions)| {
        questions.iter().map(move |q| Observation { cluster, ..*q })
    }))
}

impl Slice {
    /// The value, or the range in a notation that needs no words.
    pub fn text(&self) -> Option<String> {
        Some(match self {
            Self::Value(value) => value.clone(),
            Self::Range(None, Some(high)) => format!("≤ {high}"),
            Self::Range(Some(low), Some(high)) => format!("({low}, {high}]"),
            Self::Range(Some(low), None) => format!("> {low}"),
            Self::Range(None, None) => "(-∞, ∞)".into(),
            Self::Other | Self::Missing => return None,
        })
    }
}

impl Slices {
    /// Writes the slices table, which is empty when no column can be sliced.
    pub fn write(&self, manifest: &Manifest, folder: &RunFolder) -> Result<()> {
        let mut table = folder.writer()?;
        for cell in &self.cells {
            let column = &self.columns[cell.column];
            let slice = &column.slices[cell.slice];
            let interval = cell.estimate.and_then(|estimate| estimate.interval);
            let kind = match slice {
                Slice::Value(_) => "value",
                Slice::Range(..) => "range",
                Slice::Other => "other",
                Slice::Missing => "missing",
            };
            let reason = match (cell.estimate, cell.counts.ok) {
                (Some(_), _) => "too few independent questions for an interval",
                (None, 0) => "no trial was scored",
                (None, _) => "every scored question has weight 0",
            };
            table.push(SliceRow {
                arm: manifest.arms[cell.arm].name.clone(),
                judge: cell.judge.clone(),
                metric: cell.metric.to_string(),
                column_name: column.name.clone(),
                kind: kind.into(),
                value: slice.text(),
                mean: cell.estimate.map(|estimate| estimate.mean),
                ci_low: interval.map(|(low, _)| low),
                ci_high: interval.map(|(_, high)| high),
                n_ok: cell.counts.ok,
                n_not_applicable: cell.counts.not_applicable,
                n_failed: cell.counts.failed,
                n_questions: cell.counts.questions,
                reason: interval.is_none().then(|| reason.into()),
            })?;
        }
        table.finish()
    }
}
