//! Spans and the text that they cover.

use std::ops::Range;

pub const PASSAGE_IDS: [&str; 3] = ["doc_a", "文档二", "7"];

/// The pieces of `text`. Panics unless they are in order, not empty, and on character boundaries.
pub fn pieces(text: &str, spans: impl IntoIterator<Item = Range<usize>>) -> Vec<&str> {
    let mut end = 0;
    let pieces = spans.into_iter().map(|span| {
        assert!(
            end <= span.start && !span.is_empty(),
            "{span:?} after {end}"
        );
        end = span.end;
        &text[span]
    });
    pieces.collect()
}

pub fn visible(text: &str) -> String {
    text.split_whitespace().collect()
}

pub fn is_subsequence(part: &str, whole: &str) -> bool {
    let mut rest = whole.chars();
    part.chars().all(|c| rest.any(|other| other == c))
}
