//! Reports in Chinese, plots as PNG files, and quality against cost.

use serde_json::json;

use crate::configs::config;
use crate::fixture::{Endpoint, Sandbox};

/// Lines with a word that only English prose has. Prompt templates, in fences, are not translated.
fn english(text: &str) -> Vec<&str> {
    const WORDS: [&str; 16] = [
        "the", "of", "is", "are", "no", "not", "and", "with", "was", "has", "have", "to", "for",
        "each", "than", "from",
    ];
    let is_english = |word: &str| WORDS.contains(&word.to_lowercase().as_str());
    let prose = text.split("```").step_by(2).flat_map(str::lines);
    prose
        .filter(|line| line.split([' ', '：', '（', '，']).any(is_english))
        .collect()
}

fn assert_chinese(sandbox: &Sandbox, printed: &str) {
    assert!(printed.contains("报告：out/report.html"), "{printed}");
    assert_eq!(english(printed), [""; 0]);
    assert_eq!(english(&sandbox.read("out/report.md")), [""; 0]);
    let page = sandbox.read("out/report.html");
    assert!(page.contains(r#"<html lang="zh-Hans""#));
    for (path, bytes) in sandbox.files("out/plots") {
        if path.extension().is_some_and(|kind| kind == "svg") {
            let svg = String::from_utf8(bytes).unwrap();
            assert_eq!(english(&svg), [""; 0], "{path:?}");
        }
    }
}

#[test]
fn the_bundled_configs_leave_no_english_sentence_in_a_chinese_report() {
    let endpoint = Endpoint::start(|call| call.judge_or("月亮是奶酪做的。[1]"));
    let address = format!("models.writer.base_url={}", endpoint.url);
    // A comparison of arms quotes questions and answers.
    let only_chinese = "dataset.filter.language=zh";
    let cases: [(_, &[&str]); 3] = [
        (
            "offline",
            &[only_chinese, "dataset.sample=20", "retriever.top_k=[1, 3]"],
        ),
        ("system", &["dataset.limit=10"]),
        ("openai", &[&address, "judges=[self, lexical]"]),
    ];
    for (name, settings) in cases {
        let sandbox = Sandbox::new();
        let mut command = vec!["run", "--lang", "zh", "--out", "out"];
        let spec = config(name);
        command.push(&spec);
        command.extend(settings.iter().flat_map(|setting| ["--set", setting]));
        assert_chinese(&sandbox, &sandbox.ragtrial(&command).succeeds());
    }
}

/// One row has no contexts, a column is misspelt, and no metric has enough for an interval.
fn with_flawed_data() -> Sandbox {
    let sandbox = Sandbox::new();
    let rows = [
        json!({"question": "首都是哪里？", "contexts": ["首都是北京。"], "answer": "首都是北京。", "referenses": "北京"}),
        json!({"question": "人口有多少？", "answer": "人口有十四亿。"}),
    ];
    sandbox.write_rows("rows.jsonl", rows);
    let spec = "dataset: rows.jsonl\nlanguage: zh\nmax_failure_rate: 1\njudges: [lexical]\n";
    sandbox.write("spec.yaml", spec);
    sandbox
}

#[test]
fn notes_and_reasons_are_shown_in_chinese_and_stored_in_english() {
    let sandbox = with_flawed_data();
    let printed = sandbox.run("spec.yaml", "out", &[]).succeeds();
    assert_chinese(&sandbox, &printed);
    for sentence in ["2 个样本中有 1 个缺少上下文", "独立的问题太少", "未计算："]
    {
        assert!(printed.contains(sentence), "{printed}");
    }
    let stored = sandbox.read("out/summary.json");
    assert!(stored.contains("too few independent questions"));
}

#[test]
fn a_run_keeps_its_language_unless_another_is_asked_for() {
    let sandbox = with_flawed_data();
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    let chinese = sandbox.read("out/report.md");
    let printed = sandbox.ragtrial(&["report", "out", "--lang", "en"]);
    assert!(printed.succeeds().contains("report: out/report.html"));
    assert!(sandbox.read("out/report.md").contains("What was measured"));
    sandbox.ragtrial(&["report", "out"]).succeeds();
    assert_eq!(sandbox.read("out/report.md"), chinese);
}

#[test]
fn an_unknown_language_or_a_list_of_them_is_refused() {
    let sandbox = with_flawed_data();
    let flagged = sandbox.ragtrial(&["run", "spec.yaml", "--lang", "fr"]);
    flagged.fails(2, "en, zh");
    for (setting, saying) in [("language=fr", "zh"), ("language=[en, zh]", "one language")] {
        sandbox.run("spec.yaml", "out", &[setting]).fails(2, saying);
    }
}

#[test]
fn every_plot_has_a_png_and_a_new_run_leaves_no_old_one() {
    let sandbox = Sandbox::new();
    let files = |settings: &[&str], kind: &str| -> Vec<_> {
        sandbox.run(&config("offline"), "out", settings).succeeds();
        let paths = sandbox.files("out/plots").into_keys();
        let paths = paths.filter(|path| path.extension().is_some_and(|found| found == kind));
        paths.map(|path| path.with_extension("")).collect()
    };
    assert_eq!(files(&["runs=1"], "png"), files(&["runs=1"], "svg"));
    let old = sandbox.path("out/plots/metrics-faithfulness.png");
    assert!(old.exists());
    assert!(!files(&["runs=1", "metrics=[f1]"], "png").is_empty());
    assert!(!old.exists());
}

/// The text of the plot of quality against cost. Each reply takes 100 tokens in and 10 out.
fn tradeoff(price: &str, temperature: &str) -> Option<String> {
    let endpoint = Endpoint::start(|call| call.judge_or("The capital is Paris."));
    let sandbox = Sandbox::new();
    let row =
        |n| json!({"question": format!("Capital {n}?"), "contexts": ["The capital is Paris."]});
    sandbox.write_rows("rows.jsonl", (0..4).map(row));
    let model = format!("provider: openai, model: m, base_url: '{}'", endpoint.url);
    let spec = format!(
        "dataset: rows.jsonl\nmodels: {{writer: {{{model}, {price}}}}}\n\
         generator: {{model: writer, temperature: {temperature}}}\njudges: [self, lexical]\nruns: 2"
    );
    sandbox.write("spec.yaml", spec);
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    let file = "plots/quality-against-cost.svg";
    let shown = sandbox.read("out/report.md").contains(file);
    shown.then(|| sandbox.read(&format!("out/{file}")))
}

#[test]
fn quality_is_plotted_against_the_cost_of_answering_or_else_its_latency() {
    let price = "price: {input: 10, output: 100}";
    let priced = tradeoff(price, "[0, 1]").unwrap();
    assert_eq!(priced.matches("(1.000 at $0.002)").count(), 2, "{priced}");
    assert!(priced.contains("faithfulness (lexical)"));
    let unpriced = tradeoff("", "[0, 1]").unwrap();
    assert!(unpriced.contains("Quality against latency"));
    assert_eq!(tradeoff(price, "0"), None);
}
