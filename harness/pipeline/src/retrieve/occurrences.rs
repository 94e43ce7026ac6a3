//! Which passages hold each term or entity: the part of an index that is slow to make.

use std::collections::HashMap;

/// For each key, the passages that hold it, in order, each with a count.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Occurrences(pub HashMap<String, Vec<(u32, u32)>>);

impl Occurrences {
    /// Passages must be added in order.
    pub fn add(&mut self, key: String, passage: u32) {
        let list = self.0.entry(key).or_default();
        match list.last_mut() {
            Some((last, count)) if *last == passage => *count += 1,
            _ => list.push((passage, 1)),
        }
    }

    pub fn into_sorted(self) -> Vec<(String, Vec<(u32, u32)>)> {
        let mut entries: Vec<_> = self.0.into_iter().collect();
        entries.sort_unstable();
        entries
    }

    pub fn encode(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        for (key, list) in &self.0 {
            bytes.extend((key.len() as u32).to_le_bytes());
            bytes.extend(key.as_bytes());
            bytes.extend((list.len() as u32).to_le_bytes());
            for (passage, count) in list {
                bytes.extend(passage.to_le_bytes());
                bytes.extend(count.to_le_bytes());
            }
        }
        bytes
    }

    /// `None` unless the bytes describe a corpus of this many passages.
    pub fn decode(mut bytes: &[u8], passages: usize) -> Option<Self> {
        fn number(bytes: &mut &[u8]) -> Option<u32> {
            Some(u32::from_le_bytes(bytes.split_off(..4)?.try_into().ok()?))
        }
        let mut all = HashMap::new();
        while !bytes.is_empty() {
            let length = number(&mut bytes)? as usize;
            let key = str::from_utf8(bytes.split_off(..length)?).ok()?;
            let list = (0..number(&mut bytes)?).map(|_| {
                let passage = number(&mut bytes).filter(|&at| (at as usize) < passages)?;
                Some((passage, number(&mut bytes)?))
            });
            all.insert(key.to_owned(), list.collect::<Option<_>>()?);
        }
        Some(Self(all))
    }
}
