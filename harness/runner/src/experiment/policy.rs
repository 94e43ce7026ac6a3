//! Checks `refusal:` and `after_answer:` against the rest of the spec.

use ragtrial_core::spec::{AfterAnswerSpec, DetectorKind, DetectorSpec, ModelSpec, Spec};
use ragtrial_core::{Error, Result};
use ragtrial_detect::detectors::{Entry, Roster};

use super::names::{detector_model, generator_model, judge_name};
use super::shape::Located;
use super::source::KeyPath;

fn wrong(key: &str, message: &str, help: &str) -> Located<()> {
    Err((Error::input(message).with_help(help), KeyPath::of(key)))
}

pub fn check(spec: &Spec) -> Located<()> {
    if let Some(refusal) = &spec.refusal {
        if refusal.weights().iter().all(|weight| *weight <= 0.0) {
            let help = "give a signal a weight, such as `coverage: 1`";
            return wrong("refusal.weights", "no signal has a weight", help);
        }
        if refusal.half_score.is_some_and(|half| half <= 0.0) {
            let help = "give the score of a middling match";
            return wrong("refusal.half_score", "`half_score` must be above 0", help);
        }
    }
    spec.after_answer()
        .map_or(Ok(()), |after| check_after(spec, after))
}

fn check_after(spec: &Spec, after: &AfterAnswerSpec) -> Located<()> {
    let at = |key: &'static str| move |error: Error| (error, KeyPath::of(key));
    if after.annotate_from > Some(after.correct_from) || after.correct_from > after.reject_from {
        let help = "keep `annotate_from`, `correct_from` and `reject_from` in rising order";
        return wrong(
            "after_answer",
            "a milder action starts at a higher risk",
            help,
        );
    }
    let judge = judge_name(spec, &judge(spec, after)).map_err(at("after_answer.judge"))?;
    let corrector = after.corrector().map(|name| detector_model(spec, name));
    let corrector = corrector
        .transpose()
        .map_err(at("after_answer.corrector"))?;
    if (judge.needs_generator() || corrector == Some(None)) && generator_model(spec) == Ok(None) {
        let message = "`after_answer` uses `self`, the generator's model, and there is none";
        let help = "name another `judge` or `corrector` there, or a model as `generator`";
        return wrong("after_answer", message, help);
    }
    models(spec).map_err(at("after_answer.detector"))?;
    Ok(())
}

/// The name of the judge that acts.
pub fn judge(spec: &Spec, after: &AfterAnswerSpec) -> String {
    after.judge.clone().unwrap_or_else(|| spec.first_judge())
}

/// The detector that gives the risk: one of `detectors`, a kind, or a judge.
pub fn detector(spec: &Spec, after: &AfterAnswerSpec) -> Result<Option<Entry>> {
    let Some(name) = after.detector() else {
        return Ok(None);
    };
    let roster = Roster {
        detectors: &spec.detectors,
        judges: &spec.judges,
        default_judge: &judge(spec, after),
    };
    let mut entry = roster.entry(&DetectorSpec::Name(name.to_owned()))?;
    entry.visit(&mut |entry| match &entry.kind {
        Some(DetectorKind::Column(_)) => Err(Error::input(
            "a column scores the dataset's answers, and cannot follow a change to them",
        )
        .with_help("name another detector in `after_answer.detector`")),
        _ => Ok(()),
    })?;
    Ok(Some(entry))
}

/// The models that act after the answer, other than the generator's.
pub fn models(spec: &Spec) -> Result<Vec<ModelSpec>> {
    let Some(after) = spec.after_answer() else {
        return Ok(Vec::new());
    };
    let judge = Entry {
        name: judge(spec, after),
        kind: None,
        members: Vec::new(),
    };
    let mut models = Vec::new();
    for mut entry in [judge].into_iter().chain(detector(spec, after)?) {
        models.extend(super::detectors::models(spec, &mut entry)?);
    }
    if let Some(name) = after.corrector() {
        models.extend(detector_model(spec, name)?);
    }
    Ok(models)
}
