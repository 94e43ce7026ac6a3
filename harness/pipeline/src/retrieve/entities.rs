//! The entities of a corpus, found by spelling and repetition, without a model.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use ragtrial_core::Passage;
use ragtrial_core::text::{self, Lexicon};

use super::occurrences::Occurrences;

/// The count of an entity in the passage whose title it is. In any other, it is 1.
pub const AS_TITLE: u32 = 2;
const MOST_CHARACTERS: usize = 8;

/// By the entity's key in a [`Lexicon`].
pub fn find(passages: &[Arc<Passage>]) -> Occurrences {
    let texts: Vec<_> = passages.iter().map(|p| p.titled_text()).collect();
    let mut names: BTreeSet<&str> = passages.iter().filter_map(|p| subject(p)).collect();
    for passage in passages {
        names.extend(text::names(&passage.text));
        names.extend(quoted(&passage.text));
    }
    names.extend(recurring(&texts));
    names.retain(|name| !text::content_terms(name).is_empty());
    let keys: BTreeSet<_> = names.into_iter().map(Lexicon::key).collect();
    let (keys, mut lexicon) = (Vec::from_iter(keys), Lexicon::default());
    for (number, key) in keys.iter().enumerate() {
        lexicon.insert_key(key, number);
    }

    let mut all = Occurrences::default();
    for (index, (passage, text)) in (0..).zip(passages.iter().zip(&texts)) {
        let own = subject(passage).and_then(|name| keys.binary_search(&Lexicon::key(name)).ok());
        let mut held = mentioned(&lexicon, text, true);
        held.extend(own);
        for number in held {
            let count = if own == Some(number) { AS_TITLE } else { 1 };
            let list = all.0.entry(keys[number].clone()).or_default();
            list.push((index, count));
        }
    }
    all
}

/// Where case tells, one word in lower case is no name: "bath" is not "Bath".
pub fn mentioned(lexicon: &Lexicon, text: &str, case_tells: bool) -> BTreeSet<usize> {
    let mut found = lexicon.find(text);
    found.retain(|(_, span)| !case_tells || !text[span.clone()].chars().all(char::is_lowercase));
    found.into_iter().map(|(number, _)| number).collect()
}

/// The title, without a qualifier such as "(film)".
fn subject(passage: &Passage) -> Option<&str> {
    let title = passage.title.as_deref()?.split(['(', '（']).next()?;
    Some(title.trim().trim_matches(['《', '》']))
}

/// Chinese has no capitals, and puts many a name in quotation marks.
fn quoted(text: &str) -> impl Iterator<Item = &str> {
    let inner = text.split(['“', '「']).skip(1);
    let inner = inner.filter_map(|rest| Some(rest.split_once(['”', '」'])?.0));
    inner.filter(|name| {
        (2..=MOST_CHARACTERS).contains(&name.chars().count()) && name.chars().all(is_han)
    })
}

fn is_han(c: char) -> bool {
    !c.is_ascii() && text::has_chinese(c.encode_utf8(&mut [0; 4]))
}

/// Strings of Chinese characters that recur with different neighbours on both sides, as a whole
/// name does and a piece of one does not.
fn recurring(texts: &[String]) -> Vec<&str> {
    let chinese = texts.iter().filter(|text| text::has_chinese(text));
    let mut places: Vec<(Option<char>, &str)> = Vec::new();
    for run in chinese.flat_map(|text| text.split(|c| !is_han(c))) {
        let starts = run.char_indices().map(|(at, _)| run.split_at(at));
        places.extend(starts.map(|(before, rest)| (before.chars().next_back(), rest)));
    }
    let mut phrases = Vec::new();
    for length in 2..=MOST_CHARACTERS {
        let mut seen: HashMap<&str, Neighbours> = HashMap::new();
        for &(before, rest) in &places {
            if let Some(phrase) = start_of(rest, length) {
                let beside = [before, rest[phrase.len()..].chars().next()];
                seen.entry(phrase).or_default().add(beside);
            }
        }
        let free = seen.iter().filter(|(_, seen)| seen.vary == [true; 2]);
        phrases.extend(free.filter_map(|(&phrase, _)| content_of(phrase)));
        // A longer string can recur only where its start does.
        places.retain(|(_, rest)| start_of(rest, length).is_some_and(|start| seen[start].recurs));
    }
    phrases
}

fn start_of(text: &str, characters: usize) -> Option<&str> {
    let (at, last) = text.char_indices().nth(characters - 1)?;
    Some(&text[..at + last.len_utf8()])
}

/// What stood before and after a string. Punctuation is `None`, and differs even from itself.
#[derive(Default)]
struct Neighbours {
    first: Option<[Option<char>; 2]>,
    vary: [bool; 2],
    recurs: bool,
}

impl Neighbours {
    fn add(&mut self, beside: [Option<char>; 2]) {
        let Some(first) = self.first else {
            self.first = Some(beside);
            return;
        };
        self.recurs = true;
        for (vary, (first, now)) in self.vary.iter_mut().zip(first.into_iter().zip(beside)) {
            *vary |= now.is_none() || now != first;
        }
    }
}

/// Without a function word or a number at either end.
fn content_of(phrase: &str) -> Option<&str> {
    let terms = text::content_terms(phrase);
    let (first, last) = (terms.first()?.as_str(), terms.last()?.as_str());
    let content = phrase.get(phrase.find(first)?..phrase.rfind(last)? + last.len())?;
    (content.chars().count() > 1).then_some(content)
}

#[cfg(test)]
mod tests {
    use super::super::passages;
    use super::*;

    fn entities(texts: &[&str]) -> String {
        let all = find(&passages(texts)).into_sorted().into_iter();
        let all: Vec<_> = all.map(|(key, list)| format!("{key} {list:?}")).collect();
        all.join("; ")
    }

    #[test]
    fn a_title_or_a_name_is_found_at_a_sentences_start_but_not_as_an_ordinary_word() {
        let texts = [
            "Bath (city)|It is on the Avon.",
            "Avon floods. Take a bath.",
            "Many visit Bath.",
        ];
        assert_eq!(
            entities(&texts),
            "avon [(0, 1), (1, 1)]; bath [(0, 2), (2, 1)]"
        );
    }

    #[test]
    fn a_chinese_name_is_found_whole_where_it_recurs_or_is_quoted() {
        let texts = ["林晓创办青禾科技的经过", "据说青禾科技的产品叫“云帆”。"];
        assert_eq!(
            entities(&texts),
            "云 帆 [(1, 1)]; 青 禾 科 技 [(0, 1), (1, 1)]"
        );
    }
}
