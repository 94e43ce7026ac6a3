//! What a reply in a conversation asserts.

use std::collections::HashSet;
use std::sync::LazyLock;

use ragtrial_core::{Claim, text};

use super::words;

const LONGEST_PLAIN_QUESTION: usize = 12;
/// A question of this many sentences is taken for a conversation so far.
const CONVERSATION_FROM: usize = 4;

static PLEASANTRIES: LazyLock<HashSet<String>> = LazyLock::new(|| {
    let words = "oh ah wow hmm haha okay ok yeah well sure thanks thank welcome congratulations \
        sorry glad hear hope enjoy sounds really nice cool great awesome amazing interesting fun";
    text::content_terms(words).into_iter().collect()
});

pub fn asserts_nothing(claim: &Claim) -> bool {
    let is_specific = |text| !text::names(text).is_empty() || !text::quantities(text).is_empty();
    (only_asks(&claim.text) || is_pleasantry(&claim.text)) && !is_specific(&claim.text)
}

/// "Have you seen it?" passes no fact on, as "Did you know that it won?" does.
fn only_asks(claim: &str) -> bool {
    let is_short = text::word_count(claim) <= LONGEST_PLAIN_QUESTION;
    let tells = claim.contains("know") || claim.contains("知道") || claim.contains([',', '，']);
    let is_you = |word: &String| ["you", "your", "你", "您"].contains(&word.as_str());
    let addresses = words::spelling(claim).iter().any(is_you);
    claim.ends_with(['?', '？']) && addresses && is_short && !tells
}

/// One such word alone, as in "It is cool" or "Sure", may be an answer.
fn is_pleasantry(claim: &str) -> bool {
    let terms = text::content_terms(claim);
    terms.len() > 1 && terms.iter().all(|term| PLEASANTRIES.contains(term))
}

/// The claim's statement. A short answer is joined with a conversation's last question only, since
/// the evidence cannot be expected to support all that was said.
pub fn statement(claim: &Claim, question: &str) -> String {
    let question = question.trim();
    let is_quoted = !question.is_empty() && claim.statement.contains(question);
    if !is_quoted || claim.statement == claim.text {
        return claim.statement.clone();
    }
    let sentences = text::sentences(question);
    if sentences.len() < CONVERSATION_FROM && !question.contains('\n') {
        return claim.statement.clone();
    }
    let last = sentences.last().map_or("", |last| &question[last.clone()]);
    let asked = last.rsplit([':', '：', '\n']).next().unwrap_or_default();
    let joined = text::claims(&claim.text, asked, &[]).pop();
    match joined.filter(|_| asked.ends_with(['?', '？'])) {
        Some(joined) => joined.statement,
        // A bare yes or no would say nothing.
        None if text::content_terms(&claim.text).is_empty() => claim.statement.clone(),
        None => claim.text.clone(),
    }
}
