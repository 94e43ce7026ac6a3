//! The rule on stale state: a value is used after a later result has replaced it.

use ragtrial_core::{Act, FaultFamily, StepKind, ToolCall, Trace, TraceFault, text};
use serde_json::Value;

use super::calls::{has_failed, is_search};
use super::{Rule, quoted};

const STALE: Rule = Rule(
    "stale_value",
    StepKind::Reading,
    Some(FaultFamily::StaleState),
);

/// What a result said of one thing, and what a later one says of it.
struct Change {
    old: String,
    new: String,
    /// The later result's event.
    at: usize,
}

pub fn faults(trace: &Trace) -> Vec<TraceFault> {
    let events = &trace.events;
    let calls = events
        .iter()
        .enumerate()
        .filter_map(|(at, event)| Some((at, event.act.call()?)));
    let calls =
        Vec::from_iter(calls.filter(|(_, call)| call.result.is_some() && !has_failed(call)));
    let mut faults: Vec<TraceFault> = Vec::new();
    for (index, &(at, later)) in calls.iter().enumerate() {
        let is_related = |(_, other): &&(usize, &ToolCall)| is_same_thing(other, later);
        let Some((_, earlier)) = calls[..index].iter().rfind(is_related) else {
            continue;
        };
        // It holds until the thing is heard of again.
        let end = calls[index + 1..]
            .iter()
            .find(is_related)
            .map_or(events.len(), |(at, _)| at + 1);
        for change in changes(earlier, later, at) {
            let step = events[change.at].step;
            let used = (at + 1..end).find(|&user| {
                let (event, words) = (&events[user], events[user].act.text());
                !matches!(event.act, Act::Ask(_) | Act::Observe(_))
                    && event.step > step
                    && mentions(&words, &change.old)
                    && !mentions(&words, &change.new)
            });
            if let Some(user) = used.filter(|user| faults.iter().all(|f| f.event != *user)) {
                let (old, new) = (quoted(&change.old), quoted(&change.new));
                let evidence = format!("It uses “{old}”, which had become “{new}” by step {step}.");
                faults.push(STALE.at(user, evidence));
            }
        }
    }
    faults
}

/// The same call, or one with the other's arguments and more, as an update has those of a read.
fn is_same_thing(a: &ToolCall, b: &ToolCall) -> bool {
    let is_within = |a: &ToolCall, b: &ToolCall| {
        let fields = a.arguments.as_object().filter(|fields| !fields.is_empty());
        fields.is_some_and(|fields| {
            fields
                .iter()
                .all(|(name, value)| b.arguments[name] == *value)
        })
    };
    match a.tool == b.tool {
        true => a.arguments == b.arguments,
        false => !is_search(a) && !is_search(b) && (is_within(a, b) || is_within(b, a)),
    }
}

/// JSON results are compared by field, and texts by their one differing number or date.
fn changes(earlier: &ToolCall, later: &ToolCall, at: usize) -> Vec<Change> {
    let [before, after] = [earlier, later].map(|call| call.result.as_deref().unwrap_or_default());
    let change = |old: &str, new: &str| Change {
        old: old.to_owned(),
        new: new.to_owned(),
        at,
    };
    if let Ok(Value::Object(fields)) = serde_json::from_str(before) {
        let now: Value = serde_json::from_str(after).unwrap_or_default();
        let changed = fields.iter().filter_map(|(name, old)| {
            let new = scalar(&now[name]).or_else(|| scalar(&later.arguments[name]))?;
            scalar(old)
                .filter(|old| *old != new)
                .map(|old| change(&old, &new))
        });
        return changed.collect();
    }
    let only_in = |own: &str, other: &str| {
        let others = text::quantities(other);
        let mut all = text::quantities(own);
        all.retain(|found| others.iter().all(|other| other.value != found.value));
        (all.len() == 1).then(|| own[all[0].span.clone()].to_owned())
    };
    let both = only_in(before, after).zip(only_in(after, before));
    let both = both.filter(|_| earlier.tool == later.tool);
    Vec::from_iter(both.map(|(old, new)| change(&old, &new)))
}

fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

/// A number or a date in any spelling, or else the value's words in a row.
fn mentions(words: &str, value: &str) -> bool {
    if let [only] = text::quantities(value).as_slice()
        && only.span.len() == value.len()
    {
        return (text::quantities(words).iter()).any(|found| only.value.is_stated_by(&found.value));
    }
    if text::has_chinese(value) {
        return words.contains(value);
    }
    let wanted = text::terms(value);
    !wanted.is_empty()
        && text::terms(words)
            .windows(wanted.len())
            .any(|run| run == wanted)
}
