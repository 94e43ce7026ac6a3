use futures::future::join_all;
use ragtrial_core::{Error, Stage};
use ragtrial_models::*;
use tempfile::tempdir;

use crate::fake::Fake;
use crate::{chat, door, run};

#[tokio::test]
async fn three_runs_twice_make_three_calls_and_then_none() {
    let (folder, fake) = (tempdir().unwrap(), Fake::counting("remote/m"));
    let mut records = Vec::new();
    for tally in [Tally { made: 3, reused: 0 }, Tally { made: 0, reused: 3 }] {
        let door = door(&folder);
        let model = door.attach(fake.clone());
        for number in [1, 2, 3, 3] {
            let caller = run(number);
            assert_eq!(
                model.chat(chat("q"), &caller).await.unwrap().text,
                number.to_string()
            );
            records.extend(caller.take_records());
        }
        assert_eq!((door.tally(), fake.calls()), (tally, 3));
    }
    assert_eq!(records[..4], records[4..]);
    assert_eq!(
        (records[0].input_tokens, records[0].cost_usd),
        (Some(7), None)
    );
}

#[tokio::test]
async fn one_prompt_to_two_models_or_at_two_temperatures_is_two_calls() {
    let folder = tempdir().unwrap();
    let door = door(&folder);
    for (name, temperature) in [("remote/a", 0.0), ("remote/b", 0.0), ("remote/a", 0.7)] {
        let model = door.attach(Fake::counting(name));
        model
            .chat(
                Chat {
                    temperature,
                    ..chat("q")
                },
                &run(1),
            )
            .await
            .unwrap();
    }
    assert_eq!(door.tally().made, 3);
}

#[tokio::test]
async fn runs_share_a_local_call_only_when_it_is_deterministic() {
    for (temperature, calls) in [(0.0, 1), (0.7, 3)] {
        let (folder, fake) = (tempdir().unwrap(), Fake::counting("local/m"));
        let model = door(&folder).attach(fake.clone());
        for number in 1..=3 {
            let seeded = Chat {
                temperature,
                seed: Some(number.into()),
                ..chat("q")
            };
            model.chat(seeded, &run(number)).await.unwrap();
        }
        assert_eq!(fake.calls(), calls);
    }
}

#[tokio::test]
async fn identical_calls_in_flight_are_made_once_and_recorded_for_each_caller() {
    let (folder, fake) = (tempdir().unwrap(), Fake::counting("local/m"));
    let (model, trial) = (door(&folder).attach(fake.clone()), run(1));
    let judge = trial.for_judge("self");
    join_all([&trial, &judge].map(|caller| model.chat(chat("q"), caller))).await;
    assert_eq!(fake.calls(), 1);
    let records = trial.take_records();
    let records: Vec<_> = records
        .iter()
        .map(|r| (r.stage, r.judge.as_deref(), r.cost_usd))
        .collect();
    assert_eq!(
        records,
        [
            (Stage::Generate, None, Some(0.0)),
            (Stage::Judge, Some("self"), Some(0.0))
        ]
    );
}

#[tokio::test]
async fn an_overflow_is_logged_but_a_failure_or_a_bad_number_is_not() {
    let fake = Fake::new("local/m", |number| match number {
        1 => Err(CallError::Failed("oops".into())),
        2 => Ok(Reply::Probabilities(vec![f64::NAN])),
        3 => Ok(Reply::Probabilities(vec![0.5, 0.5])),
        _ => Ok(Reply::TooLong("600 tokens".into())),
    });
    let folder = tempdir().unwrap();
    for invocation in 1..=5 {
        let choice = Choice {
            messages: vec![],
            options: vec!["yes".into()],
        };
        match door(&folder)
            .attach(fake.clone())
            .choose(choice, &run(1))
            .await
        {
            Err(CallError::Failed(_)) => assert!(invocation <= 3),
            other => assert_eq!(other, Err(CallError::TooLong("600 tokens".into()))),
        }
    }
    assert_eq!(fake.calls(), 4);
}

#[tokio::test]
async fn after_a_stop_no_call_starts_on_any_model() {
    let folder = tempdir().unwrap();
    let (door, other) = (door(&folder), Fake::counting("remote/b"));
    let broken = Fake::new("remote/a", |_| Err(Error::unfinished("no quota").into()));
    for backend in [broken, other.clone()] {
        let result = door.attach(backend).chat(chat("q"), &run(1)).await;
        assert_eq!(result, Err(Error::unfinished("no quota").into()));
    }
    assert_eq!(other.calls(), 0);
}

#[tokio::test]
async fn a_reply_that_cannot_be_logged_stops_the_run() {
    let folder = tempdir().unwrap();
    let model = door(&folder).attach(Fake::counting("remote/m"));
    let refuse = "CREATE TRIGGER t BEFORE INSERT ON calls BEGIN SELECT RAISE(FAIL, 'full'); END";
    let log = rusqlite::Connection::open(folder.path().join("calls.sqlite")).unwrap();
    log.execute_batch(refuse).unwrap();
    let result = model.chat(chat("q"), &run(1)).await;
    assert!(matches!(result, Err(CallError::Stop(e)) if e.to_string().contains("cannot write")));
}

#[test]
fn a_newer_or_damaged_log_is_refused_with_what_to_do() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("calls.sqlite");
    let help = || {
        let error = Door::open(folder.path(), DoorOptions::default())
            .err()
            .unwrap();
        error.help().unwrap().to_owned()
    };
    rusqlite::Connection::open(&path)
        .unwrap()
        .execute_batch("PRAGMA user_version = 99")
        .unwrap();
    assert!(help().starts_with("upgrade ragtrial"));
    std::fs::write(&path, "not a database ".repeat(99)).unwrap();
    assert!(help().contains("damaged"));
}
