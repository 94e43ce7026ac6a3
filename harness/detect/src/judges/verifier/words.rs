//! The words of a claim that evidence must account for.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use ragtrial_core::text;

/// Words with which any answer reports, links and hedges, whatever its subject.
static GENERIC: LazyLock<HashSet<String>> = LazyLock::new(|| {
    let terms = text::content_terms(include_str!("generic_words.txt"));
    terms.into_iter().collect()
});
/// Terms that begin with this many of the same letters are taken for forms of one word.
const ROOT_LETTERS: usize = 5;

/// A content word, or one Chinese character of one.
pub struct Word {
    /// In bytes.
    pub span: Range<usize>,
    /// Its stem; for a character, the pairs that it is part of.
    pub terms: Vec<String>,
    /// A character is half a word.
    pub size: f64,
}

impl Word {
    pub fn is_in(&self, terms: &HashSet<String>) -> bool {
        self.terms.iter().any(|term| terms.contains(term))
    }
}

/// In order, without function words, generic words and quantities.
pub fn words(claim: &str) -> Vec<Word> {
    let terms = text::content_terms(claim);
    let quantities = text::quantities(claim);
    let mut words = Vec::new();
    for span in tokens(claim) {
        let token = &claim[span.clone()];
        let is_character = text::has_chinese(token);
        let own = text::content_terms(token);
        let is_own = |term: &&String| match is_character {
            true => term.contains(token),
            false => own.contains(term) && !GENERIC.contains(*term),
        };
        let terms: Vec<String> = terms.iter().filter(is_own).cloned().collect();
        if !terms.is_empty() && !quantities.iter().any(|q| q.span.contains(&span.start)) {
            let size = if is_character { 0.5 } else { 1.0 };
            words.push(Word { span, terms, size });
        }
    }
    words
}

/// Runs of letters and digits, and single Chinese characters.
pub fn tokens(text: &str) -> Vec<Range<usize>> {
    let (mut tokens, mut open) = (Vec::<Range<usize>>::new(), false);
    for (at, letter) in text.char_indices() {
        let end = at + letter.len_utf8();
        let joins = letter.is_alphanumeric() && !text::has_chinese(&text[at..end]);
        match tokens.last_mut() {
            Some(last) if open && joins => last.end = end,
            _ if letter.is_alphanumeric() => tokens.push(at..end),
            _ => {}
        }
        open = joins;
    }
    tokens
}

/// The tokens in lower case.
pub fn spelling(text: &str) -> Vec<String> {
    let tokens = tokens(text).into_iter();
    tokens.map(|span| text[span].to_lowercase()).collect()
}

/// What the forms of a long word share: "econo" for "economy" and "economist".
pub fn root(term: &str) -> Option<&str> {
    term.get(..ROOT_LETTERS).filter(|root| root.is_ascii())
}

pub fn size<'a>(words: impl IntoIterator<Item = &'a Word>) -> f64 {
    words.into_iter().fold(0.0, |sum, word| sum + word.size)
}
