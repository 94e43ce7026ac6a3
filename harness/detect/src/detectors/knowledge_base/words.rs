//! Text as words, and the meanings that several wordings share.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

use ragtrial_core::text;

use crate::detectors::reading::{folded, is_han, pattern};

/// A word, a Chinese character or a mark that ends a clause.
pub struct Word {
    /// In bytes.
    pub span: Range<usize>,
    pub folded: String,
    pub stem: String,
    pub is_capital: bool,
}

impl Word {
    pub fn is(&self, words: &str) -> bool {
        words.split(' ').any(|word| word == self.folded)
    }

    pub fn is_han(&self) -> bool {
        self.folded.starts_with(is_han)
    }

    /// It holds a sentence together, and names nothing.
    pub fn is_function(&self) -> bool {
        self.is("a an the of in on at by to for from with as is are was were be been being has have had do does \
            did 's it its he his she her they their there and but also then later now currently still actually \
            indeed however yes not never no about around approximately roughly nearly when where what who which \
            how many much dr mr mrs ms prof professor sir , ; ( ) : \
            的 是 为 在 于 由 了 有 和 并 且 而 但 又 也 还 则 被 他 她 它 其 该 约 达 共 曾 已 不 没 未 设 \
            哪 里 谁 什 么 多 少 何")
    }
}

pub fn words(text: &str) -> Vec<Word> {
    let word = pattern!(
        r"\[[0-9,_]+\]|\p{Han}|['’]s\b|[\p{Alphabetic}\p{M}\d&&\P{Han}]+|[,;:()，；：（）]"
    );
    let found = word
        .find_iter(text)
        .filter(|found| !found.as_str().starts_with('['));
    let read = |found: regex::Match| {
        let folded = folded(found.as_str());
        Word {
            span: found.range(),
            stem: text::terms(&folded)
                .into_iter()
                .next()
                .unwrap_or_else(|| folded.clone()),
            is_capital: found.as_str().starts_with(char::is_uppercase),
            folded,
        }
    };
    found.map(read).collect()
}

/// What a name is looked up by, whatever its case, punctuation and article.
pub fn key(words: &[Word]) -> String {
    let words = match words {
        [first, rest @ ..] if first.is("the") && !rest.is_empty() => rest,
        _ => words,
    };
    // A stem has one form for an accent, however it was typed.
    let forms = words.iter().map(|word| match word.folded.is_ascii() {
        true => &*word.folded,
        false => &*word.stem,
    });
    Vec::from_iter(forms).join(" ")
}

/// A country or a continent, which may hold a place of another name.
pub fn is_region(name: &str) -> bool {
    let mut regions = include_str!("regions.txt").split([',', '\n']);
    regions.any(|region| region.trim().eq_ignore_ascii_case(name))
}

/// A line of `synonyms.txt`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Meaning {
    line: usize,
    pub kind: &'static str,
}

const LONGEST_WORDING: usize = 5;

static MEANINGS: LazyLock<HashMap<Vec<String>, Meaning>> = LazyLock::new(|| {
    let mut meanings = HashMap::new();
    let lines = include_str!("synonyms.txt")
        .lines()
        .filter(|line| !line.starts_with('#'));
    for (line, (kind, wordings)) in lines.filter_map(|line| line.split_once(':')).enumerate() {
        for wording in wordings.split(',') {
            let stems = words(wording).into_iter().map(|word| word.stem).collect();
            meanings.entry(stems).or_insert(Meaning { line, kind });
        }
    }
    meanings
});

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Term {
    Meaning(Meaning),
    Stem(String),
}

impl Term {
    pub fn is(&self, kind: &str) -> bool {
        matches!(self, Self::Meaning(meaning) if meaning.kind == kind)
    }

    /// "Year" in "year of birth": a sentence need not say it.
    pub fn is_generic(&self) -> bool {
        self.is("idle") || self.is("time") || self.is("place")
    }
}

/// Each word's term. The words of one wording share theirs.
pub fn terms(words: &[Word]) -> Vec<Term> {
    let stems = Vec::from_iter(words.iter().map(|word| word.stem.clone()));
    let mut terms = Vec::new();
    while terms.len() < stems.len() {
        let rest = &stems[terms.len()..];
        let mut lengths = (1..=LONGEST_WORDING.min(rest.len())).rev();
        match lengths.find_map(|length| Some((length, *MEANINGS.get(&rest[..length])?))) {
            Some((length, meaning)) => terms.extend(vec![Term::Meaning(meaning); length]),
            None => terms.push(Term::Stem(rest[0].clone())),
        }
    }
    terms
}
