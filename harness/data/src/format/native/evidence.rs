//! A `gold_evidence` cell: quotes, spans of documents, or whole documents.

use ragtrial_core::text::Quotable;
use ragtrial_core::{Error, Evidence, Result};
use serde_json::{Map, Value};

use crate::cell;
use crate::columns::Columns;

const FORMS: &str = r#"write a quote, {"document": "a.md", "quote": "..."}, {"document": "a.md", "start": 0, "end": 80} or {"document": "a.md"}"#;

#[derive(Clone, Copy, PartialEq)]
enum Field {
    Document,
    Quote,
    Start,
    End,
}

const FIELDS: Columns<Field> = Columns(&[
    ("document", Field::Document),
    ("doc_id", Field::Document),
    ("file", Field::Document),
    ("文档", Field::Document),
    ("quote", Field::Quote),
    ("text", Field::Quote),
    ("原文", Field::Quote),
    ("start", Field::Start),
    ("end", Field::End),
]);

/// A piece that is given twice counts once.
pub(super) fn evidence(value: Value) -> Result<Vec<Evidence>> {
    let mut pieces = Vec::new();
    for item in cell::leaves(cell::list(value)?.unwrap_or_default()) {
        let piece = match item {
            Value::Object(fields) => Some(piece(fields).map_err(|e| e.with_help(FORMS))?),
            item => quote(item)?.map(|quote| Evidence {
                quote: Some(quote),
                ..Evidence::default()
            }),
        };
        if let Some(piece) = piece.filter(|piece| !pieces.contains(piece)) {
            pieces.push(piece);
        }
    }
    Ok(pieces)
}

fn piece(fields: Map<String, Value>) -> Result<Evidence> {
    let mut cells = FIELDS.assign(fields)?;
    let document = cells.take(Field::Document, cell::name)?;
    let quote = cells.take(Field::Quote, quote)?;
    let span = match (
        cells.take(Field::Start, offset)?,
        cells.take(Field::End, offset)?,
    ) {
        (None, None) => None,
        (Some(start), Some(end)) if start < end => Some(start..end),
        _ => {
            return Err(Error::input(
                "a span needs a `start`, and an `end` after it",
            ));
        }
    };
    let other = cells.others.iter().find(|(_, value)| !value.is_null());
    match (&document, &quote, &span, other) {
        (None, None, ..) => Err(Error::input(
            "the evidence has no `quote` and no `document`",
        )),
        // A misspelt `quote` would turn the evidence into the whole document.
        (_, None, None, Some((key, _))) => Err(Error::input(format!(
            "the evidence has no `quote`, but the unknown key {key:?}"
        ))),
        // Offsets that come with a quote are of some other parser's text.
        _ => Ok(Evidence {
            span: span.filter(|_| quote.is_none()),
            document,
            quote,
        }),
    }
}

fn quote(value: Value) -> Result<Option<String>> {
    match cell::text(value)?.filter(|text| !text.trim().is_empty()) {
        Some(quote) if Quotable::new(&quote).is_empty() => {
            Err(cell::unexpected("a quote with words", &quote.into()))
        }
        quote => Ok(quote.map(|quote| quote.trim().to_owned())),
    }
}

fn offset(value: Value) -> Result<Option<usize>> {
    match cell::number(value.clone())? {
        Some(at) if at < 0.0 || at.fract() != 0.0 => Err(cell::unexpected("an offset", &value)),
        at => Ok(at.map(|at| at as usize)),
    }
}
