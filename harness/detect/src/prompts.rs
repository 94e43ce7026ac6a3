//! The judges' prompts.

use ragtrial_models::BuiltIn;
use ragtrial_models::Variable::{Flag, Text};

pub const PROMPTS: [&BuiltIn; 3] = [&CLAIMS, &JUDGE, &JUDGE_YES_NO];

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

pub(crate) const CLAIMS: BuiltIn = BuiltIn {
    name: "claims",
    purpose: "a model that makes atomic claims",
    text: include_str!("../prompts/claims.txt"),
    required: &[("material", Text)],
    optional: &[],
};
