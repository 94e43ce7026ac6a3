//! Names the arms, and writes them back as one resolved spec.

use ragtrial_core::{Error, Result};
use serde_json::{Map, Value};

use super::Arm;
use super::shape::Variant;

/// `default`, or the varied `key=value` pairs, sorted and joined by commas.
pub fn names(variants: &[Variant]) -> Vec<String> {
    let name = |variant: &Variant| {
        let varied =
            |choice: &&(String, String)| !variants.iter().all(|v| v.choices.contains(choice));
        let mut varied: Vec<_> = variant.choices.iter().filter(varied).collect();
        varied.sort();
        let pairs: Vec<_> = varied
            .iter()
            .map(|(key, value)| format!("{key}={value}"))
            .collect();
        if pairs.is_empty() {
            "default".to_owned()
        } else {
            pairs.join(",")
        }
    };
    variants.iter().map(name).collect()
}

/// A spec that makes the same arms from any folder.
pub fn resolved(document: &Value, arms: &[Arm]) -> Result<Value> {
    let specs = arms.iter().map(|arm| serde_json::to_value(&arm.spec));
    let specs: Vec<Value> = specs
        .collect::<Result<_, _>>()
        .map_err(|e| unwritable(e.to_string()))?;
    Ok(merge(document, specs.iter().collect()))
}

pub fn as_yaml(resolved: &Value) -> Result<String> {
    serde_yaml::to_string(resolved).map_err(|e| unwritable(e.to_string()))
}

fn unwritable(cause: String) -> Error {
    Error::input(format!("the spec cannot be stored: {cause}"))
}

/// Where the arms differ, the spec had a list: that key gets the list of their values.
fn merge(written: &Value, values: Vec<&Value>) -> Value {
    let mut distinct: Vec<&Value> = Vec::new();
    for value in values {
        if !distinct.contains(&value) {
            distinct.push(value);
        }
    }
    if let [only] = distinct[..] {
        return only.clone();
    }
    // In a list of detectors, it is a setting of one of them that differs.
    if let Some(items) = written.as_array()
        && distinct
            .iter()
            .all(|value| value.as_array().is_some_and(|a| a.len() == items.len()))
    {
        let item = |(at, item)| merge(item, distinct.iter().map(|value| &value[at]).collect());
        return items.iter().enumerate().map(item).collect();
    }
    // Names and short forms stay as written, since the arms are named after them.
    let is_name = |option: &Value| option.is_string() && !is_path_list(&distinct);
    if written
        .as_array()
        .is_some_and(|options| options.iter().all(is_name))
    {
        return written.clone();
    }
    if written.is_array() || !distinct.iter().all(|value| value.is_object()) {
        return distinct.into_iter().cloned().collect();
    }
    let mut merged = Map::new();
    for key in distinct
        .iter()
        .filter_map(|value| value.as_object())
        .flat_map(Map::keys)
    {
        let below = || {
            merge(
                &written[key],
                distinct.iter().map(|value| &value[key]).collect(),
            )
        };
        merged.entry(key).or_insert_with(below);
    }
    Value::Object(merged)
}

/// Whether these are paths, or datasets, which differ from how they were written.
fn is_path_list(values: &[&Value]) -> bool {
    let mut texts = values
        .iter()
        .filter_map(|value| value.as_str().or(value["path"].as_str()));
    texts.any(|text| {
        let path = std::path::Path::new(text);
        path.is_absolute() || ragtrial_store::is_address(path)
    })
}
