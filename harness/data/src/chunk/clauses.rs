//! The numbering of laws, contracts and rules.

use super::{LONGEST_CAPTION, lines};

const NUMERALS: &str = "〇零一二三四五六七八九十百千两０１２３４５６７８９0123456789";
const ARTICLES: [&str; 5] = ["article", "section", "clause", "rule", "§"];

pub(super) fn is_stop(c: char) -> bool {
    ".!?;。！？；".contains(c)
}

/// The bytes at which clauses start. Under named clauses, bare numbers are only their items.
pub(super) fn starts(text: &str) -> Vec<usize> {
    let (mut named, mut numbered, mut is_open) = (Vec::new(), Vec::new(), false);
    for (start, line) in lines(text) {
        let words = line.trim().trim_start_matches(['#', '*', '_', ' ']);
        // A wrapped line may begin with a reference: "……依照\n第十条的规定".
        let is_chinese = after_ordinal(words, &['条', '條'])
            .is_some_and(|rest| !is_open || !rest.starts_with(char::is_alphanumeric));
        if is_chinese || after_name(words, &ARTICLES).is_some_and(begins_anew) {
            named.push(start);
        } else if is_numbered(words, is_open) {
            numbered.push(start);
        }
        // Pasted laws often lose their line ends.
        for (at, stop) in line.match_indices('。') {
            let (at, rest) = (at + stop.len(), line[at + stop.len()..].trim_start());
            let rest = after_ordinal(rest, &['条', '條']);
            if rest.is_some_and(|rest| rest.starts_with([' ', '\u{3000}', '【'])) {
                named.push(start + at);
            }
        }
        is_open = words.ends_with(|c: char| c.is_alphanumeric() || ",，、".contains(c));
    }
    if named.is_empty() { numbered } else { named }
}

/// The depth of a line such as `第二章 总则` or `Chapter 3`.
pub(super) fn chapter_level(line: &str) -> Option<usize> {
    if line.chars().nth(LONGEST_CAPTION).is_some() || line.ends_with(is_stop) {
        return None;
    }
    let is_chinese = |unit: &[char]| {
        after_ordinal(line, unit)
            .is_some_and(|rest| !rest.starts_with('的') && !rest.contains(['，', '。']))
    };
    let is_english = |name| after_name(line, &[name]).is_some_and(begins_anew);
    let levels = [
        is_chinese(&['编', '編', '篇']) || is_english("part"),
        is_chinese(&['章']) || is_english("chapter"),
        is_chinese(&['节', '節']),
    ];
    levels.iter().position(|&is| is).map(|level| level + 1)
}

/// What follows `第十二条`.
fn after_ordinal<'a>(line: &'a str, units: &[char]) -> Option<&'a str> {
    let number = line.strip_prefix('第')?.trim_start();
    let rest = number.trim_start_matches(|c| NUMERALS.contains(c));
    let after = rest.trim_start().strip_prefix(units)?;
    let after = match after.strip_prefix('之') {
        Some(added) => added.trim_start_matches(|c| NUMERALS.contains(c)),
        None => after,
    };
    (rest.len() < number.len()).then_some(after)
}

/// What follows `Article 12` or `SECTION IV`.
fn after_name<'a>(line: &'a str, names: &[&str]) -> Option<&'a str> {
    let number = names.iter().find_map(|name| {
        let (start, rest) = line.split_at_checked(name.len())?;
        let is_name = start.eq_ignore_ascii_case(name) && !start.starts_with(char::is_lowercase);
        is_name.then(|| rest.trim_start())
    })?;
    let rest = match number.starts_with(|c: char| c.is_ascii_digit()) {
        true => number.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '.'),
        false => number.trim_start_matches(['I', 'V', 'X', 'L']),
    };
    (rest.len() < number.len() && !rest.starts_with(char::is_alphanumeric)).then_some(rest)
}

/// "Section 4 applies" refers to a clause, and "1.5 million" counts.
fn begins_anew(rest: &str) -> bool {
    let rest = rest.trim_start();
    !rest.starts_with(|c: char| c.is_lowercase() || ",;%".contains(c))
}

/// `3.`, `3)`, `3.1`, `3、` or `三、`.
fn is_numbered(line: &str, is_open: bool) -> bool {
    let rest = line.trim_start_matches(|c| NUMERALS.contains(c));
    if rest.len() == line.len() || line[..line.len() - rest.len()].chars().count() > 3 {
        return false;
    }
    if rest.starts_with('、') {
        return true;
    }
    let after = rest.trim_start_matches(|c: char| c.is_ascii_digit() || ".．)".contains(c));
    let number = &rest[..rest.len() - after.len()];
    let is_closed = number.ends_with(['.', '．', ')']);
    let is_spaced = after.is_empty() || after.starts_with(char::is_whitespace);
    (is_closed || !number.is_empty() && is_spaced)
        && !(after.is_empty() && is_open)
        && (begins_anew(after) || is_closed && !is_open)
}
