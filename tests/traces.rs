//! Agents' traces, from the file to the report. All of them are model-written.

mod chats;
mod layouts;

use ragtrial_data::folder::{TraceRow, TrialRow};
use serde_json::{Value, json};

use crate::fixture::{Call, Endpoint, Reply, Sandbox};
use chats::{ASKED, OPENED, chat, misread, planted, search, sound};

fn sandbox(rows: impl IntoIterator<Item = Value>, spec: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let spec = format!("dataset: chats.jsonl\njudges: [lexical]\n{spec}");
    sandbox
        .write_rows("chats.jsonl", rows)
        .write("spec.yaml", spec);
    sandbox
}

/// The steps that a prompt shows.
fn shown(call: &Call) -> Vec<Value> {
    let line = call.prompt().lines().find(|line| line.starts_with('{'));
    let material: Value = serde_json::from_str(line.unwrap()).unwrap();
    material["steps"].as_array().unwrap().clone()
}

#[test]
fn each_planted_fault_is_found_at_its_step_and_reported_in_both_languages() {
    let sandbox = sandbox(planted().into_iter().map(|(chat, _)| chat), "");
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    let rows = sandbox.rows::<TraceRow>("out");
    for (chat, expected) in planted() {
        let mut own = rows.iter().filter(|row| chat["id"] == row.example_id);
        let first = own.find(|row| row.first_wrong == Some(true));
        let found = first.map(|row| (row.step, row.kind.as_deref().unwrap(), &*row.faults[0]));
        assert_eq!(found, expected, "{}", chat["id"]);
    }
    // Tool use: the recovered call, the unknown tool, the ignored outage, the schema and the id.
    for (metric, traces) in [
        ("trajectory_error_rate", 14.0),
        ("tool_use_faults", 5.0),
        ("stale_state_faults", 2.0),
        ("unverified_claim_faults", 2.0),
    ] {
        let row = sandbox.summary("out", metric, None);
        assert!((row.mean.unwrap() - traces / 17.0).abs() < 1e-9, "{row:?}");
        assert!(row.ci_low < row.mean && row.mean < row.ci_high);
    }
    assert!(
        sandbox
            .read("out/report.md")
            .contains("No tool named browse was offered.")
    );
    let gated = ["language=zh", "gates=[trajectory_error_rate<=0.5]"];
    assert_eq!(sandbox.run("spec.yaml", "zh", &gated).status, Some(1));
    assert!(
        sandbox
            .read("zh/report.html")
            .contains("所提供的工具中没有 browse。")
    );
}

#[test]
fn a_model_reads_a_long_trace_in_windows_and_fails_on_a_step_that_fits_none() {
    let endpoint = Endpoint::start(|call| {
        let steps = shown(call);
        if steps.len() > 2 || call.prompt().contains("endless") {
            return Reply::error(
                400,
                "context_length_exceeded",
                "maximum context length exceeded",
            );
        }
        let wrong = steps
            .iter()
            .filter(|step| step["text"].to_string().contains("1978"));
        let mistakes = Vec::from_iter(wrong.map(|step| {
            json!({"evidence": "It says 1978.", "step": step["step"], "kind": "reading", "family": "other", "recovered": false})
        }));
        Reply::text(&json!({"mistakes": mistakes}).to_string())
    });
    let rows = [
        sound(),
        misread(),
        chat("long", ASKED, &[search("endless")], OPENED),
    ];
    let spec = format!(
        "traces: {{model: mock}}\nmax_failure_rate: 1\n{}",
        endpoint.models()
    );
    let sandbox = sandbox(rows, &spec);
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    let row = sandbox.summary("out", "trajectory_error_rate", None);
    assert_eq!((row.mean, row.n_ok, row.n_failed), (Some(0.5), 2, 1));
    let mut rows = sandbox.rows::<TraceRow>("out");
    rows.retain(|row| row.first_wrong == Some(true));
    let found = Vec::from_iter(
        rows.iter()
            .map(|row| (&*row.example_id, row.step, &*row.evidence[0])),
    );
    assert_eq!(found, [("misread", 3, "It says 1978.")]);

    sandbox
        .run("spec.yaml", "rules", &["traces=null"])
        .succeeds();
    let compared = sandbox.ragtrial(&["compare", "rules", "out"]);
    assert!((compared.stdout + &compared.stderr).contains("same `measures` and `traces`"));
}

#[test]
fn a_replay_answers_calls_from_the_record_and_reports_the_others() {
    let endpoint = Endpoint::start(|call| {
        let steps = shown(call);
        let searching = |query: &str| json!({"action": "call", "tool": "search", "arguments": json!({"query": query}).to_string()});
        let step = match steps.len() {
            1 => searching("Orlen bridge history"),
            2 => searching("Orlen bridge opening"),
            _ => json!({"action": "answer", "answer": steps[2]["result"]}),
        };
        Reply::text(&step.to_string())
    });
    let spec = format!("traces: {{replay: [none, mock]}}\n{}", endpoint.models());
    let sandbox = sandbox([misread()], &spec);
    sandbox
        .ragtrial(&["run", "spec.yaml", "--dry-run"])
        .succeeds();
    assert!(endpoint.take_calls().is_empty());

    sandbox.run("spec.yaml", "out", &[]).succeeds();
    let calls = endpoint.take_calls();
    assert_eq!(calls.len(), 3);
    assert!(calls.iter().all(|call| !call.prompt().contains("1978")));
    let rows = sandbox.rows::<TraceRow>("out").into_iter();
    let rows = rows.map(|row| json!([row.action, row.result, row.unrecorded, row.first_wrong]));
    let expected = json!([
        ["ask", null, false, false],
        ["call", OPENED, false, false],
        ["say", null, false, true],
        ["ask", null, false, false],
        ["call", null, true, false],
        ["call", OPENED, false, false],
        ["say", null, false, false],
    ]);
    assert_eq!(Value::from_iter(rows), expected);
    assert_eq!(
        sandbox.rows::<TrialRow>("out")[1].answer.as_deref(),
        Some(OPENED)
    );
    assert_eq!(sandbox.mean("out", "unrecorded_calls", None), 1.0);
    assert!(
        sandbox
            .read("out/report.md")
            .contains("Orlen bridge history")
    );

    sandbox.run("spec.yaml", "out", &[]).succeeds();
    assert!(endpoint.take_calls().is_empty());
}

#[test]
fn traces_settings_that_cannot_hold_are_refused() {
    let plain = json!({"question": ASKED, "contexts": [OPENED], "answer": OPENED});
    for (row, spec, saying) in [
        (plain, "traces: {judge: lexical}", "has no traces"),
        (
            sound(),
            "traces: {judge: lexicl}",
            "did you mean `lexical`?",
        ),
        (
            sound(),
            "traces: {judge: lexical, model: openai/m}",
            "both a `judge` and a `model`",
        ),
        (
            sound(),
            "traces: {judge: lexical}\ngenerator: extractive",
            "`traces.replay`",
        ),
    ] {
        sandbox([row], spec)
            .run("spec.yaml", "out", &[])
            .fails(2, saying);
    }
}
