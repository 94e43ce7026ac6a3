//! A corpus before it is cut, and the places of gold evidence in it.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use ragtrial_core::text::Quotable;
use ragtrial_core::{Evidence, Fate, Passage};
use unicode_normalization::UnicodeNormalization;

/// A document's index, and a span of it; `None` for the whole.
pub(super) type Spot = (usize, Option<Range<usize>>);

#[derive(Debug, Default)]
pub(super) struct Documents {
    pub name: String,
    pub sha256: String,
    /// Each file or row, whole.
    pub all: Vec<Arc<Passage>>,
    pub are_files: bool,
    /// The files that gave no document, each with the cause.
    pub left_out: Vec<(String, String)>,
    pub notes: Vec<String>,
    pub lookup: Lookup,
}

/// Built only when some evidence needs it.
#[derive(Debug, Default)]
pub(super) struct Lookup {
    ids: OnceLock<HashMap<String, usize>>,
    texts: OnceLock<Vec<OnceLock<Quotable<Text>>>>,
}

#[derive(Debug)]
struct Text(Arc<Passage>);

impl AsRef<str> for Text {
    fn as_ref(&self) -> &str {
        &self.0.text
    }
}

/// A path as it is on every system: macOS decomposes accents, and Windows has backslashes.
pub(super) fn plain_path(path: &str) -> String {
    let path: String = path.replace('\\', "/").nfc().collect();
    path.trim_start_matches("./").to_owned()
}

impl Documents {
    /// A file also goes by the end of its path, such as its name, where no other ends so.
    pub fn index(&self, id: &str) -> Option<usize> {
        let ids = self.lookup.ids.get_or_init(|| {
            let ids = self.all.iter().map(|document| document.id.clone());
            ids.zip(0..).collect()
        });
        if !self.are_files {
            return ids.get(id).copied();
        }
        let path = plain_path(id);
        let within = path.strip_prefix(&format!("{}/", self.name));
        let exact = ids.get(&path).or_else(|| ids.get(within?));
        exact.copied().or_else(|| {
            let mut alike = ids.iter().filter(|(known, _)| ends_with(known, &path));
            let (_, &only) = alike.next()?;
            alike.next().is_none().then_some(only)
        })
    }

    /// Never an empty list.
    pub fn find(&self, evidence: &Evidence) -> Result<Vec<Spot>, Fate> {
        let searched = match &evidence.document {
            Some(id) => {
                let index = self.index(id).ok_or_else(|| self.absence(id))?;
                index..index + 1
            }
            None => 0..self.all.len(),
        };
        let quote = evidence.quote.as_ref().map(Quotable::new);
        let mut spots = Vec::new();
        for index in searched {
            match (&quote, &evidence.span) {
                (Some(quote), _) => {
                    let found = self.quotable(index).find(quote).into_iter();
                    spots.extend(found.map(|span| (index, Some(span))));
                }
                (None, Some(span)) if self.all[index].text.chars().count() < span.end => {}
                (None, span) => spots.push((index, span.clone())),
            }
        }
        match spots.is_empty() {
            true => Err(Fate::NotInText),
            false => Ok(spots),
        }
    }

    fn absence(&self, id: &str) -> Fate {
        let path = plain_path(id);
        let is_named =
            |file: &str| file == path || ends_with(file, &path) || ends_with(&path, file);
        match self.left_out.iter().any(|(file, _)| is_named(file)) {
            true => Fate::Unreadable,
            false => Fate::NoDocument,
        }
    }

    fn quotable(&self, index: usize) -> &Quotable<Text> {
        let unread = || self.all.iter().map(|_| OnceLock::new()).collect();
        let text = &self.lookup.texts.get_or_init(unread)[index];
        text.get_or_init(|| Quotable::new(Text(self.all[index].clone())))
    }
}

fn ends_with(path: &str, end: &str) -> bool {
    path.strip_suffix(end)
        .is_some_and(|folder| folder.ends_with('/'))
}
