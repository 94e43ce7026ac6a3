//! `mitigation:`, against mock models whose replies are worked out by hand.

mod corrective;
mod forward;
mod reflective;

use ragtrial_data::folder::{CallRow, ClaimRow, RetrievedRow, StepRow, TrialRow};
use serde_json::{Value, json};

use crate::fixture::{Call, Endpoint, Finished, Reply, Sandbox};

const TOLL: &str = "Who collects the toll at the Alder bridge? The toll of the bridge is posted.";
const OPENED: &str = "The Alder bridge opened in 1987.";
const BUILT: &str = "Mara Voss was its engineer.";

/// BM25 ranks `toll` first for the question, then `opened`; `built` shares no word with it.
fn experiment(endpoint: &Endpoint, keys: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let passages = [("toll", TOLL), ("opened", OPENED), ("built", BUILT)];
    let passages = passages.map(|(id, text)| json!({"id": id, "text": text}));
    sandbox.write_rows("corpus.jsonl", passages);
    let question = "Who collects the toll at the Alder bridge?";
    let row = json!({"id": "q", "question": question, "relevant_ids": ["opened"]});
    sandbox.write_rows("data.jsonl", [row]);
    let spec = "dataset: data.jsonl\nretriever: {corpus: corpus.jsonl, top_k: 1}\n\
        generator: mock\njudges: [lexical]\nmax_failure_rate: 1\n";
    sandbox.write("spec.yaml", format!("{spec}{}{keys}", endpoint.models()));
    sandbox
}

fn run(endpoint: &Endpoint, keys: &str) -> Sandbox {
    let sandbox = experiment(endpoint, keys);
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    sandbox
}

fn trial(sandbox: &Sandbox) -> TrialRow {
    sandbox.rows::<TrialRow>("out").remove(0)
}

fn passages(sandbox: &Sandbox) -> Vec<String> {
    let rows = sandbox.rows::<RetrievedRow>("out").into_iter();
    rows.map(|row| row.passage_id).collect()
}

fn actions(sandbox: &Sandbox) -> Vec<String> {
    let rows = sandbox.rows::<StepRow>("out").into_iter();
    rows.map(|row| row.action).collect()
}

fn step(sandbox: &Sandbox, action: &str) -> StepRow {
    let mut rows = sandbox.rows::<StepRow>("out").into_iter();
    rows.find(|row| row.action == action).unwrap()
}

/// What each claim cites.
fn citations(sandbox: &Sandbox) -> Vec<String> {
    let rows = sandbox.rows::<ClaimRow>("out").into_iter();
    rows.map(|row| row.cited_ids.join(" ")).collect()
}

/// The stages of the calls, sorted. None was made in a judge's name.
fn stages(sandbox: &Sandbox) -> Vec<String> {
    let rows = sandbox.rows::<CallRow>("out");
    assert!(rows.iter().all(|row| row.judge.is_none()));
    let mut stages = Vec::from_iter(rows.into_iter().map(|row| row.stage));
    stages.sort();
    stages
}

fn is_grading(call: &Call) -> bool {
    call.prompt().starts_with("Passage: ")
}

/// Fails every passage, every claim and every token, so that each method uses all its rounds.
fn never_content() -> Endpoint {
    Endpoint::start(|call| match call.verdicts() {
        Some(verdicts) => Reply::text(&verdicts.to_string()),
        None if is_grading(call) => Reply::text("no"),
        None => Reply::text("Mara Voss does.").with_tokens(&[("Mara Voss does.", &[0.1])]),
    })
}

const ALL: &str = "mitigation: [none, corrective, self-reflective, forward-looking]";

#[test]
fn a_list_makes_arms_whose_steps_and_calls_are_reported_and_which_replay() {
    let endpoint = never_content();
    let sandbox = run(&endpoint, ALL);
    drop(endpoint);
    let steps = sandbox.rows::<StepRow>("out");
    assert!(
        steps
            .iter()
            .all(|s| s.arm == format!("mitigation={}", s.method))
    );
    let report = sandbox.read("out/report.md");
    // Beside the answer, `corrective` grades the two passages that share a word with the question.
    for line in [
        "| A | 1 | 1.00 | 110 |",
        "| B | 1 | 3.00 (+2.00) | 330 (+220) |",
        "| B | corrective | dropped a passage | 1 | 1 of 1 |",
    ] {
        assert!(report.contains(line), "{line}\n{report}");
    }
    let page = sandbox.read("out/report.html");
    assert!(page.contains(r#""action":"kept_anyway","subject":"toll""#));
    let sql = "select subject from steps where action = 'dropped'";
    let found = sandbox.ragtrial(&["query", "out", sql]).succeeds();
    assert!(found.contains("opened"), "{found}");

    let replay = ["run", "out/spec.yaml", "--replay", "out", "--out", "again"];
    Finished::of(sandbox.command(&replay).env_clear()).succeeds();
    assert!(sandbox.results("out") == sandbox.results("again"));
    sandbox
        .ragtrial(&["report", "out", "--lang", "zh"])
        .succeeds();
    let report = sandbox.read("out/report.md");
    assert!(report.contains("丢弃不合格的段落") && report.contains("| 再次检索 |"));
}

#[test]
fn a_dry_run_calls_nothing_and_counts_the_further_rounds() {
    // Two grades and an answer; three drafts, each with its critique; a draft and a second one.
    for (kind, calls) in [
        ("corrective", 3),
        ("self-reflective", 6),
        ("forward-looking", 2),
    ] {
        let endpoint = never_content();
        let sandbox = experiment(&endpoint, &format!("mitigation: {kind}"));
        let arguments = ["run", "spec.yaml", "--out", "out", "--dry-run", "--json"];
        let plan: Value = serde_json::from_str(&sandbox.ragtrial(&arguments).succeeds()).unwrap();
        assert_eq!(plan["calls"], calls, "{kind}: {plan}");
        assert!(plan["notes"].to_string().contains("every round"));
        assert!(endpoint.take_calls().is_empty() && !sandbox.path("out").exists());
    }
}

#[test]
fn a_budget_stops_a_mitigation_and_running_again_repeats_no_call() {
    let endpoint = never_content();
    let sandbox = experiment(&endpoint, "mitigation: corrective");
    let stopped = sandbox.run("spec.yaml", "out", &["budget.calls=2"]);
    stopped.fails(3, "budget");
    assert_eq!(endpoint.take_calls().len(), 2);
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    assert_eq!(endpoint.take_calls().len(), 1);
}

#[test]
fn a_mitigation_that_cannot_work_is_refused_before_any_call() {
    let endpoint = never_content();
    let sandbox = experiment(&endpoint, "mitigation: corrective");
    let (forward, reflective) = ("mitigation=forward-looking", "mitigation=self-reflective");
    for (settings, saying) in [
        (&["mitigation=corective"][..], "corrective"),
        (&["retriever=null"], "needs a `retriever`"),
        (&["mitigation.critic=lexical"], "is for `self-reflective`"),
        (&["mitigation.grader=mok"], "did you mean `mock`"),
        (&["mitigation.enough=2"], "more than `retriever.top_k`"),
        (&["generator=extractive"], "`mitigation.grader` is the"),
        (&[reflective, "generator=extractive"], "`mitigation.critic`"),
        (&[reflective, "generator=null"], "needs a `generator`"),
        (&[forward, "generator=extractive"], "log-probabilities"),
        (&[forward, "generator=anthropic/m"], "log-probabilities"),
    ] {
        sandbox.run("spec.yaml", "out", settings).fails(2, saying);
    }
    assert!(endpoint.take_calls().is_empty());
}
