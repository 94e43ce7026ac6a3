//! Writes the trials of run folders as one dataset.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use ragtrial_data::folder::{RetrievedRow, RunFolder, TrialRow};
use serde_json::json;

use super::deal::Rows;
use crate::Error;

/// The examples are numbered from 1, through both folders.
pub fn export(folders: [&RunFolder; 2], path: &Path) -> Result<(), Error> {
    let unwritable = |cause| Error::cannot_write(path, cause);
    let mut file = BufWriter::new(File::create(path).map_err(unwritable)?);
    let mut id = 0_u64;
    for folder in folders {
        let mut passages = Rows::<RetrievedRow>::open(folder)?;
        let (mut answered, mut grounded) = (false, false);
        let retrieves = folder.rows::<RetrievedRow>()?.next().is_some();
        for trial in folder.rows::<TrialRow>()? {
            let trial = trial?;
            let its = passages.take(|p| (&p.arm, p.run, &p.example_id) == key(&trial))?;
            answered |= trial.answer.is_some();
            grounded |= its.iter().any(|passage| !passage.text.is_empty());
            let contexts = its
                .iter()
                .map(|p| json!({"id": p.passage_id, "text": p.text}));
            id += 1;
            let example = json!({
                "id": id.to_string(),
                "question": trial.question,
                "contexts": retrieves.then(|| contexts.collect::<Vec<_>>()),
                "answer": trial.answer,
            });
            writeln!(file, "{example}").map_err(unwritable)?;
        }
        if !(answered && grounded) {
            let message = format!(
                "{} has no answers with passages to judge",
                folder.path().display()
            );
            return Err(Error::input(message).with_help("leave out --judge"));
        }
    }
    file.flush().map_err(unwritable)
}

pub fn key(trial: &TrialRow) -> (&String, u32, &String) {
    (&trial.arm, trial.run, &trial.example_id)
}
