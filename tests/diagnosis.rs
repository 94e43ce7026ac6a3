//! Which stage a bad answer is put down to, and the replays that test it.

use std::process::Command;

use ragtrial_core::Status;
use ragtrial_data::folder::{DiagnosisRow, UsageRow};
use serde_json::{Value, json};

use crate::fixture::{Endpoint, Finished, Reply, Sandbox, repository, shared_data};

/// Each ferry's name, and the town that built it.
const FERRIES: [(&str, &str); 7] = [
    ("Tern", "Aldmouth"),
    ("Petrel", "Brinwick"),
    ("Skua", "Corrow"),
    ("Gannet", "Dunlea"),
    ("Fulmar", "Eskby"),
    ("Puffin", "Farhaven"),
    ("Eider", "Garth"),
];

fn fact((ferry, town): (&str, &str)) -> String {
    format!("The {ferry} was built in {town} and sails to Holm.")
}

/// The Petrel's sentence is garbled, and two other pages outrank the Skua's.
fn ferries(keys: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let question = |ferry: &str| format!("Where was the {ferry} built?");
    let rows = FERRIES.map(|(ferry, town)| {
        let text = fact((ferry, town));
        let evidence = json!([{"document": format!("{ferry}.txt"), "quote": text}]);
        sandbox.write(&format!("docs/{ferry}.txt"), text.replace("Brinwick", "?"));
        json!({"id": ferry, "question": question(ferry), "references": [town],
            "gold_evidence": evidence})
    });
    for copy in ["a", "b"] {
        sandbox.write(&format!("docs/{copy}.txt"), "Skua built? ".repeat(3));
    }
    let spec = "dataset: data.jsonl\nretriever: {corpus: docs, top_k: 2}\njudges: [lexical]\n";
    (sandbox.write_rows("data.jsonl", rows)).write("spec.yaml", format!("{spec}{keys}"));
    sandbox
}

/// Reads well, but for a false belief on the Gannet, a slip on the Fulmar, the Puffin's citation
/// and a refusal on the Eider.
fn writer() -> Endpoint {
    Endpoint::start(|call| {
        let prompt = call.prompt();
        let asked = |(ferry, _): &(&str, &str)| prompt.trim().ends_with(&format!("{ferry} built?"));
        let (ferry, town) = FERRIES.into_iter().find(asked).unwrap();
        let line = prompt.lines().find(|l| l.contains(&fact((ferry, town))));
        Reply::text(&match (ferry, line.map(|line| &line[..3])) {
            ("Gannet", _) => "Zennor".to_owned(),
            ("Eider", _) | (_, None) => "I cannot answer this.".to_owned(),
            ("Fulmar", Some(mark)) => format!("Holm {mark}"),
            ("Puffin", _) => format!("{town} [2]"),
            (_, Some(mark)) => format!("{town} {mark}"),
        })
    })
}

fn with_writer(endpoint: &Endpoint, keys: &str) -> Sandbox {
    ferries(&format!("{}generator: mock\n{keys}", endpoint.models()))
}

/// Each trial's cause, or `-`, and `!` where it is confirmed.
fn causes(sandbox: &Sandbox) -> Vec<String> {
    let rows = sandbox.rows::<DiagnosisRow>("out").into_iter();
    let cause = |row: DiagnosisRow| {
        let mark = if row.confirmed == Some(true) { "!" } else { "" };
        row.cause.unwrap_or("-".into()) + mark
    };
    rows.map(cause).collect()
}

#[test]
fn each_fault_is_put_down_to_its_stage_and_the_report_says_what_mending_it_gains() {
    let endpoint = writer();
    let sandbox = with_writer(&endpoint, "diagnosis: {retriever: {top_k: 4}}");
    let printed = sandbox.run("spec.yaml", "out", &[]).succeeds();
    let expected = [
        "-",
        "parsing_or_chunking!",
        "retrieval!",
        "own_knowledge!",
        "reasoning!",
        "citation",
        "reasoning!",
    ];
    assert_eq!(causes(&sandbox), expected);
    assert!(printed.contains("Bad answers: 6 of 7"), "{printed}");
    assert!(printed.contains("made 1 sound of the 2"), "{printed}");
    // One answer of seven is mended by the gold evidence.
    let report = sandbox.read("out/report.md");
    let mut gains = report.lines().filter(|l| l.starts_with("| retrieval |"));
    let gain = gains.next_back().unwrap();
    assert_eq!(gain.matches("| 0.143 ").count(), 2, "{gain}");
    assert!(gain.ends_with("| 1 of 1 |"), "{gain}");

    let chinese = sandbox.ragtrial(&["report", "out", "--lang", "zh"]);
    assert!(chinese.succeeds().contains("7 个回答中有 6 个不合格"));
    let page = sandbox.read("out/report.html");
    assert!(page.contains("不给任何段落时，模型也这样说。"));
    let rows = sandbox.rows::<DiagnosisRow>("out");
    for sentence in rows.iter().flat_map(|row| &row.evidence) {
        assert!(!page.contains(sentence), "{sentence}");
    }
}

#[test]
fn replays_keep_the_seed_change_no_score_or_cost_and_are_logged_and_budgeted() {
    let endpoint = writer();
    let sandbox = with_writer(&endpoint, "diagnosis: confirm");
    let plain = sandbox.run("spec.yaml", "plain", &["diagnosis=null"]);
    plain.succeeds();
    let seeds = || {
        let calls = endpoint.take_calls().into_iter();
        Vec::from_iter(calls.map(|call| call.body["seed"].as_u64().unwrap()))
    };
    let own = seeds();
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    let all = seeds();
    // Five from the gold evidence, and the two wrong answers without passages.
    assert_eq!((own.len(), all.len()), (7, 14));
    assert!(all.iter().all(|seed| own.contains(seed)));
    assert_eq!(
        sandbox.read("out/summary.json"),
        sandbox.read("plain/summary.json")
    );
    let usage = sandbox.rows::<UsageRow>("out").into_iter();
    let usage = Vec::from_iter(usage.map(|row| format!("{} {}", row.stage, row.calls)));
    assert_eq!(usage, ["generate 7", "diagnose 7"]);

    let replay = ["run", "spec.yaml", "--out", "again", "--replay", "out"];
    sandbox.ragtrial(&replay).succeeds();
    assert!(seeds().is_empty());
    let rows = ["out", "again"].map(|out| sandbox.rows::<DiagnosisRow>(out));
    assert_eq!(rows[0], rows[1]);
    let planned = sandbox.ragtrial(&["run", "spec.yaml", "--out", "plain", "--dry-run"]);
    let planned = planned.succeeds();
    let line = planned.lines().find(|line| line.starts_with("diagnose"));
    assert!(
        line.unwrap()
            .split(' ')
            .any(|cell| cell.trim_start_matches('~') == "7")
    );
    let limited = sandbox.run("spec.yaml", "poor", &["budget={calls: 9}"]);
    limited.fails(3, "budget");
    assert!(seeds().len() <= 9);
}

#[test]
fn an_answer_that_the_gold_evidence_spoils_counts_against_the_gain() {
    let endpoint = Endpoint::start(|call| match call.prompt().contains("Corrow") {
        true => Reply::text("Holm [1]"),
        false => Reply::text("Corrow"),
    });
    let sandbox = with_writer(&endpoint, "diagnosis: confirm\nmetrics: [f1]");
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    let skua = sandbox.rows::<DiagnosisRow>("out").remove(2);
    assert_eq!(skua.symptom, None);
    assert_eq!(skua.with_gold.as_deref(), Some("wrong_answer"));
    assert!(sandbox.read("out/report.md").contains("| -0.143 "));
}

#[test]
fn a_system_that_takes_contexts_is_replayed_and_its_failed_replay_is_counted() {
    let sandbox = ferries("system: {command: python3 system.py}\ndiagnosis: confirm");
    let program = r#"
import json, sys
for line in sys.stdin:
    request = json.loads(line)
    name, texts = request["id"], [passage["text"] for passage in request["contexts"]]
    found = [text.split()[5] for text in texts if text.startswith("The " + name)]
    reply = {"answer": "Zennor" if name == "Gannet" else (found or ["Holm"])[0]}
    if name == "Gannet" and len(texts) == 1:
        reply = {"error": "too few"}
    print(json.dumps(reply), flush=True)
"#;
    sandbox.write("system.py", program);
    let printed = sandbox.run("spec.yaml", "out", &[]).succeeds();
    assert_eq!(causes(&sandbox)[2..4], ["retrieval!", "own_knowledge!"]);
    let gannet = sandbox.rows::<DiagnosisRow>("out").remove(3);
    assert_eq!((gannet.with_gold, gannet.replay_failures.len()), (None, 1));
    assert!(printed.contains("1 replay failed"), "{printed}");
}

#[test]
fn given_answers_are_attributed_without_confirmation_and_unknown_where_nothing_tells() {
    let row = |answer: &str, gold: Value| {
        let passage = "海燕号于1987年在青石港建成，往返于白沙岛。";
        json!({"question": "海燕号在哪里建成？", "contexts": [passage], "answer": answer,
            "references": gold})
    };
    let rows = [
        row("青石港", json!(["青石港"])),
        row("白沙岛", json!(["青石港"])),
        row("红柳湾", json!(["青石港"])),
        row("青石港", json!(["东湖船厂"])),
        row("1990年", json!(["1987年"])),
        row("我无法回答这个问题。", json!([])),
    ];
    let sandbox = Sandbox::new();
    let spec = "dataset: data.jsonl\njudges: [lexical]\ndiagnosis: confirm";
    (sandbox.write_rows("data.jsonl", rows)).write("spec.yaml", spec);
    let printed = sandbox.run("spec.yaml", "out", &[]).succeeds();
    let expected = [
        "-",
        "reasoning",
        "own_knowledge",
        "retrieval",
        "unknown",
        "-",
    ];
    assert_eq!(causes(&sandbox), expected);
    let last = sandbox.rows::<DiagnosisRow>("out").remove(5);
    assert_eq!(last.status, Status::NotApplicable);
    assert!(
        printed.contains("attributed and not confirmed"),
        "{printed}"
    );
}

#[test]
fn a_retriever_that_would_never_be_used_is_refused_with_its_line() {
    let sandbox = ferries("generator: extractive\ndiagnosis: {mode: attribute, retriever: bm25}");
    let said = sandbox.run("spec.yaml", "out", &[]);
    assert!(said.fails(2, "replays nothing").contains("line 5"));
}

#[test]
fn nine_in_ten_faults_planted_on_real_questions_are_put_down_to_their_stage() {
    let Some(data) = shared_data("") else {
        return;
    };
    let mut script = Command::new("python3");
    script.arg(repository("scripts/planted_faults/plant.py"));
    script.args([&data, "dev", "--questions", "40"]);
    script.env("RAGTRIAL", env!("CARGO_BIN_EXE_ragtrial"));
    script.env("PYTHONDONTWRITEBYTECODE", "1");
    let printed = Finished::of(script.env_remove("OPENAI_API_KEY")).succeeds();
    let (_, figures) = printed.split_once("gold quotes, replays: ").unwrap();
    let mut counts = figures.split([' ', ',']).filter_map(|n| n.parse().ok());
    let (right, all): (u32, u32) = counts.next().zip(counts.next()).unwrap();
    assert!(all >= 50 && 10 * right >= 9 * all, "{printed}");
}
