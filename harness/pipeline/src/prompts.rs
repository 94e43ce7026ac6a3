//! The prompts of generators and retrievers.

use ragtrial_models::BuiltIn;
use ragtrial_models::Variable::{Text, Texts};

pub const PROMPTS: [&BuiltIn; 4] = [&ANSWER, &ANSWER_SHORT, &REWRITE, &COMMUNITY];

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

pub(crate) const REWRITE: BuiltIn = BuiltIn {
    name: "rewrite",
    purpose: "a model that turns questions into queries",
    text: include_str!("../prompts/rewrite.txt"),
    required: &[("question", Text)],
    optional: &[],
};

pub(crate) const COMMUNITY: BuiltIn = BuiltIn {
    name: "community",
    purpose: "a model that summarises communities",
    text: include_str!("../prompts/community.txt"),
    required: &[("passages", Texts)],
    optional: &[],
};
