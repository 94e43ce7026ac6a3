//! The roles that a column can play, and what other tools and people call them.

use std::collections::HashSet;
use std::sync::LazyLock;

use serde_json::Value;

use super::joined;
use crate::columns::{letters, same_name};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    Id,
    Question,
    Contexts,
    ContextIds,
    Answer,
    References,
    RelevantIds,
    GoldEvidence,
    Answerable,
    Hallucinated,
    Samples,
    Group,
    Weight,
    Split,
}

pub(super) struct Names {
    pub role: Role,
    /// The first is the role's own name. Case, spaces, `_` and `-` do not count.
    pub usual: &'static [&'static str],
    /// Names that often mean something else, so they count only where no usual one is present.
    pub loose: &'static [&'static str],
}

#[rustfmt::skip]
pub(super) const NAMES: [Names; 14] = [
    Names {
        role: Role::Id,
        usual: &["id"],
        loose: &["qid", "query_id", "question_id", "example_id", "sample_id", "编号", "序号", "问题id", "问题编号"],
    },
    Names {
        role: Role::Question,
        usual: &[
            "question", "user_input", "query", "user_query", "user_question",
            "问题", "用户问题", "提问", "用户提问", "查询", "問題",
        ],
        loose: &["input", "questions", "prompt", "题目", "输入", "用户输入"],
    },
    Names {
        role: Role::Contexts,
        usual: &[
            "contexts", "context", "retrieved_contexts", "retrieved_context", "retrieval_context",
            "retrieved_contents", "retrieval_result", "retrieved_docs", "retrieved_documents",
            "retrieved_passages", "retrieved_chunks", "source_documents", "docs", "documents",
            "passages", "chunks", "ctxs",
            "上下文", "检索上下文", "检索内容", "检索结果", "检索文档", "检索片段", "召回内容",
            "召回结果", "召回文档", "召回片段", "参考文档", "参考资料", "檢索內容",
        ],
        loose: &["passage", "document", "evidence", "文档", "段落"],
    },
    Names {
        role: Role::ContextIds,
        usual: &["context_ids", "retrieved_context_ids", "retrieved_ids", "retrieved_doc_ids"],
        loose: &[],
    },
    Names {
        role: Role::Answer,
        usual: &[
            "answer", "response", "actual_output", "output", "prediction", "prediction_text",
            "pred", "predicted_answer", "generated_answer", "generated_text", "generated_texts",
            "model_answer", "model_output", "model_response", "actual_answer", "output.content",
            "回答", "答案", "回复", "模型回答", "模型答案", "模型输出", "模型回复", "系统回答",
            "生成答案", "生成回答", "实际回答", "实际答案", "实际输出",
        ],
        loose: &["completion", "generation", "输出"],
    },
    Names {
        role: Role::References,
        usual: &[
            "references", "reference", "reference_answer", "reference_answers", "ground_truth",
            "ground_truths", "ground_truth_answer", "truth", "gt_answer", "generation_gt",
            "gold_answer", "gold_answers", "golden_answer", "golden_answers", "expected_output",
            "expected_answer", "expected_response", "correct_answer",
            "标准答案", "参考答案", "正确答案", "期望答案", "预期答案", "真实答案", "期望输出",
            "標準答案", "參考答案",
        ],
        loose: &["answers", "gold", "expected"],
    },
    Names {
        role: Role::RelevantIds,
        usual: &["relevant_ids", "relevant_doc_ids", "reference_context_ids", "retrieval_gt", "相关文档id"],
        loose: &[],
    },
    Names { role: Role::GoldEvidence, usual: &["gold_evidence", "gold_quotes", "标准证据", "证据原文"], loose: &[] },
    Names { role: Role::Answerable, usual: &["answerable", "is_answerable", "可回答", "是否可回答"], loose: &[] },
    Names { role: Role::Hallucinated, usual: &["hallucinated", "is_hallucinated", "是否幻觉"], loose: &[] },
    Names { role: Role::Samples, usual: &["samples", "sampled_answers", "采样回答"], loose: &[] },
    Names { role: Role::Group, usual: &["group"], loose: &[] },
    Names { role: Role::Weight, usual: &["weight", "权重"], loose: &[] },
    Names { role: Role::Split, usual: &["split"], loose: &[] },
];

/// Objects whose fields count as columns, as in FlashRAG's `output.pred`.
const WRAPPERS: [&str; 7] = [
    "input", "inputs", "vars", "request", "output", "outputs", "response",
];

/// Objects that hold the gold answer under an answer's name, as in LangSmith's `reference.answer`.
const GOLD_WRAPPERS: [&str; 3] = ["reference", "reference_outputs", "expected_output"];

/// A tool whose files would be ambiguous, or misread, by their column names alone.
pub(super) struct Layout {
    /// The columns that give it away.
    pub signs: &'static [&'static str],
    /// For each role, the first of these columns that is present. The others get no role.
    pub roles: &'static [(Role, &'static [&'static str])],
    /// How it joins passages into one cell.
    pub passages: fn(&str) -> Option<Vec<Value>>,
}

pub(super) const LAYOUTS: [Layout; 6] = [
    // DeepEval: `context` is what ought to have been retrieved.
    Layout {
        signs: &["input", "retrieval_context"],
        roles: &[(Role::Contexts, &["retrieval_context", "context"])],
        passages: joined::by_bars,
    },
    // ALCE: `answer` is the gold answer.
    Layout {
        signs: &["question", "docs", "output"],
        roles: &[
            (Role::Answer, &["output"]),
            (Role::References, &["answers", "answer"]),
        ],
        passages: |_| None,
    },
    // Azure's RAG chat evaluator.
    Layout {
        signs: &["truth", "context"],
        roles: &[],
        passages: joined::by_source,
    },
    // LangSmith's examples: `outputs` is what ought to come out.
    Layout {
        signs: &["dataset_id", "inputs", "outputs"],
        roles: &[(
            Role::References,
            &["outputs.answer", "outputs.output", "outputs.response"],
        )],
        passages: |_| None,
    },
    // Phoenix's frames of questions and answers: `reference` is what was retrieved.
    Layout {
        signs: &["context.span_id", "input", "reference"],
        roles: &[(Role::Contexts, &["reference"])],
        passages: |_| None,
    },
    // promptfoo's JSON: a test need not have a question apart from its prompt.
    Layout {
        signs: &["prompt.raw", "vars"],
        roles: &[(
            Role::Question,
            &["vars.question", "vars.query", "vars.input", "prompt.raw"],
        )],
        passages: |_| None,
    },
];

impl Role {
    pub fn name(self) -> &'static str {
        let names = NAMES.iter().find(|names| names.role == self);
        names.map_or("", |names| names.usual[0])
    }
}

pub(super) fn is_among(names: &[&str], column: &str) -> bool {
    names.iter().any(|name| same_name(name, column))
}

pub(super) fn is_known(column: &str) -> bool {
    static KNOWN: LazyLock<HashSet<String>> = LazyLock::new(|| {
        let all = NAMES
            .iter()
            .flat_map(|names| names.usual.iter().chain(names.loose));
        all.map(|name| letters(name).collect()).collect()
    });
    KNOWN.contains(&letters(column).collect::<String>())
}

/// Whether the column's fields may have roles.
pub(super) fn is_wrapper(column: &str) -> bool {
    is_among(&WRAPPERS, column) || is_among(&GOLD_WRAPPERS, column)
}

/// How surely a column's name means the role, from 0; `None` when it does not.
pub(super) fn rank(names: &Names, column: &str) -> Option<u8> {
    let may_be_nested = !matches!(
        names.role,
        Role::Id | Role::Group | Role::Weight | Role::Split
    );
    let field = column
        .split_once('.')
        .filter(|(wrapper, _)| may_be_nested && is_among(&WRAPPERS, wrapper));
    let is_gold = |(wrapper, field)| {
        is_among(&GOLD_WRAPPERS, wrapper) && is_among(&["answer", "output", "response"], field)
    };
    match field.map(|(_, field)| field) {
        _ if is_among(names.usual, column) => Some(0),
        _ if names.role == Role::References && column.split_once('.').is_some_and(is_gold) => {
            Some(0)
        }
        // Chains repeat the question in their output.
        Some(field) if is_among(names.usual, field) => Some(match names.role {
            Role::Question => 1 + u8::from(column.to_lowercase().starts_with("output")),
            _ => 0,
        }),
        // A column called `prompt` usually holds the passages as well.
        field if is_among(names.loose, field.unwrap_or(column)) => {
            Some(3 + u8::from(same_name(column, "prompt")))
        }
        _ => None,
    }
}
