//! Prompt templates.

use std::collections::BTreeSet;
use std::sync::Arc;

use minijinja::{AutoEscape, Environment, UndefinedBehavior};
use ragtrial_core::manifest::PromptFacts;
use ragtrial_core::{Error, Result, hash};
use serde::Serialize;

/// A Jinja template. Values are inserted as they are, and an unknown variable is an error.
#[derive(Clone, Debug)]
pub struct Prompt {
    environment: Arc<Environment<'static>>,
    facts: Arc<PromptFacts>,
    /// Where an error says that the template is from.
    origin: Arc<str>,
}

impl Prompt {
    pub fn new(name: &str, template: &str) -> Result<Self> {
        Self::from_origin(name, &format!("prompt `{name}`"), template)
    }

    pub(crate) fn from_origin(name: &str, origin: &str, template: &str) -> Result<Self> {
        // How an editor or git saved the file must change neither the prompt nor its hash.
        let text = template
            .trim_start_matches('\u{feff}')
            .replace("\r\n", "\n");
        let mut environment = Environment::new();
        environment.set_undefined_behavior(UndefinedBehavior::Strict);
        environment.set_auto_escape_callback(|_| AutoEscape::None);
        environment.set_trim_blocks(true);
        // Makes an error name the undefined variable.
        environment.set_debug(true);
        environment
            .add_template_owned(name.to_owned(), text.clone())
            .map_err(|error| fault(origin, &error))?;
        let facts = PromptFacts {
            name: name.to_owned(),
            sha256: hash::sha256(&text),
            text,
        };
        Ok(Self {
            environment: Arc::new(environment),
            facts: Arc::new(facts),
            origin: origin.into(),
        })
    }

    pub fn render(&self, context: impl Serialize) -> Result<String> {
        self.environment
            .get_template(&self.facts.name)
            .and_then(|template| template.render(context))
            .map_err(|error| fault(&self.origin, &error))
    }

    pub(crate) fn name(&self) -> &str {
        &self.facts.name
    }

    /// The variables that it needs to be given.
    pub(crate) fn variables(&self) -> BTreeSet<String> {
        let templates = self.environment.templates();
        let used = templates.flat_map(|(_, template)| template.undeclared_variables(false));
        let is_jinjas = |name: &str| self.environment.globals().any(|global| global.0 == name);
        used.filter(|name| !is_jinjas(name)).collect()
    }

    pub fn facts(&self) -> PromptFacts {
        PromptFacts::clone(&self.facts)
    }
}

fn fault(origin: &str, error: &minijinja::Error) -> Error {
    let culprit = || error.template_source()?.get(error.range()?);
    let message = match (error.detail(), culprit()) {
        (Some(detail), _) => format!("{}: {detail}", error.kind()),
        (None, Some(culprit)) => format!("{}: `{culprit}`", error.kind()),
        (None, None) => error.kind().to_string(),
    };
    Error::input(message).at(match error.line() {
        Some(line) => format!("{origin}, line {line}"),
        None => origin.to_owned(),
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn values_are_neither_escaped_nor_evaluated() {
        let template = "{% for p in passages %}\n{{ p }}\n{% endfor %}\nGo.\n";
        let prompt = Prompt::new("answer.html", template).unwrap();
        let text = prompt.render(json!({"passages": ["<a> & \"b\"", "{{ 1 + 1 }}"]}));
        assert_eq!(text.unwrap(), "<a> & \"b\"\n{{ 1 + 1 }}\nGo.");
    }

    #[test]
    fn an_unknown_variable_is_named_with_its_line() {
        let prompt = Prompt::new("answer", "Q:\n{{ qestion }}").unwrap();
        let error = prompt
            .render(json!({"question": "?"}))
            .unwrap_err()
            .to_string();
        assert!(
            error.starts_with("prompt `answer`, line 2: undefined"),
            "{error}"
        );
        assert!(error.contains("qestion"), "{error}");
    }

    #[test]
    fn a_broken_template_is_refused_before_use() {
        let error = Prompt::new("answer", "{% for %}").unwrap_err().to_string();
        assert!(
            error.starts_with("prompt `answer`, line 1: syntax error"),
            "{error}"
        );
    }

    #[test]
    fn a_file_saved_on_windows_is_the_same_prompt() {
        let facts = |text| Prompt::new("p", text).unwrap().facts();
        assert_eq!(facts("\u{feff}a\r\nb\r\n"), facts("a\nb\n"));
        assert_ne!(facts("a").sha256, facts("b").sha256);
    }
}
