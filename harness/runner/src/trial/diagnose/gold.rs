//! What became of each piece of gold evidence that the data names.

use std::collections::HashMap;
use std::sync::Arc;

use ragtrial_core::{Cause, Fate, Gold, Hit, Passage, Trial};

use super::supply::{Standing, hits};
use super::words::quoted;
use crate::plan::Plan;

/// One piece of gold evidence that did not arrive whole.
pub struct Loss {
    pub standing: Standing,
    pub sentence: String,
}

/// What the data names as gold evidence, against what the trial had.
#[derive(Default)]
pub struct Named {
    pub losses: Vec<Loss>,
    pub passages: Vec<Arc<Passage>>,
    /// The text of some of it is nowhere to be had.
    pub is_partial: bool,
    /// The passages are known to hold the evidence, and do not merely bear its id.
    pub is_certain: bool,
}

fn not_retrieved(what: &str) -> Loss {
    Loss {
        standing: Standing::Lost(Cause::Retrieval),
        sentence: format!("The passages lack the gold evidence “{what}”."),
    }
}

fn not_parsed(sentence: String) -> Loss {
    Loss {
        standing: Standing::Lost(Cause::ParsingOrChunking),
        sentence,
    }
}

fn not_in_corpus(what: &str) -> Loss {
    not_parsed(format!("The corpus lacks the gold document “{what}”."))
}

/// Gold quotes, spans and documents. A quote that no chunk holds becomes a passage of its own.
pub fn by_pieces(gold: &Gold, hits: &[Hit]) -> Option<Named> {
    let mut named = Named {
        passages: gold.passages(),
        is_certain: (gold.pieces.iter()).all(|piece| !piece.evidence.is_document()),
        ..Named::default()
    };
    for (number, piece) in (1..).zip(&gold.pieces) {
        let evidence = &piece.evidence;
        let document = evidence.document.as_deref().unwrap_or_default();
        let what = quoted(evidence.quote.as_deref().unwrap_or(document));
        let split = || format!("No single chunk holds the gold evidence “{what}”.");
        let is_found = piece.found_at(hits).is_some();
        named.losses.extend(match piece.fate {
            Fate::Held | Fate::Unplaced => (!is_found).then(|| not_retrieved(&what)),
            Fate::Split if is_found => Some(Loss {
                standing: Standing::InPieces,
                sentence: split(),
            }),
            // Had it been whole, the part that was found would have brought the rest.
            Fate::Split if hits.iter().any(|hit| piece.touches(&hit.passage)) => {
                Some(not_parsed(split()))
            }
            Fate::Split => Some(not_retrieved(&what)),
            Fate::NotInText => Some(not_parsed(format!(
                "The parsed text lacks the gold evidence “{what}”."
            ))),
            Fate::Unreadable => Some(not_parsed(format!(
                "The gold document “{document}” could not be read."
            ))),
            Fate::NoDocument => Some(not_in_corpus(document)),
        });
        match (piece.fate, &evidence.quote) {
            (Fate::Held, _) | (Fate::Split, None) => {}
            (_, Some(quote)) => {
                let passage = Passage::new(format!("gold-{number}"), quote);
                named.passages.push(Arc::new(passage));
            }
            (_, None) => named.is_partial = true,
        }
    }
    (!gold.pieces.is_empty()).then_some(named)
}

/// Gold passages by id. The dataset's own copy of one outranks the corpus's.
pub fn by_ids(
    plan: &Plan,
    corpus: &HashMap<String, Arc<Passage>>,
    trial: &Trial,
    states: &dyn Fn(&Passage) -> bool,
) -> Option<Named> {
    let example = &trial.example;
    let relevance = example.relevance.as_ref()?;
    let mut named = Named {
        is_certain: true,
        ..Named::default()
    };
    for id in relevance.0.keys().filter(|id| relevance.grade(id) > 0) {
        let own = example.contexts.iter().flatten().find(|p| p.id == *id);
        let hit = hits(trial).iter().find(|hit| hit.passage.id == *id);
        let given = hit.map(|hit| &hit.passage);
        let stored = corpus.get(id).filter(|_| plan.corpus.is_some());
        let is_damaged = |copy: &Arc<Passage>| {
            own.is_some_and(|own| own != copy && states(own) && !states(copy))
        };
        named.losses.extend(match (given, stored) {
            (_, Some(copy)) if is_damaged(copy) => Some(not_parsed(format!(
                "The corpus's copy of “{id}” lacks the gold answer, which the dataset's copy has."
            ))),
            (Some(_), _) => None,
            (None, None) if plan.corpus.is_some() => Some(not_in_corpus(id)),
            (None, _) => Some(not_retrieved(id)),
        });
        named.is_certain &= own.zip(given).is_some_and(|(a, b)| a.text == b.text);
        match own.or(corpus.get(id)).or(given) {
            Some(passage) => named.passages.push(passage.clone()),
            None => named.is_partial = true,
        }
    }
    (relevance.relevant_count() > 0).then_some(named)
}
