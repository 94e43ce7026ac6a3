//! The report's ranking of detectors: floors, fusions and cascades.

use ragtrial_data::folder::SpanRow;
use serde_json::{Value, json};

use crate::fixture::{Endpoint, Sandbox};

/// Odd answers are hallucinated. Of those, half have a novel word, and all have as many words as
/// the sound ones. `sharp` is always right, and `timid` is right about half and unsure of the rest.
fn labelled(spec: &str) -> Sandbox {
    let row = |n: u32| {
        let risk = f64::from(n % 2);
        json!({
            "id": n,
            "question": format!("What is bridge {n} made of?"),
            "contexts": ["It is made of stone."],
            "answer": if n % 4 == 1 { "It is made of glass." } else { "It is made of stone." },
            "hallucinated": n % 2 == 1,
            "sharp": risk,
            "timid": if n % 4 < 2 { 0.5 } else { risk },
            "length": match n { 0..3 => json!(""), 3..5 => json!("oops"), _ => json!(risk) },
            "blind": f64::from(n / 2) / 100.0,
        })
    };
    let sandbox = Sandbox::new();
    sandbox
        .write_rows("rows.jsonl", (0..200).map(row))
        .write("spec.yaml", format!("dataset: rows.jsonl\n{spec}"));
    sandbox
}

/// The terminal's summary on one line, and the arm's part of `detectors.json`.
fn run(sandbox: &Sandbox) -> (String, Value) {
    let printed = sandbox.run("spec.yaml", "out", &[]).succeeds();
    let results: Value = serde_json::from_str(&sandbox.read("out/detectors.json")).unwrap();
    let printed = Vec::from_iter(printed.split_whitespace()).join(" ");
    (printed, results["arms"][0].clone())
}

#[test]
fn detectors_without_a_judge_are_ranked_beside_floors_that_nobody_listed() {
    let sandbox = labelled(
        "judges: []\ndetectors:\n- {kind: column, column: sharp}\n- {kind: column, column: blind}
- {kind: fusion, weights: {sharp: 0.1, blind: 0.9}}",
    );
    let (printed, arm) = run(&sandbox);
    let auroc = |name: &str| {
        let mut all = arm["detectors"].as_array().unwrap().iter();
        all.find(|one| one["judge"] == name).unwrap()["auroc"]["value"].clone()
    };
    let floors = ["length", "novel-words", "flag-all"].map(auroc);
    assert_eq!(floors, [0.5, 0.75, 0.5]);
    for said in [
        "The best floor is novel-words",
        "Better in a paired test: sharp.",
        "Not shown to be better than it: blind, fusion.",
        "blind is no better than chance",
        "fusion is worse than its best part, sharp",
    ] {
        assert!(printed.contains(said), "{said}: {printed}");
    }
    assert_eq!(sandbox.mean("out", "auroc", Some("novel-words")), 0.75);
    // The ranking, the decisions and the calibration.
    let markdown = sandbox.read("out/report.md");
    assert_eq!(markdown.matches("| flag-all (floor) |").count(), 3);
}

#[test]
fn the_ranking_counts_what_a_detector_left_out_and_no_name_hides_a_floor() {
    let sandbox = labelled("judges: []\ndetectors: [{kind: column, column: length}]");
    let (printed, arm) = run(&sandbox);
    let counts = ["n_ok", "n_not_applicable", "n_failed"].map(|n| &arm["detectors"][0][n]);
    assert_eq!(counts, [195, 3, 2]);
    assert!(
        printed.contains("better 3 2 novel-words (floor)"),
        "{printed}"
    );
    assert!(printed.contains("length-floor (floor) 0.50"), "{printed}");
}

#[test]
fn a_gate_on_auroc_leaves_the_floors_alone() {
    let sandbox = labelled(
        "judges: []\ndetectors: [{kind: column, column: sharp}, length]\ngates: [auroc >= 0.9]",
    );
    run(&sandbox);
    assert!(!sandbox.read("out/gates.json").contains("length"));
}

#[test]
fn a_cascade_shows_each_tiers_share_and_what_it_saves_on_its_last() {
    let endpoint = Endpoint::start(|call| call.judge_or(""));
    // 100 input tokens at $10 a million make $1 for 1,000 answers.
    let models =
        (endpoint.models()).replace("model: m,", "model: m, price: {input: 10, output: 0},");
    let sandbox = labelled(&format!(
        "{models}judges: [mock]\ndetectors:\n- {{kind: column, column: timid}}
- {{kind: cascade, tiers: [timid, mock]}}"
    ));
    let (printed, arm) = run(&sandbox);
    for said in [
        "timid 50.0%, mock 50.0%, needs review 0.0%",
        "1,000 answers cost $0.50, against $1.00 with mock alone",
        "It ranks better than mock alone: the difference in AUROC is 0.25",
    ] {
        assert!(printed.contains(said), "{said}: {printed}");
    }
    assert_eq!(arm["cascades"][0]["tiers"][1]["n"], 100);
}

#[test]
fn a_run_without_labels_shows_what_each_detector_flagged_in_its_own_language() {
    let row = |(id, answer): (u32, &str)| json!({"id": id, "question": "大桥何时通车？", "contexts": ["大桥于1957年通车。"], "answer": answer});
    let answers = [
        "🌉大桥于1957年通车。塔顶有900只铜鹤。",
        "大桥于1957年通车。",
        "我不知道。",
    ];
    let spec = "dataset: rows.jsonl\nlanguage: zh\njudges: [lexical]\ndetectors: [claims, length]";
    let sandbox = Sandbox::new();
    (sandbox.write_rows("rows.jsonl", (1..).zip(answers).map(row))).write("spec.yaml", spec);
    let (printed, arm) = run(&sandbox);
    let claims = &arm["flagged"][1];
    let counts = ["n_flagged", "n_marked", "n_ok", "n_not_applicable"].map(|n| &claims[n]);
    assert_eq!(claims["judge"], "claims");
    assert_eq!(counts, [1, 1, 2, 1]);
    assert!(printed.contains("含可疑片段"), "{printed}");

    let spans = sandbox.rows::<SpanRow>("out");
    let span = spans.iter().find(|span| span.judge == "claims").unwrap();
    assert_eq!((span.start, span.end), (12, 22));
    let html = sandbox.read("out/report.html");
    for said in [
        "各检测器标记了什么",
        "2 条论断中有 1 条未获支持",
        "证据未给出 900",
    ] {
        assert!(html.contains(said), "{said}");
    }
}
