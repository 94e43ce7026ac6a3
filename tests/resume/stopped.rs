//! Runs that are stopped by a signal or a full disk.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::mpsc::{Sender, channel};

use ragtrial_data::folder::TrialRow;

use crate::fixture::{Endpoint, Finished, Reply, Sandbox, bridges, signal};

/// A run of 8 examples, one at a time, that waits for the judge's fifth reply.
struct Held {
    sandbox: Sandbox,
    process: Child,
    /// Dropping it lets the judge reply. It is dropped before the endpoint.
    gate: Option<Sender<()>>,
    endpoint: Endpoint,
}

impl Held {
    fn start() -> Self {
        let ((gate, opened), (arrived, arrival)) = (channel(), channel());
        let (opened, count) = (Mutex::new(opened), AtomicUsize::new(0));
        let endpoint = Endpoint::start(move |call| {
            if count.fetch_add(1, SeqCst) == 4 {
                let _ = arrived.send(());
                let _ = tokio::task::block_in_place(|| opened.lock().unwrap().recv());
            }
            Reply::text(&bridges::reply(call))
        });
        let sandbox =
            bridges::experiment(8, &(endpoint.models() + "judges: [mock]\nconcurrency: 1"));
        let mut command = sandbox.command(&["run", "spec.yaml", "--out", "out"]);
        let process = command
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        arrival
            .recv_timeout(std::time::Duration::from_secs(60))
            .unwrap();
        Self {
            sandbox,
            process,
            gate: Some(gate),
            endpoint,
        }
    }

    fn signal(&self, name: &str) {
        signal(&self.process, name);
    }

    /// Returns once the process has said that it is stopping.
    fn interrupt(&mut self, signal: &str) {
        self.signal(signal);
        let stderr = BufReader::with_capacity(1, self.process.stderr.as_mut().unwrap());
        assert!(
            stderr
                .lines()
                .any(|line| line.unwrap().contains("press Ctrl-C again"))
        );
    }

    fn ends_unfinished(&mut self) {
        let mut said = String::new();
        self.process
            .stderr
            .take()
            .unwrap()
            .read_to_string(&mut said)
            .unwrap();
        assert_eq!(self.process.wait().unwrap().code(), Some(3), "{said}");
        assert!(said.contains("run the same command again"), "{said}");
    }

    /// Runs to the end, and returns how many calls were sent twice.
    fn go_on(&mut self) -> usize {
        self.gate = None;
        self.sandbox.run("spec.yaml", "out", &[]).succeeds();
        assert_eq!(self.sandbox.mean("out", "faithfulness", Some("mock")), 0.75);
        self.endpoint.take_calls().len() - 8
    }
}

#[test]
fn an_interrupted_run_keeps_the_call_under_way_and_reports_what_it_has() {
    for signal in ["INT", "TERM"] {
        let mut run = Held::start();
        run.interrupt(signal);
        run.gate = None;
        run.ends_unfinished();
        assert!(run.sandbox.rows::<TrialRow>("out").len() <= 5);
        assert!(
            run.sandbox
                .read("out/manifest.json")
                .contains(r#""finished": false"#)
        );
        assert!(
            run.sandbox
                .read("out/report.html")
                .contains(r#"role="alert""#)
        );
        assert_eq!(run.go_on(), 0);
    }
}

#[test]
fn an_interrupted_run_does_not_wait_for_a_call_that_hangs() {
    let mut run = Held::start();
    run.interrupt("INT");
    run.ends_unfinished();
    assert!(run.sandbox.path("out/report.html").exists());
    assert_eq!(run.go_on(), 1);
}

#[test]
fn a_kill_leaves_the_call_under_way_on_the_budget_and_says_so() {
    let mut run = Held::start();
    run.process.kill().unwrap();
    run.process.wait().unwrap();
    let finished = run.sandbox.run("spec.yaml", "out", &["budget.calls=5"]);
    let said = finished.fails(3, "5 of 5 calls");
    assert!(said.contains("left unanswered (1)"), "{said}");
}

#[test]
fn a_second_interruption_leaves_at_once() {
    let mut run = Held::start();
    run.interrupt("INT");
    run.signal("INT");
    run.ends_unfinished();
    assert!(!run.sandbox.path("out/report.html").exists());
    assert_eq!(run.go_on(), 1);
}

#[test]
fn a_folder_is_refused_while_in_use_and_explains_itself_after_a_kill() {
    let mut run = Held::start();
    let report = ["report", "out"];
    let replay = ["run", "spec.yaml", "--replay", "out", "--out", "new"];
    for arguments in [&["run", "spec.yaml", "--out", "out"][..], &report, &replay] {
        run.sandbox
            .ragtrial(arguments)
            .fails(2, "another ragtrial process is using out");
    }
    run.process.kill().unwrap();
    run.process.wait().unwrap();

    // The replies so far are only in the write-ahead file, which a replay reads and leaves alone.
    let left = run.sandbox.files("out");
    assert!(run.sandbox.path("out/calls.sqlite-wal").exists());
    run.sandbox
        .ragtrial(&replay)
        .fails(2, "the nearest logged call");
    run.sandbox
        .ragtrial(&report)
        .fails(2, "run the same command again");
    assert!(run.sandbox.files("out") == left);
    assert_eq!(run.go_on(), 1);
}

#[test]
fn a_full_disk_stops_the_calls_and_loses_only_the_reply_that_did_not_fit() {
    let endpoint = super::honest();
    let sandbox = bridges::experiment(200, &(endpoint.models() + "judges: [mock]\nconcurrency: 1"));
    let mut full = Command::new("sh");
    full.current_dir(sandbox.path(""));
    full.args([
        "-c",
        r#"trap "" XFSZ; ulimit -f 600; exec "$0" run spec.yaml --out out"#,
    ]);
    let said = Finished::of(full.arg(env!("CARGO_BIN_EXE_ragtrial"))).fails(3, "free space");
    assert!(said.contains("cannot write out/calls.sqlite"), "{said}");
    let paid = endpoint.take_calls().len();
    assert!((2..100).contains(&paid), "{paid}");

    sandbox.run("spec.yaml", "out", &[]).succeeds();
    assert_eq!(paid + endpoint.take_calls().len(), 201);
    assert_eq!(sandbox.mean("out", "faithfulness", Some("mock")), 0.75);
}
