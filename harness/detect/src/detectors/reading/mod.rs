//! What the detectors without a model read off a text: figures, units and hedges.

mod figures;
mod units;

use std::ops::Range;

pub(super) use figures::{Bound, Date, Figure, Kind, figures};
pub(super) use units::Unit;

/// A regular expression that is compiled once. White space in it is ignored, so `_` stands for a
/// space, and `#` for itself. `\b` and `\w` are ASCII's, which keeps the automaton small.
macro_rules! pattern {
    ($pattern:expr) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| $crate::detectors::reading::compiled($pattern));
        &*PATTERN
    }};
}
pub(super) use pattern;

pub(super) fn compiled(pattern: &str) -> regex::Regex {
    let pattern: String = pattern.split_whitespace().collect();
    let pattern = pattern.replace('_', " ").replace(r"\w", "[a-z]");
    regex::Regex::new(&pattern.replace(r"\b", r"(?-u:\b)")).expect("the pattern is valid")
}

pub(super) fn is_han(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{323AF}')
}

/// Lower case, and of normal width.
pub(super) fn fold(c: char) -> char {
    match c {
        '！'..='～' => char::from((c as u32 - '！' as u32) as u8 + b'!').to_ascii_lowercase(),
        '’' => '\'',
        _ if c.is_whitespace() => ' ',
        _ => c.to_lowercase().next().unwrap_or(c),
    }
}

pub(super) fn folded(text: &str) -> String {
    text.chars().map(fold).collect()
}

/// Whether a folded sentence supposes, asks or reports something rather than asserts it.
pub(super) fn is_unasserted(sentence: &str) -> bool {
    pattern!(
        r"\?[_\x22”]*$ | \b(if|suppose|supposing|whether|myth|mistakenly|wrongly|falsely|incorrect(ly)?
        |erroneous(ly)?|misconception|typo|impossible|(is|was)_(wrong|false|untrue|not_true|a_mistake)
        |some_(say|claim|believe|sources|people))\b
        |如果|假如|假设|是否|误以为|误认为|误传|谣传|有人说|有人认为|是错|错误|不正确|不可能"
    )
    .is_match(sentence)
}

pub(super) fn code_points(text: &str, bytes: &Range<usize>) -> Range<usize> {
    let start = text[..bytes.start].chars().count();
    start..start + text[bytes.clone()].chars().count()
}

/// A computed number, without the noise of floating point.
pub(super) fn shown(value: f64) -> String {
    let places = if value.abs() < 1.0 { 4 } else { 2 };
    let text = format!("{value:.places$}");
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}
