//! The judges' prompts.

use ragtrial_models::BuiltIn;
use ragtrial_models::Variable::{Flag, Text, Texts};

pub const PROMPTS: [&BuiltIn; 8] = [
    &CLAIMS,
    &JUDGE,
    &JUDGE_YES_NO,
    &JUDGE_TOKENS,
    &SELFCHECK,
    &RUBRIC,
    &QUESTIONS,
    &CORRECT_ANSWER,
];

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

pub(crate) const SELFCHECK: BuiltIn = BuiltIn {
    name: "selfcheck",
    purpose: "a language model that compares samples",
    text: include_str!("../prompts/selfcheck.txt"),
    required: &[("sample", Text), ("sentence", Text)],
    optional: &[],
};

pub(crate) const JUDGE_TOKENS: BuiltIn = BuiltIn {
    name: "judge_tokens",
    purpose: "a local token classifier as a judge",
    text: include_str!("../prompts/judge_tokens.txt"),
    required: &[("passages", Texts)],
    optional: &[("question", Text)],
};

pub(crate) const CORRECT_ANSWER: BuiltIn = BuiltIn {
    name: "correct_answer",
    purpose: "a language model that corrects an answer",
    text: include_str!("../prompts/correct_answer.txt"),
    required: &[("material", Text)],
    optional: &[("refusal", Text)],
};

pub(crate) const RUBRIC: BuiltIn = BuiltIn {
    name: "rubric",
    purpose: "a model that grades by a rubric",
    text: include_str!("../prompts/rubric.txt"),
    required: &[("criterion", Text), ("levels", Texts), ("material", Text)],
    optional: &[("structured", Flag)],
};

pub(crate) const QUESTIONS: BuiltIn = BuiltIn {
    name: "answer_relevancy",
    purpose: "a model that writes questions for an answer",
    text: include_str!("../prompts/answer_relevancy.txt"),
    required: &[("material", Text)],
    optional: &[],
};
