use ragtrial_core::text::{REFUSAL_EN, REFUSAL_ZH};
use serde_json::json;

use super::{answers, assert_says, steps};
use crate::fixture::{Endpoint, Reply, Sandbox};

const QUESTION: &str = "Who painted the bridge?";
/// These have a coverage of 1, 0.5 and 0.
const COVERS: &str = "Voss painted the bridge.";
const HALF: &str = "The bridge is long.";
const NOTHING: &str = "Fog is rare.";

/// Given answers, each with its passage. An answer to an unanswerable question is wrong.
fn sweep(cases: &[(usize, &str, bool)]) -> (Sandbox, String) {
    let cases = cases.iter().flat_map(|case| vec![case; case.0]);
    let rows = cases.enumerate().map(|(id, (_, passage, answerable))| {
        let references = Vec::from_iter(answerable.then_some("Voss"));
        json!({"id": id, "question": QUESTION, "contexts": [passage], "answer": "Voss",
            "references": references, "answerable": answerable})
    });
    let sandbox = Sandbox::new();
    sandbox.write_rows("data.jsonl", rows);
    let spec = "dataset: data.jsonl\njudges: []\nrefusal: sweep\n";
    let printed = sandbox
        .write("spec.yaml", spec)
        .run("spec.yaml", "out", &[]);
    (sandbox, printed.succeeds())
}

#[test]
fn a_declined_question_is_not_sent_and_is_refused_in_its_own_language() {
    let endpoint = Endpoint::start(|_| Reply::text("Voss [1]"));
    let sandbox = Sandbox::new();
    let rows = [
        (QUESTION, COVERS, true),
        (QUESTION, NOTHING, false),
        ("灯塔是谁建造的？", "食堂中午开门。", true),
    ];
    let row = |(question, passage, answerable)| json!({"question": question, "contexts": [passage], "answerable": answerable});
    sandbox.write_rows("data.jsonl", rows.map(row));
    let spec = "dataset: data.jsonl\ngenerator: mock\njudges: []\nrefusal: 0.5\n";
    sandbox.write("spec.yaml", format!("{spec}{}", endpoint.models()));
    let printed = sandbox.run("spec.yaml", "out", &[]).succeeds();
    assert_eq!(answers(&sandbox), ["Voss [1]", REFUSAL_EN, REFUSAL_ZH]);
    assert_eq!(endpoint.take_calls().len(), 1);
    assert_eq!(sandbox.mean("out", "refusal_recall", None), 1.0);
    assert_eq!(sandbox.mean("out", "over_refusal", None), 0.5);
    let absent = "left out: top_score, margin, agreement, reranker, no_conflict.";
    assert_says(&printed, &["Signals: coverage.", absent]);

    let arms = ["refusal=[none, sweep, 0.5]"];
    sandbox.run("spec.yaml", "out", &arms).succeeds();
    let declined = steps(&sandbox, "declined");
    assert_eq!(
        Vec::from_iter(declined.iter().map(|s| &*s.arm)),
        ["refusal=0.5"; 2]
    );
    for (setting, saying) in [
        ("refusal=1.5", "refusal"),
        ("refusal.weights.coverage=0", "no signal has a weight"),
        ("refusal.weights.covrage=1", "did you mean `coverage`"),
    ] {
        sandbox.run("spec.yaml", "bad", &[setting]).fails(2, saying);
    }
}

#[test]
fn the_retrievers_and_the_rerankers_signals_reach_the_policy() {
    let endpoint = Endpoint::start(|_| Reply::relevance([0.8, 0.1].into_iter()));
    let sandbox = Sandbox::new();
    let row = json!({"question": QUESTION, "contexts": [COVERS, NOTHING]});
    sandbox.write_rows("data.jsonl", [row]);
    let spec = "dataset: data.jsonl\nretriever: {rerank: mock}\ngenerator: extractive\njudges: []\n\
        refusal: {threshold: 0.95, weights: {margin: 1, reranker: 1}}\n";
    sandbox.write("spec.yaml", format!("{spec}{}", endpoint.models()));
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    // The second passage scores 0, so the margin is 1.
    assert_eq!(steps(&sandbox, "declined")[0].value, Some(0.9));
}

#[test]
fn the_sweep_proposes_the_threshold_with_the_fewest_mistakes() {
    // Above 0.5, the 20 wrong answers go, and 4 of the 20 right ones.
    let cases = [(16, COVERS, true), (4, HALF, true), (20, HALF, false)];
    let (sandbox, printed) = sweep(&cases);
    let figures = ["from 0.50 [", "to 0.00 [", "to 0.20 [", "by -0.40 ["];
    assert_says(&printed, &figures);
    assert_says(&printed, &["threshold: 0.51", "That is a gain"]);
    assert!(sandbox.path("out/plots/refusal-sweep-a.svg").exists());
    let row = "0.51, proposed (held out)";
    assert_says(&sandbox.read("out/report.md"), &[row]);
    assert_says(&sandbox.read("out/report.html"), &[row]);
    let chinese = sandbox.ragtrial(&["report", "out", "--lang", "zh"]);
    chinese.succeeds();
    assert_says(&sandbox.read("out/report.md"), &["建议的拒答阈值：0.51"]);

    sandbox
        .run("spec.yaml", "out", &["refusal=0.51"])
        .succeeds();
    assert_eq!(sandbox.mean("out", "over_refusal", None), 0.2);
    let draft = steps(&sandbox, "declined").remove(0).subject;
    assert_eq!(draft.as_deref(), Some("Voss"));
}

#[test]
fn a_threshold_gets_no_credit_from_the_question_that_chose_it() {
    // Only the one wrong answer speaks for a threshold, and its own fold does not see it.
    let (_, printed) = sweep(&[(9, COVERS, true), (1, NOTHING, false)]);
    let proposal = "threshold: 0.01 (the folds chose 0 to 0.01)";
    assert_says(&printed, &[proposal, "from 0.10 [", "to 0.10 ["]);
    assert_says(&printed, &["not shown to help"]);
}

#[test]
fn a_gain_that_comes_from_declining_everything_is_not_called_one() {
    let (_, printed) = sweep(&[(5, HALF, true), (35, HALF, false)]);
    assert_says(&printed, &["not shown to beat declining every question"]);
    let (_, printed) = sweep(&[(2, HALF, true), (2, HALF, false)]);
    assert_says(&printed, &["needs five independent questions"]);
}
