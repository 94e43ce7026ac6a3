//! Prices and usage. The mock reports 100 tokens in and 10 out for every call.

mod budget;
mod dry_run;

use ragtrial_data::folder::{CallRow, UsageRow};
use serde_json::json;

use crate::fixture::{Endpoint, Reply, Sandbox};

/// At this price a call costs $0.10 + $0.02.
const PRICE: &str = "models.mock.price={input: 1000, output: 2000}";
const ANSWER: &str = "The bridge opened in 1987.";

fn mock() -> Endpoint {
    Endpoint::start(|call| call.judge_or(ANSWER))
}

/// `spec.yaml` judges `count` given answers with the mock.
fn experiment(endpoint: &Endpoint, count: usize) -> Sandbox {
    let sandbox = Sandbox::new();
    let row = |n: usize| {
        let context = format!("{ANSWER} {}", "It is long. ".repeat(n % 7 * 20));
        json!({"id": n, "question": format!("When did bridge {n} open?"), "contexts": [context], "answer": ANSWER})
    };
    sandbox.write_rows("data.jsonl", (0..count).map(row));
    let spec = format!("dataset: data.jsonl\njudges: [mock]\n{}", endpoint.models());
    sandbox.write("spec.yaml", spec);
    sandbox
}

#[track_caller]
fn assert_near(found: Option<f64>, expected: f64) {
    assert!(
        (found.unwrap() - expected).abs() < 1e-9,
        "{found:?} is not {expected}"
    );
}

#[test]
fn each_stage_has_its_tokens_cost_and_latency() {
    let endpoint = mock();
    let sandbox = experiment(&endpoint, 5);
    let printed = sandbox
        .run("spec.yaml", "out", &[PRICE, "generator=mock"])
        .succeeds();
    let usage: Vec<UsageRow> = sandbox.rows("out");
    let stages: Vec<_> = usage
        .iter()
        .map(|row| (&*row.stage, row.judge.as_deref()))
        .collect();
    assert_eq!(stages, [("generate", None), ("judge", Some("mock"))]);
    for row in usage {
        assert_eq!(
            (row.calls, row.input_tokens, row.output_tokens),
            (5, Some(500), Some(50))
        );
        assert_near(row.cost_usd, 0.6);
        assert!(row.latency_p50_ms > Some(0.0) && row.latency_p99_ms >= row.latency_p50_ms);
    }
    assert!(
        printed.contains("newly spent on models: $1.20"),
        "{printed}"
    );
    for text in [
        printed,
        sandbox.read("out/report.html"),
        sandbox.read("out/report.md").replace(r"\$", "$"),
    ] {
        assert!(
            text.contains("calls 10, tokens in 1000, tokens out 100, cost $1.20"),
            "{text}"
        );
    }
}

#[test]
fn an_unknown_price_is_unknown_and_a_later_one_reprices_old_calls() {
    let endpoint = mock();
    let sandbox = experiment(&endpoint, 3);
    // A listed name, but not at its provider's address.
    let name = "models.mock.model=gpt-4o";
    let printed = sandbox.run("spec.yaml", "out", &[name]).succeeds();
    assert!(
        printed.contains("cost unknown") && !printed.contains('$'),
        "{printed}"
    );
    assert!(
        sandbox
            .rows::<CallRow>("out")
            .iter()
            .all(|call| call.cost_usd.is_none())
    );
    let row = &sandbox.rows::<UsageRow>("out")[0];
    assert_eq!((row.cost_usd, row.n_unknown_cost), (None, 3));

    let printed = sandbox.run("spec.yaml", "out", &[name, PRICE]).succeeds();
    assert_eq!(endpoint.take_calls().len(), 3);
    assert_near(sandbox.rows::<UsageRow>("out")[0].cost_usd, 0.36);
    assert!(
        printed.contains(" 0 made") && !printed.contains("newly spent"),
        "{printed}"
    );
}

#[test]
fn a_rejected_reply_is_paid_for_too() {
    let endpoint = Endpoint::start(|call| match call.body["seed"].is_null() {
        true => Reply::text("I would rather not."),
        false => call.judge_or(ANSWER),
    });
    let sandbox = experiment(&endpoint, 3);
    sandbox.run("spec.yaml", "out", &[PRICE]).succeeds();
    let row = &sandbox.rows::<UsageRow>("out")[0];
    assert_eq!(row.calls, 6);
    assert_near(row.cost_usd, 0.72);
}

#[test]
fn a_call_that_arms_share_is_paid_for_once() {
    let endpoint = mock();
    let sandbox = experiment(&endpoint, 3);
    sandbox
        .run("spec.yaml", "out", &[PRICE, "retriever.top_k=[2, 3]"])
        .succeeds();
    let usage = sandbox.rows::<UsageRow>("out");
    let counts: Vec<_> = usage.iter().map(|row| (row.calls, row.n_shared)).collect();
    assert_eq!(counts, [(3, 0), (0, 3)]);
    assert_eq!(endpoint.take_calls().len(), 3);
}
