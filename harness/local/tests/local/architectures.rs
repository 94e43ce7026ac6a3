//! Checkers, embedders and rerankers against transformers, and what each refuses.

use ragtrial_core::spec::Precision;
use ragtrial_core::{ErrorKind, Stage};
use ragtrial_models::{
    Backend, CallError, Caller, Door, DoorOptions, Model, Pair, Reply, Request, Rerank,
};
use serde_json::json;
use tempfile::TempDir;

use crate::tiny::{Case, ORACLE, ORACLES, Tiny, write};
use crate::{classify, model};

/// How many components of a vector the oracle has.
const SHOWN: usize = 8;

fn requests(task: &str) -> Vec<Request> {
    let pairs = (ORACLE.pairs.iter().cloned()).map(|(premise, hypothesis)| Pair {
        premise,
        hypothesis,
    });
    let (query, texts) = (ORACLE.query.clone(), ORACLE.passages.clone());
    match task {
        "classify" => vec![Request::Classify(pairs.collect())],
        "tag" => pairs.map(Request::Tag).collect(),
        "embed" => vec![Request::EmbedQuery(query), Request::EmbedPassages(texts)],
        _ => vec![Request::Rerank(Rerank { query, texts })],
    }
}

/// The largest difference from transformers.
async fn gap(model: &dyn Backend, case: &Case) -> f64 {
    let (mut values, mut words) = (Vec::new(), Vec::new());
    for request in requests(&case.task) {
        let response = model.call(&request).await;
        let response = response.unwrap_or_else(|error| panic!("{}: {error:?}", case.name));
        match (response.reply, &request) {
            (Reply::Pairs(all), _) => {
                values.extend(all.iter().flat_map(|s| [s.entailment, s.contradiction]));
            }
            (Reply::Tokens(all), Request::Tag(pair)) => {
                values.extend(all.iter().map(|token| token.support));
                words.extend(all.into_iter().map(|t| pair.hypothesis[t.span].to_owned()));
            }
            (Reply::Vectors(all), _) => {
                values.extend(all.iter().flat_map(|v| &v[..SHOWN]).map(|&x| f64::from(x)));
            }
            (Reply::Relevance(all), _) => values.extend(all),
            (other, _) => panic!("{}: {other:?}", case.name),
        }
    }
    assert_eq!(words.join(" "), case.words, "{}", case.name);
    assert_eq!(values.len(), case.expect.len(), "{}", case.name);
    let gaps = values.iter().zip(&case.expect).map(|(a, b)| (a - b).abs());
    gaps.fold(0.0, f64::max)
}

fn case(name: &str) -> &'static Case {
    ORACLE.tiny.iter().find(|case| case.name == name).unwrap()
}

async fn tiny_models_are_within(tolerance: f64, precision: Precision) {
    let mut gaps = Vec::new();
    for case in &ORACLE.tiny {
        let mut tiny = Tiny::new(&case.name);
        tiny.spec.precision = Some(precision);
        gaps.push((&case.name, gap(&*tiny.open().await.unwrap(), case).await));
    }
    assert!(gaps.len() > 20);
    assert!(gaps.iter().all(|(_, gap)| *gap < tolerance), "{gaps:?}");
}

#[tokio::test]
async fn every_architecture_equals_transformers() {
    tiny_models_are_within(1e-4, Precision::F32).await;
}

#[tokio::test]
async fn every_architecture_stays_near_transformers_in_int8() {
    tiny_models_are_within(0.05, Precision::Int8).await;
}

#[tokio::test]
async fn published_embedders_and_a_reranker_equal_transformers() {
    for case in &ORACLE.published {
        let Some(model) = model(&case.name).await else {
            return;
        };
        let gap = gap(&*model, case).await;
        assert!(gap < 1e-3, "{}: {gap}", case.name);
    }
}

#[tokio::test]
async fn a_pytorch_archive_reads_like_safetensors() {
    let tiny = Tiny::new("narrow-bert");
    std::fs::remove_file(tiny.folder.join("model.safetensors")).unwrap();
    let archive = "pytorch_model.bin";
    std::fs::copy(format!("{ORACLES}/{archive}"), tiny.folder.join(archive)).unwrap();
    assert!(gap(&*tiny.open().await.unwrap(), case("narrow-bert")).await < 1e-4);
}

#[tokio::test]
async fn a_word_list_saved_on_windows_reads_like_a_clean_one() {
    for (name, file) in [("bert", "vocab.txt"), ("roberta", "merges.txt")] {
        let tiny = Tiny::new(name);
        let path = tiny.folder.join(file);
        let text = std::fs::read_to_string(&path).unwrap();
        write(&path, &format!("\u{feff}{}", text.replace('\n', "\r\n")));
        assert!(gap(&*tiny.open().await.unwrap(), case(name)).await < 1e-4);
    }
}

#[tokio::test]
async fn the_order_of_labels_comes_from_the_spec_or_else_the_config() {
    let reversed = json!({"0": "ENTAILMENT", "1": "NEUTRAL", "2": "CONTRADICTION"});
    let by_config = Tiny::new("bert").with("id2label", reversed);
    let mut by_spec = Tiny::new("bert").with("id2label", json!({"0": 0, "1": 1, "2": 2}));
    by_spec.spec.labels = Some(["supported", "neutral", "refuted"].map(String::from).into());
    let ((premise, hypothesis), usual) = (&ORACLE.pairs[0], &case("bert").expect);
    for tiny in [by_config, by_spec] {
        let model = tiny.open().await.unwrap();
        let reply = model
            .call(&classify(premise, hypothesis))
            .await
            .unwrap()
            .reply;
        let Reply::Pairs(scores) = reply else {
            panic!("{reply:?}")
        };
        assert!((scores[0].entailment - usual[1]).abs() < 1e-4);
        assert!((scores[0].contradiction - usual[0]).abs() < 1e-4);
    }
}

#[tokio::test]
async fn what_would_have_to_be_guessed_is_refused_with_its_cause() {
    let unnamed = json!({"0": "LABEL_0", "1": "LABEL_1", "2": "LABEL_2"});
    let mut too_few = Tiny::new("bert");
    too_few.spec.labels = Some(vec!["supported".into()]);
    let mut without_prompt = Tiny::new("FactCG");
    without_prompt.spec.template = None;
    let without_tokenizer = Tiny::new("deberta-v3");
    std::fs::remove_file(without_tokenizer.folder.join("tokenizer.json")).unwrap();
    let projected = Tiny::new("bert-embedder");
    let modules = json!([{"type": "sentence_transformers.models.Dense", "path": "2_Dense"}]);
    write(&projected.folder.join("modules.json"), &modules.to_string());
    let bert = |key, value| Tiny::new("bert").with(key, value);
    for (tiny, cause) in [
        (
            bert("id2label", unnamed),
            "(LABEL_0, LABEL_1, LABEL_2) do not say",
        ),
        (
            bert("position_embedding_type", json!("alibi")),
            "position_embedding_type",
        ),
        (
            bert("architectures", json!(["BertForMultipleChoice"])),
            "BertForMultipleChoice",
        ),
        (too_few, "has 3 outputs"),
        (without_prompt, "inside a prompt"),
        (without_tokenizer, "has no tokenizer.json"),
        (projected, "Dense is not supported"),
    ] {
        let error = tiny.open().await.err().expect(cause);
        assert!(error.to_string().contains(cause), "{error}");
        assert_eq!(error.kind(), ErrorKind::Input);
        assert!(error.help().is_some(), "{error}");
    }
}

async fn through_the_door(tiny: &Tiny, log: &TempDir) -> Model {
    let door = Door::open(log.path(), DoorOptions::default()).unwrap();
    door.attach(tiny.open().await.unwrap())
}

#[tokio::test]
async fn only_a_search_cuts_a_long_text_and_it_counts_each_once() {
    let (tiny, log) = (Tiny::new("bert-embedder"), TempDir::new().unwrap());
    let caller = Caller::new(1, Stage::Retrieve);
    // The second model finds its replies in the log.
    for _ in 0..2 {
        let model = through_the_door(&tiny, &log).await;
        let whole = model.embed(&ORACLE.passages[2..], &caller).await;
        assert!(matches!(whole, Err(CallError::TooLong(_))), "{whole:?}");
        assert_eq!(model.note_on_cuts(), None);
        for _ in 0..2 {
            model
                .embed_passages(&ORACLE.passages, &caller)
                .await
                .unwrap();
        }
        assert_eq!(
            model.note_on_cuts().unwrap(),
            "local/bert-embedder reads at most 32 tokens. Texts cut to that length: 1."
        );
    }
}

#[tokio::test]
async fn a_checker_never_cuts_its_input() {
    let pair = Pair {
        premise: "a ".repeat(300),
        hypothesis: "b".into(),
    };
    for (name, request) in [
        ("roberta", Request::Classify(vec![pair.clone()])),
        ("lettucedect-modernbert", Request::Tag(pair)),
    ] {
        let tiny = Tiny::new(name);
        let reply = tiny
            .open()
            .await
            .unwrap()
            .call(&request)
            .await
            .unwrap()
            .reply;
        assert!(matches!(reply, Reply::TooLong(_)), "{reply:?}");
    }
}
