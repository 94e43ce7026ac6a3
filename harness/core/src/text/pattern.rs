//! The files in `patterns/`, as regular expressions.

use regex::Regex;

const WORDS: &str = include_str!("patterns/words.regex");

pub(super) fn compiled(pattern: &str) -> Regex {
    let mut pattern = uncommented(pattern);
    for class in uncommented(WORDS).split("\n\n<") {
        let (name, words) = (class.trim_start_matches(['\n', '<']).split_once(">\n"))
            .expect("a class starts with its name");
        pattern = pattern.replace(&format!("<{name}>"), &format!("(?:{words})"));
    }
    // ASCII classes keep the automaton small, and usable on Chinese text.
    let pattern = pattern.replace(r"\b", r"(?-u:\b)").replace(r"\w", "[a-z]");
    Regex::new(&format!("(?x){}", pattern.replace(r"\d", "[0-9]"))).expect("the pattern is valid")
}

/// A placeholder in a comment would spill its later lines into the pattern.
fn uncommented(pattern: &str) -> String {
    let lines = pattern
        .lines()
        .filter(|line| !line.trim_start().starts_with('#'));
    lines.collect::<Vec<_>>().join("\n")
}
