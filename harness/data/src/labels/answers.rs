//! Each trial as a labeller sees it.

use std::iter::Peekable;

use ragtrial_core::Result;
use ragtrial_core::hash::Hasher;

use super::{ID_DIGITS, ID_PREFIX};
use crate::folder::{RetrievedRow, RunFolder, TrialRow};

#[derive(Clone, Debug)]
pub struct Answer {
    /// With only its arm, run, example id, question and answer.
    pub trial: TrialRow,
    pub passages: Vec<String>,
}

impl Answer {
    /// What a label is tied to. `None` for a trial without an answer.
    pub fn id(&self) -> Option<String> {
        let mut hasher = Hasher::default();
        hasher.field(&self.trial.question);
        hasher.field(self.trial.answer.as_ref()?);
        self.passages.iter().for_each(|text| hasher.field(text));
        Some(format!("{ID_PREFIX}{}", &hasher.hex()[..ID_DIGITS]))
    }

    pub(super) fn text(&self) -> &str {
        self.trial.answer.as_deref().unwrap_or_default()
    }

    pub(super) fn is(&self, arm: &str, run: u32, example_id: &str) -> bool {
        let trial = &self.trial;
        trial.run == run && trial.example_id == example_id && trial.arm == arm
    }
}

/// One for each row of the trials table, in its order.
pub fn answers(folder: &RunFolder) -> Result<impl Iterator<Item = Result<Answer>> + use<>> {
    let trials = folder.columns(&["arm", "run", "example_id", "question", "answer"])?;
    let passages = folder.columns::<RetrievedRow>(&["arm", "run", "example_id", "text"])?;
    let mut passages = passages.peekable();
    Ok(trials.map(move |trial| {
        let mut answer = Answer {
            trial: trial?,
            passages: Vec::new(),
        };
        let own = take(&mut passages, |row| {
            answer.is(&row.arm, row.run, &row.example_id)
        })?;
        answer.passages = own.into_iter().map(|row| row.text).collect();
        Ok(answer)
    }))
}

/// The next rows of a table, as long as they are a trial's own. All tables share one order.
pub(super) fn take<R>(
    rows: &mut Peekable<impl Iterator<Item = Result<R>>>,
    own: impl Fn(&R) -> bool,
) -> Result<Vec<R>> {
    std::iter::from_fn(|| rows.next_if(|row| row.as_ref().map_or(true, &own))).collect()
}
