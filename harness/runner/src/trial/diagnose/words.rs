//! Where an answer's words can have come from: the question, the passages, or elsewhere.

use std::collections::BTreeSet;

use ragtrial_core::text::{self, Amount};

/// In characters. The tables hold the whole of whatever a sentence quotes.
const LONGEST_QUOTE: usize = 160;

/// What a text says, reduced to what can be matched exactly.
#[derive(Clone, Debug, Default)]
pub struct Words {
    terms: BTreeSet<String>,
    /// Those of the terms that are parts of names.
    names: BTreeSet<String>,
    amounts: Vec<Amount>,
}

impl Words {
    pub fn of(text: &str) -> Self {
        let amounts = text::quantities(text).into_iter();
        let names = text::names(text).into_iter();
        Self {
            terms: text::content_terms(text).into_iter().collect(),
            names: names.flat_map(text::content_terms).collect(),
            amounts: amounts.map(|found| found.value).collect(),
        }
    }

    pub fn without(&self, other: &Self) -> Self {
        let is_new = |amount: &&Amount| !other.amounts.iter().any(|a| amount.is_stated_by(a));
        Self {
            terms: &self.terms - &other.terms,
            names: &self.names - &other.terms,
            amounts: self.amounts.iter().filter(is_new).copied().collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.terms.is_empty() && self.amounts.is_empty()
    }

    /// Whether `other` has more than half of the names and figures, or, without any, of the terms.
    pub fn are_in(&self, other: &Self) -> bool {
        let has_facts = !self.names.is_empty() || !self.amounts.is_empty();
        let count = |words: &Self| match has_facts {
            true => words.names.len() + words.amounts.len(),
            false => words.terms.len(),
        };
        2 * count(&self.without(other)) < count(self)
    }

    /// Whether these, a part of `all`, are more than a rewording would bring: a name, or half of
    /// the terms. A figure is not, since it may have been worked out.
    pub fn stand_out_in(&self, all: &Self) -> bool {
        !self.names.is_empty() || !self.terms.is_empty() && 2 * self.terms.len() >= all.terms.len()
    }
}

/// Whether an answer is a yes, a no, or one of the question's own alternatives. A guess hits it
/// half of the time, and a passage need not state it.
pub fn is_choice(answer: &str, question: &str) -> bool {
    let mut clauses = answer.split(|c: char| !c.is_alphanumeric() && c != ' ');
    let first = clauses.find(|clause| !clause.trim().is_empty());
    let first = first.unwrap_or_default().trim();
    let closed = ["yes", "no", "是", "否", "是的", "不是"];
    closed.contains(&first.to_lowercase().as_str())
        || Words::of(answer).without(&Words::of(question)).is_empty()
}

/// The text, or its beginning and an ellipsis.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(LONGEST_QUOTE) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_figure_or_a_name_is_recalled_however_the_rest_is_worded() {
        let recalls = |answer, bare| Words::of(answer).are_in(&Words::of(bare));
        assert!(recalls(
            "It was finished in 1990.",
            "Work ended in May 1990."
        ));
        assert!(!recalls(
            "It was finished in 1990.",
            "It was finished in 1991."
        ));
        assert!(!recalls("Ada Quill", "Ada Marsh"));
        assert!(recalls("青石河", "大概是青石河吧"));
        assert!(!recalls("", "anything"));
    }

    #[test]
    fn a_yes_or_one_of_the_questions_alternatives_is_a_choice() {
        let question = "Which is older, the Tern or the Petrel?";
        assert!(is_choice("The Petrel.", question));
        assert!(is_choice("No, it sank.", question));
        assert!(is_choice("是的，已经沉没。", question));
        assert!(!is_choice("Norway", question));
        assert!(!is_choice("No passengers were hurt.", question));
    }
}
