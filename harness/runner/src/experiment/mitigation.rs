//! Checks `mitigation:` against the rest of the spec.

use ragtrial_core::spec::{MitigationKind, MitigationSpec, ModelSpec, Spec};
use ragtrial_core::{Error, Result};

use super::names::{JudgeName, detector_model, generator_model, judge_name};
use super::shape::Located;
use super::source::KeyPath;

pub fn check(spec: &Spec) -> Located<()> {
    let Some(mitigation) = spec.mitigation() else {
        return Ok(());
    };
    let top = KeyPath::of("mitigation");
    let wrong = |key: &str, message: String, help: &str| {
        Err((Error::input(message).with_help(help), top.key(key)))
    };
    let (kind, name) = (mitigation.kind, mitigation.kind.as_str());
    let writer = generator_model(spec).map_err(|error| (error, KeyPath::of("generator")))?;
    if let Some((key, owner)) = foreign_key(mitigation) {
        let message = format!("`mitigation.{key}` is for `{owner}`, not `{name}`");
        return wrong(key, message, "list a map for each kind, with its own keys");
    }
    if mitigation.grader.is_some() && mitigation.reranker.is_some() {
        let message = "both `grader` and `reranker` would grade the passages".to_owned();
        return wrong("reranker", message, "remove one");
    }
    if spec.system.is_some() {
        let message = format!("`{name}` cannot reach inside your `system`");
        return wrong(
            "kind",
            message,
            "use `retriever` and `generator` in its place",
        );
    }
    let Some(retriever) = &spec.retriever else {
        let message = format!("`{name}` searches again, so it needs a `retriever`");
        return wrong("kind", message, "add one, such as `retriever: bm25`");
    };
    if mitigation.enough > Some(retriever.top_k) {
        let message = "`mitigation.enough` is more than `retriever.top_k`".to_owned();
        return wrong("enough", message, "lower it to `top_k` or less");
    }
    if kind != MitigationKind::Corrective && spec.generator.is_none() {
        let message = format!("`{name}` writes the answer again, so it needs a `generator`");
        return wrong("kind", message, "name a model as `generator`");
    }
    let has_logprobs = (writer.as_ref()).is_some_and(|model| model.provider != "anthropic");
    if kind == MitigationKind::ForwardLooking && !has_logprobs {
        let message = format!("`{name}` needs log-probabilities, and this generator gives none");
        let help = "use a local model or an OpenAI-compatible endpoint, or `self-reflective`";
        return wrong("kind", message, help);
    }
    let without_self = |key: &str, help| {
        let message = format!("`mitigation.{key}` is the generator's model, and there is none");
        wrong(key, message, help)
    };
    for (key, name) in mitigation.models() {
        let model = detector_model(spec, name).map_err(|error| (error, top.key(key)))?;
        if model.is_none() && writer.is_none() {
            return without_self(key, "name a model there; `reranker` can grade passages too");
        }
    }
    if let Some(critic) = mitigation.critic() {
        let judge = judge_name(spec, critic).map_err(|error| (error, top.key("critic")))?;
        if judge.needs_generator() && writer.is_none() {
            return without_self(
                "critic",
                "name a judge there, such as `verifier` or `lexical`",
            );
        }
    }
    if mitigation.router.is_some() && writer.is_none() {
        let message = "`extractive` cannot answer without passages".to_owned();
        return wrong(
            "router",
            message,
            "remove `router`, or name a model as `generator`",
        );
    }
    Ok(())
}

/// A key that belongs to another kind, and that kind.
fn foreign_key(spec: &MitigationSpec) -> Option<(&'static str, &'static str)> {
    use MitigationKind::{Corrective, SelfReflective};
    let keys = [
        ("grader", spec.grader.is_some(), Corrective),
        ("reranker", spec.reranker.is_some(), Corrective),
        ("enough", spec.enough.is_some(), Corrective),
        ("rewriter", spec.rewriter.is_some(), Corrective),
        ("critic", spec.critic.is_some(), SelfReflective),
        ("router", spec.router.is_some(), SelfReflective),
    ];
    let mut foreign = keys.into_iter().filter(|key| key.1 && key.2 != spec.kind);
    foreign.next().map(|(key, _, owner)| (key, owner.as_str()))
}

/// The models that the mitigation names, other than the generator's.
pub fn models(spec: &Spec) -> Result<Vec<ModelSpec>> {
    let Some(mitigation) = spec.mitigation() else {
        return Ok(Vec::new());
    };
    let mut models = Vec::new();
    for (_, name) in mitigation.models() {
        models.extend(detector_model(spec, name)?);
    }
    if let Some(critic) = mitigation.critic() {
        for voter in judge_name(spec, critic)?.voters() {
            if let JudgeName::Model(model) = voter {
                models.push((**model).clone());
            }
        }
    }
    Ok(models)
}
