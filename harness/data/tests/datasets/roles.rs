//! Which column is taken for what.

use ragtrial_core::spec::DatasetSpec;
use ragtrial_data::Dataset;
use serde_json::{Value, json};

use crate::{assert_refused, read, saved};

fn mapped(mut spec: DatasetSpec, columns: &[(&str, &str)]) -> DatasetSpec {
    spec.columns = columns
        .iter()
        .map(|&(role, column)| (role.into(), column.into()))
        .collect();
    spec
}

fn passages(name: &str, content: &str) -> Vec<(String, String)> {
    let contexts = read(&saved(name, content).1).remove(0).contexts.unwrap();
    contexts
        .iter()
        .map(|passage| (passage.id.clone(), passage.text.clone()))
        .collect()
}

fn pairs(pairs: &[(&str, &str)]) -> Vec<(String, String)> {
    pairs
        .iter()
        .map(|&(id, text)| (id.into(), text.into()))
        .collect()
}

#[test]
fn other_tools_columns_get_their_roles() {
    for row in [
        json!({"question": "Q", "contexts": ["C"], "answer": "A", "ground_truths": ["R"]}),
        json!({"user_input": "Q", "retrieved_contexts": ["C"], "reference_contexts": ["x"], "response": "A", "reference": "R"}),
        json!({"input": "Q", "retrievalContext": ["C"], "context": ["x"], "actualOutput": "A", "expectedOutput": "R"}),
        json!({"input": "Q", "retrieval_context": null, "context": ["C"], "actual_output": "A", "expected_output": "R"}),
        json!({"results": [{"query": "Q", "retrieved_context": [{"doc_id": 1, "text": "C"}], "response": "A", "gt_answer": "R"}]}),
        json!({"question": "Q", "golden_answers": ["R"], "output": {"retrieval_result": [{"contents": "C"}], "prompt": "x", "pred": "A"}}),
        json!({"args": {"seed": 1}, "data": [{"question": "Q", "docs": [{"text": "C"}], "output": "A", "answer": "R"}]}),
        json!({"inputs": {"question": "Q"}, "outputs": {"question": "Q", "documents": [{"page_content": "C"}], "answer": "A"}, "reference_outputs": {"answer": "R"}}),
        json!({"id": "run", "results": {"prompts": [{"id": "p"}], "results": [{"prompt": {"raw": "x"}, "vars": {"query": "Q", "context": "C", "expected": "R"}, "response": {"output": "A"}}]}}),
        json!({"inputs.question": "Q", "outputs.contexts": ["C"], "outputs.output": "A", "reference.output": "R"}),
        json!({"input": {"query": "Q", "docs": ["C"]}, "output": {"role": "assistant", "content": "A"}, "expectedOutput": {"answer": "R"}}),
        json!({"question": "Q", "golden_answers": "['R']", "output": "{'retrieval_result': [{'contents': 'C'}], 'pred': 'A'}"}),
        json!({"question": "Q", "docs": [{"document.id": 1, "document.content": "C"}], "response": "A", "reference": {"text": ["R"]}}),
        json!({"问题": "Q", "检索内容": "C", "模型回答": "A", "标准答案": "R"}),
    ] {
        let example = read(&saved("a.json", row.to_string()).1).remove(0);
        let found = json!([
            example.question,
            example.contexts,
            example.answer,
            example.references
        ]);
        assert_eq!(
            found,
            json!(["Q", [{"id": "1", "text": "C"}], "A", ["R"]]),
            "{row}"
        );
    }
}

#[test]
fn two_candidates_for_a_role_are_refused_until_one_is_chosen() {
    let (_folder, spec) = saved("a.csv", "question,answer,Model Output\nQ,R,A\n");
    assert_refused(
        &spec,
        "--column answer=answer or --column 'answer=Model Output'",
    );
    let spec = mapped(spec, &[("references", "answer")]);
    assert_eq!(read(&spec)[0].answer.as_deref(), Some("A"));
    let columns = Dataset::open(&spec, 1).unwrap().facts().columns.clone();
    assert_eq!(
        json!(columns),
        json!({"question": "question", "answer": "Model Output", "references": "answer"})
    );
}

#[test]
fn a_column_that_first_appears_in_a_late_row_still_has_its_role() {
    let rows = "{\"question\": \"Q\"}\n".repeat(1500) + r#"{"Question": "Q", "response": "A"}"#;
    assert_eq!(
        read(&saved("a.jsonl", rows).1)[1500].answer.as_deref(),
        Some("A")
    );
}

#[test]
fn a_mapping_reaches_nested_fields_and_can_leave_a_role_empty() {
    let row = json!({"id": 9, "ask": {"text": "Q", "topic": "sky"}, "raw": r#"{"choices": [{"text": "A"}]}"#});
    let (_folder, spec) = saved("a.jsonl", row.to_string());
    let columns = [
        ("question", "ask.text"),
        ("answer", "raw.choices.0.text"),
        ("id", ""),
    ];
    let example = read(&mapped(spec, &columns)).remove(0);
    assert_eq!(
        [example.id, example.question, example.answer.unwrap()],
        ["1", "Q", "A"]
    );
    assert_eq!(example.columns["ask.topic"], "sky");
}

#[test]
fn a_wrong_role_or_column_gets_the_likely_one() {
    let (_folder, spec) = saved("a.csv", "question,antwort\nQ,A\n");
    for (role, column, expected) in [
        ("anwser", "antwort", "did you mean `answer`?"),
        ("ground_truth", "antwort", "did you mean `references`?"),
        ("answer", "antwrot", "did you mean `antwort`?"),
        ("antwort", "answer", "did you mean `answer=antwort`?"),
    ] {
        assert_refused(&mapped(spec.clone(), &[(role, column)]), expected);
    }
}

#[test]
fn joined_passages_are_split_only_in_the_layout_of_a_tool_that_joins_them() {
    assert_eq!(
        passages("a.csv", "input,retrieval_context\nQ,a|b"),
        pairs(&[("1", "a"), ("2", "b")])
    );
    assert_eq!(
        passages("a.csv", "question,contexts\nQ,a|b"),
        pairs(&[("1", "a|b")])
    );
    assert_eq!(
        passages("a.csv", "input,retrieval_context\nQ,|a|b|"),
        pairs(&[("1", "|a|b|")])
    );
    let row = json!({"question": "Q", "truth": "R", "context": "a.pdf#page=2: One\n\nNote: two\n\nb.md: Three"});
    assert_eq!(
        passages("a.jsonl", &row.to_string()),
        pairs(&[("a.pdf#page=2", "One\n\nNote: two"), ("b.md", "Three")])
    );
}

#[test]
fn passages_take_their_ids_from_a_field_or_from_another_column() {
    let printed =
        "question,docs\nQ,\"[Document(id='d7', metadata={'page': 1}, page_content='C')]\"";
    assert_eq!(passages("a.csv", printed), pairs(&[("d7", "C")]));
    let row = json!({"query": "Q", "chunks": [{"doc_id": "d", "chunk_id": "d7", "content": "C"}]});
    assert_eq!(passages("a.jsonl", &row.to_string()), pairs(&[("d7", "C")]));
    let header = "query,retrieved_contents,retrieved_ids";
    assert_eq!(
        passages("a.csv", &format!("{header}\nQ,['C'],['d7']")),
        pairs(&[("d7", "C")])
    );
    assert_refused(
        &saved("a.csv", format!("{header}\nQ,C,[1 2]")).1,
        "2 ids for 1 passages",
    );
}

#[test]
fn answers_are_never_judged_against_ids_that_have_no_text() {
    let (_folder, spec) = saved("a.csv", "query,retrieved_ids,response\nQ,[1 2],A");
    assert_eq!(read(&spec)[0].contexts, None);
    assert_eq!(
        read(&mapped(spec, &[("answer", "")]))[0]
            .contexts
            .as_ref()
            .unwrap()[1]
            .id,
        "2"
    );
}

#[test]
fn a_promptfoo_table_gives_one_example_for_each_output() {
    let csv = "Say {{word}},Shout {{word}},word\n[PASS] (1.00) hi,\"[FAIL] (0.00) Too quiet\n---\nHI\",hi\n";
    let examples = read(&saved("a.csv", csv).1);
    let found: Vec<_> = examples
        .iter()
        .map(|e| json!([e.question, e.answer, e.group]))
        .collect();
    assert_eq!(
        found,
        [json!(["Say hi", "hi", "1"]), json!(["Shout hi", "HI", "1"])]
    );
}

#[test]
fn a_trace_is_one_example_however_its_spans_were_batched() {
    let batch = |kind: &str, end: u32, attributes: &[(&str, &str)]| -> Value {
        let attributes = attributes
            .iter()
            .copied()
            .chain([("openinference.span.kind", kind)]);
        let attributes: Vec<_> = attributes
            .map(|(key, text)| json!({"key": key, "value": {"stringValue": text}}))
            .collect();
        let span =
            json!({"traceId": "t", "endTimeUnixNano": end.to_string(), "attributes": attributes});
        json!({"resourceSpans": [{"scopeSpans": [{"spans": [span]}]}]})
    };
    let reply = "llm.output_messages.0.message.content";
    let batches = json!([
        batch("LLM", 30, &[(reply, "A")]),
        batch(
            "RETRIEVER",
            20,
            &[
                ("input.value", "Q"),
                ("retrieval.documents.0.document.content", "C")
            ]
        ),
        batch("LLM", 10, &[(reply, "a plan")]),
    ]);
    let examples = read(&saved("a.json", batches.to_string()).1);
    let found: Vec<_> = examples
        .iter()
        .map(|e| json!([e.id, e.question, e.contexts, e.answer]))
        .collect();
    assert_eq!(found, [json!(["t", "Q", [{"id": "1", "text": "C"}], "A"])]);
}

#[test]
fn one_row_with_an_object_for_an_answer_is_a_bad_row_and_hides_no_other_answer() {
    let rows = "{\"question\": \"Q\", \"answer\": \"A\"}\n{\"question\": \"Q\", \"answer\": {\"error\": 500}}";
    assert_refused(
        &saved("a.jsonl", rows).1,
        "line 2, column \"answer\": expected text",
    );
}

#[test]
fn a_name_that_a_tool_uses_for_something_else_is_read_as_that_tool_means_it() {
    let first = |row: Value| {
        let example = read(&saved("a.jsonl", row.to_string()).1).remove(0);
        json!([example.contexts, example.answer, example.references])
    };
    let langsmith =
        json!({"dataset_id": "d", "inputs": {"question": "Q"}, "outputs": {"answer": "R"}});
    assert_eq!(first(langsmith), json!([null, null, ["R"]]));
    let phoenix = json!({"context.span_id": "s", "input": "Q", "output": "A", "reference": "C"});
    assert_eq!(first(phoenix), json!([[{"id": "1", "text": "C"}], "A", []]));
    let in_json = json!({"question": "Q", "output": r#"{"id": 1, "year": 1987}"#});
    assert_eq!(
        first(in_json),
        json!([null, r#"{"id": 1, "year": 1987}"#, []])
    );
}

#[test]
fn a_blank_cell_among_printed_objects_is_no_answer() {
    let examples = read(&saved("a.csv", "question,output\nQ,{'pred': 'A'}\nQ,\n").1);
    let answers: Vec<_> = examples.iter().map(|e| e.answer.as_deref()).collect();
    assert_eq!(answers, [Some("A"), None]);
}

#[test]
fn a_row_for_each_passage_gives_an_example_for_each_query_and_run() {
    let csv = "query_id,query,query_run,passage_id,passage,generated_answer\n\
               q,Q,1,[1],C,A\nq,Q,1,[2],D,\nq,Q,2,[1],E,B\n";
    let examples = read(&saved("a.csv", csv).1);
    let found: Vec<_> = examples
        .iter()
        .map(|e| json!([e.id, e.group, e.contexts, e.answer]))
        .collect();
    assert_eq!(
        found,
        [
            json!(["q-1", "q", [{"id": "1", "text": "C"}, {"id": "2", "text": "D"}], "A"]),
            json!(["q-2", "q", [{"id": "1", "text": "E"}], "B"]),
        ]
    );
    let two_answers = format!("{csv}q,Q,2,[2],F,other\n");
    assert_refused(&saved("a.csv", two_answers).1, "was already used");
}
