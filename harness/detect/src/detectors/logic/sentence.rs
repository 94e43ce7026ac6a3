//! A sentence as a shape that patterns can match, with its figures beside it.

use std::ops::Range;

use ragtrial_core::text;
use regex::{Captures, Regex};

use crate::detectors::reading::{Figure, Kind, figures, fold, is_han, is_unasserted, pattern};

pub struct Sentence<'a> {
    /// In bytes of the answer.
    pub span: Range<usize>,
    pub text: &'a str,
    /// The folded text with `#` for a number, `%` for a percentage, `@` for a date or a year and
    /// `¶` for any other figure. Citation marks, emphasis, currency signs and words such as
    /// "about" are left out, and so are spaces beside Chinese.
    pub shape: String,
    /// Their spans are in bytes of `text`.
    pub figures: Vec<Figure>,
    /// Where each figure stands in `shape`.
    pub places: Vec<usize>,
    pub is_asserted: bool,
}

pub fn read(answer: &str) -> Vec<Sentence<'_>> {
    let spans = text::sentences(answer).into_iter();
    let prose = spans.filter(|span| !answer[span.clone()].starts_with("```"));
    prose.map(|span| Sentence::new(answer, span)).collect()
}

impl<'a> Sentence<'a> {
    pub fn new(answer: &'a str, span: Range<usize>) -> Self {
        let text = &answer[span.clone()];
        let marks = pattern!(r"^([0-9]{1,2}[.)]|[-*•+])_+ | \[[0-9,_\-]+\] | 【[0-9]+】 | \*\*");
        let blank = |mark: &Captures| " ".repeat(mark[0].len());
        let plain = marks.replace_all(text, blank);
        let figures = figures(&plain);
        let (mut shape, mut places, mut at) = (String::new(), Vec::new(), 0);
        for figure in &figures {
            push_words(&mut shape, &plain[at..figure.span.start]);
            if figure.is_rough {
                let hedge = pattern!(
                    r"(\b(about|around|roughly|approximately|nearly|almost|some)_|~_?|大?约|将?近)$"
                );
                let last = places.last().map_or(0, |place| *place);
                shape.truncate(
                    hedge
                        .find_at(&shape, last)
                        .map_or(shape.len(), |found| found.start()),
                );
            }
            places.push(shape.len());
            shape.push(match figure.kind {
                Kind::Number => '#',
                Kind::Percent => '%',
                Kind::Date => '@',
                Kind::Other => '¶',
            });
            at = figure.span.end;
        }
        push_words(&mut shape, &plain[at..]);
        shape.truncate(shape.trim_end().len());
        Self {
            is_asserted: !is_unasserted(&shape),
            span,
            text,
            shape,
            figures,
            places,
        }
    }

    /// The figures that stand in a part of the shape.
    pub fn within(&self, part: Range<usize>) -> &[Figure] {
        let index = |at| self.places.partition_point(|place| *place < at);
        &self.figures[index(part.start)..index(part.end)]
    }

    /// The first figure in a named group.
    pub fn figure(&self, found: &Captures, group: &str) -> Option<&Figure> {
        self.within(found.name(group)?.range()).first()
    }

    /// Where a pattern matches, the figures of its groups `a`, `b` and `c`.
    pub fn triples(&self, pattern: &Regex) -> Vec<[&Figure; 3]> {
        let triple = |found: Captures| {
            let [a, b, c] = ["a", "b", "c"].map(|group| self.figure(&found, group));
            Some([a?, b?, c?])
        };
        pattern
            .captures_iter(&self.shape)
            .filter_map(triple)
            .collect()
    }

    pub fn written(&self, figure: &Figure) -> &'a str {
        &self.text[figure.span.clone()]
    }

    /// From the first of some figures to the last, in bytes of the answer.
    pub fn over<'f>(&self, figures: impl IntoIterator<Item = &'f Figure>) -> Range<usize> {
        let spans = figures.into_iter().map(|figure| figure.span.clone());
        let span = spans.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end));
        let span = span.unwrap_or(0..self.text.len());
        self.span.start + span.start..self.span.start + span.end
    }
}

fn push_words(shape: &mut String, words: &str) {
    let has_chinese = text::has_chinese(words);
    for c in words.chars().map(fold) {
        let is_dropped = matches!(c, '#' | '%' | '@' | '¶' | '$' | '£' | '€' | '¥' | '￥');
        let is_spare = c == ' '
            && (has_chinese || shape.is_empty() || shape.ends_with(|c| c == ' ' || is_han(c)));
        let parts_words = c == ' ' && shape.ends_with(|c: char| c.is_ascii_alphabetic());
        if is_han(c) && shape.ends_with(' ') {
            shape.pop();
        }
        if !is_dropped && (!is_spare || parts_words) {
            shape.push(if matches!(c, '–' | '—' | '−' | '－') {
                '-'
            } else {
                c
            });
        }
    }
}
