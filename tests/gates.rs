//! Gates, by flag and in the spec. Of every four answers in `bridges`, three are faithful.

use serde_json::{Value, json};

use crate::fixture::bridges::{self, experiment};
use crate::fixture::{Endpoint, Finished, Reply, Sandbox};

fn run(sandbox: &Sandbox, flags: &[&str]) -> Finished {
    sandbox.ragtrial(&[&["run", "spec.yaml", "--out", "out"], flags].concat())
}

fn stored(sandbox: &Sandbox) -> Vec<Value> {
    let stored: Value = serde_json::from_str(&sandbox.read("out/gates.json")).unwrap();
    stored["results"].as_array().unwrap().clone()
}

fn with_mock(examples: usize, judges: &str) -> (Sandbox, Endpoint) {
    let endpoint = Endpoint::start(|call| Reply::text(&bridges::reply(call)));
    let model = json!({"provider": "openai", "model": "m", "base_url": endpoint.url});
    let keys = format!("models: {{mock: {model}}}\njudges: {judges}\n");
    (experiment(examples, &keys), endpoint)
}

#[test]
fn floors_and_ceilings_test_the_mean() {
    let sandbox = experiment(8, "");
    for (rule, status) in [
        ("faithfulness>=0.75", 0),
        ("faithfulness>0.75", 1),
        ("hallucination_rate<=0.25", 0),
        ("hallucination_rate<0.25", 1),
    ] {
        let arguments = [
            "score",
            "data.jsonl",
            "--judge",
            "lexical",
            "--require",
            rule,
        ];
        assert_eq!(sandbox.ragtrial(&arguments).status, Some(status), "{rule}");
    }
}

#[test]
fn a_failed_gate_is_shown_everywhere() {
    let sandbox = experiment(8, "gates: [answer_rate>=0.1]");
    let files = ["--junit", "ci/gates.xml", "--markdown", "gates.md"];
    let finished = run(
        &sandbox,
        &[&files[..], &["--require", "faithfulness>=0.8", "--json"]].concat(),
    );
    let printed: Value = serde_json::from_str(&finished.stdout).unwrap();
    let terminal = finished.fails(1, "1 of 2 gates failed");
    assert_eq!(printed["gates"], json!(stored(&sandbox)));
    let gate = &printed["gates"][1];
    assert_eq!(
        [&gate["value"], &gate["passed"], &gate["uncertain"]],
        [&json!(0.75), &json!(false), &json!(true)]
    );
    let files = [
        "out/report.html",
        "out/report.md",
        "ci/gates.xml",
        "gates.md",
    ];
    for text in files
        .map(|name| sandbox.read(name))
        .into_iter()
        .chain([terminal])
    {
        assert!(
            text.contains("The mean is 0.750") && text.contains("both sides of 0.8"),
            "{text}"
        );
    }
    assert!(
        sandbox
            .read("ci/gates.xml")
            .contains(r#"tests="2" failures="1""#)
    );
}

#[test]
fn a_rule_holds_for_every_arm_and_judge_unless_it_names_one() {
    let (sandbox, _endpoint) = with_mock(4, "[lexical, mock]");
    let rules = "gates=[faithfulness>=0.5, faithfulness(mock)>=0.6]";
    run(&sandbox, &["--set", "seed=[1, 2]", "--set", rules]).succeeds();
    let tested: Vec<_> = stored(&sandbox)
        .iter()
        .map(|g| json!([g["arm"], g["judge"]]))
        .collect();
    let expected = json!([
        ["seed=1", "lexical"],
        ["seed=1", "mock"],
        ["seed=2", "lexical"],
        ["seed=2", "mock"],
        ["seed=1", "mock"],
        ["seed=2", "mock"]
    ]);
    assert_eq!(json!(tested), expected);
}

#[test]
fn a_mistake_in_a_gate_is_found_before_any_call() {
    let (sandbox, endpoint) = with_mock(4, "[mock]");
    let mistakes: [(&[&str], _); 11] = [
        (&["--require", "faithfulness"], "a metric, one of"),
        (
            &["--require", "faithfullness>=0.8"],
            "did you mean `faithfulness`",
        ),
        (
            &["--require", "faithfulness(mok)>=0.8"],
            "did you mean `mock`",
        ),
        (&["--require", "faithfulness>=80"], "from 0 to 1"),
        (&["--require", "f1>=80", "--dry-run"], "from 0 to 1"),
        (&["--set", "gates=[f1=1]"], "--set gates"),
        (&["--set", "max_drop.f1=2"], "from 0 to 1"),
        (&["--set", "max_drop.f1=[0.1, 0.2]"], "takes no list"),
        (&["--max-drop", "f1=0.1"], "needs a baseline"),
        (&["--baseline", "nowhere"], "no gate uses it"),
        (
            &["--baseline", "nowhere", "--max-drop", "f1=0.1"],
            "not a run folder",
        ),
    ];
    for (flags, saying) in mistakes {
        run(&sandbox, flags).fails(2, saying);
    }
    assert!(endpoint.take_calls().is_empty() && !sandbox.path("out").exists());
}

#[test]
fn a_gate_on_a_metric_without_a_value_fails_with_the_reason() {
    let sandbox = experiment(4, "gates: [f1>=0]");
    for (metrics, reason) in [
        ("metrics=null", "no example has a reference answer"),
        ("metrics=[f1, faithfulness]", "could not be computed"),
        ("metrics=[faithfulness]", "not measured"),
    ] {
        run(&sandbox, &["--set", metrics]).fails(1, "failed");
        let gate = &stored(&sandbox)[0];
        assert!(
            gate["value"].is_null() && gate["reason"].as_str().unwrap().contains(reason),
            "{gate}"
        );
    }
}

#[test]
fn a_run_that_stopped_early_is_status_3_and_passes_no_gate() {
    let (sandbox, _endpoint) = with_mock(8, "[mock]");
    let rule = ["--require", "faithfulness>=0"];
    run(
        &sandbox,
        &[&rule[..], &["--set", "budget.calls=3", "--junit", "j.xml"]].concat(),
    )
    .fails(3, "calls");
    assert!(sandbox.read("j.xml").contains(r#"failures="1""#));
    sandbox
        .ragtrial(&[&["report", "out"], &rule[..]].concat())
        .fails(3, "did not finish");
}

#[test]
fn a_finished_folder_can_be_gated_and_a_new_run_forgets_its_gates() {
    let sandbox = experiment(8, "");
    run(&sandbox, &[]).succeeds();
    sandbox
        .ragtrial(&["report", "out", "--require", "faithfulness>0.9"])
        .fails(1, "failed");
    let again = sandbox
        .ragtrial(&["report", "out", "--lang", "zh"])
        .succeeds();
    assert!(again.contains("均值为 0.750"), "{again}");
    assert!(!run(&sandbox, &[]).succeeds().contains("gate"));
}

#[test]
fn a_run_may_fall_behind_its_baseline_only_so_far() {
    let sandbox = experiment(8, "");
    sandbox.run("spec.yaml", "base", &[]).succeeds();
    // One more wrong answer in eight is a drop of 0.125.
    let data = sandbox
        .read("data.jsonl")
        .replacen("1987. [1]", "1999. [1]", 1);
    sandbox.write("data.jsonl", data);
    let against = |rule| run(&sandbox, &["--baseline", "base", "--max-drop", rule]);
    against("faithfulness=0.125").succeeds();
    against("faithfulness=0.12").fails(1, "failed");
    assert_eq!(stored(&sandbox)[0]["value"], -0.125);
    against("hallucination_rate=0.12").fails(1, "failed");
    against("f1=0.1").fails(2, "has no f1");

    let spec = "dataset: ../data.jsonl\njudges: [lexical]\nbaseline: ../base\nmax_drop: {faithfulness: 0.1}";
    sandbox.write("ci/spec.yaml", spec);
    sandbox.run("ci/spec.yaml", "out", &[]).fails(1, "failed");
    sandbox
        .run("ci/spec.yaml", "base", &[])
        .fails(2, "own folder");
    sandbox
        .run("ci/spec.yaml", "out", &["dataset.limit=4"])
        .fails(2, "4 are only in the baseline");
}

#[test]
fn a_run_that_could_not_be_compared_with_its_baseline_calls_no_model() {
    let (sandbox, endpoint) = with_mock(8, "[mock]");
    sandbox.run("spec.yaml", "base", &[]).succeeds();
    endpoint.take_calls();
    let against = |setting| {
        let gate = ["--baseline", "base", "--max-drop", "faithfulness=0.1"];
        run(&sandbox, &[&gate[..], &["--set", setting]].concat())
    };
    against("dataset.limit=4").fails(2, "the data differ");
    against("models.mock.model=other").fails(2, "openai/m against openai/other");
    against("seed=[1, 2]").fails(2, "no arms pair");
    assert!(endpoint.take_calls().is_empty());
    against("seed=2").succeeds();
}

#[test]
fn an_arm_that_was_compared_with_nothing_fails_every_gate() {
    let sandbox = experiment(8, "");
    sandbox
        .run("spec.yaml", "base", &["seed=[1, 2]"])
        .succeeds();
    let gate = ["--max-drop", "faithfulness=0.1"];
    let flags = ["--set", "seed=[1, 3]", "--baseline", "base"];
    run(&sandbox, &[&flags[..], &gate].concat()).fails(1, "2 of 3 gates failed");
    for gate in [&gate[..], &["--gate"]] {
        let arguments = [&["compare", "base", "out"], gate].concat();
        sandbox.ragtrial(&arguments).fails(1, "error: 2 of");
    }
}

#[test]
fn users_text_is_inert_in_the_files_for_ci() {
    let sandbox = experiment(4, r#"name: "<b>&\"\x01 @team #12 [x](y)""#);
    let flags = [
        "--require",
        "recall@5>0",
        "--junit",
        "j.xml",
        "--markdown",
        "m.md",
    ];
    run(&sandbox, &flags).fails(1, "failed");
    assert!(
        sandbox
            .read("j.xml")
            .contains(r#"name="&lt;b&gt;&amp;&quot;\u{1} @team"#)
    );
    let comment = sandbox.read("m.md");
    assert!(comment.contains("recall@5"), "{comment}");
    for live in ["<b>", "@team", "#12", "[x](y)", "\x01"] {
        assert!(!comment.contains(live), "{comment}");
    }
}
