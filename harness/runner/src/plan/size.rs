//! A seeded part of a corpus that keeps every gold passage.

use std::collections::HashSet;

use ragtrial_core::{Error, Result};

use super::Plan;
use crate::probe::Draws;

impl Plan {
    /// Passages keep their order, and a smaller part lies within every larger one.
    pub(super) fn with_corpus_size(mut self) -> Result<Self> {
        let Some(size) = self.spec.retriever.as_ref().and_then(|r| r.corpus_size) else {
            return Ok(self);
        };
        let Some(corpus) = self.corpus.clone() else {
            let error = Error::input("`retriever.corpus_size` needs a corpus");
            return Err(error.with_help("name one in `retriever.corpus`"));
        };
        let (name, all) = (&corpus.name, corpus.passages.len());
        let mut gold = HashSet::new();
        for example in self.examples()? {
            let judged = example?.relevance.into_iter().flat_map(|judged| judged.0);
            gold.extend(judged.filter(|(_, grade)| *grade > 0).map(|(id, _)| id));
        }
        let is_gold = |at: usize| gold.contains(&corpus.passages[at].id);
        let kept = (0..all).filter(|&at| is_gold(at)).count();
        let refusal = if kept == 0 {
            let cause = format!("no passage of {name} is gold, so a part may lack the answers");
            Some((cause, "give the examples `relevant_ids` or `gold_evidence`"))
        } else if size < kept {
            let cause = format!("{size} is fewer than the {kept} gold passages");
            Some((
                cause,
                "raise it, or take fewer examples with `dataset.limit`",
            ))
        } else {
            let cause = format!("{size} is more than the {all} passages of {name}");
            (size > all).then_some((cause, "lower it; `null` stands for all of them"))
        };
        if let Some((cause, help)) = refusal {
            return Err(Error::input(format!("`retriever.corpus_size`: {cause}")).with_help(help));
        }
        let lot = |at: usize| Draws::new(self.spec.seed, &corpus.passages[at].id).draw();
        let mut order: Vec<usize> = (0..all).collect();
        order.sort_by_cached_key(|&at| (!is_gold(at), lot(at)));
        order.truncate(size);
        order.sort_unstable();
        let part = order.into_iter().map(|at| corpus.passages[at].clone());
        self.corpus_part = Some(part.collect());
        if let Some(facts) = &mut self.facts.retriever {
            facts.source = format!("{name}, {size} passages");
        }
        self.facts.notes.push(format!(
            "{size} of the corpus's {all} passages were searched: the {kept} that are gold, and \
             others drawn by the seed."
        ));
        Ok(self)
    }
}
