//! How a call differs from the logged call that is most like it.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use ragtrial_core::Result;
use serde_json::{Value, json};

use crate::call::Call;
use crate::log::{Asked, CallLog};

const MOST_DIFFERENCES: usize = 4;
/// Characters shown before and after the place where two lines part.
const BEFORE: usize = 30;
const AFTER: usize = 70;

/// The end of a sentence that says that `call` is not in `log`.
pub(super) fn from_nearest(call: &Call, log: &CallLog) -> Result<String> {
    let wanted = Asked {
        model: call.model.clone(),
        run: call.run,
        attempt: call.attempt,
        request_json: call.request_json.clone(),
    };
    let wanted_words = words(&wanted.request_json);
    let mut nearest: Option<(usize, Asked)> = None;
    log.each_call(|logged| {
        let unshared = wanted_words
            .symmetric_difference(&words(&logged.request_json))
            .count();
        let distance = unshared
            + usize::from(logged.model != wanted.model)
            + usize::from(logged.run != wanted.run)
            + usize::from(logged.attempt != wanted.attempt);
        if nearest.as_ref().is_none_or(|(least, _)| distance < *least) {
            nearest = Some((distance, logged));
        }
    })?;
    Ok(match nearest {
        Some((_, logged)) => format!(
            "; the nearest logged call differs in{}",
            list(&logged, &wanted)
        ),
        None => ", which holds no reply".to_owned(),
    })
}

fn words(text: &str) -> HashSet<&str> {
    text.split(|c: char| !c.is_alphanumeric()).collect()
}

fn list(logged: &Asked, wanted: &Asked) -> String {
    let (logged, wanted) = (fields(logged), fields(wanted));
    let names: BTreeSet<_> = logged.keys().chain(wanted.keys()).collect();
    let differing: Vec<_> = names
        .into_iter()
        .filter(|n| logged.get(n) != wanted.get(n))
        .collect();
    let mut text = String::new();
    for field in differing.iter().take(MOST_DIFFERENCES) {
        text += &describe(&field.1, logged.get(field), wanted.get(field));
    }
    if differing.len() > MOST_DIFFERENCES {
        text += &format!("\n  and {} more", differing.len() - MOST_DIFFERENCES);
    }
    text
}

/// Each value of a call by its depth and name, so that causes sort before their consequences.
type Fields = BTreeMap<(usize, String), Value>;

fn fields(call: &Asked) -> Fields {
    let mut fields = Fields::new();
    let facts = [
        ("model", json!(call.model.name)),
        ("endpoint", json!(call.model.endpoint)),
        (
            "the hash of the model's files or the system's settings",
            json!(call.model.sha256),
        ),
        ("run", json!(call.run)),
        ("attempt", json!(call.attempt)),
    ];
    fields.extend(facts.map(|(name, value)| ((0, name.to_owned()), value)));
    let request: BTreeMap<String, Value> =
        serde_json::from_str(&call.request_json).unwrap_or_default();
    for (kind, value) in request {
        flatten(value, 0, kind, &mut fields);
    }
    fields
}

fn flatten(value: Value, depth: usize, name: String, fields: &mut Fields) {
    match value {
        Value::Object(members) => members.into_iter().for_each(|(key, member)| {
            flatten(member, depth + 1, format!("{name}.{key}"), fields);
        }),
        Value::Array(items) => items.into_iter().enumerate().for_each(|(index, item)| {
            flatten(item, depth + 1, format!("{name}[{index}]"), fields);
        }),
        leaf => drop(fields.insert((depth, name), leaf)),
    }
}

fn describe(name: &str, logged: Option<&Value>, wanted: Option<&Value>) -> String {
    let text = |value: Option<&Value>| match value {
        Some(Value::String(text)) => text.clone(),
        None | Some(Value::Null) => "(none)".to_owned(),
        Some(other) => other.to_string(),
    };
    let (logged, wanted) = (text(logged), text(wanted));
    let pairs = logged.chars().zip(wanted.chars());
    let shared: usize = pairs
        .take_while(|(a, b)| a == b)
        .map(|(a, _)| a.len_utf8())
        .sum();
    let line = match logged.contains('\n') || wanted.contains('\n') {
        true => format!(", line {}", logged[..shared].split('\n').count()),
        false => String::new(),
    };
    let (logged, wanted) = (around(&logged, shared), around(&wanted, shared));
    format!("\n  {name}{line}\n    logged: {logged}\n    now:    {wanted}")
}

/// The part of a line around the byte `at`.
fn around(text: &str, at: usize) -> String {
    let before = text[..at].rsplit('\n').next().unwrap_or_default();
    let after = text[at..].split('\n').next().unwrap_or_default();
    let skipped = before.chars().count().saturating_sub(BEFORE);
    let shown: String = before
        .chars()
        .skip(skipped)
        .chain(after.chars().take(AFTER))
        .collect();
    let cut = |is_cut| if is_cut { "…" } else { "" };
    format!(
        "{}{shown}{}",
        cut(skipped > 0),
        cut(after.chars().count() > AFTER)
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_line_is_shown_where_it_changes() {
        let prompt = |year| json!(format!("问题\n{}于{year}年通车\n完", "桥".repeat(99)));
        let start = "桥".repeat(26);
        assert_eq!(
            describe("prompt", Some(&prompt(1987)), Some(&prompt(1988))),
            format!(
                "\n  prompt, line 2\n    logged: …{start}于1987年通车\n    now:    …{start}于1988年通车"
            )
        );
    }
}
