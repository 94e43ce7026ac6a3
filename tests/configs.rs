//! Every spec in `configs/` runs. Those with local models run here with fewer examples.

use crate::fixture::{Endpoint, Finished, Sandbox, hub_is_reachable, repository, shared_data};

pub fn config(name: &str) -> String {
    repository(&format!("configs/{name}.yaml"))
        .to_str()
        .unwrap()
        .to_owned()
}

/// A run that cannot download anything.
fn offline(sandbox: &Sandbox, name: &str) -> Finished {
    let mut command = sandbox.command(&["run", &config(name), "--out", "out"]);
    command
        .env("HF_HUB_CACHE", sandbox.path("empty-cache"))
        .env("HF_HUB_OFFLINE", "1");
    Finished::of(&mut command)
}

#[test]
fn offline_needs_no_network_and_writes_the_whole_run_folder() {
    let sandbox = Sandbox::new();
    let printed = offline(&sandbox, "offline").succeeds();
    assert!(printed.contains("faithfulness") && printed.contains("report: out/report.html"));
    let tables = ["trials", "retrieved", "claims", "scores", "summary"];
    let others = [
        "spec.yaml",
        "manifest.json",
        "summary.json",
        "report.html",
        "report.md",
        "plots",
    ];
    for file in tables
        .map(|table| format!("{table}.parquet"))
        .into_iter()
        .chain(others.map(Into::into))
    {
        assert!(sandbox.path("out").join(&file).exists(), "{file}");
    }
    let recall = sandbox.summary("out", "recall@3", None);
    assert_eq!((recall.n_ok, recall.n_not_applicable), (67 * 3, 23 * 3));
}

#[test]
fn detectors_ranks_each_on_every_answer_but_the_refusals_and_can_be_calibrated() {
    let sandbox = Sandbox::new();
    offline(&sandbox, "detectors").succeeds();
    for name in ["length", "novel-words", "factual", "fusion", "cascade"] {
        let row = sandbox.summary("out", "risk", Some(name));
        assert_eq!((row.n_ok, row.n_not_applicable), (27, 3), "{name}");
    }
    assert_eq!(sandbox.mean("out", "auroc", Some("flag-all")), 0.5);
    let printed = sandbox.ragtrial(&["calibrate", "out"]).succeeds();
    assert!(printed.contains("12 of them hallucinated"), "{printed}");
}

#[test]
fn a_failed_download_names_the_offline_spec_and_scores_nothing() {
    let sandbox = Sandbox::new();
    let stderr = offline(&sandbox, "quickstart").fails(3, "google/flan-t5-base");
    assert!(stderr.contains("configs/offline.yaml"), "{stderr}");
    assert!(!sandbox.path("out/summary.json").exists());
}

#[test]
fn the_quick_start_is_judged_by_itself_and_by_another_model() {
    if !hub_is_reachable() {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox
        .run(&config("quickstart"), "out", &["dataset.limit=4"])
        .succeeds();
    for judge in ["self", "nli"] {
        let row = sandbox.summary("out", "faithfulness", Some(judge));
        assert!(
            row.n_ok > 0 && row.n_ok + row.n_not_applicable == 12,
            "{row:?}"
        );
    }
    assert!(sandbox.read("out/report.md").contains("attached"));
}

#[test]
fn openai_runs_against_any_compatible_endpoint() {
    let endpoint = Endpoint::start(|call| call.judge_or("The moon is made of cheese. [1]"));
    let sandbox = Sandbox::new();
    let address = format!("models.writer.base_url={}", endpoint.url);
    sandbox
        .run(&config("openai"), "out", &[&address, "judges=[self]"])
        .succeeds();
    let row = sandbox.summary("out", "hallucination_rate", Some("self"));
    assert_eq!((row.mean, row.n_ok), (Some(1.0), 60));
}

#[test]
fn each_benchmark_takes_its_data_by_a_setting() {
    let benchmarks = [
        (
            "hotpotqa",
            "hotpotqa/hotpot_dev_distractor_500.json",
            "exact_match",
            None,
            6,
        ),
        ("squad2", "squad2/dev-v2.0-16-articles.json", "f1", None, 2),
        (
            "ragtruth",
            "ragtruth",
            "hallucination_rate",
            Some("verifier"),
            2,
        ),
    ];
    for (name, data, metric, judge, trials) in benchmarks {
        let Some(data) = shared_data(data).filter(|_| hub_is_reachable()) else {
            return;
        };
        let sandbox = Sandbox::new();
        sandbox
            .run(&config(name), "out", &[])
            .fails(2, "--set dataset.path=");
        let path = format!("dataset.path={data}");
        sandbox
            .run(&config(name), "out", &[&path, "dataset.limit=2"])
            .succeeds();
        assert_eq!(sandbox.summary("out", metric, judge).n_ok, trials, "{name}");
    }
}

#[test]
fn hotpotqa_fixes_scores_the_baseline_and_each_fix() {
    let data = shared_data("hotpotqa/hotpot_dev_distractor_500.json");
    let Some(data) = data.filter(|_| hub_is_reachable()) else {
        return;
    };
    let (sandbox, path) = (Sandbox::new(), format!("dataset.path={data}"));
    let spec = config("hotpotqa-fixes");
    sandbox
        .run(&spec, "out", &[&path, "dataset.sample=1"])
        .succeeds();
    let rows = sandbox.rows::<ragtrial_data::folder::SummaryRow>("out");
    let scored = rows.iter().filter(|r| r.metric == "f1" && r.n_ok == 1);
    assert_eq!(scored.count(), 10);
}

#[test]
fn bm25_on_scifact_is_within_a_hundredth_of_the_published_figure() {
    let Some(data) = shared_data("beir-scifact") else {
        return;
    };
    let sandbox = Sandbox::new();
    sandbox.write(
        "spec.yaml",
        format!("dataset: '{data}'\nretriever: {{top_k: 10}}"),
    );
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    assert!((sandbox.mean("out", "ndcg@10", None) - 0.676).abs() < 0.01);
}
