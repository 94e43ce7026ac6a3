//! `arms:` in a spec: arms by name, each the rest of the spec with some keys changed.

use ragtrial_core::Error;
use serde_json::{Map, Value};

use super::shape::Located;
use super::source::{self, KeyPath};

pub const KEY: &str = "arms";

/// These describe the whole experiment.
const SHARED: [&str; 7] = [
    "name", "language", "budget", "gates", "baseline", "max_drop", KEY,
];

/// A spec without `arms`. Its lists may still make several.
pub struct Named {
    /// `None` where the spec has no `arms`.
    pub name: Option<String>,
    pub document: Value,
    /// The keys that its entry changes.
    pub changed: Vec<KeyPath>,
}

pub fn split(mut document: Value) -> Located<Vec<Named>> {
    let entries = (document.as_object_mut()).and_then(|keys| keys.shift_remove(KEY));
    let wrong = |message: String, at: KeyPath| {
        let help =
            "write names and their changes: `arms: {plain: {}, wide: {retriever: {top_k: 9}}}`";
        Err((Error::input(message).with_help(help), at))
    };
    let entries = match entries {
        None | Some(Value::Null) => {
            return Ok(vec![Named {
                name: None,
                document,
                changed: Vec::new(),
            }]);
        }
        Some(Value::Object(entries)) => entries,
        Some(_) => return wrong("`arms` must be a map".to_owned(), KeyPath::of(KEY)),
    };
    let mut all = Vec::new();
    for (name, changes) in entries {
        let at = KeyPath::of(KEY).key(&name);
        let changes = match changes {
            Value::Object(changes) if !name.trim().is_empty() => changes,
            _ => {
                return wrong(
                    format!("the arm `{name}` needs a name and a map of keys"),
                    at,
                );
            }
        };
        if let Some(key) = changes.keys().find(|key| SHARED.contains(&key.as_str())) {
            let error = Error::input(format!("`{key}` is for the whole experiment, not one arm"));
            return Err((
                error.with_help("move it to the top of the spec"),
                at.key(key),
            ));
        }
        let mut named = Named {
            name: Some(name),
            document: document.clone(),
            changed: Vec::new(),
        };
        named.apply(&changes, &KeyPath::ROOT);
        source::move_columns(&mut named.document);
        all.push(named);
    }
    match all.is_empty() {
        true => wrong("`arms` is empty".to_owned(), KeyPath::of(KEY)),
        false => Ok(all),
    }
}

impl Named {
    /// As `--set` would, one innermost key at a time.
    fn apply(&mut self, changes: &Map<String, Value>, at: &KeyPath) {
        for (key, value) in changes {
            let at = at.key(key);
            match value {
                Value::Object(inner) if !inner.is_empty() => self.apply(inner, &at),
                _ => {
                    source::set(&mut self.document, &KeyPath::ROOT, &at.keys(), value);
                    self.changed.push(at);
                }
            }
        }
    }

    /// `varied` is what its lists would call the arm.
    pub fn arm_name(&self, varied: String, is_alone: bool) -> String {
        match &self.name {
            None => varied,
            Some(name) if is_alone => name.clone(),
            Some(name) => format!("{name},{varied}"),
        }
    }
}

/// One spec again: what all share at the top, and the rest under each name.
pub fn join(mut resolved: Vec<(Option<String>, Value)>) -> Value {
    if let [(None, only)] = &mut resolved[..] {
        return only.take();
    }
    let mut top = resolved[0].1.as_object().cloned().unwrap_or_default();
    top.retain(|key, value| resolved.iter().all(|(_, spec)| spec[key] == *value));
    let entries = resolved.into_iter().map(|(name, mut spec)| {
        if let Value::Object(keys) = &mut spec {
            keys.retain(|key, _| !top.contains_key(key));
        }
        (name.unwrap_or_default(), spec)
    });
    let entries = Value::Object(entries.collect());
    top.insert(KEY.to_owned(), entries);
    Value::Object(top)
}
