//! A batch outlives the process that sent it.

use std::process::{Child, Stdio};

use super::service::{Account, Batch};
use super::{PROVIDERS, Setting};

impl Setting {
    fn start_until(&self, reached: impl Fn(&Account) -> bool) -> Child {
        self.service.account().held = true;
        let mut command = self.command(&[]);
        command.stdout(Stdio::null()).stderr(Stdio::piped());
        let child = command.spawn().unwrap();
        self.service.wait_until(reached);
        child
    }

    fn kill_when(&self, reached: impl Fn(&Account) -> bool) {
        let mut child = self.start_until(reached);
        child.kill().unwrap();
        child.wait().unwrap();
        let mut account = self.service.account();
        (account.held, account.silent_create) = (false, false);
    }
}

#[test]
fn a_killed_run_collects_its_batch_even_with_batch_turned_off() {
    for provider in PROVIDERS {
        for settings in [&[][..], &["models.mock.batch=false"]] {
            let setting = Setting::new(provider, 5);
            setting.kill_when(|account| account.polls > 0);
            setting.run(settings).succeeds();
            assert_eq!(setting.service.sizes(), [5]);
            assert_eq!(setting.service.account().direct_calls, 0);
            assert_eq!(setting.scored(), (5, 0));
        }
    }
}

#[test]
fn a_batch_whose_id_never_arrived_is_found_among_others() {
    for provider in PROVIDERS {
        let setting = Setting::new(provider, 2);
        setting.service.account().silent_create = true;
        setting.kill_when(|account| !account.batches.is_empty());
        // Someone else's batches of the same size, one before it and one after.
        for place in [0, 2] {
            let mut theirs = Batch::default();
            let body = serde_json::json!({"messages": [{"content": "Hello"}]});
            theirs.calls = vec![("a".into(), body.clone()), ("b".into(), body)];
            setting.service.account().batches.insert(place, theirs);
        }
        setting.run(&[]).succeeds();
        assert_eq!(setting.service.sizes(), [2, 2, 2]);
        assert_eq!(setting.scored(), (2, 0));
    }
}

#[test]
fn a_batch_that_was_never_created_is_sent() {
    for provider in PROVIDERS {
        let setting = Setting::new(provider, 2);
        setting.service.account().silent_create = true;
        setting.kill_when(|account| !account.batches.is_empty());
        setting.service.account().batches.clear();
        setting.run(&[]).succeeds();
        assert_eq!(setting.service.sizes(), [2]);
    }
}

#[test]
fn paid_replies_are_collected_by_a_spec_that_no_longer_needs_them() {
    let setting = Setting::new("openai", 4);
    setting.kill_when(|account| account.polls > 0);
    setting.run(&["judges=[lexical]"]).succeeds();
    setting.service.account().forgotten = true;
    setting.run(&[]).succeeds();
    assert_eq!(setting.service.sizes(), [4]);
    assert_eq!(setting.scored(), (4, 0));
}

#[test]
fn a_batch_that_the_provider_denies_is_sent_again_only_after_a_warning() {
    let setting = Setting::new("openai", 2);
    setting.kill_when(|account| account.polls > 0);
    setting.service.account().forgotten = true;
    setting.run(&[]).fails(3, "cannot find batch batch_0");
    assert_eq!(setting.service.sizes(), [2]);
    setting.run(&["models.mock.batch=false"]).succeeds();
    assert_eq!(setting.service.account().direct_calls, 2);
}

#[test]
fn a_pending_batch_counts_once_against_the_budget() {
    let setting = Setting::new("openai", 4);
    setting.kill_when(|account| account.polls > 0);
    setting.service.account().line = Some(|batch, line| match (batch, line) {
        (0, 0) => super::Line::Expired,
        _ => super::Line::Answered,
    });
    setting.run(&["budget={calls: 4}"]).succeeds();
    assert_eq!(setting.service.sizes(), [4, 1]);
}

#[test]
fn a_budget_sends_the_calls_that_fit_and_then_stops() {
    let setting = Setting::new("anthropic", 5);
    setting.run(&["budget={calls: 3}"]).fails(3, "budget");
    setting.run(&["budget={calls: 5}"]).succeeds();
    assert_eq!(setting.service.sizes(), [3, 2]);
}

#[test]
fn a_batched_run_replays_without_the_provider() {
    let setting = Setting::new("openai", 3);
    setting.run(&[]).succeeds();
    let requests = setting.service.account().requests;
    let replay = ["run", "spec.yaml", "--out", "again", "--replay", "out"];
    setting.sandbox.ragtrial(&replay).succeeds();
    let calls = |out| setting.sandbox.rows::<super::CallRow>(out);
    assert_eq!(calls("again"), calls("out"));
    assert_eq!(setting.service.account().requests, requests);
}

#[cfg(unix)]
#[test]
fn ctrl_c_says_that_the_batch_goes_on() {
    let setting = Setting::new("anthropic", 5);
    let child = setting.start_until(|account| account.polls > 0);
    crate::fixture::signal(&child, "INT");
    let output = child.wait_with_output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(said.contains("batch batch_0 goes on"), "{said}");
    assert!(!output.status.success());
    setting.service.account().held = false;
    setting.run(&[]).succeeds();
    assert_eq!(setting.service.sizes(), [5]);
}
