//! The indexes of an experiment. Each is built once, for all the arms that search its corpus.

use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use ragtrial_core::{CallRecord, Error, Passage, Stage};
use ragtrial_models::{CallError, Caller, Model, Seat};
use tokio::sync::OnceCell;

use super::bm25::{self, Bm25};
use super::dense::Dense;
use super::entities;
use super::graph::Graph;
use super::occurrences::Occurrences;
use super::store::Store;

#[derive(Clone, Default)]
pub struct Shelf(Arc<Mutex<Vec<Arc<Indexes>>>>);

impl Shelf {
    /// Arms that share a reading of a corpus hold the very same passages, so none is compared.
    pub(super) fn of(&self, passages: Vec<Arc<Passage>>, cache: Option<&Path>) -> Arc<Indexes> {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let is_same = |known: &&Arc<Indexes>| {
            (known.passages.iter().map(Arc::as_ptr)).eq(passages.iter().map(Arc::as_ptr))
        };
        if let Some(known) = all.iter().find(is_same) {
            return known.clone();
        }
        let indexes = Arc::new(Indexes::new(passages, cache));
        all.push(indexes.clone());
        indexes
    }
}

/// The indexes of one list of passages, each made when it is first wanted.
pub(super) struct Indexes {
    pub passages: Vec<Arc<Passage>>,
    store: Option<Store>,
    bm25: OnceLock<Bm25>,
    graph: OnceLock<Graph>,
    vectors: Mutex<Vec<(Model, Arc<Built<Dense>>)>>,
}

impl Indexes {
    pub fn new(passages: Vec<Arc<Passage>>, cache: Option<&Path>) -> Self {
        Self {
            store: cache.map(|cache| Store::new(cache, &passages)),
            passages,
            bm25: OnceLock::new(),
            graph: OnceLock::new(),
            vectors: Mutex::default(),
        }
    }

    pub fn bm25(&self) -> &Bm25 {
        let build = || Bm25::new(self.stored("terms", bm25::terms), self.passages.len());
        self.bm25.get_or_init(build)
    }

    pub fn graph(&self) -> &Graph {
        let build = || Graph::new(self.stored("entities", entities::find), self.passages.len());
        self.graph.get_or_init(build)
    }

    /// The door opens each distinct model once, so a model is known by its address.
    pub fn vectors(&self, model: &Model) -> Arc<Built<Dense>> {
        let mut all = self.vectors.lock().unwrap_or_else(PoisonError::into_inner);
        let known = (all.iter()).position(|(known, _)| std::ptr::eq(known.info(), model.info()));
        let at = known.unwrap_or_else(|| {
            all.push((model.clone(), Arc::default()));
            all.len() - 1
        });
        all[at].1.clone()
    }

    fn stored(&self, kind: &str, build: fn(&[Arc<Passage>]) -> Occurrences) -> Occurrences {
        match &self.store {
            Some(store) => store.get(kind, || build(&self.passages)),
            None => build(&self.passages),
        }
    }
}

type Outcome<T> = Result<(Arc<T>, Vec<CallRecord>), Error>;

/// An index of a corpus that a model makes for the first question, with the calls that it took.
pub(super) struct Built<T>(OnceCell<Outcome<T>>);

impl<T> Default for Built<T> {
    fn default() -> Self {
        Self(OnceCell::new())
    }
}

impl<T> Built<T> {
    /// Part of a corpus would give wrong ranks, so any failure stops the run.
    pub async fn get<F: Future<Output = Result<T, CallError>>>(
        &self,
        verb: &str,
        if_too_long: &str,
        build: impl FnOnce(Caller) -> F,
    ) -> Result<Arc<T>, CallError> {
        let once = || async move {
            let caller = Caller::new(1, Stage::Retrieve);
            let stop = |cause: String, help: &str| {
                Err(Error::unfinished(format!("cannot {verb} the corpus: {cause}")).with_help(help))
            };
            match build(caller.clone()).await {
                Ok(index) => {
                    let mut calls = caller.take_records();
                    calls.sort_by(|a, b| a.key.cmp(&b.key));
                    Ok((Arc::new(index), calls))
                }
                Err(CallError::Stop(error)) => Err(error),
                Err(CallError::TooLong(cause)) => stop(cause, if_too_long),
                Err(CallError::Failed(cause)) => stop(cause, "run again; answered calls are kept"),
            }
        };
        let built = Seat::sharing(self.0.get_or_init(once)).await;
        Ok(built.as_ref().map_err(Error::clone)?.0.clone())
    }

    pub fn calls(&self) -> &[CallRecord] {
        let built = self.0.get().and_then(|built| built.as_ref().ok());
        built.map_or(&[], |(_, calls)| calls)
    }
}

#[cfg(test)]
mod tests {
    use super::super::passages;
    use super::*;

    #[test]
    fn arms_with_one_corpus_share_its_indexes_and_a_part_of_it_has_its_own() {
        let (shelf, corpus) = (Shelf::default(), passages(&["ferry", "bridge"]));
        let first = shelf.of(corpus.clone(), None);
        assert!(Arc::ptr_eq(&first, &shelf.clone().of(corpus.clone(), None)));
        assert!(!Arc::ptr_eq(&first, &shelf.of(corpus[..1].to_vec(), None)));
    }
}
