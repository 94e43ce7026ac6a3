//! Tells that a text was cut, without the model's tokenizer.

/// Fewer tokens than any usual tokenizer makes of `text`: nine for ten words, and four for ten
/// characters of a script that has no spaces.
pub(super) fn fewest_tokens(text: &str) -> u64 {
    let unspaced = |c: char| c >= '\u{2e80}' && c.is_alphabetic();
    let words = text.split(|c: char| unspaced(c) || !c.is_alphanumeric());
    let words = words.filter(|word| !word.is_empty()).count();
    let characters = text.chars().filter(|&c| unspaced(c)).count();
    (9 * words + 4 * characters) as u64 / 10
}
