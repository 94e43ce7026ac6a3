//! The message catalogue: every word of the report that is not the user's own.

use std::collections::BTreeMap;
use std::fmt::Display;

use ragtrial_core::Language;
use serde_yaml::Value;

/// The files of one language.
macro_rules! catalogue {
    ($language:literal) => {
        catalogue!($language:
            "report", "findings", "compare", "gates", "trend", "judges", "labels", "detectors",
            "slices", "explorer"
        )
    };
    ($language:literal: $($name:literal),*) => {
        &[$(include_str!(concat!("../messages/", $language, "/", $name, ".yaml"))),*]
    };
}

/// Messages by dotted key, such as `facts.dataset.title`.
#[derive(Clone, Debug)]
pub struct Messages(BTreeMap<String, String>);

impl Messages {
    #[cfg(test)]
    pub fn english() -> Self {
        Self::of(Language::English)
    }

    pub fn of(language: Language) -> Self {
        Self::read(match language {
            Language::Chinese => catalogue!("zh"),
            _ => catalogue!("en"),
        })
    }

    fn read(files: &[&str]) -> Self {
        let mut messages = Self(BTreeMap::new());
        for file in files {
            let tree = serde_yaml::from_str(file);
            messages.add("", &tree.expect("the built-in catalogue is valid YAML"));
        }
        messages
    }

    fn add(&mut self, path: &str, node: &Value) {
        if let Some(text) = node.as_str() {
            self.0.insert(path[1..].to_owned(), text.to_owned());
        }
        for (key, child) in node.as_mapping().into_iter().flatten() {
            let key = key.as_str().unwrap_or_default();
            self.add(&format!("{path}.{key}"), child);
        }
    }

    pub fn find(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(String::as_str)
    }

    /// A missing message shows as its key, so that a slip in wording never costs a run its report.
    pub fn get(&self, key: &str) -> String {
        self.find(key).unwrap_or(key).to_owned()
    }

    /// Fills each `{name}` in one pass, so that braces in the values stay as they are.
    pub fn fill(&self, key: &str, values: &[(&str, &dyn Display)]) -> String {
        let mut parts = self.find(key).unwrap_or(key).split('{');
        let mut text = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let (name, rest) = part.split_once('}').unwrap_or(("", part));
            if let Some((_, value)) = values.iter().find(|(known, _)| *known == name) {
                text += &value.to_string();
            }
            text += rest;
        }
        text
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
mod tests {
    use std::fs;
    use std::path::Path;

    use super::*;

    fn sources(folder: &Path) -> String {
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
        let is_section = |name| words.0.keys().any(|k| k.split('.').next() == Some(name));
        let keys: Vec<_> = (code.split('"'))
            .filter(|s| s.chars().all(|c| c.is_alphanumeric() || "._".contains(c)))
            .filter(|s| !s.ends_with(".html") && !s.ends_with(".md"))
            .filter(|s| s.split_once('.').is_some_and(|(name, _)| is_section(name)))
            .collect();
        assert!(keys.len() > 50);
        for key in keys {
            let plural = words.find(&format!("{key}.other"));
            assert!(words.find(key).or(plural).is_some(), "{key}");
        }
    }

    #[test]
    fn braces_in_a_value_are_not_filled_again() {
        let values: [(_, &dyn Display); 2] = [("low", &"{high}"), ("high", &1)];
        let text = Messages::english().fill("format.interval", &values);
        assert_eq!(text, "[{high}, 1]");
    }
}
