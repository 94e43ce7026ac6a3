//! OpenTelemetry traces in OTLP JSON, with OpenInference or GenAI attributes: one row for each.

use std::collections::HashMap;

use indexmap::IndexMap;
use ragtrial_core::{Act, Event, Result, Tool, ToolCall, Trace};
use serde_json::{Map, Value, json};

use super::attributes::Attributes;
use super::message::{self, Message};
use super::{first, parsed, text_of};
use crate::cell;
use crate::container::{Place, Row, Rows};

const INPUTS: [&str; 3] = [
    "llm.input_messages",
    "gen_ai.input.messages",
    "gen_ai.prompt",
];
const OUTPUTS: [&str; 3] = [
    "llm.output_messages",
    "gen_ai.output.messages",
    "gen_ai.completion",
];
const TOOLS: [&str; 3] = [
    "llm.tools",
    "gen_ai.tool.definitions",
    "llm.request.functions",
];

pub fn recognises(row: &Row) -> bool {
    ["resourceSpans", "scopeSpans"]
        .iter()
        .any(|name| row.cells.contains_key(*name))
}

struct Span {
    id: Option<String>,
    parent: Option<String>,
    end: u64,
    /// The agent that it names itself.
    agent: Option<String>,
    work: Work,
    /// What went into a root span and what came out, where both are plain text.
    exchange: Option<(String, String)>,
}

enum Work {
    Model {
        inputs: Vec<Message>,
        reply: Message,
        tools: Vec<Tool>,
    },
    Tool(ToolCall),
    /// With its query and its documents.
    Search(ToolCall, Option<String>, Vec<Value>),
    Rerank(Vec<Value>),
    Other,
}

/// A trace's spans can be anywhere in the file, so all are read first.
pub fn rows(batches: Rows) -> Rows {
    let mut traces = IndexMap::<String, (Place, Vec<Span>)>::new();
    let mut faults = Vec::<Result<Row>>::new();
    for batch in batches {
        match batch {
            Ok(Row { place, cells }) => each_span(&Value::Object(cells), &mut |value| {
                if let Some(trace) = value["traceId"].as_str() {
                    let entry = traces.entry(trace.to_owned());
                    let (_, spans) = entry.or_insert_with(|| (place.clone(), Vec::new()));
                    spans.push(span(value));
                }
            }),
            Err(fault) => faults.push(Err(fault)),
        }
    }
    traces.retain(|_, (_, spans)| spans.iter().any(|span| !matches!(span.work, Work::Other)));
    let traces = traces.into_iter().map(|(id, (place, spans))| {
        let cells = cells(id, spans);
        Ok(Row { place, cells })
    });
    Box::new(faults.into_iter().chain(traces))
}

fn each_span(value: &Value, visit: &mut impl FnMut(&Value)) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| each_span(item, visit)),
        Value::Object(fields) if fields.contains_key("traceId") => visit(value),
        Value::Object(fields) => fields.values().for_each(|field| each_span(field, visit)),
        _ => {}
    }
}

fn span(value: &Value) -> Span {
    let all = Attributes::of(&value["attributes"]);
    let kinds = [
        "openinference.span.kind",
        "gen_ai.operation.name",
        "llm.request.type",
    ];
    let kind = all.text(&kinds).unwrap_or_default();
    let name = || text_of(&value["name"]);
    let status = &value["status"];
    let failed = status["code"] == 2
        || status["code"] == "STATUS_CODE_ERROR"
        || !all.get(&["error.type"]).is_null();
    let error = || text_of(&status["message"]).or_else(|| all.text(&["error.type"]));
    let call = |arguments, result: Option<String>, retrieves| ToolCall {
        tool: (all.text(&["tool.name", "gen_ai.tool.name"]).or_else(name))
            .unwrap_or_else(|| kind.to_lowercase()),
        arguments,
        result: if failed {
            error().or(result).or(Some(String::new()))
        } else {
            result
        },
        failed,
        retrieves,
    };
    let documents = |keys: &[&str]| {
        let document = |d: &Value| json!({"id": d["id"], "text": first(d, &["content", "text"])});
        Vec::from_iter(all.list(keys).iter().map(document))
    };
    let work = match kind.as_str() {
        "LLM" | "chat" | "text_completion" | "generate_content" | "completion" => {
            let mut inputs = Vec::from_iter(all.list(&INPUTS).iter().map(Message::of));
            let system = parsed(all.get(&["gen_ai.system_instructions"]));
            if !system.is_null() {
                inputs.insert(
                    0,
                    Message::of(&json!({"role": "system", "content": system})),
                );
            }
            Work::Model {
                inputs,
                reply: (all.list(&OUTPUTS).first().map(Message::of)).unwrap_or_default(),
                tools: message::tools(&all.list(&TOOLS).into()),
            }
        }
        "TOOL" | "execute_tool" => {
            let arguments = match parsed(all.get(&["gen_ai.tool.call.arguments", "input.value"])) {
                Value::Object(fields) => Value::Object(fields),
                Value::Null => Value::Null,
                other => json!({"input": other}),
            };
            let result = all.text(&["gen_ai.tool.call.result", "output.value"]);
            Work::Tool(call(arguments, result, false))
        }
        "RETRIEVER" | "retrieval" => {
            let query = all.text(&["input.value", "gen_ai.retrieval.query.text"]);
            let found = documents(&["retrieval.documents", "gen_ai.retrieval.documents"]);
            let texts = Vec::from_iter(found.iter().filter_map(|one| text_of(&one["text"])));
            let result = (found.is_empty() || !texts.is_empty()).then(|| texts.join("\n\n"));
            Work::Search(call(json!({"query": query}), result, true), query, found)
        }
        "RERANKER" => Work::Rerank(documents(&["reranker.output_documents"])),
        _ => Work::Other,
    };
    let is_agent = matches!(&*kind, "AGENT" | "invoke_agent");
    let end = cell::label(value["endTimeUnixNano"].clone()).and_then(|end| end.parse().ok());
    let parent = text_of(&value["parentSpanId"]);
    let plain = |key| {
        all.text(&[key])
            .filter(|text| !text.starts_with(['{', '[']))
    };
    let is_outermost = parent.as_deref().is_none_or(str::is_empty) && matches!(work, Work::Other);
    let exchange = is_outermost.then(|| plain("input.value").zip(plain("output.value")));
    Span {
        id: text_of(&value["spanId"]),
        parent,
        exchange: exchange.flatten(),
        end: end.unwrap_or(0),
        agent: (all.text(&["agent.name", "gen_ai.agent.name"])).or(name().filter(|_| is_agent)),
        work,
    }
}

fn cells(id: String, mut spans: Vec<Span>) -> Map<String, Value> {
    spans.sort_by_key(|span| span.end);
    let mut from_root = None;
    // Where the model's calls were not traced, the root span still has the question and the answer.
    if !spans.iter().any(|s| matches!(s.work, Work::Model { .. }))
        && let Some(root) = spans.iter_mut().rfind(|span| span.exchange.is_some())
        && let Some((asked, answered)) = root.exchange.take()
    {
        root.work = Work::Model {
            inputs: vec![Message::of(&json!({"role": "user", "content": asked}))],
            reply: Message::of(&json!({"role": "assistant", "content": answered})),
            tools: Vec::new(),
        };
        from_root = Some(asked);
    }
    let (mut query, mut asked, mut is_agent) = (None, None, false);
    let (mut retrieved, mut reranked) = (None::<Vec<Value>>, None);
    for span in &spans {
        match &span.work {
            Work::Model { inputs, reply, .. } => {
                let last = inputs.iter().rfind(|m| m.is_user() && !m.text.is_empty());
                asked = asked.or(last.map(|message| message.text.clone()));
                is_agent |= !reply.calls.is_empty();
            }
            Work::Search(_, text, found) => {
                query = query.or(text.clone());
                retrieved.get_or_insert_default().extend_from_slice(found);
            }
            Work::Rerank(found) => reranked = Some(found.clone()),
            Work::Tool(_) => is_agent = true,
            Work::Other => {}
        }
    }
    // A pipeline's user message is a filled template, and an agent's query is its own.
    let question = if is_agent {
        asked.or(query)
    } else {
        from_root.or(query).or(asked)
    };
    let trace = trace(&spans, question.as_deref());
    let mut contexts = reranked.or(retrieved);
    let calls = trace.events.iter().filter_map(|event| event.act.call());
    let results = calls
        .filter(|call| !call.retrieves)
        .filter_map(|call| call.result.as_ref());
    for (number, text) in (1..).zip(results) {
        let passage = json!({"id": format!("tool-{number}"), "text": text});
        contexts.get_or_insert_default().push(passage);
    }
    let cells = [
        ("id", json!(id)),
        ("question", json!(question)),
        ("contexts", json!(contexts)),
        ("answer", json!(trace.answer())),
    ];
    let mut cells = Map::from_iter(cells.map(|(name, value)| (name.to_owned(), value)));
    super::put(&mut cells, &trace);
    cells
}

/// The question is step 0, and the spans that did something follow in the order of their ends.
fn trace(spans: &[Span], question: Option<&str>) -> Trace {
    let by_id: HashMap<_, _> = spans
        .iter()
        .filter_map(|s| Some((s.id.as_ref()?, s)))
        .collect();
    let mut trace = Trace::default();
    trace.events.extend(question.map(|question| Event {
        step: 0,
        span_id: None,
        agent: "user".to_owned(),
        act: Act::Ask(question.to_owned()),
    }));
    // The calls that a model asked for and that no result has answered, by id and event.
    let mut waiting = Vec::<(Option<String>, usize)>::new();
    for span in spans {
        let mut acts = Vec::new();
        match &span.work {
            Work::Model {
                inputs,
                reply,
                tools,
            } => {
                for outcome in inputs.iter().flat_map(|message| &message.results) {
                    let at = waiting
                        .iter()
                        .position(|(id, _)| id.is_some() && *id == outcome.id);
                    if let Some(call) = waited(&mut trace, &mut waiting, at) {
                        (call.result, call.failed) = (Some(outcome.text.clone()), outcome.failed);
                    }
                }
                let system = inputs.iter().find(|message| message.is_system());
                trace.instructions = trace.instructions.or(system.map(|m| m.text.clone()));
                for tool in tools {
                    if trace.tools.iter().all(|known| known.name != tool.name) {
                        trace.tools.push(tool.clone());
                    }
                }
                if !reply.text.trim().is_empty() {
                    acts.push(Act::Say(reply.text.clone()));
                }
                for (id, call) in &reply.calls {
                    waiting.push((id.clone(), trace.events.len() + acts.len()));
                    acts.push(Act::Call(call.clone()));
                }
            }
            // A call belongs to the step that asked for it. Its own span only brings the result.
            Work::Tool(done) => {
                let asked = |at: usize| trace.events[at].act.call().filter(|c| c.tool == done.tool);
                let is_same = |at| asked(at).is_some_and(|call| call.arguments == done.arguments);
                let at = (waiting.iter().position(|(_, at)| is_same(*at)))
                    .or_else(|| waiting.iter().position(|(_, at)| asked(*at).is_some()));
                let is_recorded = done.result.is_some();
                match waited(&mut trace, &mut waiting, at.filter(|_| is_recorded)) {
                    Some(call) => (call.result, call.failed) = (done.result.clone(), done.failed),
                    None if at.is_none() => acts.push(Act::Call(done.clone())),
                    None => {}
                }
            }
            Work::Search(call, ..) => acts.push(Act::Call(call.clone())),
            Work::Rerank(_) | Work::Other => {}
        }
        // Parents may form a circle.
        let line = std::iter::successors(Some(span), |s| by_id.get(s.parent.as_ref()?).copied());
        let agent = line
            .take(spans.len())
            .find_map(|span| span.agent.as_deref());
        let step = trace.events.last().map_or(1, |last| last.step + 1);
        trace.events.extend(acts.into_iter().map(|act| Event {
            step,
            span_id: span.id.clone(),
            agent: agent.unwrap_or("assistant").to_owned(),
            act,
        }));
    }
    trace
}

fn waited<'a>(
    trace: &'a mut Trace,
    waiting: &mut Vec<(Option<String>, usize)>,
    at: Option<usize>,
) -> Option<&'a mut ToolCall> {
    match &mut trace.events[waiting.remove(at?).1].act {
        Act::Call(call) => Some(call),
        _ => None,
    }
}
