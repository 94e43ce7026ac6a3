//! What `traces:` names, and what it cannot go with.

use ragtrial_core::Error;
use ragtrial_core::spec::{ModelSpec, Spec};

use super::names::{JudgeName, judge_name, model};
use super::shape::Located;
use super::source::KeyPath;

pub fn models(spec: &Spec) -> Vec<ModelSpec> {
    let traces = spec.traces.iter();
    let judge = traces
        .clone()
        .find_map(|t| judge_name(spec, t.judge.as_ref()?).ok());
    let voters = judge.iter().flat_map(JudgeName::voters);
    let judging = voters.filter_map(|voter| match voter {
        JudgeName::Model(model) => Some((**model).clone()),
        _ => None,
    });
    let names = traces.flat_map(|traces| traces.models());
    let named = names.filter_map(|name| model(spec, name, "model", &[]).ok());
    named.chain(judging).collect()
}

pub fn check(spec: &Spec) -> Located<()> {
    let Some(traces) = &spec.traces else {
        return Ok(());
    };
    let at = |key: &str| KeyPath::of("traces").key(key);
    if spec.generates() || spec.retrieves() {
        let error = Error::input(
            "`traces` judges recorded steps, so it takes no `generator`, `retriever` or `system`",
        );
        let help = "remove those; `traces.replay` puts a model in the agent's place";
        return Err((error.with_help(help), KeyPath::of("traces")));
    }
    if traces.judge.is_some() && traces.model.is_some() {
        let error = Error::input("`traces` has both a `judge` and a `model`");
        return Err((
            error.with_help("keep one, or give each an arm under `arms`"),
            at("model"),
        ));
    }
    if let Some(name) = &traces.judge {
        judge_name(spec, name).map_err(|error| (error, at("judge")))?;
    }
    for (key, name) in [
        ("model", traces.model.as_deref()),
        ("replay", traces.replayer()),
    ] {
        if let Some(name) = name {
            model(spec, name, "model", &[]).map_err(|error| (error, at(key)))?;
        }
    }
    Ok(())
}
