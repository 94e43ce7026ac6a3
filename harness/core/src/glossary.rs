//! A user's domain terms.

use crate::text::Lexicon;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Term {
    pub name: String,
    /// Abbreviations, synonyms and translations.
    pub aliases: Vec<String>,
}

impl Term {
    /// Its name, then its aliases.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.name)
            .chain(&self.aliases)
            .map(String::as_str)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Glossary {
    terms: Vec<Term>,
    /// Every name, after the index of its term.
    names: Vec<(usize, String)>,
    lexicon: Lexicon,
}

impl Glossary {
    pub fn new(terms: Vec<Term>) -> Self {
        let (mut names, mut lexicon) = (Vec::new(), Lexicon::default());
        for (index, term) in terms.iter().enumerate() {
            for name in term.names() {
                lexicon.insert(name, names.len());
                names.push((index, name.to_owned()));
            }
        }
        Self {
            terms,
            names,
            lexicon,
        }
    }

    pub fn terms(&self) -> &[Term] {
        &self.terms
    }

    /// The terms that the text uses by any of their names, each once, in the order of the text.
    /// A short name in capitals must be written so, since "IT" is not "it". Of names that
    /// overlap, the first is taken, and then the longest.
    pub fn mentioned(&self, text: &str) -> Vec<&Term> {
        let mut found = self.lexicon.find(text);
        found.retain(|(number, span)| {
            let (name, written) = (&self.names[*number].1, &text[span.clone()]);
            let is_short = name.len() <= 4 && name.bytes().all(|b| b.is_ascii_uppercase());
            !is_short || !written.chars().take(name.len()).any(char::is_lowercase)
        });
        found.sort_by_key(|(_, span)| (span.start, std::cmp::Reverse(span.end)));
        let (mut indices, mut last) = (Vec::new(), 0..0);
        for (number, span) in found {
            if span == last || span.start >= last.end {
                last = span;
                if !indices.contains(&self.names[number].0) {
                    indices.push(self.names[number].0);
                }
            }
        }
        indices.into_iter().map(|at| &self.terms[at]).collect()
    }

    /// Changes with any name, and not with how the file was saved.
    pub fn sha256(&self) -> String {
        let mut hasher = crate::hash::Hasher::default();
        for (term, name) in &self.names {
            hasher.field((*term as u64).to_le_bytes());
            hasher.field(name);
        }
        hasher.hex()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mentioned(text: &str) -> Vec<String> {
        let term = |names: &[&str]| Term {
            name: names[0].to_owned(),
            aliases: names[1..].iter().map(|&name| name.to_owned()).collect(),
        };
        let glossary = Glossary::new(vec![
            term(&["service level agreement", "SLA"]),
            term(&["service"]),
            term(&["information technology", "IT"]),
            term(&["带薪年假", "年假"]),
            term(&["C++"]),
        ]);
        let found = glossary.mentioned(text).into_iter();
        found.map(|term| term.name.clone()).collect()
    }

    #[test]
    fn the_longest_name_is_found_whatever_its_case_hyphens_or_number() {
        let sla = ["service level agreement"];
        assert_eq!(mentioned("Our Service-Level Agreements, or SLAs."), sla);
        assert_eq!(mentioned("请问ＳＬＡ是什么"), sla);
        assert_eq!(mentioned("The service. Level agreement"), ["service"]);
    }

    #[test]
    fn a_part_of_a_word_or_a_word_that_spells_an_acronym_is_no_mention() {
        assert!(mentioned("It is a slate, as it was in C. 今年，假期").is_empty());
        assert_eq!(
            mentioned("IT人员的年假, in C++"),
            ["information technology", "带薪年假", "C++"]
        );
    }
}
