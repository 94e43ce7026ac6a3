//! From a live answer to a label, a dataset, a calibration and drift.

use std::process::Command;

use serde_json::{Value, json};

use super::client::{KEYS, Service};
use super::{CONTEXT, LEXICAL, SOUND, WRONG, asking, numbered, with};
use crate::fixture::{Finished, Sandbox, Store, repository, tool};

fn about(found: &Value, label: Value) -> Value {
    with(label, "request_id", found["request_id"].clone())
}

fn assert_labels_rank(flags: &[&str]) {
    let sandbox = Sandbox::new();
    let service = Service::start(&sandbox, &[&LEXICAL, flags]);
    let waiting = || service.get("/queue").ok()["waiting"].clone();
    let labels = |query| {
        let label = |row: Value| json!([row["hallucinated"], row["people"]["labelled_by"]]);
        Value::from_iter(service.export(query).into_iter().map(label))
    };
    let found = service.detect(asking(&format!("{SOUND} It is made of grey stone.")));
    let post = |route, label| service.post(route, about(&found, label));

    assert_eq!(
        post("/feedback", json!({"rating": 5})).ok()["hallucinated"],
        Value::Null
    );
    assert_eq!((waiting(), labels("?labels=any")), (json!(0), json!([])));
    post("/feedback", json!({"correction": "In 1963."})).ok();
    assert_eq!(
        (waiting(), labels("?labels=any")),
        (json!(1), json!([[true, "user"]]))
    );
    assert_eq!(service.export("")[0]["references"], json!(["In 1963."]));
    assert_eq!(labels("?labels=reviewer"), json!([]));

    let mark = |index, supported| json!({"index": index, "supported": supported});
    post("/feedback", json!({"rating": 6})).refused(422, "from 1 to 5");
    post("/feedback", json!({"correction": " "})).refused(422, "give a rating");
    post("/reviews", json!({"claims": [mark(0, true)]})).refused(422, "mark every claim");
    post("/reviews", json!({"claims": [mark(2, true)]})).refused(422, "has 2 claims");
    let torn = json!({"hallucinated": false, "claims": [mark(0, false)]});
    post("/reviews", torn).refused(422, "but a claim is marked");

    post(
        "/reviews",
        json!({"claims": [mark(0, true), mark(1, true)]}),
    )
    .ok();
    post("/feedback", json!({"hallucinated": true})).ok();
    assert_eq!(
        (waiting(), labels("?labels=reviewer")),
        (json!(0), json!([[false, "reviewer"]]))
    );
    assert_eq!(service.export("")[0]["references"], Value::Null);
    assert_eq!(labels("?since=2999-01-01"), json!([]));
}

#[test]
fn a_dispute_queues_an_answer_and_a_reviewer_outranks_an_end_user() {
    assert_labels_rank(&[]);
    if let Some(postgres) = Store::postgres() {
        assert_labels_rank(&["--database", &postgres.url]);
    }
}

#[test]
fn an_answer_that_no_tier_decides_is_queued() {
    let sandbox = Sandbox::new();
    let cascade =
        "detectors: [{kind: cascade, tiers: [logic, {detector: lexical, band: [0.1, 1.0]}]}]";
    sandbox.write("spec.yaml", cascade);
    let service = Service::start(&sandbox, &[&["spec.yaml"]]);
    assert_eq!(service.detect(asking(SOUND))["needs_review"], false);
    let found = service.detect(asking(
        "The Harwick bridge opened to heavy traffic in 1962.",
    ));
    assert_eq!(found["tier"], "needs review", "{found}");
    assert_eq!(service.get("/queue").ok()["records"][0]["result"], found);
}

#[test]
fn the_export_is_read_by_run_and_calibrate_and_the_calibration_shows_drift() {
    let sandbox = Sandbox::new();
    let service = Service::start(&sandbox, &[&LEXICAL]);
    let answer = |number: usize, is_wrong: bool| {
        with(
            numbered(number),
            "response",
            if is_wrong { WRONG } else { SOUND },
        )
    };
    for number in 0..60 {
        let is_wrong = number % 3 == 0;
        let found = service.detect(answer(number, is_wrong));
        service
            .post("/reviews", about(&found, json!({"hallucinated": is_wrong})))
            .ok();
    }
    service.detect(with(asking(SOUND), "context", ()));
    service.detect(with(
        asking(""),
        "context",
        json!([{"id": 7, "title": "桥", "text": CONTEXT}]),
    ));
    let stats = service.get("/stats").ok();
    let total = &stats["total"];
    assert_eq!(
        json!([total["flagged"], total["acceptable"], total["unchecked"]]),
        json!([20, 40, 1])
    );
    // Wilson's interval for 20 of 60.
    assert!(
        (total["interval"][0].as_f64().unwrap() - 0.2273).abs() < 1e-4,
        "{total}"
    );
    assert_eq!(stats["drift"]["reason"], "no calibration");

    sandbox.write("log.jsonl", service.get("/export").text);
    let parts = "dataset: log.jsonl\njudges: [lexical]\ndetectors:\n- novel-words\n";
    sandbox.write("spec.yaml", parts);
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    assert_eq!(sandbox.mean("out", "auroc", Some("lexical")), 1.0);
    sandbox.ragtrial(&["calibrate", "spec.yaml"]).succeeds();

    sandbox.write(
        "spec.yaml",
        format!("{parts}- {{kind: fusion, calibration: calibration.json}}"),
    );
    let service = Service::start(&sandbox, &[&["spec.yaml"]]);
    let drift_after = |numbers: std::ops::Range<usize>, is_wrong: fn(usize) -> bool| {
        numbers.for_each(|number| drop(service.detect(answer(number, is_wrong(number)))));
        service.get("/stats").ok()["drift"]["has_drifted"].clone()
    };
    assert_eq!(drift_after(0..9, |number| number % 3 == 0), Value::Null);
    assert_eq!(drift_after(9..45, |number| number % 3 == 0), false);
    assert_eq!(drift_after(45..145, |_| true), true);
}

#[test]
fn the_review_page_works_in_a_browser_and_users_text_stays_text() {
    let Some((python, chromium)) = tool("venv/bin/python").zip(tool("chromium")) else {
        return;
    };
    let markup = "</p><script>window.ran=1</script><img src=x onerror=window.ran=1>";
    let sandbox = Sandbox::new();
    sandbox.write("keys", KEYS);
    let flags = [&LEXICAL[..], &["--spot-check", "1"]].concat();
    let keyed = Service::start(&sandbox, &[&flags, &["--keys", "keys"]]);
    let keyless = Service::start(&sandbox, &[&flags]);
    let north = keyed.of("north");
    let first = north.detect(asking(&format!("{SOUND} {WRONG}")));
    let context = json!([{"id": markup, "title": markup, "text": markup}]);
    let response = format!("The sign says {markup} in 1962.");
    let second = north.detect(json!({"prompt": markup, "response": response, "context": context}));
    north
        .post(
            "/feedback",
            about(&second, json!({"correction": markup, "comment": markup})),
        )
        .ok();
    let target = keyless.detect(asking(WRONG));

    let mut check = Command::new(python);
    check
        .arg(repository("tests/serve/check_review.py"))
        .arg(chromium);
    check.args([
        &keyed.url,
        &keyless.url,
        target["request_id"].as_str().unwrap(),
        markup,
    ]);
    let passed = Finished::of(&mut check).succeeds();
    assert_eq!(passed.lines().count(), 6, "{passed}");

    let review = &north.record(&first).ok()["reviews"][0];
    let marked = json!([{"index": 1, "supported": false, "span": {"start": 35, "end": 88}}]);
    assert_eq!(
        (&review["claims"], &review["reviewer"]),
        (&marked, &json!("审核人"))
    );
    assert_eq!(keyless.record(&target).ok()["reviews"], json!([]));
}
