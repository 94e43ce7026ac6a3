//! Places an example's gold evidence among a corpus's passages.

use std::ops::Range;
use std::sync::Arc;

use ragtrial_core::{
    Evidence, Example, Fate, Gold, GoldPiece, GoldPlace, Origin, Passage, Relevance,
};

use super::Corpus;
use super::documents::Spot;
use crate::chunk;

impl Corpus {
    /// Whether [`Self::place`] would change the example.
    pub fn would_place(&self, example: &Example) -> bool {
        !example.evidence.is_empty() || example.gold.is_some() || self.chunker.is_some()
    }

    /// Sets the example's `gold`, and makes its `relevance` name the passages that hold some of
    /// it. An example that was placed in another corpus may be placed again.
    pub fn place(&self, example: &mut Example) {
        if !self.would_place(example) {
            return;
        }
        let given = match example.gold.take() {
            Some(gold) => gold.given,
            None => example.relevance.take(),
        };
        let mut pieces: Vec<_> = (example.evidence.iter())
            .map(|evidence| self.piece(evidence.clone(), 1))
            .collect();
        if pieces.is_empty() && self.chunker.is_some() {
            let judged = given.iter().flat_map(|given| &given.0);
            let relevant = judged.filter(|(_, grade)| **grade > 0);
            pieces.extend(relevant.map(|(id, &grade)| self.piece(self.named(id), grade)));
        }
        if pieces.is_empty() {
            example.relevance = given;
            return;
        }
        let mut relevance = Relevance::default();
        for piece in &pieces {
            for holder in piece.holders() {
                let grade = relevance.0.entry(holder.id.clone()).or_default();
                *grade = piece.grade.max(*grade);
            }
        }
        example.relevance = Some(relevance);
        example.gold = Some(Box::new(Gold { pieces, given }));
    }

    /// A gold id is a document's, or that of a chunk by any chunker.
    fn named(&self, id: &str) -> Evidence {
        let chunk = chunk::span_of(id).filter(|_| self.documents.index(id).is_none());
        let (document, span) = chunk.map_or((id, None), |(id, span)| (id, Some(span)));
        Evidence {
            document: Some(document.to_owned()),
            quote: None,
            span,
        }
    }

    fn piece(&self, evidence: Evidence, grade: i32) -> GoldPiece {
        let spots = self.documents.find(&evidence);
        let found = spots.iter().flatten();
        let places: Vec<_> = found.filter_map(|spot| self.place_at(spot)).collect();
        let fate = match spots {
            Err(fate) => fate,
            Ok(_) if places.is_empty() => Fate::NotInText,
            Ok(_) if places.iter().any(|place| place.holder().is_some()) => Fate::Held,
            Ok(_) => Fate::Split,
        };
        GoldPiece {
            evidence,
            grade,
            fate,
            places,
        }
    }

    /// `None` for a span of nothing but white space.
    fn place_at(&self, (index, span): &Spot) -> Option<GoldPlace> {
        let document = &self.documents.all[*index];
        let chunks = match self.chunks.get(*index) {
            Some(chunks) => chunks.as_slice(),
            None => std::slice::from_ref(document),
        };
        let parts = match span {
            Some(span) if self.chunker.is_some() => parts(chunks, span),
            _ => vec![chunks.to_vec()],
        };
        let whole = || 0..document.text.chars().count();
        let Range { start, end } = span.clone().unwrap_or_else(whole);
        let origin = Origin {
            document: document.id.clone(),
            start,
            end,
        };
        (!parts.is_empty()).then_some(GoldPlace { origin, parts })
    }
}

/// The span is divided wherever a chunk starts or ends. What lies in no chunk is white space.
fn parts(chunks: &[Arc<Passage>], span: &Range<usize>) -> Vec<Vec<Arc<Passage>>> {
    let shared = chunks.iter().filter_map(|chunk| {
        let origin = chunk.meta.as_ref()?.origin.as_ref()?;
        let shared = origin.start.max(span.start)..origin.end.min(span.end);
        (!shared.is_empty()).then_some((shared, chunk))
    });
    let shared: Vec<_> = shared.collect();
    let mut edges: Vec<_> = shared.iter().flat_map(|(s, _)| [s.start, s.end]).collect();
    edges.sort_unstable();
    edges.dedup();
    let holders = |at: &usize| {
        let holding = shared.iter().filter(|(shared, _)| shared.contains(at));
        Vec::from_iter(holding.map(|(_, chunk)| Arc::clone(chunk)))
    };
    let parts = edges.iter().map(holders);
    parts.filter(|part| !part.is_empty()).collect()
}
