//! A cross-encoder trained on natural language inference.

use futures::future::{BoxFuture, try_join_all};
use ragtrial_core::manifest::JudgeFacts;
use ragtrial_core::spec::ModelSpec;
use ragtrial_core::{Result, Verdict, text};
use ragtrial_models::{CallError, Caller, Door, Model, Pair};

use super::{Judge, small};
use crate::case::{Case, Check};

pub(super) const ENGLISH: &str = "cross-encoder/nli-deberta-v3-small";
pub(super) const MULTILINGUAL: &str = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli";

pub struct Nli {
    model: Model,
    /// Takes over for cases that `model` cannot read.
    multilingual: Option<Model>,
}

impl Nli {
    pub fn with_model(model: Model) -> Self {
        Self {
            model,
            multilingual: None,
        }
    }

    /// Downloads only the models that the data needs.
    pub async fn with_defaults(door: &Door, latin: bool, multilingual: bool) -> Result<Self> {
        let open = async |name| door.model(&ModelSpec::new(ModelSpec::LOCAL, name)).await;
        let multilingual = if multilingual {
            Some(open(MULTILINGUAL).await?)
        } else {
            None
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

    fn model_for(&self, case: &Case, checks: &[Check]) -> &Model {
        let passages = case.hits.iter().map(|hit| hit.passage.text.as_str());
        let claims = checks.iter().map(|check| check.claim.statement.as_str());
        let mut texts = passages.chain(claims).chain([case.question]);
        let multilingual = self.multilingual.as_ref();
        multilingual
            .filter(|_| texts.any(text::needs_multilingual))
            .unwrap_or(&self.model)
    }
}

impl Judge for Nli {
    fn facts(&self) -> JudgeFacts {
        let models = [&self.model].into_iter().chain(&self.multilingual);
        let mut models: Vec<_> = models.map(|model| model.info().facts.clone()).collect();
        models.dedup();
        let method = "entailment by a cross-encoder".to_owned();
        JudgeFacts {
            method,
            version: 1,
            models,
            ..JudgeFacts::default()
        }
    }

    fn notes(&self) -> Vec<String> {
        let note = format!(
            "`nli` uses the multilingual model {MULTILINGUAL} for text that is not in Latin script."
        );
        self.multilingual.iter().map(|_| note.clone()).collect()
    }

    fn verify<'a>(
        &'a self,
        case: &'a Case<'a>,
        checks: &'a [Check<'a>],
        caller: &'a Caller,
    ) -> BoxFuture<'a, Result<Vec<Verdict>, CallError>> {
        let model = self.model_for(case, checks);
        Box::pin(try_join_all(checks.iter().map(move |check| {
            // One pair to a call, so that runs, arms and citation checks share pairs in the log.
            small::verdict(case, check, move |premise| async move {
                let pair = Pair {
                    premise,
                    hypothesis: check.claim.statement.clone(),
                };
                let scores = model.classify(vec![pair], caller).await?.pop();
                scores.ok_or_else(|| CallError::Failed("the model gave no scores".to_owned()))
            })
        })))
    }
}
