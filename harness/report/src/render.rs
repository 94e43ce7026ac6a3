//! Fills the templates. A value is escaped for its format unless a template marks it safe.

use std::path::Path;

use minijinja::{AutoEscape, Environment, Output, State, UndefinedBehavior, Value};
use ragtrial_core::{Error, Result};

use crate::messages::Messages;
use crate::text;

macro_rules! templates {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../templates/", $name)))),*]
    };
}

const TEMPLATES: &[(&str, &str)] = templates![
    "html/base.html",
    "html/report.html",
    "html/parts.html",
    "html/header.html",
    "html/facts.html",
    "html/results.html",
    "html/compare.html",
    "html/compare_page.html",
    "html/charts.html",
    "html/gaps.html",
    "html/trust.html",
    "html/measures.html",
    "html/labels.html",
    "html/detection.html",
    "html/diagnosis.html",
    "html/sweep.html",
    "html/failures.html",
    "html/gates.html",
    "html/trend.html",
    "html/steps.html",
    "html/traces.html",
    "html/effort.html",
    "html/usage.html",
    "html/notes.html",
    "html/findings.html",
    "html/slices.html",
    "html/explorer.html",
    "html/opening.css",
    "html/explorer.css",
    "html/theme.css",
    "html/layout.css",
    "markdown/report.md",
    "markdown/parts.md",
    "markdown/header.md",
    "markdown/findings.md",
    "markdown/slices.md",
    "markdown/facts.md",
    "markdown/results.md",
    "markdown/compare.md",
    "markdown/compare_page.md",
    "markdown/charts.md",
    "markdown/gaps.md",
    "markdown/trust.md",
    "markdown/measures.md",
    "markdown/labels.md",
    "markdown/detection.md",
    "markdown/diagnosis.md",
    "markdown/sweep.md",
    "markdown/failures.md",
    "markdown/gates.md",
    "markdown/gate-table.md",
    "markdown/pull-request.md",
    "markdown/steps.md",
    "markdown/traces.md",
    "markdown/effort.md",
    "markdown/usage.md",
    "markdown/notes.md",
];

const MARKDOWN: AutoEscape = AutoEscape::Custom("markdown");

/// The page as the template of that name shows it.
pub fn render(template: &str, page: &impl serde::Serialize, words: &Messages) -> Result<String> {
    environment(words.clone())
        .and_then(|environment| environment.get_template(template)?.render(page))
        .map_err(|cause| {
            let file = Path::new(template).file_name().unwrap_or_default();
            Error::unfinished(format!("cannot render {}: {cause}", file.display()))
        })
}

fn environment(words: Messages) -> Result<Environment<'static>, minijinja::Error> {
    let mut environment = Environment::new();
    environment.set_trim_blocks(true);
    environment.set_lstrip_blocks(true);
    environment.set_keep_trailing_newline(true);
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_auto_escape_callback(|name| match name.ends_with(".md") {
        true => MARKDOWN,
        false => AutoEscape::Html,
    });
    environment.set_formatter(escape);
    crate::html::add_to(&mut environment);
    environment.add_function("t", move |key: &str| words.get(key));
    environment.add_filter("fenced", |code: &str, indent: &str| {
        Value::from_safe_string(text::fenced(code, indent))
    });
    for (name, source) in TEMPLATES {
        environment.add_template(name, source)?;
    }
    Ok(environment)
}

fn escape(out: &mut Output, state: &State, value: &Value) -> Result<(), minijinja::Error> {
    if value.is_safe() {
        Ok(write!(out, "{value}")?)
    } else if state.auto_escape() == MARKDOWN {
        Ok(out.write_str(&text::markdown(&value.to_string()))?)
    } else {
        let shown = text::printable(&value.to_string());
        minijinja::escape_formatter(out, state, &shown.into())
    }
}
