//! The default judge: exact checks and one reading by an entailment model, weighed together.

mod evidence;
mod exact;
mod flags;
mod records;
mod verdict;
mod weights;
mod words;

use futures::future::{BoxFuture, try_join_all};
use indexmap::IndexMap;
use ragtrial_core::manifest::JudgeFacts;
use ragtrial_core::spec::ModelSpec;
use ragtrial_core::{Hit, Passage, Result, Verdict, text};
use ragtrial_models::{CallError, Caller, Door, Model, Pair};

use super::{Judge, without_evidence};
use crate::case::{Case, Check};
use evidence::Evidence;
use verdict::Reading;
use weights::WEIGHTS;

const ENGLISH: &str = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0";
const MULTILINGUAL: &str = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli";

pub struct Verifier {
    model: Model,
    /// Takes over for claims that `model` cannot read.
    multilingual: Option<Model>,
}

impl Verifier {
    /// Downloads only the models that the data needs.
    pub async fn open(door: &Door, latin: bool, multilingual: bool) -> Result<Self> {
        let open = async |name| door.model(&ModelSpec::new(ModelSpec::LOCAL, name)).await;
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

    /// The model that reads such evidence, and the way that it is read.
    fn reader(&self, claim_is_foreign: bool, evidence_is_foreign: bool) -> (&Model, Reading) {
        let is_latin = !claim_is_foreign && !evidence_is_foreign;
        match &self.multilingual {
            Some(model) if claim_is_foreign != evidence_is_foreign => (model, Reading::Translated),
            Some(model) if !is_latin || model.info().facts == self.model.info().facts => {
                (model, Reading::Multilingual)
            }
            _ => (&self.model, Reading::English),
        }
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
            let (model, reading) = self.reader(claim_is_foreign, *is_foreign);
            // One pair to a call, so that runs, arms and citation checks share pairs in the log.
            let entail = |pair: Pair| async move {
                let scores = model.classify(vec![pair], caller).await?.pop();
                scores.ok_or_else(|| CallError::Failed("the model gave no scores".to_owned()))
            };
            verdicts.push(verdict::reach(check.claim, evidence, reading, entail).await?);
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

fn readable(hit: &Hit) -> Hit {
    let rewritten = records::as_sentences(&hit.passage.text).map(|text| Passage {
        text,
        id: hit.passage.id.clone(),
        title: hit.passage.title.clone(),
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
