//! Gold evidence as parts of documents, so that it means the same however they are cut.

use std::ops::Range;
use std::sync::Arc;

use serde::Serialize;

use crate::{Hit, Origin, Passage, Relevance, text};

/// One piece of gold evidence as a dataset gives it: a quote, a span, or a whole document.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Evidence {
    /// `None` for a quote that may stand in any document.
    pub document: Option<String>,
    pub quote: Option<String>,
    /// In code points of the document's text.
    pub span: Option<Range<usize>>,
}

/// An example's gold evidence, placed among the passages that one arm searches.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Gold {
    pub pieces: Vec<GoldPiece>,
    /// The dataset's own judgements. [`Example::relevance`](crate::Example) then names the
    /// passages that hold some of the evidence, which differ from chunker to chunker.
    pub given: Option<Relevance>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct GoldPiece {
    pub evidence: Evidence,
    /// From 1 up.
    pub grade: i32,
    pub fate: Fate,
    /// Where it stands. A quote may stand in several places, and any of them will do.
    pub places: Vec<GoldPlace>,
}

/// What reading and cutting the corpus did to a piece of evidence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// One passage holds all of it. Any chunk of a whole document does.
    Held,
    /// No single chunk holds it: a fault of chunking.
    Split,
    /// The parsed text lacks the quote, or ends before the span: a fault of parsing, or of the data.
    NotInText,
    /// Its document is a file that could not be read: a fault of parsing.
    Unreadable,
    /// The corpus has no such document.
    NoDocument,
    /// There is no corpus to look in, so only the retrieved passages can be searched for it.
    Unplaced,
}

#[derive(Clone, Debug, PartialEq)]
pub struct GoldPlace {
    pub origin: Origin,
    /// For each stretch of the evidence, in order, the passages that hold that stretch.
    pub parts: Vec<Vec<Arc<Passage>>>,
}

impl Gold {
    /// Evidence for passages that come from no known corpus.
    pub fn unplaced(evidence: &[Evidence], given: Option<Relevance>) -> Self {
        let piece = |evidence: &Evidence| GoldPiece {
            evidence: evidence.clone(),
            grade: 1,
            fate: Fate::Unplaced,
            places: Vec::new(),
        };
        let pieces = evidence.iter().map(piece).collect();
        Self { pieces, given }
    }

    /// Enough passages to hold every piece that the corpus has: the gold context.
    pub fn passages(&self) -> Vec<Arc<Passage>> {
        let mut chosen: Vec<Arc<Passage>> = Vec::new();
        for piece in &self.pieces {
            let whole = piece.places.iter().find_map(GoldPlace::holder);
            let parts = piece.places.first().map_or(&[][..], |place| &place.parts);
            let needed: Vec<_> = match whole {
                // Nothing says which chunk of a gold document matters.
                Some(_) if piece.evidence.is_document() => parts.iter().flatten().collect(),
                Some(passage) => vec![passage],
                None => parts.iter().filter_map(|part| part.last()).collect(),
            };
            for passage in needed {
                if chosen.iter().all(|known| known.id != passage.id) {
                    chosen.push(passage.clone());
                }
            }
        }
        chosen
    }
}

impl Evidence {
    pub fn is_document(&self) -> bool {
        self.quote.is_none() && self.span.is_none()
    }
}

impl GoldPiece {
    /// The rank, from 1, by which the hits together hold all of it.
    pub fn found_at(&self, hits: &[Hit]) -> Option<usize> {
        if self.fate == Fate::Unplaced {
            let index = hits.iter().position(|hit| self.touches(&hit.passage));
            return index.map(|index| index + 1);
        }
        let first = |part: &Vec<Arc<Passage>>| {
            let holds = |hit: &Hit| part.iter().any(|passage| passage.id == hit.passage.id);
            hits.iter().position(holds).map(|index| index + 1)
        };
        let complete = |place: &GoldPlace| {
            let mut parts = place.parts.iter();
            parts.try_fold(1, |rank, part| Some(first(part)?.max(rank)))
        };
        self.places.iter().filter_map(complete).min()
    }

    /// Whether the passage holds some of it.
    pub fn touches(&self, passage: &Passage) -> bool {
        match (self.fate, &self.evidence.quote) {
            (Fate::Unplaced, Some(quote)) => !text::Quotable::new(&passage.text)
                .find(&text::Quotable::new(quote))
                .is_empty(),
            (Fate::Unplaced, None) => self.evidence.document.as_ref() == Some(&passage.id),
            _ => self.holders().any(|holder| holder.id == passage.id),
        }
    }

    /// The passages that hold some of it, with repeats.
    pub fn holders(&self) -> impl Iterator<Item = &Arc<Passage>> {
        self.places.iter().flat_map(|place| &place.parts).flatten()
    }
}

impl GoldPlace {
    /// A passage that holds all of it.
    pub fn holder(&self) -> Option<&Arc<Passage>> {
        let (first, rest) = self.parts.split_first()?;
        let is_in = |passage: &Passage, part: &Vec<Arc<Passage>>| {
            part.iter().any(|other| other.id == passage.id)
        };
        first
            .iter()
            .find(|passage| rest.iter().all(|part| is_in(passage, part)))
    }
}
