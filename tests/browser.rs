//! The report in headless Chromium. `browser/check_page.py` drives it, and knows this experiment.

use std::process::Command;

use serde_json::json;

use crate::fixture::{Endpoint, Finished, Reply, Sandbox, bridges, repository, tool};

const MARKUP: &str = "</script><script>window.ran=1</script><!--<img src=x onerror=window.ran=1>";

/// 24 questions in 2 runs of 2 arms, with 2 judges. The first six are each special.
fn experiment() -> Sandbox {
    let endpoint = Endpoint::start(|call| {
        if call.verdicts().is_some() {
            return call.judge_or("");
        }
        Reply::text(&match bridges::number(call) {
            0 => "The 🌉🌉 bridge is red. Bridge No0 opened in 1987.".into(),
            1 => format!("The sign says {MARKUP}\u{2028}{}.", "w".repeat(300)),
            2 => "长江大桥于1957年通车。".into(),
            3 => return Reply::error(400, "bad_request", "the mock declines this one"),
            4 => "I don't know.".into(),
            5 => "In 1987 bridge No5 opened.".into(),
            number => bridges::answer(number),
        })
    });
    let rows = (0..24).map(|number| {
        let mut row = bridges::row(number);
        let extra = match number {
            1 => format!("It has a sign. {MARKUP}"),
            2 => "武汉有很多桥。长江大桥于1957年通车。".into(),
            6 => "long ".repeat(2000) + "tail.",
            _ => "Ferries ran before it.".into(),
        };
        row["contexts"].as_array_mut().unwrap().push(extra.into());
        row[MARKUP] = json!(if number < 8 { "early" } else { MARKUP });
        row
    });
    let model = |name| json!({"provider": "openai", "model": name, "base_url": endpoint.url});
    let spec = json!({
        "dataset": "data.jsonl",
        "models": {"mock": model("m"), "<img src=x onerror=window.ran=1>": model("n")},
        "generator": {"model": ["mock", "<img src=x onerror=window.ran=1>"]},
        "judges": ["lexical", "mock"],
        "detectors": ["claims", "length"],
        "runs": 2,
    });
    let sandbox = Sandbox::new();
    sandbox.write_rows("data.jsonl", rows);
    sandbox.write("spec.yaml", spec.to_string());
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    sandbox
}

#[test]
fn the_report_works_in_a_browser_and_users_text_stays_text() {
    let Some((python, chromium)) = tool("venv/bin/python").zip(tool("chromium")) else {
        return;
    };
    let sandbox = experiment();
    let mut check = Command::new(python);
    check.arg(repository("tests/browser/check_page.py"));
    check.arg(chromium).arg(sandbox.path("out/report.html"));
    let passed = Finished::of(check.arg(MARKUP)).succeeds();
    assert_eq!(passed.lines().count(), 11, "{passed}");
}
