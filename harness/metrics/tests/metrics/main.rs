//! Scores against reference implementations, and against values worked by hand.

mod answers;
mod evidence;
mod judged;
mod named;
mod refusals;
mod retrieval;

use std::sync::Arc;

use ragtrial_core::{Answer, Example, Hit, Observed, Passage, Score, Trial, text};
use ragtrial_metrics::{Setting, score};

fn hits<'a>(ids: impl IntoIterator<Item = &'a str>) -> Observed<Vec<Hit>> {
    let hit = |id| Hit {
        passage: Arc::new(Passage::new(id, "")),
        score: None,
    };
    Observed::Done(ids.into_iter().map(hit).collect())
}

/// A trial with two passages and the given answer.
fn answered(example: Example, answer: &str) -> Trial {
    let ids = ["doc_a", "doc_b"];
    Trial {
        claims: text::claims(answer, &example.question, &ids),
        example: Arc::new(example),
        hits: hits(ids),
        answer: Observed::Done(Answer {
            text: answer.into(),
            refused: text::is_refusal(answer),
            generated: false,
        }),
        ..Trial::default()
    }
}

/// The score of `metric`, named as in a spec, under the trial's first judge.
fn scored(metric: &str, trial: &Trial, setting: Setting) -> Score {
    score(
        metric.parse().unwrap(),
        trial,
        trial.judgements.first(),
        &setting,
    )
    .unwrap()
}

#[track_caller]
fn assert_close(score: Score, expected: f64, case: &str) {
    let is_close = score
        .value()
        .is_some_and(|value| (value - expected).abs() < 1e-9);
    assert!(is_close, "{case}: {score:?}, not {expected}");
}
