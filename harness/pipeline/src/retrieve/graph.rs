//! Search along the entities that the question and the passages name.

use std::collections::{BTreeMap, BTreeSet};

use ragtrial_core::text::Lexicon;

use super::entities::{self, AS_TITLE};
use super::occurrences::Occurrences;
use super::{Scores, best};

/// How many of the passages that name the question's entities are followed further.
const FOLLOWED: usize = 10;
/// The share of its score that a passage can pass on.
const PASSED_ON: f64 = 0.5;
/// An entity in more passages than this says nothing about what belongs together.
const MOST_LINKED: usize = 50;

/// Entities and passages, with an edge where a passage names an entity.
pub struct Graph {
    lexicon: Lexicon,
    /// By entity.
    holders: Vec<Vec<(u32, u32)>>,
    /// By passage, its entities that link it to others.
    links: Vec<Vec<usize>>,
}

impl Graph {
    pub fn new(entities: Occurrences, passages: usize) -> Self {
        let (mut lexicon, mut holders) = (Lexicon::default(), Vec::new());
        let mut links = vec![Vec::new(); passages];
        for (entity, (key, list)) in entities.into_sorted().into_iter().enumerate() {
            lexicon.insert_key(&key, entity);
            if (2..=MOST_LINKED).contains(&list.len()) {
                (list.iter()).for_each(|&(passage, _)| links[passage as usize].push(entity));
            }
            holders.push(list);
        }
        Self {
            lexicon,
            holders,
            links,
        }
    }

    pub fn links(&self, passage: usize) -> &[usize] {
        &self.links[passage]
    }

    pub fn holders(&self, entity: usize) -> impl ExactSizeIterator<Item = usize> {
        self.holders[entity].iter().map(|&(at, _)| at as usize)
    }

    /// In a text that has no capital after its first letter, case tells nothing.
    pub fn mentioned(&self, text: &str) -> BTreeSet<usize> {
        let case_tells = text.chars().skip(1).any(char::is_uppercase);
        entities::mentioned(&self.lexicon, text, case_tells)
    }

    /// The passages that name an entity of the query, and those one other entity away. A passage
    /// that is not admitted is neither found nor passed through.
    pub fn scores(&self, query: &str, admits: impl Fn(usize) -> bool) -> Scores {
        let (asked, total) = (self.mentioned(query), self.links.len() as f64);
        let admitted = |entity: usize| {
            let all = self.holders[entity].iter();
            let all = all.map(|&(at, count)| (at as usize, count));
            all.filter(|(at, _)| admits(*at))
        };
        let mut scores = BTreeMap::<usize, f64>::new();
        for &entity in &asked {
            let rarity = (1.0 + total / self.holders[entity].len() as f64).ln();
            for (passage, count) in admitted(entity) {
                *scores.entry(passage).or_default() += rarity * f64::from(count);
            }
        }
        let mut passed = BTreeMap::<usize, f64>::new();
        for (from, score) in best(scores.clone().into_iter().collect(), FOLLOWED) {
            for &entity in self.links[from].iter().filter(|e| !asked.contains(e)) {
                for (to, count) in admitted(entity).filter(|(to, _)| *to != from) {
                    let among = match count {
                        AS_TITLE => 1,
                        _ => self.holders[entity].len(),
                    };
                    let most = passed.entry(to).or_default();
                    *most = most.max(PASSED_ON * score / among as f64);
                }
            }
        }
        for (passage, score) in passed {
            *scores.entry(passage).or_default() += score;
        }
        scores.into_iter().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::super::{assert_scores, passages};
    use super::*;

    fn graph(texts: &[&str]) -> Graph {
        Graph::new(entities::find(&passages(texts)), texts.len())
    }

    const FILM: [&str; 4] = [
        "Red Harbour (film)|It was made by Ana Voss in Lisbon.",
        "Ana Voss|She was born on a farm.",
        "It rains in Lisbon.",
        "Who directs a film is born to it.",
    ];

    #[test]
    fn a_passage_passes_half_its_score_to_a_title_and_less_to_a_mention() {
        // One of 4 passages has the entity, as its title: 2 ln(1 + 4). Two name Lisbon.
        let direct = 2.0 * 5f64.ln();
        let expected = [(0, direct), (1, direct / 2.0), (2, direct / 4.0)];
        for question in ["Where was Red Harbour's director born?", "red harbour"] {
            assert_scores(&graph(&FILM).scores(question, |_| true), &expected);
        }
        assert!(graph(&FILM).scores("Who was born?", |_| true).is_empty());
    }

    #[test]
    fn no_path_leads_through_a_passage_that_is_filtered_out() {
        assert!(graph(&FILM).scores("Red Harbour", |at| at != 0).is_empty());
    }

    #[test]
    fn a_chinese_question_reaches_a_passage_with_none_of_its_words() {
        let graph = graph(&["青禾科技|由林晓创办。", "食堂周末休息。", "林晓，杭州人。"]);
        let direct = 2.0 * 4f64.ln();
        let scores = graph.scores("青禾科技的老板来自哪里？", |_| true);
        assert_scores(&scores, &[(0, direct), (2, direct / 4.0)]);
    }
}
