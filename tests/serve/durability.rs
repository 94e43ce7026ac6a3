//! The audit log and the cache through crashes, outages, time and new versions.

use std::collections::HashSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use reqwest::Method;
use serde_json::{Value, json};

use super::client::{Client, Service};
use super::{LEXICAL, SOUND, WRONG, asking, numbered};
use crate::fixture::{Sandbox, Store, eventually, repository, signal};

/// What eight clients have been told so far.
#[derive(Default)]
struct Load {
    answered: Mutex<Vec<Value>>,
    /// Each status but 200, and 0 for a broken connection.
    refused: Mutex<Vec<u16>>,
    sent: AtomicUsize,
    is_over: AtomicBool,
}

impl Load {
    fn during(client: &Client, events: impl FnOnce(&Self)) -> Self {
        let load = Self::default();
        std::thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| load.keep_sending(client));
            }
            let ended = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| events(&load)));
            load.is_over.store(true, SeqCst);
            ended.unwrap();
        });
        load
    }

    fn keep_sending(&self, client: &Client) {
        while !self.is_over.load(SeqCst) {
            let request = numbered(self.sent.fetch_add(1, SeqCst) % 20).to_string();
            match client.try_send(Method::POST, "/detect", request) {
                Ok(reply) if reply.status == 200 => self.answered.lock().unwrap().push(reply.ok()),
                reply => {
                    self.refused
                        .lock()
                        .unwrap()
                        .push(reply.map_or(0, |reply| reply.status));
                    std::thread::sleep(std::time::Duration::from_millis(10));
                }
            }
        }
    }

    fn wait_for_answers(&self) {
        let count = || self.answered.lock().unwrap().len();
        let wanted = count() + 200;
        eventually("200 more are answered", || count() >= wanted);
    }

    fn assert_is_in_the_log(&self, service: &Service) {
        let rows = service.export("");
        let logged: HashSet<_> = rows.iter().map(|row| row["id"].as_str()).collect();
        assert_eq!(logged.len(), rows.len());
        for found in self.answered.lock().unwrap().iter() {
            assert!(
                logged.contains(&found["request_id"].as_str()),
                "lost: {found}"
            );
        }
    }
}

fn assert_kills_lose_nothing(flags: &[&str]) {
    let sandbox = Sandbox::new();
    let loads = [(); 3].map(|()| {
        let service = Service::start(&sandbox, &[&LEXICAL, flags]);
        Load::during(&service, |load| {
            load.wait_for_answers();
            signal(&service.process, "KILL");
        })
    });
    let service = Service::start(&sandbox, &[&LEXICAL, flags]);
    loads
        .iter()
        .for_each(|load| load.assert_is_in_the_log(&service));
}

#[test]
fn kill_9_under_load_loses_no_answered_request() {
    assert_kills_lose_nothing(&[]);
}

#[test]
fn kill_9_under_load_loses_no_answered_request_in_postgresql() {
    if let Some(postgres) = Store::postgres() {
        assert_kills_lose_nothing(&["--database", &postgres.url]);
    }
}

#[test]
fn while_postgresql_is_away_nothing_is_answered_and_then_the_service_recovers() {
    let Some(mut postgres) = Store::postgres() else {
        return;
    };
    let sandbox = Sandbox::new();
    let service = Service::start(&sandbox, &[&LEXICAL, &["--database", &postgres.url]]);
    let load = Load::during(&service, |load| {
        load.wait_for_answers();
        postgres.stop();
        service.get("/ready").refused(503, "audit log");
        service
            .post("/detect", numbered(0))
            .refused(503, "audit log");
        service.get("/health").ok();
        postgres.start();
        load.wait_for_answers();
    });
    service.get("/ready").ok();
    load.assert_is_in_the_log(&service);
    assert!(
        load.refused
            .lock()
            .unwrap()
            .iter()
            .all(|status| *status == 503)
    );
    assert!(
        service.log().contains("the audit log is back"),
        "{}",
        service.log()
    );
}

#[test]
fn while_redis_hangs_or_is_away_every_answer_is_the_same_and_then_it_is_used_again() {
    let Some(mut redis) = Store::redis() else {
        return;
    };
    let sandbox = Sandbox::new();
    let service = Service::start(&sandbox, &[&LEXICAL, &["--redis", &redis.url]]);
    let is = |status| eventually(status, || service.get("/ready").ok()["status"] == status);
    let load = Load::during(&service, |load| {
        load.wait_for_answers();
        redis.signal("STOP");
        is("degraded");
        load.wait_for_answers();
        redis.stop();
        load.wait_for_answers();
        assert_eq!(service.detect(numbered(0))["cached"], false);
        redis.start();
        is("ok");
        eventually("it caches", || {
            service.detect(numbered(0))["cached"] == true
        });
    });
    assert_eq!(*load.refused.lock().unwrap(), [0; 0]);
    let answered = load.answered.lock().unwrap();
    assert!(
        answered
            .iter()
            .all(|found| found["components"] == answered[0]["components"])
    );
}

#[test]
fn replicas_share_records_and_a_cache_that_knows_each_detector() {
    let Some((postgres, redis)) = Store::postgres().zip(Store::redis()) else {
        return;
    };
    let sandbox = Sandbox::new();
    let stores = format!(
        "RAGTRIAL_DATABASE={}\nRAGTRIAL_REDIS={}",
        postgres.url, redis.url
    );
    sandbox.write(".env", stores);
    let [one, two, other] = std::thread::scope(|scope| {
        let sandbox = &sandbox;
        let start = |name| scope.spawn(move || Service::start(sandbox, &[&["--detector", name]]));
        ["lexical", "lexical", "novel-words"]
            .map(start)
            .map(|started| started.join().unwrap())
    });
    let request = asking("It has a \0 and a ' in it, for 1962.");
    let found = one.detect(request.clone());
    assert_eq!(two.record(&found).ok()["request"], request);
    eventually("it is shared", || {
        two.detect(request.clone())["cached"] == true
    });
    let key = redis.ask("RANDOMKEY").unwrap();
    let seconds: u32 = redis.ask(&format!("TTL {key}")).unwrap().parse().unwrap();
    assert!((3000..=3600).contains(&seconds));
    assert_eq!(other.detect(request)["cached"], false);
    assert_eq!(one.get("/stats").ok()["by_other_detectors"], 1);

    postgres
        .ask("INSERT INTO audit_migrations VALUES (999)")
        .unwrap();
    sandbox
        .ragtrial(&["serve", "--listen", "0"])
        .fails(2, "a newer ragtrial wrote it");
    let wrong = postgres.url.replace("test-password", "a-wrong-secret");
    let refusal = sandbox.ragtrial(&["serve", "--listen", "0", "--database", &wrong]);
    assert!(
        !refusal
            .fails(2, "password authentication failed")
            .contains("a-wrong-secret")
    );
}

/// Rows as version 1 wrote them, from 1970.
fn log_of_version_1(sandbox: &Sandbox) -> rusqlite::Connection {
    let log = rusqlite::Connection::open(sandbox.path("ragtrial-audit.sqlite")).unwrap();
    let script = std::fs::read_to_string(repository("tests/serve/audit-1.sql")).unwrap();
    log.execute_batch(&script).unwrap();
    log
}

#[test]
fn a_log_of_version_1_opens_whole_and_a_newer_one_is_refused() {
    let sandbox = Sandbox::new();
    let log = log_of_version_1(&sandbox);
    let rows = Service::start(&sandbox, &[&LEXICAL]).export("");
    let kept = ["answer", "hallucinated", "references"].map(|column| &rows[0][column]);
    assert_eq!(json!(kept), json!(["In 1926.", true, ["In 1962."]]));
    assert_eq!(
        rows[0]["people"]["unsupported_spans"],
        json!([{"start": 0, "end": 8}])
    );
    assert_eq!(rows[0]["served"]["received_at"], "1970-01-02T00:00:00.000Z");
    log.execute_batch("INSERT INTO audit_migrations VALUES (999)")
        .unwrap();
    sandbox
        .ragtrial(&["serve", "--listen", "0"])
        .fails(2, "a newer ragtrial wrote it");
}

#[test]
fn retention_deletes_old_requests_with_their_labels_and_no_others() {
    let sandbox = Sandbox::new();
    let log = log_of_version_1(&sandbox);
    let new = Service::start(&sandbox, &[&LEXICAL]).detect(asking(SOUND));
    let service = Service::start(&sandbox, &[&LEXICAL, &["--retention", "30d"]]);
    eventually("the old one is gone", || service.export("").len() == 1);
    service.record(&new).ok();
    let labels = log.query_row("SELECT COUNT(*) FROM audit_labels", [], |row| row.get(0));
    assert_eq!(labels, Ok(0));

    if let Some(postgres) = Store::postgres() {
        let flags = ["--database", &postgres.url, "--retention", "1s"];
        let service = Service::start(&sandbox, &[&LEXICAL, &flags]);
        let found = service.detect(asking(WRONG));
        eventually("it is gone", || service.record(&found).status == 404);
    }
}
