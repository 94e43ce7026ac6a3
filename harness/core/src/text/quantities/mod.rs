//! Numbers, dates and times by value, however they are spelt.

mod chinese;
mod dates;
mod digits;
mod english;
mod times;

use std::ops::Range;

pub(super) use dates::is_calendar_word;
pub(super) use digits::digit;

use super::script::{first_word, is_word_char, last_word};

#[derive(Clone, Debug, PartialEq)]
pub struct Quantity {
    pub span: Range<usize>,
    pub value: Amount,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Amount {
    /// 20% is 20, "third" is 3, and a time of day is its hours since midnight.
    Number(f64),
    Date {
        year: Option<i32>,
        month: Option<u8>,
        day: Option<u8>,
    },
}

impl Amount {
    /// Whether `evidence` says at least this much: a full date states its year, not the reverse.
    pub fn is_stated_by(&self, evidence: &Amount) -> bool {
        use Amount::{Date, Number};
        match (*self, *evidence) {
            (Number(a), Number(b)) => (a - b).abs() <= 1e-14 * a.abs().max(b.abs()),
            (Number(n), Date { year, .. })
            | (
                Date {
                    year,
                    month: None,
                    day: None,
                },
                Number(n),
            ) => year.map(f64::from) == Some(n),
            (Date { .. }, Number(_)) => false,
            (
                Date { year, month, day },
                Date {
                    year: y,
                    month: m,
                    day: d,
                },
            ) => {
                (year.is_none() || year == y)
                    && (month.is_none() || month == m)
                    && (day.is_none() || day == d)
            }
        }
    }
}

/// A value, and the text that is left after it.
type Parsed<'a, T> = Option<(T, &'a str)>;

/// No quantity is longer, and the bound keeps an endless run of numerals linear.
const LONGEST_BYTES: usize = 160;

/// The quantities of a text, in order and without overlap.
pub fn quantities(text: &str) -> Vec<Quantity> {
    let mut found = Vec::new();
    let mut at = 0;
    while let Some(c) = text[at..].chars().next() {
        let (before, rest) = text.split_at(at);
        let near = &rest[..rest.floor_char_boundary(LONGEST_BYTES)];
        let is_whole = |(_, after): &(Amount, &str)| !after.is_empty() || near.len() == rest.len();
        if let Some((value, after)) = read(before, near, c).filter(is_whole) {
            let end = at + near.len() - after.len();
            found.push(Quantity {
                span: at..end,
                value,
            });
            at = end;
        } else {
            at += skipped_len(rest, c);
        }
    }
    found
}

fn read<'a>(before: &str, text: &'a str, first: char) -> Parsed<'a, Amount> {
    let number = |parsed: Parsed<'a, f64>| {
        let (value, rest) = parsed.filter(|(value, _)| value.is_finite())?;
        Some((Amount::Number(value), without_percent(rest)))
    };
    if digit(first).is_some() {
        dates::numeric(text)
            .or_else(|| dates::chinese(text))
            .or_else(|| dates::day_first(text))
            .or_else(|| number(times::clock(text)))
            .or_else(|| number(times::chinese(text)))
            .or_else(|| number(digits::number(before, text)))
    } else if first.is_ascii_alphabetic() {
        let word = first_word(text);
        if !english::may_start_number(word) && !dates::is_month(word) && !times::is_noon(word) {
            return None;
        }
        dates::month_first(before, text)
            .or_else(|| dates::day_first(text))
            .or_else(|| number(times::clock(text)))
            .or_else(|| number(english::number(before, text)))
    } else if matches!(first, '-' | '−' | '.') {
        number(digits::signed_or_fractional(before, text))
    } else if chinese::is_numeral(first) || first == '第' || times::starts_with_period(text) {
        dates::chinese(text)
            .or_else(|| number(times::chinese(text)))
            .or_else(|| number(chinese::number(before, text)))
    } else {
        None
    }
}

fn without_percent(text: &str) -> &str {
    let spaced = text.strip_prefix(' ').unwrap_or(text);
    let signs = ["%", "％", "percent", "per cent"];
    let rest = signs.iter().find_map(|sign| spaced.strip_prefix(sign));
    rest.filter(|rest| !rest.starts_with("age") && !rest.starts_with("ile"))
        .unwrap_or(text)
}

/// Passes over a whole word, so that the digits of "B12", "XR-7" and "1.2.3" are no quantities.
fn skipped_len(text: &str, first: char) -> usize {
    if chinese::is_numeral(first) {
        return text.len() - text.trim_start_matches(chinese::is_numeral).len();
    }
    if !is_word_char(first) {
        return first.len_utf8();
    }
    if let Some(code) = ["USD", "EUR", "GBP", "RMB", "CNY"]
        .iter()
        .find(|c| text.starts_with(**c))
    {
        return code.len();
    }
    let mut len = first_word(text).len();
    loop {
        let last = last_word(&text[..len]);
        let joint = match () {
            _ if last.ends_with(|c: char| c.is_ascii_digit()) => '.',
            _ if last.starts_with(char::is_uppercase) => '-',
            _ => return len,
        };
        match text[len..].strip_prefix(joint) {
            Some(tail) if tail.starts_with(|c: char| c.is_ascii_digit()) => {
                len += 1 + first_word(tail).len();
            }
            _ => return len,
        }
    }
}
