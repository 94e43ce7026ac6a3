//! Calendar dates.

use super::{Amount, Parsed, chinese, digits, english};
use crate::text::script::{first_word, is_among, last_word};

#[rustfmt::skip]
const MONTHS: [&str; 12] = [
    "January", "February", "March", "April", "May", "June", "July", "August", "September",
    "October", "November", "December",
];
const WEEKDAYS: [&str; 7] = [
    "Monday",
    "Tuesday",
    "Wednesday",
    "Thursday",
    "Friday",
    "Saturday",
    "Sunday",
];

pub(in crate::text) fn is_calendar_word(word: &str) -> bool {
    MONTHS.contains(&word) || WEEKDAYS.contains(&word)
}

pub(super) fn is_month(word: &str) -> bool {
    month(word).is_some()
}

fn date(year: Option<i32>, month: Option<u8>, day: Option<u8>) -> Amount {
    Amount::Date { year, month, day }
}

/// 2024-03-05, 5.3.2024, and 3/5/2024, which is read month first where it can be.
pub(super) fn numeric(text: &str) -> Parsed<'_, Amount> {
    let ((a, a_digits), rest) = digits::integer(text)?;
    let separator = rest.chars().next().filter(|c| "-/.－／．".contains(*c))?;
    let ((b, _), rest) = digits::integer(&rest[separator.len_utf8()..])?;
    let ((c, c_digits), rest) = digits::integer(rest.strip_prefix(separator)?)?;
    let (year, month, day) = match (a_digits, c_digits) {
        (4, ..=2) => (a, b, c),
        (..=2, 4) if matches!(separator, '.' | '．') || a > 12.0 => (c, b, a),
        (..=2, 4) => (c, a, b),
        _ => return None,
    };
    let is_valid = (1.0..=12.0).contains(&month) && (1.0..=31.0).contains(&day);
    is_valid.then(|| {
        (
            date(Some(year as i32), Some(month as u8), Some(day as u8)),
            rest,
        )
    })
}

/// 2024年3月5日, and any leading or trailing part of it that has a year or a month.
pub(super) fn chinese(text: &str) -> Parsed<'_, Amount> {
    let year = digits::integer(text).or_else(|| chinese::spelt_out(text));
    let year = year.and_then(|((year, count), rest)| {
        let rest = rest.trim_start_matches(' ').strip_prefix('年')?;
        (3..=4).contains(&count).then_some((year as i32, rest))
    });
    let part = |text, most, marks: &[char]| {
        let (n, rest) = chinese::small(text, most).filter(|(n, _)| *n > 0)?;
        Some((n, rest.strip_prefix(marks)?))
    };
    let Some((month, rest)) = part(year.map_or(text, |(_, rest)| rest), 12, &['月']) else {
        return year.map(|(year, rest)| (date(Some(year), None, None), rest));
    };
    let day = part(rest, 31, &['日', '号', '號']);
    let rest = day.map_or(rest.strip_prefix('份').unwrap_or(rest), |(_, rest)| rest);
    Some((date(year.map(|y| y.0), Some(month), day.map(|d| d.0)), rest))
}

/// "5 March 1987", "5th of March".
pub(super) fn day_first(text: &str) -> Parsed<'_, Amount> {
    let (day, rest) = day(text)?;
    let rest = rest
        .strip_prefix(" of ")
        .or(rest.strip_prefix([' ', '-', '\u{A0}']))?;
    let (month, after) = month(rest)?;
    let year = year(after);
    if year.is_none() && !rest.starts_with(char::is_uppercase) {
        return None;
    }
    Some((
        date(year.map(|y| y.0), Some(month), Some(day)),
        year.map_or(after, |y| y.1),
    ))
}

/// "March 5, 1987", "March 1987", "in March".
pub(super) fn month_first<'a>(before: &str, text: &'a str) -> Parsed<'a, Amount> {
    const BEFORE_MONTHS: &[&str] = &[
        "in", "since", "until", "from", "to", "through", "during", "last", "next", "early", "late",
        "mid", "every", "each", "of", "by", "between", "and",
    ];
    let (month, after) = month(text)?;
    let day = after
        .trim_start_matches('.')
        .strip_prefix([' ', '\u{A0}'])
        .and_then(day);
    let rest = day.map_or(after, |(_, rest)| rest);
    let year = year(rest);
    let is_named = || {
        let previous = last_word(before.trim_end_matches([' ', '-']));
        let is_whole_answer = before.is_empty() && after.trim_end_matches('.').is_empty();
        MONTHS.contains(&first_word(text)) && (is_whole_answer || is_among(previous, BEFORE_MONTHS))
    };
    let is_date =
        year.is_some() || text.starts_with(char::is_uppercase) && (day.is_some() || is_named());
    is_date.then(|| {
        (
            date(year.map(|y| y.0), Some(month), day.map(|d| d.0)),
            year.map_or(rest, |y| y.1),
        )
    })
}

fn month(text: &str) -> Parsed<'_, u8> {
    let (word, rest) = text.split_at(first_word(text).len());
    let is_spelling = |name: &&str| {
        let is_short = word.len() == 3 || word.eq_ignore_ascii_case("sept");
        let name = if is_short {
            name.get(..word.len())
        } else {
            Some(*name)
        };
        name.is_some_and(|name| name.eq_ignore_ascii_case(word))
    };
    Some((MONTHS.iter().position(is_spelling)? as u8 + 1, rest))
}

fn day(text: &str) -> Parsed<'_, u8> {
    let (day, rest) = match digits::integer(text) {
        Some(((day, ..=2), rest)) => {
            let suffix = first_word(rest);
            let goes_on = rest.strip_prefix(['.', ',', ':']).and_then(digits::integer);
            if goes_on.is_some_and(|((_, count), _)| count != 4)
                || !is_among(suffix, &["", "st", "nd", "rd", "th"])
            {
                return None;
            }
            (day as u8, &rest[suffix.len()..])
        }
        Some(_) => return None,
        None => {
            english::small(text).and_then(|((n, ordinal), rest)| ordinal.then_some((n, rest)))?
        }
    };
    (1..=31).contains(&day).then_some((day, rest))
}

fn year(text: &str) -> Parsed<'_, i32> {
    let joints = [" of ", ", ", " , ", ". ", " ", ",", "-", "\u{A0}"];
    let digits = joints
        .iter()
        .find_map(|joint| digits::integer(text.strip_prefix(joint)?));
    let ((year, count), rest) = digits?;
    (count == 4 && year < 2200.0 && first_word(rest).is_empty()).then_some((year as i32, rest))
}
