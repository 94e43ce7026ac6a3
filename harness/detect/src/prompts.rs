//! The judges' prompts.

use ragtrial_models::BuiltIn;
use ragtrial_models::Variable::{Flag, Text};

pub const PROMPTS: [&BuiltIn; 2] = [&JUDGE, &JUDGE_YES_NO];

pub(crate) const JUDGE: BuiltIn = BuiltIn {
    name: "judge",
    purpose: "a judge behind an endpoint",
    text: include_str!("../prompts/judge.txt"),
    required: &[("material", Text)],
    optional: &[("restricted", Flag)],
};

pub(crate) const JUDGE_YES_NO: BuiltIn = BuiltIn {
    name: "judge_yes_no",
    purpose: "a local language model as a judge",
    text: include_str!("../prompts/judge_yes_no.txt"),
    required: &[("evidence", Text), ("claim", Text)],
    optional: &[],
};
