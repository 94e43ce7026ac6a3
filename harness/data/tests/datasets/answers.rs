//! A second file of answers.

use ragtrial_core::spec::DatasetSpec;
use ragtrial_data::Dataset;
use tempfile::TempDir;

use crate::{assert_refused, read, saved};

fn joined(answers: &str) -> (TempDir, DatasetSpec) {
    let (folder, mut spec) = saved(
        "a.csv",
        "id,question,answer,hallucinated\n1,Q,old,yes\n2,Q,old,no\n3,Q,old,no\n",
    );
    let path = folder.path().join("given");
    std::fs::write(&path, answers).unwrap();
    spec.answers = Some(path);
    (folder, spec)
}

#[test]
fn answers_are_joined_by_id_and_those_without_a_partner_are_named() {
    for answers in [
        r#"{"2": "", "1": 1921, "9": "x"}"#,
        r#"{"answer": {"2": "", "1": "1921", "9": "x"}, "sp": {}}"#,
        r#"[{"id": 2, "prediction_text": ""}, {"id": 1, "prediction_text": "1921"}, {"id": 9, "prediction_text": "x"}]"#,
        "query_id;response\n2.0;\n1.0;1921\n9.0;x\n",
    ] {
        let (_folder, spec) = joined(answers);
        let examples = read(&spec);
        let found: Vec<_> = examples
            .iter()
            .map(|e| (e.answer.as_deref(), e.hallucinated))
            .collect();
        assert_eq!(
            found,
            [(Some("1921"), None), (Some(""), None), (None, None)],
            "{answers}"
        );
        let dataset = Dataset::open(&spec, 1).unwrap();
        let notes = dataset.notes().join("\n");
        assert!(
            notes.contains(r#"no answer for 1 of 3 examples: "3""#),
            "{notes}"
        );
        assert!(
            notes.contains(r#"1 of the 3 answers in given have no example: "9""#),
            "{notes}"
        );
        assert!(notes.contains("--column references=answer"), "{notes}");
        assert_eq!(dataset.facts().files.len(), 2);
    }
}

#[test]
fn the_mapping_of_the_answer_is_for_the_second_file() {
    let (_folder, mut spec) = joined("id,mine,contexts\n1,A,C\n");
    spec.columns.insert("answer".into(), "mine".into());
    let example = read(&spec).remove(0);
    assert_eq!(
        [&example.answer.unwrap(), &example.contexts.unwrap()[0].text],
        ["A", "C"]
    );
}

#[test]
fn answers_that_cannot_be_joined_are_refused() {
    assert_refused(
        &joined(r#"{"q1": "A"}"#).1,
        "it answers none of the examples",
    );
    assert_refused(&joined("answer\nA\n").1, "no `id` column");
    assert_refused(
        &joined("id,answer\n1,A\n1,B\n").1,
        "line 3: the id \"1\" was already used at line 2",
    );
}
