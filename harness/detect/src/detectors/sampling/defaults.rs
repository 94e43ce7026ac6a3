//! The model that compares samples, by the script that they are in.

use ragtrial_core::manifest::ModelFacts;
use ragtrial_core::{Result, text};
use ragtrial_models::{Model, Task};

use crate::detectors::{Subject, Workshop};

/// For Latin script, and for any other.
const ENTAILMENT: [&str; 2] = [
    "local/cross-encoder/nli-deberta-v3-small",
    "local/MoritzLaurer/mDeBERTa-v3-base-mnli-xnli",
];
const EMBEDDING: [&str; 2] = [
    "local/sentence-transformers/all-MiniLM-L6-v2",
    "local/sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
];

pub struct ByScript {
    pub usual: Model,
    multilingual: Option<Model>,
}

impl ByScript {
    pub fn only(usual: Model) -> Self {
        Self {
            usual,
            multilingual: None,
        }
    }

    pub async fn entailment(named: Option<&str>, workshop: &dyn Workshop) -> Result<Self> {
        Self::open(named, ENTAILMENT, workshop).await
    }

    pub async fn embedding(named: Option<&str>, workshop: &dyn Workshop) -> Result<Self> {
        let models = Self::open(named, EMBEDDING, workshop).await?;
        models.usual.check_task(Task::Embed)?;
        Ok(models)
    }

    /// Downloads only the models that the data needs.
    async fn open(
        named: Option<&str>,
        [latin, other]: [&str; 2],
        workshop: &dyn Workshop,
    ) -> Result<Self> {
        Ok(match (named, workshop.scripts()) {
            (Some(name), _) => Self::only(workshop.model(name).await?),
            (None, (_, false)) => Self::only(workshop.model(latin).await?),
            (None, (false, true)) => Self::only(workshop.model(other).await?),
            (None, (true, true)) => Self {
                usual: workshop.model(latin).await?,
                multilingual: Some(workshop.model(other).await?),
            },
        })
    }

    pub fn model_for(&self, subject: &Subject) -> &Model {
        let texts = [subject.question, subject.answer];
        let multilingual = self.multilingual.as_ref();
        multilingual
            .filter(|_| texts.into_iter().any(text::needs_multilingual))
            .unwrap_or(&self.usual)
    }

    pub fn facts(&self) -> Vec<ModelFacts> {
        let models = [&self.usual].into_iter().chain(&self.multilingual);
        models.map(|model| model.info().facts.clone()).collect()
    }
}
