//! Citation marks, as models write them.

use std::ops::Range;

use super::markdown::{self, Kind};
use super::script::{is_among, is_han, is_word_char};
use crate::Citation;

/// One pair of brackets and what it cites.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mark {
    pub span: Range<usize>,
    pub targets: Vec<Citation>,
}

const LONGEST_MARK_BYTES: usize = 300;
const YEARS: Range<usize> = 1000..2200;

/// Words that may stand before a passage's number, longer ones first.
#[rustfmt::skip]
const LABELS: &[&str] = &[
    "sources", "source", "documents", "document", "docs", "doc", "passages", "passage", "context",
    "reference", "ref", "citation", "cite", "chunk", "参考资料", "参考文献", "参考", "文档", "来源",
    "资料", "段落", "文献", "引用",
];

/// The marks outside code, in order. `[n]` is the nth of `passage_ids`.
pub fn citation_marks(text: &str, passage_ids: &[&str]) -> Vec<Mark> {
    let mut marks: Vec<Mark> = Vec::new();
    if !text.contains(['[', '【', '［']) {
        return marks;
    }
    for block in markdown::blocks(text) {
        if block.kind == Kind::Code {
            continue;
        }
        let Range { start: mut at, end } = block.span;
        while let Some(skipped) = text[at..end].find(['[', '【', '［', '`']) {
            at += skipped;
            let rest = &text[at..end];
            if rest.starts_with('`') {
                at += markdown::inline_code_len(rest);
                continue;
            }
            let follows_mark = marks.last().is_some_and(|mark| mark.span.end == at);
            let mark = bracketed(rest).and_then(|(inner, len)| {
                // In `[[1]](address)` the link is part of the mark.
                let link = rest[len..]
                    .strip_prefix('(')
                    .filter(|_| rest.starts_with("[[") && is_link(&rest[len..]));
                let len = len
                    + link
                        .and_then(|body| until(body, ')'))
                        .map_or(0, |(_, len)| len + 1);
                let is_syntax = is_link(&rest[len..])
                    || !follows_mark && is_subscript(&text[..at], inner, &rest[len..]);
                let targets = targets(inner, &rest[..len], passage_ids).filter(|_| !is_syntax)?;
                Some(Mark {
                    span: at..at + len,
                    targets,
                })
            });
            at = mark
                .as_ref()
                .map_or(text.ceil_char_boundary(at + 1), |mark| mark.span.end);
            marks.extend(mark);
        }
    }
    marks
}

/// The text without its marks, or the spaces and commas that only they needed.
pub fn strip_citations(text: &str, passage_ids: &[&str]) -> String {
    without_marks(text, 0..text.len(), &citation_marks(text, passage_ids))
}

/// `marks` must lie within `span`.
pub(super) fn without_marks(text: &str, span: Range<usize>, marks: &[Mark]) -> String {
    let mut kept = String::with_capacity(span.len());
    let mut at = span.start;
    let mut marks = marks.iter().peekable();
    while let Some(mark) = marks.next() {
        kept.push_str(&text[at..mark.span.start]);
        at = mark.span.end;
        while let Some(next) = marks.next_if(|next| is_between_marks(&text[at..next.span.start])) {
            at = next.span.end;
        }
        if kept.ends_with(['(', '（'])
            && let Some(rest) = text[at..span.end].strip_prefix([')', '）'])
        {
            kept.pop();
            at = span.end - rest.len();
        } else if let Some(before) = kept.strip_suffix("<sup>")
            && let Some(rest) = text[at..span.end].strip_prefix("</sup>")
        {
            kept.truncate(before.len());
            at = span.end - rest.len();
        }
        let rest = &text[at..span.end];
        if kept.is_empty() || kept.ends_with('\n') {
            at = span.end - rest.trim_start_matches(' ').len();
        } else if !rest.starts_with(is_word_char) {
            kept.truncate(kept.trim_end_matches([' ', '\t', '\u{A0}']).len());
            // "It opened. [1]." has one full stop too many.
            if let Some(stop) = ['.', '。'].into_iter().find(|&stop| kept.ends_with(stop)) {
                at = span.end - rest.strip_prefix(stop).unwrap_or(rest).len();
            }
        } else if kept.ends_with(|c: char| c.is_ascii_graphic()) {
            kept.push(' ');
        }
    }
    kept.push_str(&text[at..span.end]);
    kept
}

pub(super) fn is_between_marks(gap: &str) -> bool {
    gap.chars().all(|c| matches!(c, ' ' | ',' | '，' | '、'))
}

/// The contents and the length of the brackets that `text` starts with.
pub(super) fn bracketed(text: &str) -> Option<(&str, usize)> {
    if let Some((inner, _)) = text.strip_prefix("[[").and_then(|body| until(body, ']'))
        && text[2 + inner.len()..].starts_with("]]")
    {
        return Some((inner, inner.len() + 4));
    }
    let (open, close) = [('[', ']'), ('【', '】'), ('［', '］')]
        .into_iter()
        .find(|(open, _)| text.starts_with(*open))?;
    let (inner, len) = until(&text[open.len_utf8()..], close)?;
    Some((inner, open.len_utf8() + len))
}

fn until(body: &str, close: char) -> Option<(&str, usize)> {
    let near = &body[..body.floor_char_boundary(LONGEST_MARK_BYTES)];
    let end = near.find([close, '[', '【', '\n'])?;
    near[end..]
        .starts_with(close)
        .then(|| (&near[..end], end + close.len_utf8()))
}

fn is_link(after: &str) -> bool {
    let Some((target, _)) = after.strip_prefix('(').and_then(|body| until(body, ')')) else {
        return after.starts_with("(http");
    };
    !target.contains(' ') || target.contains('/')
}

/// Whether the brackets index a variable, or name the target of a reference link.
fn is_subscript(before: &str, inner: &str, after: &str) -> bool {
    const VARIABLES: &[&str] = &["arr", "args", "argv", "buf", "lst", "nums", "vec", "xs"];
    let lead = before.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
    let name = &before[lead.len()..];
    if !name.starts_with(|c: char| c.is_ascii_lowercase()) {
        return before.ends_with(']') && !before.ends_with("[sic]");
    }
    inner == "0"
        || name.len() == 1 && !lead.ends_with(['\'', '’', '/', '.']) && !is_unit(lead)
        || name.trim_end_matches('_').contains('_')
        || is_among(name, VARIABLES)
        || after.trim_start().starts_with('=')
}

/// The "m" of "300 m".
fn is_unit(lead: &str) -> bool {
    lead.trim_end().ends_with(|c: char| c.is_ascii_digit())
}

fn targets(inner: &str, written: &str, ids: &[&str]) -> Option<Vec<Citation>> {
    // 【2†source】 has a caption after its dagger.
    let inner = inner.split_once('†').map_or(inner, |(id, _)| id).trim();
    // An id may itself hold a comma.
    if let Some(index) = position(inner, ids).filter(|_| number(inner).is_none()) {
        return Some(vec![Citation::Passage(index)]);
    }
    let parts = inner
        .split([',', ';', '，', '；', '、'])
        .flat_map(|part| part.split(" and "));
    let mut targets = Vec::new();
    for part in parts.map(str::trim).filter(|part| !part.is_empty()) {
        // "[0, 1]" is an interval.
        if part == "0" && part != inner && position(part, ids).is_none() {
            return None;
        }
        resolve(part.trim_start_matches(['^', '#']), ids, &mut targets)?;
    }
    if let [Citation::Dangling(mark)] = &mut targets[..] {
        written.clone_into(mark);
    }
    (!targets.is_empty()).then_some(targets)
}

/// `None` when `part` is no citation at all.
fn resolve(part: &str, ids: &[&str], targets: &mut Vec<Citation>) -> Option<()> {
    let by_id = |id| position(id, ids).map(Citation::Passage);
    let bare = unlabelled(part, ids);
    if let Some(n) = number(bare).filter(|_| bare == part || by_id(part).is_none()) {
        targets.push(numbered(n, bare, ids)?);
    } else if let Some(passage) = by_id(part).or_else(|| by_id(bare)) {
        targets.push(passage);
    } else if let Some((first, last)) = bare.split_once(['-', '–', '—', '~', '～'])
        && let (Some(first), Some(last)) = (number(first.trim()), number(last.trim()))
    {
        if first == 0 || last < first {
            return None;
        }
        for n in first..=last {
            targets.push(numbered(n, &n.to_string(), ids)?);
            // One missing passage already makes the citation wrong, however wide the range.
            if let Some(Citation::Dangling(_)) = targets.last() {
                break;
            }
        }
    } else if looks_like_id(part, ids) {
        targets.push(Citation::Dangling(format!("[{part}]")));
    } else {
        return None;
    }
    Some(())
}

fn numbered(n: usize, written: &str, ids: &[&str]) -> Option<Citation> {
    if (1..=ids.len()).contains(&n) {
        return Some(Citation::Passage(n - 1));
    }
    let dangling = || (!YEARS.contains(&n)).then(|| Citation::Dangling(format!("[{written}]")));
    position(written, ids)
        .map(Citation::Passage)
        .or_else(dangling)
}

fn position(id: &str, ids: &[&str]) -> Option<usize> {
    let exact = ids.iter().position(|known| *known == id);
    let found = exact.or_else(|| ids.iter().position(|known| known.eq_ignore_ascii_case(id)));
    found.filter(|_| !id.is_empty())
}

fn unlabelled<'a>(part: &'a str, ids: &[&str]) -> &'a str {
    let has = |text: &str, label: &str| {
        text.get(..label.len())
            .is_some_and(|head| head.eq_ignore_ascii_case(label))
    };
    let Some(label) = LABELS.iter().find(|label| has(part, label)) else {
        return part;
    };
    let rest = &part[label.len()..];
    let bare = rest.trim_start_matches([' ', ':', '：', '#', '.']);
    // Among the ids doc5 and doc9, "doc2" is a wrong id and not the second passage.
    let is_id = bare.len() == rest.len() && ids.iter().any(|id| has(id, label));
    if is_id { part } else { bare }
}

fn number(text: &str) -> Option<usize> {
    let mut digits = text.chars().map(super::quantities::digit);
    let first = usize::from(digits.next()??);
    digits.try_fold(first, |n, digit| {
        n.checked_mul(10)?.checked_add(digit?.into())
    })
}

fn looks_like_id(part: &str, ids: &[&str]) -> bool {
    let stem = &part[..part
        .find(|c: char| !c.is_alphabetic())
        .unwrap_or(part.len())];
    let has_digit = part.contains(|c: char| c.is_ascii_digit());
    let is_like_others = ids.iter().any(|id| id.starts_with(stem));
    let is_file = [".pdf", ".md", ".txt", ".html", ".docx"]
        .iter()
        .any(|end| part.ends_with(end));
    let is_plain = stem.starts_with(|c: char| c.is_lowercase() || is_han(c));
    !stem.is_empty()
        && !part.contains(char::is_whitespace)
        && (part.contains('_') || is_file || has_digit && (is_plain || is_like_others))
}
