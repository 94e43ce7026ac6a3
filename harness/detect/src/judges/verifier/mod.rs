//! The default judge: exact checks and an entailment model's reading, weighed together.

mod dialogue;
mod evidence;
mod exact;
mod fields;
mod flags;
mod records;
#[cfg(test)]
mod tests;
mod verdict;
mod weights;
mod words;

use futures::future::{BoxFuture, try_join_all};
use indexmap::IndexMap;
use ragtrial_core::manifest::JudgeFacts;
use ragtrial_core::spec::ModelSpec;
use ragtrial_core::{Error, Hit, Passage, Result, Verdict, text};
use ragtrial_models::{CallError, Caller, Door, Model, Pair};

use super::{Judge, without_evidence};
use crate::case::{Case, Check};
use evidence::Evidence;
use weights::WEIGHTS;

pub(super) const ENGLISH: &str = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0";
pub(super) const MULTILINGUAL: &str = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli";

pub struct Verifier {
    model: Model,
    /// Takes over for claims that `model` cannot read.
    multilingual: Option<Model>,
}

impl Verifier {
    /// Downloads only the models that the data needs.
    pub async fn open(door: &Door, latin: bool, multilingual: bool) -> Result<Self> {
        let open = async |name| {
            let model = door.model(&ModelSpec::new(ModelSpec::LOCAL, name)).await;
            model.map_err(with_way_out)
        };
        let multilingual = match multilingual {
            true => Some(open(MULTILINGUAL).await?),
            false => None,
        };
        let model = match &multilingual {
            Some(model) if !latin => model.clone(),
            _ => open(ENGLISH).await?,
        };
        Ok(Self {
            model,
            multilingual,
        })
    }

    async fn check(
        &self,
        evidence: &[(bool, Evidence<'_>)],
        check: &Check<'_>,
        caller: &Caller,
    ) -> Result<Verdict, CallError> {
        let claim_is_foreign = text::needs_multilingual(&check.claim.statement);
        let mut verdicts = Vec::new();
        for (is_foreign, evidence) in evidence {
            let multilingual =
                (self.multilingual.as_ref()).filter(|_| claim_is_foreign || *is_foreign);
            let model = multilingual.unwrap_or(&self.model);
            let is_translated = multilingual.is_some() && claim_is_foreign != *is_foreign;
            // One pair to a call, so that runs, arms and citation checks share pairs in the log.
            let entail = |pair: Pair| async move {
                let scores = model.classify(vec![pair], caller).await?.pop();
                scores.ok_or_else(|| CallError::Failed("the model gave no scores".to_owned()))
            };
            verdicts.push(verdict::reach(check.claim, evidence, is_translated, entail).await?);
        }
        let best = (verdicts.into_iter()).max_by(|a, b| a.support.total_cmp(&b.support));
        Ok(best.unwrap_or_else(without_evidence))
    }
}

impl Judge for Verifier {
    fn facts(&self) -> JudgeFacts {
        let models = [&self.model].into_iter().chain(&self.multilingual);
        let mut models: Vec<_> = models.map(|model| model.info().facts.clone()).collect();
        models.dedup();
        JudgeFacts {
            method: "exact checks and entailment, with fitted weights".to_owned(),
            version: 1,
            models,
            ..JudgeFacts::default()
        }
    }

    fn notes(&self) -> Vec<String> {
        let note = format!(
            "`verifier` uses the multilingual model {MULTILINGUAL} for text that is not in Latin \
             script."
        );
        self.multilingual.iter().map(|_| note.clone()).collect()
    }

    fn verify<'a>(
        &'a self,
        case: &'a Case<'a>,
        checks: &'a [Check<'a>],
        caller: &'a Caller,
    ) -> BoxFuture<'a, Result<Vec<Verdict>, CallError>> {
        Box::pin(async move {
            let hits: Vec<Hit> = case.hits.iter().map(readable).collect();
            let case = Case::new(case.question, &hits).with_answer(case.answer);
            let mut evidence = IndexMap::new();
            for check in checks {
                let passages = &check.passages;
                (evidence.entry(passages)).or_insert_with(|| by_script(&case, passages));
            }
            let verdict =
                |check: &'a Check<'a>| self.check(&evidence[&check.passages], check, caller);
            let verdicts: Vec<_> = checks.iter().map(verdict).collect();
            try_join_all(verdicts).await
        })
    }

    fn risk(&self, verdicts: &[Verdict]) -> Option<f64> {
        (WEIGHTS.pooling).risk(verdicts.iter().map(|verdict| verdict.support))
    }
}

/// Whoever meets this error may never have chosen a model.
fn with_way_out(error: Error) -> Error {
    let way_out = "`--judge lexical` (in a spec, `judges: [lexical]`) needs no model";
    // What follows the first advice is about models that a user names.
    let help = match error.help().and_then(|help| help.split(';').next()) {
        Some(first) => format!("{first}; {way_out}"),
        None => way_out.to_owned(),
    };
    error.at("the judge `verifier`").with_help(help)
}

fn readable(hit: &Hit) -> Hit {
    let rewritten = records::as_sentences(&hit.passage.text).map(|text| Passage {
        text,
        id: hit.passage.id.clone(),
        title: hit.passage.title.clone(),
        meta: hit.passage.meta.clone(),
    });
    Hit {
        passage: rewritten.map_or(hit.passage.clone(), Into::into),
        score: hit.score,
    }
}

/// The passages in Latin script and those in others (marked true), where they say anything.
fn by_script<'a>(case: &'a Case<'a>, passages: &[usize]) -> Vec<(bool, Evidence<'a>)> {
    let is_foreign = |at: &usize| text::needs_multilingual(&case.hits[*at].passage.text);
    let (foreign, latin): (Vec<usize>, Vec<usize>) = passages.iter().copied().partition(is_foreign);
    let groups = [(false, latin), (true, foreign)].into_iter();
    let groups = groups.map(|(foreign, passages)| (foreign, Evidence::new(case, &passages)));
    groups.filter(|(_, e)| !e.sentences.is_empty()).collect()
}
