//! Finds the passages for a question.

mod bm25;

use std::sync::Arc;

use ragtrial_core::spec::{RetrieverKind, RetrieverSpec};
use ragtrial_core::{Example, Hit, Observed, Passage};

use bm25::Bm25;

pub struct Retriever {
    spec: RetrieverSpec,
    /// `None` when each example's own contexts are ranked.
    corpus: Option<Bm25>,
}

impl Retriever {
    pub fn new(spec: &RetrieverSpec, corpus: Option<Vec<Arc<Passage>>>) -> Self {
        let corpus = corpus.map(|passages| Bm25::new(passages, spec.k1, spec.b));
        Self {
            spec: spec.clone(),
            corpus,
        }
    }

    /// The method and its settings, for the manifest.
    pub fn method(&self) -> String {
        let method = match self.spec.kind {
            RetrieverKind::Bm25 => format!("BM25 (k1 {}, b {})", self.spec.k1, self.spec.b),
        };
        match self.spec.drop_self_matches {
            true => method + ", without self-matches",
            false => method,
        }
    }

    /// From a corpus come only passages that share a term with the question. An example's own
    /// contexts were chosen for it, so they are all ranked.
    pub fn retrieve(&self, example: &Example) -> Observed<Vec<Hit>> {
        let RetrieverSpec { top_k, k1, b, .. } = self.spec;
        let drops = self.spec.drop_self_matches;
        let wanted = top_k.saturating_add(usize::from(drops));
        let mut hits = match (&self.corpus, &example.contexts) {
            (Some(index), _) => index.search(&example.question, wanted),
            (None, Some(own)) => Bm25::new(own.clone(), k1, b).rank(&example.question, wanted),
            (None, None) => {
                return Observed::Failed("the example has no contexts to search".to_owned());
            }
        };
        hits.retain(|hit| !drops || hit.passage.id != example.id);
        hits.truncate(top_k);
        Observed::Done(hits)
    }
}
