//! A language model as the judge of steps.

use std::ops::Range;

use ragtrial_core::manifest::JudgeFacts;
use ragtrial_core::{Act, Example, FaultFamily, Result, StepKind, Trace, TraceFault};
use ragtrial_models::Variable::{Flag, Text};
use ragtrial_models::{BuiltIn, CallError, Caller, Chat, Message, Model, Prompt, Prompts, Task};
use serde::Deserialize;
use serde_json::{Value, json};

use super::material;

pub const PROMPT: BuiltIn = BuiltIn {
    name: "trace_steps",
    purpose: "a language model that judges a trace's steps",
    text: include_str!("../../prompts/trace_steps.txt"),
    required: &[("material", Text)],
    optional: &[("partial", Flag)],
};

const REPLY_TOKENS: u32 = 800;

pub struct Reader {
    model: Model,
    prompt: Prompt,
}

#[derive(Deserialize)]
struct Findings {
    mistakes: Vec<Mistake>,
}

#[derive(Deserialize)]
struct Mistake {
    evidence: String,
    step: Value,
    kind: String,
    #[serde(default)]
    family: String,
    #[serde(default)]
    recovered: bool,
}

impl Reader {
    pub fn new(model: Model, prompts: &Prompts) -> Result<Self> {
        model.check_task(Task::Generate)?;
        let prompt = prompts.get(&PROMPT)?;
        Ok(Self { model, prompt })
    }

    pub fn facts(&self, others: JudgeFacts) -> JudgeFacts {
        JudgeFacts {
            models: vec![self.model.info().facts.clone()],
            prompt: Some(self.prompt.facts()),
            ..others
        }
    }

    /// A window that is too long is halved. An event that is too long by itself fails the trace.
    pub async fn read(
        &self,
        example: &Example,
        trace: &Trace,
        caller: &Caller,
    ) -> Result<Vec<TraceFault>, CallError> {
        let (mut faults, mut windows) = (Vec::new(), Vec::new());
        windows.push(0..trace.events.len());
        while let Some(window) = windows.pop() {
            match self
                .read_window(example, trace, window.clone(), caller)
                .await
            {
                Err(CallError::TooLong(_)) if window.len() > 1 => {
                    let middle = window.start + window.len() / 2;
                    windows.extend([middle..window.end, window.start..middle]);
                }
                found => faults.extend(found?),
            }
        }
        Ok(faults)
    }

    async fn read_window(
        &self,
        example: &Example,
        trace: &Trace,
        window: Range<usize>,
        caller: &Caller,
    ) -> Result<Vec<TraceFault>, CallError> {
        let events = &trace.events[window.clone()];
        let own = window
            .clone()
            .filter(|&at| !matches!(trace.events[at].act, Act::Ask(_)));
        let own = Vec::from_iter(own.map(|at| (trace.events[at].step.to_string(), at)));
        if own.is_empty() {
            return Ok(Vec::new());
        }
        let shown = json!({
            "question": example.question,
            "correct_answers": example.references,
            "instructions": trace.instructions,
            "tools": trace.tools,
            "steps": material::steps(events),
        });
        let partial = events.len() < trace.events.len();
        let prompt = self
            .prompt
            .render(json!({"material": shown.to_string(), "partial": partial}))?;
        let mut steps = Vec::from_iter(own.iter().map(|(step, _)| step));
        steps.dedup();
        let families = Vec::from_iter(
            FaultFamily::ALL
                .map(FaultFamily::as_str)
                .into_iter()
                .chain(["other"]),
        );
        let mistake = material::object(json!({
            "evidence": {"type": "string"},
            "step": {"type": "string", "enum": steps},
            "kind": {"type": "string", "enum": StepKind::ALL.map(StepKind::as_str)},
            "family": {"type": "string", "enum": families},
            "recovered": {"type": "boolean"},
        }));
        let chat = Chat {
            messages: vec![Message::user(prompt)],
            max_tokens: REPLY_TOKENS,
            json: material::format(
                "mistakes",
                json!({"mistakes": {"type": "array", "items": mistake}}),
            ),
            ..Chat::default()
        };
        let read = |completion: &_| {
            let Findings { mistakes } = material::reply(completion)?;
            mistakes
                .into_iter()
                .map(|mistake| fault(mistake, &own))
                .collect()
        };
        self.model.chat_until(chat, caller, read).await
    }
}

/// `own` has the step and the index of each event that the model may blame.
fn fault(mistake: Mistake, own: &[(String, usize)]) -> Result<TraceFault, String> {
    let step = mistake.step.to_string();
    let event = own
        .iter()
        .rfind(|(known, _)| known == step.trim_matches('"'));
    let kind = StepKind::ALL
        .into_iter()
        .find(|kind| kind.as_str() == mistake.kind);
    let (Some(&(_, event)), Some(kind)) = (event, kind) else {
        return Err("the reply names a step or a kind that there is not".to_owned());
    };
    Ok(TraceFault {
        event,
        rule: "model",
        kind,
        family: (FaultFamily::ALL.into_iter()).find(|family| family.as_str() == mistake.family),
        evidence: mistake.evidence,
        recovered: mistake.recovered,
    })
}
