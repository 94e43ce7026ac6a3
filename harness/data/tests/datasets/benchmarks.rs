use std::io::Write;
use std::path::Path;

use ragtrial_core::AnswerScoring;
use ragtrial_core::spec::DatasetSpec;
use ragtrial_data::{Dataset, read_corpus};

use crate::{assert_refused, read, saved, spec};

fn published(name: &str) -> Option<DatasetSpec> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../../../shared/data")
        .join(name);
    if !path.exists() {
        writeln!(std::io::stderr(), "skipped: no {}", path.display()).unwrap();
        return None;
    }
    Some(spec(&path))
}

#[test]
fn hotpotqa_paragraphs_are_named_by_their_titles() {
    let json = r#"[{"_id": "a", "question": "Who?", "answer": "Ann", "type": "bridge",
        "context": [["A", ["One.", " Two."]], ["B", ["Three."]]], "supporting_facts": [["A", 0], ["A", 1]]}]"#;
    let example = read(&saved("a.json", json).1).remove(0);
    assert_eq!(example.contexts.unwrap()[0].titled_text(), "A: One. Two.");
    assert_eq!(
        Vec::from_iter(example.relevance.unwrap().0),
        [("A".into(), 1)]
    );
    assert_eq!(example.references, ["Ann"]);
}

#[test]
fn ragtruth_reads_numbered_passages_records_and_extra_fields() {
    let (folder, _) = saved(
        "source_info.jsonl",
        concat!(
            r#"{"source_id": "1", "task_type": "QA", "prompt": "p", "source_info": {"question": "Why?", "passages": "passage 1:See passage 2: no.\n\npassage 2:Rain.\n\n"}}"#,
            "\n",
            r#"{"source_id": "2", "task_type": "Data2txt", "source": "Yelp", "source_info": {"name": "Inn", "hours": null}}"#,
        ),
    );
    let responses = concat!(
        r#"{"id": "0", "source_id": "1", "labels": [], "response": "Rain.", "temperature": 0.7}"#,
        "\n",
        r#"{"id": "1", "source_id": "2", "labels": [{"start": 0}], "response": "Open.", "quality": "good"}"#,
    );
    std::fs::write(folder.path().join("response.jsonl"), responses).unwrap();
    let examples = read(&spec(folder.path()));
    let passages = examples
        .iter()
        .flat_map(|example| example.contexts.iter().flatten());
    let texts: Vec<_> = passages.map(|passage| &passage.text).collect();
    assert_eq!(
        texts,
        [
            "See passage 2: no.",
            "Rain.",
            r#"{"name":"Inn","hours":null}"#
        ]
    );
    assert_eq!(
        (examples[1].hallucinated, examples[1].group.as_deref()),
        (Some(true), Some("2"))
    );
}

#[test]
fn published_question_sets_have_their_known_counts() {
    for (name, scoring, answerable, unanswerable) in [
        (
            "hotpotqa/hotpot_dev_distractor_500.json",
            AnswerScoring::Hotpotqa,
            500,
            0,
        ),
        (
            "squad2/dev-v2.0-16-articles.json",
            AnswerScoring::Squad,
            2910,
            3168,
        ),
        ("cmrc2018/cmrc2018_dev.json", AnswerScoring::Cmrc, 3219, 0),
    ] {
        let Some(spec) = published(name) else { return };
        let dataset = Dataset::open(&spec, 1).unwrap();
        let profile = dataset.profile();
        assert_eq!(dataset.facts().answer_scoring, scoring);
        assert_eq!(
            (profile.answerable, profile.unanswerable),
            (answerable, unanswerable)
        );
        assert_eq!(profile.with_references, answerable);
    }
}

#[test]
fn scifact_has_its_known_counts() {
    let Some(mut spec) = published("beir-scifact") else {
        return;
    };
    let counts = |spec: &DatasetSpec| {
        let judged = read(spec)
            .into_iter()
            .map(|example| example.relevance.unwrap().0.len());
        (judged.len(), judged.sum::<usize>())
    };
    assert_eq!(counts(&spec), (300, 339));
    assert_eq!(read_corpus(&spec.path).unwrap().passages.len(), 5183);
    spec.split = Some("train".into());
    assert_eq!(counts(&spec), (809, 919));
    spec.split = Some("dev".into());
    assert_refused(&spec, r#"["test", "train"]"#);
}

#[test]
fn ragtruth_has_its_known_counts() {
    let Some(mut spec) = published("ragtruth") else {
        return;
    };
    let counts = |spec: &DatasetSpec| {
        let examples = read(spec);
        let hallucinated = examples
            .iter()
            .filter(|example| example.hallucinated == Some(true));
        (examples.len(), hallucinated.count())
    };
    assert_eq!(counts(&spec), (1717, 500));
    spec.split = Some("test".into());
    spec.filter.insert("task_type".into(), vec!["QA".into()]);
    assert_eq!(counts(&spec), (552, 160));
    assert_eq!(Dataset::open(&spec, 1).unwrap().profile().max_contexts, 3);
}
