use std::collections::BTreeMap;

use ragtrial_local::Candle;
use ragtrial_models::{Finish, Reply, Request};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::{LLAMA, NLI, T5, chat, classify, complete, model};

#[derive(Deserialize)]
pub struct PairCase {
    pub premise: String,
    pub hypothesis: String,
    input_ids: Vec<u32>,
    pub expect: BTreeMap<String, f64>,
}

#[derive(Deserialize)]
struct PromptCase {
    prompt: String,
    input_ids: Vec<u32>,
    expect: Generated,
}

#[derive(Deserialize)]
struct Generated {
    ids: Vec<u32>,
    text: String,
    logprobs: Vec<f64>,
}

pub fn cases<T: DeserializeOwned>(oracle: &str, model: &str) -> Vec<T> {
    let path = format!(
        "{}/../../tests/oracles/{oracle}.json",
        env!("CARGO_MANIFEST_DIR")
    );
    let oracle: serde_json::Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let cases: Vec<T> = (oracle["cases"].as_array().unwrap().iter())
        .filter(|case| case["model"] == model)
        .map(|case| T::deserialize(case).unwrap())
        .collect();
    assert!(!cases.is_empty());
    cases
}

async fn classifies_as_transformers_does(name: &'static str) {
    let Some(model) = model(name).await else {
        return;
    };
    let cases: Vec<PairCase> = cases("nli", name);
    let requests: Vec<_> = cases
        .iter()
        .map(|c| classify(&c.premise, &c.hypothesis))
        .collect();
    let inputs = Candle::new().input_ids(name, &requests).await.unwrap();
    for ((case, request), ids) in cases.iter().zip(&requests).zip(inputs) {
        assert_eq!(ids, case.input_ids);
        let response = model.call(request).await.unwrap();
        assert_eq!(response.usage.input_tokens, Some(ids.len() as u64));
        let Reply::Pairs(scores) = response.reply else {
            panic!("{response:?}")
        };
        let gaps = [
            scores[0].entailment - case.expect["entailment"],
            scores[0].contradiction - case.expect["contradiction"],
        ];
        assert!(
            gaps.iter().all(|gap| gap.abs() < 1e-3),
            "{}: {gaps:?}",
            case.hypothesis
        );
    }
}

async fn generates_as_transformers_does(name: &'static str, end_token: u32) {
    let Some(model) = model(name).await else {
        return;
    };
    let cases: Vec<PromptCase> = cases("generation", name);
    let requests: Vec<_> = cases
        .iter()
        .map(|c| Request::Chat(chat(&c.prompt, 16)))
        .collect();
    let inputs = Candle::new().input_ids(name, &requests).await.unwrap();
    for (case, ids) in cases.iter().zip(inputs) {
        assert_eq!(ids, case.input_ids);
        let reply = complete(&*model, chat(&case.prompt, 16)).await;
        assert_eq!(reply.text, case.expect.text);
        let pieces: String = reply
            .tokens
            .iter()
            .map(|token| token.token.as_str())
            .collect();
        assert_eq!(pieces, case.expect.text);
        assert_eq!(reply.tokens.len(), case.expect.ids.len());
        let ended = case.expect.ids.last() == Some(&end_token);
        assert_eq!(
            reply.finish,
            if ended { Finish::Stop } else { Finish::Length }
        );
        for (token, expected) in reply.tokens.iter().zip(&case.expect.logprobs) {
            assert!(
                (token.logprob - expected).abs() < 1e-2,
                "{token:?}, not {expected}"
            );
            assert_eq!(token.top[0], (token.token.clone(), token.logprob));
            assert!(token.top[1].1 < token.logprob);
        }
    }
}

#[tokio::test]
async fn deberta_equals_the_reference() {
    classifies_as_transformers_does(NLI).await;
}

#[tokio::test]
async fn multilingual_deberta_equals_the_reference() {
    classifies_as_transformers_does("MoritzLaurer/mDeBERTa-v3-base-mnli-xnli").await;
}

#[tokio::test]
async fn flan_t5_small_equals_the_reference() {
    generates_as_transformers_does(T5, 1).await;
}

#[tokio::test]
async fn flan_t5_base_equals_the_reference() {
    generates_as_transformers_does("google/flan-t5-base", 1).await;
}

#[tokio::test]
async fn smollm2_equals_the_reference() {
    generates_as_transformers_does(LLAMA, 2).await;
}

#[tokio::test]
async fn the_original_t5_translates_the_example_from_its_paper() {
    let Some(model) = model("google-t5/t5-small").await else {
        return;
    };
    let reply = complete(
        &*model,
        chat("translate English to German: That is good.", 16),
    )
    .await;
    assert_eq!(reply.text, "Das ist gut.");
}
