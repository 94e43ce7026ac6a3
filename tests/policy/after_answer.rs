use ragtrial_core::text::REFUSAL_EN;
use ragtrial_data::folder::{CallRow, ClaimRow, TrialRow};
use serde_json::{Value, json};

use super::{answers, assert_says, steps};
use crate::fixture::{Endpoint, Finished, Reply, Sandbox};

const FERRY: &str = "The ferry holds 90 cars.";
const BRIDGE: &str = "The bridge opened in 1987.";
const DRAFT: &str = "The ferry holds 90 cars. Penguins guard the harbour.";
const FLATTERS: &str = "both acted on these answers and scores them";

fn experiment(keys: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let row = json!({"question": "Tell me about the port.", "contexts": [BRIDGE, FERRY],
        "answer": DRAFT, "hallucinated": true});
    sandbox.write_rows("data.jsonl", [row]);
    let spec = "dataset: data.jsonl\njudges: [lexical]\nmax_failure_rate: 1\n";
    sandbox.write("spec.yaml", format!("{spec}{keys}"));
    sandbox
}

const BY_MODEL: &str = "after_answer: {action: correct, judge: mock, corrector: mock}\n";

#[test]
fn the_final_answer_is_scored_the_draft_is_kept_and_annotations_are_no_claims() {
    let sandbox = experiment("after_answer: [none, cite, annotate, correct, reject, by-risk]");
    let printed = sandbox.run("spec.yaml", "out", &[]).succeeds();
    let cited = "The ferry holds 90 cars. [2] Penguins guard the harbour.";
    let corrected = "The ferry holds 90 cars. [2]";
    let expected = [DRAFT, cited, cited, corrected, REFUSAL_EN, REFUSAL_EN];
    assert_eq!(answers(&sandbox), expected);
    let claims = sandbox.rows::<ClaimRow>("out");
    let count = |action| claims.iter().filter(|c| c.arm.ends_with(action)).count();
    assert_eq!(["annotate", "correct", "reject"].map(count), [2, 1, 0]);
    let shown = steps(&sandbox, "annotated").remove(0).subject.unwrap();
    assert_says(&shown, &["[2] (partly verified)", "harbour. (unverified)"]);
    let drafts = steps(&sandbox, "checked")
        .into_iter()
        .filter_map(|s| s.subject);
    assert_eq!(Vec::from_iter(drafts), [DRAFT; 5]);
    // The dataset's label describes the draft.
    let trials = sandbox.rows::<TrialRow>("out");
    let labelled = Vec::from_iter(trials.iter().map(|trial| trial.label.is_some()));
    assert_eq!(labelled, [true, true, true, false, false, false]);
    assert_says(&(printed + &sandbox.read("out/report.md")), &[FLATTERS]);
}

#[test]
fn a_detectors_risk_chooses_the_action() {
    // One claim of two is unsupported, which `factual` gives a risk of 0.25.
    let sandbox = experiment("after_answer: {detector: factual, correct_from: [0.25, 0.26]}");
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    assert_eq!(steps(&sandbox, "checked")[0].value, Some(0.25));
    let has_penguins = answers(&sandbox)
        .into_iter()
        .map(|a| a.contains("Penguins"));
    assert_eq!(Vec::from_iter(has_penguins), [false, true]);
}

#[test]
fn a_models_correction_is_checked_again_counts_as_the_pipelines_cost_and_replays() {
    let endpoint = Endpoint::start(|call| call.judge_or(&format!("{BRIDGE} Seals run it.")));
    let sandbox = experiment(&format!("{BY_MODEL}{}", endpoint.models()));
    let arguments = ["run", "spec.yaml", "--out", "out", "--dry-run", "--json"];
    let plan: Value = serde_json::from_str(&sandbox.ragtrial(&arguments).succeeds()).unwrap();
    assert_eq!(plan["calls"], 3, "{plan}");
    let stopped = sandbox.run("spec.yaml", "out", &["budget.calls=2"]);
    stopped.fails(3, "budget");
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    assert_eq!(answers(&sandbox), ["The bridge opened in 1987. [1]"]);
    let sent = endpoint.take_calls();
    assert_eq!(sent.len(), 3);
    let told = r#""unsupported":["Penguins guard the harbour."]"#;
    assert_says(sent[1].prompt(), &[told]);
    let calls = sandbox.rows::<CallRow>("out");
    let accounts = Vec::from_iter(calls.iter().map(|call| (&*call.stage, call.judge.clone())));
    assert_eq!(accounts, vec![("mitigate", None); 3]);
    assert!(!sandbox.read("out/report.md").contains(FLATTERS));

    drop(endpoint);
    let replay = ["run", "out/spec.yaml", "--replay", "out", "--out", "again"];
    Finished::of(sandbox.command(&replay).env_clear()).succeeds();
    assert!(sandbox.results("out") == sandbox.results("again"));
}

#[test]
fn a_failed_correction_fails_the_trial_and_never_lets_the_draft_through() {
    let endpoint = Endpoint::start(|call| match call.verdicts() {
        Some(verdicts) => Reply::text(&verdicts.to_string()),
        None => Reply::ending("The ferry", "length"),
    });
    let sandbox = experiment(&format!("{BY_MODEL}{}", endpoint.models()));
    _ = sandbox.run("spec.yaml", "out", &[]);
    let trial = sandbox.rows::<TrialRow>("out").remove(0);
    assert_eq!(trial.answer, None);
    assert_says(&trial.reason.unwrap(), &["after_answer:", "has no end"]);
    let draft = steps(&sandbox, "check_failed").remove(0).subject;
    assert_eq!(draft.as_deref(), Some(DRAFT));
}

#[test]
fn settings_that_cannot_work_are_refused() {
    let sandbox = experiment("after_answer: by-risk");
    for (setting, saying) in [
        ("after_answer=anotate", "annotate"),
        ("after_answer.judge=lexicl", "did you mean `lexical`"),
        ("after_answer.detector=factul", "did you mean `factual`"),
        ("after_answer.corrector=self", "there is none"),
        ("after_answer.reject_from=0.3", "rising order"),
    ] {
        sandbox.run("spec.yaml", "out", &[setting]).fails(2, saying);
    }
}
