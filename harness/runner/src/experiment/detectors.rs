//! Checks a spec's detectors, and says which models they name.

use ragtrial_core::spec::{CascadeSpec, DetectorKind, DetectorSpec, ModelSpec, Spec};
use ragtrial_core::{Error, Result, suggest};
use ragtrial_detect::detectors::{Entry, Roster};
use serde_json::{Value, json};

use super::names::{JudgeName, detector_model, judge_name, judge_names};
use super::shape::Located;
use super::source::KeyPath;

fn roster<'a>(spec: &'a Spec, default_judge: &'a str) -> Roster<'a> {
    Roster {
        detectors: &spec.detectors,
        judges: &spec.judges,
        default_judge,
    }
}

pub fn check(spec: &Spec) -> Located<()> {
    let default_judge = spec.first_judge();
    for (index, detector) in spec.detectors.iter().enumerate() {
        let at = |error| (error, KeyPath::of("detectors").index(index));
        check_name(spec, detector, &spec.detectors[..index]).map_err(at)?;
        let mut entry = roster(spec, &default_judge).entry(detector).map_err(at)?;
        models(spec, &mut entry).map_err(at)?;
    }
    Ok(())
}

fn check_name(spec: &Spec, detector: &DetectorSpec, earlier: &[DetectorSpec]) -> Result<()> {
    let name = detector.name();
    let has_settings = matches!(detector, DetectorSpec::Settings { .. });
    let cause = if name.trim().is_empty() {
        "a detector's name is empty".to_owned()
    } else if earlier.iter().any(|other| other.name() == name) {
        format!("two detectors are called `{name}`")
    } else if has_settings && judge_name(spec, &name).is_ok() {
        format!("the detector `{name}` has the name of a judge or a model")
    } else {
        return Ok(());
    };
    Err(Error::input(cause).with_help("give each detector a `name` of its own"))
}

/// The names under which the spec's judges and detectors are ranked.
pub fn ranked_names(spec: &Spec) -> Vec<String> {
    let entries = roster(spec, &spec.first_judge()).entries();
    let detectors = entries.into_iter().flatten().map(|entry| entry.name);
    spec.judges.iter().cloned().chain(detectors).collect()
}

/// The models that a detector and its members name, themselves or through a judge.
pub fn models(spec: &Spec, entry: &mut Entry) -> Result<Vec<ModelSpec>> {
    let (mut models, mut judges) = (Vec::new(), Vec::new());
    entry.visit(&mut |entry| {
        let Some(kind) = &mut entry.kind else {
            let judge = judge_name(spec, &entry.name);
            judges.push(judge.map_err(|error| unknown(spec, &entry.name, error))?);
            return Ok(());
        };
        let uses = kind.uses();
        for name in uses.models {
            models.extend(detector_model(spec, name)?);
        }
        for name in uses.judges {
            judges.push(judge_name(spec, name)?);
        }
        Ok(())
    })?;
    for voter in judges.iter().flat_map(JudgeName::voters) {
        if let JudgeName::Model(model) = voter {
            models.push((**model).clone());
        }
    }
    Ok(models)
}

/// A name that is meant for a model keeps its error as a judge.
fn unknown(spec: &Spec, name: &str, as_judge: Error) -> Error {
    if name.contains('/') {
        return as_judge;
    }
    let listed = spec.detectors.iter().map(DetectorSpec::name);
    let mut known = DetectorKind::names();
    for other in judge_names(spec).into_iter().chain(listed) {
        if other != name && !known.contains(&other) {
            known.push(other);
        }
    }
    let known: Vec<&str> = known.iter().map(String::as_str).collect();
    suggest::unknown("detector", name, &known, &[])
}

/// Removes the gates and each detector that names a calibration. Such a cascade leaves its tiers.
pub fn uncalibrate(document: &mut Value) {
    let Value::Object(keys) = document else {
        return;
    };
    keys.retain(|key, _| !["gates", "baseline", "max_drop"].contains(&key.as_str()));
    let Some(Value::Array(detectors)) = keys.get_mut("detectors") else {
        return;
    };
    let calibrated: Vec<_> = (detectors.extract_if(.., |d| !d["calibration"].is_null())).collect();
    let usual = json!(CascadeSpec::default().tiers);
    let name = |detector: &Value| {
        let parsed = serde_json::from_value::<DetectorSpec>(detector.clone());
        parsed.ok().map(|detector| detector.name())
    };
    for cascade in calibrated.iter().filter(|d| d["kind"] == "cascade") {
        let tiers = cascade["tiers"].as_array().or(usual.as_array());
        for tier in tiers.into_iter().flatten() {
            let tier = tier.get("detector").unwrap_or(tier);
            if !detectors.iter().any(|listed| name(listed) == name(tier)) {
                detectors.push(tier.clone());
            }
        }
    }
}
