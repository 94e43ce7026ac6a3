//! Text with `{{placeholders}}` and `${VARIABLES}`.
//!
//! A template is parsed once and filled in one pass, so what is filled in is never read as one.

use std::collections::HashMap;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use ragtrial_core::{Error, Passage, Result, suggest};
use serde_json::{Value, json};

use crate::Query;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'~');

/// The values of the environment variables that a request names.
pub(super) type Variables = HashMap<String, String>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Field {
    Question,
    Id,
    Run,
    Seed,
    Contexts,
    ContextTexts,
}

const FIELDS: [(&str, Field); 6] = [
    ("question", Field::Question),
    ("id", Field::Id),
    ("run", Field::Run),
    ("seed", Field::Seed),
    ("contexts", Field::Contexts),
    ("context_texts", Field::ContextTexts),
];

impl Field {
    fn named(name: &str) -> Result<Self> {
        let found = FIELDS.iter().find(|field| field.0 == name);
        let unknown = || suggest::unknown("placeholder", name, &FIELDS.map(|field| field.0), &[]);
        found.map(|field| field.1).ok_or_else(unknown)
    }

    fn value(self, query: &Query) -> Value {
        let passages = query.contexts.iter().flatten();
        match self {
            Self::Question => json!(query.question),
            Self::Id => json!(query.id),
            Self::Run => json!(query.run),
            Self::Seed => json!(query.seed),
            Self::Contexts => json!(query.contexts),
            Self::ContextTexts => passages.map(Passage::titled_text).collect(),
        }
    }

    fn text(self, query: &Query) -> String {
        let texts = query.contexts.iter().flatten().map(Passage::titled_text);
        let paragraphs: Vec<String> = match self {
            Self::Contexts => (1..)
                .zip(texts)
                .map(|(n, text)| format!("[{n}] {text}"))
                .collect(),
            Self::ContextTexts => texts.collect(),
            _ => match self.value(query) {
                Value::String(text) => return text,
                number => return number.to_string(),
            },
        };
        paragraphs.join("\n\n")
    }
}

#[derive(Debug, PartialEq)]
pub(super) enum Part {
    Literal(String),
    Field(Field),
    Variable(String),
}

#[derive(Debug)]
pub(super) struct Template(pub Vec<Part>);

impl Template {
    /// Braces around anything but a name, as in a prompt that shows JSON, are text.
    pub fn parse(text: &str) -> Result<Self> {
        let (mut parts, mut rest) = (Vec::new(), text);
        while let Some(first) = rest.chars().next() {
            if let Some((name, after)) = name_between(rest, "{{", "}}") {
                parts.push(Part::Field(Field::named(name)?));
                rest = after;
            } else if let Some((name, after)) = name_between(rest, "${", "}") {
                parts.push(Part::Variable(name.to_owned()));
                rest = after;
            } else {
                match parts.last_mut() {
                    Some(Part::Literal(literal)) => literal.push(first),
                    _ => parts.push(Part::Literal(first.into())),
                }
                rest = &rest[first.len_utf8()..];
            }
        }
        Ok(Self(parts))
    }

    pub fn text(&self, query: &Query, variables: &Variables) -> String {
        let parts = self.0.iter();
        parts.map(|part| part.text(query, variables)).collect()
    }

    /// A variable before the `?` may be a whole address, so only one after it is encoded.
    pub fn url(&self, query: &Query, variables: &Variables) -> String {
        let mut url = String::new();
        for part in &self.0 {
            let text = part.text(query, variables);
            match part {
                Part::Field(_) => url += &percent_encoded(&text),
                Part::Variable(_) if url.contains('?') => url += &percent_encoded(&text),
                _ => url += &text,
            }
        }
        url
    }
}

impl Part {
    fn text(&self, query: &Query, variables: &Variables) -> String {
        match self {
            Self::Literal(text) => text.clone(),
            Self::Field(field) => field.text(query),
            Self::Variable(name) => variables.get(name).cloned().unwrap_or_default(),
        }
    }
}

pub(super) fn percent_encoded(text: &str) -> String {
    utf8_percent_encode(text, RESERVED).to_string()
}

fn name_between<'a>(text: &'a str, open: &str, close: &str) -> Option<(&'a str, &'a str)> {
    let inner = text.strip_prefix(open)?.trim_start_matches(' ');
    let end = inner.find(|c: char| !c.is_ascii_alphanumeric() && c != '_')?;
    let after = inner[end..].trim_start_matches(' ').strip_prefix(close)?;
    (end > 0).then_some((&inner[..end], after))
}

/// JSON whose strings are templates.
pub(super) enum Body {
    Fixed(Value),
    Text(Template),
    List(Vec<Body>),
    Map(Vec<(String, Body)>),
}

impl Body {
    pub fn parse(value: &Value) -> Result<Self> {
        let entry = |(key, value): (&String, _)| Ok::<_, Error>((key.clone(), Self::parse(value)?));
        Ok(match value {
            Value::String(text) => Self::Text(Template::parse(text)?),
            Value::Array(items) => {
                Self::List(items.iter().map(Self::parse).collect::<Result<_>>()?)
            }
            Value::Object(keys) => Self::Map(keys.iter().map(entry).collect::<Result<_>>()?),
            _ => Self::Fixed(value.clone()),
        })
    }

    pub fn parts(&self) -> Vec<&Part> {
        match self {
            Self::Fixed(_) => Vec::new(),
            Self::Text(template) => template.0.iter().collect(),
            Self::List(items) => items.iter().flat_map(Self::parts).collect(),
            Self::Map(entries) => entries.iter().flat_map(|entry| entry.1.parts()).collect(),
        }
    }

    /// A string that is one placeholder takes its value's type.
    pub fn fill(&self, query: &Query, variables: &Variables) -> Value {
        let fill = |body: &Self| body.fill(query, variables);
        match self {
            Self::Fixed(value) => value.clone(),
            Self::Text(template) => match template.0[..] {
                [Part::Field(field)] => field.value(query),
                _ => template.text(query, variables).into(),
            },
            Self::List(items) => items.iter().map(fill).collect(),
            Self::Map(entries) => entries
                .iter()
                .map(|(key, body)| (key, fill(body)))
                .collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const AWKWARD: &str = r#"(\{\{id\}\}|\$\{KEY\}|[{}$"\\\n&=#?%+/ a未]|\PC){0,12}"#;

    fn query(question: &str) -> Query {
        Query {
            id: "q1".into(),
            question: question.into(),
            run: 2,
            seed: 7,
            contexts: Some(vec![Passage::new("a", "One."), Passage::new("b", "Two.")]),
        }
    }

    fn variables() -> Variables {
        Variables::from([("KEY".into(), "k&y".into())])
    }

    #[test]
    fn a_lone_placeholder_keeps_its_type_and_one_in_text_is_text() {
        let body = json!([
            "{{ run }}", "{{context_texts}}", "{{contexts}}\n{{seed}}", {"k": 3}, r#"{{"a": 1}}"#
        ]);
        assert_eq!(
            Body::parse(&body).unwrap().fill(&query(""), &variables()),
            json!([2, ["One.", "Two."], "[1] One.\n\n[2] Two.\n7", {"k": 3}, r#"{{"a": 1}}"#])
        );
    }

    #[test]
    fn gold_answers_have_no_placeholder() {
        assert!(Template::parse("{{references}}").is_err());
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn any_question_arrives_as_it_was_written(question in AWKWARD) {
            let (query, variables) = (query(&question), variables());
            let body = Body::parse(&json!(["{{question}}", "Q: {{question}}"])).unwrap();
            let expected = json!([question, format!("Q: {question}")]);
            prop_assert_eq!(body.fill(&query, &variables), expected);

            let url = Template::parse("http://localhost/?q={{question}}&key=${KEY}").unwrap();
            let url = reqwest::Url::parse(&url.url(&query, &variables)).unwrap();
            let values: Vec<String> = url.query_pairs().map(|pair| pair.1.into()).collect();
            prop_assert_eq!(values, [question.as_str(), "k&y"]);
        }

        #[test]
        fn a_template_loses_none_of_its_text(text in AWKWARD) {
            let text = text.replace(' ', "");
            let Ok(template) = Template::parse(&text) else { return Ok(()) };
            let written = template.0.iter().map(|part| match part {
                Part::Literal(text) => text.clone(),
                Part::Field(_) => "{{id}}".to_owned(),
                Part::Variable(name) => format!("${{{name}}}"),
            });
            prop_assert_eq!(written.collect::<String>(), text);
        }
    }
}
