//! Quotes a model or a server in a message.

use ragtrial_core::text::steers;

const MOST_CHARACTERS: usize = 300;

/// The start of `text` on one line, without the control characters that a terminal would obey.
pub(crate) fn excerpt(text: &str) -> String {
    let mut characters = text.trim().chars().map(|c| if steers(c) { ' ' } else { c });
    let start: String = characters.by_ref().take(MOST_CHARACTERS).collect();
    match characters.next() {
        Some(_) => start + "…",
        None if start.is_empty() => "(empty)".to_owned(),
        None => start,
    }
}
