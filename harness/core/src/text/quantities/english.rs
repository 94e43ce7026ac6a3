//! Numbers written in English words.

use super::Parsed;
use crate::text::script::{first_word, is_among, last_word};

#[derive(Clone, Copy)]
enum Word {
    Cardinal(u8),
    Ordinal(u8),
    Scale(f64),
}

#[rustfmt::skip]
fn classify(word: &str) -> Option<Word> {
    use Word::{Cardinal as C, Ordinal as O, Scale};
    let mut buffer = [0; 11];
    let lower = buffer.get_mut(..word.len())?;
    lower.copy_from_slice(word.as_bytes());
    lower.make_ascii_lowercase();
    Some(match &*lower {
        b"zero" => C(0), b"one" => C(1), b"two" => C(2), b"three" => C(3), b"four" => C(4),
        b"five" => C(5), b"six" => C(6), b"seven" => C(7), b"eight" => C(8), b"nine" => C(9),
        b"ten" => C(10), b"eleven" => C(11), b"twelve" => C(12), b"thirteen" => C(13),
        b"fourteen" => C(14), b"fifteen" => C(15), b"sixteen" => C(16), b"seventeen" => C(17),
        b"eighteen" => C(18), b"nineteen" => C(19), b"twenty" => C(20), b"thirty" => C(30),
        b"forty" => C(40), b"fifty" => C(50), b"sixty" => C(60), b"seventy" => C(70),
        b"eighty" => C(80), b"ninety" => C(90),
        b"first" => O(1), b"second" => O(2), b"third" => O(3), b"fourth" => O(4), b"fifth" => O(5),
        b"sixth" => O(6), b"seventh" => O(7), b"eighth" => O(8), b"ninth" => O(9),
        b"tenth" => O(10), b"eleventh" => O(11), b"twelfth" => O(12), b"thirteenth" => O(13),
        b"fourteenth" => O(14), b"fifteenth" => O(15), b"sixteenth" => O(16),
        b"seventeenth" => O(17), b"eighteenth" => O(18), b"nineteenth" => O(19),
        b"twentieth" => O(20), b"thirtieth" => O(30), b"fortieth" => O(40), b"fiftieth" => O(50),
        b"dozen" => Scale(12.0), b"hundred" => Scale(1e2), b"thousand" => Scale(1e3),
        b"million" => Scale(1e6), b"billion" => Scale(1e9), b"trillion" => Scale(1e12),
        _ => return None,
    })
}

pub(super) fn may_start_number(word: &str) -> bool {
    matches!(word, "a" | "A") || classify(word).is_some()
}

pub(super) fn scale(word: &str) -> Option<f64> {
    match classify(word)? {
        Word::Scale(scale) => Some(scale),
        _ => None,
    }
}

/// The word after one space or hyphen.
fn next_word(text: &str) -> Parsed<'_, &str> {
    let text = text.strip_prefix([' ', '-'])?;
    Some(text.split_at(first_word(text).len()))
}

/// A number below 100, and whether it is an ordinal.
pub(super) fn small(text: &str) -> Parsed<'_, (u8, bool)> {
    let (word, rest) = text.split_at(first_word(text).len());
    let tens = match classify(word)? {
        Word::Cardinal(n) => n,
        Word::Ordinal(n) => return Some(((n, true), rest)),
        Word::Scale(_) => return None,
    };
    let units = next_word(rest).filter(|_| tens >= 20);
    Some(
        match units.and_then(|(word, after)| Some((classify(word)?, after))) {
            Some((Word::Cardinal(n @ 1..=9), after)) => ((tens + n, false), after),
            Some((Word::Ordinal(n @ 1..=9), after)) => ((tens + n, true), after),
            _ => ((tens, false), rest),
        },
    )
}

pub(super) fn number<'a>(before: &str, text: &'a str) -> Parsed<'a, f64> {
    let word = first_word(text);
    let after = &text[word.len()..];
    if is_among(word, &["a"]) {
        scale(next_word(after)?.0)?;
        let is_halved = is_among(last_word(before.trim_end()), &["half"]);
        return Some(scaled(if is_halved { 0.5 } else { 1.0 }, after));
    }
    let ((n, is_ordinal), rest) = small(text)?;
    let previous = last_word(before.trim_end_matches([' ', '-']));
    if is_ordinal {
        return (!is_idiomatic_ordinal(n, previous, rest)).then_some((n.into(), rest));
    }
    if let Some((parts, rest)) = denominator(n, rest) {
        return Some((f64::from(n) / parts, rest));
    }
    let (value, rest) = scaled(n.into(), rest);
    (value != 1.0 || !is_pronoun(previous, rest)).then_some((value, rest))
}

/// Reads on from the first number of "two hundred and five thousand".
fn scaled(mut group: f64, mut rest: &str) -> (f64, &str) {
    let mut total = 0.0;
    if let Some(after) = rest.strip_prefix(" and a half") {
        (group, rest) = (group + 0.5, after);
    }
    while let Some((word, after)) = next_word(rest)
        && let Some(scale) = scale(word)
    {
        rest = after;
        if scale < 1e3 {
            group *= scale;
        } else if group == 0.0 {
            total *= scale;
        } else {
            (total, group) = (total + group * scale, 0.0);
        }
        let tail = rest.strip_prefix(" and ").or(rest.strip_prefix(' '));
        if let Some(((n, _), after)) = tail.and_then(small) {
            // "One million and two million" are two numbers.
            let repeats = next_word(after).and_then(|(word, _)| self::scale(word)) == Some(scale);
            if repeats {
                break;
            }
            (group, rest) = (group + f64::from(n), after);
        }
    }
    (total + group, rest)
}

fn denominator(numerator: u8, text: &str) -> Parsed<'_, f64> {
    let (word, rest) = next_word(text)?;
    let singular = if numerator == 1 {
        word
    } else {
        word.strip_suffix('s')?
    };
    match (singular, classify(singular)) {
        ("half", _) => Some((2.0, rest)),
        ("quarter", _) => Some((4.0, rest)),
        (_, Some(Word::Ordinal(n @ 3..))) => Some((n.into(), rest)),
        _ => None,
    }
}

fn is_pronoun(previous: &str, after: &str) -> bool {
    const BEFORE: &[&str] = &[
        "no", "the", "this", "that", "which", "any", "each", "every", "new", "loved",
    ];
    const AFTER: &[&str] = &[
        "of", "another", "can", "could", "may", "might", "must", "should", "would", "who", "that",
        "such", "way",
    ];
    is_among(previous, BEFORE)
        || after.starts_with(['\'', '’'])
        || next_word(after).is_some_and(|(word, _)| is_among(word, AFTER))
}

/// "First, ...", "at first", "first opened", "per second", "third party".
fn is_idiomatic_ordinal(n: u8, previous: &str, after: &str) -> bool {
    const DETERMINERS: &[&str] = &[
        "the", "its", "his", "her", "their", "our", "your", "s", "ranked", "finished", "came",
        "placed",
    ];
    let is_whole_answer = previous.is_empty() && after.trim_end_matches('.').is_empty();
    match n {
        _ if previous.is_empty() && after.starts_with(',') => true,
        1 | 2 => !is_whole_answer && !is_among(previous, DETERMINERS),
        _ => next_word(after).is_some_and(|(word, _)| is_among(word, &["party", "parties"])),
    }
}
