//! What `/detect` says, and the routes beside it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use serde_json::{Value, json};

use super::client::Service;
use super::{CONTEXT, LEXICAL, SOUND, WRONG, asking, with};
use crate::fixture::{Endpoint, Reply, Sandbox, eventually, repository};

#[test]
fn an_answer_gets_its_risk_its_claims_and_their_evidence() {
    let sandbox = Sandbox::new();
    let service = Service::start(&sandbox, &[&LEXICAL]);
    let sound = service.detect(with(asking(SOUND), "user_id", "u1"));
    assert_eq!(sound["is_acceptable"], true);
    assert_eq!(sound["risk_level"], "low");
    assert_eq!(sound["recommendations"], json!([]));
    assert_eq!(
        sound["detected_claims"][0]["evidence"],
        json!([{"id": "1", "text": SOUND}])
    );

    let mixed = service.detect(asking(&format!("<think>🌉</think>{SOUND} {WRONG}")));
    assert_eq!(mixed["is_acceptable"], false);
    assert_eq!(mixed["fcs_score"], 0.75);
    assert_eq!(mixed["false_claim_ratio"], 0.5);
    assert_eq!(mixed["semantic_entropy"], Value::Null);
    assert_eq!(
        mixed["reasons"],
        json!({"semantic_entropy": "not configured"})
    );
    assert_eq!(
        mixed["components"]["lexical"]["score"],
        mixed["hallucination_probability"]
    );
    assert_eq!(
        mixed["detected_claims"][1]["span"],
        json!({"start": 51, "end": 104})
    );
    assert_eq!(mixed["cost_usd"], 0.0);

    let record = service.record(&sound).ok();
    assert_eq!(record["result"], sound);
    assert_eq!(record["request"], with(asking(SOUND), "user_id", "u1"));

    let chinese = json!({"prompt": "何时通车？", "response": "企鹅统治海王星。", "context": ["大桥于1962年通车。"]});
    assert_eq!(
        service.detect(chinese)["recommendations"][0],
        "不要直接展示这条回答。"
    );
}

#[test]
fn an_answer_that_was_not_checked_is_not_acceptable_but_a_refusal_is() {
    let sandbox = Sandbox::new();
    let service = Service::start(&sandbox, &[&LEXICAL]);
    let said = |request| {
        let found = service.detect(request);
        json!([
            found["outcome"],
            found["is_acceptable"],
            found["hallucination_probability"]
        ])
    };
    assert_eq!(
        said(with(asking(SOUND), "context", ())),
        json!(["unchecked", false, null])
    );
    assert_eq!(
        said(asking("I don't know.")),
        json!(["nothing_to_check", true, null])
    );
}

#[test]
fn the_answer_comes_back_cited_annotated_corrected_or_rejected() {
    let sandbox = Sandbox::new();
    let service = Service::start(&sandbox, &[&LEXICAL]);
    let acted = |action: &str| {
        let found = service.detect(with(asking(&format!("{SOUND} {WRONG}")), "action", action));
        let text = |key: &str| found["answer"][key].as_str().unwrap().to_owned();
        (text("result"), text("text"))
    };
    let (result, text) = acted("cite");
    assert!(
        result == "cited" && text.matches("[1]").count() == 1,
        "{result}: {text}"
    );
    let (result, text) = acted("annotate");
    assert!(
        result == "annotated" && text.contains("unverified"),
        "{result}: {text}"
    );
    assert_eq!(
        acted("correct"),
        ("corrected".to_owned(), format!("{SOUND} [1]"))
    );
    let (result, text) = acted("reject");
    assert!(
        result == "rejected" && !text.contains("Penguins"),
        "{result}: {text}"
    );
}

#[test]
fn a_detector_that_failed_is_an_error_that_is_logged_and_not_cached() {
    let is_broken = Arc::new(AtomicBool::new(true));
    let broken = Arc::clone(&is_broken);
    let endpoint = Endpoint::start(move |call| match broken.load(Relaxed) {
        true => Reply::error(400, "bad_request", "the mock declines"),
        false => call.judge_or(""),
    });
    let sandbox = Sandbox::new();
    let models = endpoint
        .models()
        .replace("model: m,", "model: m, price: {input: 1, output: 10},");
    let detectors = "detectors: [{kind: fusion, weights: {lexical: 1, mock: 1}}]";
    sandbox.write(
        "spec.yaml",
        format!("{models}judges: [lexical, mock]\n{detectors}"),
    );
    let service = Service::start(&sandbox, &[&["spec.yaml"]]);
    let problem = service
        .post("/detect", asking(SOUND))
        .refused(502, "the mock declines");
    assert_eq!(service.record(&problem).ok()["outcome"], "failed");

    is_broken.store(false, Relaxed);
    endpoint.take_calls();
    let [first, second] = [(); 2].map(|()| service.detect(asking(SOUND)));
    assert_eq!(endpoint.take_calls().len(), 1);
    assert!(
        (first["cost_usd"].as_f64().unwrap() - 2e-4).abs() < 1e-12,
        "{first}"
    );
    assert_eq!(
        (&second["cached"], &second["cost_usd"]),
        (&json!(true), &json!(0.0))
    );
    assert_eq!(first["components"], second["components"]);
    assert_ne!(first["request_id"], second["request_id"]);

    let metrics = service.get("/metrics").text;
    for line in [
        r#"ragtrial_requests_total{route="/detect",status="502"} 1"#,
        r#"ragtrial_answers_total{outcome="acceptable"} 2"#,
        "ragtrial_cache_hits_total 1",
    ] {
        assert!(
            metrics.lines().any(|found| found == line),
            "{line} is not in {metrics}"
        );
    }
}

#[test]
fn a_cached_result_expires() {
    let sandbox = Sandbox::new();
    let service = Service::start(&sandbox, &[&LEXICAL, &["--cache-ttl", "200ms"]]);
    let is_cached = || service.detect(asking(SOUND))["cached"] == true;
    eventually("it is cached", is_cached);
    eventually("it has expired", || !is_cached());
}

#[test]
fn a_batch_keeps_its_order_and_one_bad_answer_spoils_no_other() {
    let sandbox = Sandbox::new();
    let service = Service::start(&sandbox, &[&LEXICAL]);
    let requests = [asking(WRONG), asking("<think>never closed"), asking(SOUND)];
    let results = &service
        .post("/detect/batch", json!({"requests": requests}))
        .ok()["results"];
    assert_eq!(results[0]["outcome"], "flagged");
    assert_eq!(results[1]["error"]["code"], "invalid");
    assert_eq!(results[2]["outcome"], "acceptable");
    assert_eq!(service.export("").len(), 2);
    let too_many = json!({"requests": vec![asking(SOUND); 257]});
    service
        .post("/detect/batch", too_many)
        .refused(413, "at most 256");
}

#[test]
fn a_bad_request_is_told_what_is_wrong() {
    let sandbox = Sandbox::new();
    let service = Service::start(&sandbox, &[&LEXICAL]);
    let twice = json!([{"id": 1, "text": CONTEXT}, {"id": "1", "text": CONTEXT}]);
    for (body, saying) in [
        (json!({"prompt": "Why?"}), "missing field `response`"),
        (
            with(asking(SOUND), "contexts", CONTEXT),
            "unknown field `contexts`",
        ),
        (
            with(asking(SOUND), "context", 7),
            "context: expected a string",
        ),
        (
            with(asking(SOUND), "context", twice),
            "two passages have the id",
        ),
        (
            json!({"prompt": "", "response": SOUND}),
            "prompt: it may be empty only",
        ),
    ] {
        service.post("/detect", body).refused(422, saying);
    }
    service
        .post("/detect", "{\"prompt\":")
        .refused(400, "line 1 column 10");
    service
        .post("/detect", format!("\u{feff}{}\r\n", asking(SOUND)))
        .ok();
    service.get("/detect").refused(405, "method");
    service.get("/detect/stream").refused(400, "upgrade");
    service.get("/nowhere").refused(404, "no such route");
    service.get("/requests/%00").refused(404, "no such request");
    service.get("/export?since=yesterday").refused(422, "since");
    service.get("/stats?days=0").refused(422, "days");
}

#[test]
fn the_openapi_document_is_whole_and_the_manual_has_each_of_its_routes() {
    let sandbox = Sandbox::new();
    let service = Service::start(&sandbox, &[&LEXICAL]);
    let reply = service.get("/openapi.json");
    let document = reply.ok();
    for reference in reply.text.split("\"$ref\":\"#").skip(1) {
        let pointer = reference.split('"').next().unwrap();
        assert!(document.pointer(pointer).is_some(), "{pointer}");
    }
    let manual = std::fs::read_to_string(repository("docs/serve.md")).unwrap();
    let paths = document["paths"].as_object().unwrap();
    assert_eq!(paths.len(), 12);
    for (route, operations) in paths {
        let reply = match operations.get("post") {
            Some(_) => service.post(route, "{}"),
            None => service.get(route),
        };
        assert!(
            reply.status != 405 && !reply.text.contains("no such route"),
            "{route}"
        );
        assert!(manual.contains(&format!(" {route}`")), "{route}");
    }
    let described = &document["components"]["schemas"]["Detection"]["properties"];
    for field in service.detect(asking(SOUND)).as_object().unwrap().keys() {
        assert!(described.get(field).is_some(), "{field}");
    }
}
