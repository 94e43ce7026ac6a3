//! Personal data that has a fixed form. Names and addresses have none, and are not found.

use std::sync::LazyLock;

use regex::Regex;

/// A pattern finds candidates, and its test weeds out what only looks like one.
type Kind = (&'static str, &'static str, fn(&str) -> bool);

/// What an earlier kind has matched is not read again: an ID number may pass for a card's.
const KINDS: [Kind; 10] = [
    (
        "email address",
        r"[A-Za-z0-9][A-Za-z0-9._%+-]*@(?:[A-Za-z0-9-]+\.)+[A-Za-z]{2,}",
        is_email,
    ),
    (
        "Chinese ID number",
        r"[1-8][0-9]{5}[ -]?(?:19|20)[0-9]{2} ?(?:0[1-9]|1[0-2])(?:0[1-9]|[12][0-9]|3[01])[ -]?[0-9]{3}[0-9Xx]",
        is_chinese_id,
    ),
    (
        "IBAN",
        r"[A-Z]{2}[0-9]{2}(?: ?[A-Z0-9]{4}){2,7}(?: ?[0-9]{1,3})?",
        is_iban,
    ),
    (
        CARD,
        r"[2-6][0-9]{3}(?:[ -][0-9]{4}){3}[ -][0-9]{3}",
        is_card,
    ),
    (
        CARD,
        r"[2-6][0-9]{14,18}|[2-6][0-9]{3}(?:[ -][0-9]{4}){3}|3[47][0-9]{2}[ -][0-9]{6}[ -][0-9]{5}",
        is_card,
    ),
    (
        "US social security number",
        r"[0-8][0-9]{2}-[0-9]{2}-[0-9]{4}",
        is_ssn,
    ),
    // A Chinese mobile, a Chinese landline, a North American number, and any with a country code.
    (
        PHONE,
        r"(?:(?:\+|00)?86[ -]?)?1[3-9][0-9](?:[0-9]{8}|[ -][0-9]{4}[ -][0-9]{4})",
        |_| true,
    ),
    (
        PHONE,
        r"(?:\(0(?:10|2[0-9]|[3-9][0-9]{2})\) ?|0(?:10|2[0-9]|[3-9][0-9]{2})[ -])[2-9][0-9]{2,3}[ -]?[0-9]{4}",
        |_| true,
    ),
    (
        PHONE,
        r"(?:\+?1[ .-])?(?:\([2-9][0-9]{2}\) ?[2-9][0-9]{2}[ .-]|[2-9][0-9]{2}-[2-9][0-9]{2}-|[2-9][0-9]{2}\.[2-9][0-9]{2}\.)[0-9]{4}",
        |_| true,
    ),
    (
        PHONE,
        r"\+[1-9][0-9]{0,2}(?:[ -]?\(?[0-9]{1,4}\)?){2,5}",
        is_international,
    ),
];
const CARD: &str = "payment card number";
const PHONE: &str = "phone number";

static PATTERNS: LazyLock<[Regex; KINDS.len()]> =
    LazyLock::new(|| KINDS.map(|(_, pattern, _)| Regex::new(pattern).expect("it is valid")));

/// The kind of each item in the text. The items themselves are not handed on.
pub fn kinds(text: &str) -> Vec<&'static str> {
    let mut text: String = text.chars().map(half_width).collect();
    let mut kinds = Vec::new();
    for ((kind, _, is_real), pattern) in KINDS.iter().zip(&*PATTERNS) {
        let mut from = 0;
        while let Some(found) = pattern.find_at(&text, from) {
            let span = found.range();
            // Every pattern starts with one byte, and a rejected match may overlap a real one.
            from = span.start + 1;
            if stands_alone(&text[..span.start], &text[span.end..]) && is_real(found.as_str()) {
                kinds.push(*kind);
                text.replace_range(span.clone(), &"#".repeat(span.len()));
            } else if found.as_str().contains('@') {
                from = span.end;
            }
        }
    }
    kinds
}

fn half_width(c: char) -> char {
    match c {
        '！'..='～' => char::from((u32::from(c) - 0xFEE0) as u8),
        '\u{3000}' | '\u{a0}' => ' ',
        '‐'..='—' => '-',
        _ => c,
    }
}

/// Not a part of a longer word, code or decimal.
fn stands_alone(before: &str, after: &str) -> bool {
    let is_joined = |side: &mut dyn Iterator<Item = char>| match side.next() {
        Some('.' | '-') => side.next().is_some_and(|c| c.is_ascii_digit()),
        next => next.is_some_and(|c| c.is_ascii_alphanumeric()),
    };
    // "1.13800138000" is a number, but "Tel.13800138000" is not.
    !is_joined(&mut before.chars().rev()) && !is_joined(&mut after.chars())
}

fn digits(text: &str) -> impl DoubleEndedIterator<Item = u32> + Clone {
    text.chars().filter_map(|c| c.to_digit(10))
}

/// `logo@2x.png` is a file.
fn is_email(text: &str) -> bool {
    let ending = text
        .rsplit('.')
        .next()
        .unwrap_or_default()
        .to_ascii_lowercase();
    !["png", "jpg", "jpeg", "gif", "svg", "webp"].contains(&ending.as_str())
}

/// GB 11643's check character, which is ISO 7064 MOD 11-2.
fn is_chinese_id(text: &str) -> bool {
    let ten = text.ends_with(['X', 'x']).then_some(10);
    digits(text)
        .chain(ten)
        .fold(0, |sum, digit| (2 * sum + digit) % 11)
        == 1
}

/// ISO 7064 MOD 97-10, with the first four characters moved to the end.
fn is_iban(text: &str) -> bool {
    let (head, rest) = text.split_at(4);
    let values = rest
        .chars()
        .chain(head.chars())
        .filter_map(|c| c.to_digit(36));
    let shift = |value| if value < 10 { 10 } else { 100 };
    values.clone().count() >= 15 && values.fold(0, |sum, v| (sum * shift(v) + v) % 97) == 1
}

/// Luhn's check, and a length that a card with these first digits has.
fn is_card(text: &str) -> bool {
    let all: Vec<u32> = digits(text).collect();
    let is_issued = matches!(
        (&all[..], all.len()),
        ([3, 4 | 7, ..], 15)
            | ([2, 2..=7, ..] | [3, 5, ..] | [5, 1..=5, ..], 16)
            | ([4, ..], 16 | 19)
            | ([6, ..], 16..=19)
    );
    let doubled = |(place, &digit): (usize, &u32)| match place % 2 {
        0 => digit,
        _ => 2 * digit / 10 + 2 * digit % 10,
    };
    is_issued && all.iter().rev().enumerate().map(doubled).sum::<u32>() % 10 == 0
}

/// It has no check digit, but some of its parts are never issued.
fn is_ssn(text: &str) -> bool {
    !text.starts_with("666")
        && !text
            .split('-')
            .any(|part| digits(part).all(|digit| digit == 0))
}

/// A gain of "+12 000 000 000" is not one.
fn is_international(text: &str) -> bool {
    (10..=15).contains(&digits(text).count()) && !text.replace([' ', '-'], "").ends_with("000000")
}
