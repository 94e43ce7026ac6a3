//! The models that a retriever names, and the keys that do not go together.

use ragtrial_core::spec::{GeneratorSpec, ModelSpec, RetrieverKind, RetrieverSpec, Spec, Wanted};
use ragtrial_core::{Error, Result};
use ragtrial_pipeline::Condition;

use super::names::model;

/// The key, the role and the name of the models that embed, rerank, rewrite and summarise.
pub fn names(retriever: &RetrieverSpec) -> [(&'static str, &'static str, Option<&String>); 4] {
    let reranker = retriever.rerank.as_ref().map(|rerank| &rerank.model);
    let summariser = retriever.communities.as_ref().map(|groups| &groups.model);
    let summariser = summariser.filter(|name| *name != GeneratorSpec::EXTRACTIVE);
    [
        (
            "retriever.model",
            "embedding model",
            retriever.model.as_ref(),
        ),
        ("retriever.rerank.model", "reranker", reranker),
        (
            "retriever.rewrite",
            "rewriting model",
            retriever.rewrite.as_ref(),
        ),
        ("retriever.communities.model", "summariser", summariser),
    ]
}

/// In the order of [`names`].
pub fn models(spec: &Spec) -> Result<[Option<ModelSpec>; 4]> {
    let mut models: [Option<ModelSpec>; 4] = Default::default();
    for (slot, (_, role, name)) in models.iter_mut().zip(spec.retriever.iter().flat_map(names)) {
        let built_in = Vec::from_iter((role == "summariser").then_some(GeneratorSpec::EXTRACTIVE));
        *slot = (name.map(|name| model(spec, name, role, &built_in))).transpose()?;
    }
    Ok(models)
}

pub fn check(spec: &Spec) -> Result<()> {
    let Some(retriever) = &spec.retriever else {
        return Ok(());
    };
    if let Some((message, help)) = mismatch(retriever) {
        return Err(Error::input(message).with_help(help));
    }
    for (condition, wanted) in retriever.filter.iter().flat_map(Condition::all) {
        let key = format!("`retriever.filter.{}`", condition.key());
        match (&wanted.value, &wanted.column) {
            (Some(value), None) => {
                (condition.read(value)).map_err(|cause| Error::input(cause).at(key))?;
            }
            (None, Some(_)) => {}
            _ => {
                let error = Error::input(format!("{key} takes either a value or a column"));
                return Err(error.with_help("write the value alone, or `{column: NAME}`"));
            }
        }
    }
    let day = |wanted: &Option<Wanted>| Condition::From.read(wanted.as_ref()?.value.as_ref()?).ok();
    if let Some(filter) = &retriever.filter
        && let Some((from, until)) = day(&filter.from).zip(day(&filter.until))
        && from > until
    {
        let message = format!("`retriever.filter` admits no day: {from} is after {until}");
        return Err(Error::input(message).with_help("put the earlier day in `from`"));
    }
    models(spec).map(drop)
}

fn mismatch(retriever: &RetrieverSpec) -> Option<(&'static str, &'static str)> {
    use RetrieverKind::{Bm25, Communities, Dense, Graph, Hybrid};
    let (kind, weights) = (retriever.kind, retriever.weights.unwrap_or_default());
    let candidates = retriever.rerank.as_ref().map(|rerank| rerank.candidates);
    let is_idle = |filter| Condition::all(filter).next().is_none();
    Some(match (kind, &retriever.model) {
        (Dense, None) => (
            "a dense retriever needs an embedding model",
            "add one, such as `model: openai/text-embedding-3-small`",
        ),
        (Bm25, Some(_)) => (
            "BM25 takes no `model`",
            "add `kind: dense`, or remove `model`",
        ),
        (Graph | Communities, Some(_)) => (
            "a graph retriever takes no `model`",
            "remove it; the model that writes summaries goes in `communities.model`",
        ),
        (Hybrid, None) if weights.vector > 0.0 => (
            "a hybrid's vector part needs an embedding model",
            "add `model`, or leave that part out with `weights: {vector: 0}`",
        ),
        (Hybrid, Some(_)) if weights.vector == 0.0 => (
            "a hybrid without a vector part takes no `model`",
            "remove `model`, or raise `weights.vector`",
        ),
        _ if kind != Hybrid && (retriever.weights.is_some() || retriever.fusion.is_some()) => (
            "`weights` and `fusion` are for a hybrid",
            "add `kind: hybrid`, or remove them",
        ),
        _ if weights.vector + weights.keyword + weights.graph == 0.0 => (
            "every weight of the hybrid is 0",
            "raise `weights.keyword` or another",
        ),
        _ if kind != Communities && retriever.communities.is_some() => (
            "`retriever.communities` is for the kind `communities`",
            "add `kind: communities`, or remove it",
        ),
        _ if retriever.filter.as_ref().is_some_and(is_idle) => (
            "`retriever.filter` filters by nothing",
            "add `tenant`, `version`, `from` or `until`",
        ),
        _ if candidates.is_some_and(|candidates| candidates < retriever.top_k) => (
            "`retriever.rerank.candidates` is less than `top_k`",
            "raise it to `top_k` or more",
        ),
        _ => return None,
    })
}
