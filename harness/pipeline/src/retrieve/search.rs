//! The search that a spec's `kind` names, over a corpus or an example's own contexts.

use std::sync::Arc;

use ragtrial_core::spec::{RetrieverKind, RetrieverSpec};
use ragtrial_core::{CallRecord, Example, Hit, Passage};
use ragtrial_models::{CallError, Caller};

use super::dense::Dense;
use super::filter::Scope;
use super::hybrid::{self, Part};
use super::shelf::{Built, Indexes};
use super::summaries::Summaries;
use super::{RetrieverModels, Signals, as_hits, best};

pub struct Search {
    pub spec: RetrieverSpec,
    pub models: RetrieverModels,
    concurrency: usize,
    /// Of keyword and of graph search; 0 for one that is not used.
    weights: (f64, f64),
    corpus: Option<Arc<Indexes>>,
    vectors: Option<Arc<Built<Dense>>>,
    summaries: Built<Summaries>,
}

/// What one example's search runs on.
pub struct Ready<'a> {
    scope: Scope<'a>,
    indexes: Arc<Indexes>,
    dense: Option<Arc<Dense>>,
    summaries: Option<Arc<Summaries>>,
}

impl Search {
    /// Makes the corpus's indexes that need no model.
    pub fn new(
        spec: RetrieverSpec,
        corpus: Option<Vec<Arc<Passage>>>,
        models: RetrieverModels,
        concurrency: usize,
    ) -> Self {
        let hybrid = spec.weights.unwrap_or_default();
        let weights = match spec.kind {
            RetrieverKind::Bm25 => (1.0, 0.0),
            RetrieverKind::Dense => (0.0, 0.0),
            RetrieverKind::Graph | RetrieverKind::Communities => (0.0, 1.0),
            RetrieverKind::Hybrid => (hybrid.keyword, hybrid.graph),
        };
        let corpus = corpus.map(|passages| models.shelf.of(passages, models.cache.as_deref()));
        if let Some(corpus) = &corpus {
            _ = (weights.0 > 0.0).then(|| corpus.bm25());
            _ = (weights.1 > 0.0).then(|| corpus.graph());
        }
        let embedded = corpus.as_ref().zip(models.embedder.as_ref());
        Self {
            vectors: embedded.map(|(corpus, model)| corpus.vectors(model)),
            summaries: Built::default(),
            spec,
            models,
            concurrency,
            weights,
            corpus,
        }
    }

    /// No kind both embeds and summarises.
    pub fn index_calls(&self) -> &[CallRecord] {
        match &self.vectors {
            Some(vectors) => vectors.calls(),
            None => self.summaries.calls(),
        }
    }

    /// A corpus is indexed even for an example that then fails, which may have to bear the cost.
    pub async fn prepare<'a>(
        &self,
        example: &'a Example,
        caller: &Caller,
    ) -> Result<Ready<'a>, CallError> {
        let no_contexts = || CallError::Failed("the example has no contexts to search".to_owned());
        let indexes = match &self.corpus {
            Some(corpus) => corpus.clone(),
            None => {
                let own = example.contexts.clone().ok_or_else(no_contexts)?;
                Arc::new(Indexes::new(own, None))
            }
        };
        Ok(Ready {
            dense: self.embed(&indexes.passages, caller).await?,
            summaries: self.summarise(&indexes, caller).await?,
            scope: Scope::new(&self.spec, example).map_err(CallError::Failed)?,
            indexes,
        })
    }

    async fn embed(
        &self,
        passages: &[Arc<Passage>],
        caller: &Caller,
    ) -> Result<Option<Arc<Dense>>, CallError> {
        let Some(model) = &self.models.embedder else {
            return Ok(None);
        };
        let Some(vectors) = &self.vectors else {
            return Ok(Some(Dense::new(passages, model, 1, caller).await?.into()));
        };
        let build = |caller: Caller| async move {
            Dense::new(passages, model, self.concurrency, &caller).await
        };
        let help = "split the corpus into shorter passages";
        vectors.get("embed", help, build).await.map(Some)
    }

    async fn summarise(
        &self,
        indexes: &Indexes,
        caller: &Caller,
    ) -> Result<Option<Arc<Summaries>>, CallError> {
        if self.spec.kind != RetrieverKind::Communities {
            return Ok(None);
        }
        let size = self.spec.communities.clone().unwrap_or_default().size;
        let writer = self.models.summariser.as_ref();
        if self.corpus.is_none() {
            let own = Summaries::new(indexes, size, writer, 1, caller).await?;
            return Ok(Some(own.into()));
        }
        let build = |caller: Caller| async move {
            Summaries::new(indexes, size, writer, self.concurrency, &caller).await
        };
        let help = "lower `retriever.communities.size`, or choose a model with a larger window";
        self.summaries.get("summarise", help, build).await.map(Some)
    }

    /// From a corpus, only passages that match are found. An example's own contexts were chosen
    /// for it, so the others follow with a score of 0.
    pub async fn find(
        &self,
        ready: &Ready<'_>,
        query: &str,
        count: usize,
        caller: &Caller,
    ) -> Result<(Vec<Hit>, Signals), CallError> {
        let (spec, passages) = (&self.spec, &ready.indexes.passages);
        let mut parts = self.parts(ready, query, caller).await?;
        let (mut scores, agreement) = match spec.kind {
            RetrieverKind::Hybrid => (
                hybrid::fuse(&parts, spec.fusion.unwrap_or_default(), count),
                hybrid::agreement(&parts, spec.top_k),
            ),
            _ => (parts.pop().map_or(Vec::new(), |part| part.scores), None),
        };
        if self.corpus.is_none() && spec.kind != RetrieverKind::Dense {
            let mut all = vec![0.0; passages.len()];
            scores.drain(..).for_each(|(at, score)| all[at] = score);
            scores.extend(all.into_iter().enumerate());
            scores.retain(|(at, _)| ready.scope.admits(&passages[*at]));
        }
        let mut hits = as_hits(passages, best(scores, count.max(2)));
        let signals = Signals {
            agreement,
            ..Signals::of(&hits)
        };
        hits.truncate(count);
        if let Some(summaries) = &ready.summaries {
            let kept = spec.communities.clone().unwrap_or_default().summaries;
            let places = kept.min(count).max(count - hits.len());
            let found = summaries.search(query, spec.k1, spec.b, &ready.scope, places);
            hits.truncate(count - found.len());
            hits.extend(found);
        }
        Ok((hits, signals))
    }

    /// Each search's scores of the passages that the example may be given.
    async fn parts(
        &self,
        ready: &Ready<'_>,
        query: &str,
        caller: &Caller,
    ) -> Result<Vec<Part>, CallError> {
        let (indexes, scope, (keyword, graph)) = (&ready.indexes, &ready.scope, self.weights);
        let admits = |at: usize| scope.admits_all() || scope.admits(&indexes.passages[at]);
        let mut parts = Vec::new();
        if let Some((dense, model)) = ready.dense.as_ref().zip(self.models.embedder.as_ref()) {
            let mut scores = dense.scores(query, model, caller).await?;
            scores.retain(|(at, _)| admits(*at));
            parts.push(Part {
                weight: self.spec.weights.unwrap_or_default().vector,
                floor: scores.iter().map(|&(_, score)| score).fold(1.0, f64::min),
                scores,
            });
        }
        let mut add = |weight, scores| {
            parts.push(Part {
                weight,
                floor: 0.0,
                scores,
            });
        };
        if keyword > 0.0 {
            let mut scores = indexes.bm25().scores(query, self.spec.k1, self.spec.b);
            scores.retain(|(at, _)| admits(*at));
            add(keyword, scores);
        }
        if graph > 0.0 {
            add(graph, indexes.graph().scores(query, admits));
        }
        Ok(parts)
    }
}
