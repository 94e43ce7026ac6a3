//! A sentence's type and stance by its words, and the sentences that hold nothing to check.

use std::sync::LazyLock;

use regex::Regex;

use super::pattern::compiled;
use crate::{ClaimType, Stance};

/// Bytes. The patterns of opinions and filler match nothing longer.
const LONGEST_REMARK: usize = 140;

macro_rules! pattern {
    ($file:literal) => {
        compiled(include_str!(concat!("patterns/", $file, ".regex")))
    };
}

/// The first that matches decides.
static TYPES: LazyLock<[(Regex, ClaimType); 4]> = LazyLock::new(|| {
    [
        (pattern!("statistics"), ClaimType::Statistic),
        (pattern!("history"), ClaimType::Historical),
        (pattern!("settings"), ClaimType::TimeAndPlace),
        (pattern!("definitions"), ClaimType::Definition),
    ]
});
static STANCES: LazyLock<[(Regex, Stance); 2]> = LazyLock::new(|| {
    [
        (pattern!("advice"), Stance::Advice),
        (pattern!("inferences"), Stance::Inference),
    ]
});
static OPINION: LazyLock<Regex> = LazyLock::new(|| pattern!("opinions"));
static FILLER: LazyLock<Regex> = LazyLock::new(|| pattern!("filler"));

fn plain(sentence: &str) -> String {
    let words = sentence.trim_matches(|c: char| !c.is_alphanumeric() && !"$€£¥%％".contains(c));
    words.replace('’', "'").to_ascii_lowercase()
}

pub(super) fn classify(sentence: &str) -> (ClaimType, Stance) {
    fn first<T: Copy + Default>(patterns: &[(Regex, T)], text: &str) -> T {
        let found = patterns.iter().find(|(pattern, _)| pattern.is_match(text));
        found.map_or_else(T::default, |(_, class)| *class)
    }
    let plain = plain(sentence);
    (first(&*TYPES, &plain), first(&*STANCES, &plain))
}

/// Whether a sentence is only taste or filler. Alone, "Good luck" may be what was asked for, and a
/// quotation is somebody else's words.
pub(super) fn is_remark(sentence: &str, is_alone: bool) -> bool {
    if sentence.len() > LONGEST_REMARK || sentence.contains(['"', '“', '「', '《']) {
        return false;
    }
    let plain = plain(sentence);
    OPINION.is_match(&plain) || !is_alone && FILLER.is_match(&plain)
}
