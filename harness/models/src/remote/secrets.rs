//! Keeps keys out of messages and the log, even when a server echoes them.

use serde_json::Value;

pub(super) const MASK: &str = "[redacted]";
/// Shorter keys tend to be placeholders such as `EMPTY`, which an answer may hold by chance.
const UNMISTAKABLE_LENGTH: usize = 12;

pub(crate) struct Secrets(Vec<String>);

impl Secrets {
    pub fn new(mut secrets: Vec<String>) -> Self {
        secrets.retain(|secret| !secret.is_empty());
        // Longest first, in case one holds another.
        secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        Self(secrets)
    }

    pub fn scrub_reply(&self, mut text: String) -> String {
        for secret in &self.0 {
            if secret.len() >= UNMISTAKABLE_LENGTH && text.contains(secret) {
                text = text.replace(secret, MASK);
            }
        }
        // JSON may write any character of a key as an escape.
        if !self.0.is_empty()
            && (text.contains("\\/") || text.contains("\\u00"))
            && let Ok(decoded) = serde_json::from_str::<Value>(&text)
        {
            let mut scrubbed = decoded.clone();
            self.scrub_json(&mut scrubbed);
            if scrubbed != decoded {
                return scrubbed.to_string();
            }
        }
        text
    }

    /// Works on decoded strings, since JSON has several ways to write one.
    pub fn scrub_json(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = self.scrub_reply(std::mem::take(text)),
            Value::Array(items) => items.iter_mut().for_each(|item| self.scrub_json(item)),
            Value::Object(entries) => {
                for (key, mut inner) in std::mem::take(entries) {
                    self.scrub_json(&mut inner);
                    entries.insert(self.scrub_reply(key), inner);
                }
            }
            _ => {}
        }
    }

    pub fn scrub_message(&self, message: &str) -> String {
        let message = self.scrub_reply(message.to_owned());
        self.0
            .iter()
            .fold(message, |message, secret| mask_word(&message, secret))
    }
}

/// Whole words only, so that the key `x` leaves `context` alone.
fn mask_word(text: &str, word: &str) -> String {
    let in_word = |c: char| c.is_ascii_alphanumeric();
    let mut masked = String::new();
    let mut done = 0;
    for (start, _) in text.match_indices(word) {
        let end = start + word.len();
        if !text[..start].ends_with(in_word) && !text[end..].starts_with(in_word) {
            masked.extend([&text[done..start], MASK]);
            done = end;
        }
    }
    masked + &text[done..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_echoed_with_escapes_is_masked() {
        let secrets = Secrets::new(vec!["abcdef/ghijkl=".into()]);
        let echo = r#"{"error": "bad abcdef\/ghijkl\u003d"}"#;
        assert_eq!(
            secrets.scrub_reply(echo.into()),
            r#"{"error":"bad [redacted]"}"#
        );
    }

    #[test]
    fn a_placeholder_key_is_masked_in_messages_but_leaves_answers_alone() {
        let secrets = Secrets::new(vec!["x".into(), String::new()]);
        assert_eq!(
            secrets.scrub_message("context: bad key x."),
            "context: bad key [redacted]."
        );
        assert_eq!(secrets.scrub_reply("x = 1".into()), "x = 1");
    }
}
