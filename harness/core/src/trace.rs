//! What an agent did to answer one question, and what was found wrong with it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Observed, Passage};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Trace {
    /// The system prompt.
    pub instructions: Option<String>,
    /// Empty where the trace does not say which tools were offered.
    pub tools: Vec<Tool>,
    pub events: Vec<Event>,
    /// The first wrong step and its agent, by the data's word.
    pub wrong_step: Option<u32>,
    pub wrong_agent: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tool {
    pub name: String,
    pub description: Option<String>,
    /// A JSON Schema, or null.
    pub parameters: Value,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// Its message's place in the file, from 0. A message's text and its calls share one.
    pub step: u32,
    pub span_id: Option<String>,
    pub agent: String,
    pub act: Act,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Act {
    /// The user's words.
    Ask(String),
    /// An agent's notes to itself.
    Think(String),
    /// To the user or to other agents.
    Say(String),
    Delegate {
        to: String,
        task: String,
    },
    /// What an agent that is itself a tool, such as a browser, saw.
    Observe(String),
    Call(ToolCall),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToolCall {
    pub tool: String,
    /// An object, or the text that should have been one.
    pub arguments: Value,
    /// `None` where the record has none.
    pub result: Option<String>,
    /// The record marks the result as an error.
    pub failed: bool,
    /// The record marks the tool as a retriever.
    pub retrieves: bool,
}

impl Act {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Ask(_) => "ask",
            Self::Think(_) => "think",
            Self::Say(_) => "say",
            Self::Delegate { .. } => "delegate",
            Self::Observe(_) => "observe",
            Self::Call(_) => "call",
        }
    }

    /// Its words; for a call, its arguments.
    pub fn text(&self) -> String {
        match self {
            Self::Ask(text) | Self::Think(text) | Self::Say(text) => text.clone(),
            Self::Observe(text) | Self::Delegate { task: text, .. } => text.clone(),
            Self::Call(call) => {
                (call.arguments.as_str()).map_or_else(|| call.arguments.to_string(), str::to_owned)
            }
        }
    }

    pub fn call(&self) -> Option<&ToolCall> {
        match self {
            Self::Call(call) => Some(call),
            _ => None,
        }
    }

    /// What it learnt from outside the agents.
    pub fn result(&self) -> Option<&str> {
        match self {
            Self::Observe(text) => Some(text),
            _ => self.call()?.result.as_deref(),
        }
    }
}

impl Trace {
    /// The last message, unless a call or the user's words follow it.
    pub fn answer(&self) -> Option<&str> {
        match &self.events.last()?.act {
            Act::Say(text) => Some(text),
            _ => None,
        }
    }

    /// The tools' results, as the passages that the answer rests on.
    pub fn passages(&self) -> Vec<Arc<Passage>> {
        let results = self.events.iter().filter_map(|event| event.act.result());
        let passage = |(id, text): (u32, &str)| Arc::new(Passage::new(id.to_string(), text));
        (1..).zip(results).map(passage).collect()
    }
}

/// The trace of one trial, and its faults in the order of their events.
#[derive(Clone, Debug, PartialEq)]
pub struct Trajectory {
    pub trace: Arc<Trace>,
    /// In a replay, the first event that the model made.
    pub replayed_from: Option<usize>,
    pub faults: Observed<Vec<TraceFault>>,
}

impl Trajectory {
    pub fn first_wrong(&self) -> Option<&TraceFault> {
        self.faults.done()?.iter().find(|fault| !fault.recovered)
    }

    /// Whether the event is a replay's call that the record could not answer.
    pub fn is_unrecorded(&self, event: usize) -> bool {
        let call = self.trace.events[event].act.call();
        self.replayed_from.is_some_and(|from| from <= event)
            && call.is_some_and(|call| call.result.is_none())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct TraceFault {
    /// An index into the trace's events.
    pub event: usize,
    /// The rule that found it, or `model`.
    pub rule: &'static str,
    pub kind: StepKind,
    pub family: Option<FaultFamily>,
    pub evidence: String,
    /// A later call made up for it, so it is no wrong step.
    pub recovered: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepKind {
    Routing,
    Query,
    Retrieval,
    ToolArguments,
    Reading,
    Plan,
    Generation,
}

impl StepKind {
    pub const ALL: [Self; 7] = [
        Self::Routing,
        Self::Query,
        Self::Retrieval,
        Self::ToolArguments,
        Self::Reading,
        Self::Plan,
        Self::Generation,
    ];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Routing => "routing",
            Self::Query => "query",
            Self::Retrieval => "retrieval",
            Self::ToolArguments => "tool_arguments",
            Self::Reading => "reading",
            Self::Plan => "plan",
            Self::Generation => "generation",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultFamily {
    ToolUse,
    StaleState,
    UnverifiedClaim,
}

impl FaultFamily {
    pub const ALL: [Self; 3] = [Self::ToolUse, Self::StaleState, Self::UnverifiedClaim];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::ToolUse => "tool_use",
            Self::StaleState => "stale_state",
            Self::UnverifiedClaim => "unverified_claim",
        }
    }
}
