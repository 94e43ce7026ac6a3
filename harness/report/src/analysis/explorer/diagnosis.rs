//! A bad answer's cause as the explorer's script reads it.

use ragtrial_data::folder::DiagnosisRow;
use serde::Serialize;

use super::entry::{SHORT, Text};
use crate::stored::Stored;

#[derive(Clone, Debug, Serialize)]
pub struct Diagnosis {
    symptom: String,
    cause: String,
    confirmed: Option<bool>,
    evidence: Vec<String>,
    /// Each replay's name, its answer, and how that answer fared.
    replays: Vec<(&'static str, Text, Option<String>)>,
    failures: Vec<Text>,
}

impl Diagnosis {
    /// `None` unless the answer is bad.
    pub fn of(row: DiagnosisRow) -> Option<Self> {
        let other = (row.answer_with_other_retriever, row.with_other_retriever);
        let replays = [
            ("gold", (row.answer_with_gold, row.with_gold)),
            ("other", other),
            ("bare", (row.answer_without_context, None)),
        ];
        let short = |text| Text::of(text, SHORT);
        Some(Self {
            symptom: row.symptom?,
            cause: row.cause?,
            confirmed: row.confirmed,
            evidence: row.evidence,
            replays: (replays.into_iter())
                .filter_map(|(name, (answer, outcome))| Some((name, short(answer?), outcome)))
                .collect(),
            failures: row.replay_failures.into_iter().map(short).collect(),
        })
    }

    pub fn translate(&mut self, stored: &Stored) {
        for sentence in &mut self.evidence {
            *sentence = stored.translate("diagnosis", sentence);
        }
    }
}
