//! How often each method did each thing, by arm.

use ragtrial_core::Result;
use ragtrial_data::folder::{Row, RunFolder, StepRow};
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct StepCount {
    pub arm: String,
    pub method: String,
    pub action: String,
    pub steps: u64,
    /// The trials in which it happened at least once.
    pub trials: u64,
}

/// By arm, then method and action. A folder of an earlier release has no steps.
pub fn read(folder: &RunFolder) -> Result<Vec<StepCount>> {
    match folder.table_path(StepRow::TABLE).exists() {
        true => count(folder.columns(&["arm", "run", "example_id", "method", "action"])?),
        false => Ok(Vec::new()),
    }
}

fn count(rows: impl Iterator<Item = Result<StepRow>>) -> Result<Vec<StepCount>> {
    // Each with the last trial that it counted. A trial's rows lie together.
    let mut counts: Vec<(StepCount, Option<(u32, String)>)> = Vec::new();
    for row in rows {
        let row = row?;
        let wanted = (&row.arm, &row.method, &row.action);
        let found = (counts.iter()).rposition(|(c, _)| (&c.arm, &c.method, &c.action) == wanted);
        let at = found.unwrap_or(counts.len());
        if found.is_none() {
            let count = StepCount {
                arm: row.arm,
                method: row.method,
                action: row.action,
                steps: 0,
                trials: 0,
            };
            counts.push((count, None));
        }
        let ((count, last), trial) = (&mut counts[at], Some((row.run, row.example_id)));
        count.steps += 1;
        count.trials += u64::from(*last != trial);
        *last = trial;
    }
    let mut counts = Vec::from_iter(counts.into_iter().map(|(count, _)| count));
    for of_arm in counts.chunk_by_mut(|a, b| a.arm == b.arm) {
        of_arm.sort_by(|a, b| (&a.method, &a.action).cmp(&(&b.method, &b.action)));
    }
    Ok(counts)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trial_counts_once_however_often_it_took_a_step() {
        let rows = [
            ("a", 1, "kept"),
            ("a", 1, "dropped"),
            ("a", 1, "kept"),
            ("a", 2, "kept"),
            ("b", 2, "kept"),
        ];
        let rows = rows.into_iter().map(|(arm, run, action)| {
            Ok(StepRow {
                arm: arm.into(),
                run,
                action: action.into(),
                ..StepRow::default()
            })
        });
        let counts = count(rows).unwrap();
        let counts = Vec::from_iter(counts.iter().map(|c| (&*c.action, c.steps, c.trials)));
        assert_eq!(counts, [("dropped", 1, 1), ("kept", 3, 2), ("kept", 1, 1)]);
    }
}
