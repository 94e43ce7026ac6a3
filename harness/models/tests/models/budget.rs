//! Which trials a tight budget pays for first, however their tasks are scheduled.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use futures::future::join_all;
use ragtrial_core::spec::BudgetSpec;
use ragtrial_models::*;
use tempfile::tempdir;
use tokio::sync::{OnceCell, Semaphore};
use tokio::time::{sleep, timeout};

use crate::fake::Fake;
use crate::{chat, door, run};

/// A call uses 9 tokens, and its worst case is over 256, so one fits at a time.
const TIGHT: u64 = 500;
/// Less than a trial waits for one that never asks.
const STUCK: Duration = Duration::from_secs(25);

/// What the model is asked, in order, when three trials do this `work` at once.
async fn asked(tokens: u64, work: impl AsyncFn(u64, &Model)) -> Vec<Chat> {
    let (folder, fake) = (tempdir().unwrap(), Fake::counting("remote/m"));
    let (door, slots) = (door(&folder), Arc::new(Semaphore::new(3)));
    let budget = BudgetSpec {
        tokens: Some(tokens),
        ..BudgetSpec::default()
    };
    door.limit(budget, "spec".into(), &[]).unwrap();
    let (model, work) = (&door.attach(fake.clone()), &work);
    let trials = [1, 2, 3].map(|trial| {
        let seat = door.seat(trial, &slots);
        async move { seat.await.during(work(trial, model)).await }
    });
    timeout(STUCK, join_all(trials)).await.unwrap();
    fake.chats()
}

async fn ask(model: &Model, text: &str) {
    model.chat(chat(text), &run(1)).await.unwrap();
}

async fn delay_the_first(trial: u64) {
    if trial == 1 {
        sleep(Duration::from_millis(100)).await;
    }
}

fn texts(chats: &[Chat]) -> Vec<&str> {
    Vec::from_iter(chats.iter().map(|chat| chat.messages[0].content.as_str()))
}

#[tokio::test]
async fn seats_go_by_who_asked_first_and_not_by_whose_task_runs_first() {
    let folder = tempdir().unwrap();
    let (door, slots) = (door(&folder), Arc::new(Semaphore::new(1)));
    let [first, second, third] = [1, 2, 3].map(|trial| door.seat(trial, &slots));
    let (mut second, mut third) = (pin!(second), pin!(third));
    assert!(third.as_mut().now_or_never().is_none());
    assert!(second.as_mut().now_or_never().is_none());
    drop(first.await);
    assert!(third.as_mut().now_or_never().is_none());
    assert!(second.now_or_never().is_some());
    assert!(third.now_or_never().is_some());
}

#[tokio::test]
async fn later_trials_wait_for_one_that_works_before_each_call() {
    let chats = asked(TIGHT, async |trial, model| {
        for step in ["a", "b"] {
            delay_the_first(trial).await;
            ask(model, &format!("{trial}{step}")).await;
        }
    });
    assert_eq!(texts(&chats.await), ["1a", "1b", "2a", "2b", "3a", "3b"]);
}

#[tokio::test]
async fn nobody_waits_where_there_is_enough_for_all() {
    let others_done = Semaphore::new(0);
    let chats = asked(10 * TIGHT, async |trial, model| {
        if trial == 1 {
            drop(others_done.acquire_many(2).await);
        }
        ask(model, &trial.to_string()).await;
        others_done.add_permits(1);
    });
    assert_eq!(texts(&chats.await), ["2", "3", "1"]);
}

#[tokio::test]
async fn a_trial_does_not_hold_up_a_later_one_whose_call_it_shares() {
    let chats = asked(TIGHT, async |trial, model| {
        delay_the_first(trial).await;
        ask(model, "shared").await;
    });
    assert_eq!(texts(&chats.await), ["shared"]);
}

#[tokio::test]
async fn a_trial_does_not_hold_up_a_later_one_whose_work_it_shares() {
    let index = OnceCell::new();
    let chats = asked(TIGHT, async |trial, model| {
        delay_the_first(trial).await;
        Seat::sharing(index.get_or_init(|| ask(model, "index"))).await;
    });
    assert_eq!(texts(&chats.await), ["index"]);
}
