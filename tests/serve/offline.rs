//! The service against `run`, on the same spec and answers.

use std::collections::HashMap;

use ragtrial_data::folder::DetectionRow;
use serde_json::{Value, json};

use super::client::Service;
use crate::fixture::{Sandbox, hub_is_reachable, repository, shared_data};

fn lines(path: impl AsRef<std::path::Path>) -> Vec<Value> {
    let text = std::fs::read_to_string(path).unwrap();
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// The deciding detector's risk, and each component's, must be the run's to the last bit.
fn assert_equal(rows: &[Value], spec: &str, decider: &str) {
    let sandbox = Sandbox::new();
    let numbered = rows.iter().enumerate().map(|(id, row)| {
        let (question, answer) = (&row["question"], &row["answer"]);
        json!({"id": id, "question": question, "answer": answer, "contexts": row["contexts"]})
    });
    sandbox.write_rows("rows.jsonl", numbered);
    sandbox.write(
        "spec.yaml",
        format!("dataset: rows.jsonl\nmetrics: [risk]\n{spec}"),
    );
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    let offline = sandbox.rows::<DetectionRow>("out").into_iter();
    let offline: HashMap<_, _> = offline
        .map(|r| ((r.example_id, r.detector), r.risk))
        .collect();

    let flags = ["spec.yaml", "--max-wait", "1h", "--timeout", "1h"];
    let service = Service::start(&sandbox, &[&flags]);
    let request = |row: &Value| json!({"prompt": row["question"], "response": row["answer"], "context": row["contexts"]});
    let results = rows.chunks(50).flat_map(|rows| {
        let batch = json!({"requests": Value::from_iter(rows.iter().map(request))});
        service.post("/detect/batch", batch).ok()["results"]
            .as_array()
            .unwrap()
            .clone()
    });
    let mut risks = Vec::new();
    for (id, found) in results.enumerate() {
        let offline = |name: &str| offline.get(&(id.to_string(), name.to_owned())).copied();
        let risk = found["hallucination_probability"].as_f64();
        assert_eq!(
            (&found["detector"], Some(risk)),
            (&json!(decider), offline(decider)),
            "{id}"
        );
        for (name, component) in found["components"].as_object().unwrap() {
            let both = component["score"].as_f64().zip(offline(name));
            assert!(
                both.is_none_or(|(live, offline)| Some(live) == offline),
                "{id}: {name}"
            );
        }
        risks.push(risk.map(f64::to_bits));
    }
    assert_eq!(risks.len(), rows.len());
    assert!(risks.iter().flatten().any(|risk| Some(*risk) != risks[0]));
}

const FUSION: &str = "judges: [lexical]\ndetectors: [novel-words, logic, factual,
  {kind: fusion, weights: {factual: 0.5, novel-words: 0.3, logic: 0.2}}]";
const CASCADE: &str = "judges: []\ndetectors: [{kind: cascade, tiers: [logic, lexical, verifier]}]";

#[test]
fn scores_equal_a_runs_on_the_sample_in_both_languages() {
    assert_equal(
        &lines(repository("datasets/sample/answers.jsonl")),
        FUSION,
        "fusion",
    );
}

/// 200 answers, spread over the test split's tasks and sources.
fn ragtruth() -> Option<Vec<Value>> {
    let folder = shared_data("ragtruth")?;
    let sources = lines(format!("{folder}/source_info.jsonl"));
    let row = |answer: &Value| {
        let source = sources
            .iter()
            .find(|source| source["source_id"] == answer["source_id"]);
        let (question, contexts) = match &source.unwrap()["source_info"] {
            Value::String(article) => ("", vec![article.as_str()]),
            qa => {
                let passages = qa["passages"].as_str().unwrap().trim().split("\n\n");
                (qa["question"].as_str().unwrap(), passages.collect())
            }
        };
        json!({"question": question, "contexts": contexts, "answer": answer["response"]})
    };
    let mut answers = lines(format!("{folder}/response.jsonl"));
    answers.retain(|answer| answer["split"] == "test");
    Some(
        (0..200)
            .map(|place| row(&answers[place * answers.len() / 200]))
            .collect(),
    )
}

#[test]
fn scores_equal_a_runs_on_200_ragtruth_answers() {
    if let Some(rows) = ragtruth() {
        assert_equal(&rows, FUSION, "fusion");
    }
}

#[test]
fn a_local_models_scores_equal_a_runs() {
    if hub_is_reachable() {
        let rows = lines(repository("datasets/sample/answers.jsonl"));
        assert_equal(&rows[..12], "judges: []\ndetectors: [verifier]", "verifier");
    }
}

#[test]
#[ignore = "takes minutes"]
fn a_local_models_scores_equal_a_runs_on_200_ragtruth_answers() {
    let rows = ragtruth().unwrap();
    assert_equal(&rows, "judges: []\ndetectors: [verifier]", "verifier");
    assert_equal(&rows, CASCADE, "cascade");
}
