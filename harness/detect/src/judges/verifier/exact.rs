//! What can be told of a claim by comparing its words with the evidence's.

use std::collections::HashSet;

use ragtrial_core::text::{self, Amount, Quantity};

use super::evidence::Evidence;
use super::words::{self, Word};
use crate::case::Content;

/// Two clauses that have this share of their words in common speak of the same thing.
const SAME_WORDING_FROM: f64 = 0.7;
/// The longest unit, such as "degrees Fahrenheit".
const UNIT_WORDS: usize = 2;
/// "One reviewer" and "first, add salt" seldom count anything.
const FIGURES_OF_SPEECH: [&str; 2] = ["one", "first"];
/// What an answer numbers for itself.
const PARTS: [&str; 5] = ["step", "steps", "method", "option", "passage"];
/// More wrong numbers or names than this say no more.
const MOST_FAULTS: usize = 2;

pub struct Comparison {
    /// Each is higher for a claim that is less likely to be supported.
    pub signals: [(&'static str, f64); 5],
    /// The share of the claim's words that stand close together in the evidence.
    pub closeness: f64,
    /// The words and numbers that the evidence lacks, as the claim writes them.
    pub missing: Vec<String>,
    /// The closest evidence gives another number, or the opposite.
    pub conflicts: bool,
}

/// `closest` are the sentences that match the claim, the best first.
pub fn compare(claim: &str, statement: &str, evidence: &Evidence, closest: &[usize]) -> Comparison {
    let mut words = words::words(claim);
    let mut seen = HashSet::new();
    words.retain(|word| seen.insert(&claim[word.span.clone()]));
    let total = words::size(&words);

    let terms_of = |name| HashSet::from_iter(text::content_terms(name));
    let names: Vec<_> = text::names(statement).into_iter().map(terms_of).collect();
    // Another form of a word will do, but not of a name.
    let is_novel = |word: &&Word| {
        let is_name = names.iter().any(|name| word.is_in(name));
        !evidence.has(claim, word) && (is_name || !evidence.has_form_of(word))
    };
    let novel: Vec<&Word> = words.iter().filter(is_novel).collect();
    let novel_names = (names.iter()).filter(|name| novel.iter().any(|word| word.is_in(name)));

    let numbers = checked_numbers(claim, evidence);
    let is_novel = |number: &&Quantity| !evidence.content.states(&number.value);
    let novel_numbers: Vec<_> = numbers.iter().filter(is_novel).collect();

    let best = &evidence.sentences[closest[0]].content;
    let shared = words::size(words.iter().filter(|word| word.is_in(&best.terms)));
    let own = Content::of(claim);
    let is_misplaced = |number: &Quantity| !is_stated_beside(&number.value, &words, evidence);
    let has_other_number = shared >= SAME_WORDING_FROM * total
        && best.amounts.iter().any(|amount| !own.states(amount))
        && numbers.iter().any(is_misplaced);

    let fields = evidence.fields.iter();
    let wrong_fields: Vec<_> = fields.filter(|field| field.refutes(statement)).collect();
    let closeness = (evidence.most_together(&words) + 0.5) / (total + 0.5);
    let faults = |count: usize| count.min(MOST_FAULTS) as f64;
    let novel_share = words::size(novel.iter().copied()) / (total + 2.0);
    let missing = novel.iter().map(|word| &word.span);
    let missing = missing.chain(novel_numbers.iter().map(|number| &number.span));
    Comparison {
        signals: [
            ("novel_share", novel_share),
            ("novel_numbers", faults(novel_numbers.len())),
            ("novel_names", faults(novel_names.count())),
            ("scatter", 1.0 - closeness),
            ("wrong_field", f64::from(!wrong_fields.is_empty())),
        ],
        closeness,
        missing: missing.map(|at| claim[at.clone()].to_owned()).collect(),
        conflicts: has_other_number
            || wrong_fields.iter().any(|field| field.value.is_some())
            || is_reversed(statement, evidence, closest),
    }
}

/// Without those that count nothing in the world, and a stated one's conversion: "5 km (3 miles)".
fn checked_numbers(claim: &str, evidence: &Evidence) -> Vec<Quantity> {
    let all = text::quantities(claim);
    let is_checked = |&(at, number): &(usize, &Quantity)| {
        let converts = at.checked_sub(1).is_some_and(|last| {
            let gap = &claim[all[last].span.end..number.span.start];
            let is_unit = (1..=UNIT_WORDS).contains(&text::word_count(gap));
            is_unit && gap.ends_with(['(', '（']) && evidence.content.states(&all[last].value)
        });
        let before = words::spelling(&claim[..number.span.start]).pop();
        let written = claim[number.span.clone()].to_lowercase();
        !converts
            && !before.is_some_and(|word| PARTS.contains(&word.as_str()))
            && !FIGURES_OF_SPEECH.contains(&written.as_str())
    };
    let checked = all.iter().enumerate().filter(is_checked);
    checked.map(|(_, number)| number.clone()).collect()
}

/// Some sentence has both the number and a word of the claim, if it has any.
fn is_stated_beside(number: &Amount, words: &[Word], evidence: &Evidence) -> bool {
    let mut contents = evidence.sentences.iter().map(|sentence| &sentence.content);
    contents.any(|content| {
        content.states(number)
            && (words.is_empty() || words.iter().any(|word| word.is_in(&content.terms)))
    })
}

/// Some clause of the claim is in the evidence, but only with its negation added or taken away.
fn is_reversed(claim: &str, evidence: &Evidence, chosen: &[usize]) -> bool {
    let sentences = chosen
        .iter()
        .map(|&at| evidence.case.text(evidence.sentences[at]));
    let stated: Vec<Clause> = sentences.flat_map(clauses).collect();
    clauses(claim).any(|claimed| {
        let mut same = stated
            .iter()
            .filter(|clause| claimed.matches(clause))
            .peekable();
        same.peek().is_some() && same.all(|clause| claimed.opposes(clause))
    })
}

struct Clause {
    content: Content,
    negated: bool,
    /// Its sentence has a negation, which may reach it from another clause.
    near_negation: bool,
}

impl Clause {
    fn matches(&self, other: &Self) -> bool {
        let shared = self.content.shared_with(&other.content) as f64;
        let mean = (self.content.len() + other.content.len()) as f64 / 2.0;
        shared >= 2.0 && shared >= SAME_WORDING_FROM * mean
    }

    fn opposes(&self, other: &Self) -> bool {
        self.negated && !other.near_negation || other.negated && !self.near_negation
    }
}

/// The sentence as a whole, and its parts.
fn clauses(sentence: &str) -> impl Iterator<Item = Clause> {
    let near_negation = text::is_negated(sentence);
    let parts = sentence
        .split([';', '，', '；'])
        .flat_map(|part| part.split(", "));
    parts.chain([sentence]).map(move |part| Clause {
        content: Content::of(part),
        negated: text::is_negated(part),
        near_negation,
    })
}
