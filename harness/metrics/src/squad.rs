//! How SQuAD, HotpotQA and TriviaQA compare an answer with a gold one.

/// Lower case, without ASCII punctuation or articles, with single spaces.
pub fn normalise(text: &str) -> String {
    let mut lower = text.to_lowercase();
    lower.retain(|c| !c.is_ascii_punctuation());
    let mut spaced = String::with_capacity(lower.len());
    // An article also ends at a curly quote or a dash, which are kept.
    for piece in lower.split_inclusive(|c: char| !c.is_alphanumeric()) {
        let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric());
        spaced.push_str(if matches!(word, "a" | "an" | "the") {
            " "
        } else {
            word
        });
        spaced.push_str(&piece[word.len()..]);
    }
    spaced.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// TriviaQA puts a space where SQuAD deletes punctuation, also for curly apostrophes.
pub fn triviaqa_normalise(text: &str) -> String {
    let is_mark = |c: char| c.is_ascii_punctuation() || matches!(c, '‘' | '’' | '´');
    normalise(&text.replace(is_mark, " "))
}

/// SQuAD 2.0's F1 of normalised texts, over bags of words. Two empty texts agree.
pub fn f1(answer: &str, gold: &str) -> f64 {
    if answer.is_empty() || gold.is_empty() {
        return f64::from(u8::from(answer == gold));
    }
    let (answer, gold) = (sorted_words(answer), sorted_words(gold));
    let (mut shared, mut unmatched) = (0, gold.iter().peekable());
    for word in &answer {
        while unmatched.next_if(|gold| *gold < word).is_some() {}
        shared += usize::from(unmatched.next_if_eq(&word).is_some());
    }
    2.0 * shared as f64 / (answer.len() + gold.len()) as f64
}

/// HotpotQA's F1 gives a yes or a no no partial credit, and an empty text none at all.
pub fn hotpotqa_f1(answer: &str, gold: &str) -> f64 {
    let is_closed = |text| matches!(text, "yes" | "no" | "noanswer");
    let differs = answer != gold && (is_closed(answer) || is_closed(gold));
    if differs || answer.is_empty() {
        0.0
    } else {
        f1(answer, gold)
    }
}

fn sorted_words(text: &str) -> Vec<&str> {
    let mut words: Vec<&str> = text.split(' ').collect();
    words.sort_unstable();
    words
}
