//! Answers that other harnesses score wrongly.

use ragtrial_data::folder::{ClaimRow, RetrievedRow};
use serde_json::json;

use super::server::{Act, Server};
use super::{experiment, faithfulness};

#[test]
fn a_last_sentence_without_a_full_stop_or_with_a_chinese_one_is_judged() {
    for parts in [
        ["The pier opened in 1987.", " The tower is painted red"],
        ["码头于1987年开放。", "灯塔被漆成了红色。"],
    ] {
        let row = json!({"question": "?", "contexts": [parts[0]], "answer": parts.concat()});
        let sandbox = experiment([row], "");
        sandbox.run("spec.yaml", "out", &[]).succeeds();
        let claims = sandbox.rows::<ClaimRow>("out").into_iter();
        assert_eq!(
            Vec::from_iter(claims.map(|row| row.claim)),
            parts.map(str::trim)
        );
        assert_eq!(faithfulness(&sandbox, "lexical").0, Some(0.5));
    }
}

#[test]
fn a_bare_name_that_the_context_lacks_is_unsupported() {
    let server = Server::start(|_, _| Act::Judge);
    let contexts = ["The pier was built by the harbour board."];
    let row =
        json!({"question": "Who built the pier?", "contexts": contexts, "answer": "Napoleon"});
    let sandbox = experiment([row], &server.judging(""));
    sandbox
        .run("spec.yaml", "out", &["judges=[mock, lexical]"])
        .succeeds();
    for judge in ["mock", "lexical"] {
        assert_eq!(faithfulness(&sandbox, judge), (Some(0.0), [1, 0, 0]));
    }
}

#[test]
fn near_identical_chinese_strings_have_a_high_f1_and_find_each_other() {
    let (one, other) = ("长江是中国最长的河流", "长江是中国最长的河");
    let contexts = ["今天的天气很好", "黄河流经九个省份", one];
    let row =
        json!({"question": other, "contexts": contexts, "answer": other, "references": [one]});
    let sandbox = experiment([row], "retriever: {top_k: 1}");
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    // Nine characters in common, of nine and ten.
    assert!((sandbox.mean("out", "f1", None) - 18.0 / 19.0).abs() < 1e-9);
    assert_eq!(sandbox.rows::<RetrievedRow>("out")[0].text, one);
}

#[test]
fn declining_an_unanswerable_question_is_right_with_or_without_a_citation() {
    let row = |answer| json!({"question": "Who?", "contexts": ["x"], "answer": answer, "answerable": false});
    let answers = ["The context does not say [1]", "The context does not say."];
    let sandbox = experiment(answers.map(row), "");
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    assert_eq!(sandbox.mean("out", "refusal_recall", None), 1.0);
    assert_eq!(faithfulness(&sandbox, "lexical"), (None, [0, 2, 0]));
}

#[test]
fn not_knowing_an_answerable_question_is_over_refusal_and_has_no_faithfulness() {
    let server = Server::start(|_, _| Act::Judge);
    let row =
        json!({"question": "?", "contexts": ["x"], "answer": "I don't know", "answerable": true});
    let sandbox = experiment([row], &server.judging(""));
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    assert_eq!(sandbox.mean("out", "over_refusal", None), 1.0);
    assert_eq!(faithfulness(&sandbox, "mock"), (None, [0, 1, 0]));
    assert_eq!(server.requests(), 0);
}

#[test]
fn an_answer_that_copies_the_top_passage_has_its_correctness_beside_its_citations() {
    let contexts = ["The ferry holds 90 cars.", "The pier opened in 1987."];
    let answer = "The ferry holds 90 cars. [1]";
    let row = json!({"question": "When?", "contexts": contexts, "answer": answer, "references": ["1987"]});
    let sandbox = experiment([row], "");
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    assert_eq!(
        sandbox.mean("out", "citation_precision", Some("lexical")),
        1.0
    );
    assert_eq!(sandbox.mean("out", "f1", None), 0.0);
    let report = sandbox.read("out/report.md").to_lowercase();
    let (_, below) = report.split_once("# correctness and citations").unwrap();
    let section = below.split("\n#").next().unwrap();
    assert!(
        section.contains("f1") && section.contains("precision"),
        "{section}"
    );
}
