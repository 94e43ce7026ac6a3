//! The message catalogue: every word of the report that is not the user's own.

use std::collections::BTreeMap;
use std::fmt::Display;

use ragtrial_core::Language;
use serde_yaml::Value;

use crate::stored::{Stored, pieces};

/// The files of one language.
macro_rules! catalogue {
    ($language:literal) => {
        catalogue!($language:
            "report", "findings", "compare", "gates", "trend", "judges", "labels", "detectors",
            "slices", "steps", "explorer", "calibrate", "causes", "agents", "sweep", "load", "synth"
        )
    };
    ($language:literal: $($name:literal),*) => {
        &[$(include_str!(concat!("../messages/", $language, "/", $name, ".yaml"))),*]
    };
}

/// Messages by dotted key, such as `facts.dataset.title`.
#[derive(Clone, Debug)]
pub struct Messages {
    by_key: BTreeMap<String, String>,
    /// Translates the sentences that a run folder stores.
    pub(crate) stored: Stored,
}

impl Messages {
    #[cfg(test)]
    pub fn english() -> Self {
        Self::of(Language::English)
    }

    pub fn of(language: Language) -> Self {
        match language {
            Language::Chinese => {
                let stored = concat!(
                    include_str!("../messages/zh/stored.yaml"),
                    include_str!("../messages/zh/explanations.yaml")
                );
                Self::read(catalogue!("zh"), stored)
            }
            _ => Self::read(catalogue!("en"), "{}"),
        }
    }

    fn read(files: &[&str], stored: &str) -> Self {
        let mut messages = Self {
            by_key: BTreeMap::new(),
            stored: serde_yaml::from_str(stored).expect("the built-in catalogue is valid YAML"),
        };
        for file in files {
            let tree = serde_yaml::from_str(file);
            messages.add("", &tree.expect("the built-in catalogue is valid YAML"));
        }
        messages
    }

    fn add(&mut self, path: &str, node: &Value) {
        if let Some(text) = node.as_str() {
            self.by_key.insert(path[1..].to_owned(), text.to_owned());
        }
        for (key, child) in node.as_mapping().into_iter().flatten() {
            let key = key.as_str().unwrap_or_default();
            self.add(&format!("{path}.{key}"), child);
        }
    }

    pub fn find(&self, key: &str) -> Option<&str> {
        self.by_key.get(key).map(String::as_str)
    }

    /// The messages of these sections, by key.
    pub fn under(&self, sections: &[&str]) -> impl Iterator<Item = (&str, &str)> {
        let all = (self.by_key.iter()).map(|(key, text)| (key.as_str(), text.as_str()));
        all.filter(|(key, _)| (key.split_once('.')).is_some_and(|(s, _)| sections.contains(&s)))
    }

    /// A missing message shows as its key, so that a slip in wording never costs a run its report.
    pub fn get(&self, key: &str) -> String {
        self.find(key).unwrap_or(key).to_owned()
    }

    /// Fills each `{name}` in one pass, so that braces in the values stay as they are.
    pub fn fill(&self, key: &str, values: &[(&str, &dyn Display)]) -> String {
        let (start, holes) = pieces(self.find(key).unwrap_or(key));
        let mut text = start.to_owned();
        for (name, rest) in holes {
            if let Some((_, value)) = values.iter().find(|(known, _)| *known == name) {
                text += &value.to_string();
            }
            text += rest;
        }
        text
    }

    /// A note as a run folder would store it, in this language.
    pub fn note(&self, note: &str) -> String {
        self.stored.translate("note", note)
    }

    /// Fills `{n}` in the message's `one` or `other` form.
    pub fn count(&self, key: &str, n: u64) -> String {
        let form = if n == 1 { "one" } else { "other" };
        self.fill(&format!("{key}.{form}"), &[("n", &n)])
    }

    pub fn list(&self, items: impl IntoIterator<Item = String>) -> String {
        let items: Vec<_> = items.into_iter().collect();
        items.join(&self.get("format.separator"))
    }
}

#[cfg(test)]
pub mod tests {
    use std::collections::BTreeSet;
    use std::fs;
    use std::path::Path;

    use super::*;

    pub fn sources(folder: &Path) -> String {
        let paths = fs::read_dir(folder).unwrap().map(|e| e.unwrap().path());
        let read = |path: std::path::PathBuf| match path.is_dir() {
            true => sources(&path),
            false => fs::read_to_string(path).unwrap(),
        };
        paths.map(read).collect()
    }

    #[test]
    fn every_key_in_the_code_and_the_templates_is_in_the_catalogue() {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        let code = sources(&root.join("src")) + &sources(&root.join("templates"));
        let words = Messages::english();
        let is_section = |name| {
            words
                .by_key
                .keys()
                .any(|k| k.split('.').next() == Some(name))
        };
        let keys: Vec<_> = (code.split('"'))
            .filter(|s| s.chars().all(|c| c.is_alphanumeric() || "._".contains(c)))
            .filter(|s| !s.ends_with(".html") && !s.ends_with(".md"))
            .filter(|s| s.split_once('.').is_some_and(|(name, _)| is_section(name)))
            .collect();
        assert!(keys.len() > 50);
        for key in keys {
            // A plural and a table are named by the start of their keys.
            let has = |end| words.find(&format!("{key}{end}")).is_some();
            assert!(["", ".other", ".title"].into_iter().any(has), "{key}");
        }
    }

    #[test]
    fn both_languages_have_the_same_keys_and_placeholders_in_every_file() {
        let outline = |file: &&str| -> BTreeSet<String> {
            let messages = Messages::read(&[file], "{}").by_key.into_iter();
            let line = |(key, text): (String, String)| {
                let mut names: BTreeSet<_> = pieces(&text).1.map(|(name, _)| name).collect();
                // A singular may spell its count out.
                names.retain(|&name| name != "n" || !key.ends_with(".one"));
                format!("{key} {names:?}")
            };
            messages.map(line).collect()
        };
        for (english, chinese) in catalogue!("en").iter().zip(catalogue!("zh")) {
            let (english, chinese) = (outline(english), outline(chinese));
            let differences: Vec<_> = english.symmetric_difference(&chinese).collect();
            assert!(differences.is_empty(), "{differences:#?}");
        }
    }

    #[test]
    fn braces_in_a_value_are_not_filled_again() {
        let values: [(_, &dyn Display); 2] = [("low", &"{high}"), ("high", &1)];
        let text = Messages::english().fill("format.interval", &values);
        assert_eq!(text, "[{high}, 1]");
    }
}
