//! Puts the shards' rows in the order in which one process would have written them.

use ragtrial_core::{Error, Result};
use ragtrial_data::folder::{
    CallRow, ClaimRow, DetectionRow, DiagnosisRow, RetrievedRow, Row, RunFolder, ScoreRow, SpanRow,
    StepRow, TraceRow, TrialRow,
};

use super::family::{Family, Member};

/// One example of one arm, and the index of the shard that tried it.
struct Turn<'a> {
    shard: usize,
    arm: &'a str,
    example: String,
}

pub fn interleave(family: &Family, out: &RunFolder) -> Result<()> {
    let order = order(&family.members)?;
    macro_rules! tables {
        ($($row:ident),*) => {$(
            table::<$row>(&family.members, &order, out, |row| (&row.arm, &row.example_id))?;
        )*};
    }
    tables!(TrialRow, RetrievedRow, ClaimRow, DetectionRow, SpanRow);
    tables!(StepRow, DiagnosisRow, TraceRow, ScoreRow, CallRow);
    Ok(())
}

/// Also finds a shard that lacks a trial.
fn order(members: &[Member]) -> Result<Vec<Turn<'_>>> {
    let trials = |member: &Member| member.folder.columns::<TrialRow>(&["arm", "example_id"]);
    let mut trials = members.iter().map(trials).collect::<Result<Vec<_>>>()?;
    let mut order = Vec::new();
    for arm in &members[0].manifest.arms {
        for shard in (0..members.len())
            .cycle()
            .take(arm.dataset.examples as usize)
        {
            let runs = trials[shard].by_ref().take(arm.runs as usize);
            let mut runs = runs.collect::<Result<Vec<_>>>()?;
            let is_whole = runs.len() == arm.runs as usize;
            let last = runs.pop().filter(|last| is_whole && last.arm == arm.name);
            let example = last
                .ok_or_else(|| damaged(&members[shard], TrialRow::TABLE))?
                .example_id;
            let arm = &arm.name;
            order.push(Turn {
                shard,
                arm,
                example,
            });
        }
    }
    Ok(order)
}

fn table<R: Row>(
    members: &[Member],
    order: &[Turn],
    out: &RunFolder,
    owner: fn(&R) -> (&str, &str),
) -> Result<()> {
    let rows = |member: &Member| member.folder.rows::<R>().map(Iterator::peekable);
    let mut rows = members.iter().map(rows).collect::<Result<Vec<_>>>()?;
    let mut table = out.writer()?;
    for turn in order {
        let is_due = |row: &Result<R>| {
            (row.as_ref().ok()).is_none_or(|row| owner(row) == (turn.arm, &turn.example))
        };
        while let Some(row) = rows[turn.shard].next_if(is_due) {
            table.push(row?)?;
        }
    }
    match rows.iter_mut().position(|rest| rest.next().is_some()) {
        Some(shard) => Err(damaged(&members[shard], R::TABLE)),
        None => table.finish(),
    }
}

fn damaged(member: &Member, table: &str) -> Error {
    let cause = format!("its rows are not those of shard {}", member.facts.shard);
    Error::cannot_read(&member.folder.table_path(table), cause)
        .with_help("run that shard again; answered calls are not repeated")
}
