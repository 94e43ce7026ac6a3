//! Checks a spec against the schema of [`Spec`], and expands its lists and short forms.
//!
//! The schema says which keys take one value, so a new key can make arms with no change here.

use ragtrial_core::spec::{DetectorKind, DetectorSpec, Spec};
use ragtrial_core::{Error, suggest};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

use super::source::KeyPath;

pub const MOST_ARMS: usize = 256;

/// The key that a lone value stands for.
const SHORT_FORMS: [(&str, &str); 6] = [
    ("dataset", "path"),
    ("retriever", "kind"),
    ("generator", "model"),
    ("diagnosis", "mode"),
    ("mitigation", "kind"),
    ("after_answer", "action"),
];

/// Words that other tools use for our keys.
const SYNONYMS: [(&str, &str); 16] = [
    ("llm", "generator"),
    ("model", "generator"),
    ("llm", "model"),
    ("name", "model"),
    ("judge", "judges"),
    ("evaluator", "judges"),
    ("metric", "metrics"),
    ("data", "dataset"),
    ("file", "path"),
    ("type", "kind"),
    ("k", "top_k"),
    ("n_runs", "runs"),
    ("num_runs", "runs"),
    ("repeats", "runs"),
    ("url", "base_url"),
    ("api_base", "base_url"),
];

/// A value with every list of alternatives decided.
#[derive(Clone)]
pub struct Variant {
    pub value: Value,
    /// What was chosen, as dotted keys and values.
    pub choices: Vec<(String, String)>,
}

pub type Located<T> = Result<T, (Error, KeyPath)>;

pub fn schema() -> Value {
    schema_of::<Spec>()
}

/// The schema of each kind of detector.
pub fn detector_schemas() -> Vec<Value> {
    let schema = schema_of::<DetectorKind>();
    let mut kinds = schema["oneOf"].as_array().cloned().unwrap_or_default();
    for kind in &mut kinds {
        let about = "What tables and reports call it. Left out, its kind.";
        kind["properties"]["name"] = json!({"type": "string", "description": about});
    }
    kinds
}

fn schema_of<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    settings
        .into_generator()
        .into_root_schema_for::<T>()
        .to_value()
}

pub fn expand(document: &Value) -> Located<Vec<Variant>> {
    let Value::Object(keys) = document else {
        let error = Error::input("a spec is a map of keys, such as `dataset: questions.jsonl`");
        return Err((error, KeyPath::ROOT));
    };
    object(keys, &schema(), &KeyPath::ROOT)
}

/// What a lone value means where a map is expected.
pub fn long_form(at: &KeyPath, value: &Value) -> Option<Value> {
    let text = scalar_text(value)?;
    match at.keys()[..] {
        [super::named::KEY, _, ref inner @ ..] => long_form(&KeyPath::of(&inner.join(".")), value),
        ["diagnosis", ref inner @ ..] if inner.first() == Some(&"retriever") => {
            long_form(&KeyPath::of(&inner.join(".")), value)
        }
        ["models", _] => serde_json::to_value(ragtrial_models::parse_model(&text)?).ok(),
        [.., "tiers"] => Some(json!({"detector": text})),
        ["budget"] => Some(json!({"usd": value})),
        ["probe"] => Some(json!({"kind": text})),
        ["refusal"] if text == "none" => Some(Value::Null),
        ["refusal"] if text == "sweep" => Some(json!({"threshold": 0})),
        ["refusal"] => Some(json!({"threshold": value})),
        ["retriever", "chunker"] => Some(json!({"kind": text})),
        ["retriever", "rerank" | "communities"] => Some(json!({"model": text})),
        ["retriever", "filter", _] => Some(json!({"value": text})),
        ["system", "http"] => Some(json!({"url": text})),
        [key] => SHORT_FORMS
            .iter()
            .find(|form| form.0 == key)
            .map(|form| json!({form.1: text})),
        _ => None,
    }
}

fn node(value: &Value, schema: &Value, at: &KeyPath) -> Located<Vec<Variant>> {
    let only = |value| {
        Ok(vec![Variant {
            value,
            choices: Vec::new(),
        }])
    };
    match value {
        _ if schema["allOf"][0]["$ref"] == DetectorSpec::REFERENCE => detector(value, at),
        _ if value.is_null() || takes_anything(schema) => only(value.clone()),
        _ if takes(schema, "array") => list(value, schema, at),
        Value::Array(options) => alternatives(options, schema, at),
        Value::Object(keys) if takes(schema, "object") => object(keys, schema, at),
        _ if takes(schema, "object") => match long_form(at, value) {
            Some(long) => node(&long, schema, at),
            None => Err(wrong(at, "a map of keys", value)),
        },
        _ => only(scalar(value, schema, at)?),
    }
}

fn object(keys: &Map<String, Value>, schema: &Value, at: &KeyPath) -> Located<Vec<Variant>> {
    let mut variants = vec![Variant {
        value: json!({}),
        choices: Vec::new(),
    }];
    for (key, value) in keys {
        let options = node(value, key_schema(schema, key, at)?, &at.key(key))?;
        if variants.len() * options.len() > MOST_ARMS {
            return Err(too_many_arms(&at.key(key)));
        }
        let with = |mut variant: Variant, option: &Variant| {
            if !option.value.is_null() {
                variant.value[key] = option.value.clone();
            }
            variant.choices.extend(option.choices.iter().cloned());
            variant
        };
        let crossed = variants
            .iter()
            .flat_map(|v| options.iter().map(|o| with(v.clone(), o)));
        variants = crossed.collect();
    }
    let mut required = schema["required"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str);
    if let Some(key) = required.find(|key| variants.iter().any(|v| v.value[key].is_null())) {
        let key = at.key(key).dotted();
        let help = format!("add it to the spec, or pass --set {key}=...");
        return Err((
            Error::input(format!("`{key}` is missing")).with_help(help),
            at.clone(),
        ));
    }
    Ok(variants)
}

/// A name, or a map whose `kind` decides its other keys.
fn detector(value: &Value, at: &KeyPath) -> Located<Vec<Variant>> {
    let keys = match value {
        Value::String(_) => return node(value, &json!({"type": "string"}), at),
        Value::Object(keys) => keys,
        _ => return Err(wrong(at, "names, or maps with a `kind`", value)),
    };
    let Some(kind) = value["kind"].as_str() else {
        let help = "write a name alone, or a map such as {kind: novel-words, variant: share}";
        let error = Error::input("a detector with settings needs one `kind`");
        return Err((error.with_help(help), at.clone()));
    };
    let mut schemas = detector_schemas().into_iter();
    let Some(schema) = schemas.find(|s| s["properties"]["kind"]["const"] == kind) else {
        let kinds = DetectorKind::names();
        let kinds: Vec<&str> = kinds.iter().map(String::as_str).collect();
        let error = suggest::unknown("kind of detector", kind, &kinds, &[]);
        return Err((error, at.key("kind")));
    };
    let variants = object(keys, &schema, at)?;
    for variant in &variants {
        serde_json::from_value::<DetectorSpec>(variant.value.clone())
            .map_err(|cause| (Error::input(format!("{kind}: {cause}")), at.clone()))?;
    }
    Ok(variants)
}

fn key_schema<'a>(schema: &'a Value, key: &str, at: &KeyPath) -> Located<&'a Value> {
    let any_key = schema
        .get("additionalProperties")
        .filter(|any| **any != false);
    if let Some(found) = schema["properties"].get(key).or(any_key) {
        return Ok(found);
    }
    let known = schema["properties"]
        .as_object()
        .into_iter()
        .flat_map(Map::keys);
    let known: Vec<&str> = known.map(String::as_str).collect();
    let mut error = suggest::unknown("key", key, &known, &SYNONYMS);
    let mut sections = schema["properties"].as_object().into_iter().flatten();
    if key == "api_key" {
        error = error.with_help("keep keys out of specs: name a variable in `api_key_env`");
    } else if let Some((section, _)) =
        sections.find(|(_, inner)| inner["properties"][key].is_object())
        // `judge` is likelier meant for `judges` than for `prompts.judge`.
        && !known.contains(&format!("{key}s").as_str())
    {
        error = error.with_help(format!(
            "did you mean `{}`?",
            at.key(section).key(key).dotted()
        ));
    }
    Err((error, at.key(key)))
}

fn alternatives(options: &[Value], schema: &Value, at: &KeyPath) -> Located<Vec<Variant>> {
    if options.is_empty() {
        let error = Error::input(format!("`{}` is an empty list", at.dotted()));
        return Err((
            error.with_help("give one value, or several to make arms"),
            at.clone(),
        ));
    }
    let mut variants = Vec::new();
    for (index, option) in options.iter().enumerate() {
        for mut variant in node(option, schema, &at.index(index))? {
            describe(option, &at.dotted(), &mut variant.choices);
            variants.push(variant);
        }
        if variants.len() > MOST_ARMS {
            return Err(too_many_arms(at));
        }
    }
    Ok(variants)
}

/// Adds an option's values as written, except lists from which a choice was already made.
fn describe(option: &Value, key: &str, choices: &mut Vec<(String, String)>) {
    match option {
        Value::Object(keys) => keys
            .iter()
            .for_each(|(inner, value)| describe(value, &format!("{key}.{inner}"), choices)),
        Value::Array(_) if choices.iter().any(|(chosen, _)| chosen.starts_with(key)) => {}
        _ => choices.push((
            key.to_owned(),
            scalar_text(option).unwrap_or(option.to_string()),
        )),
    }
}

/// A lone value is a list of one.
fn list(value: &Value, schema: &Value, at: &KeyPath) -> Located<Vec<Variant>> {
    let items = value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice);
    if let Some(length) = schema["maxItems"].as_u64()
        && schema["minItems"] == length
        && items.len() as u64 != length
    {
        let cause = format!("`{}` must be a list of {length}, not {value}", at.dotted());
        return Err((Error::input(cause), at.clone()));
    }
    let (schema, mut lists) = (&schema["items"], vec![(Vec::new(), Vec::new())]);
    for (index, item) in items.iter().enumerate() {
        let at = if value.is_array() {
            at.index(index)
        } else {
            at.clone()
        };
        let is_nested = takes_anything(schema) || takes(schema, "object") || takes(schema, "array");
        let options = match is_nested {
            true => node(item, schema, &at)?,
            false => vec![Variant {
                value: scalar(item, schema, &at)?,
                choices: Vec::new(),
            }],
        };
        if lists.len() * options.len() > MOST_ARMS {
            return Err(too_many_arms(&at));
        }
        lists = (lists.into_iter())
            .flat_map(|list| std::iter::repeat_n(list, options.len()).zip(&options))
            .map(|((mut values, mut choices), option)| {
                values.push(option.value.clone());
                choices.extend(option.choices.iter().cloned());
                (values, choices)
            })
            .collect();
    }
    let variant = |(values, choices)| Variant {
        value: Value::Array(values),
        choices,
    };
    Ok(lists.into_iter().map(variant).collect())
}

fn scalar(value: &Value, schema: &Value, at: &KeyPath) -> Located<Value> {
    let words = schema["enum"].as_array().into_iter().flatten();
    let words = words.chain(
        schema["oneOf"]
            .as_array()
            .into_iter()
            .flatten()
            .map(|o| &o["const"]),
    );
    let words: Vec<&str> = words.filter_map(Value::as_str).collect();
    if takes(schema, "string") || !words.is_empty() {
        let text = scalar_text(value).ok_or_else(|| wrong(at, "text", value))?;
        if words.is_empty() || words.contains(&text.as_str()) {
            return Ok(Value::String(text));
        }
        return Err((
            suggest::unknown(&at.dotted(), &text, &words, &[]),
            at.clone(),
        ));
    }
    if takes(schema, "boolean") {
        return value
            .as_bool()
            .map(Value::Bool)
            .ok_or_else(|| wrong(at, "true or false", value));
    }
    let whole = takes(schema, "integer");
    let low = schema["minimum"].as_f64();
    let high = schema["maximum"]
        .as_f64()
        .or((schema["format"] == "uint32").then_some(4294967295.0));
    let in_range = |n: f64| low.is_none_or(|low| n >= low) && high.is_none_or(|high| n <= high);
    if value.as_f64().is_some_and(in_range) && !(whole && value.is_f64()) {
        return Ok(value.clone());
    }
    let kind = if whole { "a whole number" } else { "a number" };
    let expected = match (low, schema["maximum"].as_f64()) {
        (Some(low), Some(high)) => format!("{kind} from {low} to {high}"),
        (Some(low), None) => format!("{kind} from {low} up"),
        (None, _) => kind.to_owned(),
    };
    Err(wrong(at, &expected, value))
}

fn scalar_text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

pub fn takes(schema: &Value, kind: &str) -> bool {
    let kinds = &schema["type"];
    *kinds == kind
        || kinds
            .as_array()
            .is_some_and(|kinds| kinds.contains(&json!(kind)))
}

/// Free-form values, such as a request template, are neither checked nor expanded.
pub fn takes_anything(schema: &Value) -> bool {
    ["type", "enum", "oneOf"]
        .iter()
        .all(|keyword| schema[keyword].is_null())
}

fn wrong(at: &KeyPath, expected: &str, value: &Value) -> (Error, KeyPath) {
    let found = match value {
        Value::Object(_) => "a map".to_owned(),
        Value::Array(_) => "a list".to_owned(),
        _ => value.to_string(),
    };
    (
        Error::input(format!("`{}` must be {expected}, not {found}", at.dotted())),
        at.clone(),
    )
}

pub fn too_many_arms(at: &KeyPath) -> (Error, KeyPath) {
    let error = Error::input(format!("the lists make more than {MOST_ARMS} arms"));
    (
        error.with_help("shorten a list, or split the experiment"),
        at.clone(),
    )
}
