//! An arm's corpus, and its examples with their gold evidence placed in it.

use std::path::PathBuf;
use std::sync::Arc;

use ragtrial_core::spec::{ChunkerSpec, Spec};
use ragtrial_core::{Example, Fate, Gold, Result};
use ragtrial_data::{Corpus, Dataset, some};

use super::Plan;

const FAULTS: [(Fate, &str); 4] = [
    (Fate::Split, "gold evidence that no single chunk holds"),
    (
        Fate::NotInText,
        "gold evidence that is not in the parsed text",
    ),
    (
        Fate::Unreadable,
        "gold evidence in a file that was left out",
    ),
    (
        Fate::NoDocument,
        "gold evidence in no document of the corpus",
    ),
];

/// Arms share one reading of a corpus, and one cutting where their chunkers are the same.
pub(super) fn open(spec: &Spec, dataset: &Dataset, plans: &[Plan]) -> Result<Option<Arc<Corpus>>> {
    let Some(wanted) = source(spec, dataset) else {
        return Ok(None);
    };
    let alike = plans
        .iter()
        .filter(|plan| source(&plan.spec, &plan.dataset).as_ref() == Some(&wanted));
    let (path, skip_bad_files) = &wanted;
    let chunker = chunker(spec);
    let nearest = alike.max_by_key(|plan| self::chunker(&plan.spec) == chunker);
    let corpus = match nearest.and_then(|plan| Some((&plan.spec, plan.corpus.as_ref()?))) {
        Some((spec, corpus)) if self::chunker(spec) == chunker => corpus.clone(),
        Some((_, corpus)) => Arc::new(corpus.cut_by(chunker)),
        None => Arc::new(Corpus::read(
            &ragtrial_store::fetch(path)?,
            chunker,
            *skip_bad_files,
        )?),
    };
    Ok(Some(corpus))
}

fn source(spec: &Spec, dataset: &Dataset) -> Option<(PathBuf, bool)> {
    let retriever = spec.retriever.as_ref()?;
    let path = retriever.corpus.as_deref().or(dataset.corpus_path())?;
    Some((path.to_owned(), retriever.skip_bad_files))
}

fn chunker(spec: &Spec) -> Option<ChunkerSpec> {
    spec.retriever.as_ref()?.chunker
}

impl Plan {
    /// The examples that this process tries, as the arm's trials take them.
    pub fn examples(&self) -> Result<Box<dyn Iterator<Item = Result<Example>> + Send>> {
        let mut examples = self.dataset.examples()?;
        if let Some(shard) = self.shard {
            let own = move |(index, example): (u64, Result<Example>)| {
                (shard.holds(index) || example.is_err()).then_some(example)
            };
            examples = Box::new((0..).zip(examples).filter_map(own));
        }
        if !self.places_gold() {
            return Ok(examples);
        }
        let (corpus, chunker) = (self.corpus.clone(), chunker(&self.spec));
        let searches = self.spec.retriever.is_some();
        Ok(Box::new(examples.map(move |example| {
            let mut example = example?;
            match (&corpus, example.contexts.clone().filter(|_| searches)) {
                (Some(corpus), _) => corpus.place(&mut example),
                (None, Some(own)) => {
                    let own = Corpus::of(own, chunker);
                    own.place(&mut example);
                    example.contexts = Some(own.passages);
                }
                (None, None) if example.evidence.is_empty() => {}
                (None, None) => {
                    let gold = Gold::unplaced(&example.evidence, example.relevance.clone());
                    example.gold = Some(Box::new(gold));
                }
            }
            Ok(example)
        })))
    }

    fn places_gold(&self) -> bool {
        let cut = self.corpus.as_ref().and_then(|corpus| corpus.chunker);
        self.dataset.profile().with_evidence > 0 || cut.or(chunker(&self.spec)).is_some()
    }

    /// Adds what reading and cutting did to the corpus, and to the gold evidence in it.
    pub(super) fn with_corpus_facts(mut self) -> Result<Self> {
        let corpus = self.corpus.as_deref();
        let notes = corpus.iter().flat_map(|corpus| corpus.notes.clone());
        self.facts.notes.extend(notes);
        let cut = corpus.and_then(|corpus| corpus.chunker);
        let cut = cut.or(chunker(&self.spec));
        if let Some((facts, chunker)) = self.facts.retriever.as_mut().zip(cut) {
            facts.method += &format!(", over {chunker}");
        }
        if self.spec.retriever.is_none() || !self.places_gold() {
            return Ok(self);
        }
        let (mut all, mut faulty) = (0, FAULTS.map(|_| (0, Vec::new())));
        for example in self.examples()? {
            let example = example?;
            let pieces = example.gold.as_ref().map_or(&[][..], |gold| &gold.pieces);
            all += pieces.len();
            for ((fate, _), (count, ids)) in FAULTS.iter().zip(&mut faulty) {
                let here = pieces.iter().filter(|piece| piece.fate == *fate).count();
                *count += here;
                ids.extend((here > 0).then(|| example.id.clone()));
            }
        }
        for ((_, what), (count, ids)) in FAULTS.iter().zip(faulty) {
            if count > 0 {
                let ids = some(&ids);
                let note = format!("{what}: {count} of {all} pieces, for {ids}");
                self.facts.notes.push(note);
            }
        }
        Ok(self)
    }
}
