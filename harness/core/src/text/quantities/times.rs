//! Times of day, as hours since midnight.

use super::{Parsed, chinese, digits, english};
use crate::text::script::{first_word, is_among};

const PERIODS: [&str; 9] = [
    "凌晨", "清晨", "早上", "早晨", "上午", "中午", "下午", "傍晚", "晚上",
];

pub(super) fn starts_with_period(text: &str) -> bool {
    text.get(..6).is_some_and(|pair| PERIODS.contains(&pair))
}

pub(super) fn is_noon(word: &str) -> bool {
    is_among(word, &["noon", "midday"])
}

fn hours(hour: u8, minute: u8) -> f64 {
    f64::from(hour) + f64::from(minute) / 60.0
}

/// "15:30", "3:30 p.m.", "three o'clock", "noon".
pub(super) fn clock(text: &str) -> Parsed<'_, f64> {
    let word = first_word(text);
    if is_noon(word) {
        return Some((12.0, &text[word.len()..]));
    }
    let (hour, rest) = match digits::integer(text) {
        Some(((hour @ ..=24.0, ..=2), rest)) => (hour as u8, rest),
        Some(_) => return None,
        None => english::small(text).map(|((hour, _), rest)| (hour, rest))?,
    };
    let minute = sixtieths(rest, &[':', '：', '.']);
    let after = minute.map_or(rest, |(_, after)| after);
    let after = sixtieths(after, &[':']).map_or(after, |(_, after)| after);
    let minutes = minute.map_or(0, |(minute, _)| minute);
    if let Some((shift, after)) = half_of_day(after).filter(|_| hour <= 12) {
        return Some((hours(hour % 12 + shift, minutes), after));
    }
    if let Some(after) = after
        .strip_prefix(" o'clock")
        .or(after.strip_prefix(" o’clock"))
    {
        return Some((hours(hour, minutes), after));
    }
    (minute.is_some() && !rest.starts_with('.')).then(|| (hours(hour, minutes), after))
}

fn sixtieths<'a>(text: &'a str, separators: &[char]) -> Parsed<'a, u8> {
    let ((n, count), rest) = digits::integer(text.strip_prefix(separators)?)?;
    (count == 2 && n < 60.0).then_some((n as u8, rest))
}

fn half_of_day(text: &str) -> Parsed<'_, u8> {
    let text = text
        .strip_prefix([' ', '\u{A0}', '\u{202F}'])
        .unwrap_or(text);
    let spellings = [
        ("a.m.", 0),
        ("p.m.", 12),
        ("a.m", 0),
        ("p.m", 12),
        ("am", 0),
        ("pm", 12),
    ];
    spellings.into_iter().find_map(|(spelling, shift)| {
        let (head, rest) = text.split_at_checked(spelling.len())?;
        (head.eq_ignore_ascii_case(spelling) && first_word(rest).is_empty())
            .then_some((shift, rest))
    })
}

/// 下午三点半, 上午9:30, 15时30分.
pub(super) fn chinese(text: &str) -> Parsed<'_, f64> {
    let period = PERIODS.into_iter().find(|period| text.starts_with(period));
    let (hour, rest) = chinese::small(&text[period.map_or(0, str::len)..], 24)?;
    let (minute, rest) = match sixtieths(rest, &[':', '：']) {
        Some(minute) => minute,
        None => {
            let rest = rest.strip_prefix(['点', '时', '點', '時'])?;
            // Without more to go by, 三点 may be "three points" and 一点 "a little".
            let is_certain = period.is_some() || digits::integer(text).is_some();
            minutes(rest).or(is_certain.then_some((0, rest)))?
        }
    };
    let hour = match period {
        Some("下午" | "傍晚" | "晚上") if hour < 12 => hour + 12,
        Some("中午") if hour < 3 => hour + 12,
        _ => hour,
    };
    Some((hours(hour, minute), rest))
}

fn minutes(text: &str) -> Parsed<'_, u8> {
    let named = [("半", 30), ("一刻", 15), ("三刻", 45), ("钟", 0), ("整", 0)];
    let named = named
        .into_iter()
        .find_map(|(word, n)| Some((n, text.strip_prefix(word)?)));
    named.or_else(|| {
        let (minute, rest) = chinese::small(text, 59)?;
        Some((minute, rest.strip_prefix('分')?))
    })
}
