//! Proper names, found by their spelling alone.

use std::ops::Range;

use super::quantities::is_calendar_word;
use super::script::{first_word, is_han, is_word_char};
use super::stop_words::is_function_word;

/// Capitalised runs, acronyms, model codes and titles in 《》, in order.
///
/// A lone capitalised word at the start is left out, since nothing tells it from an ordinary one.
pub fn names(sentence: &str) -> Vec<&str> {
    let mut names = Vec::new();
    let mut run: Option<Run> = None;
    let mut close = |run: &mut Option<Run>| {
        let certain = run.take().filter(|run| run.certain);
        names.extend(certain.map(|run| &sentence[run.span]));
    };
    let (mut at, mut at_start) = (0, true);
    while let Some(c) = sentence[at..].chars().next() {
        let rest = &sentence[at..];
        if let Some(title) = title(rest) {
            close(&mut run);
            at += '《'.len_utf8();
            let span = at..at + title.len();
            close(&mut Some(Run {
                span,
                certain: true,
            }));
            at += title.len();
        } else if is_word_char(c) {
            let word = compound(rest);
            let span = at..at + word.len();
            at = span.end;
            let in_chinese = sentence[at..].trim_start().starts_with(is_han);
            match (&mut run, is_name_part(word, at_start)) {
                (Some(run), true) => (run.span.end, run.certain) = (at, true),
                (None, true) => {
                    let certain = !at_start || in_chinese || is_code(word);
                    run = Some(Run { span, certain });
                }
                (_, false) => close(&mut run),
            }
            at_start = false;
        } else {
            if c != ' ' {
                close(&mut run);
            }
            let opens = matches!(c, '.' | '!' | '?' | ':' | '|' | '\n' | '“')
                || c == '"' && rest[1..].starts_with(is_word_char);
            at_start = opens || at_start && !is_han(c);
            at += c.len_utf8();
        }
    }
    close(&mut run);
    names
}

struct Run {
    span: Range<usize>,
    /// False while it may be an ordinary word that starts a sentence.
    certain: bool,
}

fn title(text: &str) -> Option<&str> {
    let inner = text.strip_prefix('《')?;
    let end = inner[..inner.floor_char_boundary(200)].find('》')?;
    (end > 0).then(|| &inner[..end])
}

/// A word with the parts joined to it: "XR-7", "O'Neill", "AT&T", "U.S", "GPT-3.5".
fn compound(text: &str) -> &str {
    let mut len = first_word(text).len();
    let mut last = &text[..len];
    while let Some(tail) = text[len..].strip_prefix(['-', '\'', '’', '&', '.']) {
        let part = first_word(tail);
        let is_number = part.starts_with(|c: char| c.is_ascii_digit());
        let is_joined = match text[len..].starts_with('.') {
            true => is_number || (last.len() == 1 && part.len() == 1),
            false => is_number || part.starts_with(char::is_uppercase),
        };
        if !is_joined {
            break;
        }
        len = text.len() - tail.len() + part.len();
        last = part;
    }
    &text[..len]
}

fn is_name_part(word: &str, at_start: bool) -> bool {
    if is_code(word) {
        return !matches!(word, "AM" | "PM" | "OK");
    }
    word.starts_with(char::is_uppercase)
        && word != "I"
        && !is_calendar_word(word)
        && !(at_start && is_function_word(&word.to_lowercase()))
}

/// Spelt as no ordinary word is: "NASA", "iPhone", "B12".
fn is_code(word: &str) -> bool {
    word.starts_with(char::is_alphabetic)
        && (word.chars().skip(1).any(char::is_uppercase)
            || word.contains(|c: char| c.is_ascii_digit())
                && (word.starts_with(char::is_uppercase) || !word.contains('-')))
}
