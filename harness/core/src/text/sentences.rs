//! Sentence boundaries in English, Chinese and Markdown.

use std::ops::Range;

use super::citations::bracketed;
use super::markdown::{self, Block, Kind};
use super::script::{first_word, is_among, is_han, last_word};
use super::stop_words::is_function_word;

/// Abbreviations that never end a sentence.
const TITLES: &[&str] = &[
    "Mr", "Mrs", "Ms", "Dr", "Prof", "Rev", "Gen", "Col", "Lt", "Sgt", "Capt", "Sen", "Rep", "Gov",
    "Pres", "Hon", "Mt", "vs", "cf", "viz", "approx",
];
/// Abbreviations only when a number follows.
const BEFORE_NUMBERS: &[&str] = &[
    "no", "nos", "fig", "figs", "eq", "vol", "pp", "ch", "sec", "art", "ca", "est", "op", "jan",
    "feb", "mar", "apr", "jun", "jul", "aug", "sep", "sept", "oct", "nov", "dec", "rs", "tel",
];
/// Abbreviations that may also end a sentence.
const AMBIGUOUS: &[&str] = &[
    "etc", "inc", "ltd", "co", "corp", "bros", "jr", "sr", "st", "ave", "blvd", "rd", "dept",
    "univ", "al", "ft", "oz", "lb", "lbs", "tsp", "tbsp", "min", "hr", "hrs", "sq", "spp",
];

/// Trimmed byte ranges, in order, that together hold every non-space character.
///
/// No sentence crosses a list item; a table row and a fenced code block are one each.
pub fn sentences(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    for block in markdown::blocks(text) {
        split_block(text, &block, &mut found);
    }
    found
}

pub(super) fn split_block(text: &str, block: &Block, found: &mut Vec<Range<usize>>) {
    let Range { mut start, end } = block.span;
    if !matches!(block.kind, Kind::Prose | Kind::Item) {
        found.push(start..end);
        return;
    }
    let mut at = start + markdown::bullet_len(&text[start..end]);
    let mut in_quote = false;
    while let Some(c) = text[at..end].chars().next() {
        let rest = &text[at..end];
        match c {
            '`' => at += markdown::inline_code_len(rest),
            '《' => at += title_len(rest),
            _ if is_terminator(c) => {
                let stop = rest.len() - rest.trim_start_matches(is_terminator).len();
                let closed = stop + closers_len(&rest[stop..], &mut in_quote);
                let cited = closed + marks_len(&rest[closed..]);
                if ends_sentence(&text[start..at], &rest[..closed], &rest[cited..]) {
                    found.push(markdown::trim(text, start..at + cited));
                    start = at + cited;
                }
                at += cited;
            }
            _ => {
                in_quote ^= c == '"';
                at += c.len_utf8();
            }
        }
    }
    let last = markdown::trim(text, start..end);
    if !last.is_empty() {
        found.push(last);
    }
}

fn is_terminator(c: char) -> bool {
    matches!(c, '.' | '!' | '?' | ';' | '。' | '！' | '？' | '；' | '｡')
}

fn title_len(text: &str) -> usize {
    let near = &text[..text.floor_char_boundary(120)];
    near.find('》').unwrap_or(0) + '》'.len_utf8()
}

fn closers_len(text: &str, in_quote: &mut bool) -> usize {
    let rest = text.trim_start_matches(|c| match c {
        '"' => std::mem::take(in_quote),
        _ => "”’'」』）)]".contains(c),
    });
    // Stars before a word open the next sentence's emphasis.
    let unstarred = rest.trim_start_matches(['*', '_']);
    let opens = unstarred.starts_with(char::is_alphanumeric);
    text.len() - if opens { rest.len() } else { unstarred.len() }
}

/// The length of the citation marks after a full stop, and of a stop repeated after them.
fn marks_len(text: &str) -> usize {
    // The bound keeps "[a.] [b.] [c.] …" linear.
    const MOST_MARKS: usize = 100;
    let mut len = 0;
    for _ in 0..MOST_MARKS {
        let rest = text[len..].trim_start_matches(if len > 0 { &[' ', ','][..] } else { &[' '] });
        match bracketed(rest) {
            Some((inner, mark))
                if !rest[mark..].starts_with('(') && !is_label(inner, &rest[mark..]) =>
            {
                len = text.len() - rest.len() + mark;
            }
            _ => break,
        }
    }
    let is_subject =
        text.starts_with(' ') && text[len..].trim_start().starts_with(char::is_lowercase);
    match len {
        _ if len == 0 || is_subject => 0,
        _ => text.len() - text[len..].trim_start_matches(['.', '。']).len(),
    }
}

/// 【注意】 heads the text that follows it.
fn is_label(inner: &str, after: &str) -> bool {
    inner.chars().all(is_han) && after.starts_with(is_han)
}

fn ends_sentence(before: &str, stop: &str, after: &str) -> bool {
    let next = after.trim_start();
    if stop.contains(['。', '！', '？', '；', '｡']) {
        return !next.starts_with(['，', '、', '的']) || !stop.ends_with(['”', '」', '）', '"']);
    }
    if stop.starts_with(';') {
        return before.ends_with(is_han) && next.starts_with(is_han);
    }
    if next.len() == after.len() && !next.starts_with(is_han) {
        return false;
    }
    if stop != "." && next.starts_with(char::is_lowercase) {
        return false;
    }
    !stop.starts_with('.') || !is_abbreviated(before, next)
}

fn is_abbreviated(before: &str, next: &str) -> bool {
    let word = last_word(before);
    let lead = &before[..before.len() - word.len()];
    if word.starts_with(|c: char| c.is_ascii_digit()) {
        // The numbers of a list that is written on one line.
        let spaced = lead.trim_end();
        let leads = spaced.is_empty() || (spaced.ends_with(':') && spaced.len() < lead.len());
        return word.len() <= 2 && leads;
    }
    if TITLES.contains(&word) || ["e.g", "i.e", " v"].iter().any(|a| before.ends_with(a)) {
        return true;
    }
    if next.starts_with(|c: char| c.is_ascii_digit()) && is_among(word, BEFORE_NUMBERS) {
        return true;
    }
    let is_initial = word.chars().count() == 1 && !lead.ends_with(['\'', '’', '°', '/']);
    if !is_initial && !is_among(word, AMBIGUOUS) {
        return false;
    }
    // "U.S. The" starts a sentence; "U.S. Navy" and "J. A. Smith" do not.
    let opener = first_word(next);
    let is_opener = opener.starts_with(char::is_uppercase)
        && !next[opener.len()..].starts_with('.')
        && is_function_word(&opener.to_lowercase());
    !is_opener
}
