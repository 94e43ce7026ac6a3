//! What the names of models, judges, metrics and formats in a spec stand for.

use ragtrial_core::spec::{GeneratorSpec, ModelSpec, SENTENCES, Spec};
use ragtrial_core::{Error, Metric, Result, suggest};

use super::Arm;
use super::shape::Located;
use super::source::KeyPath;

const BUILT_IN_JUDGES: [(&str, JudgeName); 4] = [
    ("self", JudgeName::Own),
    ("verifier", JudgeName::Verifier),
    ("nli", JudgeName::Nli),
    ("lexical", JudgeName::Lexical),
];

#[derive(Clone, Debug, PartialEq)]
pub enum JudgeName {
    /// The generator's own model.
    Own,
    Verifier,
    Nli,
    Lexical,
    Model(Box<ModelSpec>),
    /// Its members, none of which is a panel.
    Panel(Vec<(String, JudgeName)>),
}

impl JudgeName {
    /// A panel's members, or else the judge itself.
    pub fn voters(&self) -> Vec<&JudgeName> {
        match self {
            Self::Panel(members) => members.iter().map(|(_, member)| member).collect(),
            judge => vec![judge],
        }
    }

    pub fn needs_generator(&self) -> bool {
        self.voters().contains(&&Self::Own)
    }
}

pub fn is_built_in_judge(name: &str) -> bool {
    BUILT_IN_JUDGES.iter().any(|(known, _)| *known == name)
}

/// Every name that stands for a judge without naming a provider.
pub fn judge_names(spec: &Spec) -> Vec<String> {
    let built_in = BUILT_IN_JUDGES.map(|(name, _)| name.to_owned());
    let own = spec.panels.keys().chain(spec.models.keys()).cloned();
    built_in.into_iter().chain(own).collect()
}

/// A model that a detector names; `None` for the generator's own.
pub fn detector_model(spec: &Spec, name: &str) -> Result<Option<ModelSpec>> {
    let is_own = name == "self" && !spec.models.contains_key(name);
    (!is_own)
        .then(|| model(spec, name, "model", &["self"]))
        .transpose()
}

pub fn judge_name(spec: &Spec, name: &str) -> Result<JudgeName> {
    let Some(members) = spec.panels.get(name) else {
        return single_judge(spec, name);
    };
    let member = |name: &String| Ok((name.clone(), single_judge(spec, name)?));
    let members: Result<_> = members.iter().map(member).collect();
    members.map(JudgeName::Panel)
}

/// A name in `models` outranks a built-in one, so a spec can give `nli` another model.
fn single_judge(spec: &Spec, name: &str) -> Result<JudgeName> {
    match BUILT_IN_JUDGES
        .into_iter()
        .find(|(known, _)| *known == name)
    {
        Some((_, judge)) if !spec.models.contains_key(name) => Ok(judge),
        _ => {
            let mut known = BUILT_IN_JUDGES.map(|(known, _)| known).to_vec();
            known.extend(spec.panels.keys().map(String::as_str));
            let model = model(spec, name, "judge", &known)?;
            Ok(JudgeName::Model(Box::new(model)))
        }
    }
}

/// `None` when no model writes the answers.
pub fn generator_model(spec: &Spec) -> Result<Option<ModelSpec>> {
    let name = spec
        .generator
        .as_ref()
        .map(|generator| generator.model.as_str());
    let name = name.filter(|name| *name != GeneratorSpec::EXTRACTIVE);
    name.map(|name| model(spec, name, "generator", &[GeneratorSpec::EXTRACTIVE]))
        .transpose()
}

/// `None` when the claims are sentences.
pub fn claims_model(spec: &Spec) -> Result<Option<ModelSpec>> {
    (spec.claims != SENTENCES)
        .then(|| model(spec, &spec.claims, "source of claims", &[SENTENCES]))
        .transpose()
}

pub fn model(spec: &Spec, name: &str, role: &str, built_in: &[&str]) -> Result<ModelSpec> {
    if let Some(model) = spec
        .models
        .get(name)
        .cloned()
        .or(ragtrial_models::parse_model(name))
    {
        return ragtrial_models::check_model(&model).map(|()| model);
    }
    let providers = ragtrial_models::provider_names();
    let named = spec.models.keys().map(String::as_str);
    let known: Vec<&str> = built_in.iter().copied().chain(named).collect();
    let guess = match name.split_once('/') {
        Some((provider, rest)) => Some(match suggest::nearest(provider, &providers) {
            Some(provider) => format!("{provider}/{rest}"),
            None => format!("{}/{name}", ModelSpec::LOCAL),
        }),
        None => suggest::nearest(name, &known).map(str::to_owned),
    };
    let help = match guess {
        Some(guess) => format!("did you mean `{guess}`?"),
        None if known.is_empty() => {
            format!(
                "use PROVIDER/MODEL with one of these providers: {}",
                providers.join(", ")
            )
        }
        None => format!(
            "use {}, or PROVIDER/MODEL with one of these providers: {}",
            known.join(", "),
            providers.join(", ")
        ),
    };
    Err(Error::input(format!("unknown {role} `{name}`")).with_help(help))
}

/// What holds for the arms together.
pub fn check(arms: &[Arm]) -> Located<()> {
    let spec = &arms[0].spec;
    let own = spec
        .judges
        .iter()
        .position(|name| judge_name(spec, name).is_ok_and(|judge| judge.needs_generator()));
    let no_model = arms
        .iter()
        .all(|arm| generator_model(&arm.spec) == Ok(None));
    if let Some(index) = own.filter(|_| no_model) {
        let error = Error::input("the judge `self` is the generator's model, and there is none")
            .with_help("name a model as `generator`, or remove `self` from `judges`");
        return Err((error, KeyPath::of("judges").index(index)));
    }
    Ok(())
}

pub fn check_arm(spec: &Spec) -> Located<()> {
    let formats = ragtrial_data::format_names();
    if let Some(format) = spec
        .dataset
        .format
        .as_deref()
        .filter(|name| !formats.contains(name))
    {
        let error = suggest::unknown("format", format, &formats, &[]);
        return Err((error, KeyPath::of("dataset.format")));
    }
    for (name, model) in &spec.models {
        ragtrial_models::check_model(model).map_err(|e| (e, KeyPath::of("models").key(name)))?;
    }
    super::system::check(spec)?;
    super::panels::check(spec)?;
    if let Some(chunker) = spec.retriever.as_ref().and_then(|r| r.chunker)
        && chunker.overlap() >= chunker.size
    {
        let (overlap, size) = (chunker.overlap(), chunker.size);
        let cause = format!("the overlap, {overlap}, is not less than the chunks' size, {size}");
        let error =
            Error::input(cause).with_help("lower it, or leave it out for a fifth of the size");
        return Err((error, KeyPath::of("retriever.chunker")));
    }
    super::retriever::check(spec).map_err(|error| (error, KeyPath::of("retriever")))?;
    generator_model(spec).map_err(|error| (error, KeyPath::of("generator.model")))?;
    claims_model(spec).map_err(|error| (error, KeyPath::of("claims")))?;
    super::mitigation::check(spec)?;
    for (index, name) in spec.judges.iter().enumerate() {
        let at = KeyPath::of("judges").index(index);
        judge_name(spec, name).map_err(|error| (error, at.clone()))?;
        if spec.judges[..index].contains(name) {
            let error = Error::input(format!("the judge `{name}` is listed twice"));
            return Err((error.with_help("remove one"), at));
        }
    }
    super::detectors::check(spec)?;
    super::diagnosis::check(spec)?;
    super::traces::check(spec)?;
    super::policy::check(spec)?;
    super::probe::check(spec)?;
    super::measures::check(spec)?;
    if spec.metrics.as_ref().is_some_and(Vec::is_empty) {
        let error = Error::input("`metrics` is an empty list");
        let help = "name a metric, or leave the key out for all that the data allows";
        return Err((error.with_help(help), KeyPath::of("metrics")));
    }
    for (index, name) in spec.metrics.iter().flatten().enumerate() {
        let at = KeyPath::of("metrics").index(index);
        let metrics = Metric::family(name).map_err(|error| (error, at.clone()))?;
        let is_detected = |metric: Metric| metric.is_of_detectors() && !spec.detectors.is_empty();
        let is_judged = |metric: Metric| metric.needs_judge() && !is_detected(metric);
        if spec.judges.is_empty() && metrics.into_iter().any(is_judged) {
            let error = Error::input(format!("`{name}` needs a judge, and `judges` is empty"));
            return Err((error.with_help("add one, such as `judges: [verifier]`"), at));
        }
    }
    Ok(())
}
