//! Finds known names in a text, in English and Chinese.

use std::collections::HashMap;
use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::script::is_word_char;

/// Names, each with a number. Case, width, hyphens and a plural's "s" do not matter, and a name in
/// a script with spaces matches whole words only.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Lexicon {
    /// Every name and every start of one. A start that is no name has no numbers.
    starts: HashMap<String, Vec<usize>>,
}

impl Lexicon {
    /// What all spellings of a name have in common.
    pub fn key(name: &str) -> String {
        let units: Vec<_> = units(name).into_iter().map(|(_, unit)| unit).collect();
        units.join(" ")
    }

    pub fn insert(&mut self, name: &str, number: usize) {
        self.insert_key(&Self::key(name), number);
    }

    pub fn insert_key(&mut self, key: &str, number: usize) {
        for (end, _) in key.match_indices(' ') {
            self.starts.entry(key[..end].to_owned()).or_default();
        }
        self.starts.entry(key.to_owned()).or_default().push(number);
    }

    /// Every name in the text, with its bytes, by where it starts and then by where it ends. One
    /// may lie inside another.
    pub fn find(&self, text: &str) -> Vec<(usize, Range<usize>)> {
        let (units, mut found, mut key) = (units(text), Vec::new(), String::new());
        for (at, (first, _)) in units.iter().enumerate() {
            key.clear();
            for (last, unit) in &units[at..] {
                key += unit;
                let Some(numbers) = self.starts.get(&key) else {
                    break;
                };
                found.extend(numbers.iter().map(|&n| (n, first.start..last.end)));
                key.push(' ');
            }
        }
        found
    }
}

/// Words, and every other character by itself, so that no name spans a full stop that it lacks.
fn units(text: &str) -> Vec<(Range<usize>, String)> {
    let (mut units, mut at) = (Vec::new(), 0);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let len = match is_word_char(first) {
            true => rest.find(|c| !is_word_char(c) && !is_combining_mark(c)),
            false => Some(first.len_utf8()),
        };
        let written = &rest[..len.unwrap_or(rest.len())];
        if !first.is_whitespace() && !matches!(first, '-' | '‐' | '‑' | '–' | '－') {
            units.push((at..at + written.len(), fold(written)));
        }
        at += written.len();
    }
    units
}

fn fold(unit: &str) -> String {
    let mut folded = match unit {
        "’" => "'".to_owned(),
        _ if unit.is_ascii() => unit.to_ascii_lowercase(),
        _ => unit.nfkc().flat_map(char::to_lowercase).collect(),
    };
    folded.retain(|c| c != ' ');
    if folded.len() > 3 && folded.ends_with('s') && !folded.ends_with("ss") {
        folded.pop();
    }
    folded
}
