//! What the shards of one experiment must have in common.

use std::path::Path;

use ragtrial_core::manifest::{ArmFacts, Manifest};
use serde_json::{Value, json};

/// Keys that change no score, so that a shard may be run again with other values.
const FREE: [&str; 7] = [
    "budget",
    "concurrency",
    "max_failure_rate",
    "gates",
    "baseline",
    "max_drop",
    "language",
];
/// The same, of a model or a system.
const FREE_OF_CALLS: [&str; 6] = [
    "processes",
    "timeout",
    "retries",
    "requests_per_minute",
    "tokens_per_minute",
    "api_key_env",
];

/// Of a resolved spec.
pub fn without_free_keys(mut spec: Value) -> Value {
    remove(&mut spec, &FREE);
    for (key, value) in spec.as_object_mut().into_iter().flatten() {
        match (key.as_str(), value) {
            ("system", system) => remove(system, &FREE_OF_CALLS),
            ("models", Value::Object(all)) => {
                all.values_mut()
                    .for_each(|model| remove(model, &FREE_OF_CALLS));
            }
            ("arms", Value::Object(all)) => {
                all.values_mut()
                    .for_each(|arm| *arm = without_free_keys(arm.take()));
            }
            _ => {}
        }
    }
    spec
}

fn remove(map: &mut Value, keys: &[&str]) {
    match map {
        Value::Object(entries) => entries.retain(|key, _| !keys.contains(&key.as_str())),
        Value::Array(maps) => maps.iter_mut().for_each(|map| remove(map, keys)),
        _ => {}
    }
}

/// Without what follows from the replies that a shard got. Unless its system's replies were
/// `alike`, that includes the metrics and whatever scores them.
pub fn facts(manifest: &Manifest, alike: bool) -> Value {
    let fixed = |mut arm: ArmFacts| {
        arm.notes.clear();
        (arm.generator.iter_mut()).for_each(|generator| generator.temperature = None);
        (arm.system.iter_mut()).for_each(|system| system.most_passages = None);
        match alike {
            true => json!(arm),
            false => json!({
                "dataset": arm.dataset,
                "retriever": arm.retriever,
                "generator": arm.generator,
                "system": arm.system,
            }),
        }
    };
    json!({
        "number of shards": manifest.shard.as_ref().map(|facts| facts.shard.of()),
        "tool_version": manifest.tool_version,
        "arms": Vec::from_iter(manifest.arms.iter().cloned().map(fixed)),
    })
}

/// The dotted key of the first value that differs, and both values. Machines keep their files in
/// different places, so paths are not compared: the manifest has the files' hashes.
pub fn difference(ours: &Value, theirs: &Value) -> Option<(String, String, String)> {
    let is_path =
        |text: &str| Path::new(text).is_absolute() || ragtrial_store::is_address(Path::new(text));
    match (ours, theirs) {
        (Value::Object(a), Value::Object(b)) => a.keys().chain(b.keys()).find_map(|key| {
            let (rest, ours, theirs) = difference(&ours[key], &theirs[key])?;
            let dot = if rest.is_empty() { "" } else { "." };
            Some((format!("{key}{dot}{rest}"), ours, theirs))
        }),
        (Value::Array(a), Value::Array(b)) if a.len() == b.len() => a
            .iter()
            .zip(b)
            .find_map(|(ours, theirs)| difference(ours, theirs)),
        (Value::String(a), Value::String(b)) if is_path(a) && is_path(b) => None,
        _ => (ours != theirs).then(|| (String::new(), ours.to_string(), theirs.to_string())),
    }
}
