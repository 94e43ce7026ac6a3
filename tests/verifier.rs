//! The default judge, with its real models.

use ragtrial_data::folder::{ClaimRow, SpanRow};
use serde_json::json;

use crate::fixture::{Finished, Sandbox, hub_is_reachable};

#[test]
fn score_tells_true_from_false_in_prose_dialogue_records_and_chinese() {
    if !hub_is_reachable() {
        return;
    }
    let prose = "Paris is the capital of France. Its best-known tower opened in 1889.";
    let talk = "User: I just got a beagle!\nAssistant: Lovely!\nUser: What were they bred for?";
    let beagle = "The beagle is a small scent hound. It was developed primarily for hunting hare.";
    let record = r#"{"name": "Hotel Auk", "stars": 4, "hasLift": false, "rooms": {"count": 32}}"#;
    let chinese = "青屿大桥于2004年建成通车，由林海设计。";
    let cases = [
        ("What is the capital of France?", prose, "Paris", "Lyon"),
        ("Is Paris the capital of France?", prose, "Yes", "No"),
        (
            "",
            prose,
            "The tower opened in 1889.",
            "The tower opened in 1898.",
        ),
        (
            talk,
            beagle,
            "They were mainly bred to hunt hare.",
            "They were bred to herd sheep.",
        ),
        (
            "",
            record,
            "Hotel Auk has 32 rooms.",
            "Hotel Auk has a lift.",
        ),
        (
            "",
            chinese,
            "大桥的设计者是林海。",
            "青屿大桥至今没有通车。",
        ),
    ];
    let rows = cases.iter().flat_map(|(question, context, right, wrong)| {
        [right, wrong].map(|a| json!({"question": question, "contexts": [context], "answer": a}))
    });
    let sandbox = Sandbox::new();
    sandbox.write_rows("answers.jsonl", rows);
    let arguments = ["score", "answers.jsonl", "--out", "out"];
    sandbox.ragtrial(&arguments).succeeds();

    let claims = sandbox.rows::<ClaimRow>("out");
    assert_eq!(claims.len(), 2 * cases.len());
    for (row, is_right) in claims.iter().zip([true, false].into_iter().cycle()) {
        assert_eq!(row.judge, "verifier");
        let is_supported = row.verdict.as_deref() == Some("supported");
        assert_eq!(is_supported, is_right, "{row:?}");
    }
    let spans = sandbox.rows::<SpanRow>("out").into_iter();
    let of_year = spans.filter(|span| span.example_id == claims[5].example_id);
    let of_year: Vec<_> = of_year.map(|span| span.start..span.end).collect();
    assert_eq!(of_year, vec![20..24; 1]);
}

#[test]
fn without_its_model_score_stops_and_names_a_judge_that_needs_none() {
    let sandbox = Sandbox::new();
    let row = json!({"question": "When?", "contexts": ["In 1987."], "answer": "In 1987."});
    sandbox.write_rows("answers.jsonl", [row]);
    let offline = |flags: &[&str]| {
        let mut command = sandbox.command(&["score", "answers.jsonl", "--out", "out"]);
        command.args(flags).env("HF_HUB_OFFLINE", "1");
        Finished::of(command.env("HF_HUB_CACHE", sandbox.path("empty")))
    };
    offline(&[]).fails(3, "--judge lexical");
    assert!(!sandbox.path("out/summary.json").exists());
    offline(&["--judge", "lexical"]).succeeds();
}

#[test]
fn an_answer_in_another_script_than_the_calibrations_is_noted_and_stops_no_run() {
    if !hub_is_reachable() {
        return;
    }
    let row = |number: u32| {
        let (fact, is_wrong) = (
            format!("Bridge {number} is made of stone."),
            number % 2 == 1,
        );
        let answer = if is_wrong {
            "It is made of steel."
        } else {
            &fact
        };
        json!({"question": "", "contexts": [fact], "answer": answer, "hallucinated": is_wrong})
    };
    let spec = "dataset: rows.jsonl\ndetectors: [{kind: fusion, calibration: calibration.json}]";
    let sandbox = Sandbox::new();
    sandbox
        .write_rows("rows.jsonl", (0..40).map(row))
        .write("spec.yaml", spec);
    sandbox.ragtrial(&["calibrate", "spec.yaml"]).succeeds();
    let chinese = json!({"question": "", "contexts": ["大桥是石桥。"], "answer": "大桥是石桥。"});
    for (last, is_noted) in [(row(51), false), (chinese, true)] {
        sandbox.write_rows("rows.jsonl", [row(50), last]);
        sandbox.run("spec.yaml", "out", &[]).succeeds();
        assert_eq!(
            sandbox
                .read("out/manifest.json")
                .contains("are not calibrated"),
            is_noted
        );
    }
}
