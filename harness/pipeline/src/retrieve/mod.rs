//! Finds the passages for a question.

mod bm25;
mod dense;

use std::sync::Arc;

use ragtrial_core::spec::{RetrieverKind, RetrieverSpec};
use ragtrial_core::{CallRecord, Error, Example, Hit, Passage, Stage};
use ragtrial_models::{CallError, Caller, Model};
use tokio::sync::OnceCell;

use bm25::Bm25;
use dense::Dense;

/// The models that a retriever's spec names.
#[derive(Clone, Debug, Default)]
pub struct RetrieverModels {
    pub embedder: Option<Model>,
    pub reranker: Option<Model>,
}

pub struct Retriever {
    spec: RetrieverSpec,
    search: Search,
    reranker: Option<Model>,
    concurrency: usize,
}

/// Without a corpus, each example's own contexts are ranked.
enum Search {
    Bm25(Option<Bm25>),
    Dense {
        model: Model,
        corpus: Option<Vec<Arc<Passage>>>,
        /// Built by the first question, with the calls that it took.
        index: OnceCell<Result<(Dense, Vec<CallRecord>), Error>>,
    },
}

impl Retriever {
    pub fn new(
        spec: &RetrieverSpec,
        corpus: Option<Vec<Arc<Passage>>>,
        models: RetrieverModels,
        concurrency: usize,
    ) -> Self {
        let search = match models.embedder {
            Some(model) => Search::Dense {
                model,
                corpus,
                index: OnceCell::new(),
            },
            None => Search::Bm25(corpus.map(|passages| Bm25::new(passages, spec.k1, spec.b))),
        };
        Self {
            spec: spec.clone(),
            search,
            reranker: models.reranker,
            concurrency,
        }
    }

    /// The method and its settings, for the manifest.
    pub fn method(spec: &RetrieverSpec) -> String {
        let mut search = match spec.kind {
            RetrieverKind::Bm25 => format!("BM25 (k1 {}, b {})", spec.k1, spec.b),
            RetrieverKind::Dense => {
                format!(
                    "dense ({}, exact cosine)",
                    spec.model.as_deref().unwrap_or_default()
                )
            }
        };
        if spec.drop_self_matches {
            search += ", without self-matches";
        }
        match &spec.rerank {
            Some(rerank) => format!(
                "{search}, top {} reranked by {}",
                rerank.candidates, rerank.model
            ),
            None => search,
        }
    }

    /// The calls that embedded the corpus, once it has been searched.
    pub fn index_calls(&self) -> &[CallRecord] {
        match &self.search {
            Search::Dense { index, .. } => index.get().and_then(|built| built.as_ref().ok()),
            Search::Bm25(_) => None,
        }
        .map_or(&[], |(_, calls)| calls)
    }

    pub async fn retrieve(
        &self,
        example: &Example,
        caller: &Caller,
    ) -> Result<Vec<Hit>, CallError> {
        let Some((rerank, model)) = self.spec.rerank.as_ref().zip(self.reranker.as_ref()) else {
            return self.find(example, self.spec.top_k, caller).await;
        };
        let candidates = self.find(example, rerank.candidates, caller).await?;
        let passages: Vec<_> = candidates.into_iter().map(|hit| hit.passage).collect();
        let texts: Vec<_> = passages
            .iter()
            .map(|passage| passage.titled_text())
            .collect();
        let scores = model.rerank(&example.question, &texts, caller).await?;
        Ok(best(
            &passages,
            scores.into_iter().enumerate(),
            self.spec.top_k,
        ))
    }

    async fn find(
        &self,
        example: &Example,
        count: usize,
        caller: &Caller,
    ) -> Result<Vec<Hit>, CallError> {
        let drops = self.spec.drop_self_matches;
        let wanted = count.saturating_add(usize::from(drops));
        let mut hits = self.search(example, wanted, caller).await?;
        hits.retain(|hit| !drops || hit.passage.id != example.id);
        hits.truncate(count);
        Ok(hits)
    }

    /// From a corpus, BM25 finds only passages that share a term with the question. An example's
    /// own contexts were chosen for it, so they are all ranked.
    async fn search(
        &self,
        example: &Example,
        top_k: usize,
        caller: &Caller,
    ) -> Result<Vec<Hit>, CallError> {
        let question = &example.question;
        let no_contexts = || CallError::Failed("the example has no contexts to search".to_owned());
        let own = || example.contexts.as_ref().ok_or_else(no_contexts);
        match &self.search {
            Search::Bm25(Some(index)) => Ok(index.search(question, top_k)),
            Search::Bm25(None) => {
                Ok(Bm25::new(own()?.clone(), self.spec.k1, self.spec.b).rank(question, top_k))
            }
            Search::Dense {
                model,
                corpus: None,
                ..
            } => {
                let index = Dense::new(own()?, model, 1, caller).await?;
                index.search(question, top_k, model, caller).await
            }
            Search::Dense {
                model,
                corpus: Some(passages),
                index,
            } => {
                let built = index
                    .get_or_init(|| self.embed_corpus(passages, model))
                    .await;
                let (index, _) = built.as_ref().map_err(Error::clone)?;
                index.search(question, top_k, model, caller).await
            }
        }
    }

    /// Part of a corpus would give wrong ranks, so any failure stops the run.
    async fn embed_corpus(
        &self,
        passages: &[Arc<Passage>],
        model: &Model,
    ) -> Result<(Dense, Vec<CallRecord>), Error> {
        let caller = Caller::new(1, Stage::Retrieve);
        let stop = |cause, help| {
            Err(Error::unfinished(format!("cannot embed the corpus: {cause}")).with_help(help))
        };
        match Dense::new(passages, model, self.concurrency, &caller).await {
            Ok(index) => {
                let mut calls = caller.take_records();
                calls.sort_by(|a, b| a.key.cmp(&b.key));
                Ok((index, calls))
            }
            Err(CallError::Stop(error)) => Err(error),
            Err(CallError::TooLong(cause)) => stop(cause, "split the corpus into shorter passages"),
            Err(CallError::Failed(cause)) => stop(cause, "run again; answered calls are kept"),
        }
    }
}

/// Ties keep the order of the passages.
fn best(
    passages: &[Arc<Passage>],
    scores: impl Iterator<Item = (usize, f64)>,
    top_k: usize,
) -> Vec<Hit> {
    let mut scored: Vec<_> = scores.collect();
    let order = |a: &(usize, f64), b: &(usize, f64)| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
    if scored.len() > top_k {
        scored.select_nth_unstable_by(top_k, order);
        scored.truncate(top_k);
    }
    scored.sort_unstable_by(order);
    let hit = |(index, score): (usize, f64)| Hit {
        passage: passages[index].clone(),
        score: Some(score),
    };
    scored.into_iter().map(hit).collect()
}
