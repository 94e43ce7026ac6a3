//! Whether an answer declines to answer.

use super::assertions;
use super::citations::citation_marks;
use super::roles::may_decline;

pub const REFUSAL_EN: &str = "I cannot answer this from the given passages.";
pub const REFUSAL_ZH: &str = "根据所给资料，我无法回答这个问题。";

/// The refusal in the question's language.
pub fn refusal_for(question: &str) -> &'static str {
    match super::has_chinese(question) {
        true => REFUSAL_ZH,
        false => REFUSAL_EN,
    }
}

/// Whether the answer is empty, or declines and asserts nothing.
pub fn is_refusal(answer: &str) -> bool {
    if answer.trim().is_empty() {
        return true;
    }
    if !may_decline(answer) {
        return false;
    }
    let reading = assertions::read(answer, &citation_marks(answer, &[]));
    reading.declines && reading.assertions.is_empty() && !reading.has_code
}
