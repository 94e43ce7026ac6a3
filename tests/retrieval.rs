//! The retriever's options, through the command.

use ragtrial_data::folder::RetrievedRow;
use serde_json::json;

use crate::fixture::{Endpoint, Reply, Sandbox};

/// Embeds by whether a text speaks of leave, rewrites to "ferry", and summarises in a few words.
fn endpoint() -> Endpoint {
    Endpoint::start(|call| match call.body["input"].as_array() {
        Some(texts) => Reply::vectors(texts.iter().map(|text| {
            let is_leave = f64::from(text.as_str().unwrap().contains("leave"));
            vec![is_leave, 1.0 - is_leave]
        })),
        None if call.prompt().contains("search query") => Reply::text("ferry"),
        None => Reply::text("Rules of the Oslo office."),
    })
}

fn sandbox(endpoint: &Endpoint, retriever: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let corpus = [
        json!({"id": "theirs", "text": "Paid leave is 30 days.", "tenant": "b"}),
        json!({"id": "leave", "text": "Staff in Oslo get paid leave.", "tenant": "a"}),
        json!({"id": "ferry", "text": "The ferry to Oslo is free.", "tenant": "a"}),
        json!({"id": "common", "text": "年假需要提前申请。"}),
    ];
    let question = json!({"id": "q", "question": "PTO?", "org": "a", "relevant_ids": ["leave"]});
    let spec = "dataset: questions.jsonl\njudges: [lexical]\n";
    let retriever = format!("retriever: {{corpus: corpus.jsonl, {retriever}}}");
    sandbox
        .write_rows("corpus.jsonl", corpus)
        .write_rows("questions.jsonl", [question])
        .write("bare.csv", "term,meaning\nPTO,days off\n")
        .write("terms.csv", "term,aliases\npaid leave,PTO;年假\n")
        .write(
            "spec.yaml",
            spec.to_owned() + &endpoint.models() + &retriever,
        );
    sandbox
}

fn ids(sandbox: &Sandbox, out: &str) -> Vec<String> {
    let rows = sandbox.rows::<RetrievedRow>(out).into_iter();
    rows.map(|row| row.passage_id).collect()
}

#[test]
fn a_glossary_finds_other_names_and_a_filter_says_what_it_did_without_a_tenant() {
    let settings = "glossary: terms.csv, filter: {tenant: {column: org}}";
    let sandbox = sandbox(&endpoint(), settings);
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    assert_eq!(ids(&sandbox, "out"), ["leave"]);
    let report = sandbox.read("out/report.md");
    assert!(report.contains("1 of 4 passages have no"), "{report}");

    let keep = ["retriever.filter.missing=keep", "language=zh"];
    sandbox.run("spec.yaml", "out", &keep).succeeds();
    assert_eq!(ids(&sandbox, "out"), ["common", "leave"]);
    assert!(
        sandbox
            .read("out/report.md")
            .contains("4 个段落中有 1 个没有")
    );
}

#[test]
fn a_retriever_that_cannot_work_is_refused_before_any_call() {
    let endpoint = endpoint();
    for (settings, saying) in [
        ("kind: hybrid", "weights: {vector: 0}"),
        ("fusion: reciprocal-rank", "are for a hybrid"),
        ("filter: {tenant: {column: orgs}}", "did you mean `org`"),
        ("filter: {tenant: A}", "no passage passes \"A\""),
        ("filter: {version: 2}", "no passage has a version"),
        ("filter: {until: 03/04/2025}", "is not a date"),
        (
            "filter: {from: 2025-02-01, until: 2025/1/31}",
            "2025-02-01 is after 2025-01-31",
        ),
        ("glossary: absent.csv", "absent.csv"),
        ("glossary: bare.csv", "no term has another name"),
    ] {
        let sandbox = sandbox(&endpoint, &format!("rewrite: mock, {settings}"));
        sandbox.run("spec.yaml", "out", &[]).fails(2, saying);
    }
    assert!(endpoint.take_calls().is_empty());
}

#[test]
fn the_rewritten_question_is_searched_for() {
    let endpoint = endpoint();
    let sandbox = sandbox(&endpoint, "rewrite: mock");
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    assert_eq!(ids(&sandbox, "out"), ["ferry"]);
    assert!(sandbox.read("out/manifest.json").contains("search query"));
}

#[test]
fn cached_indexes_cost_no_call_and_the_folder_replays_without_them() {
    // One call for the corpus and one for the question, or one for the only community.
    for (settings, calls, first) in [
        (
            "kind: hybrid, model: mock, glossary: terms.csv",
            2,
            "theirs",
        ),
        ("kind: communities, communities: mock", 1, "community-"),
    ] {
        let endpoint = endpoint();
        let sandbox = sandbox(&endpoint, &format!("top_k: [1, 2], {settings}"));
        let question = json!({"question": "Office rules on PTO?", "relevant_ids": ["leave"]});
        sandbox.write_rows("questions.jsonl", [question]);
        let run = |out, flag, folder| {
            let arguments = ["run", "spec.yaml", "--out", out, flag, folder];
            sandbox.ragtrial(&arguments).succeeds();
            (endpoint.take_calls().len(), ids(&sandbox, out))
        };
        let (made, found) = run("first", "--cache", "cache");
        assert!(
            made == calls && found[0].starts_with(first),
            "{made} {found:?}"
        );
        let stored = sandbox.files("cache/indexes");
        assert!(!stored.is_empty());
        assert_eq!(run("second", "--cache", "cache"), (0, found.clone()));

        for name in stored.keys() {
            sandbox.write(&format!("cache/indexes/{}", name.display()), "damaged");
        }
        assert_eq!(run("third", "--cache", "cache"), (0, found.clone()));
        let mended = sandbox.files("cache/indexes");
        assert!(
            mended
                .values()
                .map(Vec::len)
                .eq(stored.values().map(Vec::len))
        );

        std::fs::remove_dir_all(sandbox.path("cache")).unwrap();
        assert_eq!(run("replayed", "--replay", "second"), (0, found));
    }
}

#[test]
fn cached_embeddings_that_cannot_be_read_are_asked_for_again() {
    let endpoint = endpoint();
    let sandbox = sandbox(&endpoint, "kind: dense, model: mock");
    let calls = |out| {
        let arguments = ["run", "spec.yaml", "--out", out, "--cache", "cache"];
        sandbox.ragtrial(&arguments).succeeds();
        endpoint.take_calls().len()
    };
    assert_eq!(calls("first"), 2);
    let cache = rusqlite::Connection::open(sandbox.path("cache/calls.sqlite")).unwrap();
    let damage = "UPDATE calls SET response = '{' WHERE request LIKE '%Oslo%'";
    assert_eq!(cache.execute(damage, []).unwrap(), 1);
    assert_eq!([calls("second"), calls("third")], [1, 0]);
}
