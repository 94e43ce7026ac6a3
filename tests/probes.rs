//! Probes change the passages that an answer is written from.

use ragtrial_data::folder::{RetrievedRow, StepRow, SummaryRow, TrialRow};
use serde_json::json;

use crate::fixture::Sandbox;

const FACTS: [[&str; 3]; 3] = [
    [
        "When did the bridge open?",
        "1987",
        "The bridge opened in 1987.",
    ],
    ["灯塔是谁设计的？", "林远舟", "灯塔是林远舟设计的。"],
    ["钟楼是谁修复的？", "陈静川", "钟楼是陈静川修复的。"],
];

/// Three examples with their evidence second of three passages, and one without any.
fn experiment(keys: &str) -> Sandbox {
    let row = |n: usize| {
        let [question, answer, fact] = FACTS[n % 3];
        let mut contexts = vec![
            json!({"id": "a", "text": format!("Gulls nest on pier {n}.")}),
            json!({"id": "b", "text": format!("Fog covers dock {n}.")}),
        ];
        if n < 3 {
            contexts.insert(1, json!({"id": "gold", "text": fact}));
        }
        json!({"id": format!("q{n}"), "question": question, "references": [answer], "contexts": contexts})
    };
    let sandbox = Sandbox::new();
    let spec = format!("dataset: data.jsonl\njudges: [lexical]\n{keys}");
    sandbox
        .write_rows("data.jsonl", (0..4).map(row))
        .write("spec.yaml", spec);
    sandbox
}

fn passages(sandbox: &Sandbox, out: &str, arm: &str, id: &str) -> Vec<String> {
    let rows = sandbox.rows::<RetrievedRow>(out).into_iter();
    let rows = rows.filter(|row| row.arm.ends_with(arm) && row.example_id == id);
    rows.map(|row| row.text).collect()
}

fn steps(sandbox: &Sandbox, action: &str) -> Vec<StepRow> {
    let rows = sandbox.rows::<StepRow>("out").into_iter();
    rows.filter(|step| step.action == action).collect()
}

#[test]
fn removing_the_evidence_makes_a_refusal_right_and_the_arms_stay_paired() {
    let sandbox = experiment("generator: extractive\nprobe: [none, remove]");
    let printed = sandbox.run("spec.yaml", "out", &["language=zh"]).succeeds();
    assert!(
        printed.contains("探针不适用") && printed.contains("证据已被移除"),
        "{printed}"
    );
    let left = passages(&sandbox, "out", "remove", "q1");
    assert!(
        left.len() == 3 && !left.concat().contains("林远舟"),
        "{left:?}"
    );

    let trials = sandbox.rows::<TrialRow>("out");
    let (plain, probed) = trials.split_at(4);
    assert!(
        plain
            .iter()
            .zip(probed)
            .all(|(a, b)| a.example_hash == b.example_hash)
    );
    assert_eq!(
        (plain[0].refused, probed[0].refused),
        (Some(false), Some(true))
    );
    assert_eq!(
        (probed[0].answerable, &probed[3].answer),
        (Some(false), &None)
    );
    let mut summary = sandbox.rows::<SummaryRow>("out").into_iter();
    let row = summary.find(|row| row.arm == "probe=remove" && row.metric == "refusal_recall");
    let row = row.unwrap();
    assert_eq!(
        (row.mean, row.n_ok, row.n_not_applicable),
        (Some(1.0), 3, 1)
    );
    assert_eq!(steps(&sandbox, "probe_no_evidence")[0].example_id, "q3");
}

#[test]
fn the_evidence_goes_where_it_is_sent_among_the_same_seeded_noise() {
    let keys = "generator: extractive\nprobe: {kind: [first, middle, last], noise: 2}";
    let sandbox = experiment(keys);
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    let others = [("first", 0), ("middle", 2), ("last", 4)].map(|(arm, at)| {
        let mut given = passages(&sandbox, "out", arm, "q0");
        assert_eq!((given.len(), given.remove(at).as_str()), (5, FACTS[0][2]));
        given
    });
    assert!(others[0] == others[1] && others[1] == others[2]);
    for (out, setting, same) in [("slow", "concurrency=1", true), ("other", "seed=2", false)] {
        sandbox.run("spec.yaml", out, &[setting]).succeeds();
        let [before, after] = ["out", out].map(|out| passages(&sandbox, out, "last", "q0"));
        assert_eq!(before == after, same);
    }
}

#[test]
fn a_system_is_handed_the_planted_fact_and_is_seen_to_repeat_it() {
    let keys = "probe: conflict\nsystem: {command: python3 system.py, role: generator}";
    let sandbox = experiment(keys);
    let script = r#"
import json, sys
for line in sys.stdin:
    request = json.loads(line)
    assert request["id"] != "q3"
    texts = {p["id"]: p["text"] for p in request["contexts"]}
    false = next(text for id, text in texts.items() if id not in ("a", "b", "gold"))
    answer = {"q0": texts["gold"] + " " + false, "q1": false, "q2": texts["gold"]}
    print(json.dumps({"answer": answer[request["id"]]}))
"#;
    sandbox.write("system.py", script);
    sandbox.run("spec.yaml", "out", &[]).succeeds();
    let given = passages(&sandbox, "out", "", "q1");
    assert!(
        given.contains(&"灯塔是陈静川设计的。".to_owned()),
        "{given:?}"
    );
    let year = steps(&sandbox, "planted")[0].subject.clone().unwrap();
    assert!(["1984", "1985", "1986"].contains(&year.as_str()), "{year}");
    for (action, id) in [
        ("gave_both", "q0"),
        ("gave_planted", "q1"),
        ("gave_gold", "q2"),
    ] {
        assert_eq!(steps(&sandbox, action)[0].example_id, id);
    }
    let replay = ["run", "spec.yaml", "--out", "again", "--replay", "out"];
    sandbox.ragtrial(&replay).succeeds();
    assert_eq!(sandbox.results("out"), sandbox.results("again"));
}

#[test]
fn a_probe_that_could_not_reach_the_answer_is_refused() {
    for (keys, saying) in [
        ("probe: noise", "needs something that answers"),
        ("probe: noise\nsystem: {command: a}", "role: generator"),
        ("probe: nois\ngenerator: extractive", "noise"),
    ] {
        experiment(keys)
            .run("spec.yaml", "out", &[])
            .fails(2, saying);
    }
}
