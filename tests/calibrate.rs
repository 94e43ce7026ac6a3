//! `ragtrial calibrate`, and the specs that name its file.

use ragtrial_data::folder::DetectionRow;
use serde_json::{Value, json};

use crate::fixture::Sandbox;

const PARTS: &str = "dataset: rows.jsonl\njudges: []\ndetectors:
- {kind: column, column: names}\n- {kind: column, column: dates}\n- {kind: column, column: coin}\n";
const FITTED: &str = "- {kind: fusion, calibration: calibration.json}\n";

/// Odd answers are hallucinated. `names` sees half of them and `dates` the others, so each has an
/// AUROC of 0.75 and the two together of 1. `coin` is the same on both classes.
fn row(n: u32) -> Value {
    let sees = |kind| if n % 4 == kind { 0.9 } else { 0.1 };
    json!({
        "question": format!("What is bridge {n} made of?"),
        "contexts": [format!("Bridge {n} is made of stone.")],
        "answer": "It is made of stone.",
        "hallucinated": n % 2 == 1,
        "names": sees(1),
        "dates": sees(3),
        "coin": f64::from(n / 4 % 2),
    })
}

fn labelled(more: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write_rows("rows.jsonl", (0..80).map(row))
        .write("spec.yaml", format!("{PARTS}{more}"));
    sandbox
}

fn calibrate(sandbox: &Sandbox, arguments: &[&str]) -> Value {
    let arguments = [&["calibrate", "--json"], arguments].concat();
    serde_json::from_str(&sandbox.ragtrial(&arguments).succeeds()).unwrap()
}

fn found_by(sandbox: &Sandbox, detector: &str) -> Vec<DetectionRow> {
    let mut rows = sandbox.rows::<DetectionRow>("out");
    rows.retain(|row| row.detector == detector);
    rows
}

#[test]
fn a_fitted_fusion_beats_its_parts_and_the_spec_that_names_it_runs_on_new_answers() {
    let sandbox = labelled(FITTED);
    let fit = calibrate(&sandbox, &["spec.yaml"]);
    let parts = fit["parts"].as_array().unwrap();
    let alone = Value::from_iter(parts.iter().map(|part| part["auroc"].clone()));
    assert_eq!(alone, json!([0.75, 0.75, 0.5]));
    assert_eq!(fit["fusion"]["auroc"], 1.0);
    assert_eq!(fit["gain"]["difference"], 0.25);
    assert!(parts[2]["weight"].as_f64().unwrap() < 1e-6);
    assert!(sandbox.read("calibration.json").len() < 8000);

    let warning = "A calibration was fitted on answers that are scored here";
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    assert!(sandbox.read("out/manifest.json").contains(warning));
    sandbox.write_rows("rows.jsonl", (100..108).map(row));
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    assert!(!sandbox.read("out/manifest.json").contains(warning));
    let levels = found_by(&sandbox, "fusion")
        .into_iter()
        .flat_map(|row| row.level);
    assert_eq!(Vec::from_iter(levels), ["low", "critical"].repeat(4));
}

/// From scikit-learn's `LogisticRegression(C=1)` on the standardised log-odds.
#[test]
fn the_fused_risks_are_those_of_scikit_learn() {
    let sandbox = labelled(FITTED);
    calibrate(&sandbox, &["spec.yaml"]);
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    for (row, expected) in found_by(&sandbox, "fusion").iter().zip([0.05427, 0.94573]) {
        assert!((row.risk.unwrap() - expected).abs() < 1e-4, "{row:?}");
    }
}

#[test]
fn a_fusion_that_keeps_one_parts_order_is_no_worse_than_it() {
    let sandbox = labelled("- {kind: column, column: names, name: same}");
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    let fit = calibrate(
        &sandbox,
        &["out", "--detector", "names", "--detector", "same"],
    );
    assert_eq!(fit["gain"]["difference"], 0.0);
}

#[test]
fn a_cascade_takes_its_bands_from_the_file() {
    let sandbox =
        labelled("- {kind: cascade, tiers: [names, dates], calibration: calibration.json}");
    calibrate(&sandbox, &["spec.yaml"]);
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    // Neither may clear an answer, since each misses half of the hallucinations.
    let tiers = found_by(&sandbox, "cascade")
        .into_iter()
        .flat_map(|row| row.tier);
    let expected = ["needs review", "names", "needs review", "dates"];
    assert_eq!(Vec::from_iter(tiers), expected.repeat(20));
}

#[test]
fn a_run_folder_is_calibrated_on_chosen_parts_and_the_summary_is_in_its_language() {
    let sandbox = labelled("language: zh");
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    let printed = (sandbox.ragtrial(&["calibrate", "out", "--detector", "coin"])).succeeds();
    assert!(
        printed.contains("警告") && !printed.contains("names"),
        "{printed}"
    );
    (sandbox.ragtrial(&["calibrate", "out", "--detector", "nmaes"])).fails(2, "`names`?");
}

#[test]
fn a_file_is_refused_for_another_detector_or_a_later_format_and_reads_with_a_bom() {
    let sandbox = labelled(FITTED);
    calibrate(&sandbox, &["spec.yaml"]);
    let (file, spec) = (sandbox.read("calibration.json"), sandbox.read("spec.yaml"));
    sandbox.write(
        "other.yaml",
        spec.replace("dates}", "dates, higher: better}"),
    );
    (sandbox.run("other.yaml", "out", &[])).fails(2, "was fitted for another `dates`");
    sandbox.write(
        "calibration.json",
        format!("\u{feff}{}", file.replace('\n', "\r\n")),
    );
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    let later = file.replace(r#""format_version": 1"#, r#""format_version": 99"#);
    sandbox.write("calibration.json", later);
    (sandbox.run("spec.yaml", "out", &[])).fails(2, "format version 99");
}

#[test]
fn too_little_to_fit_on_is_refused_and_no_other_file_is_replaced() {
    let sandbox = labelled("");
    (sandbox.ragtrial(&["calibrate", "spec.yaml", "--out", "rows.jsonl"]))
        .fails(2, "is not a calibration");
    let with = |key: &'static str, value: Value| {
        let change = |mut row: Value| {
            row[key] = value.clone();
            row
        };
        Vec::from_iter((0..40).map(row).map(change))
    };
    for (rows, saying) in [
        (Vec::from_iter((0..12).map(row)), "too few labels"),
        (with("hallucinated", json!(false)), "answers are sound"),
        (with("hallucinated", Value::Null), "has no labels"),
        (with("group", json!("one")), "too few sources"),
    ] {
        sandbox.write_rows("rows.jsonl", rows);
        sandbox
            .ragtrial(&["calibrate", "spec.yaml"])
            .fails(2, saying);
    }
    assert!(!sandbox.path("calibration.json").exists());
}
