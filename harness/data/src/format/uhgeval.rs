//! UHGEval (Liang et al. 2024): the start of a Chinese news item, with its real next sentence and a
//! hallucinated one.

use ragtrial_core::spec::DatasetSpec;
use ragtrial_core::{Example, Result};
use serde::Deserialize;

use super::{Format, Reader, Source, layout};
use crate::cell::Text;

pub(super) const FORMAT: Format = Format {
    name: "uhgeval",
    recognises: |file| file.has_columns(&["newsbeginning", "hallucinatedcontinuation"]),
    open,
};

#[derive(Deserialize)]
struct News {
    id: Text,
    headline: String,
    #[serde(rename = "broadcastdate")]
    date: String,
    #[serde(rename = "type")]
    kind: Option<String>,
    #[serde(rename = "newsbeginning")]
    beginning: String,
    #[serde(rename = "hallucinatedcontinuation")]
    hallucinated: String,
    #[serde(rename = "generatedby")]
    model: Option<String>,
    #[serde(rename = "realcontinuation")]
    real: String,
    /// Starts with the real continuation, word for word.
    #[serde(rename = "newsremainder", default)]
    remainder: String,
}

fn open(source: &Source, _: &DatasetSpec) -> Result<Reader> {
    let reader = layout::reader(source.file(FORMAT.name)?, FORMAT.name, examples);
    Ok(reader.noting(
        "UHGEval's labels say whether a continuation is true, not whether the context supports \
         it: the context is the news item without the real continuation",
    ))
}

fn examples(news: News, _: u64) -> Result<Vec<Example>> {
    let context = [&news.headline, &news.date, &news.beginning].map(|part| part.trim());
    // The rest of the item is evidence, but the real continuation would give its label away.
    let rest = news.remainder.replace(news.real.trim(), "");
    let parts = [context.join("\n"), rest.trim().to_owned()];
    let contexts = super::numbered(parts.into_iter().filter(|part| !part.is_empty()));
    let continuations = [
        ("real", news.real, None, false),
        ("hallucinated", news.hallucinated, news.model, true),
    ];
    let examples = continuations.map(|(name, text, model, hallucinated)| Example {
        id: format!("{}/{name}", news.id.0),
        contexts: Some(contexts.clone()),
        // The indentation of a real paragraph would give the label away.
        answer: Some(text.trim().to_owned()),
        hallucinated: Some(hallucinated),
        group: Some(news.id.0.clone()),
        columns: super::columns([("type", news.kind.clone()), ("model", model)]),
        ..Example::default()
    });
    Ok(examples.into())
}
