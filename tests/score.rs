//! `ragtrial score`, `init`, `schema` and `completions`.

use std::fs::File;

use ragtrial_data::folder::{ScoreRow, TrialRow};
use serde_json::{Value, json};

use crate::fixture::{Finished, Sandbox, repository};

fn sample() -> String {
    repository("datasets/sample/answers.jsonl")
        .to_str()
        .unwrap()
        .to_owned()
}

const OWN_NAMES: &str =
    "Frage,Belege,Antwort: v2\nWann?,The bridge opened in 1987.,It opened in 1987.\n";
const MAPPING: [&str; 6] = [
    "--column",
    "question=Frage",
    "--column",
    "contexts=Belege",
    "--column",
    "answer=Antwort: v2",
];

#[test]
fn a_file_is_scored_with_no_spec_and_the_output_says_what_it_took_and_left() {
    let sandbox = Sandbox::new();
    let csv =
        "user_input,retrieved_contexts,response\nWhen?,['It opened in 1987.'],It opened in 1978.";
    sandbox.write("my answers.csv", csv);
    let finished = sandbox.ragtrial(&["score", "my answers.csv", "--judge", "lexical"]);
    assert!(
        finished.stderr.contains("answer = \"response\""),
        "{}",
        finished.stderr
    );
    assert!(
        finished
            .succeeds()
            .contains("no example has a reference answer")
    );
    assert_eq!(
        sandbox.mean("reports/my-answers", "faithfulness", Some("lexical")),
        0.0
    );
    assert!(
        sandbox
            .read("reports/my-answers/report.html")
            .contains("retrieved_contexts")
    );
}

#[test]
fn standard_input_scores_as_the_file_does_and_is_kept() {
    let sandbox = Sandbox::new();
    sandbox
        .ragtrial(&["score", &sample(), "--judge", "lexical", "--out", "file"])
        .succeeds();
    let mut piped = sandbox.command(&["score", "-", "--judge", "lexical", "--out", "piped"]);
    Finished::of(piped.stdin(File::open(sample()).unwrap())).succeeds();
    sandbox.run("piped/spec.yaml", "again", &[]).succeeds();
    assert_eq!(
        sandbox.rows::<ScoreRow>("piped"),
        sandbox.rows::<ScoreRow>("file")
    );
    assert_eq!(
        sandbox.rows::<ScoreRow>("again"),
        sandbox.rows::<ScoreRow>("file")
    );
}

#[test]
fn a_flag_or_the_spec_maps_other_column_names() {
    let sandbox = Sandbox::new();
    sandbox
        .write("own.csv", OWN_NAMES)
        .ragtrial(&["score", "own.csv"])
        .fails(2, "question");
    sandbox
        .ragtrial(
            &[
                &["score", "own.csv", "--judge", "lexical", "--out", "flag"][..],
                &MAPPING,
            ]
            .concat(),
        )
        .succeeds();
    let spec = "dataset: own.csv\njudges: [lexical]\n\
        columns: {question: Frage, contexts: Belege, answer: 'Antwort: v2'}";
    sandbox
        .write("spec.yaml", spec)
        .run("spec.yaml", "spec", &[])
        .succeeds();
    for out in ["flag", "spec"] {
        assert_eq!(sandbox.mean(out, "faithfulness", Some("lexical")), 1.0);
    }
}

#[test]
fn a_bad_row_stops_the_run_unless_it_is_to_be_counted_and_listed() {
    let sandbox = Sandbox::new();
    let good = json!({"question": "When?", "contexts": ["In 1987."], "answer": "1987"});
    sandbox.write(
        "data.jsonl",
        format!("{good}\n{{\"question\": oops}}\n{good}\n"),
    );
    assert!(
        sandbox
            .ragtrial(&["score", "data.jsonl"])
            .fails(2, "line 2")
            .contains("--skip-bad-rows")
    );

    sandbox
        .ragtrial(&[
            "score",
            "data.jsonl",
            "--judge",
            "lexical",
            "--out",
            "out",
            "--skip-bad-rows",
        ])
        .succeeds();
    assert_eq!(sandbox.rows::<TrialRow>("out").len(), 2);
    assert!(sandbox.read("out/skipped-rows.txt").contains("line 2"));
    let manifest: Value = serde_json::from_str(&sandbox.read("out/manifest.json")).unwrap();
    assert_eq!(manifest["arms"][0]["dataset"]["skipped_rows"], 1);
}

#[test]
fn a_wrong_judge_is_refused_with_the_likely_one() {
    Sandbox::new()
        .ragtrial(&["score", &sample(), "--judge", "lexcal"])
        .fails(2, "`lexical`?");
}

#[test]
fn init_writes_a_spec_that_runs_and_never_replaces_one() {
    let sandbox = Sandbox::new();
    sandbox
        .write("data/own: 1.csv", OWN_NAMES)
        .write("specs/.keep", "");
    let init = [
        &["init", "data/own: 1.csv", "--out", "specs/mine.yaml"][..],
        &MAPPING,
    ]
    .concat();
    sandbox.ragtrial(&init).succeeds();
    assert!(
        sandbox
            .read("specs/mine.yaml")
            .contains("\"../data/own: 1.csv\"")
    );
    sandbox
        .run("specs/mine.yaml", "out", &["judges=[lexical]"])
        .succeeds();
    assert_eq!(sandbox.mean("out", "faithfulness", Some("lexical")), 1.0);
    sandbox.ragtrial(&init).fails(2, "exists already");
}

#[test]
fn init_gives_questions_with_a_corpus_a_retriever_and_a_generator() {
    let sandbox = Sandbox::new();
    sandbox
        .ragtrial(&["init", repository("datasets/sample").to_str().unwrap()])
        .succeeds();
    sandbox
        .run("ragtrial.yaml", "out", &["judges=[lexical]"])
        .succeeds();
    assert!(sandbox.mean("out", "recall@5", None) > 0.5);
    assert_eq!(sandbox.summary("out", "answer_rate", None).n_ok, 90);
}

#[test]
fn the_schema_allows_short_forms_and_lists_for_arms() {
    let schema: Value =
        serde_json::from_str(&Sandbox::new().ragtrial(&["schema"]).succeeds()).unwrap();
    let kinds = |key: &str| -> Vec<Value> {
        let forms = schema["properties"][key]["anyOf"].as_array().unwrap();
        forms.iter().map(|form| form["type"].clone()).collect()
    };
    assert_eq!(kinds("dataset"), ["object", "string", "array"]);
    assert_eq!(kinds("runs"), ["integer", "array"]);
    assert_eq!(kinds("judges"), ["array", "string"]);
    assert_eq!(schema["additionalProperties"], false);
}

#[test]
fn the_schema_allows_a_path_that_is_set_later_and_a_number_for_text() {
    let schema: Value =
        serde_json::from_str(&Sandbox::new().ragtrial(&["schema"]).succeeds()).unwrap();
    let map = |key: &str| &schema["properties"][key]["anyOf"][0];
    assert_eq!(map("dataset")["required"], serde_json::json!([]));
    assert_eq!(
        map("system")["properties"]["version"]["anyOf"][1]["type"],
        "number"
    );
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(
            Sandbox::new()
                .ragtrial(&["completions", shell])
                .succeeds()
                .contains("skip-bad-rows")
        );
    }
}

#[test]
fn weights_reach_the_mean() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "data.csv",
        "question,answer,reference,weight\nWho?,Ada,Ada,3\nWhen?,1920,1921,1\n",
    );
    sandbox
        .ragtrial(&["score", "data.csv", "--out", "out"])
        .succeeds();
    assert_eq!(sandbox.mean("out", "exact_match", None), 0.75);
}

#[test]
fn an_example_that_the_second_file_does_not_answer_is_named_and_counted() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "data.csv",
        "id,question,reference\na,Who?,Ada\nb,When?,1921\n",
    );
    sandbox.write("given.json", r#"{"a": "Ada"}"#);
    sandbox
        .ragtrial(&[
            "score",
            "data.csv",
            "--answers",
            "given.json",
            "--out",
            "out",
        ])
        .succeeds();
    let row = sandbox.summary("out", "exact_match", None);
    assert_eq!((row.n_ok, row.n_not_applicable + row.n_failed), (1, 1));
    assert!(
        sandbox
            .read("out/report.md")
            .contains("no answer for 1 of 2 examples")
    );
}

#[test]
fn an_id_that_the_predictions_give_twice_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox.write("data.csv", "id,question,reference\na,When?,1987\n");
    sandbox.write("answers.json", "{\n\"a\": \"1987\",\n\"a\": \"1978\"\n}");
    let finished = sandbox.ragtrial(&["score", "data.csv", "--answers", "answers.json"]);
    finished.fails(2, "\"a\" is given twice, on lines 2 and 3");
}

#[test]
fn reasoning_before_a_given_answer_is_not_scored() {
    let sandbox = Sandbox::new();
    let answers = [
        "<think>Was it 1990 [2]?</think>\n\nIt opened in 1987.",
        "<think>It could be 1990.</think> I don't know.",
        "<think>It could be",
    ];
    let row =
        |answer| json!({"question": "When?", "contexts": ["It opened in 1987."], "answer": answer});
    sandbox.write_rows("a.jsonl", answers.map(row));
    let said = sandbox
        .ragtrial(&[
            "score",
            "a.jsonl",
            "--judge",
            "lexical",
            "--out",
            "out",
            "--set",
            "max_failure_rate=1",
        ])
        .succeeds();
    assert!(said.contains("no answer cites"), "{said}");
    let row = sandbox.summary("out", "faithfulness", Some("lexical"));
    assert_eq!(
        (row.mean, row.n_ok, row.n_not_applicable, row.n_failed),
        (Some(1.0), 1, 1, 1)
    );
    assert!(
        sandbox
            .read("out/report.md")
            .contains("block is not scored: 3")
    );
}
