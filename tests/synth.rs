//! `ragtrial synth` keeps only the drafts that pass their checks.

use ragtrial_core::text::REFUSAL_EN;
use serde_json::{Value, json};

use crate::fixture::{Call, Endpoint, Finished, Reply, Sandbox};

const BRIDGE: &str = "The harbour bridge was designed by Holm Works and opened in 1987.";
const WORKS: &str = "Holm Works is an engineering firm that has its seat in Bergen.";
const TOWER: &str = "港口灯塔建于1902年，塔高四十米，至今仍在使用。";

fn writer(call: &Call) -> Reply {
    let prompt = call.prompt();
    if let Some((_, question)) = prompt.rsplit_once("Question: ") {
        return Reply::text(match question.trim() {
            "Where is Holm Works based?" if prompt.contains(WORKS) => "Bergen [1]",
            "In which city is the firm seated?" if prompt.contains(WORKS) => "Bergen [1]",
            _ => REFUSAL_EN,
        });
    }
    let first = [BRIDGE, WORKS, TOWER].map(|text| {
        let mut lines = prompt.lines();
        lines.any(|line| line.starts_with("Passage 1:") && line.contains(text))
    });
    let kind = ["one fact", "a fact from each", "compares"].map(|words| prompt.contains(words));
    let both = || vec![BRIDGE, WORKS];
    let (question, answer, quotes) = match (kind, first) {
        ([true, ..], [true, ..]) => ("When did the bridge open?", "1999", vec![BRIDGE]),
        ([true, ..], [_, true, _]) => ("Where is it?", "Bergen", vec!["It sits in Bergen."]),
        ([true, ..], _) => ("港口灯塔建于哪一年？", "1902年", vec![TOWER]),
        ([_, true, _], [true, ..]) => {
            let question = "Where is the seat of the firm that designed the harbour bridge?";
            (question, "Bergen", both())
        }
        ([_, true, _], _) => ("In which city is the firm seated?", "Bergen", both()),
        ([.., true], [true, ..]) => ("Which is older?", "the bridge", vec![BRIDGE]),
        ([.., true], _) => ("", "", vec![]),
        (_, [true, ..]) => ("Where is Holm Works based?", "", vec![]),
        _ => ("Who founded Holm Works?", "", vec![]),
    };
    Reply::text(&json!({"question": question, "answer": answer, "quotes": quotes}).to_string())
}

fn documents() -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, text) in [("bridge", BRIDGE), ("works", WORKS), ("tower", TOWER)] {
        sandbox.write(&format!("docs/{name}.txt"), text);
    }
    sandbox
}

fn synth(sandbox: &Sandbox, endpoint: &Endpoint, flags: &[&str]) -> Finished {
    let url = &endpoint.url;
    let model = format!("models.mock={{provider: openai, model: m, base_url: '{url}'}}");
    let usual = [
        "synth", "docs", "--model", "mock", "--judge", "lexical", "--set", &model,
    ];
    sandbox.ragtrial(&[&usual, flags].concat())
}

#[test]
fn each_bad_draft_is_counted_by_its_fault_and_the_rest_run_as_a_dataset() {
    let (sandbox, endpoint) = (documents(), Endpoint::start(writer));
    let record = synth(&sandbox, &endpoint, &["--json"]).succeeds();
    let record: Value = serde_json::from_str(&record).unwrap();
    let dropped = [0, 1, 2, 3].map(|kind| record["kinds"][kind]["dropped"].clone());
    let expected = [
        json!({"misquoted": 1, "unsupported": 1}),
        json!({"no_partner": 1, "one_suffices": 1}),
        json!({"declined": 1, "no_partner": 1, "unquoted": 1}),
        json!({"answerable": 1, "repeated": 1}),
    ];
    assert_eq!(dropped, expected, "{:#}", record["dropped"]);
    let written = sandbox.read("questions.jsonl");
    let items: Vec<Value> = written.lines().map(|l| l.parse().unwrap()).collect();
    assert!(
        items.len() == 3
            && items
                .iter()
                .all(|item| item["provenance"] == "model-written")
    );
    let evidence = json!([{"document": "tower.txt", "quote": TOWER}]);
    assert_eq!(items[0]["gold_evidence"], evidence);

    let spec = "dataset: questions.jsonl\nretriever: {corpus: docs, top_k: 2}\n\
                generator: extractive\njudges: [lexical]";
    sandbox
        .write("spec.yaml", spec)
        .run("spec.yaml", "out", &[])
        .succeeds();
    let recall = sandbox.summary("out", "recall@2", None);
    assert_eq!(
        (recall.mean, recall.n_ok, recall.n_not_applicable),
        (Some(1.0), 2, 1)
    );

    endpoint.take_calls();
    let printed = synth(&sandbox, &endpoint, &["--lang", "zh"]).succeeds();
    assert!(
        printed.contains("单跳，舍弃 1 个：引文不在原文中"),
        "{printed}"
    );
    assert!(endpoint.take_calls().is_empty());
    assert_eq!(sandbox.read("questions.jsonl"), written);
    sandbox.write("questions.jsonl", written.replace("Bergen", "Oslo"));
    synth(&sandbox, &endpoint, &[]).fails(2, "is not as `synth` left it");
}

#[test]
fn a_budget_stops_the_drafting_and_a_larger_one_goes_on() {
    let (sandbox, endpoint) = (documents(), Endpoint::start(writer));
    let under = |budget| {
        synth(
            &sandbox,
            &endpoint,
            &["--kind", "single-hop", "--set", budget],
        )
    };
    under("budget.calls=2").fails(3, "budget");
    assert_eq!(endpoint.take_calls().len(), 2);
    under("budget.calls=3").succeeds();
    assert_eq!(endpoint.take_calls().len(), 1);
}
