//! What can be told of a claim by comparing its words with the evidence's.

use std::collections::HashSet;

use ragtrial_core::text::{self, Amount};

use super::evidence::Evidence;
use super::words::{self, Word};
use crate::case::Content;

/// Evidence for one claim usually lies within this many sentences.
const NEARBY_SENTENCES: usize = 3;
/// Words this far apart in a sentence still belong together.
const NEARBY_TERMS: usize = 4;
/// Two clauses that have this share of their words in common speak of the same thing.
const SAME_WORDING_FROM: f64 = 0.7;
/// More wrong numbers or names than this say no more.
const MOST_FAULTS: usize = 2;

pub struct Comparison {
    /// Each is higher for a claim that is less likely to be supported.
    pub signals: Vec<(&'static str, f64)>,
    /// The share of the claim's words that stand close together in the evidence.
    pub closeness: f64,
    /// The words and numbers that the evidence lacks, as the claim writes them.
    pub missing: Vec<String>,
    /// The closest evidence gives another number, or the opposite.
    pub conflicts: bool,
}

/// `chosen` are the sentences that the model read, the best first.
pub fn compare(claim: &str, statement: &str, evidence: &Evidence, chosen: &[usize]) -> Comparison {
    let all = words::words(claim);
    let names = text::names(statement).join(" ");
    let names: HashSet<String> = text::content_terms(&names).into_iter().collect();
    let is_novel = |word: &Word| {
        !evidence.has(claim, word) && (word.is_in(&names) || !evidence.has_form_of(word))
    };
    let mut seen = HashSet::new();
    let distinct = all
        .iter()
        .filter(|word| seen.insert(&claim[word.span.clone()]));
    let distinct: Vec<&Word> = distinct.collect();
    let novel: Vec<&Word> = distinct.iter().copied().filter(|w| is_novel(w)).collect();
    let total = size(distinct.iter().copied());

    let runs = all.split(|word| !is_novel(word));
    let longest_run = runs.map(size).fold(0.0, f64::max);
    let novel_names = text::names(statement).into_iter().filter(|name| {
        let terms = text::content_terms(name).into_iter().collect();
        novel.iter().any(|word| word.is_in(&terms))
    });

    let read = || chosen.iter().map(|&at| &evidence.sentences[at].content);
    let mut numbers = text::quantities(claim);
    // "One reviewer" and "first, add salt" seldom count anything.
    numbers.retain(|n| !["one", "first"].contains(&claim[n.span.clone()].to_lowercase().as_str()));
    let (stated, novel_numbers): (Vec<_>, Vec<_>) =
        (numbers.iter()).partition(|number| evidence.content.states(&number.value));
    let displaced = stated
        .iter()
        .filter(|number| is_displaced(&number.value, &distinct, evidence));
    let displaced = displaced.count();

    let together = most_together(&distinct, evidence, NEARBY_SENTENCES);
    let closeness = (together + 0.5) / (total + 0.5);
    let negated = is_reversed(statement, evidence, chosen);
    let own = Content::of(claim);
    let has_other_number = read().take(1).any(|closest| {
        let shared = size(distinct.iter().copied().filter(|w| w.is_in(&closest.terms)));
        shared >= SAME_WORDING_FROM * total && closest.amounts.iter().any(|a| !own.states(a))
    });

    let faults = |count: usize| count.min(MOST_FAULTS) as f64;
    let novel_size = size(novel.iter().copied());
    let missing = novel.iter().map(|word| word.span.clone());
    let mut missing: Vec<_> =
        (missing.chain(novel_numbers.iter().map(|n| n.span.clone()))).collect();
    missing.sort_by_key(|span| span.start);
    Comparison {
        signals: vec![
            ("novel_words", novel_size.ln_1p()),
            ("novel_share", novel_size / (total + 2.0)),
            ("novel_run", longest_run.ln_1p()),
            ("novel_numbers", faults(novel_numbers.len())),
            ("novel_names", faults(novel_names.count())),
            ("novel_pairs", novel_pairs(&all, evidence)),
            ("displaced_numbers", faults(displaced)),
            ("scatter", 1.0 - closeness),
            ("negation", f64::from(negated)),
        ],
        closeness,
        missing: missing.into_iter().map(|at| claim[at].to_owned()).collect(),
        conflicts: negated || has_other_number && novel_numbers.len() + displaced > 0,
    }
}

fn size<'a>(words: impl IntoIterator<Item = &'a Word>) -> f64 {
    words.into_iter().fold(0.0, |sum, word| sum + word.size)
}

/// The most of these words that any `reach` sentences in a row have.
fn most_together(words: &[&Word], evidence: &Evidence, reach: usize) -> f64 {
    let windows = (evidence.sentences).windows(reach.min(evidence.sentences.len()));
    let sizes = windows.map(|window| {
        let is_there = |word: &&Word| window.iter().any(|s| word.is_in(&s.content.terms));
        size(words.iter().copied().filter(is_there))
    });
    sizes.fold(0.0, f64::max)
}

/// The evidence has the number only in sentences that have none of the claim's words.
fn is_displaced(number: &Amount, words: &[&Word], evidence: &Evidence) -> bool {
    let contents = evidence.sentences.iter().map(|sentence| &sentence.content);
    let mut stating = contents.filter(|content| content.states(number)).peekable();
    !words.is_empty()
        && stating.peek().is_some()
        && !stating.any(|content| words.iter().any(|word| word.is_in(&content.terms)))
}

/// The share of the claim's neighbouring words that are nowhere near each other in the evidence.
fn novel_pairs(words: &[Word], evidence: &Evidence) -> f64 {
    let pairs = words.windows(2);
    let is_known = |pair: &&[Word]| {
        let has_both = |content: &Content| pair.iter().all(|word| word.is_in(&content.terms));
        let mut holders = evidence.sentences.iter().filter(|s| has_both(&s.content));
        holders.any(|sentence| {
            let terms = text::content_terms(evidence.case.text(sentence));
            let mut near = terms.windows(NEARBY_TERMS.min(terms.len()).max(1));
            near.any(|near| (pair.iter()).all(|word| word.terms.iter().any(|t| near.contains(t))))
        })
    };
    let count = pairs.len();
    (count - pairs.filter(is_known).count()) as f64 / (count + 1) as f64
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
