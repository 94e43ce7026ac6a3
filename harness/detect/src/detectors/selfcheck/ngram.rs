//! How surprising a sentence is to a model of word counts in the answer and its samples.

use std::collections::HashMap;

use ragtrial_core::text;

/// The surprisal, in nats, that is a risk of one half: a word in about 150.
const EVEN: f64 = 5.0;

pub struct Counts {
    n: usize,
    counts: HashMap<String, usize>,
    total: usize,
}

impl Counts {
    pub fn of<'a>(n: usize, texts: impl IntoIterator<Item = &'a str>) -> Self {
        let (mut counts, mut total) = (HashMap::new(), 0);
        for gram in texts.into_iter().flat_map(|text| grams(n, text)) {
            *counts.entry(gram).or_default() += 1;
            total += 1;
        }
        Self { n, counts, total }
    }

    /// Each n-gram of a sentence with its −ln p. The answer is among the counted texts, so only
    /// an n-gram of a rewritten claim can be unseen; it counts as seen once.
    pub fn surprisals(&self, sentence: &str) -> Vec<(String, f64)> {
        let surprisal = |gram: String| {
            let count = self.counts.get(&gram).copied().unwrap_or(1);
            (gram, (self.total.max(1) as f64 / count as f64).ln())
        };
        grams(self.n, sentence).into_iter().map(surprisal).collect()
    }
}

pub fn risk(surprisal: f64) -> f64 {
    surprisal / (surprisal + EVEN)
}

/// One for each token. The first of a sentence are shorter, which is as good as padding.
fn grams(n: usize, text: &str) -> Vec<String> {
    let mut grams = Vec::new();
    for span in text::sentences(text) {
        let tokens = tokens(&text[span]);
        grams.extend((1..=tokens.len()).map(|end| tokens[end.saturating_sub(n)..end].join(" ")));
    }
    grams
}

/// Lower-case words, and singly each mark and each Chinese character.
pub fn tokens(text: &str) -> Vec<String> {
    let (mut tokens, mut in_word) = (Vec::<String>::new(), false);
    for c in text.chars() {
        let is_letter = c.is_alphanumeric() && !text::has_chinese(c.encode_utf8(&mut [0; 4]));
        match tokens.last_mut() {
            Some(word) if in_word && is_letter => word.extend(c.to_lowercase()),
            _ if c.is_whitespace() => {}
            _ => tokens.push(c.to_lowercase().collect()),
        }
        in_word = is_letter;
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn surprisal_is_of_the_counts_over_the_answer_and_its_samples() {
        let counts = Counts::of(1, ["Ada sang.", "ada ran.", "Ada ran."]);
        let expected = [("ada", 3.0_f64), ("sang", 9.0), (".", 3.0)];
        let expected = expected.map(|(word, odds)| (word.to_owned(), odds.ln()));
        assert_eq!(counts.surprisals("Ada sang."), expected);
    }

    #[test]
    fn chinese_is_counted_by_character_and_no_gram_crosses_a_sentence() {
        let expected = ["生", "生 于", "于 1921", "1921 。", "好"];
        assert_eq!(grams(2, "生于1921。好"), expected);
    }
}
