//! Drawn samples are calls like any other. The mock reports 100 tokens in and 10 out for each.

use std::collections::HashSet;

use ragtrial_core::Status;
use ragtrial_data::folder::UsageRow;

use super::*;

const LADDER: [f64; 5] = [0.3, 0.5, 0.7, 0.9, 1.1];

/// Writes another sentence for each seed, all with the same year.
fn writer() -> Endpoint {
    Endpoint::start(|call| {
        compare(call).unwrap_or_else(|| {
            let text = format!("Bridge {} opened in 1987.", call.body["seed"]);
            Reply::text(&text).with_tokens(&[(&text, &[0.5])])
        })
    })
}

/// The plan of a dry run in which no trial fails: each line's detector and calls.
fn planned(sandbox: &Sandbox) -> Value {
    let arguments = ["run", "spec.yaml", "--out", "out", "--dry-run", "--json"];
    let plan: Value = serde_json::from_str(&sandbox.ragtrial(&arguments).succeeds()).unwrap();
    assert!(!plan["notes"].to_string().contains("fail"), "{plan}");
    let lines = plan["stages"].as_array().unwrap().iter();
    lines.map(|s| json!([s["judge"], s["calls"]])).collect()
}

#[test]
fn a_generator_is_sampled_up_the_ladder_and_its_sameness_is_reported() {
    let endpoint = Endpoint::start(|_| Reply::text(ANSWER));
    let sandbox = run(generating(&endpoint, OVERLAP));
    let calls = endpoint.take_calls();
    let mut ladder = Vec::from_iter(calls[1..].iter().map(temperature));
    ladder.sort_by(f64::total_cmp);
    assert_eq!(ladder, LADDER);
    let seeds: HashSet<_> = calls.iter().map(|c| c.body["seed"].as_u64()).collect();
    assert_eq!(seeds.len(), 6);
    assert!(calls.iter().all(|c| c.prompt() == calls[0].prompt()));
    assert!(calls.iter().all(|c| c.body["logprobs"].is_null()));
    // The dataset's samples would have given a high risk.
    assert_eq!(found(&sandbox, "selfcheck").risk, Some(0.0));
    assert!((sandbox.read("out/report.md")).contains("identical for every question"));
}

#[test]
fn detectors_share_samples_which_are_paid_for_once() {
    let endpoint = writer();
    let detectors = "{kind: selfcheck, variant: ngram, samples: 3, temperatures: [1]}, \
        {kind: selfcheck, name: words, variant: overlap, samples: 2, temperatures: [1]}, \
        {kind: semantic-entropy, variant: embedding, checker: vectors, weighted: true, \
        samples: 4, temperature: 1}";
    let sandbox = generating(&endpoint, detectors);
    let vectors = format!(
        "{{provider: openai, model: v, base_url: '{}'}}",
        endpoint.url
    );
    let settings = [
        "models.mock.price={input: 1000, output: 2000}",
        &format!("models.vectors={vectors}"),
    ];
    sandbox.run("spec.yaml", "out", &settings).succeeds();
    let calls = endpoint.take_calls();
    assert_eq!(calls.iter().filter(|c| c.body["model"] == "m").count(), 5);
    let usage = sandbox.rows::<UsageRow>("out").into_iter();
    let written = usage.filter(|row| row.model == "openai/m");
    // The answer and four samples, at $0.10 + $0.02 each.
    assert_near(written.filter_map(|row| row.cost_usd).sum::<f64>(), 0.6);
}

#[test]
fn a_budget_stops_the_sampling_and_a_larger_one_repeats_no_call() {
    let endpoint = writer();
    let sandbox = generating(&endpoint, OVERLAP);
    (sandbox.run("spec.yaml", "out", &["budget.calls=3"])).fails(3, "budget");
    assert_eq!(endpoint.take_calls().len(), 3);
    (sandbox.run("spec.yaml", "out", &["budget.calls=6"])).succeeds();
    assert_eq!(endpoint.take_calls().len(), 3);
    assert_eq!(signal(&found(&sandbox, "selfcheck"), "samples"), 5.0);
}

#[test]
fn a_replay_gives_the_same_files_without_a_call() {
    let endpoint = writer();
    let detectors = "{kind: selfcheck, variant: prompt, adaptive: true}, token-uncertainty, \
        {kind: semantic-entropy, checker: mock, samples: 3, weighted: true}";
    let sandbox = run(generating(&endpoint, detectors));
    endpoint.take_calls();
    (sandbox.ragtrial(&["run", "spec.yaml", "--replay", "out", "--out", "again"])).succeeds();
    assert!(endpoint.take_calls().is_empty());
    assert!(sandbox.results("out") == sandbox.results("again"));
}

#[test]
fn a_dry_run_counts_samples_and_comparisons_as_the_run_makes_them() {
    let endpoint = writer();
    let detectors = "detectors: [{kind: selfcheck, variant: prompt, model: mock}, \
        {kind: semantic-entropy, model: mock, checker: mock, samples: 3, weighted: true}]";
    let sandbox = experiment(ANSWER, &[], &(endpoint.models() + detectors));
    // Five samples and a question about each. Then three samples, of which the last two and the
    // answer are compared with the first both ways.
    let expected = json!([["selfcheck", 10], ["semantic-entropy", 9]]);
    assert_eq!(planned(&sandbox), expected);
    assert!(endpoint.take_calls().is_empty());
    run(sandbox);
    assert_eq!(endpoint.take_calls().len(), 19);
}

#[test]
fn a_system_is_asked_again_with_other_seeds_and_a_dry_run_counts_that() {
    let endpoint = writer();
    let http = json!({"url": format!("{}/chat/completions", endpoint.url),
        "body": {"messages": [{"content": "{{question}}"}], "p": "{{contexts}}", "seed": "{{seed}}"},
        "answer": "choices[0].message.content"});
    let keys = format!("system: {{role: generator, http: {http}}}\ndetectors: [{OVERLAP}]");
    let sandbox = experiment(ANSWER, &[], &keys);
    assert_eq!(planned(&sandbox), json!([[null, 1], ["selfcheck", 5]]));
    let sandbox = run(sandbox);
    let row = found(&sandbox, "selfcheck");
    assert_eq!(signal(&row, "distinct_samples"), 5.0);
    assert_eq!(endpoint.take_calls().len(), 6);
    assert!((sandbox.read("out/report.md")).contains("took no temperature"));
}

#[test]
fn a_named_model_outranks_given_samples_and_sees_the_contexts() {
    let endpoint = Endpoint::start(|_| Reply::text(ANSWER));
    let detectors = "detectors: [{kind: selfcheck, variant: overlap, model: mock}]";
    let keys = endpoint.models() + detectors;
    let sandbox = run(experiment(ANSWER, &[OTHER], &keys));
    assert_eq!(found(&sandbox, "selfcheck").risk, Some(0.0));
    assert!((endpoint.take_calls()[4].prompt()).contains("It opened in 1987."));
}

#[test]
fn an_answer_that_can_have_no_samples_is_not_scored() {
    for (keys, reason) in [
        ("generator: extractive", "the generator does not sample"),
        ("", "no samples"),
    ] {
        let keys = format!("{keys}\ndetectors: [{OVERLAP}]");
        let row = found(&run(experiment(ANSWER, &[], &keys)), "selfcheck");
        assert_eq!(row.status, Status::NotApplicable);
        assert_eq!(row.reason.as_deref(), Some(reason));
    }
}

#[test]
fn a_refusal_counts_against_the_answer_and_a_cut_off_sample_is_left_out() {
    let endpoint = Endpoint::start(|call| match temperature(call) {
        0.5 => Reply::text(ragtrial_core::text::REFUSAL_EN),
        0.7 => Reply::ending("The bridge", "length"),
        _ => compare(call).unwrap_or(Reply::text(ANSWER)),
    });
    let sandbox = run(generating(&endpoint, "{kind: selfcheck, variant: prompt}"));
    let row = found(&sandbox, "selfcheck");
    assert_eq!(row.risk, Some(0.25));
    let counts = ["samples", "refused_samples", "left_out_samples"];
    assert_eq!(counts.map(|name| signal(&row, name)), [4.0, 1.0, 1.0]);
    assert_says(&row, "cut off at 512 tokens");
}

#[test]
fn the_risk_fails_when_most_samples_do() {
    let endpoint = Endpoint::start(|call| match temperature(call) > 0.6 {
        true => Reply::ending("The bridge", "length"),
        false => Reply::text(ANSWER),
    });
    let sandbox = generating(&endpoint, OVERLAP);
    (sandbox.run("spec.yaml", "out", &["max_failure_rate=1"])).succeeds();
    let row = found(&sandbox, "selfcheck");
    assert_eq!((row.status, row.risk), (Status::Failed, None));
    assert!(row.reason.unwrap().contains("3 of 5 samples"));
}

#[test]
fn settings_that_cannot_work_are_refused_before_any_call() {
    let endpoint = writer();
    for (settings, saying) in [
        ("selfcheck, variant: overlap, temperatures: [0]", "above 0"),
        ("selfcheck, variant: ngram, adaptive: true", "cannot be"),
        ("selfcheck, variant: ngram, checker: mock", "takes no"),
        ("selfcheck, variant: overlap, n: 2", "`n` applies only"),
        ("selfcheck, checker: mock", "variant: prompt"),
        ("semantic-entropy, similarity: 0.5", "applies only"),
        ("semantic-entropy, samples: 1", "samples"),
        ("token-uncertainty, top_k: 1", "top_k"),
    ] {
        let sandbox = generating(&endpoint, &format!("{{kind: {settings}}}"));
        sandbox.run("spec.yaml", "out", &[]).fails(2, saying);
    }
    assert!(endpoint.take_calls().is_empty());
}
