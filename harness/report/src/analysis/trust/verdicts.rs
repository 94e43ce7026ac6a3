//! One arm's claims table, as a byte for each claim and judge.

use ragtrial_core::manifest::ArmFacts;
use ragtrial_core::{Result, VerdictKind};
use ragtrial_data::folder::ClaimRow;

use crate::analysis::stream::Stream;
use crate::analysis::trials::Trials;

pub struct Verdicts {
    judges: usize,
    /// Whether each judge found the claim supported, claim after claim.
    cells: Vec<Option<bool>>,
    /// Where each trial's cells start, and where the last one's end.
    starts: Vec<usize>,
}

impl Verdicts {
    pub fn read(arm: &ArmFacts, trials: &Trials, rows: &mut Stream<ClaimRow>) -> Result<Self> {
        let judges = arm.judges.len().max(1);
        let (mut cells, mut starts) = (Vec::new(), vec![0]);
        // The current trial's claims, in the order of their cells.
        let mut claims: Vec<u32> = Vec::new();
        let mut trial = 0;
        while let Some(row) = rows.next_of(&arm.name)? {
            trial = trials.find(trial, &row.example_id, row.run, rows)?;
            if starts.len() <= trial {
                starts.resize(trial + 1, cells.len());
                claims.clear();
            }
            let Some(judge) = arm.judges.iter().position(|judge| judge.name == row.judge) else {
                continue;
            };
            let known = claims.iter().position(|&index| index == row.claim_index);
            let claim = known.unwrap_or_else(|| {
                claims.push(row.claim_index);
                cells.resize(cells.len() + judges, None);
                claims.len() - 1
            });
            cells[starts[trial] + claim * judges + judge] =
                (row.verdict).map(|verdict| verdict == VerdictKind::Supported.as_str());
        }
        starts.resize(trials.all.len() + 1, cells.len());
        Ok(Self {
            judges,
            cells,
            starts,
        })
    }

    /// For each of a trial's claims, the verdicts in the arm's order of judges.
    pub fn of(&self, trial: usize) -> impl Iterator<Item = &[Option<bool>]> {
        self.cells[self.starts[trial]..self.starts[trial + 1]].chunks(self.judges)
    }
}
