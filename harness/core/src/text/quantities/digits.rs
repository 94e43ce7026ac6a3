//! Numbers written in digits, of normal or full width.

use super::{Parsed, chinese, english};
use crate::text::script::{first_word, is_among, is_word_char};

pub(in crate::text) fn digit(c: char) -> Option<u8> {
    match c {
        '0'..='9' => Some(c as u8 - b'0'),
        '０'..='９' => Some((u32::from(c) - u32::from('０')) as u8),
        _ => None,
    }
}

/// A run of digits: its value and how many there are.
pub(super) fn integer(text: &str) -> Parsed<'_, (f64, usize)> {
    let (mut value, mut count) = (0.0, 0);
    let rest = text.trim_start_matches(|c| {
        digit(c)
            .inspect(|&d| (value, count) = (value * 10.0 + f64::from(d), count + 1))
            .is_some()
    });
    (count > 0).then_some(((value, count), rest))
}

/// "12,000.5", without a sign or a scale.
pub(super) fn decimal(text: &str) -> Parsed<'_, f64> {
    let ((mut value, leading), mut rest) = integer(text)?;
    // Between narrow digits, a wide comma ends a clause.
    let comma = if text.starts_with(|c: char| c.is_ascii()) {
        ','
    } else {
        '，'
    };
    while let Some(((group, 3), after)) = rest
        .strip_prefix([',', comma, '\u{202F}'])
        .and_then(integer)
        && leading <= 3
    {
        (value, rest) = (value * 1000.0 + group, after);
    }
    if let Some(((fraction, places), after)) = rest.strip_prefix(['.', '．']).and_then(integer) {
        let scale = 10_f64.powi(places.min(400) as i32);
        (value, rest) = ((value * scale + fraction) / scale, after);
    }
    Some((value, rest))
}

pub(super) fn number<'a>(before: &str, text: &'a str) -> Parsed<'a, f64> {
    let (value, rest) = decimal(text)?;
    let is_version = rest.strip_prefix('.').and_then(integer).is_some();
    if is_version {
        return None;
    }
    let unit = rest.trim_start_matches(' ');
    let is_vague = unit
        .strip_prefix(['多', '余'])
        .is_some_and(|s| s.starts_with(['万', '亿']));
    if is_vague || unit.starts_with(['十', '百', '千', '万', '亿', '萬', '億']) {
        return chinese::compound(text);
    }
    let suffix = first_word(rest);
    if is_among(suffix, &["st", "nd", "rd", "th", "s"]) {
        return Some((value, &rest[suffix.len()..]));
    }
    let is_money = before.ends_with(['$', '£', '€', '¥']);
    let spaced = rest.strip_prefix([' ', '-', '\u{A0}']).unwrap_or(rest);
    let word = first_word(spaced);
    let scale = match (suffix, word) {
        ("k", _) => Some(1e3),
        ("K", _) if is_money => Some(1e3),
        ("M" | "m", _) if is_money => Some(1e6),
        ("B" | "b", _) if is_money => Some(1e9),
        (_, "bn") => Some(1e9),
        _ => english::scale(word),
    };
    Some(scale.map_or((value, rest), |scale| {
        (value * scale, &spaced[word.len()..])
    }))
}

/// "-5" and ".5", but not the second half of "3-5" or what follows a full stop.
pub(super) fn signed_or_fractional<'a>(before: &str, text: &'a str) -> Parsed<'a, f64> {
    let tail = text.strip_prefix(['-', '−', '.'])?;
    let ((digits, places), rest) = integer(tail)?;
    if text.starts_with('.') {
        let stands_alone = before.is_empty() || before.ends_with([' ', '(', '$']);
        return stands_alone.then(|| (digits / 10_f64.powi(places.min(400) as i32), rest));
    }
    let is_range = before.ends_with(|c| is_word_char(c) || "-%％)年月日号时点".contains(c))
        || before.trim_end().ends_with(|c| digit(c).is_some());
    let (value, rest) = number(before, tail).filter(|_| !is_range)?;
    Some((-value, rest))
}
