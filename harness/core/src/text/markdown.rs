//! The little of Markdown's structure that decides where sentences end.

use std::ops::Range;

use super::script::{is_among, last_word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Prose,
    Item,
    Heading,
    Row,
    /// A horizontal rule, or the line under a table's header.
    Rule,
    Code,
}

#[derive(Clone, Debug)]
pub(super) struct Block {
    pub span: Range<usize>,
    pub kind: Kind,
}

/// A shorter line was ended on purpose, not by wrapping.
const WRAPPED_LINE_BYTES: usize = 40;

/// Trimmed blocks that together hold all of the text's non-space characters.
pub(super) fn blocks(text: &str) -> Vec<Block> {
    let mut blocks: Vec<Block> = Vec::new();
    let (mut offset, mut previous) = (0, "");
    let mut open_fence: Option<&str> = None;
    for raw in text.split_inclusive('\n') {
        let span = trim(text, offset..offset + raw.len());
        offset += raw.len();
        let line = &text[span.clone()];
        let above = std::mem::replace(&mut previous, line);
        if line.is_empty() {
            continue;
        }
        if let (Some(fence), Some(code)) = (open_fence, blocks.last_mut()) {
            code.span.end = span.end;
            if line.starts_with(fence) && line.trim_matches(['`', '~']).is_empty() {
                open_fence = None;
            }
            continue;
        }
        open_fence = fence(line);
        let kind = open_fence.map_or_else(|| kind_of(line), |_| Kind::Code);
        match blocks.last_mut() {
            Some(last)
                if kind == Kind::Prose
                    && matches!(last.kind, Kind::Prose | Kind::Item)
                    && is_wrapped(above, line) =>
            {
                last.span.end = span.end;
            }
            _ => blocks.push(Block { span, kind }),
        }
    }
    blocks
}

fn fence(line: &str) -> Option<&str> {
    let mark = line.chars().next().filter(|c| matches!(c, '`' | '~'))?;
    let info = line.trim_start_matches(mark);
    let fence = &line[..line.len() - info.len()];
    (fence.len() >= 3 && !info.contains(mark)).then_some(fence)
}

fn kind_of(line: &str) -> Kind {
    let is_drawn = |c| matches!(c, '-' | '=' | '*' | '_' | '|' | ':' | ' ');
    if line.len() >= 3 && line.chars().all(is_drawn) {
        Kind::Rule
    } else if line.starts_with('#') && line.trim_start_matches('#').starts_with(' ') {
        Kind::Heading
    } else if line.starts_with('|') {
        Kind::Row
    } else if bullet_len(line) > 0 {
        Kind::Item
    } else {
        Kind::Prose
    }
}

fn is_wrapped(above: &str, line: &str) -> bool {
    const UNFINISHED: &[&str] = &[
        "a", "an", "and", "at", "by", "for", "from", "in", "is", "of", "on", "or", "the", "to",
        "was", "with",
    ];
    above.ends_with([',', '，', '、'])
        || is_among(last_word(above), UNFINISHED) && above.contains(' ')
        || above.len() >= WRAPPED_LINE_BYTES
            && !above.ends_with(':')
            && line.starts_with(char::is_lowercase)
}

/// The length of the bullet, number or quote mark that starts a line, with the space after it.
pub(super) fn bullet_len(line: &str) -> usize {
    let spaced = |rest: &&str| rest.starts_with([' ', '\t']);
    let numbered = || {
        let inner = line.strip_prefix(['(', '（']).unwrap_or(line);
        let rest = inner.trim_start_matches(|c: char| c.is_ascii_digit());
        if (1..=2).contains(&(inner.len() - rest.len())) {
            let stop = rest.strip_prefix(['.', ')']);
            let stop = stop.filter(|rest| spaced(rest) || rest.starts_with(super::script::is_han));
            return stop.or(rest.strip_prefix(['、', '）']));
        }
        let rest = inner.strip_prefix(|c| "一二三四五六七八九十".contains(c))?;
        rest.strip_prefix(['、', '）'])
    };
    let rest = line.strip_prefix(['-', '*', '+', '>', '–']).filter(spaced);
    let rest = rest.or(line.strip_prefix(['•', '●', '▪', '◦']));
    rest.or_else(numbered)
        .map_or(0, |rest| line.len() - rest.trim_start().len())
}

/// The length of the inline code that `text` starts with, or of its unmatched backticks.
pub(super) fn inline_code_len(text: &str) -> usize {
    let body = text.trim_start_matches('`');
    let ticks = &text[..text.len() - body.len()];
    // The bound keeps a line of unmatched backticks linear.
    let near = &body[..body.floor_char_boundary(400)];
    match near.find(ticks).filter(|&end| !near[..end].contains('\n')) {
        Some(end) => end + 2 * ticks.len(),
        None => ticks.len(),
    }
}

pub(super) fn trim(text: &str, span: Range<usize>) -> Range<usize> {
    let rest = text[span.clone()].trim_start();
    let start = span.end - rest.len();
    start..start + rest.trim_end().len()
}
