//! A model's own chat template, rendered as transformers renders it.

use minijinja::value::from_args;
use minijinja::{Environment, Error, ErrorKind, State, Value, context};
use ragtrial_models::Message;

const NAME: &str = "chat";

pub struct ChatTemplate(Environment<'static>);

impl ChatTemplate {
    /// From `chat_template.jinja`, or else `tokenizer_config.json`. A base model has neither.
    pub fn new(file: Option<String>, config: &serde_json::Value) -> Result<Option<Self>, String> {
        let inline = &config["chat_template"];
        let inline = inline.as_str().or_else(|| {
            let default = inline.as_array()?.iter().find(|t| t["name"] == "default")?;
            default["template"].as_str()
        });
        let Some(source) = file.or(inline.map(String::from)) else {
            return Ok(None);
        };
        // `strftime_now` stays undefined, so that a reply does not depend on the day.
        let mut environment = Environment::new();
        environment.set_trim_blocks(true);
        environment.set_lstrip_blocks(true);
        environment.set_unknown_method_callback(string_method);
        environment.add_function("raise_exception", |message: String| {
            Err::<Value, _>(Error::new(ErrorKind::InvalidOperation, message))
        });
        for name in ["bos_token", "eos_token", "unk_token", "pad_token"] {
            if let Some(token) = config[name].as_str().or(config[name]["content"].as_str()) {
                environment.add_global(name, token.to_owned());
            }
        }
        (environment.add_template_owned(NAME, source)).map_err(|error| error.to_string())?;
        let template = Self(environment);
        template.render(&[Message::user("Hello")])?;
        Ok(Some(template))
    }

    pub fn render(&self, messages: &[Message]) -> Result<String, String> {
        (self.0.get_template(NAME))
            .and_then(|template| template.render(context!(messages, add_generation_prompt => true)))
            .map_err(|error| format!("the model's chat template failed: {error}"))
    }
}

/// The methods of Python's strings that templates call.
fn string_method(_: &State, value: &Value, method: &str, args: &[Value]) -> Result<Value, Error> {
    let text = value.as_str().ok_or(ErrorKind::UnknownMethod)?;
    let (argument,): (Option<&str>,) = from_args(args)?;
    let stripped = |c: char| argument.map_or(c.is_whitespace(), |set| set.contains(c));
    Ok(match (method, argument) {
        ("strip", _) => text.trim_matches(stripped).into(),
        ("lstrip", _) => text.trim_start_matches(stripped).into(),
        ("rstrip", _) => text.trim_end_matches(stripped).into(),
        ("startswith", Some(start)) => text.starts_with(start).into(),
        ("endswith", Some(end)) => text.ends_with(end).into(),
        ("split", Some(separator)) => text.split(separator).collect(),
        _ => return Err(ErrorKind::UnknownMethod.into()),
    })
}
