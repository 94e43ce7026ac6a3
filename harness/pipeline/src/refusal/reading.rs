//! What the passages' words show: whether they cover the question, and whether they disagree.

use std::collections::BTreeSet;

use ragtrial_core::Hit;
use ragtrial_core::text::{self, Amount};

/// A sentence with this share of the question's terms is about it.
const ON_THE_QUESTION: f64 = 0.5;
/// Two sentences say the same thing when this share of all their words is in both.
const ALIKE: f64 = 0.6;

#[rustfmt::skip]
const ASKS_FOR_A_FIGURE: &[&str] = &[
    "how many", "how much", "how old", "what year", "which year", "what date", "what percent",
    "多少", "哪一年", "哪年", "何时", "什么时候", "几年", "几月", "几点", "几个", "几岁",
];

pub struct Reading {
    asked: Content,
    wants_figure: bool,
    passages: usize,
    sentences: Vec<Sentence>,
}

struct Content {
    terms: BTreeSet<String>,
    amounts: Vec<Amount>,
}

struct Sentence {
    passage: usize,
    /// With the terms of its passage's title.
    content: Content,
    /// Of the question's terms and figures.
    share: f64,
    is_negated: bool,
}

impl Content {
    fn of(text: &str) -> Self {
        Self {
            terms: text::content_terms(text).into_iter().collect(),
            amounts: text::quantities(text).iter().map(|q| q.value).collect(),
        }
    }

    fn states(&self, amount: &Amount) -> bool {
        self.amounts.iter().any(|own| amount.is_stated_by(own))
    }

    /// The share of its terms and figures that any of `others` has. `None` if it has none.
    fn share_in(&self, others: &[&Self]) -> Option<f64> {
        let terms = self.terms.iter();
        let terms = terms.filter(|term| others.iter().any(|other| other.terms.contains(*term)));
        let amounts = self.amounts.iter();
        let amounts = amounts.filter(|amount| others.iter().any(|other| other.states(amount)));
        let all = self.terms.len() + self.amounts.len();
        (all > 0).then(|| (terms.count() + amounts.count()) as f64 / all as f64)
    }
}

impl Reading {
    pub fn of(question: &str, hits: &[Hit]) -> Self {
        let (subject, wants_figure) = without_asking_words(question);
        let (asked, mut sentences) = (Content::of(&subject), Vec::new());
        for (passage, hit) in hits.iter().enumerate() {
            let title = text::content_terms(hit.passage.title.as_deref().unwrap_or_default());
            for span in text::sentences(&hit.passage.text) {
                let words = &hit.passage.text[span];
                let mut content = Content::of(words);
                content.terms.extend(title.iter().cloned());
                let share = asked.share_in(&[&content]).unwrap_or(0.0);
                sentences.push(Sentence {
                    passage,
                    content,
                    share,
                    is_negated: share >= ON_THE_QUESTION && text::is_negated(words),
                });
            }
        }
        Self {
            asked,
            wants_figure,
            passages: hits.len(),
            sentences,
        }
    }

    /// The mean of the question's share in all the passages and in the best sentence. Where it asks
    /// for a number or a date, only a sentence that gives one can be the best.
    pub fn coverage(&self) -> Option<f64> {
        let all = Vec::from_iter(self.sentences.iter().map(|sentence| &sentence.content));
        let fitting = self.sentences.iter();
        let fitting = fitting.filter(|s| !self.wants_figure || self.figures(s).next().is_some());
        let best = fitting.map(|sentence| sentence.share).fold(0.0, f64::max);
        Some(self.asked.share_in(&all)?.midpoint(best))
    }

    /// `None` with fewer than two passages, or a question without terms.
    pub fn has_conflict(&self) -> Option<bool> {
        self.asked.share_in(&[]).filter(|_| self.passages > 1)?;
        let about = Vec::from_iter(self.sentences.iter().filter(|s| s.share >= ON_THE_QUESTION));
        let mut pairs = (0..about.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        Some(pairs.any(|(a, b)| self.contradict(about[a], about[b])))
    }

    fn contradict(&self, one: &Sentence, other: &Sentence) -> bool {
        let (ours, theirs) = (&one.content.terms, &other.content.terms);
        let (both, either) = (ours.intersection(theirs), ours.union(theirs));
        let is_alike = both.count() as f64 >= ALIKE * either.count() as f64;
        let differs = |a: &Sentence, b: &Sentence| self.figures(a).any(|f| !b.content.states(f));
        one.passage != other.passage
            && is_alike
            && (one.is_negated != other.is_negated || differs(one, other) && differs(other, one))
    }

    /// The sentence's figures that the question does not give.
    fn figures<'a>(&'a self, sentence: &'a Sentence) -> impl Iterator<Item = &'a Amount> {
        let amounts = sentence.content.amounts.iter();
        amounts.filter(|amount| !self.asked.states(amount))
    }
}

/// The question without the words that ask for a figure, which no passage need repeat, and whether
/// it asks for one.
fn without_asking_words(question: &str) -> (String, bool) {
    let (lower, mut subject) = (question.to_ascii_lowercase(), question.to_owned());
    let mut asks = lower.trim_start().starts_with("when ");
    for words in ASKS_FOR_A_FIGURE {
        for (at, _) in lower.match_indices(words) {
            let rest = lower[at + words.len()..].bytes();
            let end = at + words.len() + rest.take_while(u8::is_ascii_alphabetic).count();
            subject.replace_range(at..end, &" ".repeat(end - at));
            asks = true;
        }
    }
    (subject, asks)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generate::hits;

    fn read(question: &str, passages: &[&str]) -> Reading {
        Reading::of(question, &hits(passages))
    }

    #[test]
    fn coverage_needs_the_terms_in_one_sentence_and_a_figure_where_one_is_asked_for() {
        let (who, when) = ("Who painted the bridge?", "When was the bridge painted?");
        for (question, passage, expected) in [
            (who, "Voss painted the bridge.", 1.0),
            (who, "The bridge is long. Voss painted a barn.", 0.75),
            (who, "Fog is rare.", 0.0),
            (when, "Voss painted the bridge.", 0.5),
            (when, "Voss painted the bridge in 1987.", 1.0),
            ("In what year did it open?", "It opened in 1987.", 1.0),
            ("大桥是什么时候开通的？", "大桥是1987年开通的。", 1.0),
        ] {
            let coverage = read(question, &[passage]).coverage();
            assert_eq!(coverage, Some(expected), "{question} {passage}");
        }
        assert_eq!(read("Who is it?", &["Voss."]).coverage(), None);
    }

    #[test]
    fn passages_conflict_when_alike_sentences_differ_in_a_figure_or_a_negation() {
        let first = "The Alder bridge opened in 1987.";
        let conflict = |all: &[&str]| read("When did the Alder bridge open?", all).has_conflict();
        for (second, expected) in [
            ("The Alder bridge opened in 1991.", true),
            ("The Alder bridge never opened.", true),
            ("The Alder bridge opened on 4 May 1987.", false),
            ("The Alder bridge carries 900 cars.", false),
        ] {
            assert_eq!(conflict(&[first, second]), Some(expected), "{second}");
        }
        assert_eq!(conflict(&[first]), None);
        let chinese = ["青溪大桥全长300米。", "青溪大桥全长450米。"];
        let reading = read("青溪大桥全长多少？", &chinese);
        assert_eq!(reading.has_conflict(), Some(true));
    }
}
