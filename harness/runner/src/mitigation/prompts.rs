//! The mitigations' prompts.

use ragtrial_models::BuiltIn;
use ragtrial_models::Variable::{Text, Texts};

pub const PROMPTS: [&BuiltIn; 5] = [&GRADE, &NEXT_QUERY, &NEEDS_PASSAGES, &REVISE, &CONTINUE];

pub const GRADE: BuiltIn = BuiltIn {
    name: "grade_passage",
    purpose: "a language model that grades passages",
    text: include_str!("../../prompts/grade_passage.txt"),
    required: &[("question", Text), ("passage", Text)],
    optional: &[],
};

pub const NEXT_QUERY: BuiltIn = BuiltIn {
    name: "next_query",
    purpose: "a language model that writes the next query",
    text: include_str!("../../prompts/next_query.txt"),
    required: &[("question", Text)],
    optional: &[("passages", Texts), ("tried", Texts)],
};

pub const NEEDS_PASSAGES: BuiltIn = BuiltIn {
    name: "needs_passages",
    purpose: "a language model that decides whether to search",
    text: include_str!("../../prompts/needs_passages.txt"),
    required: &[("question", Text)],
    optional: &[],
};

pub const REVISE: BuiltIn = BuiltIn {
    name: "revise_draft",
    purpose: "a generator that revises its draft",
    text: include_str!("../../prompts/revise_draft.txt"),
    required: &[("claims", Texts)],
    optional: &[("draft", Text)],
};

pub const CONTINUE: BuiltIn = BuiltIn {
    name: "continue_draft",
    purpose: "a generator that continues its draft",
    text: include_str!("../../prompts/continue_draft.txt"),
    required: &[("beginning", Text)],
    optional: &[],
};
