use std::collections::HashSet;

use ragtrial_data::folder::{TrialRow, UsageRow};

use super::{experiment, mock};
use crate::fixture::Endpoint;

/// A call costs 10 cents, and its worst case is $3.20: the judge may write 320 tokens.
const OUTPUT_PRICE: &str = "models.mock.price={input: 0, output: 10000}";

#[test]
fn a_budget_is_never_overshot_and_raising_it_repeats_no_call() {
    for concurrency in ["concurrency=1", "concurrency=64"] {
        let endpoint = mock();
        let sandbox = experiment(&endpoint, 100);
        let run = |budget| sandbox.run("spec.yaml", "out", &[OUTPUT_PRICE, concurrency, budget]);
        // After 68 calls, 6.80 + 3.20 still fits.
        let message = run("budget=10.05").fails(3, "has spent $6.90 of $10.05");
        assert!(message.contains("raise `budget`"));
        let mut calls = endpoint.take_calls();
        assert_eq!(calls.len(), 69);
        assert!((1..=69).contains(&sandbox.rows::<TrialRow>("out").len()));

        run("budget=10.05").fails(3, "has spent $6.90 of $10.05");
        assert!(endpoint.take_calls().is_empty());

        run("budget=14").succeeds();
        calls.extend(endpoint.take_calls());
        let distinct: HashSet<_> = calls.iter().map(|call| call.prompt()).collect();
        assert_eq!((calls.len(), distinct.len()), (100, 100));
    }
}

#[test]
fn a_budget_of_calls_covers_all_arms_and_earlier_specs() {
    let endpoint = mock();
    let sandbox = experiment(&endpoint, 10);
    sandbox
        .run("spec.yaml", "out", &["models.mock.model=earlier"])
        .succeeds();
    let settings = ["models.mock.model=[a, b]", "budget.calls=25"];
    sandbox
        .run("spec.yaml", "out", &settings)
        .fails(3, "25 of 25 calls");
    assert_eq!(endpoint.take_calls().len(), 25);
}

#[test]
fn the_remainder_is_not_spent_by_running_again() {
    let endpoint = mock();
    let sandbox = experiment(&endpoint, 100);
    let run = || sandbox.run("spec.yaml", "out", &["budget.tokens=6000"]);
    run().fails(3, "of 6000 tokens");
    assert!((1..=6000 / 110).contains(&endpoint.take_calls().len()));
    run().fails(3, "of 6000 tokens");
    assert!(endpoint.take_calls().is_empty());
}

#[test]
fn a_budget_that_cannot_be_kept_is_refused_before_any_call() {
    let endpoint = mock();
    let sandbox = experiment(&endpoint, 3);
    for (setting, cause) in [
        ("budget=5", "the price of openai/m is unknown"),
        ("budget=-1", "must be a number from 0 up"),
        ("budget=lots", "must be a number"),
        ("budget=[1, 2]", "whole experiment"),
        ("budget={}", "sets no limit"),
        ("models.mock.price={input: 1}", "price.output` is missing"),
    ] {
        sandbox.run("spec.yaml", "out", &[setting]).fails(2, cause);
    }
    assert!(endpoint.take_calls().is_empty());
}

#[test]
fn cached_and_replayed_calls_are_free() {
    let endpoint = mock();
    let sandbox = experiment(&endpoint, 3);
    let run = |more: &[&str]| {
        sandbox.ragtrial(&[&["run", "spec.yaml", "--set", OUTPUT_PRICE], more].concat())
    };
    run(&["--out", "a", "--cache", "cache"]).succeeds();
    run(&["--out", "b", "--cache", "cache", "--set", "budget=0"]).succeeds();
    run(&["--out", "c", "--replay", "a", "--set", "budget=0"]).succeeds();
    assert_eq!(sandbox.rows::<UsageRow>("c"), sandbox.rows::<UsageRow>("a"));
    run(&["--out", "b", "--set", "runs=2", "--set", "budget.calls=3"]).succeeds();
    assert_eq!(endpoint.take_calls().len(), 6);
}

#[test]
fn a_reply_without_usage_has_no_cost_and_counts_at_its_worst_case() {
    let endpoint = Endpoint::start(|call| call.judge_or("").without_usage());
    let sandbox = experiment(&endpoint, 10);
    let finished = sandbox.run(
        "spec.yaml",
        "out",
        &[OUTPUT_PRICE, "concurrency=1", "budget=10"],
    );
    finished.fails(3, "has spent $9.60 of $10.00");
    assert_eq!(endpoint.take_calls().len(), 3);
    let mut usage = sandbox.rows::<UsageRow>("out").into_iter();
    assert!(usage.all(|row| row.cost_usd.is_none() && row.n_unknown_cost == row.calls));
}

#[test]
fn a_tight_budget_buys_whole_trials_and_running_again_keeps_them() {
    let endpoint = mock();
    let sandbox = experiment(&endpoint, 100);
    // A trial makes two calls, each with a worst case of $3.20, so 19 fit, one at a time.
    let settings = [
        OUTPUT_PRICE,
        "generator={model: mock, max_tokens: 320}",
        "concurrency=16",
        "budget=5.05",
    ];
    let done = [(); 2].map(|()| {
        sandbox
            .run("spec.yaml", "out", &settings)
            .fails(3, "has spent $1.90");
        sandbox.rows::<TrialRow>("out").len()
    });
    assert_eq!(done, [9, 9]);
}

#[test]
fn judging_again_says_what_it_will_call_and_keeps_the_budget_and_prompt_of_the_spec() {
    let endpoint = mock();
    let sandbox = experiment(&endpoint, 5);
    sandbox.write("own.txt", "Be strict.\n{{ material }}");
    let settings = ["prompts.judge=own.txt", "budget.calls=5"];
    sandbox
        .run("spec.yaml", "base", &["judges=[lexical]"])
        .succeeds();
    sandbox.run("spec.yaml", "new", &settings).succeeds();
    std::fs::remove_file(sandbox.path("own.txt")).unwrap();
    endpoint.take_calls();

    let spec = sandbox.read("new/spec.yaml");
    sandbox.write("new/spec.yaml", spec.replace("calls: 5", "calls: 3"));
    let compare = || sandbox.ragtrial(&["compare", "base", "new", "--judge", "mock"]);
    let said = compare().fails(3, "3 of 3 calls");
    assert!(said.contains("about 5 calls to openai/m"), "{said}");
    sandbox.write("new/spec.yaml", spec);
    compare().succeeds();
    let calls = endpoint.take_calls();
    assert_eq!(calls.len(), 5);
    assert!(
        calls
            .iter()
            .all(|call| call.prompt().starts_with("Be strict."))
    );
}
