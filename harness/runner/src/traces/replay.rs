//! A language model in the agent's place. Its calls are looked up in the record, and never run.

use ragtrial_core::hash::trial_seed;
use ragtrial_core::manifest::GeneratorFacts;
use ragtrial_core::{Act, Event, Result, Tool, ToolCall, Trace, Trial};
use ragtrial_models::Variable::{Flag, Text};
use ragtrial_models::{BuiltIn, CallError, Caller, Chat, Message, Model, Prompt, Prompts, Task};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::material;

pub const PROMPT: BuiltIn = BuiltIn {
    name: "trace_replay",
    purpose: "a language model that replays a trace",
    text: include_str!("../../prompts/trace_replay.txt"),
    required: &[("material", Text)],
    optional: &[("may_call", Flag)],
};

const REPLY_TOKENS: u32 = 800;
/// How many more calls than the agent made the model may make, before it has to answer.
const SPARE_CALLS: usize = 3;

pub struct Replayer {
    name: String,
    model: Model,
    prompt: Prompt,
}

#[derive(Deserialize)]
struct Move {
    action: String,
    #[serde(default)]
    tool: String,
    #[serde(default)]
    arguments: Value,
    #[serde(default)]
    answer: String,
}

/// The trace up to the user's last words, without its labels.
pub fn opening(recorded: &Trace) -> Trace {
    let asked = (recorded.events.iter()).rposition(|event| matches!(event.act, Act::Ask(_)));
    let mut tools = recorded.tools.clone();
    // Where the record lists none, a tool is known by its name and its arguments' names.
    for call in recorded.events.iter().filter_map(|event| event.act.call()) {
        if (recorded.tools.is_empty() || call.retrieves)
            && tools.iter().all(|tool| tool.name != call.tool)
        {
            let names = call.arguments.as_object().into_iter().flat_map(Map::keys);
            let properties = Map::from_iter(names.map(|name| (name.clone(), json!({}))));
            tools.push(Tool {
                name: call.tool.clone(),
                description: None,
                parameters: json!({"type": "object", "properties": properties}),
            });
        }
    }
    Trace {
        instructions: recorded.instructions.clone(),
        tools,
        events: recorded.events[..asked.map_or(0, |at| at + 1)].to_vec(),
        ..Trace::default()
    }
}

impl Replayer {
    pub fn new(name: &str, model: Model, prompts: &Prompts) -> Result<Self> {
        model.check_task(Task::Generate)?;
        let (name, prompt) = (name.to_owned(), prompts.get(&PROMPT)?);
        Ok(Self {
            name,
            model,
            prompt,
        })
    }

    pub fn facts(&self) -> GeneratorFacts {
        GeneratorFacts {
            name: self.name.clone(),
            model: Some(self.model.info().facts.clone()),
            temperature: Some(0.0),
            prompt: Some(self.prompt.facts()),
            citations_attached: false,
        }
    }

    /// Goes on from `trace`, the opening of `recorded`, until the model answers.
    pub async fn replay(
        &self,
        trial: &Trial,
        recorded: &Trace,
        trace: &mut Trace,
        seed: u64,
        caller: &Caller,
    ) -> Result<(), CallError> {
        let (start, seed) = (
            trace.events.len(),
            trial_seed(seed, trial.run, &trial.example.id),
        );
        let made = recorded.events[start..]
            .iter()
            .filter_map(|event| event.act.call());
        let most = if trace.tools.is_empty() {
            0
        } else {
            made.count() + SPARE_CALLS
        };
        loop {
            let may_call = trace.events.len() - start < most;
            let mut act = self
                .next(&trial.example.question, trace, may_call, seed, caller)
                .await?;
            if let Act::Call(call) = &mut act {
                let again = same_calls(&trace.events[start..], call).len();
                let [before, own] = [&recorded.events[..start], &recorded.events[start..]]
                    .map(|events| same_calls(events, call));
                if let Some(found) = own.get(again).or(own.last()).or(before.last()) {
                    *call = (*found).clone();
                }
            }
            let is_last = act.call().is_none();
            trace.events.push(Event {
                step: trace.events.last().map_or(0, |last| last.step + 1),
                span_id: None,
                agent: self.name.clone(),
                act,
            });
            if is_last {
                return Ok(());
            }
        }
    }

    async fn next(
        &self,
        question: &str,
        trace: &Trace,
        may_call: bool,
        seed: u64,
        caller: &Caller,
    ) -> Result<Act, CallError> {
        let shown = json!({
            "instructions": trace.instructions,
            "tools": trace.tools,
            "question": question,
            "steps": material::steps(&trace.events),
        });
        let prompt = self
            .prompt
            .render(json!({"material": shown.to_string(), "may_call": may_call}))?;
        let actions = &["call", "answer"][usize::from(!may_call)..];
        let properties = json!({
            "action": {"type": "string", "enum": actions},
            "tool": {"type": "string"},
            "arguments": {"type": "string"},
            "answer": {"type": "string"},
        });
        let chat = Chat {
            messages: vec![Message::user(prompt)],
            max_tokens: REPLY_TOKENS,
            seed: Some(seed),
            json: material::format("step", properties),
            ..Chat::default()
        };
        let read = |completion: &_| act(material::reply(completion)?, may_call);
        self.model.chat_until(chat, caller, read).await
    }
}

fn act(chosen: Move, may_call: bool) -> Result<Act, String> {
    match chosen.action.as_str() {
        "answer" => Ok(Act::Say(chosen.answer)),
        "call" if may_call => Ok(Act::Call(ToolCall {
            tool: chosen.tool,
            arguments: match chosen.arguments {
                none if none.is_null() || none == "" => json!({}),
                Value::String(text) => serde_json::from_str(&text).unwrap_or(Value::String(text)),
                given => given,
            },
            result: None,
            failed: false,
            retrieves: false,
        })),
        _ => Err("the reply is no answer, and no call that may be made".to_owned()),
    }
}

/// The answered calls of the same tool with the same arguments, in any order of their names.
fn same_calls<'a>(events: &'a [Event], call: &ToolCall) -> Vec<&'a ToolCall> {
    let calls = events.iter().filter_map(|event| event.act.call());
    let is_same = |other: &&ToolCall| other.tool == call.tool && other.arguments == call.arguments;
    calls
        .filter(is_same)
        .filter(|call| call.result.is_some())
        .collect()
}
