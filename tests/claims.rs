//! Atomic claims, from a mock of a language model.

use ragtrial_data::folder::{CallRow, ClaimRow, DetectionRow};
use serde_json::{Value, json};

use crate::fixture::{Endpoint, Reply, Sandbox};

const ANSWER: &str = "It opened in 1987 and has 9 arches [1].";

fn sandbox(endpoint: &Endpoint) -> Sandbox {
    let sandbox = Sandbox::new();
    let row = |id: u32| {
        json!({
            "id": id,
            "question": format!("What of bridge {id}?"),
            "contexts": ["The bridge opened in 1987."],
            "answer": ANSWER,
        })
    };
    let spec = "dataset: rows.jsonl\njudges: [lexical]\nclaims: mock\n";
    sandbox
        .write_rows("rows.jsonl", (1..=3).map(row))
        .write("spec.yaml", endpoint.models() + spec);
    sandbox
}

fn two_claims() -> Endpoint {
    let claim = |text, kind| json!({"text": text, "type": kind, "stance": "fact"});
    let reply = json!({"sentence_1": [
        claim("The bridge opened in 1987.", "time_and_place"),
        claim("The bridge has 9 arches.", "statistic"),
    ]});
    Endpoint::start(move |_| Reply::text(&reply.to_string()))
}

#[test]
fn atomic_claims_are_judged_one_by_one_and_their_calls_are_counted() {
    let endpoint = two_claims();
    let sandbox = sandbox(&endpoint);
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    assert_eq!(sandbox.mean("out", "faithfulness", Some("lexical")), 0.5);
    let claims = sandbox.rows::<ClaimRow>("out");
    let types = Vec::from_iter(claims[..2].iter().map(|row| row.claim_type.as_str()));
    assert_eq!(types, ["time_and_place", "statistic"]);
    for row in &claims {
        assert_eq!((row.start, row.end), (0, ANSWER.len() as u32));
        assert_eq!(row.cited_ids, ["1"]);
    }
    let calls = sandbox.rows::<CallRow>("out");
    let stages = Vec::from_iter(calls.iter().map(|call| call.stage.as_str()));
    assert_eq!(stages, ["extract"; 3]);
}

#[test]
fn a_reply_that_skips_a_sentence_is_asked_again_and_then_fails_the_trial() {
    let endpoint = Endpoint::start(|_| Reply::text("{}"));
    let sandbox = sandbox(&endpoint);
    assert_eq!(sandbox.run("spec.yaml", "out", &[]).status, Some(3));
    assert!(endpoint.take_calls().len() >= 6);
    let row = sandbox.summary("out", "faithfulness", Some("lexical"));
    assert_eq!((row.n_ok, row.n_failed), (0, 3));
    assert_eq!(sandbox.rows::<ClaimRow>("out"), []);
}

#[test]
fn rates_over_different_claims_are_not_compared() {
    let endpoint = two_claims();
    let sandbox = sandbox(&endpoint);
    sandbox.run("spec.yaml", "new", &[]).succeeds();
    (sandbox.run("spec.yaml", "base", &["claims=sentences"])).succeeds();
    let compared = sandbox.ragtrial(&["compare", "base", "new"]);
    let said = compared.stdout + &compared.stderr;
    assert!(said.contains("claims are made differently"), "{said}");
}

#[test]
fn the_claims_detector_gives_the_share_not_supported_and_counts_by_type() {
    let endpoint = two_claims();
    let sandbox = sandbox(&endpoint);
    (sandbox.run("spec.yaml", "out", &["detectors=[claims]"])).succeeds();
    let found = &sandbox.rows::<DetectionRow>("out")[0];
    assert_eq!(found.risk, Some(0.5));
    let signals: Value = serde_json::from_str(found.signals.as_ref().unwrap()).unwrap();
    assert_eq!(signals["statistic_not_supported"], 1.0);
    assert_eq!(signals["time_and_place_not_supported"], 0.0);
    assert_eq!(signals["fact"], 2.0);
}
