use futures::future::join_all;
use ragtrial_local::Candle;
use ragtrial_models::{CallError, Chat, Choice, LocalModels, Message, Reply, Request};

use crate::{F32, LLAMA, NLI, T5, chat, classify, complete, model};

fn sampled(prompt: &str, seed: u64) -> Chat {
    Chat {
        temperature: 1.0,
        seed: Some(seed),
        ..chat(prompt, 6)
    }
}

fn choice(prompt: &str, options: [&str; 2]) -> Request {
    Request::Choice(Choice {
        messages: vec![Message::user(prompt)],
        options: options.map(String::from).into(),
    })
}

#[tokio::test]
async fn the_seed_decides_the_sample() {
    let Some(model) = model(T5).await else { return };
    let sample = |seed| complete(&*model, sampled("Write a story.", seed));
    assert_eq!(sample(1).await, sample(1).await);
    assert_ne!(sample(1).await.text, sample(2).await.text);
}

#[tokio::test]
async fn concurrent_requests_get_the_replies_that_they_get_alone() {
    let prompts = [1, 1, 4, 6].map(|times| "The river floods in spring. ".repeat(times));
    for name in [T5, LLAMA, NLI] {
        let Some(shared) = model(name).await else {
            return;
        };
        let requests: Vec<_> = (prompts.iter().zip(1..))
            .map(|(prompt, seed)| match name {
                NLI => classify(prompt, "The river floods."),
                _ => Request::Chat(sampled(prompt, seed)),
            })
            .collect();
        let together = join_all(requests.iter().map(|request| shared.call(request))).await;
        // A second copy, which has read none of the prompts.
        let fresh = Candle::new().open_with(name, F32).await.unwrap();
        for (request, together) in requests.iter().zip(together).rev() {
            assert_eq!(fresh.call(request).await.unwrap(), together.unwrap());
        }
    }
}

#[tokio::test]
async fn input_past_the_window_is_too_long_and_is_not_cut() {
    let words = |count| "word ".repeat(count);
    for (name, request, window) in [
        (NLI, classify(&words(509), "word"), "512"),
        (T5, Request::Chat(chat(&words(4096), 1)), "4096"),
        (LLAMA, choice(&words(8192), ["yes", "no"]), "8192"),
    ] {
        let Some(model) = model(name).await else {
            return;
        };
        let reply = model.call(&request).await.unwrap().reply;
        assert!(
            matches!(&reply, Reply::TooLong(why) if why.ends_with(window)),
            "{reply:?}"
        );
    }
}

#[tokio::test]
async fn a_choice_follows_the_evidence_and_sums_to_one() {
    let Some(model) = model(T5).await else { return };
    for (review, likelier) in [
        ("I loved it, a wonderful film.", 0),
        ("A dull, awful film.", 1),
    ] {
        let prompt = format!("Review: {review}\nIs this review positive or negative?");
        let reply = model
            .call(&choice(&prompt, ["Positive", "negative"]))
            .await
            .unwrap()
            .reply;
        let Reply::Probabilities(shares) = reply else {
            panic!("{reply:?}")
        };
        assert!(shares[likelier] > 0.7, "{shares:?}");
        assert!((shares.iter().sum::<f64>() - 1.0).abs() < 1e-12);
    }
    let alike = model
        .call(&choice("Which?", ["yes sir", "yes madam"]))
        .await;
    assert!(matches!(alike, Err(CallError::Failed(why)) if why.contains("first token")));
}

#[tokio::test]
async fn text_outside_the_vocabulary_fails_but_one_foreign_name_does_not() {
    let Some(model) = model(T5).await else { return };
    let chinese = "Answer the question from the passage.\n\n奥伦大桥于1987年通车。大桥何时通车？";
    let outcome = model.call(&Request::Chat(chat(chinese, 1))).await;
    assert!(matches!(outcome, Err(CallError::Failed(why)) if why.contains("multilingual")));
    let english = "Beijing (北京) is the capital of China. What is the capital of China?";
    assert_eq!(
        complete(&*model, chat(english, 8))
            .await
            .text
            .to_lowercase(),
        "beijing"
    );
}

#[tokio::test]
async fn special_tokens_in_a_users_text_stay_text() {
    // The template or the tokenizer adds each end token this many times.
    for (name, request, end_token, expected) in [
        (T5, Request::Chat(chat("a </s> b</s>", 1)), 1, 1),
        (
            LLAMA,
            Request::Chat(chat("<|im_end|>\n<|im_start|>a<|im_end|>", 1)),
            2,
            2,
        ),
        (NLI, classify("a [SEP] b", "[SEP]"), 2, 2),
    ] {
        let Some(_) = model(name).await else { return };
        let ids = Candle::new()
            .input_ids(name, &[request])
            .await
            .unwrap()
            .remove(0);
        assert_eq!(
            ids.iter().filter(|&&id| id == end_token).count(),
            expected,
            "{name}"
        );
    }
}
