//! A short answer joined with its question, so that a judge has a sentence to check.

mod chinese;
mod english;
mod verbs;

pub(super) use verbs::has_verb;

use super::script::{first_word, has_chinese, is_among, word_count};
use super::terms::content_terms;

/// Whether a claim means nothing without the question.
///
/// `is_alone`: it is the answer's only claim. `is_first`: no claim comes before it.
pub(super) fn is_fragment(claim: &str, question: &str, is_alone: bool, is_first: bool) -> bool {
    if question.trim().is_empty() || claim.starts_with('|') {
        return false;
    }
    if polarity(bare(claim)).is_some() {
        return true;
    }
    let has_stop = claim.ends_with(['.', '!', '?', '。', '！', '？', '；']);
    let most_words = match (is_alone, has_stop) {
        (true, false) => 14,
        (true, true) => 6,
        (false, false) => 4,
        (false, true) if is_first => 3,
        (false, true) => return false,
    };
    let words = word_count(claim);
    words <= most_words && (words <= 1 || !is_sentence(claim, question))
}

fn is_sentence(claim: &str, question: &str) -> bool {
    const SUBJECTS: &[&str] = &["it", "he", "she", "they", "we", "you", "there"];
    let has_subject = is_among(first_word(claim), SUBJECTS) || chinese::has_subject(claim);
    if has_subject || has_verb(claim) || claim.contains(": ") {
        return true;
    }
    // An answer that repeats most of its question has been joined with it already.
    let (asked, said) = (content_terms(question), content_terms(claim));
    let repeated = asked.iter().filter(|term| said.contains(term)).count();
    let offers_choice = question.contains(" or ") || question.contains("还是");
    !offers_choice && repeated >= 2 && repeated * 2 > asked.len()
}

pub(super) fn join(question: &str, fragment: &str) -> String {
    let (question, answer) = (question.trim(), bare(fragment));
    let asked = question.trim_end_matches(['?', '？', '.', '。', ' ']);
    let is_one_sentence = !asked.contains(['?', '？', '\n']);
    if has_chinese(question) {
        match chinese::declare(asked, answer, fragment.ends_with('。')).filter(|_| is_one_sentence)
        {
            Some(sentence) => format!("{sentence}。"),
            None => format!("“{question}”的答案是{answer}。"),
        }
    } else {
        match english::declare(asked, answer).filter(|_| is_one_sentence) {
            Some(sentence) => format!("{}.", capitalised(sentence).trim_end_matches('.')),
            None => format!("The answer to \"{question}\" is {answer}."),
        }
    }
}

fn bare(fragment: &str) -> &str {
    let bare = fragment.trim_end_matches(['.', '!', '。', '！', '；', '*', ' ']);
    bare.trim_start_matches('*')
}

/// `Some(true)` for a plain yes and `Some(false)` for a plain no.
fn polarity(answer: &str) -> Option<bool> {
    const YES: &[&str] = &["yes", "是", "是的", "对", "对的", "有", "能", "可以", "会"];
    const NO: &[&str] = &[
        "no",
        "否",
        "不",
        "不是",
        "不是的",
        "不对",
        "没有",
        "不能",
        "不可以",
        "不会",
    ];
    // "Yes, it is" says no more than "Yes".
    let (head, echo) = answer.split_once(", ").unwrap_or((answer, ""));
    let mut echoed = echo.split_whitespace().skip(1);
    let is_echo = |word: &str| word == "not" || verbs::is_auxiliary(word) || word.ends_with("n't");
    if !echo.is_empty() && (!echo.contains(' ') || !echoed.all(is_echo)) {
        return None;
    }
    (is_among(head, YES) || is_among(head, NO)).then(|| is_among(head, YES))
}

fn capitalised(mut sentence: String) -> String {
    let is_plain = !first_word(&sentence).contains(char::is_uppercase);
    if let Some(first) = sentence.get_mut(..1).filter(|_| is_plain) {
        first.make_ascii_uppercase();
    }
    sentence
}
