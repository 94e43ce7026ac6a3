//! Which scripts a text is written in, and how long it is.

pub(super) fn is_han(c: char) -> bool {
    matches!(c,
        '〇' | '\u{3400}'..='\u{4DBF}' | '\u{4E00}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}'
        | '\u{20000}'..='\u{323AF}')
}

/// Chinese characters and Japanese kana, which are written without spaces.
pub(super) fn is_unspaced(c: char) -> bool {
    is_han(c) || matches!(c, '\u{3041}'..='\u{3096}' | '\u{30A1}'..='\u{30FA}' | 'ー')
}

/// A letter or digit of a script that puts spaces between words.
pub(super) fn is_word_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || (!c.is_ascii() && !is_unspaced(c) && c.is_alphanumeric())
}

/// The word that `text` starts with, which may be empty.
pub(super) fn first_word(text: &str) -> &str {
    &text[..text.find(|c| !is_word_char(c)).unwrap_or(text.len())]
}

/// The word that `text` ends with, which may be empty.
pub(super) fn last_word(text: &str) -> &str {
    &text[text.trim_end_matches(is_word_char).len()..]
}

pub(super) fn is_among(word: &str, list: &[&str]) -> bool {
    list.iter().any(|known| known.eq_ignore_ascii_case(word))
}

pub fn has_chinese(text: &str) -> bool {
    !text.is_ascii() && text.chars().any(is_han)
}

/// Whether a fifth or more of the text is in a script other than Latin.
pub fn needs_multilingual(text: &str) -> bool {
    if text.is_ascii() {
        return false;
    }
    let (mut latin, mut other) = (0, 0);
    for c in text.chars().filter(|c| c.is_alphabetic()) {
        match c {
            ..='\u{2FF}' | '\u{1E00}'..='\u{1EFF}' | 'Ａ'..='ｚ' => latin += 1,
            // One such character says about as much as two letters.
            _ if is_unspaced(c) => other += 2,
            _ => other += 1,
        }
    }
    other > 0 && other * 4 >= latin
}

/// Two Chinese characters count as one word.
pub fn word_count(text: &str) -> usize {
    let (mut words, mut characters, mut in_word) = (0, 0_usize, false);
    for c in text.chars() {
        if is_word_char(c) {
            words += usize::from(!in_word);
            in_word = true;
        } else if is_unspaced(c) {
            characters += 1;
            in_word = false;
        } else if c.is_whitespace() {
            in_word = false;
        }
    }
    words + characters.div_ceil(2)
}

/// A count of tokens that errs high for common tokenizers, for budgets and windows.
pub fn estimate_tokens(text: &str) -> usize {
    let twelfths = |c: char| match c {
        ' ' => 3,
        'a'..='z' => 3,
        'A'..='Z' => 8,
        ..='\u{7FF}' => 12,
        ..='\u{FFFF}' => 20,
        _ => 36,
    };
    text.chars().map(twelfths).sum::<usize>().div_ceil(12)
}
