//! Cuts a document into chunks: first into the sections of the chunker's kind, then by size.

mod blocks;
mod clauses;
mod edges;

use std::ops::Range;
use std::sync::Arc;

use ragtrial_core::spec::{ChunkerKind, ChunkerSpec};
use ragtrial_core::{Meta, Origin, Passage};

use blocks::Blocks;
use edges::Edges;

/// A longer line is a sentence that lacks its stop, and no heading.
const LONGEST_CAPTION: usize = 80;

pub(crate) struct Cut {
    /// In order, and never none.
    pub chunks: Vec<Arc<Passage>>,
    /// The document has what the chunker looks for, such as headings.
    pub has_marks: bool,
}

/// A chunk is the exact text of its span, which its id names: `guide.md#120-980`.
pub(crate) fn cut(document: &Passage, spec: &ChunkerSpec) -> Cut {
    let text = &document.text;
    let blocks = Blocks::of(text);
    let headings = blocks.headings.iter().map(|heading| heading.span.start);
    let own: Vec<usize> = match spec.kind {
        ChunkerKind::Recursive => Vec::new(),
        ChunkerKind::Heading => headings.clone().collect(),
        ChunkerKind::Clause => clauses::starts(text),
        ChunkerKind::Code => blocks.code.iter().map(|block| block.end).collect(),
    };
    let has_marks = spec.kind == ChunkerKind::Recursive || !own.is_empty();
    let mut marks = own;
    if spec.kind != ChunkerKind::Recursive {
        marks.extend(headings);
    }
    if spec.kind == ChunkerKind::Clause {
        marks.retain(|mark| !blocks.code.iter().any(|block| block.contains(mark)));
    }
    marks.retain(|&mark| !(blocks.tables.iter()).any(|t| t.start < mark && mark < t.end));

    let edges = Edges::of(text, &blocks, spec.kind == ChunkerKind::Code);
    let mut chunks = Vec::new();
    for (section, body) in sections(text, marks, &blocks) {
        let title = match spec.kind {
            ChunkerKind::Heading => blocks.path_to(body, document.title.as_deref()),
            _ => document.title.clone(),
        };
        for span in edges.cut(section, spec.size, spec.overlap()) {
            let words = &text[edges.bytes(&span)];
            chunks.push(chunk(document, span, title.clone(), words));
        }
    }
    // A row with a title and no text can still be retrieved.
    if chunks.is_empty() {
        chunks.push(chunk(document, 0..0, document.title.clone(), ""));
    }
    Cut { chunks, has_marks }
}

/// Each section's bytes, with the last mark in it. A heading with nothing under it joins the next.
fn sections(text: &str, mut marks: Vec<usize>, blocks: &Blocks) -> Vec<(Range<usize>, usize)> {
    marks.extend([0, text.len()]);
    marks.sort_unstable();
    marks.dedup();
    let (mut sections, mut start) = (Vec::new(), 0);
    for pair in marks.windows(2) {
        let (mark, end) = (pair[0], pair[1]);
        let words = text[mark..end].trim();
        let is_caption = !words.contains('\n')
            && words.chars().count() <= LONGEST_CAPTION
            && !words.ends_with(clauses::is_stop);
        let heading = blocks
            .headings
            .binary_search_by_key(&mark, |h| h.span.start);
        let is_heading = heading.is_ok_and(|at| {
            let under = text.get(blocks.headings[at].span.end..end);
            under.is_none_or(|under| under.trim().is_empty())
        });
        if end == text.len() || !(is_caption || is_heading) {
            sections.push((start..end, mark));
            start = end;
        }
    }
    sections
}

fn chunk(
    document: &Passage,
    Range { start, end }: Range<usize>,
    title: Option<String>,
    text: &str,
) -> Arc<Passage> {
    let origin = Origin {
        document: document.id.clone(),
        start,
        end,
    };
    Arc::new(Passage {
        id: format!("{}#{start}-{end}", document.id),
        title,
        text: text.to_owned(),
        meta: Some(Box::new(Meta {
            origin: Some(origin),
            ..document.meta.as_deref().cloned().unwrap_or_default()
        })),
    })
}

/// The document and the span that a chunk's id names.
pub(crate) fn span_of(id: &str) -> Option<(&str, Range<usize>)> {
    let (document, span) = id.rsplit_once('#')?;
    let (start, end) = span.split_once('-')?;
    Some((document, start.parse().ok()?..end.parse().ok()?))
}

/// Each line with its line end, and the byte at which it starts.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_inclusive('\n').scan(0, |next, line| {
        let start = *next;
        *next += line.len();
        Some((start, line))
    })
}
