//! What a probe borrows from elsewhere in the data: passages for noise, and false answers.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use ragtrial_core::{Example, Hit, Passage, Result};
use ragtrial_data::{Corpus, Dataset};

use super::{Draws, answers, foreign, states};

/// Bounds the memory that a large dataset takes.
const MOST_KEPT: usize = 5000;

/// A seeded sample, in a seeded order.
pub struct Pool {
    passages: Vec<Arc<Passage>>,
    /// Ids mean the same in every example only where the passages are a corpus's.
    shares_ids: bool,
    /// A question and its gold answer.
    pub answers: Vec<(String, String)>,
}

impl Pool {
    pub fn gather(dataset: &Dataset, corpus: Option<&Corpus>, seed: u64) -> Result<Self> {
        fn offer<T>(kept: &mut BTreeMap<u64, T>, seed: u64, name: &str, item: T) {
            let lot = Draws::new(seed, name).draw();
            kept.entry(lot).or_insert(item);
            if kept.len() > MOST_KEPT {
                kept.pop_last();
            }
        }
        let (mut passages, mut said) = (BTreeMap::new(), BTreeMap::new());
        for passage in corpus.iter().flat_map(|corpus| &corpus.passages) {
            offer(&mut passages, seed, &passage.text, passage.clone());
        }
        for example in dataset.examples()? {
            let example = example?;
            let own = example.contexts.iter().flatten();
            for passage in own.filter(|_| corpus.is_none()) {
                offer(&mut passages, seed, &passage.text, passage.clone());
            }
            if let Some(answer) = answers(&example).first() {
                offer(&mut said, seed, answer, (example.question, answer.clone()));
            }
        }
        Ok(Self {
            passages: passages.into_values().collect(),
            shares_ids: corpus.is_some(),
            answers: said.into_values().collect(),
        })
    }

    /// Passages that are not the example's own, are not gold and do not state its answer.
    pub fn unrelated<'a>(
        &'a self,
        example: &'a Example,
        hits: &[Hit],
        answers: &'a [String],
        start: u64,
    ) -> impl Iterator<Item = Hit> + use<'a> {
        let own = hits.iter().map(|hit| &hit.passage);
        let own = own.chain(example.contexts.iter().flatten());
        let own: HashSet<String> = own.map(|passage| passage.text.clone()).collect();
        let is_related = move |passage: &Passage| {
            let by_gold = self.shares_ids || !example.evidence.is_empty();
            own.contains(&passage.text)
                || by_gold && example.is_relevant(passage) == Some(true)
                || states(&passage.titled_text(), answers)
        };
        let unrelated = around(&self.passages, start).filter(move |passage| !is_related(passage));
        unrelated.map(|passage| foreign(Passage::clone(passage)))
    }
}

/// Every item once, from a drawn place on.
pub fn around<T>(items: &[T], start: u64) -> impl Iterator<Item = &T> {
    let (before, after) = items.split_at((start % items.len().max(1) as u64) as usize);
    after.iter().chain(before)
}
