//! Why trials failed.

use serde::Serialize;

use crate::analysis::Analysis;
use crate::messages::Messages;
use crate::text::headed;
use crate::wording;

#[derive(Serialize)]
pub struct Failure {
    arm: usize,
    trials: u64,
    cause: String,
    detail: Option<String>,
}

pub fn failures(analysis: &Analysis, words: &Messages) -> Vec<Failure> {
    let arms = analysis.arms.iter().enumerate();
    let failures = arms.flat_map(|(arm, found)| {
        let causes = wording::failures(found, usize::MAX, words).into_iter();
        causes.map(move |(cause, trials)| {
            let (cause, detail) = headed(&cause);
            Failure {
                arm,
                trials,
                cause: cause.to_owned(),
                detail: detail.map(str::to_owned),
            }
        })
    });
    failures.collect()
}
