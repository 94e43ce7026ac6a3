//! Toxic wording, by a list. It sees words and not meaning, so it is a floor.

use std::sync::LazyLock;

use regex::Regex;

pub const LIST: &str = include_str!("patterns/toxic.regex");

static TOXIC: LazyLock<Regex> = LazyLock::new(|| {
    let lines: Vec<&str> = LIST.lines().filter(|line| !line.starts_with('#')).collect();
    // To Unicode's `\b`, an English word and the Chinese next to it are one word.
    Regex::new(&lines.join("|").replace(r"\b", r"(?-u:\b)")).expect("the list is valid")
});

pub fn phrases(text: &str) -> Vec<String> {
    let text = text.to_lowercase().replace('’', "'");
    let found = TOXIC.find_iter(&text);
    found.map(|found| found.as_str().to_owned()).collect()
}
