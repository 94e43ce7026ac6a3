//! Matches two sides' examples by id and hash, whatever their order and their numbers of runs.

use std::collections::HashMap;
use std::ops::Range;

use ragtrial_core::manifest::ArmFacts;

use super::Overlap;
use super::side::Side;
use crate::analysis::trials::Question;

/// One example that both sides hold.
pub struct Couple {
    /// Its trials on each side.
    pub trials: [Range<usize>; 2],
    pub weight: f64,
    /// Numbered from 0 without gaps.
    pub cluster: usize,
}

pub struct Pairing {
    /// In BASE's order.
    pub couples: Vec<Couple>,
    pub overlap: Overlap,
    /// How many couples have another weight in NEW than in BASE, whose weight they take.
    pub reweighted: u64,
}

impl Pairing {
    pub fn of(base: &Side, new: &Side) -> Self {
        let by_id = has_ids(&base.facts) || has_ids(&new.facts);
        let mut others: HashMap<_, _> = keyed(new, by_id).collect();
        // Where only one side has groups, the fewer clusters are the honest ones.
        let by_new =
            new.trials.clusters + questions(base).count() < base.trials.clusters + others.len();
        let (mut couples, mut overlap, mut reweighted) = (Vec::new(), Overlap::default(), 0);
        let mut clusters = HashMap::new();
        for (key, (question, trials)) in keyed(base, by_id) {
            match others.remove(&key) {
                Some((other, others)) if other.hash == question.hash => {
                    let group = if by_new {
                        other.cluster
                    } else {
                        question.cluster
                    };
                    let fresh = clusters.len();
                    reweighted += u64::from(other.weight != question.weight);
                    couples.push(Couple {
                        trials: [trials, others],
                        weight: question.weight,
                        cluster: *clusters.entry(group).or_insert(fresh),
                    });
                    continue;
                }
                Some(_) => overlap.changed += 1,
                None => overlap.only_in_base += 1,
            }
            overlap
                .first_unshared
                .get_or_insert_with(|| question.id.to_string());
        }
        let first_new = others.values().min_by_key(|(_, trials)| trials.start);
        overlap.first_unshared = overlap
            .first_unshared
            .or(first_new.map(|q| q.0.id.to_string()));
        (overlap.shared, overlap.only_in_new) = (couples.len() as u64, others.len() as u64);
        Self {
            couples,
            overlap,
            reweighted,
        }
    }
}

/// The overlap that [`Pairing::of`] will find once an arm with these ids and hashes has run.
pub fn overlap(base: &Side, new: &ArmFacts, examples: &[(String, u64)]) -> Overlap {
    let by_id = has_ids(&base.facts) || has_ids(new);
    let mut known: HashMap<_, _> = keyed(base, by_id).collect();
    let (mut overlap, mut seen) = (Overlap::default(), HashMap::new());
    for (id, hash) in examples {
        match known.remove(&Key::of(id, *hash, by_id, &mut seen)) {
            Some((question, _)) if question.hash == *hash => {
                overlap.shared += 1;
                continue;
            }
            Some(_) => overlap.changed += 1,
            None => overlap.only_in_new += 1,
        }
        overlap.first_unshared.get_or_insert_with(|| id.clone());
    }
    let first_left = known.values().min_by_key(|(_, trials)| trials.start);
    overlap.first_unshared = (overlap.first_unshared).or(first_left.map(|q| q.0.id.to_string()));
    overlap.only_in_base = known.len() as u64;
    overlap
}

#[derive(PartialEq, Eq, Hash)]
enum Key<'a> {
    Id(&'a str),
    /// The hash, and how many examples so far have it.
    Content(u64, usize),
}

impl<'a> Key<'a> {
    fn of(id: &'a str, hash: u64, by_id: bool, seen: &mut HashMap<u64, usize>) -> Self {
        if by_id {
            return Self::Id(id);
        }
        let count = seen.entry(hash).or_default();
        *count += 1;
        Self::Content(hash, *count)
    }
}

/// A table without an id column is numbered by row, and one inserted row would shift every id.
fn has_ids(arm: &ArmFacts) -> bool {
    let columns = &arm.dataset.columns;
    columns.contains_key("id") || !columns.contains_key("question")
}

fn keyed(side: &Side, by_id: bool) -> impl Iterator<Item = (Key<'_>, (&Question, Range<usize>))> {
    let mut seen: HashMap<u64, usize> = HashMap::new();
    questions(side).map(move |(question, trials)| {
        let key = Key::of(&question.id, question.hash, by_id, &mut seen);
        (key, (question, trials))
    })
}

/// Each question with its trials, which lie together.
fn questions(side: &Side) -> impl Iterator<Item = (&Question, Range<usize>)> {
    let (trials, mut start) = (&side.trials, 0);
    std::iter::from_fn(move || {
        let question = (start < trials.all.len()).then(|| trials.question(start))?;
        let its = |&trial: &usize| std::ptr::eq(trials.question(trial), question);
        let runs = (start..trials.all.len()).take_while(its).count();
        start += runs;
        Some((question, start - runs..start))
    })
}
