//! One run of an agent reads the same in every layout.

use ragtrial_data::folder::{TraceRow, TrialRow};
use serde_json::{Value, json};

use super::chats::{ASKED, OPENED, misread, says, user};
use crate::fixture::Sandbox;

const WRONG: &str = "The Orlen bridge opened in 1978.";
const ARGUMENTS: &str = r#"{"query":"Orlen bridge opening"}"#;

fn otlp(spans: &[&[(&str, &str)]]) -> Value {
    let span = |(end, attributes): (usize, &&[(&str, &str)])| {
        let pair = |(key, text): &(&str, &str)| json!({"key": key, "value": {"stringValue": text}});
        let attributes = Vec::from_iter(attributes.iter().map(pair));
        json!({"traceId": "t", "spanId": format!("s{end}"), "endTimeUnixNano": end.to_string(), "attributes": attributes})
    };
    let spans = Vec::from_iter(spans.iter().enumerate().map(span).rev());
    json!({"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]})
}

#[test]
fn every_layout_gives_the_same_steps_and_the_same_fault() {
    let input: Value = serde_json::from_str(ARGUMENTS).unwrap();
    let anthropic = json!([
        {"role": "user", "content": [{"type": "text", "text": ASKED}]},
        {"role": "assistant", "content": [{"type": "tool_use", "id": "c", "name": "search", "input": input}]},
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "c", "content": [{"type": "text", "text": OPENED}]}]},
        {"role": "assistant", "content": [{"type": "text", "text": WRONG}]},
    ]);
    let kind = "openinference.span.kind";
    let openinference = otlp(&[
        &[
            (kind, "LLM"),
            ("llm.input_messages.0.message.role", "user"),
            ("llm.input_messages.0.message.content", ASKED),
            (
                "llm.output_messages.0.message.tool_calls.0.tool_call.function.name",
                "search",
            ),
            (
                "llm.output_messages.0.message.tool_calls.0.tool_call.function.arguments",
                ARGUMENTS,
            ),
        ],
        &[
            (kind, "TOOL"),
            ("tool.name", "search"),
            ("input.value", ARGUMENTS),
            ("output.value", OPENED),
        ],
        &[
            (kind, "LLM"),
            ("llm.output_messages.0.message.content", WRONG),
        ],
    ]);
    let parts = |role: &str, part: Value| json!([{"role": role, "parts": [part]}]).to_string();
    let chat = ("gen_ai.operation.name", "chat");
    let (inputs, outputs) = ("gen_ai.input.messages", "gen_ai.output.messages");
    let called = json!({"type": "tool_call", "id": "c", "name": "search", "arguments": input});
    let genai = otlp(&[
        &[
            chat,
            (
                inputs,
                &parts("user", json!({"type": "text", "content": ASKED})),
            ),
            (outputs, &parts("assistant", called)),
        ],
        &[
            chat,
            (
                inputs,
                &parts(
                    "tool",
                    json!({"type": "tool_call_response", "id": "c", "response": OPENED}),
                ),
            ),
            (
                outputs,
                &parts("assistant", json!({"type": "text", "content": WRONG})),
            ),
        ],
    ]);
    for (file, last) in [
        (misread(), 3),
        (anthropic, 3),
        (openinference, 2),
        (genai, 2),
    ] {
        let sandbox = Sandbox::new();
        sandbox
            .write("trace.json", serde_json::to_string_pretty(&file).unwrap())
            .write("spec.yaml", "dataset: trace.json\njudges: [lexical]\n");
        sandbox.run("spec.yaml", "out", &[]).succeeds();
        let rows = sandbox.rows::<TraceRow>("out").into_iter();
        let rows = rows.map(|row| json!([row.step, row.action, row.text, row.result, row.kind]));
        let expected = json!([
            [0, "ask", ASKED, null, null],
            [1, "call", ARGUMENTS, OPENED, null],
            [last, "say", WRONG, null, "reading"],
        ]);
        assert_eq!(Value::from_iter(rows), expected, "{file}");
        let trial = sandbox.rows::<TrialRow>("out").remove(0);
        assert_eq!(
            (&*trial.question, trial.answer.as_deref()),
            (ASKED, Some(WRONG))
        );
    }
}

#[test]
fn labelled_runs_give_accuracies_and_a_miss_where_nothing_is_found() {
    let run = |history: Value, agent: &str, step: &str| {
        json!({"question": ASKED, "ground_truth": "1987", "history": history, "mistake_agent": agent, "mistake_step": step})
            .to_string()
    };
    let turn = |role: &str, text: &str| json!({"role": role, "content": text});
    let crash = json!([
        says("Lead", "Please look it up."),
        says("Coder", "```python\nprint(year)\n```"),
        says(
            "Computer_terminal",
            "exitcode: 1 (execution failed)\nCode output: NameError"
        ),
        says("Lead", "Sorry, that failed."),
    ]);
    let declined = json!([
        turn("human", ASKED),
        turn("Lead (thought)", "The file reader may know."),
        turn("Lead (-> FileSurfer)", "Find the year."),
        turn("FileSurfer", "I don't know."),
    ]);
    let quiet = json!([
        turn("human", ASKED),
        turn("Lead (thought)", "Let me think.")
    ]);
    let sandbox = Sandbox::new();
    sandbox
        .write("runs/a/1.json", run(crash, "Coder", "1"))
        .write("runs/b/1.json", run(declined, "lead", "1"))
        .write("runs/b/2.json", run(quiet, "Lead", "1"))
        .write("spec.yaml", "dataset: runs\njudges: [lexical]\n");
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    for (metric, hits) in [("wrong_step_accuracy", 1.0), ("wrong_agent_accuracy", 2.0)] {
        assert!(
            (sandbox.mean("out", metric, None) - hits / 3.0).abs() < 1e-9,
            "{metric}"
        );
    }
    // The terminal's reply belongs to the step that wrote the code: (1/3 + 1/4 + 1/2) / 3.
    assert!(sandbox.read("out/report.md").contains("accuracy of 0.36"));
}

#[test]
fn a_broken_chat_is_refused_with_its_line_and_its_message() {
    let stray = json!({"messages": [user(ASKED), {"role": "tool", "content": OPENED}]});
    let mut mislabelled = misread();
    mislabelled["mistake_step"] = json!(9);
    for (row, saying) in [
        (
            stray,
            "line 2, column \"messages\": message 1 is the result of no earlier tool call",
        ),
        (
            json!({"messages": [user(ASKED), {"content": "x"}]}),
            "message 1 has no `role`",
        ),
        (mislabelled, "the steps are 0 to 3"),
    ] {
        let sandbox = super::sandbox([super::chats::sound(), row], "");
        sandbox.run("spec.yaml", "out", &[]).fails(2, saying);
    }
}

#[test]
fn without_a_model_span_the_root_span_gives_the_question_and_the_answer() {
    let kind = "openinference.span.kind";
    let (input, output) = ("input.value", "output.value");
    let document = "retrieval.documents.0.document.content";
    for work in [
        [(kind, "TOOL"), (input, ARGUMENTS), (output, OPENED)],
        [
            (kind, "RETRIEVER"),
            (input, "a rewritten query"),
            (document, OPENED),
        ],
    ] {
        let file = otlp(&[&work, &[(kind, "AGENT"), (input, ASKED), (output, WRONG)]]);
        let sandbox = Sandbox::new();
        sandbox
            .write("trace.json", file.to_string())
            .write("spec.yaml", "dataset: trace.json\njudges: [lexical]\n");
        sandbox.run("spec.yaml", "out", &[]).succeeds();
        let trial = sandbox.rows::<TrialRow>("out").remove(0);
        assert_eq!(trial.question, ASKED);
        assert_eq!(trial.answer.as_deref(), Some(WRONG));
        assert_eq!(sandbox.mean("out", "trajectory_error_rate", None), 1.0);
    }
}
