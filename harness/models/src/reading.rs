//! Finds the answer in what a model wrote around it.

use std::ops::Range;

use serde::de::{DeserializeOwned, IgnoredAny};

const THINK_OPEN: &str = "<think>";
pub(crate) const THINK_CLOSE: &str = "</think>";
/// How many brackets and blanks may come before a value's first key.
const LONGEST_OPENING: usize = 256;

/// Reads a reply as JSON. If it is not JSON as it stands, reasoning is set aside and the value is
/// looked for in a code fence, then in the prose; of several that fit, the last one counts.
/// A part of a cut-off or malformed value is never taken for the whole.
pub fn json_in<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    if let Ok(value) = serde_json::from_str(text) {
        return Ok(value);
    }
    let answer = without_reasoning(text).trim();
    if answer.is_empty() {
        return Err("the reply holds no answer".to_owned());
    }
    if let Ok(value) = serde_json::from_str(answer) {
        return Ok(value);
    }
    let mut candidates = bracketed(answer);
    candidates.reverse();
    candidates.sort_by_key(|span| {
        let before = answer[..span.start].trim_end();
        let fenced = before
            .trim_end_matches(char::is_alphabetic)
            .ends_with("```");
        // A list in prose is more often a citation mark than the answer.
        (!fenced, !opens_json(&answer[span.clone()]))
    });
    let mut complaint = None;
    for span in candidates {
        let candidate = &answer[span];
        match serde_json::from_str(candidate) {
            Ok(value) => return Ok(value),
            Err(error) if error.is_eof() => return Err("the JSON is cut off".to_owned()),
            Err(error) => complaint.get_or_insert(error),
        };
    }
    Err(match complaint {
        Some(error) if error.is_data() => format!("the JSON has the wrong shape: {error}"),
        Some(error) => format!("the JSON is malformed: {error}"),
        None => "the reply holds no JSON".to_owned(),
    })
}

/// What follows the reasoning. Some chat templates emit only the closing tag, and reasoning that
/// is never closed leaves no answer. A tag inside a JSON string is text.
pub(crate) fn without_reasoning(text: &str) -> &str {
    let mut answer = text;
    if text.contains(THINK_CLOSE) && serde_json::from_str::<IgnoredAny>(text).is_err() {
        let mut at = 0;
        while let Some(offset) = text[at..].find(['{', '[', '<']) {
            at += offset;
            if let Some(rest) = text[at..].strip_prefix(THINK_CLOSE) {
                answer = rest.trim_start();
            }
            let is_reasoning = answer.trim_start().starts_with(THINK_OPEN);
            if !is_reasoning && opens_json(&text[at..]) && is_cut_off(&text[at..]) {
                break;
            }
            at += json_length(&text[at..]).unwrap_or(1);
        }
    }
    if answer.trim_start().starts_with(THINK_OPEN) {
        ""
    } else {
        answer
    }
}

/// The outermost objects and lists of a text, broken ones included.
fn bracketed(text: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    let mut at = 0;
    while let Some(offset) = text[at..].find(['{', '[']) {
        let start = at + offset;
        let rest = &text[start..];
        let length = json_length(rest).or_else(|| opens_json(rest).then(|| broken_length(rest)));
        spans.extend(length.map(|length| start..start + length));
        at = start + length.unwrap_or(1);
    }
    spans
}

/// The length of the valid JSON value that `text` starts with. `Value` limits the depth, which
/// keeps a reply of endless opening brackets from being read again from each of them.
fn json_length(text: &str) -> Option<usize> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<serde_json::Value>();
    values.next()?.ok().map(|_| values.byte_offset())
}

fn is_cut_off(text: &str) -> bool {
    serde_json::from_str::<IgnoredAny>(text).is_err_and(|error| error.is_eof())
}

/// Tells `{"` and `[{"` from the brackets of prose.
fn opens_json(text: &str) -> bool {
    let mut start = text.bytes().take(LONGEST_OPENING);
    start.find(|byte| !b"{[ \n\r\t".contains(byte)) == Some(b'"')
}

/// The distance to the bracket that closes the first one, or else to the end.
fn broken_length(text: &str) -> usize {
    let (mut depth, mut quoted, mut escaped) = (0, false, false);
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = quoted,
            b'"' => quoted = !quoted,
            _ if quoted => {}
            b'{' | b'[' => depth += 1,
            b'}' | b']' if depth == 1 => return at + 1,
            b'}' | b']' => depth -= 1,
            _ => {}
        }
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn json_is_found_after_endless_opening_brackets() {
        let reply = "[".repeat(20_000) + r#" so: {"a": 1}"#;
        assert_eq!(json_in::<Value>(&reply), Ok(json!({"a": 1})));
    }

    #[test]
    fn json_is_found_in_a_fence_after_reasoning_and_in_prose() {
        for text in [
            r#"{"n": 1}"#,
            "```json\n{\"n\": 1}\n```\nNot {\"n\": 2}.",
            "<think>Is it ```json\n{\"n\": 2}\n``` or {\"n\": </think>\n{\"n\": 1}",
            r#"maybe {"n": 2}</think>{"n": 1}"#,
            r#"By [1], {roughly}, 结论：{"n": 1}。See [2]."#,
        ] {
            assert_eq!(json_in(text), Ok(json!({"n": 1})), "{text}");
        }
    }

    #[test]
    fn a_tag_or_a_fence_inside_a_json_string_survives() {
        let value = json!({"quote": "<think>a</think> ``` b"});
        for (before, after) in [("", ""), ("<think>hm</think>", ""), ("So:\n```\n", "\n```")] {
            assert_eq!(
                json_in(&format!("{before}{value}{after}")),
                Ok(value.clone())
            );
        }
    }

    #[test]
    fn a_part_of_a_broken_value_is_not_taken_for_the_whole() {
        for (text, cause) in [
            (r#"{"all": [{"n": 1}, {"n"#, "the JSON is cut off"),
            (
                r#"Draft: {"n": 2}. Final: [{"n": 1}, {"n"#,
                "the JSON is cut off",
            ),
            (r#"{"quote": "</think> {} a"#, "the JSON is cut off"),
            (r#"{"a": oops, "b": {"n": 1}}"#, "the JSON is malformed"),
            (r#"<think>perhaps {"n": 1}"#, "the reply holds no answer"),
            ("Yes.", "the reply holds no JSON"),
        ] {
            let error = json_in::<Value>(text).unwrap_err();
            assert!(error.starts_with(cause), "{text}: {error}");
        }
        assert!(
            json_in::<Vec<u8>>(r#"{"n": [1]}"#)
                .unwrap_err()
                .contains("wrong shape")
        );
    }
}
