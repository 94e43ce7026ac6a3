//! The generators' prompts.

use ragtrial_models::BuiltIn;
use ragtrial_models::Variable::{Text, Texts};

pub const PROMPTS: [&BuiltIn; 2] = [&ANSWER, &ANSWER_SHORT];

pub(crate) const ANSWER: BuiltIn = BuiltIn {
    name: "answer",
    purpose: "a generator that is asked to cite",
    text: include_str!("../prompts/answer.txt"),
    required: &[("question", Text), ("passages", Texts)],
    optional: &[("refusal", Text)],
};

pub(crate) const ANSWER_SHORT: BuiltIn = BuiltIn {
    name: "answer_short",
    purpose: "a generator whose citations are attached",
    text: include_str!("../prompts/answer_short.txt"),
    ..ANSWER
};
