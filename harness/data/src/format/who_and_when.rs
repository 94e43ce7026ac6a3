//! Who&When (Zhang et al. 2025): failed runs of teams of agents, each in a file of its own, with the
//! step and the agent that people found at fault.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ragtrial_core::spec::DatasetSpec;
use ragtrial_core::{Act, Error, Event, Example, Result, ToolCall, Trace};
use serde::Deserialize;
use serde_json::{Value, json};

use super::glimpse::Glimpse;
use super::{Format, Reader, Records, Source, layout};
use crate::cell::{self, Text};
use crate::container::{self, Table};

pub(super) const FORMAT: Format = Format {
    name: "who_and_when",
    recognises,
    open,
};

/// It runs the code in the message before its own.
const TERMINAL: &str = "Computer_terminal";
/// Their messages are what a browser, a file reader or a shell showed.
const OBSERVERS: [&str; 3] = ["WebSurfer", "FileSurfer", "ComputerTerminal"];
const FINAL_ANSWER: &str = "FINAL ANSWER:";

#[derive(Deserialize)]
struct Run {
    question: String,
    question_id: Option<Text>,
    ground_truth: Option<Text>,
    history: Vec<Turn>,
    mistake_agent: Option<String>,
    #[serde(default)]
    mistake_step: Value,
}

#[derive(Deserialize)]
struct Turn {
    role: String,
    name: Option<String>,
    content: String,
}

fn recognises(glimpse: &Glimpse) -> bool {
    let Source::Folder(folder) = glimpse.source() else {
        return glimpse.has_columns(&["question", "history", "mistake_step"]);
    };
    let first = files(folder).into_iter().next();
    let table = first.and_then(|(_, path)| Table::open(&path).ok());
    table.is_some_and(|table| recognises(&Glimpse::of(&Source::File(table))))
}

/// The numbered JSON files in a folder and in those directly inside it, by folder and number.
fn files(root: &Path) -> Vec<(u64, PathBuf)> {
    let entries = |folder: &Path| folder.read_dir().into_iter().flatten().flatten();
    let inner = entries(root).flat_map(|entry| entries(&entry.path()));
    let numbered = entries(root).chain(inner).filter_map(|entry| {
        let number = entry.file_name().to_str()?.strip_suffix(".json")?.parse();
        Some((number.ok()?, entry.path()))
    });
    let mut files: Vec<(u64, PathBuf)> = numbered.collect();
    files.sort_by(|a, b| (a.1.parent(), a.0).cmp(&(b.1.parent(), b.0)));
    files
}

fn open(source: &Source, _: &DatasetSpec) -> Result<Reader> {
    let tables = match source {
        Source::File(table) => vec![table.clone()],
        Source::Folder(folder) => (files(folder).iter())
            .map(|(_, path)| Table::open(path))
            .collect::<Result<_>>()?,
    };
    let reader = Reader::new(tables.clone(), move || {
        let all = tables.clone().into_iter().flat_map(|table| {
            let path = table.path().to_owned();
            let examples = move |run, number| Ok(vec![example(run, &path, number)?]);
            let records = layout::records(&table, FORMAT.name, examples);
            records.unwrap_or_else(|error| Box::new(std::iter::once(Err(error))) as Records)
        });
        Ok(Box::new(all))
    });
    Ok(reader.noting("every run in Who&When failed, so its error rates say how many faults were found, not how good the agents are"))
}

fn example(run: Run, path: &Path, row: u64) -> Result<Example> {
    let system = path
        .parent()
        .map(container::file_name)
        .filter(|name| !name.is_empty());
    let stem = path.file_stem().map(|stem| stem.display().to_string());
    let parts = [system.clone(), stem, (row > 1).then(|| row.to_string())];
    let last = run.history.last().map(|turn| turn.content.as_str());
    let answer = last.and_then(|text| text.rsplit_once(FINAL_ANSWER)?.1.trim().lines().next());
    let answer = answer.map(str::to_owned);
    let mut trace = Trace {
        wrong_agent: run.mistake_agent,
        ..Trace::default()
    };
    for (step, turn) in (0..).zip(run.history) {
        add(&mut trace.events, step, turn);
    }
    trace.wrong_step = wrong_step(run.mistake_step, &trace)?;
    Ok(Example {
        id: Vec::from_iter(parts.into_iter().flatten()).join("/"),
        question: run.question,
        answer,
        references: Vec::from_iter(run.ground_truth.map(|text| text.0)),
        group: run.question_id.map(|id| id.0),
        columns: super::columns([("system", system)]),
        trace: Some(Arc::new(trace)),
        ..Example::default()
    })
}

/// A role is an agent's name, and may add what it is doing: `Lead (thought)`, `Lead (-> Coder)`.
fn add(events: &mut Vec<Event>, step: u32, turn: Turn) {
    let (agent, text) = (turn.name.unwrap_or(turn.role), turn.content);
    let (agent, doing) = agent.split_once(" (").unwrap_or((&agent, ""));
    let event = |act| Event {
        step,
        span_id: None,
        agent: agent.to_owned(),
        act,
    };
    if agent == TERMINAL
        && text.starts_with("exitcode:")
        && let Some(asked) = events.last()
    {
        let said = asked.act.text();
        let code = Vec::from_iter(said.split("```").skip(1).step_by(2)).join("\n");
        let call = Act::Call(ToolCall {
            tool: TERMINAL.to_owned(),
            arguments: json!({"code": code}),
            result: Some(text.clone()),
            failed: !text.starts_with("exitcode: 0"),
            retrieves: false,
        });
        let made = Event {
            act: call,
            ..asked.clone()
        };
        return events.push(made);
    }
    events.push(event(
        match doing.trim_end_matches(')').strip_prefix("-> ") {
            Some(to) => Act::Delegate {
                to: to.to_owned(),
                task: text,
            },
            None if agent == "human" => Act::Ask(text),
            None if agent == TERMINAL || OBSERVERS.contains(&agent) => Act::Observe(text),
            None if doing.is_empty() || text.contains(FINAL_ANSWER) => Act::Say(text),
            None => Act::Think(text),
        },
    ));
}

/// The label `mistake_step`, which counts messages from 0. The last one may be a tool's result.
pub(super) fn wrong_step(value: Value, trace: &Trace) -> Result<Option<u32>> {
    let Some(written) = cell::name(value)? else {
        return Ok(None);
    };
    let last = trace.events.last();
    let most = last.map_or(0, |last| last.step + u32::from(last.act.call().is_some()));
    let step = written.parse().ok().filter(|&step| step <= most);
    step.map(Some).ok_or_else(|| {
        Error::input(format!(
            "`mistake_step` is {written:?}, and the steps are 0 to {most}"
        ))
        .with_help("give the place of a message, counting from 0")
    })
}
