use std::collections::HashSet;
use std::io::Write;
use std::path::Path;

use ragtrial_core::spec::DatasetSpec;
use ragtrial_core::{AnswerScoring, LabelledSpan};
use ragtrial_data::{Dataset, read_corpus};

use crate::{assert_refused, read, saved, spec};

fn published(name: &str) -> Option<DatasetSpec> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../../../shared/data")
        .join(name);
    if !path.exists() {
        // Past the test harness, which hides what a passing test prints.
        let mut stderr = std::io::stderr();
        writeln!(stderr, "skipped: no {}", path.display()).unwrap();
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
        r#"{"id": "1", "source_id": "2", "labels": [{"start": 0, "end": 4}], "response": "Open.", "quality": "good"}"#,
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

#[test]
fn labelled_sets_have_their_known_counts() {
    // Examples, hallucinated ones, unlabelled ones and groups.
    for (name, format, counts) in [
        (
            "alce/human_eval_utility_completed.json",
            "alce_human",
            (800, 0, 800, 200),
        ),
        ("expertqa", "expertqa", (217, 131, 12, 217)),
        (
            "faithbench/FaithBench.csv",
            "faithbench",
            (800, 485 + 77, 0, 79),
        ),
        (
            "faithbench/data_for_release",
            "faithbench",
            (750, 439 + 72, 0, 74),
        ),
        (
            "halueval/qa_one-turn_data.json",
            "halueval",
            (1000, 500, 0, 500),
        ),
        (
            "halueval/qa_multi-turn_data.json",
            "halueval",
            (1000, 500, 0, 500),
        ),
        ("ragchecker-meta", "ragchecker_meta", (560, 0, 560, 280)),
        ("rgb/en_fact.json", "rgb", (100, 0, 100, 0)),
        ("rgb/zh_fact.json", "rgb", (100, 0, 100, 0)),
        ("rgb/zh_int.json", "rgb", (100, 0, 100, 0)),
        ("rgb/zh_refine.json", "rgb", (300, 0, 300, 0)),
        ("uhgeval", "uhgeval", (2000, 1000, 0, 1000)),
        ("wikibio-selfcheck", "wikibio", (119, 115, 0, 0)),
    ] {
        let Some(spec) = published(name) else { return };
        let dataset = Dataset::open(&spec, 1).unwrap();
        assert_eq!(dataset.facts().format, format);
        let examples: Vec<_> = dataset.examples().unwrap().map(Result::unwrap).collect();
        let labelled = |label| {
            examples
                .iter()
                .filter(|example| example.hallucinated == label)
                .count()
        };
        let groups: HashSet<_> = examples
            .iter()
            .filter_map(|example| example.group.as_ref())
            .collect();
        assert_eq!(
            (
                examples.len(),
                labelled(Some(true)),
                labelled(None),
                groups.len()
            ),
            counts,
            "{name}"
        );
    }
}

#[test]
fn slicing_columns_have_their_known_counts() {
    for (name, column, counts) in [
        (
            "hotpotqa",
            "type",
            &[("bridge", 404), ("comparison", 96)][..],
        ),
        (
            "alce",
            "utility",
            &[("1", 102), ("2", 74), ("3", 88), ("4", 233), ("5", 303)],
        ),
        (
            "faithbench",
            "worst_label",
            &[("Unwanted", 485), ("Consistent", 174), ("Benign", 64)],
        ),
        (
            "faithbench/data_for_release",
            "worst_label",
            &[("Unwanted", 439), ("Consistent", 175)],
        ),
        (
            "uhgeval",
            "type",
            &[("num", 2 * 471), ("doc", 2 * 242), ("kno", 2 * 63)],
        ),
    ] {
        let Some(spec) = published(name) else { return };
        let examples = read(&spec);
        for &(value, count) in counts {
            let found = examples
                .iter()
                .filter(|example| example.columns[column] == value);
            assert_eq!(found.count(), count, "{name}: {value}");
        }
    }
}

#[test]
fn labelled_spans_and_samples_have_their_known_counts() {
    for (name, hallucinated, others, samples) in [
        ("ragtruth", 677, 0, 0),
        ("wikibio-selfcheck", 378 + 327, 254, 10),
    ] {
        let Some(spec) = published(name) else { return };
        let examples = read(&spec);
        let spans = examples
            .iter()
            .flat_map(|example| example.spans.iter().flatten());
        let (wrong, right): (Vec<&LabelledSpan>, Vec<_>) =
            spans.partition(|span| span.hallucinated);
        assert_eq!((wrong.len(), right.len()), (hallucinated, others), "{name}");
        assert!(
            examples
                .iter()
                .all(|example| example.samples.len() == samples)
        );
    }
}
