//! Fields of a record that say yes, no or nothing, such as `has lift: no`.
//!
//! A claim that gets one wrong has no novel word, and a small model often overlooks it.

use ragtrial_core::text;

use super::words;

/// What a record's `null` is written as.
pub const UNKNOWN: &str = "unknown";
const LONGEST_KEY_WORDS: usize = 8;
/// A negation does not reach past these.
const TURNS: [&str; 8] = [
    ";",
    " but ",
    " while ",
    " although ",
    " though ",
    " however",
    "；",
    "但",
];

/// With these a claim says that the record does not know.
const IGNORANCE: [&str; 8] = [
    "information",
    "specif",
    "mention",
    "unknown",
    "unclear",
    "listed",
    "未知",
    "未提",
];

pub struct Field {
    /// The terms by which a claim may name it: its key's last word, alone or in a compound.
    pub names: Vec<String>,
    /// `None` where the record does not know.
    pub value: Option<bool>,
}

impl Field {
    pub fn read(sentence: &str) -> Option<Self> {
        let (key, value) = sentence
            .trim_end_matches(['.', '。'])
            .rsplit_once([':', '：'])?;
        let value = match value.trim().to_lowercase().as_str() {
            "yes" | "true" | "是" | "有" => Some(true),
            "no" | "false" | "否" | "无" => Some(false),
            UNKNOWN => None,
            _ => return None,
        };
        // "No smoking: yes" is for the model to read.
        if text::word_count(key) > LONGEST_KEY_WORDS || key.contains(':') || text::is_negated(key) {
            return None;
        }
        let tokens = words::spelling(key);
        let compound = tokens[tokens.len().saturating_sub(2)..].concat();
        let mut names = text::content_terms(&compound);
        names.extend(text::content_terms(tokens.last()?));
        names.retain(|name| name.chars().count() > 1);
        Some(Self { names, value })
    }

    /// Whether the claim says the opposite, or says anything of what the record does not know.
    pub fn refutes(&self, claim: &str) -> bool {
        if self.names.is_empty() {
            return false;
        }
        let claim = claim.to_lowercase().replace("a lot", "much");
        match self.value {
            Some(value) => self.claimed_by(&claim) == Some(!value),
            None => self.is_named_in(&claim) && !IGNORANCE.iter().any(|word| claim.contains(word)),
        }
    }

    /// Whether the claim affirms the field, where it names it and that is clear.
    fn claimed_by(&self, claim: &str) -> Option<bool> {
        let mut parts = vec![claim];
        for turn in TURNS {
            parts = parts.iter().flat_map(|part| part.split(turn)).collect();
        }
        let part = parts.into_iter().find(|part| self.is_named_in(part))?;
        let mut phrases = part.split([',', '，']).flat_map(|part| part.split(" and "));
        let phrase = phrases.find(|phrase| self.is_named_in(phrase))?;
        let lacks = |text: &str| {
            let is_lack = |word: &String| word.starts_with("lack") || word == "unavailable";
            text::is_negated(text) || words::spelling(text).iter().any(is_lack)
        };
        match (lacks(part), lacks(phrase)) {
            (false, _) => Some(true),
            (true, true) => Some(false),
            (true, false) => None,
        }
    }

    fn is_named_in(&self, text: &str) -> bool {
        let terms = text::content_terms(text);
        terms.iter().any(|term| self.names.contains(term))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_negation_counts_only_where_it_clearly_reaches_the_field() {
        let field = Field::read("has Step Lift: no.").unwrap();
        assert_eq!(field.value, Some(false));
        for (claim, claimed) in [
            ("It has a lift.", Some(true)),
            ("It has no garden but it has lifts.", Some(true)),
            ("It has a garden and no lift.", Some(false)),
            ("It lacks a steplift.", Some(false)),
            ("It has no garden, pool or lift.", None),
            ("It has a garden.", None),
        ] {
            assert_eq!(field.claimed_by(claim), claimed, "{claim}");
        }
    }
}
