//! Chat messages with tool calls: a row with `messages`, or a file that is one list of messages.

use ragtrial_core::{Act, Error, Event, Result, Trace};
use serde_json::{Map, Value, json};

use super::super::names::{self, NAMES, Role};
use super::message::{self, Message, Outcome};
use crate::cell;
use crate::columns::{in_column, located};
use crate::container::{Row, Rows};
use crate::format::who_and_when::wrong_step;

const MESSAGES: &str = "messages";

/// Beside a question and an answer, messages without a tool call are only a chat's history.
pub fn recognises(row: &Row) -> bool {
    let cell = row.cells.get(MESSAGES).cloned().unwrap_or_default();
    let list = cell::structure(cell).unwrap_or_default();
    let is_example = has(&row.cells, Role::Question) && has(&row.cells, Role::Answer);
    let calls = |value| !Message::of(value).calls.is_empty();
    list[0]["role"].is_string() && (!is_example || message::items(&list).iter().any(calls))
}

pub fn recognises_bare(row: &Row) -> bool {
    let has_message = ["role", "content"].map(|name| row.cells.contains_key(name)) == [true; 2];
    has_message && !has(&row.cells, Role::Question)
}

fn has(cells: &Map<String, Value>, role: Role) -> bool {
    let mut all = NAMES.iter().filter(|names| names.role == role);
    all.any(|names| cells.keys().any(|name| names::rank(names, name).is_some()))
}

pub fn rows(rows: Rows) -> Rows {
    Box::new(rows.map(|row| {
        let Row { place, mut cells } = row?;
        fill(&mut cells).map_err(|error| located(error, &place))?;
        Ok(Row { place, cells })
    }))
}

/// A message that cannot be read spoils the whole trace.
pub fn bare_rows(messages: Rows) -> Rows {
    let row = messages.collect::<Result<Vec<_>>>().map(|all| {
        let place = all.first()?.place.clone();
        let list = all.into_iter().map(|row| Value::Object(row.cells));
        let cells = Map::from_iter([(MESSAGES.to_owned(), list.collect())]);
        Some(Row { place, cells })
    });
    rows(Box::new(row.transpose().into_iter()))
}

/// The row's own question, answer and contexts outrank those of its messages.
fn fill(cells: &mut Map<String, Value>) -> Result<()> {
    let mut take = |name: &str| cells.shift_remove(name).unwrap_or_default();
    let mut trace = trace(take(MESSAGES)).map_err(|error| in_column(error, MESSAGES))?;
    trace.tools = [take("tools"), take("functions")]
        .iter()
        .flat_map(message::tools)
        .collect();
    trace.wrong_agent = cell::name(take("mistake_agent"))?;
    trace.wrong_step = wrong_step(take("mistake_step"), &trace)?;
    let system = cells.get("system").map(message::all_words);
    trace.instructions = trace.instructions.or(system);
    let asked = trace
        .events
        .iter()
        .rev()
        .find_map(|event| match &event.act {
            Act::Ask(text) => Some(text),
            _ => None,
        });
    let passages = Some(trace.passages()).filter(|passages| !passages.is_empty());
    let derived = [
        (Role::Question, json!(asked)),
        (Role::Answer, json!(trace.answer())),
        (Role::Contexts, json!(passages)),
    ];
    for (role, value) in derived {
        if !has(cells, role) {
            cells.insert(role.name().to_owned(), value);
        }
    }
    super::put(cells, &trace);
    Ok(())
}

fn trace(list: Value) -> Result<Trace> {
    let list = cell::list(list)?.filter(|list| !list.is_empty());
    let list = list.ok_or_else(|| Error::input("there are no messages"))?;
    let (mut trace, mut waiting) = (Trace::default(), Vec::new());
    for (step, value) in (0..).zip(&list) {
        let mut message = Message::of(value);
        if message.role.is_empty() {
            return Err(Error::input(format!("message {step} has no `role`"))
                .with_help(r#"write each as {"role": "user", "content": "..."}; the first is 0"#));
        }
        if message.is_system() {
            let all = trace.instructions.take().into_iter().chain([message.text]);
            trace.instructions = Some(Vec::from_iter(all).join("\n"));
            continue;
        }
        for outcome in std::mem::take(&mut message.results) {
            answer(&mut trace, &mut waiting, outcome, step)?;
        }
        let agent = message.name.clone().unwrap_or_else(|| message.role.clone());
        let event = |act| Event {
            step,
            span_id: None,
            agent: agent.clone(),
            act,
        };
        if !message.text.trim().is_empty() {
            trace.events.push(event(match message.is_user() {
                true => Act::Ask(message.text),
                false => Act::Say(message.text),
            }));
        }
        for (id, call) in message.calls {
            waiting.push((id, trace.events.len()));
            trace.events.push(event(Act::Call(call)));
        }
    }
    Ok(trace)
}

/// Where either has no id, a result answers the earliest call that is waiting.
fn answer(
    trace: &mut Trace,
    waiting: &mut Vec<(Option<String>, usize)>,
    outcome: Outcome,
    step: u32,
) -> Result<()> {
    let fits = |id: &Option<String>| id.is_none() || outcome.id.is_none() || *id == outcome.id;
    let Some(at) = waiting.iter().position(|(id, _)| fits(id)) else {
        let cause = format!("message {step} is the result of no earlier tool call");
        return Err(Error::input(cause).with_help("keep the message that made the call"));
    };
    if let Act::Call(call) = &mut trace.events[waiting.remove(at).1].act {
        (call.result, call.failed) = (Some(outcome.text), outcome.failed);
    }
    Ok(())
}
