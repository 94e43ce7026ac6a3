//! Reads the answer and the passages out of a system's reply.

use ragtrial_core::spec::{HttpSpec, SystemRole};
use ragtrial_core::{Error, Hit, Meta, Passage, Result};
use serde_json::Value;

use super::path::Path;

/// The others are those of LangChain's and Haystack's documents.
const TEXT_KEYS: [&str; 3] = ["text", "page_content", "content"];
const SHOWN_CHARACTERS: usize = 40;
const SHOWN_KEYS: usize = 20;
const SHOWN_DEPTH: usize = 5;

/// The passages of one reply, best first.
pub struct Found {
    pub hits: Vec<Hit>,
    pub holding: Holding,
}

/// What a system says of its passages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Holding {
    /// Without ids of their own they are numbered, and say nothing about retrieval.
    pub ids: bool,
    /// Without text they can be neither judged against nor answered from.
    pub text: bool,
}

impl Holding {
    pub const ALL: Self = Self {
        ids: true,
        text: true,
    };

    pub fn or(self, other: Self) -> Self {
        Self {
            ids: self.ids || other.ids,
            text: self.text || other.text,
        }
    }
}

pub struct Reader {
    role: SystemRole,
    answer: Path,
    contexts: Path,
    /// Whether a reply without `contexts` is a failure.
    needs_contexts: bool,
    ids: Option<Path>,
    titles: Option<Path>,
    scores: Option<Path>,
}

impl Reader {
    pub fn new(spec: &HttpSpec, role: SystemRole) -> Result<Self> {
        let of_passages = [&spec.contexts, &spec.ids, &spec.titles, &spec.scores];
        let unused = match role {
            SystemRole::Retriever if spec.answer.is_some() => Some(("retriever", "an answer")),
            SystemRole::Generator if of_passages.iter().any(|path| path.is_some()) => {
                Some(("generator", "passages"))
            }
            _ => None,
        };
        if let Some((role, what)) = unused {
            return Err(Error::input(format!(
                "the system is only the {role}, so a path to {what} would not be read"
            ))
            .with_help("remove the path, or let the system be both retriever and generator"));
        }
        let optional = |path: &Option<String>| path.as_deref().map(Path::parse).transpose();
        Ok(Self {
            role,
            answer: Path::parse(spec.answer.as_deref().unwrap_or("answer"))?,
            contexts: Path::parse(spec.contexts.as_deref().unwrap_or("contexts"))?,
            needs_contexts: spec.contexts.is_some() || !role.generates() && spec.ids.is_none(),
            ids: optional(&spec.ids)?,
            titles: optional(&spec.titles)?,
            scores: optional(&spec.scores)?,
        })
    }

    pub fn read(&self, reply: &Value) -> Result<(Option<String>, Option<Found>), String> {
        // Plain text is an answer only where the spec says so, and is never a passage.
        if let Value::String(text) = reply
            && (text.trim().is_empty() || self.needs_contexts || self.answer.find(reply).is_none())
        {
            return Err(format!(
                "the reply is not a JSON object: {}",
                outline(reply, 0)
            ));
        }
        let read = || {
            let answer = self
                .role
                .generates()
                .then(|| self.answer(reply))
                .transpose()?;
            let found = self
                .role
                .retrieves()
                .then(|| self.passages(reply))
                .transpose()?;
            Ok((answer, found.flatten()))
        };
        read().map_err(|cause: String| format!("{cause}; the reply holds {}", outline(reply, 0)))
    }

    fn answer(&self, reply: &Value) -> Result<String, String> {
        let path = &self.answer.written;
        let found = self
            .answer
            .find(reply)
            .ok_or_else(|| nothing("answer", &self.answer))?;
        text(&found).ok_or_else(|| format!("the answer at `{path}` is not text"))
    }

    fn passages(&self, reply: &Value) -> Result<Option<Found>, String> {
        let column =
            |path: &Option<Path>, what| path.as_ref().map(|p| list(p, what, reply)).transpose();
        let ids = column(&self.ids, "ids")?;
        let (titles, scores) = (
            column(&self.titles, "titles")?,
            column(&self.scores, "scores")?,
        );
        let items = match (list(&self.contexts, "passages", reply), &ids) {
            (Ok(items), _) => items,
            (Err(cause), _) if self.needs_contexts => return Err(cause),
            (Err(_), Some(ids)) => vec![Value::Null; ids.len()],
            (Err(_), None) => return Ok(None),
        };
        let mut columns = [&ids, &titles, &scores].into_iter().flatten();
        if let Some(column) = columns.find(|column| column.len() != items.len()) {
            let (passages, others) = (items.len(), column.len());
            return Err(format!(
                "{passages} passages have {others} ids, titles or scores"
            ));
        }
        let (mut hits, mut with_id, mut with_text) = (Vec::new(), 0, 0);
        for (index, item) in items.iter().enumerate() {
            let field = |column: &Option<Vec<Value>>, key: &str| {
                column
                    .as_ref()
                    .map_or(&item[key], |column| &column[index])
                    .clone()
            };
            let id = text(&field(&ids, "id"));
            let under_key = TEXT_KEYS.iter().find_map(|key| item.get(key));
            let words = text(under_key.unwrap_or(item));
            with_id += usize::from(id.is_some());
            with_text += usize::from(words.is_some());
            let passage = Passage {
                id: id.unwrap_or_else(|| (index + 1).to_string()),
                title: text(&field(&titles, "title")),
                text: words.unwrap_or_default(),
                meta: item.as_object().and_then(Meta::from_fields),
            };
            let score = text(&field(&scores, "score")).and_then(|score| score.parse().ok());
            hits.push(Hit {
                passage: passage.into(),
                score: score.filter(|score: &f64| score.is_finite()),
            });
        }
        let (have_ids, have_text) = (with_id == hits.len(), with_text == hits.len());
        let text_sought = self.contexts.written.contains("].");
        if !have_text && (with_text > 0 || !have_ids || text_sought) {
            return Err(format!(
                "a passage at `{}` has no text",
                self.contexts.written
            ));
        }
        if !have_ids && (with_id > 0 || ids.is_some()) {
            return Err("a passage has no id".to_owned());
        }
        Ok(Some(Found {
            hits,
            holding: Holding {
                ids: have_ids,
                text: have_text,
            },
        }))
    }
}

fn nothing(what: &str, path: &Path) -> String {
    format!("no {what} at `{}`", path.written)
}

/// A lone value is a list of one.
fn list(path: &Path, what: &str, reply: &Value) -> Result<Vec<Value>, String> {
    match path.find(reply) {
        Some(Value::Array(items)) if items.is_empty() || items.iter().any(|i| !i.is_null()) => {
            Ok(items)
        }
        Some(Value::Array(_)) | None => Err(nothing(what, path)),
        Some(lone) => Ok(vec![lone]),
    }
}

fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

/// A reply's keys with the start of each value, from which a path can be written.
fn outline(value: &Value, depth: usize) -> String {
    let inner = |value| outline(value, depth + 1);
    let quoted = |text: &str| match text.char_indices().nth(SHOWN_CHARACTERS) {
        Some((end, _)) => format!("{:?}", format!("{}…", &text[..end])),
        None => format!("{text:?}"),
    };
    match value {
        Value::Array(_) | Value::Object(_) if depth == SHOWN_DEPTH => "…".to_owned(),
        Value::String(text) => quoted(text),
        Value::Array(items) => match &items[..] {
            [] => "[]".to_owned(),
            [only] => format!("[{}]", inner(only)),
            [first, ..] => format!("[{}, …]", inner(first)),
        },
        Value::Object(entries) => {
            let shown = entries.iter().take(SHOWN_KEYS);
            let shown = shown.map(|(key, value)| format!("{}: {}", quoted(key), inner(value)));
            let more = (entries.len() > SHOWN_KEYS).then(|| "…".to_owned());
            format!("{{{}}}", shown.chain(more).collect::<Vec<_>>().join(", "))
        }
        _ => value.to_string(),
    }
}
