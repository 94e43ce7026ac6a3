//! SelfCheckGPT (Manakul et al. 2023): what a model knows, it says again in other samples.

mod ngram;
mod overlap;
mod sheet;

use futures::future::BoxFuture;
use ragtrial_core::manifest::JudgeFacts;
use ragtrial_core::spec::{SelfcheckSpec, SelfcheckVariant as Variant};
use ragtrial_core::{Error, Finding, Reason, Result, Score};
use ragtrial_models::{CallError, Caller, Model, PairScores, Prompt, Task};

use super::sampling::{ByScript, Checker, Evidence, Reading, Source, cosine, embed, refuse_idle};
use super::{Detector, Subject, Workshop};
use crate::prompts::SELFCHECK;
use overlap::Words;
use sheet::Sheet;

const DRAWN: usize = 5;
const FEWEST_ADAPTIVE: usize = 2;
const MOST_ADAPTIVE: usize = 8;

struct Selfcheck {
    settings: SelfcheckSpec,
    source: Source,
    /// `None` for the variants that only count words.
    checker: Option<ByScript>,
    prompt: Option<Prompt>,
}

pub async fn build(settings: &SelfcheckSpec, workshop: &dyn Workshop) -> Result<Box<dyn Detector>> {
    check(settings)?;
    let (model, ladder) = (settings.model.as_deref(), settings.temperatures.clone());
    let mut source = Source::open("selfcheck", model, ladder, workshop).await?;
    source.most = (settings.samples).or(settings.adaptive.then_some(MOST_ADAPTIVE));
    (source.usual, source.adaptive) = (DRAWN, settings.adaptive);
    let checker = open_checker(settings, source.model.clone(), workshop).await?;
    let is_prompted = settings.variant == Variant::Prompt;
    let prompt = is_prompted.then(|| workshop.prompts().get(&SELFCHECK));
    Ok(Box::new(Selfcheck {
        settings: settings.clone(),
        source,
        checker,
        prompt: prompt.transpose()?,
    }))
}

fn check(settings: &SelfcheckSpec) -> Result<()> {
    let (usual, variant) = (SelfcheckSpec::default(), settings.variant);
    let counts = matches!(variant, Variant::Ngram | Variant::NgramMax);
    if settings.adaptive && counts {
        return Err(
            Error::input("the n-gram variants of `selfcheck` cannot be `adaptive`")
                .with_help("their score grows with the number of samples, so it must be fixed"),
        );
    }
    let whole = settings.whole_samples && variant != Variant::Nli;
    let weight = settings.length_weight != usual.length_weight && variant != Variant::Overlap;
    let clear = settings.clear_above != usual.clear_above && !settings.adaptive;
    refuse_idle(&[
        ("n", settings.n != usual.n && !counts, "`variant: ngram`"),
        ("whole_samples", whole, "`variant: nli`"),
        ("length_weight", weight, "`variant: overlap`"),
        ("clear_above", clear, "`adaptive: true`"),
    ])
}

async fn open_checker(
    settings: &SelfcheckSpec,
    writer: Option<Model>,
    workshop: &dyn Workshop,
) -> Result<Option<ByScript>> {
    let named = settings.checker.as_deref();
    let mistake = |message: &str, help: &str| Err(Error::input(message).with_help(help));
    let checker = match (settings.variant, named) {
        (Variant::Nli, _) => ByScript::entailment(named, workshop).await?,
        (Variant::Embedding, _) => ByScript::embedding(named, workshop).await?,
        (Variant::Prompt, Some(name)) => ByScript::only(workshop.model(name).await?),
        (Variant::Prompt, None) => match writer.or_else(|| workshop.writer()) {
            Some(writer) => ByScript::only(writer),
            None => {
                let message = "the `prompt` variant of `selfcheck` has no model to ask";
                return mistake(message, "name a language model as its `checker`");
            }
        },
        (_, Some(_)) => {
            let message = "this variant of `selfcheck` counts words, and takes no `checker`";
            return mistake(
                message,
                "remove it, or set `variant` to nli, embedding or prompt",
            );
        }
        (_, None) => return Ok(None),
    };
    let info = checker.usual.info();
    match settings.variant {
        Variant::Nli if !info.local => mistake(
            "the `nli` variant of `selfcheck` needs a local entailment model as its `checker`",
            "to ask a language model, set `variant: prompt`",
        ),
        Variant::Nli => (checker.usual.check_task(Task::Classify)).map(|()| Some(checker)),
        Variant::Prompt if info.task != Task::Generate => mistake(
            "the `prompt` variant of `selfcheck` needs a language model as its `checker`",
            "for an entailment model, set `variant: nli`",
        ),
        _ => Ok(Some(checker)),
    }
}

impl Selfcheck {
    async fn find(&self, subject: &Subject<'_>, caller: &Caller) -> Result<Finding, CallError> {
        if subject.claims.is_empty() {
            return Ok(Finding::not_applicable(Reason::NoClaims));
        }
        let mut samples = match self.source.samples(subject) {
            Ok(samples) => samples,
            Err(reason) => return Ok(Finding::not_applicable(reason)),
        };
        let mut sheet = Sheet::new(&self.settings, subject);
        let model = self.checker.as_ref().map(|all| all.model_for(subject));
        let mut checker = model.map(|model| Checker::new(model, self.prompt.as_ref()));
        let mut vectors = None;
        while let Some(sample) = samples.take(caller).await? {
            let risks = self.compare(subject, sample, checker.as_mut(), &mut vectors, caller);
            sheet.add(risks.await?);
            let may_stop = samples.read.len() >= FEWEST_ADAPTIVE && samples.are_typical();
            if self.settings.adaptive && may_stop && sheet.is_clear(&samples.read) {
                break;
            }
        }
        if let Some(finding) = samples.shortfall(1) {
            return Ok(finding);
        }
        let answered = samples.read.iter().filter(|sample| !sample.refused).count();
        if sheet.unclear > 0 && sheet.unclear == answered * subject.claims.len() {
            let cause = "the checker said neither yes nor no".to_owned();
            return Ok(Finding::bare(Score::Failed(cause)));
        }
        Ok(samples.account(sheet.finding(&samples.read)))
    }

    /// Each claim's risk by one sample. `vectors` keeps the claims' embeddings for the next.
    async fn compare(
        &self,
        subject: &Subject<'_>,
        sample: &Reading,
        checker: Option<&mut Checker<'_>>,
        vectors: &mut Option<Vec<Vec<f32>>>,
        caller: &Caller,
    ) -> Result<Vec<Option<f64>>, CallError> {
        let claims = subject.claims.iter();
        if sample.refused {
            return Ok(vec![Some(1.0); claims.len()]);
        }
        let Some(checker) = checker else {
            let words = Words::of(&sample.text);
            let missing = claims.map(|claim| Some(Words::of(&claim.text).missing_from(&words)));
            return Ok(missing.collect());
        };
        let statements: Vec<String> = claims.map(|claim| claim.statement.clone()).collect();
        if self.settings.variant == Variant::Embedding {
            if vectors.is_none() {
                *vectors = Some(embed(checker.model, &statements, caller).await?);
            }
            let theirs = embed(checker.model, &sample.statements, caller).await?;
            let distance = |own: &Vec<f32>| {
                let cosines = theirs.iter().map(|their| cosine(own, their));
                Some(1.0 - cosines.fold(0.0, f64::max).min(1.0))
            };
            return Ok(vectors.iter().flatten().map(distance).collect());
        }
        let evidence = match self.prompt.is_some() || self.settings.whole_samples {
            true => Evidence::Whole,
            false => Evidence::Matching,
        };
        let scores = checker.check(sample, &statements, evidence, caller).await?;
        Ok(scores.into_iter().map(|s| s.map(against)).collect())
    }
}

/// Contradiction against entailment, with neutral dropped. A model of two labels has only "no".
fn against(scores: PairScores) -> f64 {
    match scores.contradiction > 0.0 {
        true => scores.contradiction / (scores.contradiction + scores.entailment),
        false => 1.0 - scores.entailment,
    }
}

impl Detector for Selfcheck {
    fn facts(&self) -> JudgeFacts {
        let by = match self.settings.variant {
            Variant::Nli => "entailment",
            Variant::Ngram => "mean n-gram surprisal",
            Variant::NgramMax => "highest n-gram surprisal",
            Variant::Embedding => "embeddings",
            Variant::Prompt => "a prompt",
            Variant::Overlap => "word overlap",
        };
        let checkers = self.checker.iter().flat_map(ByScript::facts);
        let mut models: Vec<_> = checkers.chain(self.source.facts()).collect();
        models.dedup();
        JudgeFacts {
            method: format!("consistency with samples, by {by}"),
            version: 1,
            models,
            prompt: self.prompt.as_ref().map(Prompt::facts),
            ..JudgeFacts::default()
        }
    }

    fn notes(&self) -> Vec<String> {
        self.source.notes()
    }

    fn detect<'a>(
        &'a self,
        subject: &'a Subject<'a>,
        caller: &'a Caller,
    ) -> BoxFuture<'a, Result<Finding, CallError>> {
        Box::pin(self.find(subject, caller))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neutral_is_dropped_unless_the_model_has_no_contradiction() {
        let risk = |entailment, contradiction| {
            against(PairScores {
                entailment,
                contradiction,
            })
        };
        assert_eq!(risk(0.0625, 0.1875), 0.75);
        assert_eq!(risk(0.125, 0.0), 0.875);
    }
}
