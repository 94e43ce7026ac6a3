//! Paths are relative to the spec, or to the working directory when `--set` gave them.

use std::path::{Path, PathBuf};

use ragtrial_core::spec::{DetectorSpec, ModelSpec, Spec};
use ragtrial_fetch::is_remote;

use super::source::{KeyPath, Source};

pub fn make_absolute(spec: &mut Spec, source: &Source) {
    let absolute = |key: &KeyPath, path: &Path| resolve(source.base(key), path);
    // A benchmark's name or an address stays as written, unless a file or folder has that name.
    let dataset = &mut spec.dataset.path;
    let is_local = !is_remote(dataset) || absolute(&KeyPath::of("dataset.path"), dataset).exists();
    let mut paths = vec![("dataset.path", is_local.then_some(dataset))];
    paths.push(("dataset.answers", spec.dataset.answers.as_mut()));
    paths.push(("baseline", spec.baseline.as_mut()));
    paths.push(("dataset.qrels", spec.dataset.qrels.as_mut()));
    paths.push((
        "retriever.corpus",
        spec.retriever.as_mut().and_then(|r| r.corpus.as_mut()),
    ));
    for (key, path) in paths {
        if let Some(path) = path {
            *path = absolute(&KeyPath::of(key), path);
        }
    }

    if let Some(file) = spec.retriever.as_mut().and_then(|r| r.glossary.as_mut()) {
        *file = absolute(&KeyPath::of("retriever.glossary"), file);
    }
    if let Some(other) = spec.diagnosis.as_mut().and_then(|d| d.retriever.as_mut()) {
        for (key, file) in [
            ("corpus", &mut other.corpus),
            ("glossary", &mut other.glossary),
        ] {
            let key = KeyPath::of("diagnosis.retriever").key(key);
            *file = file.as_ref().map(|file| absolute(&key, file));
        }
    }
    for (name, file) in spec.prompts.iter_mut().flat_map(|prompts| prompts.files()) {
        *file = absolute(&KeyPath::of("prompts").key(name), file);
    }

    let mut in_measures = Vec::new();
    if let Some(measures) = &mut spec.measures {
        for (key, file) in measures.files() {
            *file = absolute(&KeyPath::of(key), file);
        }
        let judge = measures.coherence.iter().flat_map(|logic| &logic.judge);
        in_measures.extend(measures.models().chain(judge).cloned());
    }

    let mut in_detectors = Vec::new();
    for detector in &mut spec.detectors {
        detector.visit(&mut |detector| match detector {
            DetectorSpec::Name(name) => in_detectors.push(name.clone()),
            DetectorSpec::Settings { kind, .. } => {
                let uses = kind.uses();
                for file in uses.files {
                    *file = absolute(&KeyPath::of("detectors"), file);
                }
                let names = uses.models.into_iter().chain(uses.judges);
                in_detectors.extend(names.map(|name| name.clone()));
            }
        });
    }

    if let Some(system) = spec.system.as_mut().filter(|s| s.command.is_some()) {
        let folder = match &system.folder {
            Some(folder) => absolute(&KeyPath::of("system.folder"), folder),
            None => absolute(&KeyPath::of("system.command"), Path::new(".")),
        };
        // It is part of each call's key, so it must not depend on how the spec was named.
        system.folder = Some(folder.canonicalize().unwrap_or(folder));
    }

    let folder = |key: &KeyPath, model: &ModelSpec| {
        let path = absolute(key, Path::new(&model.model));
        let found = model.is_local() && path.is_dir();
        found.then(|| ModelSpec {
            model: path.to_string_lossy().into_owned(),
            ..model.clone()
        })
    };
    for (name, model) in &mut spec.models {
        if let Some(found) = folder(&KeyPath::of("models").key(name).key("model"), model) {
            *model = found;
        }
    }
    // `local/FOLDER` must keep its name as written, so the folder is recorded under that name.
    let generator = spec
        .generator
        .iter()
        .map(|generator| ("generator.model", &generator.model));
    let judges = spec.judges.iter().map(|name| ("judges", name));
    let members = spec.panels.values().flatten().map(|name| ("panels", name));
    let members = members.chain(in_detectors.iter().map(|name| ("detectors", name)));
    let members = members.chain(in_measures.iter().map(|name| ("measures", name)));
    let searchers = spec.retriever.iter().flat_map(super::retriever::names);
    let other = spec.diagnosis.iter().flat_map(|d| &d.retriever);
    let searchers = searchers.chain(other.flat_map(super::retriever::names));
    let searchers = searchers.filter_map(|(key, _, name)| Some((key, name?)));
    let advisers = spec.mitigation().into_iter().flat_map(|mitigation| {
        let names = mitigation.models().map(|(_, name)| name);
        names.chain(mitigation.critic()).map(str::to_owned)
    });
    let advisers = Vec::from_iter(advisers);
    let members = members.chain(advisers.iter().map(|name| ("mitigation", name)));
    let after = spec.after_answer.iter();
    let actors = after.flat_map(|after| [&after.judge, &after.detector, &after.corrector]);
    let members = members.chain(actors.flatten().map(|name| ("after_answer", name)));
    for (key, name) in generator.chain(searchers).chain(judges).chain(members) {
        let found = ragtrial_models::parse_model(name).and_then(|m| folder(&KeyPath::of(key), &m));
        if let Some(found) = found {
            spec.models.entry(name.clone()).or_insert(found);
        }
    }
}

fn resolve(base: &Path, path: &Path) -> PathBuf {
    if ragtrial_store::is_address(path) {
        return path.to_owned();
    }
    let from_home = path.strip_prefix("~").ok().zip(std::env::home_dir());
    let path = from_home.map_or_else(|| base.join(path), |(rest, home)| home.join(rest));
    // Only the folder is made canonical: a linked file keeps its name, which may tell its format.
    let folder = path.parent().and_then(|folder| folder.canonicalize().ok());
    match folder.zip(path.file_name()) {
        Some((folder, name)) => folder.join(name),
        None => std::path::absolute(&path).unwrap_or(path),
    }
}
