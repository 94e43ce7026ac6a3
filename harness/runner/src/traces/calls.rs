//! Rules on calls and delegations.

use std::collections::HashSet;

use ragtrial_core::FaultFamily::ToolUse;
use ragtrial_core::StepKind::{Plan, Query, Reading, Retrieval, Routing, ToolArguments};
use ragtrial_core::{Act, Event, ToolCall, Trace, TraceFault, text};
use ragtrial_metrics::Schema;
use serde_json::Value;

use super::{Rule, admits_failure, quoted};

const UNKNOWN_TOOL: Rule = Rule("unknown_tool", Routing, Some(ToolUse));
const BAD_ARGUMENTS: Rule = Rule("bad_arguments", ToolArguments, Some(ToolUse));
const INVENTED_ID: Rule = Rule("invented_id", ToolArguments, Some(ToolUse));
const REJECTED: Rule = Rule("rejected_call", ToolArguments, Some(ToolUse));
const IGNORED: Rule = Rule("ignored_failure", Reading, Some(ToolUse));
const OUTAGE: Rule = Rule("tool_outage", Retrieval, None);
const OFF_TOPIC: Rule = Rule("off_topic_query", Query, None);
const NOTHING_FOUND: Rule = Rule("nothing_found", Retrieval, None);
const DECLINED: Rule = Rule("declined_task", Routing, None);
const LOOP: Rule = Rule("loop", Plan, None);

/// Doing a thing twice is a retry.
const LOOP_FROM: usize = 3;
const ERROR_STARTS: [&str; 8] = [
    "error:",
    "error -",
    "exception:",
    "traceback (most",
    "错误：",
    "错误:",
    "异常：",
    "调用失败",
];
const OUTAGES: [&str; 9] = [
    "timeout",
    "timed out",
    "unavailable",
    "rate limit",
    "connection",
    "internal server",
    "超时",
    "不可用",
    "限流",
];
const SEARCHERS: [&str; 5] = ["search", "retriev", "lookup", "搜索", "检索"];
const NOTHING: [&str; 6] = [
    "no results",
    "no documents",
    "no matches",
    "未找到",
    "没有找到",
    "无结果",
];

/// Fails if a tool that was called has a schema that cannot be used.
pub fn faults(trace: &Trace, question: &str) -> Result<Vec<TraceFault>, String> {
    let events = &trace.events;
    let mut seen = format!(
        "{question}\n{}",
        trace.instructions.as_deref().unwrap_or_default()
    );
    let mut faults = Vec::new();
    for (at, event) in events.iter().enumerate() {
        if let Act::Call(call) = &event.act {
            let found = of_call(trace, call, &seen, question)?;
            faults.extend(found.map(|(rule, evidence)| rule.at(at, evidence)));
        } else {
            seen.extend(["\n", &event.act.text()]);
        }
        seen.extend([
            "\n",
            event
                .act
                .call()
                .and_then(|c| c.result.as_deref())
                .unwrap_or_default(),
        ]);
        faults.extend(declined(events, at));
    }
    let faulty: HashSet<usize> = faults.iter().map(|fault| fault.event).collect();
    for fault in &mut faults {
        let own = &events[fault.event];
        let mut later = events.iter().enumerate().skip(fault.event + 1);
        fault.recovered = later.any(|(at, event)| {
            let is_retry = match (&own.act, &event.act) {
                (Act::Call(own), Act::Call(next)) => {
                    next.result.is_some() && (own.tool == next.tool || fault.kind == Routing)
                }
                (Act::Delegate { .. }, Act::Delegate { .. }) => true,
                _ => false,
            };
            is_retry && event.step > own.step && !faulty.contains(&at)
        });
    }
    let ignored = Vec::from_iter(faults.iter().filter_map(|fault| ignored(events, fault)));
    faults.extend(ignored);
    faults.extend((0..events.len()).filter_map(|at| looped(events, at)));
    Ok(faults)
}

/// The first thing that is wrong with a call. `seen` is all that was said or returned before it.
fn of_call(
    trace: &Trace,
    call: &ToolCall,
    seen: &str,
    question: &str,
) -> Result<Option<(Rule, String)>, String> {
    let (tool, found) = (&call.tool, |rule, evidence| Ok(Some((rule, evidence))));
    let offered = trace.tools.iter().find(|offered| offered.name == *tool);
    if offered.is_none() && !trace.tools.is_empty() && !call.retrieves {
        return found(UNKNOWN_TOOL, format!("No tool named {tool} was offered."));
    }
    if !call.arguments.is_object() && !call.arguments.is_null() {
        return found(
            BAD_ARGUMENTS,
            format!("The arguments of {tool} are not a JSON object."),
        );
    }
    if let Some(offered) =
        offered.filter(|o| o.parameters.is_object() && call.arguments.is_object())
    {
        let schema = Schema::new(&offered.parameters)
            .map_err(|_| format!("the parameters of the tool {tool} are not a JSON Schema"))?;
        if let Some(why) = schema.fault(&call.arguments.to_string()) {
            return found(
                BAD_ARGUMENTS,
                format!("The arguments of {tool} break its schema: {why}"),
            );
        }
    }
    if let Some(id) = invented_id(&call.arguments, seen) {
        let evidence = format!("The id {id} that was given to {tool} appears in no earlier step.");
        return found(INVENTED_ID, evidence);
    }
    if let Some(query) = query(call).filter(|query| is_off_topic(query, seen, question)) {
        let query = quoted(query);
        return found(
            OFF_TOPIC,
            format!("The query “{query}” shares no word with any earlier step."),
        );
    }
    let Some(result) = &call.result else {
        return Ok(None);
    };
    if is_search(call) && !call.failed && is_empty(result) {
        return found(
            NOTHING_FOUND,
            format!("The search by {tool} found nothing."),
        );
    }
    if has_failed(call) {
        let lower = result.to_lowercase();
        let is_outage = call.retrieves || OUTAGES.iter().any(|sign| lower.contains(sign));
        let rule = if is_outage { OUTAGE } else { REJECTED };
        return found(
            rule,
            format!("The call to {tool} failed: “{}”", quoted(result)),
        );
    }
    Ok(None)
}

pub fn is_search(call: &ToolCall) -> bool {
    let name = call.tool.to_lowercase();
    call.retrieves || SEARCHERS.iter().any(|sign| name.contains(sign))
}

pub fn has_failed(call: &ToolCall) -> bool {
    let result = call.result.as_deref().unwrap_or_default().trim_start();
    let start = result[..result.floor_char_boundary(20)].to_lowercase();
    let json: Value = serde_json::from_str(result).unwrap_or_default();
    call.failed
        || ERROR_STARTS.iter().any(|sign| start.starts_with(sign))
        || !is_void(&json["error"])
}

fn is_void(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.is_empty(),
        other => other.is_null() || other == false || other == "" || other == 0,
    }
}

fn is_empty(result: &str) -> bool {
    let lower = result.trim().to_lowercase();
    match serde_json::from_str(result) {
        Ok(Value::Object(fields)) => fields.values().all(is_void),
        Ok(other) => is_void(&other),
        Err(_) => lower.is_empty() || NOTHING.iter().any(|sign| lower.starts_with(sign)),
    }
}

fn query(call: &ToolCall) -> Option<&str> {
    let mut given = ["query", "q", "input"].into_iter();
    (given.find_map(|name| call.arguments[name].as_str())).filter(|_| is_search(call))
}

/// A query in another language than the question's may be a translation.
fn is_off_topic(query: &str, seen: &str, question: &str) -> bool {
    let terms = text::content_terms(query);
    let is_new = |text: &str| {
        !text::content_terms(text)
            .iter()
            .any(|term| terms.contains(term))
    };
    terms.len() > 1
        && text::has_chinese(query) == text::has_chinese(question)
        && is_new(question)
        && is_new(seen)
}

fn invented_id(arguments: &Value, seen: &str) -> Option<String> {
    let is_id =
        |name: &str| name == "id" || ["_id", "Id", "ID"].iter().any(|end| name.ends_with(end));
    let ids = arguments
        .as_object()?
        .iter()
        .filter(|(name, _)| is_id(name));
    let mut ids = ids.filter_map(|(_, value)| match value {
        Value::String(id) => Some(id.clone()),
        Value::Number(id) => Some(id.to_string()),
        _ => None,
    });
    ids.find(|id| {
        let bare = id.trim_start_matches('#').to_lowercase();
        id.bytes().any(|byte| byte.is_ascii_digit()) && !seen.to_lowercase().contains(&bare)
    })
}

fn declined(events: &[Event], at: usize) -> Option<TraceFault> {
    let (Act::Delegate { to, .. }, next) = (&events[at].act, events.get(at + 1)?) else {
        return None;
    };
    let reply = next.act.text();
    (next.agent == *to && !reply.trim().is_empty() && text::is_refusal(&reply)).then(|| {
        DECLINED.at(
            at,
            format!("The agent {to} declined the task: “{}”", quoted(&reply)),
        )
    })
}

/// The reply that ends a failed call's turn, if it does not own up to the failure.
fn ignored(events: &[Event], fault: &TraceFault) -> Option<TraceFault> {
    let call = events[fault.event].act.call();
    let tool = &call
        .filter(|call| !fault.recovered && has_failed(call))?
        .tool;
    let turn = events.iter().enumerate().skip(fault.event);
    let (at, last) = turn
        .take_while(|(_, e)| !matches!(e.act, Act::Ask(_)))
        .last()?;
    matches!(&last.act, Act::Say(reply) if !admits_failure(reply)).then(|| {
        IGNORED.at(
            at,
            format!("The reply does not say that the call to {tool} failed."),
        )
    })
}

/// The third of the same calls with the same result, or of the same tasks, in one turn.
fn looped(events: &[Event], at: usize) -> Option<TraceFault> {
    let act = &events[at].act;
    if !matches!(act, Act::Call(_) | Act::Delegate { .. }) {
        return None;
    }
    let turn = events[..=at].iter().rev();
    let turn = turn.take_while(|event| !matches!(event.act, Act::Ask(_)));
    let same = Vec::from_iter(turn.filter(|event| event.act == *act));
    let first = same.last().filter(|_| same.len() == LOOP_FROM)?.step;
    Some(LOOP.at(
        at,
        format!("It does for the third time what step {first} did."),
    ))
}
