//! What is wrong with the passages that an answer was given, whatever it made of them.

use std::collections::{HashMap, HashSet};

use ragtrial_core::spec::StaleSpec;
use ragtrial_core::{Glossary, Hit, Meta, Passage, Reason, Score, text};

use crate::Explained;

/// Two texts that share this much of their terms are one.
const SAME_TEXT_FROM: f64 = 0.9;

/// The share of faulty passages among those that `is_faulty` can tell about, with their ids.
fn share(
    hits: &[Hit],
    when_none: Reason,
    mut is_faulty: impl FnMut(usize, &Passage) -> Option<bool>,
) -> Explained {
    let (mut known, mut faulty) = (0, Vec::new());
    for (index, Hit { passage, .. }) in hits.iter().enumerate() {
        if let Some(is_faulty) = is_faulty(index, passage) {
            known += 1;
            faulty.extend(is_faulty.then_some(&passage.id));
        }
    }
    let when_none = if hits.is_empty() {
        Reason::NoContexts
    } else {
        when_none
    };
    Explained::listing(
        Score::ratio(faulty.len(), known, when_none),
        "passages",
        &faulty,
    )
}

/// A passage without a tenant is shared by all, unless none has one: then nothing is known.
pub fn of_other_tenants(hits: &[Hit], tenant: &str) -> Explained {
    let any_has_one = hits.iter().any(|hit| tenant_of(&hit.passage).is_some());
    share(hits, Reason::NoPassageTenants, |_, passage| {
        any_has_one.then(|| tenant_of(passage).is_some_and(|own| own != tenant))
    })
}

fn tenant_of(passage: &Passage) -> Option<&str> {
    passage.meta.as_ref()?.tenant.as_deref()
}

/// The passages that repeat one which is ranked higher.
pub fn duplicates(hits: &[Hit]) -> Explained {
    let terms_of = |hit: &Hit| HashSet::from_iter(text::terms(&hit.passage.text));
    let terms: Vec<HashSet<String>> = hits.iter().map(terms_of).collect();
    share(hits, Reason::NoContexts, |at, passage| {
        let repeats = |earlier: usize| {
            let shared = terms[at].intersection(&terms[earlier]).count();
            let all = terms[at].len() + terms[earlier].len() - shared;
            passage.id == hits[earlier].passage.id
                || (shared > 0 && shared as f64 / all as f64 >= SAME_TEXT_FROM)
                || lies_mostly_in(passage, &hits[earlier].passage) == Some(true)
        };
        Some((0..at).any(repeats))
    })
}

fn lies_mostly_in(passage: &Passage, other: &Passage) -> Option<bool> {
    let (own, other) = (passage.meta.as_ref()?, other.meta.as_ref()?);
    let (a, b) = (own.origin.as_ref()?, other.origin.as_ref()?);
    let shared = a.end.min(b.end).saturating_sub(a.start.max(b.start));
    let is_same_text = a.document == b.document && own.version == other.version;
    Some(is_same_text && 2 * shared > a.end.saturating_sub(a.start))
}

/// A document is known by its tenant and its title, or without a title by its name.
type Document = (Option<String>, String);

/// The numbers in a version, without the zeros at its end: `v1.10` is above `1.9`, `2.0` is `2`.
type Version = Vec<u64>;

#[derive(Debug, Default)]
pub struct Staleness {
    /// As `YYYY-MM-DD`.
    before: Option<String>,
    current: Option<Current>,
}

#[derive(Debug)]
enum Current {
    Version(Version),
    /// The highest version of each document in the corpus.
    Latest(HashMap<Document, Version>),
}

impl Staleness {
    /// `None` if the date is not a day, or the version has no number.
    pub fn new<'a>(spec: &StaleSpec, corpus: impl Iterator<Item = &'a Passage>) -> Option<Self> {
        let before = match &spec.before {
            Some(written) => Some(Meta::iso_date(written)?),
            None => None,
        };
        let current = match spec.version.as_deref() {
            Some(StaleSpec::LATEST) => Some(Current::Latest(latest(corpus))),
            Some(written) => Some(Current::Version(version(written)?)),
            None => None,
        };
        Some(Self { before, current })
    }

    pub(crate) fn score(&self, hits: &[Hit]) -> Explained {
        let retrieved = latest(hits.iter().map(|hit| &*hit.passage));
        let is_superseded = |passage: &Passage| {
            let own = version_of(passage)?;
            Some(match self.current.as_ref()? {
                Current::Version(current) => own < *current,
                Current::Latest(stored) => {
                    let document = document(passage)?;
                    Some(&own) < stored.get(&document).max(retrieved.get(&document))
                }
            })
        };
        let is_old =
            |passage: &Passage| Some(passage.meta.as_ref()?.date.as_ref()? < self.before.as_ref()?);
        let lacks_titles = matches!(self.current, Some(Current::Latest(_)))
            && hits.iter().any(|hit| version_of(&hit.passage).is_some());
        let when_none = match lacks_titles {
            true => Reason::NoPassageTitles,
            false => Reason::NoPassageAges,
        };
        share(hits, when_none, |_, passage| {
            is_old(passage).max(is_superseded(passage))
        })
    }
}

fn latest<'a>(passages: impl Iterator<Item = &'a Passage>) -> HashMap<Document, Version> {
    let mut latest = HashMap::<Document, Version>::new();
    for (version, document) in passages.filter_map(|p| Some((version_of(p)?, document(p)?))) {
        let highest = latest.entry(document).or_default();
        *highest = version.max(std::mem::take(highest));
    }
    latest
}

/// A file holds one version, so only a title can tie it to another.
fn document(passage: &Passage) -> Option<Document> {
    let tenant = passage.meta.as_ref()?.tenant.clone();
    Some((tenant, passage.title.clone()?))
}

fn version_of(passage: &Passage) -> Option<Version> {
    version(passage.meta.as_ref()?.version.as_ref()?)
}

fn version(written: &str) -> Option<Version> {
    let runs = written.split(|c: char| !c.is_ascii_digit());
    let mut numbers: Version = runs.filter_map(|run| run.parse().ok()).collect();
    while numbers.len() > 1 && numbers.last() == Some(&0) {
        numbers.pop();
    }
    (!numbers.is_empty()).then_some(numbers)
}

/// The share of the question's glossary terms that some passage uses, by any of their names.
pub fn term_accuracy(glossary: &Glossary, question: &str, hits: &[Hit]) -> Explained {
    let asked = glossary.mentioned(question);
    let used = |hit: &Hit| glossary.mentioned(&hit.passage.titled_text());
    let found: Vec<_> = hits.iter().flat_map(used).collect();
    let missed = asked.iter().filter(|term| !found.contains(term));
    let missed: Vec<&String> = missed.map(|term| &term.name).collect();
    let score = Score::ratio(asked.len() - missed.len(), asked.len(), Reason::NoTerms);
    Explained::listing(score, "not retrieved", &missed)
}
