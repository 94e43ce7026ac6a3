//! Finds the passages for a question.

mod bm25;
mod communities;
mod dense;
mod entities;
mod expansion;
mod filter;
mod graph;
mod hybrid;
mod method;
mod occurrences;
mod search;
mod shelf;
mod signals;
mod store;
mod summaries;
#[cfg(test)]
mod tests;
mod writer;

use std::path::PathBuf;
use std::sync::Arc;

use ragtrial_core::manifest::PromptFacts;
use ragtrial_core::spec::RetrieverSpec;
use ragtrial_core::{CallRecord, Error, Example, Glossary, Hit, Passage, Step};
use ragtrial_models::{CallError, Caller, Model, Prompts, Task};

use crate::prompts::{COMMUNITY, REWRITE};
pub use filter::Condition;
use search::Search;
pub use shelf::Shelf;
pub use signals::{Retrieved, Signals};
#[cfg(test)]
use tests::{assert_scores, passages};
use writer::Writer;

const MOST_QUERY_TOKENS: u32 = 128;

/// What a retriever works with, beside its spec and its passages.
#[derive(Clone, Default)]
pub struct RetrieverModels {
    pub embedder: Option<Model>,
    pub reranker: Option<Model>,
    rewriter: Option<Writer>,
    summariser: Option<Writer>,
    pub glossary: Option<Arc<Glossary>>,
    pub shelf: Shelf,
    /// The folder that keeps indexes from one run to the next.
    pub cache: Option<PathBuf>,
}

impl RetrieverModels {
    /// Takes the models that embed, rerank, rewrite and summarise.
    pub fn with(self, models: [Option<Model>; 4], prompts: &Prompts) -> Result<Self, Error> {
        let [embedder, reranker, rewriter, summariser] = models;
        (embedder.iter()).try_for_each(|model| model.check_task(Task::Embed))?;
        (reranker.iter()).try_for_each(|model| model.check_task(Task::Rerank))?;
        let writer = |model: Option<Model>, prompt| {
            let writer = model.map(|model| Writer::new(model, prompts.get(prompt)?));
            writer.transpose()
        };
        Ok(Self {
            embedder,
            reranker,
            rewriter: writer(rewriter, &REWRITE)?,
            summariser: writer(summariser, &COMMUNITY)?,
            ..self
        })
    }

    pub fn all(&self) -> impl Iterator<Item = &Model> + Clone {
        let writers = self.rewriter.iter().chain(&self.summariser);
        let models = self.embedder.iter().chain(&self.reranker);
        models.chain(writers.map(|writer| &writer.model))
    }

    pub fn prompts(&self) -> Vec<PromptFacts> {
        let writers = self.rewriter.iter().chain(&self.summariser);
        writers.map(Writer::prompt).collect()
    }

    /// Whether indexing a corpus takes calls.
    pub fn index_by_calls(&self) -> bool {
        self.embedder.is_some() || self.summariser.is_some()
    }
}

pub struct Retriever(Search);

impl Retriever {
    /// Without a corpus, each example's own contexts are ranked.
    pub fn new(
        spec: &RetrieverSpec,
        corpus: Option<Vec<Arc<Passage>>>,
        models: RetrieverModels,
        concurrency: usize,
    ) -> Self {
        Self(Search::new(spec.clone(), corpus, models, concurrency))
    }

    /// The method and its settings, for the manifest.
    pub fn method(spec: &RetrieverSpec, glossary: Option<&Glossary>) -> String {
        method::describe(spec, glossary)
    }

    /// The calls that embedded or summarised the corpus, once it has been searched.
    pub fn index_calls(&self) -> &[CallRecord] {
        self.0.index_calls()
    }

    /// Searches for the example's question, rewritten if the spec says so.
    pub async fn retrieve(
        &self,
        example: &Example,
        caller: &Caller,
    ) -> Result<Retrieved, CallError> {
        let rewriter = self.0.models.rewriter.as_ref();
        let top_k = self.0.spec.top_k;
        // Boxed, so that each waiting trial need not have room for every kind of search.
        Box::pin(self.find(example, &example.question, rewriter, top_k, caller)).await
    }

    /// Searches for another text, under the example's filters. The text is not rewritten.
    pub async fn search(
        &self,
        example: &Example,
        query: &str,
        top_k: usize,
        caller: &Caller,
    ) -> Result<Retrieved, CallError> {
        Box::pin(self.find(example, query, None, top_k, caller)).await
    }

    /// Indexes as a search would, for a trial that bears the cost of that and makes no search.
    pub async fn index(&self, example: &Example, caller: &Caller) -> Result<(), CallError> {
        Box::pin(self.0.prepare(example, caller)).await.map(drop)
    }

    /// The reranker reads what was asked, so that it can make up for a rewriting that went astray.
    async fn find(
        &self,
        example: &Example,
        asked: &str,
        rewriter: Option<&Writer>,
        top_k: usize,
        caller: &Caller,
    ) -> Result<Retrieved, CallError> {
        let Search { spec, models, .. } = &self.0;
        let ready = self.0.prepare(example, caller).await?;
        let mut steps = Vec::new();
        let mut note = |method, action, query: &String| {
            steps.push(Step {
                method,
                action,
                subject: Some(query.clone()),
                value: None,
            });
        };
        let expand = |query: &str| expansion::expand(query, models.glossary.as_deref()?);
        let mut query = asked.to_owned();
        if let Some(rewriter) = rewriter {
            let variables = serde_json::json!({"question": asked});
            query = rewriter.write(variables, MOST_QUERY_TOKENS, caller).await?;
            note("rewrite", "rewrote", &query);
        }
        if let Some(expanded) = expand(&query) {
            query = expanded;
            note("glossary", "expanded", &query);
        }

        let rerank = spec.rerank.as_ref().zip(models.reranker.as_ref());
        let count = rerank.map_or(top_k, |(rerank, _)| rerank.candidates.max(top_k));
        let (mut hits, mut signals) = self.0.find(&ready, &query, count, caller).await?;
        if let Some((_, model)) = rerank {
            let passages: Vec<_> = hits.into_iter().map(|hit| hit.passage).collect();
            let texts: Vec<_> = passages.iter().map(|p| p.titled_text()).collect();
            let asked = expand(asked).unwrap_or_else(|| asked.to_owned());
            let scores = model.rerank(&asked, &texts, caller).await?;
            let scores = best(scores.into_iter().enumerate().collect(), top_k);
            signals.reranker = scores.first().map(|&(_, score)| score);
            hits = as_hits(&passages, scores);
        }
        Ok(Retrieved {
            hits,
            signals,
            steps,
        })
    }
}

/// Passages by their index, each with a score.
type Scores = Vec<(usize, f64)>;

/// Best first. Ties keep the order of the passages.
fn best(mut scores: Scores, count: usize) -> Scores {
    let order = |a: &(usize, f64), b: &(usize, f64)| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
    // What is below the best of the first few cannot be among the best of all.
    if let Some(first) = scores.get_mut(..count.saturating_add(1).saturating_mul(16)) {
        let (_, &mut (_, floor), _) = first.select_nth_unstable_by(count, order);
        scores.retain(|(_, score)| score.total_cmp(&floor).is_ge());
    }
    if scores.len() > count {
        scores.select_nth_unstable_by(count, order);
        scores.truncate(count);
    }
    scores.sort_unstable_by(order);
    scores
}

fn as_hits(passages: &[Arc<Passage>], scores: Scores) -> Vec<Hit> {
    let hit = |&(index, score): &(usize, f64)| Hit {
        passage: passages[index].clone(),
        score: Some(score),
    };
    scores.iter().map(hit).collect()
}
