use std::collections::BTreeMap;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::{PRICE, experiment, mock};
use crate::fixture::{Endpoint, Finished, Sandbox};

fn dry_run(sandbox: &Sandbox, settings: &[&str]) -> Value {
    let mut arguments = vec!["run", "spec.yaml", "--out", "out", "--dry-run", "--json"];
    arguments.extend(settings.iter().flat_map(|setting| ["--set", setting]));
    serde_json::from_str(&sandbox.ragtrial(&arguments).succeeds()).unwrap()
}

/// Each stage's calls, and whether that count is exact.
fn counts(plan: &Value) -> Value {
    let stages = plan["stages"].as_array().unwrap().iter();
    stages
        .map(|s| json!([s["stage"], s["calls"], s["exact"]]))
        .collect()
}

#[test]
fn given_answers_have_an_exact_count_and_nothing_is_touched() {
    let endpoint = mock();
    let sandbox = experiment(&endpoint, 7);
    let plan = dry_run(&sandbox, &["runs=2"]);
    assert_eq!(counts(&plan), json!([["judge", 14, true]]));
    assert_eq!(plan["cost_usd"], Value::Null);
    assert!(endpoint.take_calls().is_empty() && !sandbox.path("out").exists());
    sandbox.run("spec.yaml", "out", &["runs=2"]).succeeds();
    assert_eq!(endpoint.take_calls().len(), 14);
}

#[test]
fn calls_that_hang_on_unwritten_answers_are_labelled_as_estimates() {
    let endpoint = mock();
    let sandbox = experiment(&endpoint, 7);
    let settings = [PRICE, "generator=mock", "generator.temperature=[0, 1]"];
    let plan = dry_run(&sandbox, &settings);
    assert_eq!(
        counts(&plan),
        json!([["generate", 14, true], ["judge", 14, false]])
    );
    assert!(
        plan["notes"]
            .to_string()
            .contains("assumed to make 3 claims")
    );
    let stage = &plan["stages"][0];
    let [input, output] = ["input_tokens", "output_tokens"].map(|key| stage[key].as_f64().unwrap());
    super::assert_near(stage["cost_usd"].as_f64(), input * 0.001 + output * 0.002);
}

#[test]
fn answered_calls_are_shown_and_their_folders_stay_as_they_are() {
    let endpoint = mock();
    let sandbox = experiment(&endpoint, 7);
    let run = |out, more: &[&str]| {
        let arguments = ["run", "spec.yaml", "--cache", "cache", "--out", out];
        sandbox.ragtrial(&[&arguments, more].concat())
    };
    run("out", &["--set", "budget.calls=4"]).fails(3, "budget");
    let files = || -> BTreeMap<PathBuf, Option<Vec<u8>>> {
        let entries = ["out", "cache"].map(|name| std::fs::read_dir(sandbox.path(name)).unwrap());
        let paths = entries
            .into_iter()
            .flatten()
            .map(|entry| entry.unwrap().path());
        paths
            .map(|path| (path.clone(), std::fs::read(path).ok()))
            .collect()
    };
    let before = files();
    assert_eq!(dry_run(&sandbox, &[])["calls_answered"], 4);
    let printed = run("new", &["--dry-run"]).succeeds();
    assert!(printed.contains("3 calls to make") && printed.contains("4 already answered"));
    assert!(before == files());
}

#[test]
fn no_key_model_or_system_is_needed() {
    let endpoint = mock();
    let sandbox = experiment(&endpoint, 3);
    let mut command = sandbox.command(&["run", "spec.yaml", "--dry-run", "--json"]);
    for setting in [
        "system.command=touch started",
        "judges=[mock, nli]",
        "models.mock.api_key_env=UNSET_KEY",
    ] {
        command.args(["--set", setting]);
    }
    command
        .env("HF_HOME", sandbox.path("hf"))
        .env("HF_ENDPOINT", &endpoint.url);
    let plan: Value = serde_json::from_str(&Finished::of(&mut command).succeeds()).unwrap();
    assert_eq!(counts(&plan)[0], json!(["generate", 3, true]));
    assert_eq!(counts(&plan)[1][2], false);
    assert_eq!(plan["stages"][2]["cost_usd"], 0.0);
    assert!(
        ["started", "hf", "reports"]
            .iter()
            .all(|name| !sandbox.path(name).exists())
    );
}

#[test]
fn a_dry_run_of_piped_answers_writes_no_folder() {
    let sandbox = experiment(&mock(), 3);
    let mut command = sandbox.command(&["score", "-", "--judge", "lexical", "--dry-run"]);
    command.stdin(std::fs::File::open(sandbox.path("data.jsonl")).unwrap());
    assert!(
        Finished::of(&mut command)
            .succeeds()
            .contains("needs no model call")
    );
    assert!(!sandbox.path("reports").exists());
}

/// The references are tiktoken's counts with `o200k_base`.
#[test]
fn input_tokens_are_near_a_real_tokenizers_in_english_and_chinese() {
    let english = "The harbour bridge opened in 1987, after six years of construction, and now \
        carries about 42,000 vehicles a day between the old town and the northern suburbs. ";
    let chinese = "港口大桥于1987年通车，历时六年建成，如今每天约有四万两千辆汽车往返于老城区和北部郊区之间。";
    let endpoint = Endpoint::start(|call| call.judge_or(""));
    let sandbox = experiment(&endpoint, 1);
    let tokens = |context: String| {
        sandbox.write_rows(
            "data.jsonl",
            [json!({"question": "When?", "contexts": [context]})],
        );
        dry_run(&sandbox, &["generator=mock"])["stages"][0]["input_tokens"]
            .as_f64()
            .unwrap()
    };
    for (sentence, reference) in [(english, 1401.0), (chinese, 1640.0)] {
        let ratio = (tokens(sentence.repeat(41)) - tokens(sentence.to_owned())) / reference;
        assert!((0.85..1.15).contains(&ratio), "{ratio}");
    }
}
