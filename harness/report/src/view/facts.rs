//! The five facts that make a number reproducible.

use ragtrial_core::Metric;
use ragtrial_core::manifest::{
    ArmFacts, JudgeFacts, Manifest, ModelFacts, PromptFacts, SystemFacts,
};
use serde::Serialize;

use super::arms::{Shared, shared};
use crate::messages::Messages;

const SHORT_HASH: usize = 8;

#[derive(Serialize)]
pub struct Fact {
    title: String,
    lines: Vec<Shared<Line>>,
}

#[derive(Default, PartialEq, Serialize)]
pub struct Line {
    lead: String,
    details: Vec<String>,
    /// A prompt's template.
    template: Option<String>,
}

pub fn facts(manifest: &Manifest, words: &Messages) -> Vec<Fact> {
    let fact = |title: &str, lines: fn(&ArmFacts, &Messages) -> Vec<Line>| Fact {
        title: words.get(title),
        lines: shared(manifest.arms.iter().map(|arm| lines(arm, words))),
    };
    let mut facts = vec![
        fact("facts.dataset.title", dataset),
        fact("facts.retrieval.title", retrieval),
        fact("facts.model.title", generator),
        fact("facts.mitigation", mitigation),
        fact("facts.judge.title", judges),
        fact("facts.detectors", detectors),
        fact("facts.measures", measures),
        fact("facts.runs.title", runs),
    ];
    facts.retain(|fact| !fact.lines.is_empty());
    facts
}

fn line(lead: String, details: Vec<String>) -> Line {
    Line {
        lead,
        details,
        template: None,
    }
}

fn short(hash: &str) -> String {
    hash.chars().take(SHORT_HASH).collect()
}

fn dataset(arm: &ArmFacts, words: &Messages) -> Vec<Line> {
    let data = &arm.dataset;
    let split = match &data.split {
        Some(split) => words.fill("facts.dataset.split", &[("split", split)]),
        None => words.get("facts.dataset.no_split"),
    };
    let size = match data.examples_available {
        all if all > data.examples => words.fill(
            "facts.dataset.some",
            &[("n", &data.examples), ("all", &all)],
        ),
        _ => words.count("facts.dataset.examples", data.examples),
    };
    let format = words.fill("facts.dataset.format", &[("format", &data.format)]);
    let files = (data.files.iter())
        .map(|(name, hash)| words.fill("facts.file", &[("name", name), ("hash", &short(hash))]));
    let columns = (data.columns.iter()).map(|(role, column)| {
        words.fill(
            "facts.dataset.column",
            &[("role", role), ("column", column)],
        )
    });
    let skipped =
        (data.skipped_rows > 0).then(|| words.count("facts.dataset.skipped", data.skipped_rows));
    let details = [size].into_iter().chain(skipped).chain([format]);
    let details = details.chain(columns).chain(files).collect();
    vec![line(words.list([data.name.clone(), split]), details)]
}

fn retrieval(arm: &ArmFacts, words: &Messages) -> Vec<Line> {
    if let Some(system) = arm.system.as_ref().filter(|system| system.role.retrieves()) {
        let passages = match system.most_passages {
            Some(most) => words.count("facts.system.passages", most as u64),
            None => words.get("facts.system.no_passages"),
        };
        return vec![own_system(system, passages, words)];
    }
    let Some(retriever) = &arm.retriever else {
        return vec![line(words.get("facts.retrieval.none"), Vec::new())];
    };
    let top_k = match retriever.top_k {
        Some(k) => words.fill("facts.retrieval.top_k", &[("k", &k)]),
        None => words.get("facts.retrieval.no_top_k"),
    };
    let hash = (retriever.source_sha256.iter())
        .map(|hash| words.fill("facts.hash", &[("hash", &short(hash))]));
    let details = [retriever.method.clone()].into_iter().chain(hash).collect();
    vec![line(words.list([retriever.source.clone(), top_k]), details)]
}

fn generator(arm: &ArmFacts, words: &Messages) -> Vec<Line> {
    if let Some(system) = arm.system.as_ref().filter(|system| system.role.generates()) {
        return vec![own_system(system, words.get("facts.system.model"), words)];
    }
    let Some(generator) = &arm.generator else {
        let only_retrieval =
            (arm.metrics.iter()).all(|m: &Metric| m.is_retrieval() || m.is_of_passages());
        let key = match only_retrieval {
            true => "facts.model.only_retrieval",
            false => "facts.model.given",
        };
        return vec![line(words.get(key), Vec::new())];
    };
    let model = generator.model.as_ref();
    let name = model.map_or(&generator.name, |model| &model.name).clone();
    let temperature = match (generator.temperature, model) {
        (Some(value), _) => words.fill("facts.model.temperature", &[("value", &value)]),
        (None, Some(_)) => words.get("facts.model.default_temperature"),
        (None, None) => words.get("facts.model.no_model"),
    };
    let mut line = line(words.list([name, temperature]), Vec::new());
    line.details
        .extend(model.into_iter().flat_map(|model| origin(model, words)));
    add_prompt(&mut line, generator.prompt.as_ref(), words);
    if generator.citations_attached {
        line.details.push(words.get("facts.model.attached"));
    }
    vec![line]
}

fn mitigation(arm: &ArmFacts, words: &Messages) -> Vec<Line> {
    let no_prompt = words.get("facts.no_prompt");
    let methods = arm.mitigation.iter().chain(&arm.refusal);
    let methods = methods.chain(&arm.after_answer);
    let parts = methods.flat_map(|facts| [facts].into_iter().chain(&facts.members));
    let lines = parts.map(|facts| {
        let mut line = judge(facts, words);
        line.details.retain(|detail| *detail != no_prompt);
        let settings = (facts.settings.iter()).map(|(key, value)| format!("{key}: {value}"));
        line.details.splice(..0, settings);
        line
    });
    lines.collect()
}

fn own_system(system: &SystemFacts, what: String, words: &Messages) -> Line {
    let version = (system.version.iter())
        .map(|version| words.fill("facts.system.version", &[("version", version)]));
    let details = [system.address.clone()]
        .into_iter()
        .chain(version)
        .collect();
    line(words.list([words.get("facts.system.lead"), what]), details)
}

fn judges(arm: &ArmFacts, words: &Messages) -> Vec<Line> {
    let none = (arm.judges.is_empty()).then(|| line(words.get("facts.judge.none"), Vec::new()));
    let all = arm.judges.iter().chain(&arm.extractor);
    (none.into_iter().chain(all.map(|facts| judge(facts, words)))).collect()
}

fn detectors(arm: &ArmFacts, words: &Messages) -> Vec<Line> {
    with_files(&arm.detectors, words)
}

/// A rubric's words are what its score means, so they are shown.
fn measures(arm: &ArmFacts, words: &Messages) -> Vec<Line> {
    let mut lines = with_files(&arm.measures, words);
    let all = lines.iter_mut().zip(&arm.measures);
    for (line, facts) in all.filter(|(_, facts)| facts.kind().is_none()) {
        let settings = facts.settings.iter();
        (line.details).extend(settings.map(|(key, value)| format!("{key}: {value}")));
        let members = facts.members.iter().map(|member| member.name.clone());
        line.details.splice(..0, members);
    }
    lines
}

fn with_files(all: &[JudgeFacts], words: &Messages) -> Vec<Line> {
    let no_prompt = words.get("facts.no_prompt");
    let lines = all.iter().map(|facts| {
        let mut line = judge(facts, words);
        line.details.retain(|detail| *detail != no_prompt);
        let files = facts.files.iter().flat_map(|(name, hash)| {
            let hash = words.fill("facts.hash", &[("hash", &short(hash))]);
            [name.clone(), hash]
        });
        line.details.splice(..0, files);
        line
    });
    lines.collect()
}

fn judge(judge: &JudgeFacts, words: &Messages) -> Line {
    let lead = words.fill(
        "facts.judge.lead",
        &[("name", &judge.name), ("method", &judge.method)],
    );
    let mut line = line(lead, Vec::new());
    if judge.is_self {
        line.details.push(words.get("facts.judge.is_self"));
    }
    for model in &judge.models {
        line.details.push(model.name.clone());
        line.details.extend(origin(model, words));
    }
    add_prompt(&mut line, judge.prompt.as_ref(), words);
    let version = words.fill("facts.judge.version", &[("n", &judge.version)]);
    line.details.push(version);
    line
}

fn runs(arm: &ArmFacts, words: &Messages) -> Vec<Line> {
    let seed = words.fill("facts.runs.seed", &[("seed", &arm.seed)]);
    let runs = words.count("facts.runs.count", arm.runs.into());
    let method = words.count("facts.runs.method", arm.runs.into());
    vec![line(words.list([runs, seed]), vec![method])]
}

/// Where the model ran, or which files it was.
fn origin(model: &ModelFacts, words: &Messages) -> Vec<String> {
    let endpoint = (model.endpoint.iter()).map(|url| words.fill("facts.at", &[("url", url)]));
    let hash = (model.sha256.iter()).map(|h| words.fill("facts.hash", &[("hash", &short(h))]));
    endpoint
        .chain(model.precision.clone())
        .chain(hash)
        .collect()
}

fn add_prompt(line: &mut Line, prompt: Option<&PromptFacts>, words: &Messages) {
    line.details.push(match prompt {
        Some(prompt) => words.fill(
            "facts.prompt",
            &[("name", &prompt.name), ("hash", &short(&prompt.sha256))],
        ),
        None => words.get("facts.no_prompt"),
    });
    line.template = prompt.map(|prompt| prompt.text.clone());
}
