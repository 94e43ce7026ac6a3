//! The first wrong steps of the agents' traces, and the calls that a replay could not answer.

use serde::Serialize;

use super::arms::{Shared, shared};
use super::findings::Finding;
use super::measures::{Cell, Row, Table, inline};
use crate::analysis::Analysis;
use crate::analysis::traces::{Listed, Traces};
use crate::messages::Messages;
use crate::terminal::paragraph;
use crate::wording::of_arm;

#[derive(Serialize)]
pub struct Section {
    notices: Vec<Shared<String>>,
    tables: Vec<Table>,
    lists: Vec<List>,
}

#[derive(Serialize)]
struct List {
    title: String,
    note: String,
    headers: [String; 2],
    lines: Vec<Line>,
}

#[derive(Serialize)]
struct Line {
    arm: usize,
    #[serde(flatten)]
    listed: Listed,
}

pub fn section(analysis: &Analysis, words: &Messages) -> Option<Section> {
    arms(analysis).next()?;
    let notices = analysis.arms.iter().map(|arm| {
        let all = arm.traces.as_ref();
        all.map_or_else(Vec::new, |all| overview(all, words))
    });
    let kinds = arms(analysis).flat_map(|(arm, all)| {
        all.kinds.iter().map(move |(kind, count, share)| Row {
            name: kind_name(kind, words),
            arm,
            cells: vec![Cell::plain(count.to_string()), Cell::of(*share, words)],
        })
    });
    let kinds = Table::new(
        "agents.kinds",
        &["kind", "n", "share"],
        kinds.collect(),
        words,
    );
    let list = |key: &str, of: fn(&Traces) -> &Vec<Listed>| {
        let word = |name: &str| words.get(&format!("{key}.{name}"));
        let lines = arms(analysis).flat_map(|(arm, all)| {
            (of(all).iter().cloned()).map(move |listed| Line { arm, listed })
        });
        List {
            title: word("title"),
            note: word("note"),
            headers: ["what", "detail"].map(word),
            lines: lines.collect(),
        }
    };
    let mut wrong = list("agents.wrong", |all| &all.first_wrong_steps);
    for Line { listed, .. } in &mut wrong.lines {
        listed.what = kind_name(&listed.what, words);
        listed.detail = words.stored.translate("trace", &listed.detail);
    }
    let mut lists = vec![
        wrong,
        list("agents.unrecorded", |all| &all.unrecorded_calls),
    ];
    lists.retain(|list| !list.lines.is_empty());
    Some(Section {
        notices: shared(notices),
        tables: Vec::from_iter(kinds),
        lists,
    })
}

pub fn findings(analysis: &Analysis, words: &Messages) -> Vec<Finding> {
    let findings = arms(analysis).map(|(arm, all)| {
        let text = overview(all, words).swap_remove(0);
        Finding {
            text: of_arm(analysis, &analysis.arms[arm].name, text, words),
            certain: true,
            anchor: "traces",
        }
    });
    findings.collect()
}

pub fn terminal(analysis: &Analysis, words: &Messages) -> String {
    let lines = arms(analysis).flat_map(|(arm, all)| {
        let name = &analysis.arms[arm].name;
        let sentences = overview(all, words).into_iter();
        sentences.map(move |text| paragraph(&of_arm(analysis, name, text, words)))
    });
    lines.collect()
}

fn arms(analysis: &Analysis) -> impl Iterator<Item = (usize, &Traces)> {
    let all = analysis.arms.iter().enumerate();
    all.filter_map(|(index, arm)| Some((index, arm.traces.as_ref()?)))
}

/// A later release may name a kind that this one does not know.
fn kind_name(kind: &str, words: &Messages) -> String {
    (words.find(&format!("agents.kind.{kind}")).unwrap_or(kind)).to_owned()
}

fn overview(all: &Traces, words: &Messages) -> Vec<String> {
    let kinds = all.kinds.iter().map(|(kind, n, _)| {
        words.fill(
            "agents.count",
            &[("kind", &kind_name(kind, words)), ("n", n)],
        )
    });
    let key = if all.wrong == 0 {
        "agents.none"
    } else {
        "agents.found"
    };
    let (n, judged, kinds) = (all.wrong, all.judged, words.list(kinds));
    let found = words.fill(key, &[("n", &n), ("all", &judged), ("kinds", &kinds)]);
    let random = (all.random_step)
        .map(|share| words.fill("agents.random", &[("share", &inline(share, words))]));
    let unrecorded =
        (all.unrecorded > 0).then(|| words.fill("agents.missing", &[("n", &all.unrecorded)]));
    [found]
        .into_iter()
        .chain(random)
        .chain(unrecorded)
        .collect()
}
