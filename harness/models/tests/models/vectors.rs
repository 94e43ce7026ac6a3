//! Embedding and reranking.

use ragtrial_models::CallError;
use serde_json::{Value, json};

use crate::providers::Mock;
use crate::run;

fn numbers(count: usize) -> Vec<String> {
    (0..count).map(|number| number.to_string()).collect()
}

/// One entry for each text, which is a number, in reverse order.
fn backwards(texts: &Value, entry: fn(usize, f64) -> Value) -> Vec<Value> {
    let texts = texts.as_array().unwrap().iter().enumerate().rev();
    texts
        .map(|(index, text)| entry(index, text.as_str().unwrap().parse().unwrap()))
        .collect()
}

#[tokio::test]
async fn vectors_are_joined_by_index_in_batches_that_the_provider_takes() {
    let mock = Mock::start("qwen", "/v1", |body| {
        let data = backwards(
            &body["input"],
            |i, n| json!({"index": i, "embedding": [n, 1]}),
        );
        (200, json!({"data": data}))
    })
    .await;
    let model = mock.model().await;
    let expected: Vec<_> = (0..25).map(|n| vec![n as f32, 1.0]).collect();
    for number in [1, 2] {
        assert_eq!(
            model.embed(&numbers(25), &run(number)).await.unwrap(),
            expected
        );
    }
    let sizes: Vec<_> = mock
        .seen()
        .iter()
        .map(|s| s.body["input"].as_array().unwrap().len())
        .collect();
    assert_eq!(sizes, [10, 10, 5]);
}

#[tokio::test]
async fn servers_that_cut_by_default_are_told_not_to() {
    for (provider, target, reply) in [
        ("ollama", "/api/embed", json!({"embeddings": [[1], [2]]})),
        ("tei", "/embed", json!([[1], [2]])),
    ] {
        let mock = Mock::start(provider, "", move |_| (200, reply.clone())).await;
        let vectors = mock.model().await.embed(&numbers(2), &run(1)).await;
        assert_eq!(vectors.unwrap(), [[1.0], [2.0]]);
        let seen = &mock.seen()[0];
        assert_eq!(
            (&*seen.target, &seen.body["truncate"]),
            (target, &json!(false))
        );
    }
}

#[tokio::test]
async fn a_missing_repeated_or_ragged_vector_fails_the_call() {
    let at = |index: usize, vector: Value| json!({"index": index, "embedding": vector});
    for data in [
        vec![at(0, json!([1]))],
        vec![at(0, json!([1])), at(0, json!([1]))],
        vec![at(0, json!([1])), at(2, json!([1]))],
        vec![at(0, json!([1])), at(1, json!([1, 2]))],
        vec![at(0, json!([1])), at(1, json!([null]))],
    ] {
        let mock = Mock::always("openai", 200, json!({"data": data})).await;
        let result = mock.model().await.embed(&numbers(2), &run(1)).await;
        assert!(matches!(result, Err(CallError::Failed(_))), "{result:?}");
    }
}

#[tokio::test]
async fn relevance_comes_back_in_the_order_of_the_texts_from_either_shape() {
    let cohere: fn(&Value) -> (u16, Value) = |body| {
        let results = backwards(
            &body["documents"],
            |i, n| json!({"index": i, "relevance_score": n}),
        );
        (200, json!({"results": results}))
    };
    let tei = |body: &Value| {
        (
            200,
            json!(backwards(
                &body["texts"],
                |i, n| json!({"index": i, "score": n})
            )),
        )
    };
    for (provider, reply) in [
        ("cohere", cohere),
        ("jina", cohere),
        ("vllm", cohere),
        ("tei", tei),
    ] {
        let mock = Mock::start(provider, "/v2", reply).await;
        let scores = mock.model().await.rerank("q", &numbers(40), &run(1)).await;
        assert_eq!(scores.unwrap(), (0..40).map(f64::from).collect::<Vec<_>>());
        assert_eq!(mock.seen()[0].target, "/v2/rerank");
    }
}

#[tokio::test]
async fn a_text_that_cohere_would_cut_is_not_sent() {
    let mock = Mock::always("cohere", 200, json!({})).await;
    let result = mock
        .model()
        .await
        .rerank("q", &["word ".repeat(6000)], &run(1))
        .await;
    assert!(matches!(result, Err(CallError::TooLong(_))) && mock.seen().is_empty());
}
