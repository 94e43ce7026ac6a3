//! `refusal:` and `after_answer:`, on examples that are worked out by hand.

mod after_answer;
mod refusal;

use ragtrial_data::folder::{StepRow, TrialRow};

use crate::fixture::Sandbox;

fn answers(sandbox: &Sandbox) -> Vec<String> {
    let rows = sandbox.rows::<TrialRow>("out").into_iter();
    rows.map(|row| row.answer.unwrap_or_default()).collect()
}

fn steps(sandbox: &Sandbox, action: &str) -> Vec<StepRow> {
    let rows = sandbox.rows::<StepRow>("out").into_iter();
    rows.filter(|row| row.action == action).collect()
}

fn assert_says(text: &str, phrases: &[&str]) {
    let text = Vec::from_iter(text.split_whitespace()).join(" ");
    for phrase in phrases {
        assert!(text.contains(phrase), "{phrase}\n{text}");
    }
}
