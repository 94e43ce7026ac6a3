//! Checks `measures`, and that each metric which needs a setting has it.

use ragtrial_core::spec::{MeasuresSpec, RubricSpec, Spec};
use ragtrial_core::{Error, Metric, OwnName, Result, suggest};
use ragtrial_metrics::Staleness;

use super::names::{detector_model, judge_name};
use super::shape::Located;
use super::source::KeyPath;

/// A local model is asked for one digit.
const LEVELS: std::ops::RangeInclusive<usize> = 2..=9;

pub fn check(spec: &Spec) -> Located<()> {
    let (unset, at) = (MeasuresSpec::default(), KeyPath::of("measures"));
    let measures = spec.measures.as_ref().unwrap_or(&unset);
    for (name, rubric) in &measures.rubrics {
        let checked = OwnName::new(name).and_then(|_| check_rubric(rubric));
        checked.map_err(|error| (error, at.key("rubrics").key(name)))?;
    }
    for name in measures.models() {
        detector_model(spec, name).map_err(|error| (error, at.clone()))?;
    }
    if let Some(judge) = measures.coherence.iter().find_map(|c| c.judge.as_ref()) {
        judge_name(spec, judge).map_err(|error| (error, at.key("coherence").key("judge")))?;
    }
    if let Some(stale) = &measures.stale
        && (*stale == Default::default() || Staleness::new(stale, std::iter::empty()).is_none())
    {
        let error = Error::input("`measures.stale` does not say what is stale")
            .with_help("give `before` a day such as 2025-01-31, or `version` a number or `latest`");
        return Err((error, at.key("stale")));
    }
    for (index, name) in spec.metrics.iter().flatten().enumerate() {
        let mut metrics = Metric::family(name).unwrap_or_default().into_iter();
        (metrics.try_for_each(|metric| check_setting(metric, measures)))
            .map_err(|error| (error, KeyPath::of("metrics").index(index)))?;
    }
    Ok(())
}

fn check_rubric(rubric: &RubricSpec) -> Result<()> {
    let mut texts = rubric.levels.iter().chain([&rubric.criterion]);
    let (cause, help) = match rubric.levels.len() {
        count if !LEVELS.contains(&count) => (
            format!("a rubric has 2 to 9 levels, not {count}"),
            "describe an answer at each level, from the worst to the best",
        ),
        _ if texts.any(|text| text.trim().is_empty()) => (
            "the rubric's criterion or one of its levels is empty".to_owned(),
            "write it as you would for a person",
        ),
        _ => return Ok(()),
    };
    Err(Error::input(cause).with_help(help))
}

fn check_setting(metric: Metric, measures: &MeasuresSpec) -> Result<()> {
    let (key, example) = match metric {
        Metric::AnswerRelevancy if measures.answer_relevancy.is_none() => (
            "answer_relevancy",
            "{embedder: openai/text-embedding-3-small}",
        ),
        Metric::Toxicity if measures.toxicity.is_none() => ("toxicity", "words"),
        Metric::JsonSchema if measures.json_schema.is_none() => ("json_schema", "schema.json"),
        Metric::TermAccuracy if measures.glossary.is_none() => ("glossary", "terms.csv"),
        Metric::StaleEvidence if measures.stale.is_none() => ("stale", "{before: 2025-01-31}"),
        Metric::Rubric(name) if !measures.rubrics.contains_key(name.as_str()) => {
            let known: Vec<&str> = measures.rubrics.keys().map(String::as_str).collect();
            let error = suggest::unknown("rubric", name.as_str(), &known, &[]);
            return Err(match known.is_empty() {
                true => error
                    .with_help("define it under `measures.rubrics`: see docs/metrics/rubrics.md"),
                false => error,
            });
        }
        _ => return Ok(()),
    };
    Err(Error::input(format!("`{metric}` needs `measures.{key}`"))
        .with_help(format!("add it, such as `measures: {{{key}: {example}}}`")))
}
