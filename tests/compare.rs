//! `ragtrial compare`, and the arms of one run.

use serde_json::{Value, json};

use crate::fixture::{Endpoint, Reply, Sandbox, shared_data};

const RIGHT: &str = "The bridge opened in 1962.";
const WRONG: &str = "The bridge opened in 1999.";

fn example(n: u32, answer: &str) -> Value {
    json!({
        "id": format!("q{n}"),
        "question": format!("When did bridge {n} open?"),
        "contexts": [RIGHT],
        "references": [RIGHT],
        "answer": answer,
    })
}

/// 40 examples, of which the first `wrong` have a wrong and unsupported answer.
fn examples(wrong: u32) -> impl DoubleEndedIterator<Item = Value> {
    (0..40).map(move |n| example(n, if n < wrong { WRONG } else { RIGHT }))
}

fn score(sandbox: &Sandbox, out: &str, rows: impl IntoIterator<Item = Value>, flags: &[&str]) {
    sandbox.write_rows("answers.jsonl", rows);
    sandbox
        .ragtrial(
            &[
                &["score", "answers.jsonl", "--judge", "lexical", "--out", out],
                flags,
            ]
            .concat(),
        )
        .succeeds();
}

fn scored(base: u32, new: u32) -> Sandbox {
    let sandbox = Sandbox::new();
    score(&sandbox, "base", examples(base), &[]);
    score(&sandbox, "new", examples(new), &[]);
    sandbox
}

/// The exit status, the JSON and stderr.
fn compare(sandbox: &Sandbox, flags: &[&str]) -> (i32, Value, String) {
    let done = sandbox.ragtrial(&[&["compare", "base", "new", "--json"], flags].concat());
    let found = serde_json::from_str(&done.stdout).unwrap_or_default();
    (done.status.unwrap(), found, done.stderr)
}

fn metric<'a>(found: &'a Value, name: &str) -> &'a Value {
    let mut differences = found["arms"][0]["differences"].as_array().unwrap().iter();
    differences.find(|row| row["metric"] == name).unwrap()
}

#[track_caller]
fn near(value: &Value, expected: f64) {
    assert!(
        (value.as_f64().unwrap() - expected).abs() < 5e-4,
        "{value} is not {expected}"
    );
}

/// Runs the command that a refusal printed.
fn follow_advice(sandbox: &Sandbox, stderr: &str) -> Value {
    let command = stderr
        .lines()
        .last()
        .unwrap()
        .trim()
        .strip_prefix("ragtrial ")
        .unwrap();
    let words: Vec<_> = command.split(' ').chain(["--json"]).collect();
    serde_json::from_str(&sandbox.ragtrial(&words).succeeds()).unwrap()
}

#[test]
fn flashrags_e5_run_gains_17_questions_and_loses_7() {
    let Some(runs) = shared_data("user-files/flashrag") else {
        return;
    };
    let sandbox = Sandbox::new();
    for (run, out) in [("bm25", "base"), ("e5", "new")] {
        let file = format!("{runs}/{run}/intermediate_data.json");
        sandbox
            .ragtrial(&["score", &file, "--judge", "lexical", "--out", out])
            .succeeds();
    }
    let (status, found, _) = compare(&sandbox, &[]);
    let exact = metric(&found, "exact_match");
    assert_eq!(
        (status, &exact["gained"], &exact["lost"]),
        (0, &json!(17), &json!(7))
    );
    near(&exact["difference"], 0.10);
    near(&exact["ci_low"], 0.004);
    near(&exact["ci_high"], 0.196);
    assert_eq!(found["arms"][0]["warnings"][0]["kind"], "refusals");
}

#[test]
fn a_regression_is_worse_in_each_metrics_own_direction_whatever_the_order_and_runs() {
    let sandbox = Sandbox::new();
    score(&sandbox, "base", examples(2), &[]);
    score(&sandbox, "new", examples(22).rev(), &["--set", "runs=3"]);
    let before = [sandbox.files("base"), sandbox.files("new")];
    let (status, found, _) = compare(&sandbox, &["--gate", "--junit", "gates.xml"]);
    assert_eq!(status, 1);
    for (name, by) in [("exact_match", -0.5), ("hallucination_rate", 0.5)] {
        near(&metric(&found, name)["difference"], by);
        assert_eq!(metric(&found, name)["verdict"], "worse");
        assert_eq!(metric(&found, name)["lost"], 20);
    }
    let flip = &found["arms"][0]["flips"][0];
    assert_eq!(
        [
            &flip["example_id"],
            &flip["base_answer"],
            &flip["new_answer"]
        ],
        ["q2", RIGHT, WRONG]
    );
    assert!(sandbox.read("gates.xml").contains("<failure"));
    assert!(
        sandbox
            .read("reports/new-vs-base/compare.md")
            .contains("new is worse than base")
    );
    assert_eq!(before, [sandbox.files("base"), sandbox.files("new")]);
    assert!(
        sandbox
            .ragtrial(&["compare", "new", "base", "--gate"])
            .succeeds()
            .contains("better")
    );
}

#[test]
fn max_drop_tests_the_difference_itself_and_fails_without_one() {
    let sandbox = scored(4, 6);
    assert_eq!(compare(&sandbox, &["--gate"]).0, 0);
    for (rule, status) in [
        ("exact_match=0.05", 0),
        ("exact_match=0.04", 1),
        ("hallucination_rate(lexical)=0.04", 1),
        ("faithfulness(nli)=0.5", 1),
        ("recall@5=0.5", 1),
        ("exact_mach=0.1", 2),
        ("exact_match=5", 2),
    ] {
        assert_eq!(compare(&sandbox, &["--max-drop", rule]).0, status, "{rule}");
    }
}

#[test]
fn a_gate_that_passes_on_the_answers_left_says_how_many_were_refused() {
    let sandbox = Sandbox::new();
    score(&sandbox, "base", examples(0), &[]);
    let shy = (0..40).map(|n| example(n, if n < 10 { "I don't know." } else { RIGHT }));
    score(&sandbox, "new", shy, &[]);
    let (status, found, _) = compare(&sandbox, &["--max-drop", "faithfulness=0.2"]);
    assert_eq!(status, 0);
    assert!(
        found["gates"][0]["reason"]
            .as_str()
            .unwrap()
            .contains("25.0%")
    );
}

#[test]
fn refusing_everything_does_not_pass_the_gate() {
    let sandbox = Sandbox::new();
    let only = ["--set", "metrics=[faithfulness]"];
    score(&sandbox, "base", examples(4), &only);
    score(
        &sandbox,
        "new",
        (0..40).map(|n| example(n, "I don't know.")),
        &only,
    );
    let (status, found, _) = compare(&sandbox, &["--gate"]);
    assert_eq!(status, 1);
    assert_eq!(
        metric(&found, "faithfulness")["reason"]["kind"],
        "lost_in_new"
    );
}

#[test]
fn different_data_is_refused_and_the_printed_command_compares_what_is_shared() {
    let sandbox = Sandbox::new();
    score(&sandbox, "base", examples(0), &[]);
    let mut rows: Vec<_> = examples(12).skip(3).chain([example(99, RIGHT)]).collect();
    rows[0]["references"] = json!(["1999"]);
    score(&sandbox, "new", rows, &[]);
    let (status, found, stderr) = compare(&sandbox, &[]);
    assert_eq!(
        (status, &metric(&found, "f1")["difference"]),
        (2, &Value::Null)
    );
    let found = follow_advice(&sandbox, &stderr);
    let counts = ["shared", "only_in_base", "only_in_new", "changed"];
    assert_eq!(
        counts.map(|key| &found["arms"][0]["examples"][key]),
        [36, 3, 1, 1]
    );
    near(&metric(&found, "exact_match")["difference"], -8.0 / 36.0);
}

#[test]
fn different_judges_are_refused_and_the_printed_command_judges_both_without_generating() {
    let endpoint = Endpoint::start(|call| match call.prompt().contains("bridge 7 ") {
        true if call.material().is_none() => Reply::error(400, "bad", "no answer today"),
        _ => call.judge_or(if call.body["temperature"] == 1.0 {
            WRONG
        } else {
            RIGHT
        }),
    });
    let sandbox = Sandbox::new();
    let spec = "dataset: data.jsonl\ngenerator: {model: mock, temperature: 0.5}\nruns: 2\n\
        seed: [1, 2]\njudges: [lexical]\n";
    sandbox
        .write_rows("data.jsonl", examples(0))
        .write("spec.yaml", endpoint.models() + spec);
    sandbox.run("spec.yaml", "base", &[]).succeeds();
    sandbox
        .run(
            "spec.yaml",
            "new",
            &["judges=[mock]", "generator.temperature=1.0"],
        )
        .succeeds();
    std::fs::remove_file(sandbox.path("data.jsonl")).unwrap();

    let (status, found, stderr) = compare(&sandbox, &[]);
    assert!(
        status == 2 && stderr.contains("lexical against mock"),
        "{stderr}"
    );
    assert_eq!(metric(&found, "faithfulness")["verdict"], "not_compared");
    assert_eq!(metric(&found, "exact_match")["verdict"], "worse");
    let (status, gated, _) = compare(&sandbox, &["--max-drop", "faithfulness=1"]);
    assert_eq!((status, &gated["gates"][0]["passed"]), (2, &json!(false)));

    endpoint.take_calls();
    let found = follow_advice(&sandbox, &stderr);
    let calls = endpoint.take_calls();
    assert!(!calls.is_empty() && calls.iter().all(|call| call.material().is_some()));
    let faithfulness = metric(&found, "faithfulness");
    assert_eq!(
        (&faithfulness["judge"], &faithfulness["lost"]),
        (&json!("mock"), &json!(39))
    );
    assert_eq!(found["arms"].as_array().unwrap().len(), 2);
    let copy = sandbox.summary(
        "reports/new-vs-base/judged/base",
        "faithfulness",
        Some("mock"),
    );
    assert_eq!((copy.mean, copy.n_ok, copy.n_failed), (Some(1.0), 78, 2));
}

fn edit_manifest(sandbox: &Sandbox, edit: impl Fn(&mut Value)) {
    let mut manifest = serde_json::from_str(&sandbox.read("new/manifest.json")).unwrap();
    edit(&mut manifest);
    sandbox.write("new/manifest.json", manifest.to_string());
}

#[test]
fn a_judges_version_prompt_and_model_are_each_named() {
    let sandbox = scored(2, 2);
    for (key, value, named) in [
        ("version", json!(99), "version differs"),
        (
            "prompt",
            json!({"name": "judge", "sha256": "abc", "text": ""}),
            "prompt differs",
        ),
        ("models", json!([{"name": "openai/other"}]), "model differs"),
    ] {
        edit_manifest(&sandbox, |manifest| {
            manifest["arms"][0]["judges"][0][key] = value.clone()
        });
        sandbox
            .ragtrial(&["compare", "base", "new", "--gate"])
            .fails(2, named);
    }
}

#[test]
fn an_unfinished_run_is_refused_or_else_warned_of() {
    let sandbox = scored(2, 2);
    edit_manifest(&sandbox, |manifest| {
        manifest["finished"] = json!(false);
        manifest["arms"][0]["dataset"]["examples"] = json!(50);
    });
    let stderr = sandbox
        .ragtrial(&["compare", "base", "new"])
        .fails(2, "did not finish");
    assert_eq!(
        follow_advice(&sandbox, &stderr)["arms"][0]["warnings"][0]["kind"],
        "unfinished"
    );
}

#[test]
fn a_group_is_one_piece_of_evidence_and_weights_apply() {
    let sandbox = Sandbox::new();
    for (out, wrong) in [("base", 0), ("new", 20)] {
        let rows = examples(wrong).zip(0..).map(|(mut row, n)| {
            (row["group"], row["weight"]) = (json!(n / 10), json!(if n < 20 { 3 } else { 1 }));
            row
        });
        score(&sandbox, out, rows, &[]);
    }
    let (_, found, _) = compare(&sandbox, &[]);
    near(&metric(&found, "exact_match")["difference"], -0.75);
    assert_eq!(
        metric(&found, "exact_match")["verdict"],
        "no_detectable_change"
    );
}

#[test]
fn files_without_ids_pair_by_their_questions() {
    let sandbox = Sandbox::new();
    let without_id = |mut row: Value| {
        row.as_object_mut().unwrap().remove("id");
        row
    };
    score(&sandbox, "base", examples(2).map(without_id), &[]);
    score(&sandbox, "new", examples(12).rev().map(without_id), &[]);
    let (status, found, _) = compare(&sandbox, &[]);
    let exact = metric(&found, "exact_match");
    assert_eq!(
        (status, &exact["gained"], &exact["lost"]),
        (0, &json!(0), &json!(10))
    );
}

#[test]
fn arms_pair_by_name_and_the_others_are_named() {
    let sandbox = Sandbox::new();
    score(&sandbox, "base", examples(2), &["--set", "seed=[1, 2, 3]"]);
    score(&sandbox, "new", examples(2), &["--set", "seed=[3, 4, 1]"]);
    let (_, found, _) = compare(&sandbox, &[]);
    assert_eq!(
        [&found["arms"][0]["base_arm"], &found["arms"][1]["base_arm"]],
        ["seed=3", "seed=1"]
    );
    assert_eq!(
        [
            &found["arms_only_in_base"][0],
            &found["arms_only_in_new"][0]
        ],
        ["seed=2", "seed=4"]
    );
    score(&sandbox, "one", examples(2), &[]);
    sandbox
        .ragtrial(&["compare", "base", "one"])
        .fails(2, "no arms pair by name");
}

#[test]
fn a_comparison_is_never_written_into_the_folders_that_it_reads() {
    let sandbox = scored(2, 2);
    for out in ["base", "new/inside", "elsewhere/../new"] {
        sandbox
            .ragtrial(&["compare", "base", "new", "--out", out])
            .fails(2, "--out");
    }
}

#[test]
fn a_runs_arms_are_compared_with_the_first_and_answers_stay_text() {
    let sandbox = Sandbox::new();
    let marked = (0..40).map(|n| {
        example(
            n,
            if n < 20 {
                "<script>1999</script>"
            } else {
                RIGHT
            },
        )
    });
    sandbox
        .write_rows("a.jsonl", examples(0))
        .write_rows("b.jsonl", marked);
    sandbox.write(
        "spec.yaml",
        "dataset: {path: [a.jsonl, b.jsonl]}\njudges: [lexical]\n",
    );
    assert!(
        sandbox
            .run("spec.yaml", "out", &[])
            .succeeds()
            .contains("worse")
    );
    let page = sandbox.read("out/report.html");
    assert!(page.contains("B is worse than A") && page.contains("20 examples flipped"));
    assert!(page.contains("&lt;script&gt;1999") && !page.contains("<script>1999"));
    assert!(sandbox.path("out/plots/differences.svg").exists());
}
