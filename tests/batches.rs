//! `batch: true`, against a mock of both providers' batch APIs.

mod resuming;
mod service;

use std::process::Command;

use axum::http::Method;
use ragtrial_data::folder::CallRow;
use serde_json::json;

use crate::fixture::{Finished, Sandbox};
use service::{ANSWER, KEY, Line, Service};

const PROVIDERS: [&str; 2] = ["openai", "anthropic"];

/// So many faithful answers, and a model named `mock` to judge them in batches.
struct Setting {
    sandbox: Sandbox,
    service: Service,
}

impl Setting {
    fn new(provider: &str, examples: usize) -> Self {
        let (sandbox, service) = (Sandbox::new(), Service::start());
        let example = |number| {
            let context = format!("{ANSWER} It has {number} wheels.");
            let question = format!("Where is mill {number}?");
            json!({"question": question, "contexts": [context], "answer": ANSWER})
        };
        sandbox.write_rows("data.jsonl", (0..examples).map(example));
        let spec = format!(
            "dataset: data.jsonl\njudges: [mock]\nmetrics: [faithfulness]\nconcurrency: 2\n\
             models:\n  mock: {{provider: {provider}, model: m, base_url: '{}', \
             api_key_env: MOCK_KEY, batch: true, price: {{input: 2, output: 10}}}}\n",
            service.url
        );
        sandbox.write("spec.yaml", spec);
        Self { sandbox, service }
    }

    fn command(&self, settings: &[&str]) -> Command {
        let mut command = self.sandbox.command(&["run", "spec.yaml", "--out", "out"]);
        command.args(settings.iter().flat_map(|setting| ["--set", setting]));
        command.env("MOCK_KEY", KEY);
        command
    }

    fn run(&self, settings: &[&str]) -> Finished {
        Finished::of(&mut self.command(settings))
    }

    /// How many answers were scored, all as faithful, and how many failed.
    fn scored(&self) -> (usize, usize) {
        let row = self.sandbox.summary("out", "faithfulness", Some("mock"));
        assert_eq!(row.mean, Some(1.0));
        (row.n_ok as usize, row.n_failed as usize)
    }
}

#[test]
fn a_thousand_answers_are_judged_in_one_batch() {
    for provider in PROVIDERS {
        let setting = Setting::new(provider, 1000);
        setting.run(&[]).succeeds();
        assert_eq!(setting.service.sizes(), [1000]);
        assert_eq!(setting.service.account().direct_calls, 0);
        assert_eq!(setting.scored(), (1000, 0));
    }
}

#[test]
fn generating_judging_and_asking_again_are_a_round_each() {
    for provider in PROVIDERS {
        let setting = Setting::new(provider, 30);
        setting.service.account().line = Some(|batch, line| match (batch, line) {
            (1, 0..4) => Line::Malformed,
            _ => Line::Answered,
        });
        setting.run(&["generator.model=mock"]).succeeds();
        assert_eq!(setting.service.sizes(), [30, 30, 4]);
        assert_eq!(setting.scored(), (30, 0));
    }
}

#[test]
fn a_model_beside_a_batched_one_keeps_the_specs_concurrency() {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

    let (now, most) = (AtomicUsize::new(0), Arc::new(AtomicUsize::new(0)));
    let seen = most.clone();
    let direct = crate::fixture::Endpoint::start(move |call| {
        seen.fetch_max(now.fetch_add(1, SeqCst) + 1, SeqCst);
        tokio::task::block_in_place(|| std::thread::sleep(std::time::Duration::from_millis(10)));
        now.fetch_sub(1, SeqCst);
        call.judge_or(ANSWER)
    });
    let setting = Setting::new("openai", 40);
    let model = format!(
        "models.direct={{provider: openai, model: d, base_url: '{}'}}",
        direct.url
    );
    let settings = [&model, "generator.model=direct", "judges=[mock, direct]"];
    setting.run(&settings).succeeds();
    assert_eq!(setting.service.sizes(), [40]);
    assert_eq!(direct.take_calls().len(), 80);
    assert!(most.load(SeqCst) <= 2);
}

#[test]
fn replies_serve_with_and_without_batch_and_keep_their_price() {
    let setting = Setting::new("openai", 5);
    let direct = "models.mock.batch=false";
    setting
        .run(&[direct, "dataset={path: data.jsonl, limit: 2}"])
        .succeeds();
    for settings in [&[][..], &[direct]] {
        setting.run(settings).succeeds();
        assert_eq!(setting.service.sizes(), [3]);
        assert_eq!(setting.service.account().direct_calls, 2);
        let calls = setting.sandbox.rows::<CallRow>("out");
        let timed = calls.iter().filter(|call| call.latency_ms.is_some());
        assert_eq!((calls.len(), timed.count()), (5, 2));
        for call in calls {
            // 100 tokens at $2 a million and 10 at $10.
            let cost = if call.latency_ms.is_some() {
                300e-6
            } else {
                150e-6
            };
            assert!((call.cost_usd.unwrap() - cost).abs() < 1e-12);
        }
    }
}

#[test]
fn lost_lines_are_sent_once_more_and_a_rerun_retries_what_failed() {
    for provider in PROVIDERS {
        let setting = Setting::new(provider, 10);
        setting.service.account().line = Some(|batch, line| match (batch, line) {
            (0, 0) => Line::Refused,
            (0, 1) => Line::Overloaded,
            (0, 2) | (1, 0) => Line::Expired,
            (0, 3) => Line::Missing,
            _ => Line::Answered,
        });
        setting
            .run(&["max_failure_rate=0.1"])
            .fails(3, "2 of 10 trials failed");
        assert_eq!(setting.scored(), (8, 2));
        setting.run(&[]).succeeds();
        assert_eq!(setting.service.sizes(), [10, 3, 2]);
        assert_eq!(setting.scored(), (10, 0));
    }
}

#[test]
fn a_refused_setting_is_reworded_in_the_next_batch() {
    let setting = Setting::new("openai", 3);
    setting.service.account().line = Some(|batch, _| match batch {
        0 => Line::RefusesOldLimit,
        _ => Line::Answered,
    });
    setting.run(&[]).succeeds();
    assert_eq!(setting.service.sizes(), [3, 3]);
    assert!(setting.service.account().batches[1].calls[0].1["max_completion_tokens"].is_u64());
}

#[test]
fn a_failed_batch_stops_the_run_with_its_cause() {
    let setting = Setting::new("openai", 3);
    setting.service.account().failure = Some("Enqueued token limit reached");
    setting.run(&[]).fails(3, "Enqueued token limit reached");
    setting.service.account().failure = None;
    setting.run(&[]).succeeds();
    assert_eq!(setting.service.sizes(), [3, 3]);
}

#[test]
fn passing_faults_never_make_a_second_batch() {
    for provider in PROVIDERS {
        let setting = Setting::new(provider, 3);
        setting.service.account().lost_creates = 1;
        setting.service.account().faults = vec![
            (Method::POST, "/files"),
            (Method::POST, "/batches"),
            (Method::GET, "/batch_0"),
            (Method::GET, "/content"),
            (Method::GET, "/results"),
        ];
        setting.run(&[]).succeeds();
        assert_eq!(setting.service.sizes(), [3]);
        assert_eq!(setting.scored(), (3, 0));
        // Only those at the other provider's paths are left.
        let left = if provider == "openai" { 1 } else { 2 };
        assert_eq!(setting.service.account().faults.len(), left);
    }
}

#[test]
fn results_are_not_fetched_from_another_origin() {
    let (setting, elsewhere) = (Setting::new("anthropic", 3), Service::start());
    setting.service.account().results_origin = Some(elsewhere.url.clone());
    setting.run(&[]).succeeds();
    assert_eq!(setting.scored(), (3, 0));
    assert_eq!(elsewhere.account().requests, 0);
}

#[test]
fn batch_is_an_error_on_other_providers() {
    let setting = Setting::new("vllm", 1);
    setting
        .run(&[])
        .fails(2, "`batch` does not apply to provider `vllm`");
    assert_eq!(setting.service.account().requests, 0);
}
