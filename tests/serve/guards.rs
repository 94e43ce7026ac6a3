//! Keys, tenants, limits, overload and shutdown.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use reqwest::Method;
use serde_json::json;

use super::client::{KEYS, Service};
use super::{LEXICAL, SOUND, WRONG, asking, numbered};
use crate::fixture::{Endpoint, Sandbox, Store, eventually, signal};

#[test]
fn another_address_than_loopback_needs_keys() {
    let sandbox = Sandbox::new();
    // The refusal comes before the address is bound.
    sandbox
        .ragtrial(&["serve", "--listen", "0.0.0.0:0"])
        .fails(2, "needs API keys");
    sandbox.write("keys", "north=short");
    sandbox
        .ragtrial(&["serve", "--keys", "keys"])
        .fails(2, "keys, line 1");
    assert!(!sandbox.path("ragtrial-audit.sqlite").exists());
}

fn assert_tenants_are_apart(flags: &[&str]) {
    let sandbox = Sandbox::new();
    sandbox.write("keys", KEYS);
    let service = Service::start(
        &sandbox,
        &[&LEXICAL, &["--keys", "keys", "--spot-check", "1"], flags],
    );
    let (north, south) = (service.of("north"), service.of("south"));
    let found = north.detect(asking(WRONG));
    let label = json!({"request_id": found["request_id"], "hallucinated": false});

    for stranger in [service.clone(), service.of("west")] {
        for route in ["/queue", "/export", "/stats", "/metrics"] {
            stranger.get(route).refused(401, "API key");
        }
        for route in ["/detect", "/detect/batch", "/feedback", "/reviews"] {
            stranger.post(route, "{}").refused(401, "API key");
        }
        stranger.record(&found).refused(401, "API key");
        stranger.get("/ready").ok();
    }
    south.record(&found).refused(404, "no such request");
    south
        .post("/feedback", &label)
        .refused(404, "no such request");
    south
        .post("/reviews", &label)
        .refused(404, "no such request");
    for (tenant, own) in [(&north, 1), (&south, 0)] {
        let queue = tenant.get("/queue").ok();
        assert_eq!(queue["waiting"], own);
        assert_eq!(queue["records"].as_array().unwrap().len(), own);
        assert_eq!(tenant.export("").len(), own);
        assert_eq!(tenant.get("/stats").ok()["total"]["flagged"], own);
    }
    assert_eq!(north.detect(asking(WRONG))["cached"], true);
    assert_eq!(south.detect(asking(WRONG))["cached"], false);

    assert!(!north.get("/metrics").text.contains("north"));
    for (name, bytes) in sandbox
        .files("")
        .into_iter()
        .filter(|(name, _)| name != "keys")
    {
        let text = String::from_utf8_lossy(&bytes);
        assert!(
            !text.contains("0123456789abcdef") && !text.contains("test-password"),
            "{name:?}"
        );
    }
}

#[test]
fn one_tenant_never_sees_anothers_records() {
    assert_tenants_are_apart(&[]);
}

#[test]
fn one_tenant_never_sees_anothers_records_in_postgresql_or_redis() {
    if let Some((postgres, redis)) = Store::postgres().zip(Store::redis()) {
        assert_tenants_are_apart(&["--database", &postgres.url, "--redis", &redis.url]);
    }
}

#[test]
fn another_sites_page_can_neither_send_nor_read() {
    let sandbox = Sandbox::new();
    let service = Service::start(&sandbox, &[&LEXICAL]);
    for (header, value) in [
        ("origin", "https://other.example"),
        ("origin", "null"),
        ("sec-fetch-site", "same-site"),
        ("host", "other.example"),
    ] {
        service
            .with(header, value)
            .post("/detect", asking(SOUND))
            .refused(403, "");
        service.with(header, value).get("/export").refused(403, "");
    }
    let form = service.with("content-type", "text/plain");
    form.post("/detect", asking(SOUND))
        .refused(415, "not marked as JSON");
    assert_eq!(service.with("origin", &service.url).export("").len(), 0);
}

#[test]
fn a_body_or_a_rate_over_the_limit_is_refused_for_that_tenant_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("keys", KEYS);
    let service = Service::start(&sandbox, &[&LEXICAL, &["--keys", "keys", "--rate", "2"]]);
    let north = service.of("north");
    north
        .post("/detect", asking(&"long ".repeat(1 << 20)))
        .refused(413, "over 1048576 bytes");
    let mut replies = (0..1000).map(|_| north.post("/detect", asking(SOUND)));
    let refusal = replies.find(|reply| reply.status != 200).unwrap();
    refusal.refused(429, "too many");
    assert_eq!(refusal.headers["retry-after"], "1");
    service.of("south").detect(asking(SOUND));
    eventually("it may send again", || {
        north.post("/detect", asking(SOUND)).status == 200
    });
}

/// A judge that holds each call until it is opened.
struct Gate {
    sandbox: Sandbox,
    state: Arc<(AtomicBool, AtomicUsize)>,
    _endpoint: Endpoint,
}

impl Gate {
    fn shut() -> Self {
        let state = Arc::new((AtomicBool::new(false), AtomicUsize::new(0)));
        let shared = Arc::clone(&state);
        let endpoint = Endpoint::start(move |call| {
            shared.1.fetch_add(1, SeqCst);
            tokio::task::block_in_place(|| eventually("it opens", || shared.0.load(SeqCst)));
            call.judge_or("")
        });
        let sandbox = Sandbox::new();
        sandbox.write(
            "spec.yaml",
            format!("{}judges: [mock]\nconcurrency: 1", endpoint.models()),
        );
        Self {
            sandbox,
            state,
            _endpoint: endpoint,
        }
    }

    fn open(&self) {
        self.state.0.store(true, SeqCst);
    }
}

#[test]
fn a_full_queue_sheds_load_and_a_signal_lets_what_is_under_way_finish() {
    let gate = Gate::shut();
    let flags = [
        "spec.yaml",
        "--queue",
        "2",
        "--max-wait",
        "1h",
        "--timeout",
        "1h",
    ];
    let mut service = Service::start(&gate.sandbox, &[&flags]);
    std::thread::scope(|scope| {
        let service = &service;
        let held = [0, 1, 2].map(|number| scope.spawn(move || service.detect(numbered(number))));
        eventually("one runs and two wait", || {
            gate.state.1.load(SeqCst) == 1
                && service
                    .get("/metrics")
                    .text
                    .contains("ragtrial_waiting_answers 2")
        });
        service
            .post("/detect", numbered(3))
            .refused(503, "more answers than it can check");
        service.get("/ready").ok();

        signal(&service.process, "TERM");
        let health = || service.try_send(Method::GET, "/health", String::new());
        eventually("it takes no new connection", || health().is_err());
        gate.open();
        for request in held {
            assert_eq!(request.join().unwrap()["is_acceptable"], true);
        }
    });
    assert_eq!(service.process.wait().unwrap().code(), Some(0));
    assert_eq!(
        Service::start(&gate.sandbox, &[&LEXICAL]).export("").len(),
        3
    );
}

#[test]
fn a_detector_that_hangs_is_an_error() {
    let gate = Gate::shut();
    let service = Service::start(&gate.sandbox, &[&["spec.yaml", "--timeout", "2s"]]);
    let problem = service
        .post("/detect", asking(SOUND))
        .refused(504, "took over 2s");
    assert_eq!(service.record(&problem).ok()["outcome"], "failed");
    gate.open();
}
