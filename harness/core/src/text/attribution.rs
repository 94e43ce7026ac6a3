//! A claim without the words that point to its source.

use std::sync::LazyLock;

use regex::Regex;

use super::pattern::compiled;

static ATTRIBUTION: LazyLock<Regex> =
    LazyLock::new(|| compiled(include_str!("patterns/attributions.regex")));

/// Leaves out "according to passage 2" and the like, which no passage says of itself.
/// A claim that has no other words is kept whole.
pub fn without_attribution(claim: &str) -> String {
    let bare = ATTRIBUTION.replace_all(claim, "").replace("**", "");
    let words: Vec<&str> = bare.split_whitespace().collect();
    let bare = words.join(" ").replace(" ,", ",");
    let bare = bare
        .strip_suffix(" .")
        .map_or(bare.clone(), |rest| format!("{rest}."));
    let bare = bare.trim_matches([' ', ',', ':']).replace(",.", ".");
    match bare.contains(char::is_alphanumeric) {
        true => bare,
        false => claim.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_pointer_to_a_passage_is_left_out() {
        for (claim, bare) in [
            ("According to passage 2, it is red.", "it is red."),
            ("It is red (Passages 1 and 3).", "It is red."),
            ("The article says that it is red.", "it is red."),
            ("根据提供的资料，桥是红色的。", "桥是红色的。"),
            (
                "According to NASA, it is red.",
                "According to NASA, it is red.",
            ),
            ("Passage 2", "Passage 2"),
        ] {
            assert_eq!(without_attribution(claim), bare);
        }
    }
}
