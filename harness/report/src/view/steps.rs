//! What each arm's methods did on the way to its answers.

use serde::Serialize;

use crate::analysis::Analysis;
use crate::messages::Messages;

#[derive(Serialize)]
pub struct Line {
    arm: usize,
    method: String,
    action: String,
    steps: u64,
    trials: String,
}

pub fn steps(analysis: &Analysis, words: &Messages) -> Vec<Line> {
    let lines = analysis.steps.iter().filter_map(|count| {
        let arm = analysis.arms.iter().position(|arm| arm.name == count.arm)?;
        let action = words.find(&format!("steps.action.{}", count.action));
        let all = analysis.arms[arm].trials;
        Some(Line {
            arm,
            method: count.method.clone(),
            action: action.unwrap_or(&count.action).to_owned(),
            steps: count.steps,
            trials: words.fill("steps.share", &[("n", &count.trials), ("all", &all)]),
        })
    });
    lines.collect()
}
