//! Finds a quote in a text, however either was wrapped, marked up or punctuated.

use std::ops::Range;

use unicode_normalization::char::decompose_compatible;

use super::script::is_han;

/// Parts two words, so that a quote cannot begin or end inside one.
const GAP: char = ' ';

/// A text as quotes are matched: its letters and digits, in lower case and without accents.
#[derive(Clone, Debug)]
pub struct Quotable<T> {
    text: T,
    letters: String,
}

impl<T: AsRef<str>> Quotable<T> {
    pub fn new(text: T) -> Self {
        let mut letters = String::new();
        read(text.as_ref(), |letter, _| {
            letters.extend(Some(letter).filter(|&letter| letter != GAP));
        });
        Self { text, letters }
    }

    pub fn is_empty(&self) -> bool {
        self.letters.is_empty()
    }

    /// Each place of the quote, from its first letter to its last, in code points.
    pub fn find(&self, quote: &Quotable<impl AsRef<str>>) -> Vec<Range<usize>> {
        if quote.is_empty() || !self.letters.contains(&quote.letters) {
            return Vec::new();
        }
        // For each byte of `letters`: its code point in the text, and whether a word starts there.
        let (mut sources, mut starts_word) = (Vec::new(), true);
        read(self.text.as_ref(), |letter, index| {
            if letter != GAP {
                sources.extend(std::iter::repeat_n((index, starts_word), letter.len_utf8()));
            }
            starts_word = letter == GAP;
        });
        let is_edge = |at: usize| {
            let before = self.letters[..at].chars().next_back();
            match before.zip(self.letters[at..].chars().next()) {
                Some((before, after)) => sources[at].1 || !is_one_word(before, after),
                None => true,
            }
        };
        let (mut places, mut from) = (Vec::new(), 0);
        while let Some(found) = self.letters[from..].find(&quote.letters) {
            let (start, end) = (from + found, from + found + quote.letters.len());
            from = self.letters.ceil_char_boundary(start + 1);
            if is_edge(start) && is_edge(end) {
                places.push(sources[start].0..sources[end - 1].0 + 1);
                from = end;
            }
        }
        places
    }
}

/// Chinese, Japanese and Thai put no spaces between words.
fn is_one_word(before: char, after: char) -> bool {
    let is_spaced = |c: char| !is_han(c) && c < '\u{e00}';
    is_spaced(before) && is_spaced(after)
}

/// Gives each letter that counts, or [`GAP`], with the code point that it came from.
fn read(text: &str, mut take: impl FnMut(char, usize)) {
    let (mut previous, mut skipped_to) = (GAP, 0);
    for (index, (at, c)) in text.char_indices().enumerate() {
        let rest = &text[at + c.len_utf8()..];
        match c {
            _ if at < skipped_to => {}
            // A reader of a Markdown link does not see its address.
            '(' if previous == ']' => {
                let end = rest.find(|c: char| c == ')' || c.is_whitespace());
                let end = end.filter(|&end| rest[end..].starts_with(')'));
                skipped_to = end.map_or(0, |end| at + end + 2);
            }
            // 1.5 is not 15.
            '.' | '．' if previous.is_numeric() && rest.starts_with(char::is_numeric) => {
                take('.', index);
            }
            _ if c.is_ascii_alphanumeric() => take(c.to_ascii_lowercase(), index),
            _ if c.is_alphanumeric() => decompose_compatible(c, |part| {
                let letters = part.to_lowercase().filter(|part| part.is_alphanumeric());
                letters.for_each(|letter| take(letter, index));
            }),
            _ => take(GAP, index),
        }
        previous = c;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn places(text: &str, quote: &str) -> Vec<(usize, usize)> {
        let found = Quotable::new(text).find(&Quotable::new(quote));
        found.iter().map(|span| (span.start, span.end)).collect()
    }

    #[test]
    fn a_quote_is_found_through_wrapping_markup_and_ligatures() {
        assert_eq!(places("A **ﬁrm** re-\nfund.", "Firm refund"), [(4, 18)]);
        assert_eq!(places("See [it](a.md) now", "see it now"), [(0, 18)]);
        assert_eq!(places("期限为３０\n天，可退", "为30天,可"), [(2, 9)]);
    }

    #[test]
    fn a_quote_is_not_found_inside_another_word_or_number() {
        assert_eq!(places("130 days or 30 days", "30 days"), [(12, 19)]);
        assert!(places("1.5 days", "15 days").is_empty());
        assert!(places("1.5 days", "5 days").is_empty());
    }
}
