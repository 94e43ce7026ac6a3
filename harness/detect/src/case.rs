//! One answer's evidence, prepared once for all of its judges.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::OnceLock;

use ragtrial_core::text::{self, Amount};
use ragtrial_core::{Claim, Hit};

/// Longer sentences, such as flattened tables, are split into overlapping pieces.
const LONGEST_PIECE_BYTES: usize = 600;
const OVERLAP_BYTES: usize = 120;

/// A question and the passages that its answer should rest on.
pub struct Case<'a> {
    pub(crate) question: &'a str,
    pub(crate) hits: &'a [Hit],
    /// Empty where it was not given.
    pub(crate) answer: &'a str,
    sentences: OnceLock<Vec<Sentence>>,
}

/// One claim, to be checked against some of a case's passages.
#[derive(Clone)]
pub struct Check<'a> {
    pub claim: &'a Claim,
    /// Indices into the case's hits, ascending. Never empty.
    pub passages: Vec<usize>,
}

/// A sentence of the evidence. It is read together with its passage's title.
pub(crate) struct Sentence {
    pub passage: usize,
    pub span: Range<usize>,
    pub content: Content,
}

/// What a text says, reduced to what can be matched exactly.
#[derive(Clone, Default)]
pub(crate) struct Content {
    pub terms: HashSet<String>,
    pub amounts: Vec<Amount>,
}

impl Content {
    pub fn of(text: &str) -> Self {
        Self {
            terms: text::content_terms(text).into_iter().collect(),
            amounts: text::quantities(text)
                .into_iter()
                .map(|found| found.value)
                .collect(),
        }
    }

    pub fn states(&self, amount: &Amount) -> bool {
        self.amounts
            .iter()
            .any(|stated| amount.is_stated_by(stated))
    }

    pub fn len(&self) -> usize {
        self.terms.len() + self.amounts.len()
    }

    /// How many of these terms and amounts `other` has too.
    pub fn shared_with(&self, other: &Self) -> usize {
        let terms = self.terms.iter().filter(|term| other.terms.contains(*term));
        terms.count()
            + self
                .amounts
                .iter()
                .filter(|amount| other.states(amount))
                .count()
    }

    pub fn remove(&mut self, other: &Self) {
        self.terms.retain(|term| !other.terms.contains(term));
        self.amounts.retain(|amount| !other.states(amount));
    }
}

impl<'a> Case<'a> {
    pub fn new(question: &'a str, hits: &'a [Hit]) -> Self {
        Self {
            question,
            hits,
            answer: "",
            sentences: OnceLock::new(),
        }
    }

    /// The answer that the claims' spans lie in, so that a judge can mark words within them.
    pub fn with_answer(self, answer: &'a str) -> Self {
        Self { answer, ..self }
    }

    /// The sentences of the given passages, in order.
    pub(crate) fn sentences(&self, passages: &[usize]) -> Vec<&Sentence> {
        let all = self.sentences.get_or_init(|| {
            (0..self.hits.len())
                .flat_map(|passage| self.read_passage(passage))
                .collect()
        });
        all.iter()
            .filter(|sentence| passages.binary_search(&sentence.passage).is_ok())
            .collect()
    }

    pub(crate) fn text(&self, sentence: &Sentence) -> &str {
        &self.hits[sentence.passage].passage.text[sentence.span.clone()]
    }

    /// The sentence of a passage that shares most words and numbers with the claim.
    pub fn nearest_sentence(&self, passage_id: &str, claim: &Claim) -> Option<&str> {
        let passage = (self.hits.iter()).position(|hit| hit.passage.id == passage_id)?;
        let (said, sentences) = (Content::of(&claim.statement), self.sentences(&[passage]));
        let nearest = (sentences.into_iter().rev()).max_by_key(|s| said.shared_with(&s.content));
        nearest.map(|sentence| self.text(sentence))
    }

    /// The ids of the given passages, each once.
    pub(crate) fn ids(&self, passages: impl IntoIterator<Item = usize>) -> Vec<String> {
        let mut passages: Vec<usize> = passages.into_iter().collect();
        passages.sort_unstable();
        passages.dedup();
        passages
            .into_iter()
            .map(|index| self.hits[index].passage.id.clone())
            .collect()
    }

    fn read_passage(&self, index: usize) -> Vec<Sentence> {
        let passage = &self.hits[index].passage;
        let title = Content::of(passage.title.as_deref().unwrap_or_default());
        let spans = text::sentences(&passage.text).into_iter();
        let mut spans: Vec<_> = spans.flat_map(|span| pieces(&passage.text, span)).collect();
        if spans.is_empty() && passage.title.is_some() {
            spans.push(0..0);
        }
        let sentence = |span: Range<usize>| {
            let mut content = Content::of(&passage.text[span.clone()]);
            content.terms.extend(title.terms.iter().cloned());
            content.amounts.extend(title.amounts.iter().cloned());
            Sentence {
                passage: index,
                span,
                content,
            }
        };
        spans.into_iter().map(sentence).collect()
    }
}

fn pieces(text: &str, span: Range<usize>) -> Vec<Range<usize>> {
    let mut pieces = Vec::new();
    let mut start = span.start;
    while span.end - start > LONGEST_PIECE_BYTES {
        let end = break_before(text, start + LONGEST_PIECE_BYTES);
        pieces.push(start..end);
        start = break_before(text, end - OVERLAP_BYTES);
    }
    pieces.push(start..span.end);
    pieces
}

/// A place at or a little before `at` to cut the text, between words or clauses where possible.
fn break_before(text: &str, at: usize) -> usize {
    let at = text.floor_char_boundary(at);
    let mut near = text[..at].char_indices().rev().take(25);
    let gap = near.find(|(_, letter)| letter.is_whitespace() || "，、".contains(*letter));
    gap.map_or(at, |(index, letter)| index + letter.len_utf8())
}

/// A word of the text that has this stem, to show in its place.
pub(crate) fn as_written<'a>(term: &'a str, written: &'a str) -> &'a str {
    let Some(initial) = term.get(..1) else {
        return term;
    };
    let words = written.split(|letter: char| !letter.is_ascii_alphanumeric());
    let mut words = words.filter(|w| w.get(..1).is_some_and(|w| w.eq_ignore_ascii_case(initial)));
    // Stemming is slow, and most words are their own stems.
    let same = words.clone().find(|word| word.eq_ignore_ascii_case(term));
    let found = same.or_else(|| words.find(|word| text::content_terms(word) == [term]));
    found.unwrap_or(term)
}

#[cfg(test)]
pub(crate) fn hits(texts: &[&str]) -> Vec<Hit> {
    let passage = |(id, text): (usize, &&str)| ragtrial_core::Passage::new(format!("p{id}"), *text);
    let passages = (1..).zip(texts).map(passage);
    passages
        .map(|passage| Hit {
            passage: passage.into(),
            score: None,
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_endless_sentence_is_split_with_overlap_and_nothing_is_lost() {
        for text in ["word ".repeat(1000), "字".repeat(2000)] {
            let pieces = pieces(&text, 0..text.len());
            assert_eq!(
                (pieces[0].start, pieces.last().unwrap().end),
                (0, text.len())
            );
            assert!(
                pieces
                    .iter()
                    .all(|piece| text[piece.clone()].len() <= LONGEST_PIECE_BYTES)
            );
            assert!(pieces.windows(2).all(|pair| pair[1].start < pair[0].end));
        }
    }
}
