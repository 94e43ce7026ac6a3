//! Cuts a section by size, at the best edge in reach: a paragraph, a sentence, a line, a word.

use std::cmp::Reverse;
use std::ops::Range;

use ragtrial_core::text::sentences;

use super::blocks::Blocks;

/// How good a place the start of a character is for a cut.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Edge {
    Space,
    /// Inside what stays whole.
    Barred,
    Character,
    Word,
    Line,
    Sentence,
    Paragraph,
}

pub(super) struct Edges {
    /// One for each code point.
    edges: Vec<Edge>,
    /// The byte of each code point, and the end.
    offsets: Vec<usize>,
}

impl Edges {
    pub fn of(text: &str, blocks: &Blocks, keeps_code: bool) -> Self {
        let (mut edges, mut offsets) = (Vec::new(), Vec::new());
        let (mut previous, mut line_ends) = (' ', 2);
        for (at, c) in text.char_indices() {
            edges.push(match line_ends {
                _ if c.is_whitespace() => Edge::Space,
                2.. => Edge::Paragraph,
                1 => Edge::Line,
                _ if previous.is_whitespace() || "，、：".contains(previous) => Edge::Word,
                _ => Edge::Character,
            });
            offsets.push(at);
            line_ends = match c.is_whitespace() {
                true => line_ends + usize::from(c == '\n'),
                false => 0,
            };
            previous = c;
        }
        offsets.push(text.len());
        let mut found = Self { edges, offsets };
        for sentence in sentences(text) {
            found.change(sentence.start, |edge| edge.max(Edge::Sentence));
        }
        let code = blocks.code.iter().filter(|_| keeps_code);
        let whole = blocks.tables.iter().chain(code);
        for block in whole.clone() {
            found.change(block.start, |_| Edge::Paragraph);
            found.change(block.end, |_| Edge::Paragraph);
        }
        // A heading belongs with what follows it.
        for heading in &blocks.headings {
            found.change(heading.span.end, |_| Edge::Word);
        }
        for block in whole {
            let inside = found.solid_from(found.index(block.start)) + 1..found.index(block.end);
            let inside = found.edges.get_mut(inside).unwrap_or_default();
            for edge in inside.iter_mut().filter(|edge| **edge != Edge::Space) {
                *edge = Edge::Barred;
            }
        }
        found
    }

    pub fn bytes(&self, span: &Range<usize>) -> Range<usize> {
        self.offsets[span.start]..self.offsets[span.end]
    }

    /// Spans in code points, in order, that hold all of these bytes but white space.
    pub fn cut(&self, section: Range<usize>, size: usize, overlap: usize) -> Vec<Range<usize>> {
        let mut start = self.solid_from(self.index(section.start));
        let end = self.solid_to(self.index(section.end));
        let is_edge = |at: &usize| self.edges[*at] > Edge::Barred;
        let parts_sentences = |at: usize| self.edges[at] >= Edge::Sentence;
        // No chunk holds the text from `fresh` on.
        let (mut spans, mut fresh) = (Vec::new(), start);
        while fresh < end {
            if end - start <= size {
                spans.push(start..end);
                break;
            }
            let reach = self.solid_from(start + size);
            // Between sentences if possible, and past the middle, so that a short paragraph does
            // not make a short chunk.
            let middle = fresh.midpoint(reach);
            let best = (fresh + 1..=reach)
                .filter(is_edge)
                .max_by_key(|&at| (parts_sentences(at), at >= middle, self.edges[at], at));
            // The overlap gives way to a sentence or a table that it would leave no room for.
            let fits_alone = || {
                end - fresh <= size || (reach..=self.solid_from(fresh + size)).any(parts_sentences)
            };
            if start < fresh && best.is_none_or(|at| !parts_sentences(at) && fits_alone()) {
                start = fresh;
                continue;
            }
            let next = best.or_else(|| (reach..end).find(is_edge)).unwrap_or(end);
            let stop = self.solid_to(next);
            spans.push(start..stop);
            let repeated = (stop.saturating_sub(overlap).max(start + 1)..stop)
                .filter(is_edge)
                .max_by_key(|&at| (self.edges[at].min(Edge::Sentence), Reverse(at)));
            (start, fresh) = (repeated.unwrap_or(next), next);
        }
        spans
    }

    /// Changes the edge of the first character from this byte on that is no space.
    fn change(&mut self, byte: usize, change: impl Fn(Edge) -> Edge) {
        let at = self.solid_from(self.index(byte));
        if let Some(edge) = self.edges.get_mut(at) {
            *edge = change(*edge);
        }
    }

    fn index(&self, byte: usize) -> usize {
        self.offsets.partition_point(|&offset| offset < byte)
    }

    fn solid_from(&self, at: usize) -> usize {
        let spaces = self.edges[at..].iter();
        at + spaces.take_while(|edge| **edge == Edge::Space).count()
    }

    fn solid_to(&self, at: usize) -> usize {
        let spaces = self.edges[..at].iter().rev();
        at - spaces.take_while(|edge| **edge == Edge::Space).count()
    }
}
