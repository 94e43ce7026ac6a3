//! A diagnosis's other retriever, as an arm of its own that is planned and opened, and never run.

use ragtrial_core::spec::{DiagnosisMode, GeneratorSpec, Spec};
use ragtrial_core::{Error, Result};
use serde_json::json;

use super::shape::Located;
use super::source::KeyPath;

/// It searches what the arm's own retriever may, unless it names a corpus or a filter itself.
pub fn other_retriever(spec: &Spec) -> Result<Option<Spec>> {
    let Some(mut other) = spec.diagnosis.as_ref().and_then(|d| d.retriever.clone()) else {
        return Ok(None);
    };
    if let Some(own) = &spec.retriever {
        other.filter = other.filter.or_else(|| own.filter.clone());
        other.drop_self_matches |= own.drop_self_matches;
        if other.corpus.is_none() {
            other.corpus.clone_from(&own.corpus);
            other.chunker = other.chunker.or(own.chunker);
            other.corpus_size = other.corpus_size.or(own.corpus_size);
            other.skip_bad_files |= own.skip_bad_files;
        }
    }
    let arm = json!({
        "dataset": spec.dataset,
        "retriever": other,
        "models": spec.models,
        "prompts": spec.prompts,
        "seed": spec.seed,
        "concurrency": spec.concurrency,
        // An arm must have something to score, and these need no model.
        "generator": GeneratorSpec::new(GeneratorSpec::EXTRACTIVE),
        "metrics": ["answer_rate"],
        "judges": [],
    });
    serde_json::from_value(arm).map_err(|cause| Error::input(cause.to_string()))
}

pub fn check(spec: &Spec) -> Located<()> {
    let at = || KeyPath::of("diagnosis.retriever");
    let Some(other) = other_retriever(spec).map_err(|error| (error, at()))? else {
        return Ok(());
    };
    if (spec.diagnosis.iter()).any(|diagnosis| diagnosis.mode == DiagnosisMode::Attribute) {
        let error = Error::input("`attribute` replays nothing, so it takes no `retriever`");
        return Err((error.with_help("use `mode: confirm`, or remove it"), at()));
    }
    super::names::check_arm(&other).map_err(|(error, _)| (error, at()))
}
