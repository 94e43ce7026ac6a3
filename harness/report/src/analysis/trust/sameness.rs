//! Which trials showed their judges the same answer and the same passages.

use std::hash::{DefaultHasher, Hash, Hasher};

use ragtrial_core::Result;
use ragtrial_core::manifest::{ArmFacts, JudgeFacts};
use ragtrial_data::folder::{RetrievedRow, RunFolder, TrialRow};

use crate::analysis::stream::Stream;
use crate::analysis::trials::Trials;

/// A judge without a model, or with one in this process, is asked once for all runs.
pub fn is_asked_anew(judge: &JudgeFacts) -> bool {
    judge.models.iter().any(|model| model.endpoint.is_some())
}

pub struct Sameness {
    answers: Stream<TrialRow>,
    passages: Stream<RetrievedRow>,
}

impl Sameness {
    /// `None` when no judge was asked twice, which spares reading the texts.
    pub fn open(folder: &RunFolder, arms: &[ArmFacts]) -> Result<Option<Self>> {
        let repeats = |arm: &ArmFacts| arm.runs > 1 && arm.judges.iter().any(is_asked_anew);
        if !arms.iter().any(repeats) {
            return Ok(None);
        }
        let passages = ["passage_id", "text"];
        Ok(Some(Self {
            answers: Stream::open(folder, &["answer"], |row: &TrialRow| &row.arm)?,
            passages: Stream::open(folder, &passages, |row: &RetrievedRow| &row.arm)?,
        }))
    }

    /// A hash for each of the next arm's trials.
    pub fn read(&mut self, arm: &ArmFacts, trials: &Trials) -> Result<Vec<u64>> {
        let mut hashes = Vec::new();
        while let Some(row) = self.answers.next_of(&arm.name)? {
            hashes.push(hash(row.answer));
        }
        let mut trial = 0;
        while let Some(row) = self.passages.next_of(&arm.name)? {
            trial = trials.find(trial, &row.example_id, row.run, &self.passages)?;
            hashes[trial] = hash((hashes[trial], row.passage_id, row.text));
        }
        Ok(hashes)
    }
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
