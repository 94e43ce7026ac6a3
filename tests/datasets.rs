//! Datasets by name and by `hf://` address. Every request goes to a server on this machine.

mod online;

use std::path::Path;
use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch, StringArray};
use ragtrial_core::hash::sha256;
use ragtrial_fetch::{Benchmark, catalogue};
use serde_json::{Value, json};

use crate::fixture::shared_data;
use online::{COMMIT, Online};

/// One example for each answer. The gold answer is always "Paris".
fn parquet(answers: &[&str]) -> Vec<u8> {
    let column = |cells: Vec<&str>| Arc::new(StringArray::from(cells)) as ArrayRef;
    let batch = RecordBatch::try_from_iter([
        ("question", column(vec!["Which city?"; answers.len()])),
        ("answer", column(answers.to_vec())),
        ("references", column(vec!["Paris"; answers.len()])),
    ]);
    let batch = batch.unwrap();
    let mut writer =
        parquet::arrow::ArrowWriter::try_new(Vec::new(), batch.schema(), None).unwrap();
    writer.write(&batch).unwrap();
    writer.into_inner().unwrap()
}

/// RAGTruth's layout: one of the two test responses is hallucinated, and so is the training one.
fn ragtruth() -> Online {
    let source =
        json!({"source_id": 1, "task_type": "Summary", "source_info": "It opened in 1962."});
    let span = json!({"start": 3, "end": 9, "text": "opened", "label_type": "Evident Conflict"});
    let responses = [
        (1, "test", json!([])),
        (2, "test", json!([span])),
        (3, "train", json!([span])),
    ];
    let responses = responses.map(|(id, split, labels)| {
        json!({"id": id, "source_id": 1, "response": "It opened.", "split": split, "labels": labels})
            .to_string()
    });
    Online::with([
        ("response.jsonl", responses.join("\n").into()),
        ("source_info.jsonl", source.to_string().into()),
    ])
}

fn files_under(path: &Path) -> usize {
    let entries = path.read_dir().into_iter().flatten();
    usize::from(path.is_file())
        + entries
            .map(|e| files_under(&e.unwrap().path()))
            .sum::<usize>()
}

#[test]
fn a_named_benchmark_is_fetched_once_and_recorded_by_name_and_hash() {
    let online = ragtruth();
    online
        .sandbox
        .write("specs/a.yaml", "dataset: ragtruth\njudges: [lexical]");
    online
        .offline("run specs/a.yaml --out out")
        .fails(3, "HF_HUB_OFFLINE is set");
    online.ragtrial("run specs/a.yaml --out out").succeeds();

    let facts = online.facts();
    assert_eq!(
        json!([facts["name"], facts["split"], facts["examples"]]),
        json!(["ragtruth", "test", 2])
    );
    let address = Benchmark::named("ragtruth").unwrap().addresses()[0];
    let hash = sha256(&online.served.lock().unwrap().files["response.jsonl"]);
    assert_eq!(facts["downloads"][address], hash);
    assert!(
        online
            .sandbox
            .read("out/spec.yaml")
            .contains("path: ragtruth\n")
    );
    let requests = online.requests();
    assert!(requests[0].starts_with(&format!("GET /{} ", &address["https://".len()..])));
    assert!(requests.len() == 2 && !requests.concat().contains("test-token"));

    online.offline("run out/spec.yaml --out again").succeeds();
    online
        .ragtrial("score ragtruth --judge lexical --set dataset.split=train --out out")
        .succeeds();
    assert_eq!(
        (online.facts()["examples"].as_u64(), online.requests().len()),
        (Some(1), 0)
    );
}

#[test]
fn a_local_path_wins_over_a_name() {
    let online = ragtruth();
    let row = json!({"question": "Where?", "answer": "Paris", "references": ["Paris"]});
    online.sandbox.write_rows("ragtruth/questions.jsonl", [row]);
    online.ragtrial("score ragtruth --out out").succeeds();
    assert_eq!(online.facts()["format"], "native");
    assert_eq!(
        online.json("datasets inspect ragtruth")["data"]["format"],
        "native"
    );
    assert!(online.requests().is_empty());
}

#[test]
fn a_near_miss_gets_the_right_name_and_fetches_nothing() {
    let online = Online::with([]);
    for command in ["score", "datasets pull", "datasets inspect"] {
        let finished = online.ragtrial(&format!("{command} hotpot_distractor"));
        finished.fails(2, "did you mean `hotpotqa_distractor`?");
    }
    online
        .ragtrial("datasets pull squad2 --split validation")
        .fails(2, "did you mean `dev`?");
    online
        .ragtrial("score hf://acme/qa")
        .fails(2, "hf://datasets/OWNER/NAME/PATH");
    online
        .ragtrial("score nq")
        .fails(2, "did you mean `natural_questions`?");
    assert!(online.requests().is_empty());
}

#[test]
fn the_shards_of_one_split_are_one_dataset_that_then_works_offline() {
    let second = parquet(&["Paris", "Rome", "Paris"]);
    let online = Online::with([
        ("数据/test-00000-of-00002.parquet", parquet(&["Paris"])),
        ("数据/test-00001-of-00002.parquet", second.clone()),
        ("数据/train-00000-of-00001.parquet", parquet(&["Oslo"])),
    ]);
    let folder = "score hf://datasets/acme/qa/数据 --out out";
    online
        .ragtrial(folder)
        .fails(2, "several splits: test, train");
    online
        .ragtrial(&format!("{folder} --set dataset.split=test"))
        .succeeds();
    assert_eq!(online.sandbox.mean("out", "exact_match", None), 0.75);
    let address = format!("hf://datasets/acme/qa@{COMMIT}/数据/test-00001-of-00002.parquet");
    assert_eq!(online.facts()["downloads"][&address], sha256(second));
    assert!(
        online
            .requests()
            .iter()
            .all(|request| request.contains("Bearer test-token"))
    );

    online
        .offline("score hf://datasets/acme/qa/*/test-* --out glob")
        .succeeds();
    assert_eq!(online.sandbox.mean("glob", "exact_match", None), 0.75);
    online
        .offline(&format!("score {address} --out one"))
        .succeeds();
    assert_eq!(online.sandbox.summary("one", "exact_match", None).n_ok, 3);
    online
        .offline(&format!("{folder} --set dataset.split=train"))
        .fails(3, "is not cached");
    assert!(online.requests().is_empty());
}

#[test]
fn a_missing_shard_is_an_error_and_never_a_smaller_dataset() {
    let online = Online::with([(
        "distractor/train-00000-of-00002.parquet",
        parquet(&["Paris"]),
    )]);
    let pull = "datasets pull hotpotqa_distractor --split train";
    online
        .ragtrial(pull)
        .fails(2, "train-00001-of-00002.parquet: there is no such dataset");
    online
        .offline(pull)
        .fails(3, "the train split of hotpotqa_distractor is not cached");
}

#[test]
fn a_cut_download_leaves_nothing_that_looks_complete() {
    let online = ragtruth();
    online
        .served
        .lock()
        .unwrap()
        .files
        .insert("a.parquet".into(), parquet(&["Paris"]));
    for name in ["ragtruth", "hf://datasets/acme/qa@v1/a.parquet"] {
        online.served.lock().unwrap().breaks_off = true;
        online
            .ragtrial(&format!("datasets pull {name}"))
            .fails(3, "run the same command again");
        assert_eq!(
            online.json(&format!("datasets inspect {name}"))["data"],
            Value::Null
        );
        online.served.lock().unwrap().breaks_off = false;
        online
            .ragtrial(&format!("score {name} --judge lexical"))
            .succeeds();
    }
}

#[test]
fn a_login_page_or_a_changed_file_is_not_kept() {
    let online = Online::with([
        ("scifact.zip", "other".into()),
        ("response.jsonl", "<p>".into()),
    ]);
    online
        .ragtrial("datasets pull beir_scifact")
        .fails(3, "SHA-256 is not the catalogue's");
    online.served.lock().unwrap().content_type = "text/html; charset=utf-8";
    online
        .ragtrial("datasets pull ragtruth")
        .fails(3, "a web page, not the file");
    assert_eq!(files_under(&online.sandbox.path("home")), 0);
}

#[test]
fn inspect_gives_the_licence_without_a_download_and_the_label_rates_after_one() {
    let online = ragtruth();
    let text = online.ragtrial("datasets inspect ragtruth").succeeds();
    assert!(
        ["MIT", "Niu et al.", "datasets pull ragtruth"]
            .iter()
            .all(|part| text.contains(part))
    );
    assert!(online.requests().is_empty());

    let folder = online.json("datasets pull ragtruth")["path"]
        .as_str()
        .unwrap()
        .to_owned();
    let text = online.ragtrial("datasets inspect ragtruth").succeeds();
    assert!(text.contains("2; hallucinated 1 of 2 (50.0%)"), "{text}");
    let data = &online.json(&format!("datasets inspect {folder}"))["data"];
    assert_eq!(data["hallucinated"], json!({"count": 2, "of": 3}));
    assert_eq!(
        data["splits"]["train"]["hallucinated"],
        json!({"count": 1, "of": 1})
    );
}

#[test]
fn every_benchmark_is_listed_documented_and_has_a_reader() {
    let (listed, docs) = (
        Online::with([]).json("datasets list"),
        include_str!("../docs/datasets.md"),
    );
    for (number, known) in catalogue().iter().enumerate() {
        assert_eq!(listed[number]["licence"], known.licence);
        assert!(
            docs.contains(&format!("`{}`", known.name)),
            "{}",
            known.name
        );
        assert!(
            ragtrial_data::format_names().contains(&&*known.format),
            "{}",
            known.format
        );
    }
}

#[test]
fn the_published_files_have_the_catalogues_hashes_and_formats() {
    for (name, file) in [
        ("cmrc2018", "cmrc2018/cmrc2018_dev.json"),
        ("faithbench", "faithbench/FaithBench.csv"),
        (
            "wikibio_selfcheck",
            "wikibio-selfcheck/dataset-generated.json",
        ),
        ("expertqa", "expertqa/rand_val.jsonl"),
        ("alce_human", "alce/human_eval_utility_completed.json"),
        ("ragchecker_meta", "ragchecker-meta/human_labeled_data.json"),
        ("uhgeval", "uhgeval/dataset_uhgeval_concise.jsonl"),
        ("rgb_zh_refine", "rgb/zh_refine.json"),
        ("rgb_zh_int", "rgb/zh_int.json"),
        ("rgb_zh_fact", "rgb/zh_fact.json"),
        ("rgb_en_fact", "rgb/en_fact.json"),
    ] {
        let Some(path) = shared_data(file) else {
            return;
        };
        let online = Online::with([(
            file.split_once('/').unwrap().1,
            std::fs::read(path).unwrap(),
        )]);
        online.ragtrial(&format!("datasets pull {name}")).succeeds();
        let inspected = online.json(&format!("datasets inspect {name}"));
        assert!(
            inspected["data"]["examples"].as_u64().unwrap() >= 100,
            "{name}"
        );
    }
}
