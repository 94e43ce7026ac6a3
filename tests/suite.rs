//! `detectors:` in a spec and `score --detector`, through everything else that a run can do.

use ragtrial_core::Status;
use ragtrial_data::folder::{CallRow, DetectionRow, SpanRow, TrialRow};
use serde_json::{Value, json};

use crate::fixture::{Endpoint, Finished, Reply, Sandbox, bridges};

/// Eight answers, of which q3 and q7 are wrong. `rules` is sure of the first four.
fn experiment(keys: &str) -> Sandbox {
    let row = |number: usize| {
        let mut row = bridges::row(number);
        row["rules"] = json!([0.0, 0.0, 0.0, 1.0].get(number).unwrap_or(&0.5));
        row
    };
    let sandbox = bridges::experiment(0, keys);
    sandbox.write_rows("data.jsonl", (0..8).map(row));
    sandbox
}

fn cascade(endpoint: &Endpoint) -> Sandbox {
    let tiers = "[{detector: {kind: column, column: rules}}, mock]";
    let detectors = format!("judges: []\ndetectors: [{{kind: cascade, tiers: {tiers}}}]");
    experiment(&(endpoint.models() + &detectors))
}

fn honest() -> Endpoint {
    Endpoint::start(|call| Reply::text(&bridges::reply(call).replace("0.9", "0.99")))
}

fn as_json(finished: Finished) -> Value {
    serde_json::from_str(&finished.succeeds()).unwrap()
}

#[test]
fn score_takes_detectors_by_name_or_as_maps_and_sql_reads_what_they_found() {
    let sandbox = experiment("");
    let command = "score data.jsonl --out out --judge lexical --detector factual --detector";
    let arguments = Vec::from_iter(command.split(' ').chain(["{kind: column, column: rules}"]));
    sandbox.ragtrial(&arguments).succeeds();
    assert_eq!(sandbox.mean("out", "risk", Some("factual")), 0.25);
    assert_eq!(sandbox.mean("out", "risk", Some("rules")), 0.375);

    let query = |sql| as_json(sandbox.ragtrial(&["query", "out", sql, "--json"]));
    let sql = "SELECT detector, risk, explanation FROM detections WHERE example_id = 'q3'";
    let claims = "Claims: 0 supported, 0 unsupported, 1 contradicted.";
    let expected = json!([
        {"detector": "factual", "risk": 1.0, "explanation": claims},
        {"detector": "rules", "risk": 1.0, "explanation": "The column `rules` holds 1."},
    ]);
    assert_eq!(query(sql), expected);
    let sql = r#"SELECT example_id, start, "end" FROM spans WHERE judge = 'factual'"#;
    assert_eq!(query(sql).as_array().unwrap().len(), 2);

    let manifest: Value = serde_json::from_str(&sandbox.read("out/manifest.json")).unwrap();
    let settings =
        json!({"kind": "column", "column": "rules", "higher": "worse", "range": [0.0, 1.0]});
    assert_eq!(manifest["arms"][0]["detectors"][1]["settings"], settings);
}

#[test]
fn a_span_counts_code_points_and_a_refusal_has_no_risk() {
    let sandbox = experiment("detectors: [factual, flag-all]");
    let contexts = ["大桥于1987年通车。"];
    let row = |answer| json!({"question": "介绍一下", "contexts": contexts, "answer": answer});
    let answers = [
        "大桥于1987年通车。渡轮可载90辆车。",
        "抱歉，我无法回答这个问题。",
    ];
    sandbox.write_rows("data.jsonl", answers.map(row));
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    let spans = sandbox.rows::<SpanRow>("out");
    let spans: Vec<_> = spans.iter().map(|s| (&*s.judge, s.start, s.end)).collect();
    assert_eq!(spans, [("lexical", 11, 20), ("factual", 11, 20)]);
    for refused in &sandbox.rows::<DetectionRow>("out")[2..] {
        assert_eq!(
            (refused.risk, refused.status),
            (None, Status::NotApplicable)
        );
    }
}

#[test]
fn a_later_tier_is_called_and_charged_only_for_what_earlier_ones_pass_on() {
    let endpoint = honest();
    let sandbox = cascade(&endpoint);
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    let mut asked: Vec<_> = endpoint.take_calls().iter().map(bridges::number).collect();
    asked.sort_unstable();
    assert_eq!(asked, [4, 5, 6, 7]);
    let found = sandbox.rows::<DetectionRow>("out");
    let tiers: Vec<_> = found.iter().flat_map(|row| row.tier.as_deref()).collect();
    assert_eq!(tiers, [["rules"; 4], ["mock"; 4]].concat());
    let calls = sandbox.rows::<CallRow>("out");
    let accounts: Vec<_> = calls.iter().flat_map(|row| row.judge.as_deref()).collect();
    assert_eq!(accounts, ["cascade: mock"; 4]);
}

#[test]
fn a_stopped_run_resumes_and_a_replay_gives_the_same_tables() {
    let endpoint = honest();
    let sandbox = cascade(&endpoint);
    (sandbox.run("spec.yaml", "out", &["budget.calls=2"])).fails(3, "budget");
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    assert_eq!(endpoint.take_calls().len(), 4);
    drop(endpoint);
    (sandbox.ragtrial(&["run", "out/spec.yaml", "--replay", "out", "--out", "again"])).succeeds();
    assert!(sandbox.results("out") == sandbox.results("again"));
}

#[test]
fn a_dry_run_counts_a_tier_for_every_answer_that_is_not_settled_yet() {
    let endpoint = honest();
    let sandbox = cascade(&endpoint);
    let strong = format!(
        "  strong: {{provider: openai, model: n, base_url: '{}'}}",
        endpoint.url
    );
    let spec = sandbox.read("spec.yaml").replace("mock]", "mock, strong]");
    sandbox.write(
        "spec.yaml",
        spec.replace("judges:", &format!("{strong}\njudges:")),
    );
    let counts = || {
        let arguments = ["run", "spec.yaml", "--out", "out", "--dry-run", "--json"];
        let plan = as_json(sandbox.ragtrial(&arguments));
        let stages = plan["stages"].as_array().unwrap().iter();
        Value::from_iter(stages.map(|s| json!([s["judge"], s["calls"], s["exact"]])))
    };
    let at_most = json!([["cascade: mock", 4, true], ["cascade: strong", 4, false]]);
    assert_eq!(counts(), at_most);
    assert!(endpoint.take_calls().is_empty());
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    assert_eq!(counts(), json!([["cascade: mock", 0, true]]));
}

#[test]
fn a_judge_that_a_detector_rests_on_is_paid_for_once() {
    let endpoint = honest();
    let sandbox = experiment(&(endpoint.models() + "judges: [mock]\ndetectors: [fusion]"));
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    assert_eq!(endpoint.take_calls().len(), 8);
    let fused = sandbox.rows::<DetectionRow>("out").pop().unwrap();
    let said = "From factual 0.50. Left out: selfcheck (no samples), token-uncertainty (no \
                log-probabilities).";
    assert_eq!(fused.explanation.unwrap(), said);
    assert_eq!(
        (fused.risk, fused.level.as_deref()),
        (Some(0.5), Some("high"))
    );
}

#[test]
fn a_failed_detector_fails_its_trial_and_leaves_the_others_their_scores() {
    let sandbox = experiment("detectors: [{kind: column, column: rules, range: [0, 0.9]}, length]");
    (sandbox.run("spec.yaml", "out", &[])).fails(3, "1 of 8 trials failed");
    let cause = "detector rules: the column `rules` holds 1, outside its `range` of 0 to 0.9";
    assert_eq!(
        sandbox.rows::<TrialRow>("out")[3].reason.as_deref(),
        Some(cause)
    );
    let counts = |name| {
        let row = sandbox.summary("out", "risk", Some(name));
        (row.n_ok, row.n_failed)
    };
    assert_eq!(["rules", "length"].map(counts), [(7, 1), (8, 0)]);
}

#[test]
fn a_gate_tests_a_detector_by_name_and_passes_over_the_floors() {
    let sandbox = experiment("detectors: [factual, flag-all]");
    for (rule, status) in [
        ("risk(factual)<=0.25", 0),
        ("risk(factual)<0.25", 1),
        ("risk<0.5", 0),
        ("risk(flag-all)<0.5", 1),
        ("risk(factaul)<0.5", 2),
    ] {
        let finished = sandbox.ragtrial(&["run", "spec.yaml", "--require", rule]);
        assert_eq!(finished.status, Some(status), "{rule}");
    }
}

#[test]
fn compare_pairs_a_detector_with_itself_and_not_with_other_settings() {
    let sandbox = experiment("detectors: [factual, novel-words]");
    sandbox.run("spec.yaml", "base", &[]).succeeds();
    let sound = |number: usize| {
        let mut row = bridges::row(number);
        row["answer"] = row["contexts"][0].clone();
        row
    };
    sandbox.write_rows("data.jsonl", (0..8).map(sound));
    sandbox.run("spec.yaml", "new", &[]).succeeds();
    let found = as_json(sandbox.ragtrial(&["compare", "base", "new", "--json"]));
    let mut metrics = found["arms"][0]["differences"].as_array().unwrap().iter();
    let risk = metrics.find(|m| m["metric"] == "risk" && m["judge"] == "factual");
    assert_eq!(risk.unwrap()["difference"], -0.25);

    let other = "detectors=[factual, {kind: novel-words, variant: share}]";
    sandbox.run("spec.yaml", "new", &[other]).succeeds();
    let refused = sandbox.ragtrial(&["compare", "base", "new"]);
    let said = refused.stdout + &refused.stderr;
    assert!(said.contains("share of novel words"), "{said}");
}

#[test]
fn a_list_in_a_detectors_settings_makes_arms_that_the_stored_spec_keeps() {
    let sandbox = experiment("detectors: [{kind: novel-words, variant: [count, share]}]");
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    sandbox.run("out/spec.yaml", "again", &[]).succeeds();
    let found = sandbox.rows::<DetectionRow>("out");
    assert_eq!(found[8].arm, "detectors.variant=share");
    assert_eq!(found, sandbox.rows::<DetectionRow>("again"));
}

#[test]
fn a_wrong_name_or_setting_is_refused_with_what_to_write() {
    for (detector, saying) in [
        ("novel_words", "did you mean `novel-words`?"),
        ("{kind: fusoin}", "did you mean `fusion`?"),
        ("{kind: fusion, wieghts: {length: 1}}", "`weights`"),
        ("{variant: share}", "needs one `kind`"),
        ("{kind: novel-words, variant: shaer}", "share"),
        ("column", "{kind: column, ...}"),
        ("{kind: factual, judge: lexcial}", "did you mean `lexical`?"),
        (
            "{kind: fusion, weights: {lenght: 1}}",
            "did you mean `length`?",
        ),
        ("{kind: fusion, weights: {length: -1}}", "must be above 0"),
        ("{kind: fusion, weights: {fusion: 1}}", "a part of itself"),
        ("{kind: fusion, levels: [0.5, 0.4, 0.9]}", "must rise"),
        ("{kind: fusion, levels: [0.5]}", "a list of 3"),
        (
            "{kind: fusion, calibration: no.json}",
            "`ragtrial calibrate` wrote",
        ),
        ("{kind: cascade, tiers: []}", "at least one tier"),
        (
            "{kind: cascade, tiers: [{detector: length, band: [0.8, 0.2]}]}",
            "must rise",
        ),
        ("{kind: length, name: lexical}", "the name of a judge"),
        ("flag-all", "two detectors are called `flag-all`"),
    ] {
        let sandbox = experiment(&format!("detectors:\n- flag-all\n- {detector}"));
        let said = sandbox.run("spec.yaml", "out", &[]).fails(2, saying);
        assert!(said.contains("spec.yaml, line 4"), "{said}");
    }
    let sandbox = experiment("detectors: [{kind: column, column: rule}]");
    (sandbox.run("spec.yaml", "out", &[])).fails(2, "did you mean `rules`?");
}
