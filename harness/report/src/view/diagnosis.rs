//! Where the bad answers come from, and what mending each stage would gain.

use ragtrial_core::manifest::DiagnosisFacts;
use ragtrial_core::{Cause, Result};
use serde::Serialize;

use super::arms::{Shared, shared};
use super::findings::Finding;
use super::measures::{Cell, Row, Table, inline};
use crate::analysis::Analysis;
use crate::analysis::diagnosis::{Diagnoses, Stage};
use crate::messages::Messages;
use crate::plot::{self, Plot};
use crate::terminal::{columns, paragraph};
use crate::wording::{of_arm, reasons};

/// With more diagnosed arms, the terminal has a sentence for each in place of a table.
const MOST_TABLES: usize = 3;

#[derive(Serialize)]
pub struct Section {
    notices: Vec<Shared<String>>,
    tables: Vec<Table>,
    pub plots: Vec<Plot>,
}

pub fn section(analysis: &Analysis, words: &Messages) -> Result<Option<Section>> {
    if arms(analysis).next().is_none() {
        return Ok(None);
    }
    let notices = (analysis.arms.iter().zip(&analysis.manifest.arms)).map(|(arm, facts)| {
        let both = arm.causes.as_ref().zip(facts.diagnosis.as_ref());
        both.map_or_else(Vec::new, |(all, facts)| {
            vec![overview(all, words), method(all, facts, words)]
        })
    });
    let rows = |cells: &dyn Fn(&Stage) -> Option<Vec<Cell>>| {
        let mut rows = Vec::new();
        for at in 0..Cause::ALL.len() {
            for (arm, all) in arms(analysis).filter(|(_, all)| all.bad > 0) {
                let name = name(&all.stages[at], words);
                rows.extend(cells(&all.stages[at]).map(|cells| Row { name, arm, cells }));
            }
        }
        rows
    };
    let causes = rows(&|stage| {
        let share = Cell::of(stage.of_bad, words);
        let [confirmed, doubted] = tested(stage, words).map(Cell::plain);
        let n = Cell::plain(stage.bad.to_string());
        Some(vec![n, share, confirmed, doubted])
    });
    let missing = || Cell::plain(words.get("format.missing"));
    let gains = rows(&|stage| {
        let counts = [("n", &stage.replayed as _), ("all", &stage.lost as _)];
        let replayed = (stage.lost > 0).then(|| Cell::plain(words.fill("labels.counts", &counts)));
        stage.could_gain().then(|| {
            vec![
                Cell::of(stage.of_checked, words),
                stage.gain.map_or_else(missing, |g| Cell::of(g, words)),
                replayed.unwrap_or_else(missing),
            ]
        })
    });
    let of_causes = ["cause", "n", "share", "confirmed", "doubted"];
    let of_gains = ["stage", "at_most", "measured", "replayed"];
    let tables = [
        Table::new("causes.where", &of_causes, causes, words),
        Table::new("causes.gain", &of_gains, gains, words),
    ];
    Ok(Some(Section {
        notices: shared(notices),
        tables: tables.into_iter().flatten().collect(),
        plots: plot::diagnosis::plots(analysis, words)?,
    }))
}

pub fn findings(analysis: &Analysis, words: &Messages) -> Vec<Finding> {
    let findings = arms(analysis).filter_map(|(arm, all)| {
        let text = commonest(all, words)?;
        Some(Finding {
            text: of_arm(analysis, &analysis.arms[arm].name, text, words),
            certain: true,
            anchor: "diagnosis",
        })
    });
    findings.collect()
}

pub fn terminal(analysis: &Analysis, words: &Messages) -> String {
    let is_brief = arms(analysis).count() > MOST_TABLES;
    let blocks = arms(analysis).map(|(arm, all)| {
        let say = |text| paragraph(&of_arm(analysis, &analysis.arms[arm].name, text, words));
        if is_brief {
            return say(commonest(all, words).unwrap_or_else(|| overview(all, words)));
        }
        let headers = ["cause", "n", "share", "confirmed", "at_most", "measured"];
        let headers = headers.map(|name| words.get(&format!("causes.brief.{name}")));
        let mut rows = vec![headers.to_vec()];
        for stage in all.stages.iter().filter(|stage| stage.bad > 0) {
            let measures = [
                Some(stage.of_bad),
                (!is_unknown(stage)).then_some(stage.of_checked),
                stage.gain,
            ];
            let [share, at_most, measured] = measures.map(|measure| match measure {
                Some(measure) => super::detection::terminal::brief(measure, words),
                None => words.get("format.missing"),
            });
            let (n, [confirmed, _]) = (stage.bad.to_string(), tested(stage, words));
            let name = name(stage, words);
            rows.push(vec![name, n, share, confirmed, at_most, measured]);
        }
        let table = columns(if all.bad > 0 { &rows } else { &[] });
        let closing = replays(all, words).map(|text| paragraph(&text));
        say(overview(all, words)) + &table + &closing.collect::<String>()
    });
    Vec::from_iter(blocks).join(if is_brief { "" } else { "\n" })
}

fn arms(analysis: &Analysis) -> impl Iterator<Item = (usize, &Diagnoses)> {
    let arms = analysis.arms.iter().enumerate();
    arms.filter_map(|(index, arm)| Some((index, arm.causes.as_ref()?)))
}

fn name(stage: &Stage, words: &Messages) -> String {
    words.get(&format!("causes.stage.{}", stage.cause))
}

/// How many were confirmed, and how many not borne out. Where no replay tested any, 0 would mislead.
fn tested(stage: &Stage, words: &Messages) -> [String; 2] {
    let counts = [stage.confirmed, stage.not_borne_out];
    counts.map(|n| match counts {
        [0, 0] => words.get("format.missing"),
        _ => n.to_string(),
    })
}

fn is_unknown(stage: &Stage) -> bool {
    stage.cause == Cause::Unknown.as_str()
}

/// How many answers are bad and in what ways, and how many could not be checked.
fn overview(all: &Diagnoses, words: &Messages) -> String {
    let counted =
        |what: String, n: &u64| words.fill("causes.counted", &[("what", &what), ("n", n)]);
    let mut sentences = Vec::new();
    if all.checked > 0 {
        let share = inline(all.bad_share, words);
        let values = [
            ("n", &all.bad as _),
            ("all", &all.checked as _),
            ("share", &share as _),
        ];
        sentences.push(words.fill("causes.bad", &values));
    }
    if all.bad > 0 {
        let symptoms = (all.symptoms.iter())
            .map(|(symptom, n)| counted(words.get(&format!("causes.symptom.{symptom}")), n));
        sentences.push(words.fill("causes.symptoms", &[("list", &words.list(symptoms))]));
    }
    if !all.unchecked.is_empty() {
        let why = all.unchecked.iter().map(|(why, n)| match why.as_str() {
            "failed" => counted(words.get("explorer.status.failed"), n),
            why => counted(reasons(why, words), n),
        });
        sentences.push(words.fill("causes.unchecked", &[("list", &words.list(why))]));
    }
    sentences.join(&words.get("findings.space"))
}

/// What the causes rest on.
fn method(all: &Diagnoses, facts: &DiagnosisFacts, words: &Messages) -> String {
    let judge = match &facts.judge {
        Some(judge) => words.fill("causes.judge", &[("judge", judge)]),
        None => words.get("causes.no_judge"),
    };
    let unconfirmed = (!facts.replays).then(|| words.get("causes.no_replays"));
    let other = facts.other_retriever.iter().map(|other| {
        let method = words.stored.translate("method", &other.method);
        let depth = other.top_k.unwrap_or_default();
        words.fill("causes.other", &[("method", &method), ("k", &depth)])
    });
    let sentences = [judge].into_iter().chain(unconfirmed).chain(other);
    Vec::from_iter(sentences.chain(replays(all, words))).join(&words.get("findings.space"))
}

fn replays(all: &Diagnoses, words: &Messages) -> impl Iterator<Item = String> {
    let (mended, tried) = all.other_retriever;
    let other =
        (tried > 0).then(|| words.fill("causes.mended", &[("n", &mended), ("all", &tried)]));
    let failed = (all.failed_replays > 0).then(|| words.count("causes.failed", all.failed_replays));
    other.into_iter().chain(failed)
}

/// The stage with most bad answers; of equals, the earliest.
fn commonest(all: &Diagnoses, words: &Messages) -> Option<String> {
    let stages = all.stages.iter().rev().filter(|stage| !is_unknown(stage));
    let stage = (stages.max_by_key(|stage| stage.bad)).filter(|stage| stage.bad > 0)?;
    let (key, gain) = match stage.gain {
        Some(gain) => ("causes.finding.measured", gain),
        None => ("causes.finding.at_most", stage.of_checked),
    };
    let (stage_name, gain) = (name(stage, words), inline(gain, words));
    Some(words.fill(
        key,
        &[
            ("stage", &stage_name),
            ("n", &stage.bad),
            ("all", &all.bad),
            ("gain", &gain),
        ],
    ))
}
