use ragtrial_core::Reason::{AnswerabilityUnknown, Answerable, Unanswerable};
use ragtrial_core::Score::{self, NotApplicable};
use ragtrial_core::{Example, Observed, Trial};
use ragtrial_metrics::Setting;

use crate::{answered, scored};

const METRICS: [&str; 3] = ["answer_rate", "refusal_recall", "over_refusal"];

#[test]
fn recall_counts_unanswerable_questions_and_over_refusal_answerable_ones() {
    let (yes, no) = (|| Score::Ok(1.0), || Score::Ok(0.0));
    let unknown = || NotApplicable(AnswerabilityUnknown);
    let rows = [
        (
            "无法回答",
            Some(false),
            [no(), yes(), NotApplicable(Unanswerable)],
        ),
        (
            "1987",
            Some(false),
            [yes(), no(), NotApplicable(Unanswerable)],
        ),
        ("", Some(true), [no(), NotApplicable(Answerable), yes()]),
        ("No.", Some(true), [yes(), NotApplicable(Answerable), no()]),
        ("I don't know.", None, [no(), unknown(), unknown()]),
    ];
    for (answer, answerable, expected) in rows {
        let trial = answered(
            Example {
                answerable,
                ..Example::default()
            },
            answer,
        );
        let scores = METRICS.map(|metric| scored(metric, &trial, Setting::default()));
        assert_eq!(scores, expected, "{answer}");
    }
}

#[test]
fn a_failed_call_is_not_a_refusal() {
    let trial = Trial {
        answer: Observed::Failed("timeout".into()),
        ..Trial::default()
    };
    for metric in METRICS {
        assert_eq!(
            scored(metric, &trial, Setting::default()),
            Score::Failed("timeout".into())
        );
    }
}
