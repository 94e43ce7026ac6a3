//! Each metric over many run folders.

mod snapshot;
mod view;

use std::collections::BTreeSet;

use ragtrial_core::{Language, Metric, Result};
use serde::Serialize;

use crate::messages::Messages;
use snapshot::Snapshot;

#[derive(Debug, Serialize)]
pub struct Trend {
    /// As given.
    pub folders: Vec<String>,
    pub lines: Vec<Line>,
    pub changes: Vec<Change>,
    #[serde(skip)]
    words: Messages,
}

/// One metric of one arm, by one judge where it needs one.
#[derive(Debug, Serialize)]
pub struct Line {
    pub metric: Metric,
    pub judge: Option<String>,
    pub arm: String,
    /// One for each folder.
    pub points: Vec<Point>,
}

#[derive(Debug, Default, Serialize)]
pub struct Point {
    pub mean: Option<f64>,
    pub ci_low: Option<f64>,
    pub ci_high: Option<f64>,
    pub n_ok: u64,
    pub n_not_applicable: u64,
    pub n_failed: u64,
    /// Why the mean or its interval is missing.
    pub reason: Option<String>,
    /// Why it cannot be compared with the mean before it.
    pub breaks: Vec<String>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Change {
    /// An index into `folders`.
    pub folder: usize,
    pub change: String,
}

impl Trend {
    /// Left out, the language is the last folder's.
    /// Each folder comes with the name to show.
    pub fn of(
        folders: &[(String, std::path::PathBuf)],
        language: Option<Language>,
    ) -> Result<Self> {
        let snapshots = folders.iter().map(|(_, folder)| Snapshot::read(folder));
        let snapshots: Vec<_> = snapshots.collect::<Result<_>>()?;
        let last = snapshots.last().map(|snapshot| snapshot.manifest.language);
        let words = Messages::of(language.or(last).unwrap_or_default());

        let rows = snapshots.iter().flat_map(|snapshot| &snapshot.summary);
        let keys =
            rows.map(|row| Ok((row.metric.parse()?, row.judge.as_deref(), row.arm.as_str())));
        let keys: BTreeSet<(Metric, _, _)> = keys.collect::<Result<_>>()?;
        let lines: Vec<_> = (keys.into_iter())
            .map(|(metric, judge, arm)| Line::of(metric, judge, arm, &snapshots, &words))
            .collect();
        Ok(Self {
            folders: folders.iter().map(|(name, _)| name.clone()).collect(),
            changes: changes(&lines, &snapshots, &words),
            lines,
            words,
        })
    }
}

impl Line {
    fn of(
        metric: Metric,
        judge: Option<&str>,
        arm: &str,
        snapshots: &[Snapshot],
        words: &Messages,
    ) -> Self {
        let (name, mut earlier, mut points) = (metric.to_string(), None, Vec::new());
        for snapshot in snapshots {
            let mut rows = snapshot.summary.iter();
            let row =
                rows.find(|r| r.metric == name && r.arm == arm && r.judge.as_deref() == judge);
            let Some((row, facts)) = row.zip(snapshot.arm(arm)) else {
                let finished = snapshot.manifest.finished;
                let reason = words.get(if finished {
                    "trend.absent"
                } else {
                    "trend.unfinished"
                });
                points.push(Point {
                    reason: Some(reason),
                    ..Point::default()
                });
                continue;
            };
            let before = row.mean.and_then(|_| earlier.replace(facts));
            let breaks = before.map(|before| facts.breaks(before, metric, judge, words));
            points.push(Point {
                mean: row.mean,
                ci_low: row.ci_low,
                ci_high: row.ci_high,
                n_ok: row.n_ok,
                n_not_applicable: row.n_not_applicable,
                n_failed: row.n_failed,
                reason: row.reason.clone(),
                breaks: breaks.unwrap_or_default(),
            });
        }
        Self {
            metric,
            judge: judge.map(str::to_owned),
            arm: arm.to_owned(),
            points,
        }
    }
}

fn changes(lines: &[Line], snapshots: &[Snapshot], words: &Messages) -> Vec<Change> {
    let mut changes = BTreeSet::new();
    for (folder, snapshot) in snapshots.iter().enumerate() {
        let mut found: Vec<_> = lines
            .iter()
            .flat_map(|line| line.points[folder].breaks.clone())
            .collect();
        for arm in &snapshot.manifest.arms {
            let earlier = snapshots[..folder]
                .iter()
                .rev()
                .find_map(|s| s.arm(&arm.name));
            if let Some((now, earlier)) = snapshot.arm(&arm.name).zip(earlier) {
                found.extend(now.other_changes(earlier, words));
            }
        }
        found.extend((!snapshot.manifest.finished).then(|| words.get("trend.unfinished")));
        changes.extend(found.into_iter().map(|change| Change { folder, change }));
    }
    changes.into_iter().collect()
}
