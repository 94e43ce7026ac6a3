//! Request templates, reply paths and command lines. Checking them contacts and starts nothing.

#![no_main]

use ragtrial_core::spec::{HttpSpec, SystemRole, SystemSpec};
use ragtrial_fuzz::fields;
use ragtrial_pipeline::System;
use serde_json::json;

/// The verdict on a good request after one change.
fn check(change: impl FnOnce(&mut HttpSpec)) -> ragtrial_core::Result<()> {
    let mut http = HttpSpec {
        url: "http://127.0.0.1:8000/ask".into(),
        ..HttpSpec::default()
    };
    change(&mut http);
    let spec = SystemSpec {
        http: Some(http),
        ..SystemSpec::default()
    };
    System::check(&spec, SystemRole::Both)
}

libfuzzer_sys::fuzz_target!(|input: &str| {
    let [url, body, header, path, command] = fields(input);
    check(|http| http.url = url.into()).ok();
    check(|http| http.body = Some(body.into())).ok();
    check(|http| http.headers.extend([(header.into(), header.into())])).ok();

    // Only a placeholder can spoil the text beside the question.
    let prompt = check(|http| http.body = Some(json!(["{{question}}", body])));
    assert!(prompt.is_ok() || body.contains("{{"));

    if let Err(error) = check(|http| http.answer = Some(path.into())) {
        assert!(error.to_string().contains(&format!("{path:?}")), "{error}");
    }
    check(|http| http.answer = Some(format!("a[{}]", json!(path)))).expect("any key can be quoted");

    let spec = SystemSpec {
        command: Some(vec![command.into()]),
        ..SystemSpec::default()
    };
    if let Err(error) = System::check(&spec, SystemRole::Both) {
        assert!(error.to_string().contains("command"), "{error}");
    }
});
