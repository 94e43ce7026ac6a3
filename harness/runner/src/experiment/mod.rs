//! Reads a spec file into its arms, finding every mistake before any work starts.

mod arms;
mod detectors;
mod diagnosis;
mod duplicate_key;
mod editor;
mod gates;
mod measures;
mod mitigation;
mod named;
mod names;
mod panels;
mod paths;
pub mod policy;
mod probe;
mod retriever;
mod shape;
mod source;
mod system;
pub mod traces;

use std::path::Path;

use ragtrial_core::spec::Spec;
use ragtrial_core::{Error, Result, Shard};
use serde_json::{Value, json};

pub use detectors::{models as detector_models, ranked_names};
pub use diagnosis::other_retriever;
pub use editor::editor_schema;
pub use mitigation::models as mitigation_models;
pub use names::{JudgeName, claims_model, detector_model, generator_model, judge_name};
pub use retriever::models as retriever_models;
use source::{KeyPath, Source};

/// Keys that say nothing about how an answer is checked, so their lists make no arms to serve.
const ONLY_FOR_RUNS: [&str; 14] = [
    "dataset",
    "columns",
    "retriever",
    "mitigation",
    "refusal",
    "probe",
    "diagnosis",
    "traces",
    "metrics",
    "measures",
    "runs",
    "gates",
    "baseline",
    "max_drop",
];

/// One configuration under test.
#[derive(Clone, Debug)]
pub struct Arm {
    pub name: String,
    pub spec: Spec,
}

#[derive(Debug)]
pub struct Experiment {
    pub name: String,
    pub arms: Vec<Arm>,
    /// The spec with its settings applied, defaults filled in and paths made absolute.
    pub resolved: String,
    /// The part of it to run, if not the whole.
    pub shard: Option<Shard>,
}

impl Experiment {
    /// `settings` are the `KEY=VALUE` arguments of `--set`.
    pub fn load(path: &Path, settings: &[String]) -> Result<Self> {
        let (source, document) = Source::read(path)?;
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        Self::build(source, document, settings, &stem)
    }

    /// The spec without what needs a calibration, which is yet to be fitted on its results.
    pub fn load_uncalibrated(path: &Path, settings: &[String]) -> Result<Self> {
        let (source, mut document) = Source::read(path)?;
        detectors::uncalibrate(&mut document);
        if let Some(Value::Object(entries)) = document.get_mut(named::KEY) {
            entries.values_mut().for_each(detectors::uncalibrate);
        }
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        Self::build(source, document, settings, &stem)
    }

    /// A spec for the service, which reads no dataset and so needs none. A spec that lists
    /// `detectors` has only the `judges` that it names.
    pub fn load_for_service(path: Option<&Path>, settings: &[String]) -> Result<Self> {
        let (mut source, mut document) = match path {
            Some(path) => Source::read(path)?,
            None => (Source::default(), json!({})),
        };
        for setting in settings {
            source.apply(&mut document, setting)?;
        }
        let for_service = |key: &String, _: &mut Value| !ONLY_FOR_RUNS.contains(&key.as_str());
        if let Some(Value::Object(entries)) = document.get_mut(named::KEY) {
            let changes = entries.values_mut().filter_map(Value::as_object_mut);
            changes.for_each(|keys| keys.retain(for_service));
        }
        if let Value::Object(keys) = &mut document {
            keys.retain(for_service);
            keys.insert("dataset".to_owned(), json!("requests"));
            if keys
                .get("detectors")
                .is_some_and(|all| *all != json!([]) && !all.is_null())
            {
                keys.entry("judges").or_insert(json!([]));
            }
        }
        Self::build(source, document, &[], "service")
    }

    /// An experiment from flags rather than a file. Its paths are relative to the working directory.
    pub fn from_flags(name: &str, document: Value, settings: &[String]) -> Result<Self> {
        Self::build(Source::default(), document, settings, name)
    }

    fn build(
        mut source: Source,
        mut document: Value,
        settings: &[String],
        default_name: &str,
    ) -> Result<Self> {
        source::move_columns(&mut document);
        for setting in settings {
            source.apply(&mut document, setting)?;
        }
        source::move_columns(&mut document);
        for key in ["name", "language"] {
            if document[key].is_array() {
                let error = Error::input(format!("an experiment has one {key}, not a list"));
                return Err(source.locate(error, &KeyPath::of(key)));
            }
        }
        let all = named::split(document).map_err(|(error, at)| source.locate(error, &at))?;
        let (mut arms, mut resolved) = (Vec::new(), Vec::new());
        for named in all {
            source.enter(&named);
            let own = arms_of(&named, &source, default_name)?;
            resolved.push((named.name, arms::resolved(&named.document, &own)?));
            arms.extend(own);
        }
        source.leave();
        for (index, Arm { name, .. }) in arms.iter().enumerate() {
            if arms[..index].iter().any(|arm: &Arm| arm.name == *name) {
                let error = Error::input(format!("two arms are the same: {name}"));
                return Err(source.locate(error.with_help("remove one"), &KeyPath::ROOT));
            }
        }
        if arms.len() > shape::MOST_ARMS {
            let (error, at) = shape::too_many_arms(&KeyPath::of(named::KEY));
            return Err(source.locate(error, &at));
        }
        names::check(&arms).map_err(|(error, at)| source.locate(error, &at))?;
        gates::check(&arms).map_err(|(error, at)| source.locate(error, &at))?;
        let name = arms[0].spec.name.clone().unwrap_or_default();
        Ok(Self {
            name,
            resolved: arms::as_yaml(&named::join(resolved))?,
            arms,
            shard: None,
        })
    }
}

/// The arms that its lists make, each checked by itself.
fn arms_of(named: &named::Named, source: &Source, default_name: &str) -> Result<Vec<Arm>> {
    let locate = |(error, at): (Error, KeyPath)| source.locate(error, &at);
    let variants = shape::expand(&named.document).map_err(locate)?;
    let is_alone = variants.len() == 1;
    let mut arms = Vec::new();
    for (varied, variant) in arms::names(&variants).into_iter().zip(variants) {
        let mut spec: Spec = serde_json::from_value(variant.value)
            .map_err(|cause| locate((Error::input(cause.to_string()), KeyPath::ROOT)))?;
        paths::make_absolute(&mut spec, source);
        spec.name.get_or_insert_with(|| default_name.to_owned());
        names::check_arm(&spec).map_err(locate)?;
        let name = named.arm_name(varied, is_alone);
        arms.push(Arm { name, spec });
    }
    Ok(arms)
}

#[cfg(test)]
mod tests;
