//! An answer, divided into what it asserts and what it does not.

use std::borrow::Cow;
use std::ops::Range;

use super::citations::Mark;
use super::clauses::clauses;
use super::markdown::{self, Block, Kind};
use super::roles::Role;
use super::script::{is_among, word_count};
use super::sentences::split_block;

pub(super) struct Part {
    /// In bytes, without a bullet.
    pub span: Range<usize>,
    /// Where the marks that belong to it end, which may be on a later line.
    pub cited_to: usize,
    role: Role,
}

pub(super) struct Reading {
    pub assertions: Vec<Part>,
    pub declines: bool,
    pub has_code: bool,
}

pub(super) fn read(answer: &str, marks: &[Mark]) -> Reading {
    let blank = blanked(answer, marks);
    let blocks = markdown::blocks(answer);
    let mut parts: Vec<Part> = Vec::new();
    let (mut sentences, mut in_sources) = (Vec::new(), false);
    for (index, block) in blocks.iter().enumerate() {
        let next = blocks.get(index + 1);
        let words = blank[block.span.clone()].trim_matches(|c: char| !c.is_alphanumeric());
        let is_source_label = is_among(words, SOURCE_LABELS);
        let is_cited = answer[block.span.clone()] != blank[block.span.clone()];
        if (words.is_empty() || is_source_label) && is_cited {
            // Marks on a line of their own cite the sentence above.
            if let Some(last) = parts.last_mut() {
                last.cited_to = block.span.end;
            }
            continue;
        }
        let is_entry = block.kind == Kind::Item || blank[block.span.clone()].starts_with(' ');
        in_sources = is_source_label && next.is_some() || in_sources && is_entry;
        if in_sources || is_layout(answer, block, next) {
            continue;
        }
        sentences.clear();
        split_block(answer, block, &mut sentences);
        for span in &sentences {
            let start = match block.kind {
                Kind::Heading => span.end - answer[span.clone()].trim_start_matches('#').len(),
                _ => span.start + markdown::bullet_len(&answer[span.clone()]),
            };
            let start = start + answer_label_len(&answer[start..span.end]);
            let sentence = &blank[start..span.end];
            if !is_lead_in(sentence, next.is_some()) {
                push_parts(sentence, start, &mut parts);
            }
        }
    }
    settle_marks(answer, marks, &mut parts);
    let declines = parts.iter().any(|part| part.role == Role::Declines);
    parts.retain(|part| part.role == Role::Asserts || part.role == Role::Aside && !declines);
    Reading {
        assertions: parts,
        declines,
        has_code: blocks.iter().any(|block| block.kind == Kind::Code),
    }
}

#[rustfmt::skip]
const SOURCE_LABELS: &[&str] = &[
    "source", "sources", "reference", "references", "citations", "来源", "参考", "参考资料", "参考文献",
];

/// The length of "Answer: " or "**答案：**" before more words, which is no part of what they assert.
fn answer_label_len(sentence: &str) -> usize {
    const LABELS: &[&str] = &["answer", "final answer", "答案", "回答", "答"];
    let Some((label, rest)) = sentence.split_once([':', '：']) else {
        return 0;
    };
    let closes_bold = label.starts_with("**") && !label.ends_with("**");
    let rest = rest
        .strip_prefix("**")
        .filter(|_| closes_bold)
        .unwrap_or(rest)
        .trim_start();
    match is_among(label.trim_matches('*'), LABELS) && !rest.is_empty() {
        true => sentence.len() - rest.len(),
        false => 0,
    }
}

/// The answer with spaces in place of its marks, so that offsets carry over.
fn blanked<'a>(answer: &'a str, marks: &[Mark]) -> Cow<'a, str> {
    if marks.is_empty() {
        return answer.into();
    }
    let mut blank = String::with_capacity(answer.len());
    for mark in marks {
        blank.push_str(&answer[blank.len()..mark.span.start]);
        blank.extend(std::iter::repeat_n(' ', mark.span.len()));
    }
    blank.push_str(&answer[blank.len()..]);
    blank.into()
}

/// Moves the edges of parts off the marks, whose blanks can pass for the space between clauses.
/// The marks after a comma go to the part before it.
fn settle_marks(answer: &str, marks: &[Mark], parts: &mut [Part]) {
    let past = |at: usize| {
        let last = marks[..marks.partition_point(|mark| mark.span.start < at)].last();
        last.map_or(at, |mark| mark.span.end.max(at))
    };
    let mut taken = 0;
    for part in parts {
        let end = past(part.span.end).max(taken);
        part.span = past(part.span.start).max(taken)..end;
        part.cited_to = part.cited_to.max(end);
        let rest = answer[end..].strip_prefix([',', '，', ';']);
        let mut at = rest.map_or(answer.len(), |rest| answer.len() - rest.len());
        for mark in &marks[marks.partition_point(|mark| mark.span.start < at)..] {
            if mark.span.start != at {
                break;
            }
            (at, part.cited_to) = (mark.span.end, part.cited_to.max(mark.span.end));
        }
        taken = part.cited_to;
    }
}

fn is_layout(answer: &str, block: &Block, next: Option<&Block>) -> bool {
    let line = &answer[block.span.clone()];
    match block.kind {
        Kind::Code | Kind::Rule => true,
        // With nothing under it, a heading is the answer.
        Kind::Heading => next.is_some(),
        // A table's header.
        Kind::Row => next
            .is_some_and(|next| next.kind == Kind::Rule && answer[next.span.clone()].contains('|')),
        Kind::Prose | Kind::Item => {
            let bold = line
                .strip_prefix("**")
                .and_then(|rest| rest.strip_suffix("**"));
            let is_title = |title: &str| {
                !title.contains(['*', '.', '。']) && !title.contains(|c: char| c.is_ascii_digit())
            };
            let is_footnote = line.starts_with("[^") && line.contains("]:");
            is_footnote || bold.is_some_and(is_title) && next.is_some_and(|n| n.kind == Kind::Item)
        }
    }
}

/// A sentence that ends in a colon and gives no figure of its own.
fn is_lead_in(sentence: &str, has_sequel: bool) -> bool {
    let sentence = sentence.trim_end_matches(['*', ' ']).trim_start();
    if !sentence.ends_with([':', '：']) {
        return false;
    }
    let lower = sentence.to_ascii_lowercase();
    let points = [
        "here is",
        "here are",
        "here's",
        "here’s",
        "below ",
        "以下是",
        "下面是",
    ];
    let announces = ["following", "as follows", "steps", "如下", "以下"];
    let has_any = |words: &[&str]| words.iter().any(|word| lower.contains(word));
    let is_brief = has_sequel && word_count(sentence) <= 8 || has_any(&announces);
    has_any(&points) || is_brief && !sentence.contains(|c: char| c.is_ascii_digit())
}

/// Adds the sentence's runs of clauses that share a role.
fn push_parts(sentence: &str, offset: usize, parts: &mut Vec<Part>) {
    let mut clauses = clauses(sentence);
    let mut following = Role::Frame;
    for clause in clauses.iter_mut().rev() {
        if clause.role == Role::Frame {
            clause.role = following;
        }
        following = clause.role;
    }
    // Courtesy after an assertion is part of its words: "It is open, of course."
    let mut previous = Role::Frame;
    for clause in &mut clauses {
        let is_short = word_count(&sentence[clause.span.clone()]) <= 2;
        if previous == Role::Asserts
            && (clause.role == Role::Frame || clause.role == Role::Courtesy && is_short)
        {
            clause.role = Role::Asserts;
        }
        previous = clause.role;
    }
    let runs = clauses.chunk_by(|a, b| a.role == b.role);
    let (count, whole) = (runs.clone().count(), offset..offset + sentence.len());
    for (index, run) in runs.enumerate() {
        let (first, last) = (&run[0], &run[run.len() - 1]);
        let start = if count == 1 {
            whole.start
        } else {
            offset + first.span.start
        };
        let end = if index + 1 == count {
            whole.end
        } else {
            offset + last.span.end
        };
        parts.push(Part {
            span: start..end,
            cited_to: end,
            role: first.role,
        });
    }
}
