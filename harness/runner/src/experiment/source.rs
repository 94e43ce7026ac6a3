//! A spec's text and `--set` arguments, and where in them each key was written.

use std::fmt;
use std::path::{Path, PathBuf};

use ragtrial_core::{Error, Result};
use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use super::duplicate_key;
use super::named::{self, Named};
use super::shape::long_form;

const LARGEST_SPEC_BYTES: u64 = 256 << 10;
const DEEPEST_BRACKETS: usize = 128;

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Key(String),
    Index(usize),
}

/// The way from the top of a spec to one of its values.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct KeyPath(Vec<Step>);

impl KeyPath {
    pub const ROOT: Self = Self(Vec::new());

    pub fn of(dotted: &str) -> Self {
        dotted
            .split('.')
            .fold(Self::ROOT, |path, key| path.key(key))
    }

    pub fn key(&self, key: &str) -> Self {
        Self([&self.0[..], &[Step::Key(key.to_owned())]].concat())
    }

    pub fn index(&self, index: usize) -> Self {
        Self([&self.0[..], &[Step::Index(index)]].concat())
    }

    pub fn keys(&self) -> Vec<&str> {
        let keys = self.0.iter().filter_map(|step| match step {
            Step::Key(key) => Some(key.as_str()),
            Step::Index(_) => None,
        });
        keys.collect()
    }

    pub fn dotted(&self) -> String {
        self.keys().join(".")
    }
}

#[derive(Default)]
pub struct Source {
    file: PathBuf,
    text: String,
    /// The keys given by `--set`.
    set: Vec<KeyPath>,
    /// While an entry of `arms` is read: its name, and the keys that it changes.
    entry: Option<(String, Vec<KeyPath>)>,
}

impl Source {
    pub fn read(file: &Path) -> Result<(Self, Value)> {
        let unreadable = |cause| Error::cannot_read(file, cause).with_help("name a YAML spec file");
        if std::fs::metadata(file).map_err(unreadable)?.len() > LARGEST_SPEC_BYTES {
            let message = format!("a spec may hold at most {} KiB", LARGEST_SPEC_BYTES >> 10);
            let help = "if this is a dataset, name it in a spec's `dataset` key";
            return Err(Error::input(message).at(file.display()).with_help(help));
        }
        let bytes = std::fs::read(file).map_err(unreadable)?;
        Self::parse(file, decode(&bytes))
    }

    pub fn parse(file: &Path, text: String) -> Result<(Self, Value)> {
        let document = parse_yaml(&text).map_err(|cause| {
            let (cause, help) = match cause.to_string().contains("duplicate entry") {
                true => (
                    duplicate_key::find(&text).unwrap_or(cause),
                    "give each key once",
                ),
                false => (
                    cause,
                    "indent with spaces, and quote text that holds `: `, `#` or `{`",
                ),
            };
            let line = cause.location().map(|at| format!(", line {}", at.line()));
            Error::input(format!("not valid YAML: {cause}"))
                .at(format!("{}{}", file.display(), line.unwrap_or_default()))
                .with_help(help)
        })?;
        Ok((
            Self {
                file: file.to_owned(),
                text,
                set: Vec::new(),
                entry: None,
            },
            document,
        ))
    }

    /// Applies one `KEY=VALUE` of `--set`.
    pub fn apply(&mut self, document: &mut Value, setting: &str) -> Result<()> {
        let help = "write a dotted key and a YAML value, such as --set retriever.top_k=3";
        let wrong = |cause: String| Error::input(cause).at("--set").with_help(help);
        let (key, value) = (setting
            .split_once('=')
            .filter(|(key, _)| !key.trim().is_empty()))
        .ok_or_else(|| wrong(format!("`{setting}` is not KEY=VALUE")))?;
        let value = parse_yaml(value).map_err(|e| wrong(format!("{key}: not valid YAML: {e}")))?;
        let path = KeyPath::of(key.trim());
        set(document, &KeyPath::ROOT, &path.keys(), &value);
        self.set.push(path);
        Ok(())
    }

    /// From now on, the keys that this arm changes are looked for in its entry.
    pub fn enter(&mut self, arm: &Named) {
        self.entry = (arm.name.clone()).map(|name| (name, arm.changed.clone()));
    }

    pub fn leave(&mut self) {
        self.entry = None;
    }

    fn as_written(&self, path: &KeyPath) -> KeyPath {
        let keys = path.keys();
        let touches = |changed: &KeyPath| {
            keys.starts_with(&changed.keys()) || changed.keys().starts_with(&keys)
        };
        match &self.entry {
            Some((name, changed)) if changed.iter().any(touches) => {
                KeyPath([&KeyPath::of(named::KEY).key(name).0[..], &path.0[..]].concat())
            }
            _ => path.clone(),
        }
    }

    /// The folder that a path under this key is relative to.
    pub fn base(&self, path: &KeyPath) -> &Path {
        let path = self.as_written(path);
        match self
            .set
            .iter()
            .any(|set| path.keys().starts_with(&set.keys()))
        {
            true => Path::new(""),
            false => self.file.parent().unwrap_or(Path::new("")),
        }
    }

    /// Names the `--set` argument, or the file and line, that an error is about.
    pub fn locate(&self, error: Error, path: &KeyPath) -> Error {
        let path = &self.as_written(path);
        let keys = path.keys();
        if let Some(set) = self
            .set
            .iter()
            .rev()
            .find(|set| keys.starts_with(&set.keys()))
        {
            return error.at(format!("--set {}", set.dotted()));
        }
        // A short form or a default has no line of its own, so the key above it stands in.
        let line = (1..=path.0.len())
            .rev()
            .find_map(|depth| self.line(&path.0[..depth]));
        let set_below = self
            .set
            .iter()
            .find(|set| !keys.is_empty() && set.keys().starts_with(&keys));
        match (self.line(&path.0), set_below, line) {
            (None, Some(set), _) => error.at(format!("--set {}", set.dotted())),
            (.., Some(line)) => error.at(format!("{}, line {line}", self.file.display())),
            (.., None) if self.file.as_os_str().is_empty() => error,
            (.., None) => error.at(self.file.display()),
        }
    }

    /// The parser gives positions only with errors, so this walks to the key and raises one.
    fn line(&self, steps: &[Step]) -> Option<usize> {
        let error = Finder(steps)
            .deserialize(serde_yaml::Deserializer::from_str(&self.text))
            .err()?;
        error
            .location()
            .filter(|_| error.to_string().contains(FOUND))
            .map(|at| at.line())
    }
}

/// UTF-8 or UTF-16 by the byte order mark; without one, UTF-8, or else what Chinese Windows saves.
fn decode(bytes: &[u8]) -> String {
    let plain = if str::from_utf8(bytes).is_ok() {
        encoding_rs::UTF_8
    } else {
        encoding_rs::GB18030
    };
    plain.decode(bytes).0.into_owned()
}

fn parse_yaml(text: &str) -> serde_yaml::Result<Value> {
    // The parser has this limit too, but scans in quadratic time before it applies it.
    let mut depth = 0_usize;
    for (number, line) in (1..).zip(text.lines()) {
        for byte in line.bytes() {
            depth += usize::from(matches!(byte, b'[' | b'{'));
            depth = depth.saturating_sub(usize::from(matches!(byte, b']' | b'}')));
            if depth > DEEPEST_BRACKETS {
                return Err(de::Error::custom(format!(
                    "over {DEEPEST_BRACKETS} brackets are open at line {number}"
                )));
            }
        }
    }
    let mut yaml: serde_yaml::Value = serde_yaml::from_str(text)?;
    yaml.apply_merge()?;
    serde_json::to_value(yaml).map_err(de::Error::custom)
}

/// `columns` at the top of a spec is short for `dataset.columns`.
pub fn move_columns(document: &mut Value) {
    let Some(Value::Object(columns)) = document.get("columns").cloned() else {
        return;
    };
    for (role, column) in &columns {
        set(
            document,
            &KeyPath::ROOT,
            &["dataset", "columns", role],
            column,
        );
    }
    if let Value::Object(keys) = document {
        keys.shift_remove("columns");
    }
}

pub fn set(node: &mut Value, at: &KeyPath, keys: &[&str], value: &Value) {
    let Some((key, rest)) = keys.split_first() else {
        *node = value.clone();
        return;
    };
    if let Value::Array(variants) = node {
        return variants
            .iter_mut()
            .for_each(|variant| set(variant, at, keys, value));
    }
    if !node.is_object() {
        *node = long_form(at, node).unwrap_or_else(|| Value::Object(Map::new()));
    }
    set(&mut node[*key], &at.key(key), rest, value);
}

const FOUND: &str = "the key being looked for";

struct Finder<'a>(&'a [Step]);

impl<'de> DeserializeSeed<'de> for Finder<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Finder<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if self.0.is_empty() {
            FOUND
        } else {
            "a map or a list"
        })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let (wanted, rest) = match self.0.split_first() {
            Some((Step::Key(wanted), rest)) => (wanted, rest),
            Some(_) => return Ok(()),
            None => return Err(de::Error::custom(FOUND)),
        };
        while let Some(matches) = map.next_key_seed(KeyFinder {
            wanted,
            last: rest.is_empty(),
        })? {
            match matches {
                true => map.next_value_seed(Finder(rest))?,
                false => map.next_value::<IgnoredAny>().map(drop)?,
            }
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        let (wanted, rest) = match self.0.split_first() {
            Some((Step::Index(wanted), rest)) => (*wanted, rest),
            Some(_) => return Ok(()),
            None => return Err(de::Error::custom(FOUND)),
        };
        for _ in 0..wanted {
            list.next_element::<IgnoredAny>()?;
        }
        list.next_element_seed(Finder(rest)).map(drop)
    }
}

/// Tells whether a key is the wanted one, and raises the error on it if it ends the path.
struct KeyFinder<'a> {
    wanted: &'a str,
    last: bool,
}

impl<'de> DeserializeSeed<'de> for KeyFinder<'_> {
    type Value = bool;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<bool, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for KeyFinder<'_> {
    type Value = bool;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a key")
    }

    fn visit_str<E: de::Error>(self, key: &str) -> Result<bool, E> {
        match key == self.wanted {
            true if self.last => Err(E::custom(FOUND)),
            matches => Ok(matches),
        }
    }
}
