//! The detectors that sample, and the one that reads log-probabilities.

mod drawing;
mod entropy;
mod selfcheck;
mod tokens;

use ragtrial_data::folder::{DetectionRow, SpanRow};
use serde_json::{Value, json};

use crate::fixture::{Call, Endpoint, Reply, Sandbox, hub_is_reachable, judged_offline};

const ANSWER: &str = "The bridge opened in 1987.";
const SAME: &str = "It was 1987 when the bridge opened.";
const OTHER: &str = "Nobody finished that old crossing.";
const OVERLAP: &str = "{kind: selfcheck, variant: overlap}";

/// One example with these samples, and a spec with these keys.
fn experiment(answer: &str, samples: &[&str], keys: &str) -> Sandbox {
    let question = match answer.is_ascii() {
        true => "When did the bridge open?",
        false => "大桥何时通车？",
    };
    let row = json!({"question": question, "contexts": ["It opened in 1987."], "answer": answer,
        "samples": samples});
    let sandbox = Sandbox::new();
    let spec = judged_offline(format!("dataset: data.jsonl\n{keys}"));
    (sandbox.write_rows("data.jsonl", [row])).write("spec.yaml", spec);
    sandbox
}

fn run(sandbox: Sandbox) -> Sandbox {
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    sandbox
}

/// Runs detectors on a given answer and its samples, with [`compare`] as the model `mock`.
fn given(answer: &str, samples: &[&str], detectors: &str) -> Sandbox {
    let endpoint = Endpoint::start(|call| compare(call).unwrap());
    let keys = format!("{}detectors: [{detectors}]", endpoint.models());
    run(experiment(answer, samples, &keys))
}

/// The endpoint writes the answer. The dataset's own samples all differ from [`ANSWER`].
fn generating(endpoint: &Endpoint, detectors: &str) -> Sandbox {
    let models = endpoint.models();
    let keys = format!("{models}generator: mock\ndetectors: [{detectors}]");
    experiment(ANSWER, &[OTHER, OTHER], &keys)
}

/// A model that knows only two years. A text bears out a sentence if it has each of its years, or
/// neither has any. The cosine of 1987 is 0.6 with 1990 and 0 with no year; that of those two, 0.8.
fn compare(call: &Call) -> Option<Reply> {
    let years = |text: &str| ["1987", "1990"].map(|year| text.contains(year));
    if let Some(texts) = call.body["input"].as_array() {
        let vector = |text: &Value| match years(text.as_str().unwrap()) {
            [true, _] => vec![2.0, 0.0],
            [false, true] => vec![3.0, 4.0],
            [false, false] => vec![0.0, 1.0],
        };
        return Some(Reply::vectors(texts.iter().map(vector)));
    }
    let field = |name| call.prompt().lines().find_map(|l| l.strip_prefix(name));
    let (text, sentence) = (years(field("Text: ")?), years(field("Sentence: ")?));
    let holds = text == sentence || (text == [true; 2] && sentence != [false; 2]);
    Some(Reply::text(if holds { "Yes." } else { "No" }))
}

fn temperature(call: &Call) -> f64 {
    call.body["temperature"].as_f64().unwrap()
}

fn found(sandbox: &Sandbox, detector: &str) -> DetectionRow {
    let mut rows = sandbox.rows::<DetectionRow>("out").into_iter();
    rows.find(|row| row.detector == detector).unwrap()
}

/// The start, end and risk of each flag.
fn flags(sandbox: &Sandbox, detector: &str) -> Vec<(u32, u32, f64)> {
    let rows = sandbox.rows::<SpanRow>("out").into_iter();
    let own = rows.filter(|row| row.judge == detector);
    own.map(|row| (row.start, row.end, row.risk)).collect()
}

fn signal(row: &DetectionRow, name: &str) -> f64 {
    let signals: Value = serde_json::from_str(row.signals.as_ref().unwrap()).unwrap();
    signals[name].as_f64().unwrap()
}

#[track_caller]
fn assert_near(found: impl Into<Option<f64>>, expected: f64) {
    let found = found.into().unwrap();
    assert!((found - expected).abs() < 1e-6, "{found} is not {expected}");
}

#[track_caller]
fn assert_says(row: &DetectionRow, words: &str) {
    let explanation = row.explanation.as_deref().unwrap();
    assert!(explanation.contains(words), "{explanation}");
}

#[test]
fn the_default_model_tells_another_year_from_another_wording() {
    if !hub_is_reachable() {
        return;
    }
    let samples = [
        "The bridge was opened in 1987.",
        "The bridge opened in 1990.",
    ];
    let sandbox = given(ANSWER, &samples, "selfcheck, semantic-entropy");
    let risk = found(&sandbox, "selfcheck").risk.unwrap();
    assert!((risk - 0.5).abs() < 0.05, "{risk}");
    let entropy = found(&sandbox, "semantic-entropy");
    let signals = ["meanings", "answer_share"].map(|name| signal(&entropy, name));
    assert_eq!(signals, [2.0, 0.5]);
}
