//! The user's own system, behind HTTP and as a command.

mod command;
mod http;

use serde_json::json;

use crate::fixture::Sandbox;

const QUESTIONS: [&str; 2] = [
    "When did the \"bridge\" open? & {{id}}\n#1",
    "大桥哪一年通车？",
];
const PASSAGES: [&str; 2] = ["The bridge opened in 1987.", "大桥于1987年通车。"];

/// Two examples. The passage `p0` or `p1` answers each, and is its only context.
fn experiment(keys: &str) -> Sandbox {
    let row = |n: usize| {
        json!({
            "id": format!("q{n}"),
            "question": QUESTIONS[n],
            "contexts": [{"id": format!("p{n}"), "text": PASSAGES[n]}],
            "relevant_ids": [format!("p{n}")],
            "references": ["gold-answer"],
        })
    };
    let sandbox = Sandbox::new();
    sandbox.write_rows("data.jsonl", [0, 1].map(row)).write(
        "spec.yaml",
        crate::fixture::judged_offline(format!("dataset: data.jsonl\n{keys}")),
    );
    sandbox
}

#[track_caller]
fn assert_not_stored(sandbox: &Sandbox, secret: &str) {
    for entry in std::fs::read_dir(sandbox.path("out")).unwrap() {
        let path = entry.unwrap().path();
        if path.is_file() {
            let bytes = std::fs::read(&path).unwrap();
            assert!(
                !String::from_utf8_lossy(&bytes).contains(secret),
                "{path:?}"
            );
        }
    }
    // The tables are compressed.
    let trials = sandbox.rows::<ragtrial_data::folder::TrialRow>("out");
    assert!(!format!("{trials:?}").contains(secret));
}

#[test]
fn a_system_that_cannot_work_is_refused_with_its_place_in_the_spec() {
    for (keys, saying) in [
        ("system: {timeout: 1}", "either `http` or `command`"),
        ("system: {command: 'A=1 b'}", "cannot set a variable"),
        ("system: {command: 'a | b'}", "without a shell"),
        (
            "system: {command: a, role: both}\ngenerator: extractive",
            "would be the generator",
        ),
        (
            "system: {http: {url: 'http://127.0.0.1/', body: {q: '{question}'}}}",
            "does not hold the question",
        ),
        (
            "system: {http: {url: 'http://127.0.0.1/', answer: 'a['}}",
            "is not a path",
        ),
        (
            "system: {http: {url: 'http://127.0.0.1/', headers: {X-Api-Key: abc}}}",
            "is written in the spec",
        ),
    ] {
        let stderr = experiment(keys)
            .run("spec.yaml", "out", &[])
            .fails(2, saying);
        assert!(stderr.contains("spec.yaml"), "{stderr}");
    }
}
