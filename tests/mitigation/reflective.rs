use super::*;

const KEYS: &str = "mitigation: {kind: self-reflective, rounds: 1}";

/// Judges honestly, and writes these two drafts.
fn writer(first: &'static str, revised: &'static str) -> Endpoint {
    Endpoint::start(
        move |call| match call.prompt().contains("An earlier answer") {
            true => call.judge_or(revised),
            false => call.judge_or(first),
        },
    )
}

#[test]
fn a_doubted_claim_is_searched_for_and_the_revision_cites_what_was_found() {
    let endpoint = writer(
        "Voss was the engineer. [1]",
        "Mara Voss was its engineer. [3]",
    );
    let sandbox = run(&endpoint, KEYS);
    let expected = [
        "doubted",
        "searched_again",
        "added",
        "added",
        "revised",
        "accepted",
    ];
    assert_eq!(actions(&sandbox), expected);
    let held = passages(&sandbox);
    assert_eq!((held.len(), &*held[0]), (3, "toll"));
    assert_eq!(citations(&sandbox), [held[2].clone()]);
    assert_eq!(
        stages(&sandbox),
        ["generate", "generate", "mitigate", "mitigate"]
    );
    let revising = endpoint.take_calls().remove(2);
    assert!(revising.prompt().contains(BUILT));
    assert!(revising.prompt().contains("- Voss was the engineer."));
}

#[test]
fn a_supported_draft_stands_and_a_critic_that_also_judges_is_named() {
    let endpoint = writer("The toll of the bridge is posted. [1]", "");
    let sandbox = run(
        &endpoint,
        "mitigation: {kind: self-reflective, critic: lexical}",
    );
    assert_eq!(actions(&sandbox), ["accepted"]);
    assert_eq!(stages(&sandbox), ["generate"]);
    assert!(sandbox.read("out/report.md").contains("also the critic"));
}

#[test]
fn a_worse_revision_is_dropped_with_the_passages_that_only_it_saw() {
    let first = "The toll of the bridge is posted. [1] The mayor collects it. [2]";
    let sandbox = run(&writer(first, "The moon collects it. [2]"), KEYS);
    assert_eq!(trial(&sandbox).answer.as_deref(), Some(first));
    assert_eq!(passages(&sandbox), ["toll"]);
    assert_eq!(citations(&sandbox), ["toll", "[2]"]);
    assert_eq!(actions(&sandbox).last().unwrap(), "gave_up");
}

#[test]
fn a_question_that_needs_no_passages_is_answered_without_a_search() {
    let endpoint = Endpoint::start(|call| match call.prompt().contains("look something up") {
        true => Reply::text("no"),
        false => Reply::text("The mayor collects it."),
    });
    let sandbox = run(
        &endpoint,
        "mitigation: {kind: self-reflective, router: self}",
    );
    assert_eq!(actions(&sandbox), ["skipped_search"]);
    assert!(passages(&sandbox).is_empty());
    assert_eq!(endpoint.take_calls()[1].prompt(), trial(&sandbox).question);
    assert_eq!(sandbox.mean("out", "recall@1", None), 0.0);
}

#[test]
fn a_chinese_refusal_is_tried_again_with_more_passages() {
    let endpoint = Endpoint::start(|call| match call.prompt().contains("李春") {
        true => Reply::text("赵州桥由李春建造。[2]"),
        false => Reply::text("根据所给资料，我无法回答这个问题。"),
    });
    let sandbox = experiment(
        &endpoint,
        "mitigation: {kind: self-reflective, critic: lexical}",
    );
    let texts = [
        ("ask", "赵州桥是谁设计的，常有人问。"),
        ("who", "赵州桥由李春建造。"),
    ];
    sandbox.write_rows(
        "corpus.jsonl",
        texts.map(|(id, text)| json!({"id": id, "text": text})),
    );
    sandbox.write_rows("data.jsonl", [json!({"question": "赵州桥是谁设计的？"})]);
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    assert_eq!(
        actions(&sandbox),
        ["searched_again", "added", "revised", "accepted"]
    );
    assert_eq!(citations(&sandbox), ["who"]);
}
