//! Whole reports of made-up run folders. They stay under `target/tmp/report` to be looked at.

mod facts;
mod trials;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use facts::arm;
use ragtrial_core::Metric;
use ragtrial_core::hash::sha256;
use ragtrial_core::manifest::ArmFacts;
use ragtrial_data::folder::{RunFolder, SummaryRow};
use unicode_width::UnicodeWidthStr;

const CAUSE: &str = "generator: no reply within 60 s, after 4 attempts";

fn folder(name: &str, arms: Vec<ArmFacts>, cause: Option<&str>) -> RunFolder {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("report");
    let _ = fs::remove_dir_all(path.join(name));
    trials::folder(&path.join(name), arms, cause)
}

/// The text that a report writes, by file name; and the terminal's, as `terminal`.
fn outputs(folder: &RunFolder) -> BTreeMap<String, String> {
    let terminal = ragtrial_report::write(folder).unwrap().terminal();
    fs::write(folder.path().join("terminal.txt"), &terminal).unwrap();
    let plots = fs::read_dir(folder.path().join("plots")).unwrap();
    let plots = plots.map(|entry| format!("plots/{}", entry.unwrap().file_name().display()));
    let names = ["report.html", "report.md", "summary.json"].map(String::from);
    // A picture is given by its hash.
    let read = |name: &String| {
        let bytes = fs::read(folder.path().join(name)).unwrap();
        String::from_utf8(bytes).unwrap_or_else(|picture| sha256(picture.as_bytes()))
    };
    let files = plots.chain(names).map(|name| (name.clone(), read(&name)));
    files.chain([("terminal".into(), terminal)]).collect()
}

fn three_arms() -> Vec<ArmFacts> {
    Vec::from([2, 5, 8].map(|k| arm(&format!("retriever.top_k={k}"), k)))
}

#[test]
fn the_findings_and_the_five_facts_come_first() {
    let files = outputs(&folder("one-arm", vec![arm("default", 5)], Some(CAUSE)));
    let in_order = [
        "of questions were answered",
        "trials failed",
        "Dataset and split",
        "questions.jsonl, split dev",
        "Retrieval source and top-k",
        "120 passages, top 5",
        "Model and temperature",
        "writer-small, temperature 0.7",
        "Judge and prompt",
        "prompt yes-no (9f86d081)",
        "Is it so? {{ claim }}",
        "Runs and how they are summarised",
        "3 runs, seed 1",
        "only scored trials enter a mean",
        "attached afterwards by word overlap",
        "confounded",
        "are derived, not people",
        CAUSE,
        "were split.",
        "ndcg@5: the passages have no grades",
    ];
    for name in ["report.html", "report.md"] {
        let mut rest = files[name].as_str();
        for text in in_order {
            rest = rest.split_once(text).expect(text).1;
        }
    }
}

#[test]
fn a_fact_is_stated_once_where_arms_agree_and_per_arm_where_they_differ() {
    let files = outputs(&folder("three-arms", three_arms(), Some(CAUSE)));
    let markdown = &files["report.md"];
    assert_eq!(markdown.matches("split dev").count(), 1);
    assert!(markdown.contains("- questions.jsonl, split dev"));
    assert!(markdown.contains("- **A:** corpus.jsonl, 120 passages, top 2"));
    assert!(markdown.contains("- **C:** corpus.jsonl, 120 passages, top 8"));
}

#[test]
fn the_same_folder_gives_the_same_bytes() {
    let folder = folder("twice", three_arms(), Some(CAUSE));
    let parquet = || fs::read(folder.table_path("summary")).unwrap();
    assert!((outputs(&folder), parquet()) == (outputs(&folder), parquet()));
}

#[test]
fn both_summary_files_hold_the_reports_rows() {
    let folder = folder("summary", vec![arm("default", 5)], Some(CAUSE));
    let rows = ragtrial_report::write(&folder).unwrap().summary();
    let parquet: Vec<SummaryRow> = folder.rows().unwrap().map(Result::unwrap).collect();
    let json: Vec<SummaryRow> = serde_json::from_str(&outputs(&folder)["summary.json"]).unwrap();
    assert_eq!((&parquet, &json), (&rows, &rows));
    // Nine metrics without a judge, and five for each of two judges.
    assert_eq!(rows.len(), 19);
}

#[test]
fn every_plot_is_linked_and_nothing_points_outside() {
    let files = outputs(&folder("links", three_arms(), None));
    let plots: Vec<_> = files.keys().filter(|n| n.ends_with(".svg")).collect();
    // At least five groups of metrics, Recall@K, gaps, agreement, and a ROC for each of two judges.
    assert!(plots.len() >= 10);
    for plot in &plots {
        assert!(files["report.md"].contains(&format!("]({plot})")), "{plot}");
    }
    let html = &files["report.html"];
    assert_eq!(html.matches("<figure").count(), plots.len());
    assert!(html.contains("default-src 'none'"));
    for outside in ["http:", "https:", "src=", "url(", "@import"] {
        assert!(!html.contains(outside), "{outside}");
    }
    let mut links = html.split("href=\"").skip(1);
    assert!(links.all(|link| link.starts_with('#') || link.starts_with("data:")));
    assert!(!html.contains("fill=\"#") && !html.contains("stroke=\"#"));
}

#[test]
fn users_text_stays_text() {
    let hostile = "<script>x</script>|\x1b[2J\n# ![a](b)";
    let mut arms = vec![arm(hostile, 5), arm("plain", 5)];
    arms[0].judges[1].name = hostile.into();
    arms[0].dataset.name = hostile.into();
    arms[0].notes = vec![hostile.into()];
    let files = outputs(&folder("hostile", arms, Some(hostile)));
    for (name, text) in files.iter().filter(|(name, _)| *name != "summary.json") {
        assert!(!text.contains('\x1b'), "{name}");
        assert!(name == "terminal" || !text.contains("<script>"), "{name}");
    }
    assert!(files["report.html"].contains("&lt;script&gt;x"));
    assert!(files["plots/metrics-faithfulness.svg"].contains("&lt;script&gt;x"));
    let cell = r"| 1 | &lt;script\>x&lt;/script\>\|\\u{1b}\[2J |";
    assert!(files["report.md"].contains(cell));
    let fenced = "\n```text\n# ![a](b)\n```\n";
    assert_eq!(files["report.md"].matches(fenced).count(), 1);
}

#[test]
fn a_null_shows_its_reason() {
    let mut facts = arm("default", 5);
    facts.metrics.push(Metric::CitationRecall);
    (facts.runs, facts.dataset.examples) = (1, 1);
    for (name, cause) in [("nulls", None), ("all-failed", Some(CAUSE))] {
        let folder = folder(name, vec![facts.clone()], cause);
        let files = outputs(&folder);
        assert!(files.values().all(|text| !text.contains("NaN")));
        let rows = ragtrial_report::write(&folder).unwrap().summary();
        let null = rows.iter().find(|row| row.metric == "citation_recall");
        let reason = null.unwrap().reason.as_deref().unwrap();
        let start = format!("no value: {}", reason.split(' ').next().unwrap());
        for name in ["report.html", "report.md", "terminal"] {
            let unwrapped = files[name].replace("\n  ", " ");
            assert!(unwrapped.contains(&start), "{name}: {start}");
        }
    }
}

#[test]
fn a_traceback_keeps_its_lines_and_stays_text() {
    let cause = "system: KeyError: 1\nTraceback:\n  in <b>search\x1b\n```\nKeyError: 1";
    let files = outputs(&folder("traceback", three_arms(), Some(cause)));
    let lines = "KeyError: 1\n  Traceback:\n    in <b>search\\u{1b}\n  ```\n";
    assert_eq!(files["terminal"].matches(lines).count(), 1);
    assert_eq!(files["terminal"].matches("system: KeyError").count(), 3);
    assert!(files["report.md"].contains("| system: KeyError: 1 |\n"));
    assert!(files["report.md"].contains("\n````text\nTraceback:\n  in <b>search\\u{1b}\n```\n"));
    assert!(files["report.html"].contains("<pre>Traceback:\n  in &lt;b&gt;search"));
}

#[test]
fn a_section_without_data_is_left_out() {
    let facts = ArmFacts {
        generator: None,
        judges: Vec::new(),
        metrics: vec![Metric::RecallAt(5)],
        unavailable: Vec::new(),
        labels: None,
        notes: Vec::new(),
        ..arm("default", 5)
    };
    let files = outputs(&folder("retrieval", vec![facts], None));
    let headings = files["report.md"].lines().filter(|l| l.starts_with("## "));
    let expected = [
        "## What was found",
        "## What was measured",
        "## Results",
        "## Charts",
        "## Slices",
        "## More questions or more runs?",
    ];
    assert_eq!(headings.collect::<Vec<_>>(), expected);
    // The page has the explorer too.
    assert_eq!(files["report.html"].matches("<section").count(), 7);
}

#[test]
fn an_unfinished_run_says_so_before_any_number() {
    let folder = folder("unfinished", vec![arm("default", 5)], None);
    assert!(!outputs(&folder)["report.html"].contains("did not finish"));
    let mut manifest = folder.manifest().unwrap();
    manifest.finished = false;
    folder.write_manifest(&manifest).unwrap();
    let files = outputs(&folder);
    for name in ["report.html", "report.md", "terminal"] {
        let place = |text| files[name].find(text).unwrap();
        assert!(place("did not finish") < place("faithfulness"), "{name}");
    }
}

#[test]
fn long_and_chinese_names_keep_the_terminal_aligned_and_narrow() {
    let long = |k| {
        let name =
            format!("generator.model=本地/示例组织/一个名字很长的中文模型-instruct,top_k={k}");
        let mut facts = arm(&name.repeat(1 + k / 12), k);
        facts.judges[1].name = "openai/一个名字很长的中文评审模型-2026-preview".into();
        facts.judges[0].name = "自评".into();
        facts.dataset.examples = 12;
        facts
    };
    let cause = CAUSE.repeat(4);
    let [_, terminal] = [("twelve-arms", 12), ("one-long-arm", 1)].map(|(name, arms)| {
        let files = outputs(&folder(name, (1..=arms).map(long).collect(), Some(&cause)));
        assert!(files["terminal"].lines().all(|line| line.width() <= 100));
        files["terminal"].clone()
    });
    let column = |start: &str| {
        let line = terminal.lines().find(|l| l.starts_with(start)).unwrap();
        line[..line.find('[').unwrap()].width()
    };
    assert_eq!(column("faithfulness (自评)"), column("exact_match"));
}
