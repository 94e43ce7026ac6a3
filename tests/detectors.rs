//! Judges side by side as detectors, from the tables to the report.

use ragtrial_core::Status;
use ragtrial_data::folder::{CallRow, ClaimRow, Row, RunFolder, ScoreRow};
use serde_json::{Value, json};

use crate::fixture::{Sandbox, repository};

fn replace<R: Row>(folder: &RunFolder, rows: impl IntoIterator<Item = R>) {
    let mut table = folder.writer().unwrap();
    rows.into_iter().for_each(|row| table.push(row).unwrap());
    table.finish().unwrap();
}

/// A run folder in which the judges `a` and `b` gave these risks.
fn judged(labels: &[f64], a: &[f64], b: &[f64]) -> Sandbox {
    let sandbox = Sandbox::new();
    let example = |(n, label): (usize, &f64)| {
        json!({"id": n.to_string(), "question": format!("When did bridge {n} open?"),
            "contexts": ["It opened in 1987."], "answer": "It opened in 1987.", "hallucinated": *label > 0.0})
    };
    sandbox.write_rows("answers.jsonl", labels.iter().enumerate().map(example));
    (sandbox.ragtrial(&[
        "score",
        "answers.jsonl",
        "--judge",
        "lexical",
        "--out",
        "out",
        "--set",
        "metrics=[auroc]",
    ]))
    .succeeds();
    let folder = RunFolder::open(&sandbox.path("out")).unwrap();
    let mut manifest = folder.manifest().unwrap();
    let judges = &mut manifest.arms[0].judges;
    judges.push(judges[0].clone());
    (judges[0].name, judges[1].name) = ("a".into(), "b".into());
    folder.write_manifest(&manifest).unwrap();
    let score = |n: usize, judge: &str, risk| ScoreRow {
        arm: "default".into(),
        run: 1,
        example_id: n.to_string(),
        judge: Some(judge.into()),
        metric: "risk".into(),
        value: Some(risk),
        status: Status::Ok,
        reason: None,
    };
    replace(
        &folder,
        (0..labels.len()).flat_map(|n| [score(n, "a", a[n]), score(n, "b", b[n])]),
    );
    replace::<ClaimRow>(&folder, []);
    sandbox
}

/// What the terminal shows, and the arm's part of `detectors.json`.
fn report(sandbox: &Sandbox) -> (String, Value) {
    let printed = sandbox.ragtrial(&["report", "out"]).succeeds();
    let results: Value = serde_json::from_str(&sandbox.read("out/detectors.json")).unwrap();
    assert_eq!(results["format_version"], 1);
    (printed, results["arms"][0].clone())
}

/// `a` tells the classes apart, and `b` ranks them alike.
fn sharp_and_blind() -> Sandbox {
    let column = |value: fn(u32) -> f64| (0..200).map(value).collect::<Vec<_>>();
    judged(
        &column(|n| f64::from(n % 2)),
        &column(|n| 0.25 + 0.5 * f64::from(n % 2)),
        &column(|n| f64::from(n / 2) / 100.0),
    )
}

#[test]
fn the_written_numbers_are_scikit_learns_and_delongs() {
    let oracle = std::fs::read(repository("tests/oracles/detection.json")).unwrap();
    let case = &serde_json::from_slice::<Value>(&oracle).unwrap()["cases"][2];
    let list = |name: &str| serde_json::from_value::<Vec<f64>>(case[name].clone()).unwrap();
    let (_, arm) = report(&judged(&list("labels"), &list("a"), &list("b")));
    for (ours, theirs) in [
        ("/detectors/0/auroc/value", "auroc_a"),
        ("/detectors/1/auroc/value", "auroc_b"),
        (
            "/detectors/0/average_precision/value",
            "average_precision_a",
        ),
        ("/detectors/0/brier/value", "brier_a"),
        ("/pairs/0/p_holm", "delong_p_a_vs_b"),
    ] {
        let [a, b] =
            [arm.pointer(ours).unwrap(), &case["expect"][theirs]].map(|v| v.as_f64().unwrap());
        assert!((a - b).abs() < 1e-9, "{theirs}: {a} is not {b}");
    }
}

#[test]
fn a_detector_at_chance_is_called_so_and_a_perfect_one_keeps_an_interval() {
    let sandbox = sharp_and_blind();
    let (printed, arm) = report(&sandbox);
    for text in [printed, sandbox.read("out/report.html")] {
        assert!(text.contains("b is no better than chance"), "{text}");
        assert!(text.contains("a finds hallucinated answers better than chance"));
    }
    let sharp = &arm["detectors"][0];
    assert_eq!([&sharp["threshold"], &sharp["f1"]["value"]], [0.5, 1.0]);
    assert_eq!(
        [&sharp["ece"]["value"], &sharp["brier"]["value"]],
        [0.25, 0.0625]
    );
    assert!(sharp["balanced_accuracy"]["interval"][0].as_f64().unwrap() < 0.99);
    for plot in ["roc", "precision-recall", "calibration", "risk-coverage"] {
        assert!(
            sandbox
                .read(&format!("out/plots/{plot}.svg"))
                .contains("<polyline")
        );
    }
}

#[test]
fn an_answers_cost_and_latency_add_up_its_calls_and_an_unknown_price_is_not_zero() {
    let sandbox = sharp_and_blind();
    let call = |n: u32, judge: &str, cost_usd, latency_ms| CallRow {
        arm: "default".into(),
        run: 1,
        example_id: n.to_string(),
        judge: Some(judge.into()),
        key: format!("{n} {judge} {latency_ms:?}"),
        cost_usd,
        latency_ms,
        ..CallRow::default()
    };
    let calls = (0..200).flat_map(|n| {
        let own = [10.0, 30.0].map(|ms| call(n, "a", Some(0.25), Some(ms)));
        own.into_iter()
            .chain([call(n, "b", (n > 0).then_some(1.0), None)])
    });
    replace(&RunFolder::open(&sandbox.path("out")).unwrap(), calls);
    let (_, arm) = report(&sandbox);
    let [a, b] = [0, 1].map(|judge| &arm["detectors"][judge]["cost"]);
    assert_eq!([&a["usd_per_answer"], &a["latency_p50_ms"]], [0.5, 40.0]);
    assert!(b["usd_per_answer"].is_null() && b["latency_p50_ms"].is_null());
    assert_eq!(b["n_unknown_cost"], 1);
}
