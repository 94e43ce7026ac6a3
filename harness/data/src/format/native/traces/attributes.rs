//! A span's attributes, with the lists that were flattened into dotted keys put together again.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::{parsed, text_of};

/// OpenInference names an item's type after its index, as in `documents.0.document.id`.
const ITEM_TYPES: [&str; 5] = [
    "message",
    "message_content",
    "tool_call",
    "document",
    "tool",
];
const MOST_SEGMENTS: usize = 16;

pub(super) struct Attributes(Map<String, Value>);

impl Attributes {
    pub fn of(list: &Value) -> Self {
        Self(pairs(list))
    }

    /// The first of these keys that is there, or null.
    pub fn get(&self, keys: &[&str]) -> &Value {
        let found = keys.iter().find_map(|key| self.0.get(*key));
        found.unwrap_or(&Value::Null)
    }

    pub fn text(&self, keys: &[&str]) -> Option<String> {
        text_of(self.get(keys))
    }

    /// The first of these lists that is there, whether flattened, structured or written as JSON.
    pub fn list(&self, keys: &[&str]) -> Vec<Value> {
        let list = |key: &&str| {
            if let Some(Value::Array(items)) = self.0.get(*key).map(parsed) {
                return Some(items);
            }
            let inner = self.0.iter().filter_map(|(name, value)| {
                let path = name.strip_prefix(*key)?.strip_prefix('.')?;
                let path = path.splitn(MOST_SEGMENTS, '.');
                Some((
                    path.filter(|part| !ITEM_TYPES.contains(part)).collect(),
                    value,
                ))
            });
            match nested(inner.collect()) {
                Value::Array(items) => Some(items),
                _ => None,
            }
        };
        keys.iter().find_map(list).unwrap_or_default()
    }
}

fn nested(entries: Vec<(Vec<&str>, &Value)>) -> Value {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (path, value) in entries {
        let Some((name, rest)) = path.split_first() else {
            return value.clone();
        };
        let group = groups.entry((name.parse::<u64>().ok(), *name));
        group.or_default().push((rest.to_vec(), value));
    }
    let is_list = !groups.is_empty() && groups.keys().all(|(index, _)| index.is_some());
    let fields = (groups.into_iter()).map(|((_, name), inner)| (name.to_owned(), nested(inner)));
    match is_list {
        true => fields.map(|(_, item)| item).collect(),
        false => Value::Object(fields.collect()),
    }
}

fn pairs(list: &Value) -> Map<String, Value> {
    let pair = |pair: &Value| Some((pair["key"].as_str()?.to_owned(), plain(&pair["value"])));
    let all = list.as_array().into_iter().flatten();
    all.filter_map(pair).collect()
}

/// OTLP wraps each value in the name of its type.
fn plain(value: &Value) -> Value {
    let Some((kind, inner)) = value.as_object().and_then(|fields| fields.iter().next()) else {
        return Value::Null;
    };
    match kind.as_str() {
        "arrayValue" => (inner["values"].as_array().into_iter().flatten().map(plain)).collect(),
        "kvlistValue" => Value::Object(pairs(&inner["values"])),
        "intValue" => (inner.as_str().and_then(|text| text.parse::<i64>().ok()))
            .map_or_else(|| inner.clone(), Value::from),
        _ => inner.clone(),
    }
}
