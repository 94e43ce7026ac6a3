//! Keeps the trials whose turns come first, as many as there is room for.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::choice::{Badness, Turns};
use super::entry::{Entry, Text};
use super::{Kept, MOST_BYTES, MOST_TRIALS};

/// A trial's claim to a place.
pub struct Stay {
    pub turns: Turns,
    /// Its arm, and its index there.
    pub position: (usize, usize),
    pub badness: Badness,
}

type Order = (usize, (usize, usize));

impl Stay {
    fn order(&self) -> Order {
        (self.turns.first(), self.position)
    }
}

#[derive(Default)]
pub struct Room {
    /// Each with the size of its JSON, which holds no passage's text.
    entries: BTreeMap<Order, (Stay, Entry, usize)>,
    /// How many hits use each passage.
    uses: HashMap<Arc<Text>, usize>,
    bytes: usize,
    /// The first trial without a place. None after it gets one, or short trials would be favoured.
    closed_at: Option<Order>,
}

impl Room {
    pub fn admits(&self, stay: &Stay) -> bool {
        self.closed_at.is_none_or(|end| stay.order() < end)
    }

    pub fn add(&mut self, stay: Stay, mut entry: Entry) {
        for hit in &mut entry.hits {
            let uses = self.uses.entry(hit.text.clone());
            hit.text = uses.key().clone();
            let uses = uses.or_default();
            self.bytes += if *uses == 0 { hit.text.bytes() } else { 0 };
            *uses += 1;
        }
        let bytes = serde_json::to_vec(&entry).map_or(0, |json| json.len());
        self.bytes += bytes;
        self.entries.insert(stay.order(), (stay, entry, bytes));
        while self.entries.len() > MOST_TRIALS || self.bytes > MOST_BYTES && self.entries.len() > 1
        {
            self.drop_last();
        }
    }

    fn drop_last(&mut self) {
        let Some((order, (_, entry, bytes))) = self.entries.pop_last() else {
            return;
        };
        self.closed_at = Some(order);
        self.bytes -= bytes;
        for hit in entry.hits {
            let uses = self.uses.entry(hit.text.clone()).or_insert(1);
            *uses -= 1;
            if *uses == 0 {
                self.bytes -= hit.text.bytes();
                self.uses.remove(&hit.text);
            }
        }
    }

    /// The trials in the tables' order, and the passages that their hits point to.
    pub fn finish(self) -> (Vec<Kept>, Vec<Text>) {
        let mut entries = Vec::from_iter(self.entries.into_values());
        entries.sort_by_key(|(stay, ..)| stay.position);
        let (mut places, mut passages) = (HashMap::new(), Vec::new());
        let kept = entries.into_iter().map(|(stay, mut entry, _)| {
            for hit in &mut entry.hits {
                hit.passage = *places.entry(Arc::as_ptr(&hit.text)).or_insert_with(|| {
                    passages.push(Text::clone(&hit.text));
                    passages.len() - 1
                });
            }
            let in_time = |turn| self.closed_at.is_none_or(|end| (turn, stay.position) < end);
            Kept {
                entry,
                badness: stay.badness,
                random: stay.turns.random.is_some_and(in_time),
            }
        });
        (kept.collect(), passages)
    }
}
