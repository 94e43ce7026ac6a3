//! The request that `system.http` describes.

use ragtrial_core::spec::{HttpSpec, SystemRole};
use ragtrial_core::{Error, Result};
use reqwest::Method;
use reqwest::header::HeaderName;
use serde_json::{Value, json};

use super::template::{Body, Field, Part, Template};
use crate::remote::Address;

const METHODS: [Method; 4] = [Method::GET, Method::POST, Method::PUT, Method::PATCH];
/// How the names of credentials end, without case and punctuation.
const SECRET_NAMES: [&str; 9] = [
    "authorization",
    "auth",
    "apikey",
    "accesskey",
    "subscriptionkey",
    "token",
    "secret",
    "password",
    "cookie",
];

pub(super) struct RequestTemplate {
    pub method: Method,
    pub url: Template,
    pub headers: Vec<(HeaderName, Template)>,
    pub body: Option<Body>,
    written: HttpSpec,
}

impl RequestTemplate {
    pub fn new(spec: &HttpSpec, role: SystemRole) -> Result<Self> {
        let url = Template::parse(spec.url.trim())?;
        let method = method(spec, &url)?;
        let body = body(spec, &method, role)?;
        refuse_written_secrets(spec, body.as_ref())?;
        check_url(spec.url.trim())?;
        let header = |(name, value): (&String, &String)| {
            let invalid = |_| Error::input(format!("{name:?} is not a valid name for a header"));
            Ok((
                HeaderName::try_from(name).map_err(invalid)?,
                Template::parse(value)?,
            ))
        };
        let request = Self {
            method,
            url,
            headers: spec.headers.iter().map(header).collect::<Result<_>>()?,
            body: body.as_ref().map(Body::parse).transpose()?,
            written: spec.clone(),
        };
        request.check_placeholders(role)?;
        Ok(request)
    }

    /// Variables stand as their names.
    pub fn label(&self) -> String {
        format!("{} {}", self.method, self.written.url.trim())
    }

    pub fn identity(&self) -> Value {
        json!([self.written.headers, self.written.body])
    }

    pub fn parts(&self) -> impl Iterator<Item = &Part> {
        let headers = self.headers.iter().flat_map(|header| &header.1.0);
        let body = self.body.iter().flat_map(Body::parts);
        self.url.0.iter().chain(headers).chain(body)
    }

    fn check_placeholders(&self, role: SystemRole) -> Result<()> {
        let holds = |fields: [Field; 2]| {
            (self.parts()).any(|part| matches!(part, Part::Field(field) if fields.contains(field)))
        };
        let mut in_headers = self.headers.iter().flat_map(|header| &header.1.0);
        let holds_passages = holds([Field::Contexts, Field::ContextTexts]);
        let (mistake, help) = if in_headers.any(|part| matches!(part, Part::Field(_))) {
            (
                "a header cannot hold a placeholder",
                "move it to `body` or `url`",
            )
        } else if !holds([Field::Question, Field::Id]) {
            (
                "the request does not hold the question",
                r#"put "{{question}}", with two braces and in quotes, in `body` or `url`"#,
            )
        } else if holds_passages && role.retrieves() {
            (
                "the request holds passages, but this system finds its own",
                "set `system.role: generator`, or remove the placeholder",
            )
        } else if !holds_passages && !role.retrieves() {
            (
                "the system is the generator, but the request does not hold the passages",
                r#"put "{{contexts}}" or "{{context_texts}}" in `body`"#,
            )
        } else {
            return Ok(());
        };
        Err(Error::input(mistake).with_help(help))
    }
}

fn method(spec: &HttpSpec, url: &Template) -> Result<Method> {
    let Some(name) = &spec.method else {
        let is_get = spec.body.is_none() && url.0.contains(&Part::Field(Field::Question));
        return Ok(if is_get { Method::GET } else { Method::POST });
    };
    let found = METHODS
        .into_iter()
        .find(|method| method.as_str().eq_ignore_ascii_case(name));
    found.ok_or_else(|| {
        Error::input(format!("unknown method {name:?}")).with_help("use GET, POST, PUT or PATCH")
    })
}

fn body(spec: &HttpSpec, method: &Method, role: SystemRole) -> Result<Option<Value>> {
    Ok(Some(match &spec.body {
        // As pasted from a curl command.
        Some(Value::String(text)) => serde_json::from_str(text).map_err(|cause| {
            Error::input(format!("`body` is text that is not JSON: {cause}"))
                .with_help(r#"write it as a map, such as `body: {query: "{{question}}"}`"#)
        })?,
        Some(body) => body.clone(),
        None if method == Method::GET => return Ok(None),
        None if role.retrieves() => json!({"question": "{{question}}"}),
        None => json!({"question": "{{question}}", "contexts": "{{contexts}}"}),
    }))
}

fn authority(url: &str) -> &str {
    let rest = url.split_once("://").map_or(url, |(_, rest)| rest);
    rest.split(['/', '?']).next().unwrap_or_default()
}

fn check_url(url: &str) -> Result<()> {
    let authority = authority(url);
    if authority.contains("{{") {
        return Err(Error::input("a placeholder cannot be part of the host")
            .with_help("put it in the path, the query or `body`"));
    }
    match authority.contains("${") || url.starts_with("${") {
        true => Ok(()),
        false => Address::parse(url, "`url`").map(drop),
    }
}

/// The spec is copied into the run folder, which people pass on.
fn refuse_written_secrets(spec: &HttpSpec, body: Option<&Value>) -> Result<()> {
    let headers = spec
        .headers
        .iter()
        .map(|(name, value)| (name.as_str(), value.as_str()));
    let query = spec.url.split_once('?').map_or("", |(_, query)| query);
    let parameters = query.split('&').filter_map(|pair| pair.split_once('='));
    let login = authority(&spec.url).rsplit_once('@').map(|(login, _)| {
        (
            "password",
            login
                .split_once(':')
                .map_or(login, |(_, password)| password),
        )
    });
    let fields = body.and_then(Value::as_object).into_iter().flatten();
    let fields = fields.filter_map(|(name, value)| Some((name.as_str(), value.as_str()?)));
    let mut all = headers.chain(parameters).chain(login).chain(fields);
    let is_written =
        |value: &str| !value.is_empty() && !value.contains("${") && !value.contains("{{");
    match all.find(|(name, value)| names_a_secret(name) && is_written(value)) {
        None => Ok(()),
        Some((name, _)) => Err(Error::input(format!(
            "`{name}` is written in the spec, which is copied into the run folder"
        ))
        .with_help("export the secret as, say, RAG_KEY, and write ${RAG_KEY} in its place")),
    }
}

pub(super) fn names_a_secret(name: &str) -> bool {
    let name = name.to_lowercase().replace(['-', '_'], "");
    name == "key" || SECRET_NAMES.iter().any(|ending| name.ends_with(ending))
}
