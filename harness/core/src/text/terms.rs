//! Text as terms, for search and for overlap.

use std::borrow::Cow;

use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::quantities::quantities;
use super::script::{first_word, is_among, is_unspaced, is_word_char};
use super::stop_words::{chinese_function_len, is_function_word, is_search_stop_word};

/// Search terms: stems without a few stop words, and Chinese characters singly and in pairs.
pub fn terms(text: &str) -> Vec<String> {
    let mut terms = Vec::new();
    for_each_token(&fold(text), |token| match token {
        Token::Word(word) if !is_search_stop_word(word) => terms.push(stem(word)),
        Token::Word(_) => {}
        Token::Characters(run) => {
            terms.extend(run.chars().map(String::from));
            terms.extend(pairs(run));
        }
    });
    terms
}

/// The terms that evidence must share with a claim. Function words are left out, and so are
/// quantities, which are compared by value.
pub fn content_terms(text: &str) -> Vec<String> {
    let mut terms = Vec::new();
    let mut start = 0;
    let gaps = quantities(text).into_iter().map(|quantity| quantity.span);
    for gap in gaps.chain(std::iter::once(text.len()..text.len())) {
        for_each_token(&fold(&text[start..gap.start]), |token| match token {
            Token::Word(word) if !is_function_word(word) => terms.push(stem(word)),
            Token::Word(_) => {}
            Token::Characters(run) => push_content_pairs(run, &mut terms),
        });
        start = gap.end;
    }
    terms
}

enum Token<'a> {
    Word(&'a str),
    Characters(&'a str),
}

fn fold(text: &str) -> Cow<'_, str> {
    if !text.is_ascii() {
        text.nfkc().flat_map(char::to_lowercase).collect()
    } else if text.bytes().any(|b| b.is_ascii_uppercase()) {
        text.to_ascii_lowercase().into()
    } else {
        text.into()
    }
}

fn for_each_token(mut rest: &str, mut visit: impl FnMut(Token)) {
    let continues_word = |c: char| is_word_char(c) || (!c.is_ascii() && is_combining_mark(c));
    while let Some(start) = rest.find(char::is_alphanumeric) {
        rest = &rest[start..];
        if rest.starts_with(is_unspaced) {
            let after = rest.trim_start_matches(is_unspaced);
            visit(Token::Characters(&rest[..rest.len() - after.len()]));
            rest = after;
            continue;
        }
        let after = rest.trim_start_matches(continues_word);
        let word = &rest[..rest.len() - after.len()];
        let tail = after.strip_prefix(['\'', '’']).unwrap_or("");
        let clitic = first_word(tail);
        let is_clitic = is_among(clitic, &["s", "t", "d", "m", "re", "ve", "ll"]);
        rest = if is_clitic {
            &tail[clitic.len()..]
        } else {
            after
        };
        // What stands before "'t" is half an auxiliary: "doesn", "won".
        if clitic != "t" {
            visit(Token::Word(word));
        }
    }
}

fn stem(word: &str) -> String {
    // The stemmer's time grows faster than the word, and nothing this long is English.
    if word.len() > 40 {
        return word.to_owned();
    }
    Stemmer::create(Algorithm::English).stem(word).into_owned()
}

fn pairs(run: &str) -> impl Iterator<Item = String> {
    let seconds = run.char_indices().skip(1);
    let spans = run.char_indices().zip(seconds);
    spans.map(|((start, _), (second, c))| run[start..second + c.len_utf8()].to_owned())
}

fn push_content_pairs(run: &str, terms: &mut Vec<String>) {
    let mut push = |piece: &str| match piece.chars().count() {
        1 => terms.push(piece.to_owned()),
        _ => terms.extend(pairs(piece)),
    };
    let mut start = 0;
    for (at, _) in run.char_indices() {
        let len = chinese_function_len(&run[at..]);
        if at >= start && len > 0 {
            push(&run[start..at]);
            start = at + len;
        }
    }
    push(&run[start..]);
}
