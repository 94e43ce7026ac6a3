//! A sample goes out as a sheet, and its labels come back to correct the hallucination rate.

mod ragtruth;
mod saved;

use serde_json::{Value, json};

use crate::fixture::{Finished, Sandbox};

const HEADER: [&str; 6] = [
    "id",
    "question",
    "passages",
    "answer",
    "hallucinated",
    "notes",
];

/// The lexical judge passes the even answers and flags the odd ones.
fn example(n: usize) -> Value {
    let passage = format!("Bridge {n} opened in 1987.");
    let answer = match n % 2 {
        0 => passage.clone(),
        _ => format!("Purple elephants painted tower {n} yesterday."),
    };
    json!({"id": format!("example-{n}"), "question": n.to_string(), "contexts": [passage], "answer": answer})
}

/// People agree with 15 of the judge's 20 flags, and with 18 of the 20 answers that it passes.
fn truth(row: &[String]) -> bool {
    let n: usize = row[1].parse().unwrap();
    if n % 2 == 1 { n > 10 } else { n < 4 }
}

fn score(sandbox: &Sandbox, examples: impl IntoIterator<Item = Value>) -> String {
    sandbox.write_rows("answers.jsonl", examples);
    (sandbox.ragtrial(&[
        "score",
        "answers.jsonl",
        "--judge",
        "lexical",
        "--out",
        "out",
    ]))
    .succeeds()
}

fn forty() -> Sandbox {
    let sandbox = Sandbox::new();
    let refusal =
        json!({"id": "r", "question": "Who?", "contexts": ["None."], "answer": "I don't know."});
    score(&sandbox, (0..40).map(example).chain([refusal]));
    sandbox
}

/// The rows of a new sheet, under its header.
fn export(sandbox: &Sandbox, name: &str, flags: &[&str]) -> Vec<Vec<String>> {
    let arguments = [&["labels", "export", "out", "--out", name], flags].concat();
    sandbox.ragtrial(&arguments).succeeds();
    let records = csv::Reader::from_path(sandbox.path(name))
        .unwrap()
        .into_records();
    records
        .map(|row| row.unwrap().iter().map(str::to_owned).collect())
        .collect()
}

fn filled(
    rows: &[Vec<String>],
    delimiter: u8,
    label: impl Fn(&[String]) -> &'static str,
) -> String {
    let mut writer = csv::WriterBuilder::new()
        .delimiter(delimiter)
        .from_writer(Vec::new());
    writer.write_record(HEADER).unwrap();
    for row in rows {
        let cells = row[..4].iter().map(String::as_str);
        writer.write_record(cells.chain([label(row), ""])).unwrap();
    }
    String::from_utf8(writer.into_inner().unwrap()).unwrap()
}

fn honest(rows: &[Vec<String>]) -> String {
    filled(rows, b',', |row| if truth(row) { "yes" } else { "no" })
}

fn import(sandbox: &Sandbox, sheet: impl AsRef<[u8]>) -> Finished {
    sandbox.write("filled.csv", sheet);
    sandbox.ragtrial(&["labels", "import", "out", "filled.csv"])
}

fn results(sandbox: &Sandbox) -> Value {
    serde_json::from_str(&sandbox.read("out/labels.json")).unwrap()
}

#[track_caller]
fn assert_all_forty_were_read(sandbox: &Sandbox) {
    let judge = &results(sandbox)["arms"][0]["judges"][0];
    for (name, expected) in [
        ("sensitivity", 15.0 / 17.0),
        ("specificity", 18.0 / 23.0),
        ("judge_rate", 0.5),
        ("labels_alone", 17.0 / 40.0),
        ("corrected_rate", 17.0 / 40.0),
    ] {
        let value = judge[name]["value"].as_f64().unwrap();
        assert!((value - expected).abs() < 1e-12, "{name} is {value}");
        assert!(judge[name]["interval"][0].as_f64().unwrap() < value);
    }
}

#[test]
fn a_sheet_is_blind_seeded_and_without_refusals() {
    let sandbox = forty();
    assert_eq!(export(&sandbox, "all.csv", &[]).len(), 40);
    let text = sandbox.read("all.csv");
    assert!(text.starts_with(&format!("\u{feff}{}", HEADER.join(","))));
    for hidden in ["lexical", "default", "example-", "Who?"] {
        assert!(!text.contains(hidden), "{hidden}");
    }
    let draw = |name, seed| export(&sandbox, name, &["--count", "9", "--seed", seed]);
    let first = draw("a.csv", "7");
    assert!(first.len() == 9 && first.iter().all(|row| row[4].is_empty()));
    assert_eq!(first, draw("b.csv", "7"));
    assert_ne!(first, draw("c.csv", "8"));
}

#[test]
fn an_existing_file_is_never_replaced() {
    let sandbox = forty();
    sandbox.write("sheet.csv", "a week's work");
    let export = |name| sandbox.ragtrial(&["labels", "export", "out", "--out", name]);
    export("sheet.csv").fails(2, "sheet.csv exists");
    assert_eq!(sandbox.read("sheet.csv"), "a week's work");
    export("sheet.pdf").fails(2, ".csv or .xlsx");
}

#[test]
fn formulas_stay_text_and_long_passages_are_continued() {
    let sandbox = Sandbox::new();
    let long = "The bridge opened in 1987 😀. ".repeat(2500);
    let row = json!({"question": "=1+1", "contexts": [long.trim()], "answer": "- The bridge opened in 1987."});
    score(&sandbox, [row]);
    let row = &export(&sandbox, "sheet.csv", &[])[0];
    assert_eq!(
        [&row[1], &row[5]],
        ["'=1+1", "'- The bridge opened in 1987."]
    );
    assert_eq!(row[2..5].concat(), format!("[1] {}", long.trim()));
    assert!(row.iter().all(|cell| cell.encode_utf16().count() <= 32_767));
    (sandbox.ragtrial(&["labels", "export", "out", "--out", "sheet.xlsx"])).succeeds();
    (sandbox.ragtrial(&["labels", "import", "out", "sheet.xlsx"])).fails(2, "labels no answer");
}

#[test]
fn sheets_add_up_and_their_labels_survive_running_again() {
    let sandbox = forty();
    let first = export(&sandbox, "a.csv", &["--count", "25"]);
    let printed = import(&sandbox, honest(&first)).succeeds();
    assert!(
        printed.contains("corrected by 25 labelled answers"),
        "{printed}"
    );
    let rest = export(&sandbox, "b.csv", &[]);
    assert!(
        import(&sandbox, honest(&rest))
            .succeeds()
            .contains("labels: 15 added")
    );
    assert!(
        import(&sandbox, honest(&rest))
            .succeeds()
            .contains("15 already known")
    );
    score(&sandbox, (0..40).rev().map(example));
    assert_all_forty_were_read(&sandbox);
    let report = sandbox.read("out/report.md");
    assert!(
        report.contains("Corrected by 40 labelled answers"),
        "{report}"
    );
    assert!(sandbox.read("out/detectors.json").contains("\"imported\""));
}

#[test]
fn the_label_of_an_answer_or_passage_that_changed_is_counted_and_not_used() {
    let sandbox = forty();
    import(&sandbox, honest(&export(&sandbox, "a.csv", &[]))).succeeds();
    let mut examples: Vec<_> = (0..40).map(example).collect();
    examples[0]["answer"] = "Bridge 0 opened in 1990.".into();
    examples[1]["contexts"] = json!(["Elephants paint."]);
    assert!(score(&sandbox, examples).contains("2 of the 40 imported labels"));
    assert_eq!(
        results(&sandbox)["arms"][0]["judges"][0]["n_hallucinated"],
        16
    );
    score(&sandbox, (0..40).map(example));
    assert_all_forty_were_read(&sandbox);
}

#[test]
fn an_answer_that_runs_repeat_is_labelled_once_and_is_no_more_evidence() {
    let sandbox = forty();
    import(
        &sandbox,
        honest(&export(&sandbox, "a.csv", &["--count", "20"])),
    )
    .succeeds();
    let once = results(&sandbox)["arms"][0]["judges"][0]["corrected_rate"].clone();
    (sandbox.ragtrial(&[
        "score",
        "answers.jsonl",
        "--judge",
        "lexical",
        "--out",
        "out",
        "--set",
        "runs=3",
    ]))
    .succeeds();
    let thrice = &results(&sandbox)["arms"][0]["judges"][0]["corrected_rate"];
    for end in 0..2 {
        let [a, b] = [&once, thrice].map(|rate| rate["interval"][end].as_f64().unwrap());
        assert!((a - b).abs() < 0.01, "{a} {b}");
    }
    assert_eq!(export(&sandbox, "b.csv", &[]).len(), 20);
}
