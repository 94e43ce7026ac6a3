//! The built-in prompts, and a user's files in their place.

use std::path::Path;

use ragtrial_core::{Error, Result};
use serde_json::{Map, Value, json};

use crate::Prompt;

/// A prompt that ships with a stage, and what the stage hands to it.
pub struct BuiltIn {
    pub name: &'static str,
    pub purpose: &'static str,
    pub text: &'static str,
    /// Without these the model would not see what it is asked about.
    pub required: &'static [(&'static str, Variable)],
    pub optional: &'static [(&'static str, Variable)],
}

#[derive(Clone, Copy)]
pub enum Variable {
    Text,
    Texts,
    Flag,
}

/// The prompts that a spec replaces.
#[derive(Clone, Debug, Default)]
pub struct Prompts(Vec<Prompt>);

impl Prompts {
    /// Reads and tries out the file, so that its mistakes are found before any call.
    pub fn replace(&mut self, built_in: &BuiltIn, file: &Path) -> Result<()> {
        let origin = file.display().to_string();
        let prompt = Prompt::from_origin(built_in.name, &origin, &read_text(file)?)?;
        built_in.check(&prompt, &origin).map_err(|error| {
            error.with_help(format!(
                "its variables are {}; `ragtrial prompts {}` prints the built-in prompt",
                built_in.variable_names().join(", "),
                built_in.name
            ))
        })?;
        self.0.push(prompt);
        Ok(())
    }

    pub fn get(&self, built_in: &BuiltIn) -> Result<Prompt> {
        match self.0.iter().find(|own| own.name() == built_in.name) {
            Some(own) => Ok(own.clone()),
            None => Prompt::new(built_in.name, built_in.text),
        }
    }

    pub fn replaced(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(Prompt::name)
    }
}

impl BuiltIn {
    pub fn variable_names(&self) -> Vec<&'static str> {
        let all = self.required.iter().chain(self.optional);
        all.map(|(name, _)| *name).collect()
    }

    fn check(&self, prompt: &Prompt, origin: &str) -> Result<()> {
        for flag in [true, false] {
            prompt.render(self.sample(flag))?;
        }
        // A variable may also hide in a branch that the samples do not take.
        let (used, known) = (prompt.variables(), self.variable_names());
        if let Some(name) = used.iter().find(|name| !known.contains(&name.as_str())) {
            let text = prompt.facts().text;
            let mentions = |line: &str| line.contains(name.as_str()) && line.contains('{');
            let line = text.lines().position(mentions).unwrap_or(0) + 1;
            let error = Error::input(format!("undefined value: `{name}`"));
            return Err(error.at(format!("{origin}, line {line}")));
        }
        match self.required.iter().find(|(name, _)| !used.contains(*name)) {
            Some((name, _)) => {
                let message = format!("the prompt `{}` must use `{name}`", self.name);
                Err(Error::input(message).at(origin))
            }
            None => Ok(()),
        }
    }

    fn sample(&self, flag: bool) -> Map<String, Value> {
        let value = |variable| match variable {
            Variable::Text => json!("text"),
            Variable::Texts => json!(["one", "two"]),
            Variable::Flag => json!(flag),
        };
        let all = self.required.iter().chain(self.optional);
        all.map(|&(name, variable)| (name.to_owned(), value(variable)))
            .collect()
    }
}

/// UTF-8, or the UTF-16 that `>` writes in Windows PowerShell.
fn read_text(file: &Path) -> Result<String> {
    let bytes = std::fs::read(file).map_err(|cause| Error::cannot_read(file, cause))?;
    let wide = |unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
        String::from_utf16(&units).ok()
    };
    let text = match bytes[..] {
        [0xFF, 0xFE, ..] => wide(u16::from_le_bytes),
        [0xFE, 0xFF, ..] => wide(u16::from_be_bytes),
        _ => String::from_utf8(bytes).ok(),
    };
    text.ok_or_else(|| Error::cannot_read(file, "it is not UTF-8").with_help("save it as UTF-8"))
}
