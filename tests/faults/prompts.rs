//! Prompts that a user replaces.

use serde_json::Value;

use super::{experiment, rows};
use crate::fixture::{Endpoint, Sandbox};

fn judge_prompt(sandbox: &Sandbox) -> Value {
    let manifest: Value = serde_json::from_str(&sandbox.read("out/manifest.json")).unwrap();
    manifest["arms"][0]["judges"][0]["prompt"].clone()
}

#[test]
fn files_beside_the_spec_replace_the_prompts_and_are_in_the_manifest() {
    let endpoint = Endpoint::start(|call| call.judge_or("It opened."));
    let sandbox = experiment(rows(1), "");
    let keys = "generator: mock\njudges: [self]\nprompts: {judge: j.txt, answer: a.txt}";
    let judge = "请核对：\n{{ material }}\n";
    sandbox
        .write(
            "in/spec.yaml",
            format!("dataset: ../data.jsonl\n{}{keys}", endpoint.models()),
        )
        .write("in/j.txt", judge)
        .write(
            "in/a.txt",
            "{% for n in range(1) %}{{ question }}{% endfor %} {{ passages | length }}",
        );
    sandbox.run("in/spec.yaml", "out", &[]).succeeds();
    let calls = endpoint.take_calls();
    assert_eq!(calls[0].prompt(), "What is known? 1");
    assert!(calls[1].prompt().starts_with("请核对：\n{"));
    let prompt = judge_prompt(&sandbox);
    assert_eq!(prompt["text"], judge);
    assert_eq!(prompt["sha256"], ragtrial_core::hash::sha256(judge));
}

#[test]
fn a_printed_prompt_is_the_built_in_one_however_it_is_saved() {
    let endpoint = Endpoint::start(|call| call.judge_or(""));
    let sandbox = experiment(rows(1), &(endpoint.models() + "judges: [mock]"));
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    let built_in = judge_prompt(&sandbox);
    let printed = sandbox.ragtrial(&["prompts", "judge"]).succeeds();
    let windows = format!("\u{feff}{}", printed.replace('\n', "\r\n"));
    let wide = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [printed.into_bytes(), windows.into_bytes(), wide] {
        sandbox.write("judge.txt", bytes);
        sandbox
            .run("spec.yaml", "out", &["prompts.judge=judge.txt"])
            .succeeds();
        assert_eq!(judge_prompt(&sandbox), built_in);
    }
    assert_eq!(endpoint.take_calls().len(), 1);
    sandbox
        .ragtrial(&["prompts", "jugde"])
        .fails(2, "did you mean `judge`");
}

#[test]
fn every_listed_prompt_can_be_replaced_and_one_that_no_stage_reads_is_noted() {
    let sandbox = experiment(rows(1), "");
    let listing = sandbox.ragtrial(&["prompts"]).succeeds();
    assert!(listing.contains("answer_short"));
    for name in listing.lines().map(|line| line.split(' ').next().unwrap()) {
        sandbox.write("own.txt", sandbox.ragtrial(&["prompts", name]).succeeds());
        let printed = sandbox
            .run("spec.yaml", "out", &[&format!("prompts.{name}=own.txt")])
            .succeeds();
        assert!(
            printed.contains(&format!("`prompts.{name}` was not used")),
            "{printed}"
        );
    }
}

#[test]
fn a_mistake_in_a_prompt_is_found_before_any_call_with_its_file_and_line() {
    let endpoint = Endpoint::start(|call| call.judge_or("It opened."));
    let keys = "generator: mock\njudges: [self]\nprompts: {judge: j.txt}";
    let sandbox = experiment(rows(1), &(endpoint.models() + keys));
    sandbox.run("spec.yaml", "out", &[]).fails(2, "j.txt");
    for (template, message) in [
        ("{{ material }}\n{% if %}", "j.txt, line 2: syntax error"),
        ("Go.\n\n{{ materail }}", "j.txt, line 3: undefined value"),
        (
            "Go.\n{{ material | nope }}",
            "j.txt, line 2: unknown filter",
        ),
        (
            "{% if material == 'x' %}\n{{ odd }}{% endif %}",
            "j.txt, line 2: undefined value",
        ),
        (
            "Check {material}.",
            "j.txt: the prompt `judge` must use `material`",
        ),
    ] {
        sandbox.write("j.txt", template);
        sandbox.run("spec.yaml", "out", &[]).fails(2, message);
    }
    assert!(endpoint.take_calls().is_empty());
}
