//! How CMRC 2018 compares a Chinese answer with a gold one.

const DELETED: &str = "-:_*^/\\~`+=，。：？！“”；’《》·、「」（）－～『』";

pub fn normalise(text: &str) -> String {
    let mut text = text.trim().to_lowercase();
    text.retain(|c| !DELETED.contains(c));
    text
}

/// F1 of normalised texts, whose overlap is their longest common run of tokens.
pub fn f1(answer: &str, gold: &str) -> f64 {
    let (answer, gold) = (tokens(answer), tokens(gold));
    let (mut runs, mut longest) = (vec![0_usize; gold.len() + 1], 0);
    for token in &answer {
        for (i, gold) in gold.iter().enumerate().rev() {
            runs[i + 1] = if token == gold { runs[i] + 1 } else { 0 };
            longest = longest.max(runs[i + 1]);
        }
    }
    match longest {
        0 => 0.0,
        _ => 2.0 * longest as f64 / (answer.len() + gold.len()) as f64,
    }
}

/// Each Chinese character, and the words between them, close to NLTK's `word_tokenize`.
pub fn tokens(text: &str) -> Vec<&str> {
    let is_chinese = |c| ('\u{4E00}'..='\u{9FA5}').contains(&c);
    let (mut tokens, mut start) = (Vec::new(), 0);
    for (at, c) in text.char_indices() {
        let end = at + c.len_utf8();
        let after = &text[end..];
        let stands_alone = match c {
            ',' => !after.starts_with(|c: char| c.is_ascii_digit()),
            // Only a full stop that ends its run is split off.
            '.' => after.trim_start().chars().next().is_none_or(is_chinese),
            _ => is_chinese(c) || ";@#$%&?!()[]{}<>\"‘«»".contains(c),
        };
        if stands_alone || c.is_whitespace() {
            push_word(&text[start..at], &mut tokens);
            tokens.extend(stands_alone.then(|| &text[at..end]));
            start = end;
        }
    }
    push_word(&text[start..], &mut tokens);
    tokens
}

fn push_word<'a>(word: &'a str, tokens: &mut Vec<&'a str>) {
    let clitics = ["n't", "'s", "'m", "'d", "'ll", "'re", "'ve", "'"];
    let stem = clitics
        .iter()
        .find_map(|clitic| word.strip_suffix(clitic))
        .unwrap_or(word);
    tokens.extend(
        [stem, &word[stem.len()..]]
            .into_iter()
            .filter(|part| !part.is_empty()),
    );
}
