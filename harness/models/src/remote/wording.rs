//! Which of a chat's settings an endpoint takes, as learnt from what it refuses.

use serde_json::Value;

use super::openai::Complaint;
use super::presets::{Provider, Quirk};
use crate::{Chat, Message, Role};

pub(crate) const OLD_LIMIT: &str = "max_tokens";
pub(crate) const NEW_LIMIT: &str = "max_completion_tokens";
pub(super) const THINKING_SWITCH: &str = "enable_thinking";

const FOLLOW_SCHEMA: &str = include_str!("../../prompts/follow_schema.txt");
const JSON_WORDS: &[&str] = &[
    "response_format",
    "response format",
    "json_schema",
    "json_object",
    "json mode",
    "output_config",
    "output format",
    "structured output",
];

/// From the loosest to the strictest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum JsonMode {
    /// The prompt holds the schema.
    Prompt,
    /// The prompt holds the schema, and the server promises JSON of some shape.
    Object,
    /// The server enforces the schema.
    Schema,
}

/// It only ever gives things up, so rewording a request comes to an end.
#[derive(Clone, Debug)]
pub(crate) struct Wording {
    pub limit_name: &'static str,
    limit_renamed: bool,
    pub json: JsonMode,
    dropped: Vec<&'static str>,
    routed: bool,
}

impl Wording {
    /// `official` is false for a server that only speaks the provider's protocol.
    pub fn new(provider: &Provider, official: bool) -> Self {
        // Some compatible servers ignore the new name without a word; those that want it say so.
        let compatible = provider.name == "openai" && !official;
        Self {
            limit_name: if compatible {
                OLD_LIMIT
            } else {
                provider.limit_name
            },
            limit_renamed: false,
            json: provider.json,
            dropped: provider.lacks.to_vec(),
            routed: provider.quirk == Some(Quirk::Routes),
        }
    }

    pub fn sends(&self, setting: &str) -> bool {
        !self.dropped.contains(&setting)
    }

    pub fn is_routed(&self) -> bool {
        self.routed
    }

    /// The chat's messages, with its schema added where the server does not enforce one.
    pub fn messages(&self, chat: &Chat) -> Vec<Message> {
        let mut messages = chat.messages.clone();
        if let Some(format) = chat.json.as_ref().filter(|_| self.json < JsonMode::Schema)
            && let Some(last) = messages.iter_mut().rfind(|m| m.role == Role::User)
        {
            last.content += &format!("\n\n{FOLLOW_SCHEMA}{}", format.schema);
        }
        messages
    }

    /// Gives up the one thing in `sent` that the complaint is about, if there is one.
    pub fn learn(&mut self, sent: &Value, complaint: &Complaint) {
        let was_sent = |name: &&str| sent.get(name).is_some();
        let looser_json = match sent["response_format"]["type"].as_str() {
            Some("json_schema") => Some(JsonMode::Object),
            Some(_) => Some(JsonMode::Prompt),
            None => sent["output_config"]
                .get("format")
                .map(|_| JsonMode::Prompt),
        };
        let refused = |name: &&str| complaint.refuses_parameter(name);
        let mut optional = ["seed", "logprobs", "temperature"]
            .into_iter()
            .filter(was_sent);

        if self.routed && complaint.finds_no_route() {
            // It does not say which setting is the obstacle, so the least missed goes first.
            match (optional.next(), looser_json) {
                (Some("temperature") | None, Some(mode)) => self.json = self.json.min(mode),
                (Some(name), _) => self.give_up(name),
                (None, None) => {}
            }
        } else if let Some(name) = optional.find(refused) {
            self.give_up(name);
        } else if complaint.wants_thinking_off() && !was_sent(&THINKING_SWITCH) {
            self.give_up("thinking");
        } else if let Some(mode) = looser_json.filter(|_| JSON_WORDS.iter().any(refused)) {
            self.json = self.json.min(mode);
        } else if !self.limit_renamed && was_sent(&self.limit_name) && refused(&self.limit_name) {
            self.limit_renamed = true;
            self.limit_name = if self.limit_name == OLD_LIMIT {
                NEW_LIMIT
            } else {
                OLD_LIMIT
            };
        }
    }

    fn give_up(&mut self, setting: &'static str) {
        if self.sends(setting) {
            self.dropped.push(setting);
        }
    }
}

/// The settings of `chat` that `sent` does not carry as they were asked for.
pub(crate) fn unapplied(chat: &Chat, sent: &Value) -> Vec<String> {
    let settings = [
        (
            "temperature",
            sent["temperature"].as_f64() != Some(chat.temperature),
        ),
        (
            "seed",
            chat.seed.is_some() && sent["seed"].as_u64() != chat.seed,
        ),
        (
            "logprobs",
            chat.logprobs.is_some() && sent["logprobs"] != true,
        ),
    ];
    let missed = settings.into_iter().filter(|(_, missed)| *missed);
    missed.map(|(name, _)| name.to_owned()).collect()
}

/// Lays `extra` over `body`. Maps are merged, and null removes a field.
pub(crate) fn overlay(body: &mut Value, extra: &Value) {
    match (body, extra) {
        (Value::Object(fields), Value::Object(extra)) => {
            for (name, value) in extra {
                if value.is_null() {
                    fields.shift_remove(name);
                } else {
                    overlay(fields.entry(name).or_insert(Value::Null), value);
                }
            }
        }
        (body, extra) => *body = extra.clone(),
    }
}
