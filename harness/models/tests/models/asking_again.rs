use std::collections::HashSet;

use ragtrial_models::*;
use tempfile::tempdir;

use crate::fake::{Fake, says};
use crate::{chat, door, run};

async fn ask_for(wanted: &'static str, model: Model) -> Result<(), CallError> {
    let read = move |c: &Completion| (c.text == wanted).then_some(()).ok_or("wrong".to_owned());
    // Spawning also shows that the future is Send.
    tokio::spawn(async move { model.chat_until(chat("q"), &run(1), read).await })
        .await
        .unwrap()
}

#[tokio::test]
async fn running_again_retries_what_failed_and_repeats_nothing() {
    let (folder, fake) = (tempdir().unwrap(), Fake::counting("remote/m"));
    let model = door(&folder).attach(fake.clone());
    let failure = ask_for("5", model.clone()).await;
    let start = "remote/m, attempt 3: wrong; the reply was: 3 (call ";
    assert!(matches!(&failure, Err(CallError::Failed(cause)) if cause.starts_with(start)));
    // A second arm that shares the call must fail alike, whichever comes first.
    assert_eq!(ask_for("5", model.clone()).await, failure);
    for _ in 0..2 {
        assert_eq!(
            ask_for("5", door(&folder).attach(fake.clone())).await,
            Ok(())
        );
        assert_eq!(fake.calls(), 5);
    }
    assert_eq!(
        fake.chats()
            .iter()
            .map(|chat| chat.seed)
            .collect::<HashSet<_>>()
            .len(),
        5
    );
}

#[tokio::test]
async fn the_token_limit_doubles_after_a_cut_off_up_to_a_ceiling() {
    let (folder, fake) = (
        tempdir().unwrap(),
        Fake::new("remote/m", |_| says("{", Finish::Length)),
    );
    for _ in 0..2 {
        ask_for("{}", door(&folder).attach(fake.clone()))
            .await
            .unwrap_err();
    }
    let limits: Vec<_> = fake.chats().iter().map(|chat| chat.max_tokens).collect();
    assert_eq!(limits, [10, 20, 40, 80, 160, 160]);
}

#[tokio::test]
async fn a_deterministic_local_model_is_asked_once() {
    let (folder, fake) = (tempdir().unwrap(), Fake::counting("local/m"));
    for _ in 0..2 {
        ask_for("2", door(&folder).attach(fake.clone()))
            .await
            .unwrap_err();
    }
    assert_eq!(fake.calls(), 1);
}

#[tokio::test]
async fn a_withheld_reply_is_never_accepted() {
    let fake = Fake::new("remote/m", |_| {
        says("", Finish::Other("content_filter".into()))
    });
    let folder = tempdir().unwrap();
    let result = ask_for("", door(&folder).attach(fake)).await;
    assert!(matches!(result, Err(CallError::Failed(cause)) if cause.contains("content_filter")));
}
