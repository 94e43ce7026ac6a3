//! Where in an answer each of its tokens lies.
//!
//! The tokens do not simply join to the answer: it is trimmed, citations may have been attached,
//! and a token may hold only some of a character's bytes.

use std::ops::Range;

use ragtrial_core::text;

/// How far past the expected place a character is looked for.
const LOOK_AHEAD: usize = 8;
const UNREADABLE: char = char::REPLACEMENT_CHARACTER;

/// For each token, its code points without the spaces around them; `None` if it shows nothing.
/// Each part of a split character gets the whole character.
pub fn places<'a>(
    answer: &str,
    tokens: impl IntoIterator<Item = &'a str>,
) -> Vec<Option<Range<usize>>> {
    let marks = text::citation_marks(answer, &[]);
    let is_mark = |byte: usize| marks.iter().any(|mark| mark.span.contains(&byte));
    let shown: Vec<(usize, char, bool)> = (answer.char_indices().enumerate())
        .filter(|(_, (_, c))| !c.is_whitespace())
        .map(|(point, (byte, c))| (point, c, is_mark(byte)))
        .collect();
    let mut places: Vec<Option<Range<usize>>> = Vec::new();
    let widen = |place: &mut Option<Range<usize>>, to: Range<usize>| {
        let start = place.as_ref().map_or(shown[to.start].0, |old| old.start);
        *place = Some(start..shown[to.end - 1].0 + 1);
    };
    // The tokens since the last placed character that hold parts of one.
    let (mut next, mut partial) = (0, Vec::new());
    for (index, token) in tokens.into_iter().enumerate() {
        places.push(None);
        if token.is_empty() {
            partial.push(index);
        }
        for c in readable(token, answer)
            .chars()
            .filter(|c| !c.is_whitespace())
        {
            if c == UNREADABLE && shown.get(next).is_none_or(|here| here.1 != c) {
                partial.push(index);
                continue;
            }
            // A mark that the model wrote matches at once, and an attached one is passed over.
            let is_here = shown.get(next).is_some_and(|here| here.1 == c);
            let mut ahead = (next..shown.len()).filter(|&at| is_here || !shown[at].2 || c == '[');
            let mut near = ahead.by_ref().take(LOOK_AHEAD + partial.len());
            let Some(at) = near.find(|&at| shown[at].1 == c) else {
                continue;
            };
            for part in partial.drain(..) {
                widen(&mut places[part], next..at.max(next + 1));
            }
            widen(&mut places[index], at..at + 1);
            next = at + 1;
        }
    }
    let rest = shown[next..].iter().take_while(|here| !here.2).count();
    for part in partial.into_iter().filter(|_| rest > 0) {
        widen(&mut places[part], next..next + rest);
    }
    places
}

/// A span widened to the words that it touches. Chinese has no spaces to show where they end.
pub fn whole_words(answer: &[char], span: Range<usize>) -> Range<usize> {
    let is_letter = |c: &char| c.is_alphanumeric() && !text::has_chinese(&c.to_string());
    let is_inside = |at: usize| {
        at > 0
            && answer
                .get(at - 1..=at)
                .is_some_and(|two| two.iter().all(is_letter))
    };
    let Range { mut start, mut end } = span;
    while is_inside(start) {
        start -= 1;
    }
    while is_inside(end) {
        end += 1;
    }
    start..end
}

/// Some servers write the bytes of a split character as `\xe4\xb8` or `bytes:\xe4\xb8`.
fn readable(token: &str, answer: &str) -> String {
    if !token.contains("\\x") || answer.contains(token) {
        return token.to_owned();
    }
    let mut parts = token.trim_start_matches("bytes:").split("\\x");
    let mut readable = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        readable.push(UNREADABLE);
        readable.extend(part.chars().skip(2));
    }
    readable
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(answer: &str, tokens: &[&str]) -> Vec<String> {
        let text = |span: Range<usize>| answer.chars().take(span.end).skip(span.start).collect();
        let places = places(answer, tokens.iter().copied()).into_iter();
        places.map(|p| p.map(text).unwrap_or_default()).collect()
    }

    #[test]
    fn trimmed_spaces_attached_citations_and_the_end_token_shift_nothing() {
        let tokens = ["\n", " Pier", " 1", ".", " 1", " boat", ".", ""];
        let expected = ["", "Pier", "1", ".", "1", "boat", ".", ""];
        assert_eq!(shown("Pier 1. [1] 1 boat [2].", &tokens), expected);
        assert_eq!(shown("Yes [1]", &["Yes", " [", "1", "]"])[2], "1");
    }

    #[test]
    fn a_part_of_a_word_or_number_is_widened_and_a_chinese_character_is_not() {
        let answer = Vec::from_iter("Nils 生于1921".chars());
        let spans = [1..2, 5..6, 7..9].map(|span| whole_words(&answer, span));
        assert_eq!(spans, [0..4, 5..6, 7..11]);
    }

    #[test]
    fn each_part_of_a_split_character_gets_the_character() {
        let expected = ["生于", "鄞", "鄞", "县"];
        for parts in [
            ["", "鄞"],
            ["\u{fffd}", "\u{fffd}"],
            ["bytes:\\xe9\\x84", "\\x9e"],
        ] {
            let tokens = ["生于", parts[0], parts[1], "县"];
            assert_eq!(shown("生于鄞县", &tokens), expected);
            assert_eq!(shown("生于鄞", &tokens[..3]), expected[..3]);
        }
    }
}
